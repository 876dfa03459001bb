"""Reads the cells of an XLSX workbook as Excel shows them."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias
from xml.etree import ElementTree

from formkit.errors import InputError
from formkit.files import read_bytes

MAX_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 100_000
MAX_COLUMNS = 2000
Grid: TypeAlias = list[list[str]]
Position: TypeAlias = tuple[int, int]
"""A row and a column, each counted from 0."""


class Worksheet(NamedTuple):
    """One tab of a workbook, or the whole of a CSV file."""

    title: str
    grid: Grid
    visible: bool = True
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    merged: tuple[tuple[range, range], ...] = ()
    """The rows and columns of each merged cell. The grid has its text at the top left only."""

    uncalculated: frozenset[Position] = frozenset()
    """Formulas that were saved without their result, as programs other than Excel do."""


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, zipfile.ZipFile]]:
    from openpyxl import load_workbook  # slow to load, and most commands never need it

    file = io.BytesIO(read_bytes(path, MAX_MB))
    try:
        archive = zipfile.ZipFile(file)
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise InputError(f"{path} unpacks to more than {MAX_UNPACKED_MB} MB. Save the one sheet alone.")
        with warnings.catch_warnings(action="ignore"):
            yield load_workbook(file, read_only=True, data_only=True), archive
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{path} is not a workbook, or has a password. Save it again as .xlsx.") from error


def workbook_grids(path: Path, text: Callable[[Any], str], *, hidden: bool = False) -> dict[str, Grid]:
    """Each worksheet's rows by its title, with each cell as `text` words it."""
    with _opened(path) as (book, _):
        return {s.title: _cells(s, text) for s in book.worksheets if hidden or s.sheet_state == "visible"}


def read_worksheets(path: Path) -> list[Worksheet]:
    with _opened(path) as (book, archive):
        # Some programs write 0 for every formula, and ask Excel to calculate on opening.
        zeros = any(
            b'fullCalcOnLoad="1"' in archive.read(name)
            for name in archive.namelist()
            if name.endswith("workbook.xml")
        )
        found = []
        for sheet in book.worksheets:
            plain = Worksheet(sheet.title, _cells(sheet, _text), sheet.sheet_state == "visible")
            with archive.open(sheet._worksheet_path) as xml:
                found.append(_with_structure(plain, xml, zeros=zeros))
        return found


def _cells(sheet: Any, text: Callable[[Any], str]) -> Grid:
    sheet.reset_dimensions()  # some programs state them wrongly
    grid = [[text(cell) for cell in row[:MAX_COLUMNS]] for row in islice(sheet.iter_rows(), MAX_ROWS + 1)]
    while grid and not any(grid[-1]):
        grid.pop()
    return grid


def _with_structure(sheet: Worksheet, xml: IO[bytes], *, zeros: bool) -> Worksheet:
    """openpyxl gives these only if it builds every cell, which one large merged range makes millions."""
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    rows, columns, merged, uncalculated, row = set[int](), set[int](), [], set[Position](), -1
    for _, node in ElementTree.iterparse(xml):
        tag, hidden = node.tag.rpartition("}")[2], node.get("hidden") in ("1", "true")
        if tag == "row":
            row = int(node.get("r", row + 2)) - 1
            if hidden:
                rows.add(row)
            for place, cell in enumerate(node):
                if _lacks_result(cell, zeros=zeros):
                    uncalculated.add(
                        (row, coordinate_to_tuple(at)[1] - 1 if (at := cell.get("r")) else place)
                    )
            node.clear()
        elif tag == "col" and hidden:
            columns.update(range(int(node.attrib["min"]) - 1, min(int(node.attrib["max"]), MAX_COLUMNS)))
        elif tag == "mergeCell":
            left, top, right, bottom = range_boundaries(node.attrib["ref"])
            merged.append(
                (range((top or 1) - 1, bottom or MAX_ROWS), range((left or 1) - 1, right or MAX_COLUMNS))
            )
    return sheet._replace(
        hidden_rows=frozenset(rows),
        hidden_columns=frozenset(columns),
        merged=tuple(merged),
        uncalculated=frozenset(uncalculated),
    )


def _lacks_result(cell: ElementTree.Element, *, zeros: bool) -> bool:
    parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
    if "f" not in parts or cell.get("t") == "str":  # a formula may well give empty text
        return False
    return not parts.get("v") or (zeros and parts["v"] == "0")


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
