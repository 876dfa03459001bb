"""Works out which numbers may be called. In doubt, a number is left out."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reader.indicators.knowledge import open_questions
from reader.sheets.entries import REVIEW, Entry
from reader.sheets.names import FieldName
from reader.sheets.phones import international
from reader.sheets.views import FormRecord, Sheet
from reader.store.database import Store

DOUBTFUL = "people left out: the number awaits review"
INVALID = "people left out: the number is not valid"
BLOCKED = "numbers left out: on the do-not-call list"
REFUSED = "numbers left out: someone did not agree"
UNDECIDED = "numbers left out: the consent awaits review"
UNANSWERED = "numbers left out: the consent is not answered"

MANY_PEOPLE, MANY_SHEETS = 5, 3
"""A family shares a phone, but seldom among this many rows, or on this many sheets."""

IN_A_RUN = re.compile(r"(\d)\1{6}|1234567|7654321")
YES, NO, UNSURE, SILENT = range(4)


class Source(NamedTuple):
    """Where a form has what a call list needs."""

    form: FormRecord
    phone: FieldName
    region: str
    consent: FieldName | None
    agreed: str
    """The value of `consent` that means yes."""

    columns: list[FieldName | None]


class Contact(NamedTuple):
    phone: str
    people: int
    columns: list[str]
    warning: str


class _Person(NamedTuple):
    sheet: str
    columns: tuple[str | None, ...]
    """None where the value awaits review."""


class CallList:
    def __init__(self, store: Store, *, waived: bool) -> None:
        self._store = store
        self.counts: Counter[str] = Counter()
        self._waived = waived
        self._people: dict[str, list[_Person]] = {}
        self._answers: dict[int, set[str]] = {NO: set(), UNSURE: set()}
        self._collectors: set[str] = set()

    def add(self, source: Source, sheet: Sheet, *, refusals_only: bool = False) -> None:
        head = sheet.rows(None).get(0, {})
        if source.phone.table and not refusals_only:
            own = (head.get(c.name) for c in source.form.tables[None] if c.holds_long_numbers)
            self._collectors.update(international(entry.value, source.region) for entry in own if entry)
        asked = open_questions(self._store, sheet)
        for number, row in sheet.rows(source.phone.table).items():
            entry = row.get(source.phone.column.name)
            if not entry or not (entry.value or entry.status == REVIEW):
                continue
            if asked and not asked.isdisjoint(("", f"{source.phone.table}[{number}]")):
                entry = entry.flagged("")  # it looks struck out, although this value may have been checked
            phone, answer = international(entry.value, source.region), _answer(source, head, row, sheet)
            if phone and answer in self._answers:
                # A refusal beside a doubtful number may be meant for it, until someone has looked.
                self._answers[UNSURE if answer == NO and entry.status == REVIEW else answer].add(phone)
            if refusals_only:
                continue
            if entry.status == REVIEW or not phone:
                self.counts[DOUBTFUL if entry.status == REVIEW else INVALID] += 1
                continue
            people = self._people.setdefault(phone, [])
            if answer == YES or self._waived:
                values = (_sure_value(name and _entry(name, head, row)) for name in source.columns)
                people.append(_Person(sheet.id, tuple(values)))

    def contacts(self, is_blocked: Callable[[str], bool], ticks: list[bool]) -> Iterator[Contact]:
        """In the order of reading. `ticks` says which of the columns are checkboxes."""
        for phone, people in self._people.items():
            if is_blocked(phone):
                self.counts[BLOCKED] += 1
            elif phone in self._answers[NO]:
                self.counts[REFUSED] += 1
            elif phone in self._answers[UNSURE]:
                self.counts[UNDECIDED] += 1
            elif not people:
                self.counts[UNANSWERED] += 1
            else:
                by_column = zip(*(person.columns for person in people), strict=True)
                columns = [_joined(values, tick) for values, tick in zip(by_column, ticks, strict=True)]
                yield Contact(phone, len(people), columns, self._warning(phone, people))

    def _warning(self, phone: str, people: list[_Person]) -> str:
        sheets = len({person.sheet for person in people})
        if len(people) >= MANY_PEOPLE or sheets >= MANY_SHEETS:
            return f"given for {len(people)} people on {sheets} sheet{'s' * (sheets > 1)}"
        if len(people) > 1 and phone in self._collectors:
            return "also heads a sheet, so it may be the collector's own"
        return "looks made up" if IN_A_RUN.search(phone) else ""


def _entry(name: FieldName, head: dict[str, Entry], row: dict[str, Entry]) -> Entry | None:
    return (row if name.table else head).get(name.column.name)


def _sure_value(entry: Entry | None) -> str | None:
    if entry and entry.status == REVIEW:
        return None
    return sys.intern(entry.value) if entry else ""  # a block's name recurs on thousands of rows


def _answer(source: Source, head: dict[str, Entry], row: dict[str, Entry], sheet: Sheet) -> int:
    if not source.consent:
        return SILENT
    if (entry := _entry(source.consent, head, row)) is None:
        return UNSURE if sheet.missing else SILENT
    if entry.status == REVIEW:
        return UNSURE
    if not entry.value:
        return SILENT
    return YES if source.agreed in entry.value.split() else NO


def _joined(values: tuple[str | None, ...], tick: bool) -> str:
    """What a number's people say together. A tick counts if anyone has it, and a guess is never given."""
    if tick:
        return "yes" if "yes" in values else "no" if "no" in values and None not in values else ""
    return "; ".join(dict.fromkeys(filter(None, values)))
