"""Reads a user's list of phone numbers: whom not to call, or whom to purge."""

import re
from pathlib import Path

from formkit.errors import InputError
from formkit.spreadsheets import Sheet, read_sheet, workbook_grids
from reader.sheets.phones import typed_number

HEADERS = (
    "phone", "phones", "phone number", "phone numbers", "phone no", "phone no.", "number", "numbers",
    "mobile", "mobile number", "mobile no", "mobile no.", "telephone", "tel", "msisdn", "caller id",
    "फ़ोन", "फोन", "फ़ोन नंबर", "मोबाइल", "मोबाइल नंबर", "شمېره", "ټیلیفون", "شماره", "فون نمبر",
)  # fmt: skip
LIKE_A_PHONE = re.compile(r"\+?(?:[ ()-]*\d){9,15}")


def texts_in(path: Path) -> list[tuple[str, str]]:
    """Each number as it was typed, after its place in the file."""
    try:
        sheet = read_sheet(path, dict.fromkeys(HEADERS, "phone"), bare="phone")
    except InputError as error:
        raise InputError(f'{error} The numbers belong in one column, under the header "phone".') from error
    _refuse_overlooked(path, sheet)
    return [(f"{path}, row {row.number}", row.cells["phone"]) for row in sheet.rows]


def _refuse_overlooked(path: Path, sheet: Sheet) -> None:
    """Numbers in another column or worksheet may be meant too, and may not."""
    if sheet.ignored:
        others = read_sheet(path, {header: header for header in sheet.ignored}).rows
        cells = (cell for row in others for cell in row.cells.items())
        if header := next((name for name, text in cells if LIKE_A_PHONE.fullmatch(text)), None):
            raise InputError(
                f'{path} also has numbers under "{header}". Move them to the list, or delete them.'
            )
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        grids = workbook_grids(path, lambda cell: str(cell.value or ""))
        titles = [
            t for t, grid in grids.items() if any(LIKE_A_PHONE.fullmatch(c) for row in grid for c in row)
        ]
        if len(titles) > 1:
            raise InputError(
                f"{path} has numbers on the sheets {' and '.join(titles)}. Put the list on one sheet."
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
