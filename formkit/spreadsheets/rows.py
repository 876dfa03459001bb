"""Finds the header and the rows of a file, among titles, gaps, extra columns and other worksheets."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from formkit.errors import InputError, suggest
from formkit.files import read_bytes
from formkit.spreadsheets.workbooks import (
    MAX_MB,
    MAX_ROWS,
    Grid,
    Position,
    Worksheet,
    is_workbook,
    read_worksheets,
)

HEADER_WITHIN = 30
"""Rows from the top."""

DELIMITERS = ",;\t"
LOOK_ALIKES = str.maketrans("يىېۍكګۀةھہ", "ییییکگهههه", "\u0640\u093c")
"""Arabic, Persian, Pashto and Urdu keyboards give these for one another. Tatweel and nukta are optional."""

LOST_LETTERS = re.compile("\\?\\?|\ufffd")
EXCEL_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|#{3,})")


class Row(NamedTuple):
    number: int
    cells: dict[str, str]
    worksheet: str = ""
    """Its title, if the workbook has several."""

    @property
    def place(self) -> str:
        return place_of(self.worksheet, self.number)


class Sheet(NamedTuple):
    columns: list[str]
    ignored: list[str]
    """The headers of the columns that were not asked for."""

    rows: list[Row]
    notes: list[str]
    """What else was left out."""

    worksheets: list[Worksheet]
    """All that the file holds."""


class _Header(NamedTuple):
    at: int
    cells: list[str]
    found: dict[int, str]
    """By position, the wanted columns that it names."""

    @property
    def likeness(self) -> tuple[int, bool]:
        """How many columns it names; and a title fills one cell only."""
        return len(set(self.found.values())), sum(map(bool, self.cells)) > 1


def place_of(worksheet: str, number: int) -> str:
    return f'worksheet "{worksheet}", row {number}' if worksheet else f"row {number}"


def _key(header: str) -> str:
    letters = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\s_\u200b-\u200f\u202a-\u202e\ufeff-]+", "", letters).rstrip(":*.")


def loose_key(text: str) -> str:
    """The same for spellings that a reader would take for one word."""
    return _key(text).translate(LOOK_ALIKES)


class _Names:
    """Finds the column that a header stands for. A look-alike counts only if it can mean just one."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        self.wanted = wanted
        self._exact = {_key(header): name for header, name in wanted.items() if _key(header)}
        alike: dict[str, set[str]] = {}
        for key, name in self._exact.items():
            alike.setdefault(loose_key(key), set()).add(name)
        self._alike = {key: min(names) for key, names in alike.items() if len(names) == 1}

    def header_of(self, grid: Grid, hidden: frozenset[int] = frozenset()) -> _Header | None:
        """The row near the top that names most columns. None if there is nothing there."""

        def named(row: list[str]) -> dict[int, str]:
            cells = ((index, cell) for index, cell in enumerate(row) if cell and index not in hidden)
            names = (
                (i, self._exact.get(_key(cell)) or self._alike.get(loose_key(cell))) for i, cell in cells
            )
            return {index: name for index, name in names if name}

        headers = (_Header(at, row, named(row)) for at, row in enumerate(grid[:HEADER_WITHIN]) if any(row))
        return max(headers, key=lambda header: header.likeness, default=None)

    def best(self, path: Path, headers: Iterable[_Header | None]) -> _Header:
        header = max(filter(None, headers), key=lambda header: header.likeness, default=None)
        if header is None:
            raise InputError(f"{path} is empty. Give it a row of headers, and the values below them.")
        if not header.found:
            first = next(cell for cell in header.cells if cell)
            shown = re.sub(r"\d", "#", first[:40])  # without a header, it may be someone's number
            fix = suggest(first, self.wanted.values())
            raise InputError(f'{path} has no header that is needed; it has "{shown}". {fix}')
        return header


