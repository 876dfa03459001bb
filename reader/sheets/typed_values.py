"""A value's text as the number, date or time that it stands for, where it does."""

import datetime
import re

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
TIME = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]")
EXACT_DIGITS = 15
"""What a floating-point number, and so a spreadsheet or a JSON reader, keeps."""


def as_number(text: str) -> int | float | None:
    if not NUMBER.fullmatch(text) or len(text.replace(".", "").lstrip("-0")) > EXACT_DIGITS:
        return None
    return float(text) if "." in text else int(text)


def as_date(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if DATE.fullmatch(text) else None
    except ValueError:  # a doubtful reading, such as the 31st of June
        return None


def as_time(text: str) -> datetime.time | None:
    return datetime.time.fromisoformat(text) if TIME.fullmatch(text) else None
