"""The XML of a worksheet and of the styles that its cells name (ECMA-376, SpreadsheetML)."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from xml.sax.saxutils import escape

from reader.sheets.typed_values import as_date, as_number, as_time
from reader.sheets.views import Column
from reader.tables.rows import Row
from reader.tables.xlsx.zip_pieces import Digest, deflated

MAX_TEXT = 32_767
CELLS_IN_A_PIECE = 100_000
MEASURED_ROWS = 200
REMEMBERED_CELLS = 200_000
WIDEST = 48
DAY_ZERO = datetime.date(1899, 12, 30)
FIRST_DATE = datetime.date(1900, 3, 1)
"""Before it, spreadsheets disagree on the day that a number stands for."""

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
NEEDS_CODE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

NUMBER_FORMATS = (0, 49, 164, 20)
NUMBER, TEXT, DATE, TIME = range(4)
DOUBTFUL, HEADING = 4, 8
"""Styles are numbered in this order: the plain ones, the same ones coloured, and the header's."""

CELL_STYLES = "".join(
    f'<xf numFmtId="{number}" fontId="{font}" fillId="{fill}" borderId="0" xfId="0" '
    'applyNumberFormat="1" applyFont="1" applyFill="1"/>'
    for number, font, fill in [*((n, 0, fill) for fill in (0, 2) for n in NUMBER_FORMATS), (49, 1, 3)]
)
STYLES = f"""{DECLARATION}<styleSheet {NAMESPACE}>\
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/></numFmts>\
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>\
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
<fills count="4"><fill><patternFill patternType="none"/></fill>\
<fill><patternFill patternType="gray125"/></fill>\
<fill><patternFill patternType="solid"><fgColor rgb="FFFFE699"/></patternFill></fill>\
<fill><patternFill patternType="solid"><fgColor rgb="FFE7E6E6"/></patternFill></fill></fills>\
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
<cellXfs count="9">{CELL_STYLES}</cellXfs>\
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def xml_text(text: str) -> str:
    """Control characters are written as _xHHHH_, and so is the underscore of text that looks like that."""
    return escape(NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def _text_cell(text: str, style: int) -> str:
    space = ' xml:space="preserve"' if text != text.strip() or "\n" in text else ""
    text = text if len(text) <= MAX_TEXT // 2 else _shortened(text)
    text = text if text.isalnum() else xml_text(text)
    return f'<c s="{style}" t="inlineStr"><is><t{space}>{text}</t></is></c>'


def _shortened(text: str) -> str:
    units = text.encode("utf-16-le", "surrogatepass")  # what Excel counts
    return (
        text if len(units) <= 2 * MAX_TEXT else units[: 2 * MAX_TEXT - 2].decode("utf-16-le", "ignore") + "…"
    )


def _cell(text: str, kind: str, colour: int = 0) -> str:
    """A value that does not fit its column's type, such as a half-written date, stays text."""
    if not text:
        return f'<c s="{colour}"/>' if colour else "<c/>"
    if kind in ("integer", "decimal") and (number := as_number(text)) is not None:
        return f'<c s="{NUMBER + colour}"><v>{number}</v></c>'
    if kind == "date" and (date := as_date(text)) and date >= FIRST_DATE:
        return f'<c s="{DATE + colour}"><v>{(date - DAY_ZERO).days}</v></c>'
    if kind == "time" and (time := as_time(text)):
        return f'<c s="{TIME + colour}"><v>{(time.hour * 60 + time.minute) / 1440}</v></c>'
    return _text_cell(text, TEXT + colour)


class _Cells(dict[str, str]):
    """The XML of one column's cells, by their text. Most texts recur, and are then only looked up."""

    def __init__(self, kind: str, capacity: int) -> None:
        self.kind, self.capacity = kind, capacity

    def __missing__(self, text: str) -> str:
        if len(self) > self.capacity:
            self.clear()
        self[text] = xml = _cell(text, self.kind)
        return xml


class Piece(NamedTuple):
    """Some rows as deflated XML. They name no row number, so they can stand anywhere in a worksheet."""

    packed: bytes
    digest: Digest
    rows: int
    widths: list[int]
    """By column, the longest text in its first rows."""


class PieceMaker:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._known = [_Cells(column.kind, REMEMBERED_CELLS // len(columns)) for column in columns]

    def pieces(self, rows: Iterable[Row], most: int = CELLS_IN_A_PIECE) -> Iterator[Piece]:
        """Each has `most` rows or fewer."""
        known, look_up = self._known, dict.__getitem__

        def xml_of(row: Row) -> str:
            cells = list(map(look_up, known, row.cells))
            for position in row.doubtful:
                cells[position] = _cell(row.cells[position], known[position].kind, DOUBTFUL)
            return "".join(cells)

        rows, most = iter(rows), min(most, CELLS_IN_A_PIECE // len(known) or 1)
        while measured := list(islice(rows, min(most, MEASURED_ROWS))):
            lines = [*map(xml_of, measured), *map(xml_of, islice(rows, most - len(measured)))]
            widths = [max(map(len, texts)) for texts in zip(*(row.cells for row in measured), strict=True)]
            yield Piece(*deflated(f"<row>{'</row><row>'.join(lines)}</row>".encode()), len(lines), widths)


def opening(columns: Sequence[Column], text_widths: Sequence[int]) -> str:
    widths = [
        min(WIDEST, max(len(column.name) + 4, width + 2, 8))
        for column, width in zip(columns, text_widths, strict=True)
    ]
    sizes = "".join(
        f'<col min="{number}" max="{number}" width="{max(width, 12 * (column.kind == "date"))}" '
        'customWidth="1"/>'
        for number, (column, width) in enumerate(zip(columns, widths, strict=True), 1)
    )
    header = "".join(_text_cell(column.name, HEADING) for column in columns)
    return (
        f'{DECLARATION}<worksheet {NAMESPACE}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{sizes}</cols><sheetData><row>{header}</row>"
    )


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def area_of(columns: Sequence[Column], rows: int, fixed: str = "") -> str:
    """Of a table with its header. With `fixed` as $, it is an absolute reference."""
    return f"{fixed}A{fixed}1:{fixed}{_letters(len(columns))}{fixed}{rows + 1}"


def closing(columns: Sequence[Column], rows: int) -> str:
    area = area_of(columns, rows)
    return (
        f'</sheetData><autoFilter ref="{area}"/><ignoredErrors>'
        f'<ignoredError sqref="{area}" numberStoredAsText="1"/></ignoredErrors></worksheet>'
    )
