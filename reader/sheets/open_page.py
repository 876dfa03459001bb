"""A page of a sheet, with all that the store knows about it."""

import hashlib
from functools import cached_property

from formkit.errors import InputError
from formkit.fields import Slot
from formkit.files import Json
from formkit.readings import Reading
from reader.sheets.combine_scans import Combined
from reader.sheets.entries import EMPTY, Entry, ink_of, unpack_entries
from reader.sheets.refresh import combined
from reader.sheets.values import cells_seen, row_of, with_cells_seen
from reader.store.database import Store
from reader.store.decisions import VALUE, VOID, Standing, standing_for_sheet_page
from reader.store.reasons import PURGED, VOIDED
from reader.store.scans import sheet_page_of, source_of
from reader.store.sheet_pages import find_row, rows_of_sheet


class OpenPage:
    def __init__(self, store: Store, scan: str) -> None:
        """`scan` is any picture of the sheet page, whose own id is that of its first."""
        if (row := find_row(store, sheet_page_of(store, scan))) is None:
            raise InputError("This page is no longer among the results. Reload the page.")
        self.store, self.row, self.id = store, row, row.id
        self.template = store.template(self.row.fingerprint)
        self.page = self.template.pages[self.row.page - 1]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return unpack_entries(self.row.entries)

    @cached_property
    def standing(self) -> Standing:
        return standing_for_sheet_page(self.store, self.id)

    @cached_property
    def pictured(self) -> tuple[list[str], Combined]:
        return combined(self.store, self.id)

    @property
    def cells(self) -> Combined:
        return self.pictured[1]

    @property
    def voided(self) -> bool:
        return self.row.note == VOIDED

    def is_purged(self, path: str) -> bool:
        return self.cells.readings[self.page.fields[path][0]].doubt == PURGED

    def is_void(self, path: str) -> bool:
        return self.voided or (VOID, row_of(self.slot(path))) in self.standing

    def slot(self, path: str) -> Slot:
        if path not in self.page.fields or self.is_purged(path):
            raise InputError(f'This page has no field "{path}". Reload the page.')
        return self.template.spec.slots[path]

    def entry(self, path: str) -> Entry:
        """Also for a field in a row that is empty."""
        return self.entries.get(path) or Entry(self.slot(path).question.typed(""), EMPTY, 1)

    def readings(self, path: str) -> list[Reading]:
        positions = self.page.fields[path]
        seen = cells_seen(self.standing, path, self.cells, positions)
        return with_cells_seen([self.cells.readings[position] for position in positions], seen)

    def version(self, path: str, index: int | None = None) -> str:
        """Changes when a value is decided or voided, or its ink changes. It does not give the value away.

        With `index` it is that of one cell, which decisions on the field's other cells leave alone.
        """
        decided = [decision.id for decision in self.standing.get((VALUE, path), ())]
        seen = cells_seen(self.standing, path, self.cells, self.page.fields[path])
        on_cells = [d.id for at, found in seen.items() if index in (None, at) for d in found]
        state = [decided, on_cells, self.is_void(path), ink_of(self.cells, self.page.fields[path])]
        return hashlib.sha256(str(state).encode()).hexdigest()[:12]

    def heading(self) -> Json:
        """What names the sheet page to a person."""
        file, page = source_of(self.store, self.row.shown)
        spec = self.template.spec
        return {
            "sheet_page": self.id,
            "sheet": self.row.sheet,
            "title": spec.style.wordings(spec.title),
            "number": self.row.page,
            "pages": len(self.template.pages),
            "copy": self.row.copy,
            "file": file,
            "page": page,
            "picture": self.row.shown,
            "size": self.page.size,
        }


def pages_of(store: Store, sheet: str) -> list[OpenPage]:
    return [OpenPage(store, row.id) for row in rows_of_sheet(store, sheet)]
