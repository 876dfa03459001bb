"""Limits an export to a period, to one batch of scans, or to a `qr` value."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from formkit.errors import InputError, suggest
from formkit.rules.indicators import usual_date
from formkit.typed_text import folded
from reader.indicators.periods import Span, span_named, span_of
from reader.sheets.entries import REVIEW, Entry
from reader.sheets.names import FieldName, field_named, fields_named
from reader.sheets.views import FormRecord, Sheet
from reader.store.database import Store
from reader.store.exported import batches, sheets_of_batches
from reader.store.pages import read_at
from reader.store.sheet_pages import sheet_ids

READ, LAST = "read", "last"
UNDATED = "sheets left out: they have no date"
UNSURE = "sheets left out: what would place them awaits review"
LISTED = 10


class Limits:
    def __init__(
        self,
        store: Store,
        forms: list[FormRecord],
        period: str | None = None,
        date: str | None = None,
        batch: str | None = None,
        only: Sequence[str] = (),
    ) -> None:
        if date and not period:
            raise InputError("--date says which date --period goes by. Add --period, or leave it out.")
        self._store, self._span_of = store, cache(span_of)
        self.span = span_named(period) if period else None
        self._dates = {form.id: _date_of(form, date) for form in forms} if period else {}
        self._batch = _sheets_of(store, batch) if batch else None
        self.values = _wanted_values(forms, only)
        """By the name of a `qr` field, those that it may have."""

        self._left_out: dict[str, str] = {}
        self._seen: dict[str, set[str]] = {name: set() for name in self.values}

    def __bool__(self) -> bool:
        return bool(self.span or self._batch is not None or self.values)

    def applied(self, sheet: Sheet, *, whole: bool = False) -> Sheet | None:
        """Where each row has its own date, the other rows go too, unless the sheet is needed `whole`."""
        if self._batch is not None and sheet.id not in self._batch:
            return None
        entries = sheet.entries
        for name, wanted in self.values.items():
            if (entry := entries.get(name)) is None:
                return None
            self._seen[name].add(entry.value)
            if folded(entry.value) not in wanted:
                return self._without(sheet, [entry])
        if not self.span:
            return sheet
        if (field := self._dates[sheet.template.id]) is None:
            return sheet if self._holds(read_at(self._store, sheet.id)[:10]) else None
        dates = {number: row.get(field.column.name) for number, row in sheet.rows(field.table).items()}
        if not (inside := {number for number, entry in dates.items() if entry and self._holds(entry.value)}):
            if not any(entry and self._span_of(entry.value) for entry in dates.values()):
                self._left_out[sheet.id] = UNDATED
            return self._without(sheet, [entry for entry in dates.values() if entry])
        if whole or len(inside) == len(dates):
            return sheet
        slots = sheet.template.spec.slots
        kept = {path for path in entries if slots[path].table != field.table or slots[path].row in inside}
        pages = [p._replace(entries={k: e for k, e in p.entries.items() if k in kept}) for p in sheet.pages]
        return sheet._replace(pages=pages)

    def _holds(self, day: str) -> bool:
        span: Span | None = self._span_of(day)
        return bool(span and self.span and span.overlaps(self.span))

    def _without(self, sheet: Sheet, because: list[Entry]) -> Sheet | None:
        if any(entry.status == REVIEW for entry in because):
            self._left_out[sheet.id] = UNSURE
        return None

    def counts(self) -> Counter[str]:
        """Of the sheets that were left out, although they may belong."""
        return Counter(self._left_out.values())

    def notes(self) -> list[str]:
        notes = [
            f"The period of {form} goes by {field or 'the day on which each sheet was read'}."
            for form, field in self._dates.items()
        ]
        for name, wanted in self.values.items():
            for value in sorted(wanted - set(map(folded, self._seen[name]))):
                hint = suggest(value, sorted(self._seen[name])) if self._seen[name] else ""
                notes.append(f'No sheet has the {name} "{value}". {hint}'.strip())
        return notes


def _date_of(form: FormRecord, name: str | None) -> FieldName | None:
    """None for the day of reading."""
    if name == READ and not fields_named(form, name):
        return None
    if name:
        field = field_named(form, name)
        if field.column.kind != "date" and not (
            field.column.question and field.column.question.given_at_printing
        ):
            raise InputError(f'"{name}" is not a date. Give --date a date field, or "{READ}".')
        return field
    spec = form.versions[-1].spec
    found = next(filter(None, (usual_date(spec, table) for table in form.tables)), None)
    return field_named(form, spec.slots[next(iter(found.paths.values()))].column) if found else None


def _sheets_of(store: Store, name: str) -> set[str]:
    """A batch is what one run of `formkit read` brought. A print run's id is taken, too."""
    every = batches(store)
    if name == LAST:
        chosen = every[-1:]
    elif name.isdecimal() and 0 < int(name) <= len(every):
        chosen = [every[int(name) - 1]]
    else:
        chosen = [batch for batch in every if name in (batch, batch[:10])]
    if not (sheets := sheets_of_batches(store, chosen) if chosen else set(sheet_ids(store, run=name))):
        numbered = [f"{number} (read on {batch[:10]})" for number, batch in enumerate(every, 1)]
        raise InputError(
            f'No sheet is of the batch "{name}". Give --batch "{LAST}", a day of reading, or a number: '
            f"{', '.join(numbered[-LISTED:]) or 'but no sheet has been read yet'}."
        )
    return sheets


def _wanted_values(forms: list[FormRecord], given: Sequence[str]) -> dict[str, set[str]]:
    names = {
        q.name: None for form in forms for version in form.versions for q in version.spec.given_at_printing
    }
    wanted: dict[str, set[str]] = {}
    for text in given:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(f'"{text}" lacks its field. Write --only NAME=VALUE, such as --only block=Gaya.')
        if (own := next((each for each in names if folded(each) == folded(name)), None)) is None:
            fix = suggest(name, names) if names else "The forms have none, so leave --only out."
            raise InputError(f'"{name}" is not a qr field. {fix}')
        wanted.setdefault(own, set()).add(folded(value))
    return wanted
