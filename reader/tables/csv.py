"""Writes a table as CSV that no spreadsheet runs as a formula."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from formkit.files import replacing
from reader.tables.rows import Row, Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")
ANY_FORMULA = re.compile(f"\0[{re.escape(''.join(FORMULA_STARTS))}]")


def _harmless(row: Row) -> Sequence[str]:
    if not ANY_FORMULA.search("\0" + "\0".join(row.cells)):  # one test for the row is the quick way
        return row.cells
    return [
        f"'{cell}"
        if cell.startswith(FORMULA_STARTS) and not (position in row.signed and SIGNED_NUMBER.fullmatch(cell))
        else cell
        for position, cell in enumerate(row.cells)
    ]


def write_rows(table: Table, file: IO[str], *, header: bool = True) -> None:
    writer = csv.writer(file)
    if header:
        writer.writerow(_harmless(Row(table.header)))
    writer.writerows(map(_harmless, table.rows()))


def write_csv(table: Table, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        write_rows(table, file)
