"""The field type `phone`. phonenumbers is imported on first use, to keep start-up short."""

import re
from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, ClassVar

from formkit.errors import Problem, suggest
from formkit.fields import reasons
from formkit.fields.digit_boxes import FREE_KEYS, NUMERALS_KEY
from formkit.fields.digits import GROUPS, LENGTH, Digits
from formkit.fields.patterns import DIGITS
from formkit.files import Json

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

SHORTEST_CALL_ABROAD = 11
"""Digits, with the 00. A shorter number that starts so is a slip, and would ring a stranger abroad."""


def valid_number(text: str, region: str | None) -> "PhoneNumber | None":
    import phonenumbers

    try:
        number = phonenumbers.parse(text, region, keep_raw_input=True)
    except phonenumbers.NumberParseException:
        return None
    abroad = number.country_code_source == phonenumbers.CountryCodeSource.FROM_NUMBER_WITH_IDD
    if abroad and len(re.sub(r"\D", "", text)) < SHORTEST_CALL_ABROAD:
        return None
    return number if phonenumbers.is_valid_number(number) else None


class Phone(Digits):
    """A phone number as it is dialled within its country, checked against that country's numbering plan."""

    type_name = "phone"
    properties: ClassVar[Json] = {
        "region": {"type": "string", "description": "The country's two letters, such as `IN`, `AF` or `PK`."},
        "length": {**LENGTH, "description": "How many boxes. By default what a mobile number needs there."},
        "mobile": {"type": "boolean", "description": "Flag numbers that are not mobile. By default false."},
        "groups": GROUPS,
        **NUMERALS_KEY,
        **FREE_KEYS,
    }
    required = ("region",)
    example: ClassVar[Json] = {"label": "Phone", "region": "AF", "groups": [3, 3, 4]}
    value_type = "phone"
    sensitive = True

    @cached_property
    def region(self) -> str:
        return str(self.settings["region"]).upper()

    @cached_property
    def _typical(self) -> "PhoneNumber":
        import phonenumbers

        mobile = phonenumbers.example_number_for_type(self.region, phonenumbers.PhoneNumberType.MOBILE)
        return mobile or phonenumbers.example_number(self.region) or phonenumbers.PhoneNumber()

    def _as_dialled(self, number: "PhoneNumber") -> str:
        """With the trunk prefix, as in 070…, unless people there usually leave it out."""
        import phonenumbers

        plan = phonenumbers.PhoneMetadata.metadata_for_region(self.region)
        optional = (
            [form.national_prefix_optional_when_formatting for form in plan.number_format] if plan else []
        )
        if 2 * sum(map(bool, optional)) > len(optional):
            return phonenumbers.national_significant_number(number)
        return re.sub(r"\D", "", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))

    @cached_property
    def _typical_digits(self) -> str:
        return self._as_dialled(self._typical)

    @cached_property
    def length(self) -> int:
        return int(self.settings.get("length") or len(self._typical_digits))

    def problems(self) -> Iterator[Problem]:
        from phonenumbers import SUPPORTED_REGIONS

        if self.region not in SUPPORTED_REGIONS:
            fix = suggest(self.region[:2], sorted(SUPPORTED_REGIONS))
            yield Problem(".region", f'"{self.settings["region"]}" is not a two-letter country code. {fix}')
        elif self.length < (needed := len(self._typical_digits)):
            yield Problem(".length", f"is too short for a number in {self.region}. Use {needed} or more.")
        else:
            yield from super().problems()

    def parse(self, text: str) -> str:
        too_long = len(re.sub(r"\D", "", text)) > self.length
        number = valid_number(text, self.region) if too_long or text.startswith("+") else None
        if number and number.country_code == self._typical.country_code:
            text = self._as_dialled(number)
        return super().parse(text)

    @cached_property
    def _plain_mobile(self) -> re.Pattern[str]:
        """Most numbers are settled by this alone, many times faster than by parsing them."""
        from phonenumbers import PhoneMetadata

        plan = PhoneMetadata.metadata_for_region(self.region)
        pattern = plan and plan.mobile and plan.mobile.national_number_pattern
        return re.compile(f"(?:{plan.national_prefix or ''})?(?:{pattern})" if plan and pattern else "(?!)")

    def check(self, value: str) -> str:
        return "" if self._plain_mobile.fullmatch(value) else self._check_in_full(value)

    def _check_in_full(self, value: str) -> str:
        from phonenumbers import PhoneNumberType, number_type

        if (number := valid_number(value, self.region)) is None:
            if len(value) < (needed := len(self._typical_digits)):
                return reasons.TOO_SHORT(count=len(value), needed=needed)
            return reasons.NO_PHONE(region=self.region)
        mobile = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)
        if self.settings.get("mobile") and number_type(number) not in mobile:
            return reasons.NO_MOBILE
        return ""

    def _candidate(self, random: Random) -> str:
        kept = len(self._typical_digits) - 2 if random.random() < 0.03 else random.choice([0, 0, 0, 1, 2])
        return self._typical_digits[:kept] + "".join(
            random.choices(DIGITS, k=len(self._typical_digits) - kept)
        )
