"""Takes the personal data out of sheets, or puts a keyed hash in their place."""

import hmac
from collections.abc import Iterator
from pathlib import Path

from formkit.errors import InputError, suggest
from formkit.files import read_bytes
from reader.sheets.entries import Entry
from reader.sheets.names import fields_of
from reader.sheets.views import Column, FormRecord, Sheet, SheetPage
from reader.store.blocklist import plain_form
from reader.store.database import Store
from reader.store.settings import SHARING_KEY, secret

WAYS = ("drop", "hash")
HASHED_KINDS = frozenset({"phone", "identifier", "text", "picture"})
"""A tick, a date or an age has so few values that its hashes could be told apart by counting them."""

SHORTEST_KEY = 16


class Sharing:
    def __init__(self, store: Store, forms: list[FormRecord], way: str, key: Path | None) -> None:
        if way not in WAYS:
            raise InputError(f'--share cannot be "{way}". {suggest(way, WAYS)}')
        self._key = read_bytes(key, 1).strip() if key else secret(store, SHARING_KEY)
        if len(self._key) < SHORTEST_KEY:
            raise InputError(
                f"{key} is too short for a key. Put {SHORTEST_KEY} or more random letters in it."
            )
        self._hashes = way == "hash"
        self.forms = [
            form._replace(tables={table: self._columns(columns) for table, columns in form.tables.items()})
            for form in forms
        ]
        self.personal: dict[str, dict[str, Column]] = {}
        """By fingerprint, then by path."""

        for form in forms:
            columns = {(table, c.name): c for table, of_table in form.tables.items() for c in of_table}
            for version in form.versions:
                slots = ((s.path, columns[s.table, s.question.name]) for s in version.spec.slots.values())
                self.personal[version.fingerprint] = {path: c for path, c in slots if c.personal}

    def _is_hashed(self, column: Column) -> bool:
        return self._hashes and column.kind in HASHED_KINDS

    def _columns(self, columns: list[Column]) -> list[Column]:
        kept = (column for column in columns if not column.personal or self._is_hashed(column))
        return [column._replace(kind="text") if column.personal else column for column in kept]

    def _hash(self, text: str) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        return text and "h" + hmac.digest(self._key, plain_form(text).encode(), "sha256").hex()[:20]

    def sheet(self, sheet: Sheet) -> Sheet:
        personal = self.personal[sheet.template.fingerprint]
        return sheet._replace(pages=[self._sheet_page(sheet_page, personal) for sheet_page in sheet.pages])

    def _sheet_page(self, sheet_page: SheetPage, personal: dict[str, Column]) -> SheetPage:
        """A file's name, a reviewer's note and a rule's message may all name a person, so they go too."""
        entries = {
            path: Entry(self._hash(entry.value) if path in personal else entry.value, *entry[1:3])
            for path, entry in sheet_page.entries.items()
            if path not in personal or self._is_hashed(personal[path])
        }
        return sheet_page._replace(file=self._hash(sheet_page.file), entries=entries)


def shared_columns(forms: list[FormRecord]) -> Iterator[str]:
    """Only its owner can tell whether what a copy keeps could still point to a person."""
    for form in forms:
        for personal, how in ((False, "as they are"), (True, "as hashes")):
            if names := [str(field) for field in fields_of(form) if field.column.personal == personal]:
                yield f"Of {form.id}, these columns are shared {how}: {', '.join(names)}."
    yield 'If any of them could point to a person, mark it "sensitive" in the form, and export again.'
