"""The field type `digits`."""

import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from random import Random
from typing import ClassVar

from formkit.drawing.style import Style
from formkit.errors import InputError, Problem
from formkit.fields import reasons
from formkit.fields.digit_boxes import FREE_KEYS, NUMERALS_KEY, DigitBoxes, Part
from formkit.fields.likeliest import EMPTY, Verdict
from formkit.fields.patterns import DIGITS, DigitPattern
from formkit.files import Json

LONG_NUMBER = 9
"""From this many boxes on, a number is a phone or an id: personal, and wrong if a digit is missing."""

SHORT_CODE = 5
"""Up to this many digits, people write no dashes among them."""

CHECK_DIGITS = {
    "luhn": "luhn",
    "verhoeff": "verhoeff",
    "damm": "damm",
    "mod_11_10": "iso7064.mod_11_10",
    "mod_97_10": "iso7064.mod_97_10",
}
ATTEMPTS = 2000
LENGTH = {"type": "integer", "minimum": 1, "maximum": 40, "description": "How many boxes."}
GROUPS = {
    "type": "array",
    "items": {"type": "integer", "minimum": 1},
    "minItems": 1,
    "description": "Sets the boxes apart in groups, such as `[4, 4, 4]`.",
}


class Digits(DigitBoxes):
    """An id or a code in digits. Leading zeros count."""

    type_name = "digits"
    properties: ClassVar[Json] = {
        "length": LENGTH,
        "min_length": {
            "type": "integer",
            "minimum": 1,
            "description": "A shorter number is flagged. By default 1, or `length` if that is 9 or more "
            "or there is a check digit.",
        },
        "groups": GROUPS,
        "pattern": {
            "type": "string",
            "maxLength": 300,
            "description": "A regular expression that the whole number must match, such as `07[0-9]+`.",
        },
        "check_digit": {"enum": list(CHECK_DIGITS), "description": "How the last digit checks the others."},
        **NUMERALS_KEY,
        **FREE_KEYS,
    }
    required: ClassVar[tuple[str, ...]] = ("length",)
    example: ClassVar[Json] = {
        "label": "ID card",
        "length": 12,
        "groups": [4, 4, 4],
        "check_digit": "verhoeff",
    }

    def __init__(self, settings: Json, style: Style) -> None:
        super().__init__(settings, style)
        if settings.get("length", 0) >= LONG_NUMBER:
            self.sensitive = settings.get("sensitive", True)

    @cached_property
    def length(self) -> int:
        return int(self.settings["length"])

    @cached_property
    def min_length(self) -> int:
        is_long = self.length >= LONG_NUMBER and "pattern" not in self.settings
        whole = is_long or "check_digit" in self.settings
        return int(self.settings.get("min_length", self.length if whole else 1))

    @cached_property
    def _pattern(self) -> DigitPattern | None:
        pattern = self.settings.get("pattern")
        return DigitPattern(pattern, self.min_length, self.length) if pattern else None

    def problems(self) -> Iterator[Problem]:
        if (grouped := sum(part.boxes for part in self.parts())) != self.length:
            yield Problem(".groups", f"add up to {grouped}. Make them add up to the length, {self.length}.")
        if self.min_length > self.length:
            yield Problem(".min_length", f"is more than the length. Use {self.length} or less.")
            return
        try:
            self.invent(Random(0))
        except InputError as error:
            paths = (f".{key}" for key in ("pattern", "check_digit") if key in self.settings)
            yield Problem(next(paths, ""), str(error))

    def parts(self) -> list[Part]:
        return [Part(int(boxes)) for boxes in self.settings.get("groups", [self.length])]

    def misplaced(self, written: list[str]) -> str:
        return reasons.GAP_INSIDE if EMPTY in "".join(written).strip() else ""

    def split(self, value: str) -> list[str]:
        return self.in_parts(value.rjust(self.length))

    def meanings(self, text: str) -> list[Verdict]:
        digits = re.sub(r"\D", "", text)
        # Dashes part the groups of a long number. Anything else may be a 1, or mean something.
        if not re.fullmatch(r"\d+(-\d+)*\.?" if self.length > SHORT_CODE else r"\d+\.?", text):
            return [(digits, reasons.NOT_UNDERSTOOD)]
        try:
            value = self.parse(digits)
        except InputError:
            return [(digits, reasons.TOO_LONG(count=len(digits), allowed=self.length))]
        return [(value, self.fault(value))]

    def as_written(self, value: str) -> str:
        return value

    def parse(self, text: str) -> str:
        if re.fullmatch(r"[\d.,]+E\+\d+", text, re.IGNORECASE):
            raise InputError(
                f'"{text}" has lost digits in Excel. Format the column as Text and type it again.'
            )
        digits = re.sub(r"\.0+$|[\s()/-]", "", text)
        if not digits.isdecimal():
            raise InputError(f'"{text}" is not made of digits. Type digits only.')
        if len(digits) > self.length:
            raise InputError(f'"{text}" has {len(digits)} digits. Type at most {self.length}.')
        return digits

    def check(self, value: str) -> str:
        if len(value) < self.min_length:
            return reasons.TOO_SHORT(count=len(value), needed=self.min_length)
        if self._pattern and not self._pattern.matches(value):
            return reasons.OFF_PATTERN(pattern=self.settings["pattern"])
        scheme = self.settings.get("check_digit")
        if scheme and not import_module(f"stdnum.{CHECK_DIGITS[scheme]}").is_valid(value):
            return reasons.CHECK_DIGIT
        return ""

    def _candidate(self, random: Random) -> str:
        if self._pattern:
            return self._pattern.invent(random)
        count = random.choice([self.length, random.randint(self.min_length, self.length)])
        return "".join(random.choices(DIGITS, k=count))

    def invent(self, random: Random) -> str:
        for _ in range(ATTEMPTS):
            if not self.check(value := self._candidate(random)):
                return value
        raise InputError("hardly any number keeps all of this field's rules. Loosen one, or add boxes.")
