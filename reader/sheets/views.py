"""What a results folder holds, as plain records. Each view streams from the store."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from formkit.fields.base import Question, ValueType
from formkit.fields.digits import LONG_NUMBER
from formkit.reasons import joined
from formkit.spec.model import Wording
from formkit.template.model import Template
from reader.sheets.entries import Entry, unpack_entries
from reader.sheets.refresh import voided_entries
from reader.sheets.wording import worded
from reader.store import reasons as why
from reader.store import sheet_pages
from reader.store.blocks import EVERYWHERE
from reader.store.database import Store
from reader.store.decisions import NOT_A_FORM, SCAN_AGAIN, set_aside_as
from reader.store.forms import forms_with_sheets
from reader.store.pages import ListedPage, listed_of_files, listed_within
from reader.store.purges import EVERYTHING
from reader.store.scans import second_scans
from reader.store.schema import RECOGNISED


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

    reworded: dict[str, list[Wording]]
    """The columns, such as `members.weight`, whose label, unit or options are not the same on all sheets."""

    def has_several_units(self, column: str) -> bool:
        return len({wording.unit for wording in self.reworded.get(column, ())}) > 1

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
    why: str
    """The codes of `reason`."""


class SheetPage(NamedTuple):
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
    pages: list[SheetPage]
    wording: Mapping[str, Wording]
    """By column, as it was printed on this sheet."""

    @property
    def entries(self) -> dict[str, Entry]:
        return {path: entry for sheet_page in self.pages for path, entry in sheet_page.entries.items()}

    @property
    def missing(self) -> list[str]:
        """The paths of the fields on pages that the sheet lacks."""
        present = {sheet_page.number for sheet_page in self.pages}
        absent = (page for number, page in enumerate(self.template.pages, 1) if number not in present)
        return [
            path for page in absent for path in page.fields if all(path not in f.entries for f in self.pages)
        ]

    def rows(self, table: str | None) -> dict[int, dict[str, Entry]]:
        """A table's filled rows, by number and column. For None, the other fields, as row 0."""
        slots, rows = self.template.spec.slots, dict[int, dict[str, Entry]]()
        for sheet_page in self.pages:
            for path, entry in sheet_page.entries.items():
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
    """Those that have sheets or, in a folder with none, those that it was given."""
    versions: dict[str, list[Template]] = {}
    for template in map(store.template, forms_with_sheets(store) or store.fingerprints()):
        versions.setdefault(template.id, []).append(template)
    return [
        FormRecord(id, each, _columns(each), _reworded(store, each)) for id, each in sorted(versions.items())
    ]


def _reworded(store: Store, versions: list[Template]) -> dict[str, list[Wording]]:
    wordings: dict[str, dict[Wording, None]] = {}
    for template in versions:
        runs = store.print_runs(template.fingerprint)
        for run in [run.id for run in template.runs] or [""]:
            for column, wording in runs.wording_on(run).items():
                wordings.setdefault(column, {})[wording] = None
    return {column: list(found) for column, found in wordings.items() if len(found) > 1}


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
    return _records(store, listed_within(store, places))


def pages_of_files(store: Store, paths: Collection[str]) -> Iterator[PageRecord]:
    return _records(store, listed_of_files(store, paths))


def _records(store: Store, listed: Iterable[ListedPage]) -> Iterator[PageRecord]:
    for page in listed:
        status, reason = page.status, page.reason
        if status == RECOGNISED and page.note == why.UNFILLED:
            status, reason, page = "blank", why.UNFILLED, page._replace(sheet="")
        elif status == RECOGNISED and page.counts:
            # A purged person's later sheets are erased as they come in, and that must not go unseen.
            purged = page.purged and (why.SHEET_PURGED if page.purged == EVERYTHING else why.ROW_PURGED)
            status, reason = "read", joined([page.note or "", purged or ""])
        elif status == RECOGNISED:
            status, reason = "duplicate", why.SAME_SHEET(file=page.first_name, page=page.first_page)
        elif status != "blank" and (verdict := set_aside_as(store, page.id)) == NOT_A_FORM:
            status, reason = "foreign", why.DISMISSED
        elif status != "blank" and verdict == SCAN_AGAIN:
            reason = why.TO_SCAN_AGAIN(cause=reason)
        yield PageRecord(
            page.name, page.page, status, page.form, page.sheet or "", worded(reason),
            page.id, page.batch, page.read_at, reason,
        )  # fmt: skip


def sheets(
    store: Store, form: str | None = None, places: range = EVERYWHERE, *, only: str | None = None
) -> Iterator[Sheet]:
    """The sheets of one form id or of all, in the order of reading, or `only` one. Void ones are left out."""
    return _sheets(store, form, places, only)


def _sheets(
    store: Store, form: str | None, places: range, only: str | None, *, hidden_too: bool = False
) -> Iterator[Sheet]:
    shown = sheet_pages.shown_pages(store, form, places, only, hidden_too=hidden_too)
    for (id, fingerprint), group in groupby(shown, lambda row: (row.sheet, row.fingerprint)):
        rows = sorted(group, key=lambda row: row.number)
        pages = [SheetPage(r.id, r.number, r.file, r.page, unpack_entries(r.entries), r.note) for r in rows]
        wording = store.print_runs(fingerprint).wording_on(next((r.run for r in rows if r.run), None))
        yield Sheet(id, store.template(fingerprint), pages, wording)


def sheets_with_voided(
    store: Store, form: str | None = None, *, only: str | None = None
) -> Iterator[Exclusion]:
    """As `sheets`, with what people voided put back."""
    for sheet in _sheets(store, form, EVERYWHERE, only, hidden_too=True):
        if not sheet_pages.was_ever_voided(store, sheet.id):
            yield Exclusion(sheet, (), whole=False)
            continue
        voided = {page.id: voided_entries(store, page.id) for page in sheet.pages}
        pages = [page._replace(entries=page.entries | voided[page.id]) for page in sheet.pages]
        paths = set[str]().union(*voided.values())
        yield Exclusion(sheet._replace(pages=pages), paths, sheet.pages[0].note == why.VOIDED)


def exclusions(store: Store, form: str) -> Iterator[Exclusion]:
    for id in sheet_pages.sheets_ever_voided(store):
        yield from sheets_with_voided(store, form, only=id)
    for id, scanned in second_scans(store, form):
        for sheet in sheets(store, only=id):
            (page,) = (page for page in sheet.pages if page.id == scanned)
            yield Exclusion(sheet, page.entries, page is sheet.pages[0])
