"""Counts a form's values: how many were flagged, and how the answers are spread."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from math import ceil

from formkit.fields import Question
from formkit.files import Json
from formkit.template.model import Template
from reader.sheets import views
from reader.sheets.entries import REVIEW, VERIFIED
from reader.sheets.typed_values import as_number
from reader.sheets.values import column_of
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.triggers import SHEETS
from reader.tables.cache import Cache

MAX_BARS = 12
LONG_NUMBER = re.compile(r"\d{9}")
"""No quantity is that long, so it is a phone number or an id in a field of the wrong type."""

COUNTABLE = ("boolean", "options", "integer", "decimal", "date", "time")
"""Ids and free text are never shown, whether or not the form calls them sensitive."""

Codes = tuple[tuple[str, str], ...]
"""The names and values of a sheet's `qr` fields."""


@dataclass
class Flags:
    sheets: int = 0
    values: int = 0
    waiting: int = 0
    verified: int = 0

    def add(self, statuses: Mapping[str, int], sheets: int = 0) -> None:
        self.sheets += sheets
        self.values += sum(statuses.values())
        self.waiting += statuses.get(REVIEW, 0)
        self.verified += statuses.get(VERIFIED, 0)


@dataclass
class Column:
    question: Question
    flags: Flags = field(default_factory=Flags)
    answers: Counter[str] = field(default_factory=Counter)
    """Without those that await review."""

    @property
    def label(self) -> list[str]:
        return self.question.style.wordings(self.question.label) or [self.question.name]

    def spread(self) -> list[tuple[list[str], int]]:
        kind, given = self.question.value_type, Counter({v: n for v, n in self.answers.items() if v})
        if kind == "options":
            labels = dict(getattr(self.question, "options", ()))
            chosen = Counter(dict.fromkeys(labels, 0))
            for value, count in given.items():
                chosen.update(dict.fromkeys(value.split(), count))
            bars = [(self.question.style.wordings(labels.get(o, o)) or [o], n) for o, n in chosen.items()]
        elif kind == "boolean":
            bars = [([value], given[value]) for value in ("yes", "no")]
        else:
            bars = [
                ([name], count)
                for name, count in _ranges(given, kind, self.question.settings.get("precision"))
            ]
        return bars + ([(["no answer"], self.answers[""])] if self.answers[""] else [])


def _ranges(given: Counter[str], kind: str, precision: str | None) -> list[tuple[str, int]]:
    """Neighbouring values, or months or hours, joined into a few bars that each span as many of them."""
    counts: Counter[str] = Counter()
    shown = len("2026" if precision == "year" else "2026-03")
    for value, count in given.items():
        counts[value[:shown] if kind == "date" else f"{value[:2]} h" if kind == "time" else value] += count
    ordered = sorted(counts, key=lambda value: (as_number(value) or 0, value))
    step = ceil(len(ordered) / MAX_BARS) or 1
    runs = [ordered[start : start + step] for start in range(0, len(ordered), step)]
    return [(" to ".join(dict.fromkeys((run[0], run[-1]))), sum(counts[v] for v in run)) for run in runs]


@dataclass
class Answers:
    total: Flags = field(default_factory=Flags)
    columns: dict[str, Column] = field(default_factory=dict)
    by_code: dict[str, dict[str, Flags]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Flags))
    )
    """By `qr` field and its value."""

    def label_of(self, name: str) -> list[str]:
        return next(
            c.label for c in self.columns.values() if c.question.given_at_printing and c.question.name == name
        )

    def worst_share(self) -> float:
        groups = [flags for groups in self.by_code.values() for flags in groups.values()]
        return max(f.waiting / (f.values or 1) for f in (*groups, *(c.flags for c in self.columns.values())))


def _is_shown(question: Question) -> bool:
    return not question.sensitive and question.value_type in COUNTABLE


def _tally(store: Store, versions: list[Template], places: range) -> Json:
    """Statuses and answers by column, and sheets and statuses by the values of their `qr` fields."""
    statuses, answers = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    sheets, coded = Counter[Codes](), defaultdict[Codes, Counter[str]](Counter)
    columns = {
        template.fingerprint: {
            path: (column_of(template, slot), _is_shown(slot.question))
            for path, slot in template.spec.slots.items()
        }
        for template in versions
    }
    for sheet in views.sheets(store, versions[0].id, places):
        own, entries = columns[sheet.template.fingerprint], sheet.entries
        for path, (value, status, _, _) in entries.items():
            column, shown = own[path]
            statuses[column][status] += 1
            if shown and status != REVIEW:
                answers[column][value] += 1
        names = (
            question.name for question in sheet.template.spec.given_at_printing if not question.sensitive
        )
        codes = tuple((name, entries[name].value) for name in names if name in entries)
        sheets[codes] += 1
        coded[codes].update([entry.status for entry in entries.values()])
    groups = [(codes, count, coded[codes]) for codes, count in sheets.items()]
    return {"statuses": statuses, "answers": answers, "groups": groups}


def gather_answers(store: Store, versions: list[Template], blocks: Blocks, cache: Cache) -> Answers:
    answers, hidden = Answers(), set()
    for template in versions:
        for slot in template.spec.slots.values():
            answers.columns.setdefault(name := column_of(template, slot), Column(slot.question))
            if not _is_shown(slot.question):
                hidden.add(name)
    for tally in cache.tallies(f"answers {versions[0].id}", blocks[SHEETS], partial(_tally, store, versions)):
        for name, statuses in tally["statuses"].items():
            answers.columns[name].flags.add(statuses)
        for name, given in tally["answers"].items():
            answers.columns[name].answers.update(given)
        for codes, sheets, statuses in tally["groups"]:
            for flags in (answers.total, *(answers.by_code[name][value] for name, value in codes)):
                flags.add(statuses, sheets)
    for name, column in answers.columns.items():
        if name in hidden or any(map(LONG_NUMBER.match, column.answers)):
            column.answers.clear()
    return answers
