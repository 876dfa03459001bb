"""What a results folder holds, as plain records. Each view streams from the store."""

import json
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from formkit.fields.base import Question, ValueType
from formkit.fields.digits import LONG_NUMBER
from formkit.template.model import Template
from reader.sheets.entries import Entry, unpack_entries
from reader.sheets.refresh import VOIDED, voided_entries
from reader.store.blocks import PLACES_IN_A_FILE
from reader.store.database import CAPTURED, Store
from reader.store.decisions import VOID, is_dismissed
from reader.store.purges import EVERYTHING

EVERYWHERE = range(2**62)
"""Of the places of sheets, or of pages."""

VOIDS = f"""
    FROM leaves JOIN captures ON leaf = leaves.id JOIN decisions ON capture = captures.id
    WHERE +topic = '{VOID}'"""


class Column(NamedTuple):
    name: str
    kind: ValueType = "text"
    question: Question | None = None
    """None for the columns that formkit adds."""

    personal: bool = False

    @property
    def holds_long_numbers(self) -> bool:
        return self.question is not None and holds_long_numbers(self.question)


def holds_long_numbers(question: Question) -> bool:
    """Whether its values are phone numbers, or ids that are as good at naming one person."""
    boxes = question.settings.get("length", 0)
    return question.value_type == "phone" or (question.value_type == "identifier" and boxes >= LONG_NUMBER)


class FormRecord(NamedTuple):
    """A form id. Its versions share their tables, which have the columns of them all."""

    id: str
    versions: list[Template]
    tables: dict[str | None, list[Column]]
    """By a table's name. The fields outside any table are under None."""

    def questions(self, table: str | None, name: str) -> list[Question]:
        """A column's field in each version that has it."""
        path = f"{table}[1].{name}" if table else name
        return [version.spec.slots[path].question for version in self.versions if path in version.spec.slots]


class PageRecord(NamedTuple):
    file: str
    page: int
    status: str
    form: str
    sheet: str
    reason: str
    id: str
    batch: str
    read_at: str


class Leaf(NamedTuple):
    """One page of a sheet, however many pictures there are of it."""

    id: str
    number: int
    """Which page of the form it is."""

    file: str
    page: int
    entries: dict[str, Entry]
    note: str


class Sheet(NamedTuple):
    """One physical filled-in form."""

    id: str
    template: Template
    leaves: list[Leaf]

    @property
    def entries(self) -> dict[str, Entry]:
        return {path: entry for leaf in self.leaves for path, entry in leaf.entries.items()}

    @property
    def missing(self) -> list[str]:
        """The paths of the fields on pages that the sheet lacks."""
        present = {leaf.number for leaf in self.leaves}
        absent = (page for number, page in enumerate(self.template.pages, 1) if number not in present)
        return [
            path for page in absent for path in page.fields if all(path not in f.entries for f in self.leaves)
        ]

    def rows(self, table: str | None) -> dict[int, dict[str, Entry]]:
        """A table's filled rows, by number and column. For None, the other fields, as row 0."""
        slots, rows = self.template.spec.slots, dict[int, dict[str, Entry]]()
        for leaf in self.leaves:
            for path, entry in leaf.entries.items():
                if (slot := slots[path]).table == table:
                    rows.setdefault(slot.row, {})[slot.question.name] = entry
        return rows


class Exclusion(NamedTuple):
    """Values that stand on a scanned page and do not count: a void sheet or row, or a second scan."""

    sheet: Sheet
    """With those values in it."""

    paths: Collection[str]
    whole: bool
    """Whether it would have counted as one more sheet."""


def forms(store: Store) -> list[FormRecord]:
    versions: dict[str, list[Template]] = {}
    for template in store.templates():
        versions.setdefault(template.id, []).append(template)
    return [FormRecord(id, templates, _columns(templates)) for id, templates in versions.items()]


def _columns(versions: list[Template]) -> dict[str | None, list[Column]]:
    tables: dict[str | None, dict[str, Column]] = {None: {}}
    for template in versions:
        for slot in template.spec.slots.values():
            question, columns = slot.question, tables.setdefault(slot.table, {})
            known = columns.setdefault(question.name, Column(question.name, question.value_type, question))
            columns[question.name] = known._replace(
                kind=known.kind if known.kind == question.value_type else "text",
                personal=known.personal or question.sensitive,
            )
    return {table: list(columns.values()) for table, columns in tables.items()}


def pages(store: Store, places: range = EVERYWHERE) -> Iterator[PageRecord]:
    between = "(pages.file, pages.page) >= (?, ?) AND (pages.file, pages.page) < (?, ?)"
    return _pages(
        store, between, *divmod(places.start, PLACES_IN_A_FILE), *divmod(places.stop, PLACES_IN_A_FILE)
    )


def pages_of_files(store: Store, paths: Collection[str]) -> Iterator[PageRecord]:
    given = "pages.file IN (SELECT number FROM files WHERE path IN (SELECT value FROM json_each(?)))"
    return _pages(store, given, json.dumps(list(paths), ensure_ascii=False))


