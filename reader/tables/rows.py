"""The tables of a results folder, row by row, for the CSV files and the workbook alike."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from formkit.fields.base import ValueType
from formkit.spec.model import Wording
from reader.sheets import views
from reader.sheets.entries import REVIEW
from reader.sheets.views import Column, FormRecord, PageRecord, Sheet
from reader.store.database import Store
from reader.store.triggers import PAGES, SHEETS

NUMBERS = frozenset({"phone", "integer", "decimal"})
SIGNS = ("+", "-")
SOURCE = [Column("sheet"), Column("file"), Column("page", "integer")]
NEEDS_REVIEW = Column("needs_review")

Sheets = Callable[[str | None], Iterable[Sheet]]
"""Gives the sheets of one form id, or of all, afresh at each call."""


class Row(NamedTuple):
    cells: Sequence[str]
    doubtful: Collection[int] = ()
    signed: Collection[int] = ()
    """The cells of number and phone fields, whose leading + or - starts no formula."""


class Table(NamedTuple):
    name: str
    columns: list[Column]
    rows: Callable[[], Iterable[Row]]

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]


class FolderTable(NamedTuple):
    """A table of the results folder, whose rows can be had block by block."""

    name: str
    columns: list[Column]
    kind: str
    """Of the blocks."""

    rows: Callable[[range], Iterable[Row]]


def folder_tables(store: Store) -> list[FolderTable]:
    def in_blocks(kind: str, within: Callable[[range], Table]) -> FolderTable:
        name, columns, _ = within(range(0))
        return FolderTable(name, columns, kind, lambda places: within(places).rows())

    def of_sheets(make: Callable[[Sheets], Table]) -> FolderTable:
        return in_blocks(SHEETS, lambda places: make(lambda form: views.sheets(store, form, places)))

    return [
        *(
            of_sheets(partial(form_table, form, table))
            for form in views.forms(store)
            for table in form.tables
        ),
        of_sheets(values_table),
        in_blocks(PAGES, lambda places: _pages_table(lambda: views.pages(store, places))),
    ]


def _pages_table(pages: Callable[[], Iterable[PageRecord]]) -> Table:
    columns = [Column(name, "integer" if name == "page" else "text") for name in PageRecord._fields[:6]]
    return Table("pages", columns, lambda: (Row((p.file, str(p.page), *p[2:6])) for p in pages()))


def values_table(sheets: Sheets) -> Table:
    def rows() -> Iterator[Row]:
        for sheet in sheets(None):
            slots, id = sheet.template.spec.slots, sheet.id
            for sheet_page in sheet.pages:
                file, page = sheet_page.file, str(sheet_page.page)
                for path, entry in sheet_page.entries.items():
                    value, status = entry.value, entry.status
                    yield Row(
                        (file, page, id, path, value, status, str(entry.confidence)),
                        (4,) if status == REVIEW else (),
                        (4,) if value[:1] in SIGNS and slots[path].question.value_type in NUMBERS else (),
                    )

    kinds: dict[str, ValueType] = {"page": "integer", "confidence": "decimal"}
    names = ("file", "page", "sheet", "field", "value", "status", "confidence")
    return Table("values", [Column(name, kinds.get(name, "text")) for name in names], rows)


def _free_column_name(wish: str, columns: list[Column]) -> str:
    """A form's own field keeps its name."""
    return _free_column_name(f"_{wish}", columns) if any(column.name == wish for column in columns) else wish


def form_table(form: FormRecord, table: str | None, sheets: Sheets) -> Table:
    """A row for each sheet or, given a table's name, for each of its filled rows."""
    lead = [*SOURCE, Column("row", "integer")] if table else SOURCE
    own = form.tables[table]
    prefix = f"{table}." if table else ""
    reworded = [column.name for column in own if prefix + column.name in form.reworded]
    with_units = [name for name in reworded if form.has_several_units(prefix + name)]
    added = [*(f"{name}_unit" for name in with_units), *["printed_as"] * bool(reworded)]
    columns = [*lead, *own, *(Column(_free_column_name(name, own)) for name in added)]
    columns += [NEEDS_REVIEW, Column(_free_column_name("unreadable", own))]
    header = [column.name for column in columns]
    signed = {position for position, column in enumerate(columns) if column.kind in NUMBERS}
    places = {
        template.fingerprint: {
            path: (slot.row, header.index(slot.question.name))
            for path, slot in template.spec.slots.items()
            if slot.table == table and slot.question.name in header
        }
        for template in form.versions
    }

    def rows_of(sheet: Sheet) -> Iterator[Row]:
        place_of = places[sheet.template.fingerprint]
        rows: dict[int, tuple[list[str], list[int]]] = {}
        for sheet_page in sheet.pages:
            source = [sheet.id, sheet_page.file, str(sheet_page.page)]
            if table is None:
                rows.setdefault(0, (source + [""] * (len(header) - 3), []))
            for path, entry in sheet_page.entries.items():
                if path in place_of:
                    number, position = place_of[path]
                    if number not in rows:
                        rows[number] = [*source, str(number)] + [""] * (len(header) - 4), []
                    cells, doubtful = rows[number]
                    cells[position] = entry.value
                    if entry.status == REVIEW and position not in doubtful:
                        doubtful.append(position)
                    elif not entry.value and entry.unreadable:
                        cells[-1] = f"{cells[-1]} {header[position]}".lstrip()
        for cells, doubtful in rows.values():
            names = [header[position] for position in doubtful]
            if table is None:  # the sheet's row also answers for its tables and its missing pages
                slots, missing = sheet.template.spec.slots, sheet.missing
                names += [p for p, e in sheet.entries.items() if e.status == REVIEW and slots[p].table]
                names += dict.fromkeys(slots[path].table or path for path in missing)
                doubtful += [place_of[path][1] for path in missing if path in place_of]
            if reworded:
                printed = {name: sheet.wording.get(prefix + name, Wording("", "", "")) for name in reworded}
                said = (
                    f"{name}: {', '.join(filter(None, words))}"
                    for name, words in printed.items()
                    if any(words)
                )
                cells[-2 - len(added) : -2] = *(printed[name].unit for name in with_units), "; ".join(said)
            cells[-2] = " ".join(names)
            yield Row(cells, doubtful, signed)

    name = form.versions[0].spec.table_name(table)
    return Table(name, columns, lambda: (row for sheet in sheets(form.id) for row in rows_of(sheet)))
