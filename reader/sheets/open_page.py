"""A page of a sheet, with all that the store knows about it."""

import hashlib
from functools import cached_property

from formkit.errors import InputError
from formkit.fields import Slot
from formkit.files import Json
from formkit.readings import Reading
from reader.sheets.combine_scans import Reconciled
from reader.sheets.entries import EMPTY, Entry, ink_of, unpack_entries
from reader.sheets.join_pages import leaf_of, leaf_row
from reader.sheets.refresh import VOIDED, reconciled
from reader.sheets.values import cells_seen, row_of, with_cells_seen
from reader.store.database import Store
from reader.store.decisions import VALUE, VOID, Standing, standing_for_leaf
from reader.store.purges import PURGED


class OpenLeaf:
    def __init__(self, store: Store, capture: str) -> None:
        """`capture` is any picture of the leaf, whose own id is that of its first."""
        self.store, self.row = store, leaf_row(store, leaf_of(store, capture))
        if self.row is None:
            raise InputError("This page is no longer among the results. Reload the page.")
        self.id: str = self.row["id"]
        self.template = store.template(self.row["fingerprint"])
        self.page = self.template.pages[self.row["page"] - 1]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return unpack_entries(self.row["entries"])

    @cached_property
    def standing(self) -> Standing:
        return standing_for_leaf(self.store, self.id)

    @cached_property
    def pictured(self) -> tuple[list[str], Reconciled]:
        return reconciled(self.store, self.id)

    @property
    def cells(self) -> Reconciled:
        return self.pictured[1]

    @property
    def voided(self) -> bool:
        return bool(self.row["note"] == VOIDED)

    def is_purged(self, path: str) -> bool:
        return bool(self.cells.readings[self.page.fields[path][0]].doubt == PURGED)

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

    def version(self, path: str) -> str:
        """Changes when a value is decided or voided, or its ink changes. It does not give the value away."""
        decided = [decision.id for decision in self.standing.get((VALUE, path), ())]
        seen = cells_seen(self.standing, path, self.cells, self.page.fields[path])
        state = [decided, [d.id for found in seen.values() for d in found], self.is_void(path)]
        ink = ink_of(self.cells, self.page.fields[path])
        return hashlib.sha256(f"{state} {ink}".encode()).hexdigest()[:12]

    def heading(self) -> Json:
        """What names the leaf to a person."""
        query = "SELECT name, page FROM captures JOIN files ON files.number = file WHERE id = ?"
        file, page = self.store.row(query, self.row["shown"])
        spec = self.template.spec
        return {
            "leaf": self.id,
            "sheet": self.row["sheet"],
            "title": spec.style.wordings(spec.title),
            "number": self.row["page"],
            "pages": len(self.template.pages),
            "copy": self.row["copy"],
            "file": file,
            "page": page,
            "picture": self.row["shown"],
            "size": self.page.size,
        }


def leaves_of(store: Store, sheet: str) -> list[OpenLeaf]:
    rows = store.rows("SELECT id FROM leaves WHERE sheet = ? ORDER BY page", sheet)
    return [OpenLeaf(store, id) for (id,) in rows]