def _pages(store: Store, condition: str, *values: object) -> Iterator[PageRecord]:
    query = f"""
        SELECT files.name, pages.*, leaves.sheet, leaves.note, captures.adds,
            captures.file = pages.file AND captures.page = pages.page AS original,
            first_file.name AS first_name, first.page AS first_page,
            (SELECT min(target) FROM purges WHERE subject = leaves.id
                AND (target = '{EVERYTHING}' OR target LIKE '%]')) AS purged
        FROM pages JOIN files ON files.number = pages.file
        LEFT JOIN captures ON captures.id = pages.id
        LEFT JOIN leaves ON leaves.id = captures.leaf
        LEFT JOIN captures AS first ON first.id = leaves.id
        LEFT JOIN files AS first_file ON first_file.number = first.file
        WHERE {condition} ORDER BY pages.file, pages.page"""
    for row in store.db.execute(query, values):
        status, reason = row["status"], row["reason"]
        if status == CAPTURED and row["original"] and row["adds"]:
            status, reason = "read", "; ".join(filter(None, [row["note"], _purge_note(row["purged"])]))
        elif status == CAPTURED:
            status, reason = (
                "duplicate",
                f"it shows the same sheet as {row['first_name']}, page {row['first_page']}",
            )
        elif status != "blank" and is_dismissed(store, row["id"]):
            status, reason = "foreign", "a person said that it is not a form"
        yield PageRecord(
            row["name"], row["page"], status, row["form"], row["sheet"] or "", reason,
            row["id"], row["batch"], row["read_at"],
        )  # fmt: skip


def _purge_note(target: str | None) -> str:
    """A purged person's later sheets are erased as they come in, and that must not go unseen."""
    if not target:
        return ""
    return "the sheet is purged" if target == EVERYTHING else "a row of the sheet is purged"


def sheets(
    store: Store, form: str | None = None, places: range = EVERYWHERE, *, only: str | None = None
) -> Iterator[Sheet]:
    """The sheets of one form id or of all, in the order of reading, or `only` one. Void ones are left out."""
    return _sheets(store, form, places, only)


def count_sheets(store: Store) -> int:
    """As many as `sheets` gives, from the indexes alone."""
    query = """
        SELECT (SELECT count(DISTINCT sheet) FROM leaves) - count(*) FROM leaves
        WHERE sheet = id AND id IN (
            SELECT id FROM leaves WHERE note != '' AND note = ?
            UNION SELECT subject FROM purges WHERE target = ?)"""
    return int(store.one(query, VOIDED, EVERYTHING))


def _sheets(
    store: Store, form: str | None, places: range, only: str | None, *, hidden_too: bool = False
) -> Iterator[Sheet]:
    query = f"""
        SELECT leaves.sheet, leaves.fingerprint, leaves.id, leaves.page, files.name, captures.page,
            leaves.entries, leaves.note
        FROM leaves AS first CROSS JOIN leaves ON leaves.sheet = first.id
        JOIN captures ON captures.id = leaves.shown JOIN files ON files.number = captures.file
        WHERE first.id {"=" if only else "IS NOT"} ? AND first.number >= ? AND first.number < ?
            AND +first.fingerprint IN (SELECT fingerprint FROM forms WHERE id = coalesce(?, id))
            AND (? OR leaves.note != ?
                AND NOT EXISTS (SELECT 1 FROM purges WHERE subject = first.id AND target = '{EVERYTHING}'))
        ORDER BY first.number"""
    for (id, fingerprint), rows in groupby(
        store.db.execute(query, (only, places.start, places.stop, form, hidden_too, VOIDED)),
        lambda row: row[:2],
    ):
        leaves = [Leaf._make((*row[2:6], unpack_entries(row[6]), row[7])) for row in rows]
        yield Sheet(id, store.template(fingerprint), sorted(leaves, key=lambda leaf: leaf.number))


def sheets_with_voided(
    store: Store, form: str | None = None, *, only: str | None = None
) -> Iterator[Exclusion]:
    """As `sheets`, with what people voided put back."""
    for sheet in _sheets(store, form, EVERYWHERE, only, hidden_too=True):
        if not store.one(f"SELECT 1 {VOIDS} AND sheet = ?", sheet.id):
            yield Exclusion(sheet, (), whole=False)
            continue
        voided = {leaf.id: voided_entries(store, leaf.id) for leaf in sheet.leaves}
        leaves = [leaf._replace(entries=leaf.entries | voided[leaf.id]) for leaf in sheet.leaves]
        paths = set[str]().union(*voided.values())
        yield Exclusion(sheet._replace(leaves=leaves), paths, sheet.leaves[0].note == VOIDED)


def exclusions(store: Store, form: str) -> Iterator[Exclusion]:
    for (id,) in store.rows(f"SELECT DISTINCT sheet {VOIDS} AND sheet IS NOT NULL"):
        yield from sheets_with_voided(store, form, only=id)
    second_scans = """
        SELECT leaves.sheet, leaves.id FROM pages JOIN captures ON captures.id = pages.id
        JOIN leaves ON leaves.id = captures.leaf
        WHERE form = ?
            AND NOT (captures.adds AND captures.file = pages.file AND captures.page = pages.page)"""
    for id, scanned in store.db.execute(second_scans, (form,)):
        for sheet in sheets(store, only=id):
            (leaf,) = (leaf for leaf in sheet.leaves if leaf.id == scanned)
            yield Exclusion(sheet, leaf.entries, leaf is sheet.leaves[0])