def read_sheet(
    path: Path, wanted: Mapping[str, str], *, bare: str | None = None, as_seen: bool = False
) -> Sheet:
    """`wanted` gives a column's name for each header that may stand for it.

    The rows are those of every visible worksheet that has these columns. `as_seen` leaves hidden rows and
    columns out. A file with one column, no header, and digits in its first cell is the column `bare`.
    """
    sheet = _read(path, _Names(wanted), bare, as_seen=as_seen)
    for row in sheet.rows:
        for column, text in row.cells.items():
            if LOST_LETTERS.search(text):
                raise InputError(
                    f'{path}, {row.place} has question marks in place of letters under "{column}". Saving as '
                    'plain CSV does that. Save the original again as "CSV UTF-8", or as .xlsx.'
                )
            if EXCEL_ERROR.fullmatch(text):
                raise InputError(
                    f'{path}, {row.place} shows Excel\'s error {text} under "{column}". Correct or empty it.'
                )
    return sheet


def stream_rows(path: Path, wanted: Mapping[str, str]) -> Iterator[Row]:
    """The rows as they stand, from a CSV file of any length."""
    names = _Names(wanted)
    if is_workbook(path):
        yield from _read(path, names, None, as_seen=False).rows
    else:
        delimiter, header = _delimiter_and_header(path, names)
        yield from _rows_below(path, header, _lines(path, delimiter, strict=True))


def _read(path: Path, names: _Names, bare: str | None, *, as_seen: bool) -> Sheet:
    if is_workbook(path):
        worksheets = read_worksheets(path)
        if len(worksheets) == 1:
            worksheets = [worksheets[0]._replace(title="")]
        single = [w.grid for w in worksheets if w.grid and w.visible]
    else:
        read_bytes(path, MAX_MB)  # refuses a file that is too large
        single = [_limited(_lines(path, delimiter)) for delimiter in DELIMITERS] if bare else []
        worksheets = [Worksheet("", grid) for grid in single[:1]]
    if bare and _is_bare_column(single):
        _refuse_too_long(path, single)
        rows = _rows_below(path, _Header(-1, [bare], {0: bare}), single[0])
        return Sheet([bare], [], list(rows), [], worksheets)
    if not is_workbook(path):  # only with the right delimiter does a stray quote mean anything
        delimiter, _ = _delimiter_and_header(path, names)
        worksheets = [Worksheet("", _limited(_lines(path, delimiter, strict=True)))]
    if not as_seen:
        worksheets = [w._replace(hidden_rows=frozenset(), hidden_columns=frozenset()) for w in worksheets]
    return _joined(path, worksheets, names)


def _limited(lines: Iterator[list[str]]) -> Grid:
    return list(islice(lines, MAX_ROWS + 1))


def _refuse_too_long(path: Path, grids: Iterable[Grid]) -> None:
    if any(len(grid) > MAX_ROWS for grid in grids):
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")


def _is_bare_column(grids: list[Grid]) -> bool:
    rows = [row for grid in grids for row in grid if any(row)]
    if not rows or any(any(row[1:]) for row in rows) or any(grid != grids[0] for grid in grids):
        return False
    return not any(char.isalpha() for char in rows[0][0])


def _delimiter_and_header(path: Path, names: _Names) -> tuple[str, _Header]:
    """The delimiter is the one that makes the best header."""
    headers = [names.header_of(list(islice(_lines(path, each), HEADER_WITHIN))) for each in DELIMITERS]
    header = names.best(path, headers)
    return DELIMITERS[headers.index(header)], header


