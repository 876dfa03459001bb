"""Streams tables into an Excel workbook, with no temporary file but the one that takes its place."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from formkit.files import replacing
from reader.sheets.views import Column
from reader.tables.rows import Table
from reader.tables.xlsx.worksheet import (
    DECLARATION,
    NAMESPACE,
    STYLES,
    Piece,
    PieceMaker,
    area_of,
    closing,
    opening,
)
from reader.tables.xlsx.zip_pieces import deflated, pieced_member

MAX_ROWS = 1_048_575
"""Below the header."""

MAX_BYTES = 2_000_000_000
"""Of one sheet's XML. A larger one would need ZIP64, which not every Excel opens."""

MAX_NAME = 31
"""In UTF-16 units, of which an emoji takes two."""

NAME_START = 12
RESERVED_NAME = "history"
NOT_IN_A_NAME = re.compile(r"[\0-\x1f\[\]:*?/\\']")
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class Workbook:
    def __init__(self, archive: ZipFile, file: IO[bytes]) -> None:
        self._archive, self._file = archive, file
        self.names: list[str] = []
        self.areas: list[str] = []
        self._rows = self._length = 0  # of the sheet that is being written

    @contextmanager
    def table(self, name: str, columns: Sequence[Column]) -> Iterator[Callable[[Piece], int]]:
        """Yields a function that adds a piece, on a further sheet if need be, and says where it stands."""
        with ExitStack() as sheet:
            write: Callable[[Piece], int] | None = None

            def add(piece: Piece) -> int:
                nonlocal write
                if write is None or not self._has_room(piece):
                    sheet.close()
                    write = sheet.enter_context(self._sheet(name, columns, piece.widths))
                return write(piece)

            yield add
            if write is None:
                sheet.enter_context(self._sheet(name, columns, [0] * len(columns)))

    def _has_room(self, piece: Piece) -> bool:
        return self._rows + piece.rows <= MAX_ROWS and self._length + piece.digest.length <= MAX_BYTES

    @contextmanager
    def _sheet(
        self, name: str, columns: Sequence[Column], widths: Sequence[int]
    ) -> Iterator[Callable[[Piece], int]]:
        self.names.append(_free_name(name, self.names))
        self._rows = self._length = 0
        with pieced_member(self._archive, self._file, f"xl/worksheets/sheet{len(self.names)}.xml") as member:

            def write(piece: Piece) -> int:
                self._rows += piece.rows
                self._length += piece.digest.length
                return member.add(piece.packed, piece.digest)

            member.add(*deflated(opening(columns, widths).encode()))
            yield write
            member.add(*deflated(closing(columns, self._rows).encode()))
        self.areas.append(area_of(columns, self._rows, "$"))


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    with path.open("wb") as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        yield (book := Workbook(archive, file))
        for name, xml in _other_parts(book.names, book.areas).items():
            with archive.open(name, "w") as part:  # unlike writestr, this stamps no time
                part.write(xml.encode())


def write_workbook(tables: Iterable[Table], path: Path) -> dict[str, list[str]]:
    """Returns the names of each table's sheets: several, if one could not hold it."""
    sheets_of: dict[str, list[str]] = {}
    with replacing(path) as scratch, new_workbook(scratch) as book:
        for table in tables:
            start = len(book.names)
            with book.table(table.name, table.columns) as add:
                for piece in PieceMaker(table.columns).pieces(table.rows(), MAX_ROWS):
                    add(piece)
            sheets_of[table.name] = book.names[start:]
    return sheets_of


def split_notes(sheets_of: dict[str, list[str]]) -> list[str]:
    return [
        f"{table} is too long for one sheet of Excel's, so it is split over {len(names)}: {', '.join(names)}."
        for table, names in sheets_of.items()
        if len(names) > 1
    ]


def _free_name(wish: str, taken: list[str]) -> str:
    plain = NOT_IN_A_NAME.sub("_", wish) or "_"
    used = {RESERVED_NAME, *(name.casefold() for name in taken)}
    wishes = (plain if number == 1 else f"{plain} ({number})" for number in count(1))
    return next(name for name in map(_short_name, wishes) if name.casefold() not in used)


def _short_name(name: str) -> str:
    """A long name keeps both ends, since a form's id starts it and a table's name ends it."""
    if len(units := name.encode("utf-16-le")) <= 2 * MAX_NAME:
        return name
    ends = units[: 2 * NAME_START], units[2 * (NAME_START + 1 - MAX_NAME) :]
    return "…".join(end.decode("utf-16-le", "ignore") for end in ends)


def _relations(targets: Iterable[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'{DECLARATION}<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>'


def _other_parts(names: list[str], areas: list[str]) -> dict[str, str]:
    parts = [("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(names))]
    parts.append(("styles", "styles.xml"))
    types = "".join(
        f'<Override PartName="/xl/{target}" ContentType="{MEDIA}.{kind}+xml"/>'
        for kind, target in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(
        f'<sheet name={quoteattr(name)} sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    # Without this name LibreOffice shows no filter, and older Excels crash on sorting.
    filters = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{index}" hidden="1">'
        f"'{escape(name)}'!{area}</definedName>"
        for index, (name, area) in enumerate(zip(names, areas, strict=True))
    )
    filters = filters and f"<definedNames>{filters}</definedNames>"
    return {
        "[Content_Types].xml": f'{DECLARATION}<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/workbook.xml": f'{DECLARATION}<workbook {NAMESPACE} xmlns:r="{RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>{filters}</workbook>",
        "xl/styles.xml": STYLES,
    }
