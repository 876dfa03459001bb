"""Reads a user's list of phone numbers: whom not to call, or whom to purge."""

import re
from pathlib import Path

from formkit.errors import InputError
from formkit.spreadsheets import Sheet, place_of, read_sheet
from reader.sheets.phones import LOST_DIGITS, typed_number

HEADERS = (
    "phone", "phones", "phone number", "phone numbers", "phone no", "phone no.", "number", "numbers",
    "mobile", "mobile number", "mobile no", "mobile no.", "telephone", "tel", "msisdn", "caller id",
    "फ़ोन", "फोन", "फ़ोन नंबर", "मोबाइल", "मोबाइल नंबर", "شمېره", "ټیلیفون", "شماره", "فون نمبر",
)  # fmt: skip
SHORTEST, SURELY_LONG = 7, 9
"""Digits. No phone number is shorter than the first. From the second on, any number may be a phone's."""

DIGITS = re.compile(r"\d(?:[\W_]{0,5}\d)*")
DATE = re.compile(
    r"(?<!\d)(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d)(?:[ T]\d\d?:[\d:.]+)?(?!\d)"
)


def texts_in(path: Path) -> list[tuple[str, str]]:
    """Each number as it was typed, after its place in the file. Hidden rows count too."""
    try:
        sheet = read_sheet(path, dict.fromkeys(HEADERS, "phone"), bare="phone")
    except InputError as error:
        raise InputError(f'{error} The numbers belong in one column, under the header "phone".') from error
    _refuse_overlooked(path, sheet)
    return [(f"{path}, {row.place}", row.cells["phone"]) for row in sheet.rows]


def _lengths(text: str) -> set[int]:
    """How many digits each number in the text has."""
    return {sum(map(str.isdecimal, found)) for found in DIGITS.findall(DATE.sub(" date ", text))}


def _refuse_overlooked(path: Path, sheet: Sheet) -> None:
    """A number anywhere else in the file may be meant too, and may not."""
    used = {row.cells["phone"] for row in sheet.rows}
    least = min([SURELY_LONG, *(length for text in used for length in _lengths(text) if length >= SHORTEST)])
    for worksheet in sheet.worksheets:
        if worksheet.uncalculated:
            place = place_of(worksheet.title, min(worksheet.uncalculated)[0] + 1)
            raise InputError(f"{path}, {place} has a formula with no result. Open it in Excel, and save it.")
        cells = ((n, at, text) for n, row in enumerate(worksheet.grid, 1) for at, text in enumerate(row, 1))
        for number, column, text in (cell for cell in cells if cell[2] and cell[2] not in used):
            if LOST_DIGITS.fullmatch(text) or max(_lengths(text), default=0) >= least:
                raise InputError(
                    f"{path}, {place_of(worksheet.title, number)}, column {column} may hold a phone number "
                    'that is outside the list. Move it under the header "phone", or delete it.'
                )


def read_numbers(path: Path, region: str | None) -> set[str]:
    """A number that cannot be read stops everything: passing over it would mean calling that person."""
    numbers = set()
    for place, text in texts_in(path):
        try:
            numbers.add(typed_number(text, region))
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    return numbers