def _joined(path: Path, worksheets: list[Worksheet], names: _Names) -> Sheet:
    """People keep a tab for each class or village, beside tabs of notes and totals."""
    filled = [(w, names.header_of(w.grid, w.hidden_columns)) for w in worksheets if w.visible and w.grid]
    best = names.best(path, (header for _, header in filled))
    columns = list(dict.fromkeys(best.found.values()))
    sheet = Sheet(columns, [], [], [], worksheets)
    for worksheet, header in filled:
        theirs = set(header.found.values()) if header else set()
        if header and theirs == set(columns):
            _refuse_too_long(path, [worksheet.grid])
            _add_rows(path, worksheet, header, sheet)
        elif len(theirs & set(columns)) > len(columns) / 2:
            raise InputError(
                f'{path}: the worksheet "{worksheet.title}" has the columns {", ".join(sorted(theirs))}, and '
                f"another has {', '.join(sorted(columns))}. Give them the same headers, or hide one."
            )
        else:
            sheet.notes.append(f'The worksheet "{worksheet.title}" was left out, since it has other headers.')
    return sheet


def _add_rows(path: Path, worksheet: Worksheet, header: _Header, sheet: Sheet) -> None:
    unused = (cell for index, cell in enumerate(header.cells) if cell and index not in header.found)
    sheet.ignored.extend([cell for cell in unused if cell not in sheet.ignored])
    for at, index in sorted(worksheet.uncalculated):
        if at > header.at and index in header.found and at not in worksheet.hidden_rows:
            raise InputError(
                f'{path}, {place_of(worksheet.title, at + 1)} has a formula with no result under "'
                f'{header.found[index]}". Open the file in Excel or LibreOffice, and save it.'
            )
    continued, hidden = _merged_into(path, worksheet, header), 0
    for row in _rows_below(path, header, worksheet.grid):
        if (at := row.number - 1) in worksheet.hidden_rows:
            hidden += 1
        else:
            above = {name: continued[at, i] for i, name in header.found.items() if (at, i) in continued}
            sheet.rows.append(Row(row.number, row.cells | above, worksheet.title))
    if hidden:
        where = f' of the worksheet "{worksheet.title}"' if worksheet.title else ""
        sheet.notes.append(f"Rows{where} that are hidden or filtered out, and so were left out: {hidden:,}.")


def _merged_into(path: Path, worksheet: Worksheet, header: _Header) -> dict[Position, str]:
    """The text that a person sees in each cell that is merged with the one above."""
    seen: dict[Position, str] = {}
    for rows, columns in worksheet.merged:
        if not header.at < rows.start < len(worksheet.grid):
            continue
        text = "".join(worksheet.grid[rows.start][columns.start : columns.start + 1])
        under = [index for index in header.found if index in columns]
        if text and under and under != [columns.start] and rows.start not in worksheet.hidden_rows:
            raise InputError(
                f"{path}, {place_of(worksheet.title, rows.start + 1)} has one cell across several "
                "columns, as a heading would. Delete the row, or give each column its own value."
            )
        if text and under:
            seen |= {
                (at, columns.start): text for at in range(rows.start, min(rows.stop, len(worksheet.grid)))
            }
    return seen


def _rows_below(path: Path, header: _Header, grid: Iterable[list[str]]) -> Iterator[Row]:
    if twice := [name for name, count in Counter(header.found.values()).items() if count > 1]:
        raise InputError(f'{path} has two columns for "{twice[0]}". Remove or rename one.')
    width, strict = max(index for index, cell in enumerate(header.cells) if cell) + 1, not is_workbook(path)
    for number, row in enumerate(islice(grid, header.at + 1, None), header.at + 2):
        if strict and any(row[len(header.cells) :]):
            raise InputError(
                f"{path}, row {number} has more cells than the header. Give each column a header, and put "
                'a value that holds a comma or semicolon in "quotes".'
            )
        cells = {name: row[index] if index < len(row) else "" for index, name in header.found.items()}
        if any(cells.values()) and row[:width] != header.cells[:width]:
            yield Row(number, cells)


def _lines(path: Path, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
            yield from ([cell.strip() for cell in row] for row in reader)
    except UnicodeDecodeError as error:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8", or as .xlsx.') from error
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}. Close the quotes, or save it as .xlsx."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from error
