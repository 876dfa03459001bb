"""All of a form's rules across fields, prepared once and then applied to each sheet."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from formkit.drawing.style import folded
from formkit.errors import InputError
from formkit.fields import Question, Slot
from formkit.files import Json
from formkit.readings import UNTYPED
from formkit.rules.expressions import Expression
from formkit.rules.terms import Names, Reference, Values, is_answered
from formkit.spec.master_lists import column_of, own_column
from formkit.spec.model import Spec

RULE_KEYS = frozenset({"required", "relevant", "constraint", "total_of", "list_match"})
REQUIRED = "it is required, but was left blank"
NOT_SKIPPED = "{} is filled in, but should have been skipped unless {}"


class Match(NamedTuple):
    """Other fields that must agree with a value's entry on its master list."""

    others: list[Reference]
    entries: set[tuple[str, ...]]


class RuledSlot(NamedTuple):
    """A slot with its rules."""

    slot: Slot
    conditions: list[Expression]
    required: Expression | None
    checks: list[tuple[Expression, str]]
    match: Match | None


def total_expression(question: Question) -> str:
    return f"${{{question.name}}} == sum(${{{question.settings['total_of']}}})"


def match_of(question: Question, table: str | None, names: Names, lists: Json) -> Match:
    others = {column: names.find(name, table) for column, name in question.settings["list_match"].items()}
    if any(other.whole_column for other in others.values()):
        raise InputError("it names a whole column. Name a field of the sheet, or of the same row.")
    columns = [(own_column(question), question), *((name, other.question) for name, other in others.items())]
    values = [column_of(lists, question.settings["list"], *column) for column in columns]
    return Match(list(others.values()), {tuple(map(folded, entry)) for entry in zip(*values, strict=True)})


class Rulebook:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._names = spec, Names(spec.slots.values())
        self._expression: Callable[..., Expression] = cache(
            lambda text, table=None, check=False: Expression(text, self._names, table, check=check)
        )
        self._match = cache(lambda question, table: match_of(question, table, self._names, spec.lists))
        every = map(self._ruled, spec.slots.values())
        self.ruled_slots = [ruled for ruled in every if any(ruled[1:])]
        self.checks = [self._check(rule["check"], None, rule) for rule in spec.data.get("rules", ())]
        self._rows: dict[tuple[str, int], list[Slot]] = {}
        for slot in spec.slots.values():
            if slot.table:
                self._rows.setdefault((slot.table, slot.row), []).append(slot)

    def _check(self, text: str, table: str | None, settings: Json) -> tuple[Expression, str]:
        message = " / ".join(self._spec.style.wordings(settings.get("message", "")))
        return self._expression(text, table, True), message or f"it breaks the rule {text}"

    def _ruled(self, slot: Slot) -> RuledSlot:
        question, settings = slot.question, slot.question.settings
        conditions = [self._expression(text) for text in slot.conditions]
        if "relevant" in settings:
            conditions.append(self._expression(settings["relevant"], slot.table))
        required = (
            self._expression(str(settings["required"]), slot.table) if settings.get("required") else None
        )
        checks = (
            [self._check(settings["constraint"], slot.table, settings)] if "constraint" in settings else []
        )
        if "total_of" in settings:
            reason = f"{settings['total_of']} does not add up to {question.name}"
            checks.append((self._expression(total_expression(question), slot.table, True), reason))
        match = self._match(question, slot.table) if "list_match" in settings else None
        return RuledSlot(slot, conditions, required, checks, match)

    def broken(self, values: Values) -> dict[str, str]:
        flags = [flag for ruled in self.ruled_slots for flag in self.broken_by(ruled, values)]
        for expression, reason in self.checks:
            if expression.holds(values) is False:
                flags += [(path, reason) for path in expression.paths(values)]
        return dict(reversed(flags))

    def broken_by(self, ruled: RuledSlot, values: Values) -> Iterator[tuple[str, str]]:
        slot, row = ruled.slot, ruled.slot.row
        if (value := values.get(slot.path)) is None:
            return
        verdicts = [condition.holds(values, row) for condition in ruled.conditions]
        if not is_answered(slot.question, value):
            due = ruled.required and all(verdicts) and ruled.required.holds(values, row)
            if due and self._in_use(slot, values):
                yield slot.path, REQUIRED
            return
        for condition, verdict in zip(ruled.conditions, verdicts, strict=True):
            if verdict is False:
                reason = NOT_SKIPPED.format(slot.question.name, condition.text)
                yield from ((path, reason) for path in (slot.path, *condition.paths(values, row)))
        for expression, reason in ruled.checks:
            if expression.holds(values, row) is False:
                yield from ((path, reason) for path in (slot.path, *expression.paths(values, row)))
        if ruled.match:
            yield from _mismatch(slot, ruled.match, values)

    def _in_use(self, slot: Slot, values: Values) -> bool:
        if not slot.table:
            return True
        return any(
            is_answered(cell.question, values.get(cell.path, "")) for cell in self._rows[slot.table, slot.row]
        )


@lru_cache(maxsize=64)
def rulebook_of(spec: Spec) -> Rulebook | None:
    """None for a form without rules across fields."""
    ruled = (s.conditions or not RULE_KEYS.isdisjoint(s.question.settings) for s in spec.slots.values())
    return Rulebook(spec) if spec.data.get("rules") or any(ruled) else None


def broken_rules(spec: Spec, values: Values) -> dict[str, str]:
    """For one sheet's values by path, the reason for each path that a rule across fields flags.

    A blank is "", and a path that is absent, as on a missing page, breaks no rule.
    """
    return rulebook.broken(values) if (rulebook := rulebook_of(spec)) else {}


def _mismatch(slot: Slot, match: Match, values: Values) -> Iterator[tuple[str, str]]:
    paths = [slot.path, *(other.paths_from(slot.row)[0] for other in match.others)]
    entry = tuple(values.get(path, "") for path in paths)
    listed = entry[0] in (slot.question.known or ())  # a stranger is flagged by its own field
    if listed and all(entry) and UNTYPED not in entry and tuple(map(folded, entry)) not in match.entries:
        others = " and ".join(other.question.name for other in match.others)
        name = slot.question.settings["list"]
        reason = f'the list "{name}" has this {slot.question.name} under another {others}'
        yield slot.path, reason
        for path, other in zip(paths[1:], match.others, strict=True):
            if not other.question.given_at_printing:  # what the QR code says cannot have been misread
                yield path, reason
