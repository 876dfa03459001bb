"""Phone numbers as call lists need them, and as people type them."""

import re
from collections.abc import Iterable
from contextlib import suppress

import phonenumbers

from formkit.drawing.style import ascii_digits
from formkit.errors import InputError, suggest
from formkit.fields import Question
from formkit.fields.phone import valid_number
from reader.store.blocklist import plain_form

LOST_DIGITS = re.compile(r"[\d.,]+E\+?\d+", re.IGNORECASE)


def checked_region(region: str) -> str:
    if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
        fix = suggest(region[:2], sorted(phonenumbers.SUPPORTED_REGIONS))
        raise InputError(f'"{region}" is not a two-letter country code. {fix}')
    return region.upper()


def international(text: str, region: str | None) -> str:
    """The number in E.164, such as +93701234567, or "" if it is not a valid one."""
    number = valid_number(text, region)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if number else ""


def national(phone: str) -> str:
    """Of a number in E.164, the digits after the country's code. No such code starts another."""
    return next(
        phone[end:] for end in (2, 3, 4) if int(phone[1:end]) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE
    )


def _cleaned(text: str) -> str:
    """Errors do not repeat the number, since errors get logged."""
    text = re.sub(r"[.,]0{1,2}$", "", ascii_digits(text).strip().lstrip("'"))
    if LOST_DIGITS.fullmatch(text):
        raise InputError("Excel has rounded the number. Format the column as Text, and enter it again.")
    if any(char.isalpha() for char in text):
        raise InputError("it holds words beside the number. Leave one number in it, and nothing else.")
    return text


def typed_number(text: str, region: str | None) -> str:
    """One number as a person typed it, in E.164."""
    if not (phone := international(_cleaned(text), region)):
        place = f" in {region}" if region else " with its country's code"
        raise InputError(f"it is not one valid phone number{place}. Correct it.")
    return phone


def spellings(text: str, questions: Iterable[Question]) -> set[str]:
    """The plain forms in which these fields, or a call list, might hold a number that a person typed."""
    text, questions = _cleaned(text), list(questions)
    found = {re.sub(r"\D", "", text)}
    for region in {None, *(str(q.settings["region"]).upper() for q in questions if "region" in q.settings)}:
        if phone := international(re.sub(r"^00", "+", text), region):
            found |= {national(phone), phone[1:]}
    for question in questions:
        with suppress(InputError):
            found.add(question.typed(text))
    return {plain_form(number) for number in found if number}
