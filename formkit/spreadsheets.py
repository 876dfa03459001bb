"""Reads a CSV or XLSX file as people keep it: with a title above the header, gaps and extra columns."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from formkit.errors import InputError, suggest
from formkit.files import read_bytes

MAX_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 100_000
MAX_COLUMNS = 2000
HEADER_WITHIN = 30
DELIMITERS = ",;\t"
Grid: TypeAlias = list[list[str]]


class Row(NamedTuple):
    number: int
    cells: dict[str, str]


class Sheet(NamedTuple):
    columns: list[str]
    ignored: list[str]
    """The headers of the columns that were not asked for."""

    rows: list[Row]


def _key(header: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", header).casefold())


class _Header(NamedTuple):
    grid: int
    """Which worksheet, or which delimiter."""

    at: int
    cells: list[str]
    found: dict[int, str]


def read_sheet(path: Path, wanted: Mapping[str, str], *, bare: str | None = None) -> Sheet:
    """`wanted` gives a column's name for each header that may stand for it.

    A file with one column, no header, and digits in its first cell is taken for the column `bare`.
    """
    grids = list(workbook_grids(path, _text).values() if _is_workbook(path) else _delimited(path))
    if bare and (column := _bare_column(grids)):
        header, grid = _Header(0, -1, [bare], {0: bare}), column
    else:
        header = _find_header(path, grids, wanted)
        grid = grids[header.grid]
        if not _is_workbook(path):  # only with the right delimiter does a stray quote mean anything
            grid = list(islice(_lines(path, DELIMITERS[header.grid], strict=True), MAX_ROWS + 1))
    if len(grid) > MAX_ROWS:
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
    ignored = [cell for index, cell in enumerate(header.cells) if cell and index not in header.found]
    return Sheet(list(header.found.values()), ignored, list(_rows_below(path, header, grid)))


def stream_rows(path: Path, wanted: Mapping[str, str]) -> Iterator[Row]:
    """As `read_sheet`, for a CSV file of any length."""
    if _is_workbook(path):
        yield from read_sheet(path, wanted).rows
        return
    tops = [list(islice(_lines(path, delimiter), HEADER_WITHIN)) for delimiter in DELIMITERS]
    header = _find_header(path, tops, wanted)
    yield from _rows_below(path, header, _lines(path, DELIMITERS[header.grid], strict=True))


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _bare_column(grids: list[Grid]) -> Grid | None:
    rows = [row for grid in grids for row in grid if any(row)]
    if not rows or any(any(row[1:]) for row in rows) or any(grid and grid != grids[0] for grid in grids):
        return None
    return None if any(char.isalpha() for char in rows[0][0]) else grids[0]


def _find_header(path: Path, grids: list[Grid], wanted: Mapping[str, str]) -> _Header:
    """The header is the row that names most columns. That also settles the worksheet, or the delimiter."""
    names = {_key(header): name for header, name in wanted.items() if _key(header)}
    tops = [
        (n, at, row)
        for n, grid in enumerate(grids)
        for at, row in enumerate(grid[:HEADER_WITHIN])
        if any(row)
    ]
    if not tops:
        raise InputError(f"{path} is empty. Give it a row of headers, and the values below them.")
    grid, top, header = max(tops, key=lambda top: _likeness_to_header(top[2], names))
    found = {index: names[_key(cell)] for index, cell in enumerate(header) if _key(cell) in names}
    if not found:
        first = next(cell for cell in header if cell)
        shown = re.sub(r"\d", "#", first[:40])  # without a header, it may be someone's number
        raise InputError(
            f'{path} has no header that is needed; it has "{shown}". {suggest(first, wanted.values())}'
        )
    columns = list(found.values())
    if twice := [name for name in columns if columns.count(name) > 1]:
        raise InputError(f'{path} has two columns for "{twice[0]}". Remove or rename one.')
    return _Header(grid, top, header, found)


def _rows_below(path: Path, header: _Header, grid: Iterable[list[str]]) -> Iterator[Row]:
    width, strict = max(index for index, cell in enumerate(header.cells) if cell) + 1, not _is_workbook(path)
    for number, row in enumerate(islice(grid, header.at + 1, None), header.at + 2):
        if strict and any(row[len(header.cells) :]):
            raise InputError(
                f"{path}, row {number} has more cells than the header. Give each column a header, and put "
                'a value that holds a comma or semicolon in "quotes".'
            )
        cells = {name: row[index] if index < len(row) else "" for index, name in header.found.items()}
        if any(cells.values()) and row[:width] != header.cells[:width]:
            yield Row(number, cells)


def _likeness_to_header(row: list[str], names: Mapping[str, str]) -> tuple[int, bool]:
    """How many columns it names; and a title fills one cell only."""
    return len(names.keys() & map(_key, row)), sum(map(bool, row)) > 1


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


def _delimited(path: Path) -> Iterator[Grid]:
    read_bytes(path, MAX_MB)  # refuses a file that is too large
    return (list(islice(_lines(path, delimiter), MAX_ROWS + 1)) for delimiter in DELIMITERS)


def workbook_grids(path: Path, text: Callable[[Any], str], *, hidden: bool = False) -> dict[str, Grid]:
    """Each worksheet's rows by its title, with each cell as `text` words it."""
    from openpyxl import load_workbook

    file = io.BytesIO(read_bytes(path, MAX_MB))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_MB * 2**20:
            raise InputError(f"{path} unpacks to more than {MAX_UNPACKED_MB} MB. Save the one sheet alone.")
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            return {s.title: _cells(s, text) for s in sheets if hidden or s.sheet_state == "visible"}
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{path} is not a workbook, or has a password. Save it again as .xlsx.") from error


def _cells(sheet: Any, text: Callable[[Any], str]) -> Grid:
    sheet.reset_dimensions()  # some programs state them wrongly
    grid = [[text(cell) for cell in row[:MAX_COLUMNS]] for row in islice(sheet.iter_rows(), MAX_ROWS + 1)]
    while grid and not any(grid[-1]):
        grid.pop()
    return grid


def _text(cell: Any) -> str:
    """What Excel shows, but with dates and times as ISO."""
    match cell.value:
        case None:
            return ""
        case bool(truth):
            return "yes" if truth else "no"
        case int(number) | float(number):
            if number >= 1e15:
                return f"{number:.14E}"  # Excel has zeroed its last digits, and the field will say so
            return f"{number:.15g}".zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
        case datetime.datetime() as moment:
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        case other:
            return str(other).strip()
