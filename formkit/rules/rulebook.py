"""All of a form's rules across fields, prepared once and then applied to each sheet."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from formkit.errors import InputError
from formkit.fields import Question, Slot
from formkit.fields.tally import Tally
from formkit.files import Json
from formkit.readings import UNTYPED
from formkit.reasons import Reason
from formkit.rules.expressions import Expression
from formkit.rules.plain_words import PlainWords
from formkit.rules.terms import Names, Reference, Remembering, Values, is_answered
from formkit.spec.master_lists import column_of, own_column
from formkit.spec.model import Spec
from formkit.typed_text import folded

RULE_KEYS = frozenset({"required", "relevant", "constraint", "total_of", "list_match", "within"})
REQUIRED = Reason("required", "it is required, but was left blank")
NOT_SKIPPED = Reason("not_skipped", "{field} is filled in, but should have been skipped unless {rule}")
BREAKS_RULE = Reason("breaks_rule", "it breaks the rule {rule}")
OWN_MESSAGE = Reason("rule_message", "{message}")
WRONG_TOTAL = Reason("wrong_total", "{column} does not add up to {field}")
OTHER_ENTRY = Reason("other_entry", 'the list "{list}" has this {field} under another {others}')
NOT_WITHIN = Reason("not_within", "this {field} belongs to another {others}")
NOT_RECKONED = Reason("not_reckoned", "the rule {rule} cannot be checked on a value like this")


class Match(NamedTuple):
    """Other fields that must agree with a value's entry on its master list."""

    others: list[Reference]
    entries: set[tuple[str, ...]]


class RuledSlot(NamedTuple):
    """A slot with its rules."""

    slot: Slot
    conditions: list[Expression]
    required: Expression | None
    checks: list[tuple[Expression, Callable[[], str]]]
    """Each with what makes its reason."""

    match: Match | None
    parent: Reference | None
    """The choice within whose answer this one's must lie."""


def total_expression(question: Question) -> str:
    column = question.settings["total_of"]
    if "total_rows" not in question.settings:
        return f"${{{question.name}}} == sum(${{{column}}})"
    (first, last), (table, _, own) = question.settings["total_rows"], column.partition(".")
    return f"${{{question.name}}} == sum_if(${{{table}}}.${{{own}}}, {first} <= row() <= {last})"


def _compared(entry: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(folded(text).rstrip(".") for text in entry)


def match_of(question: Question, table: str | None, names: Names, lists: Json) -> Match:
    others = {column: names.find(name, table) for column, name in question.settings["list_match"].items()}
    if any(other.whole_column for other in others.values()):
        raise InputError("it names a whole column. Name a field of the sheet, or of the same row.")
    columns = [(own_column(question), question), *((name, other.question) for name, other in others.items())]
    values = [column_of(lists, question.settings["list"], *column) for column in columns]
    return Match(list(others.values()), {_compared(entry) for entry in zip(*values, strict=True)})


class Rulebook:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._names = spec, Names.of(spec)
        self._expression: Callable[..., Expression] = cache(
            lambda text, table=None, check=False: Expression(text, self._names, table, check=check)
        )
        self._said = cache(lambda text, table: self._words.condition([text], table) or text)
        self._match = cache(lambda question, table: match_of(question, table, self._names, spec.lists))
        every = map(self._ruled, spec.slots.values())
        self.ruled_slots = [ruled for ruled in every if any(ruled[1:])]
        self.checks = [self._check(rule["check"], None, rule) for rule in spec.data.get("rules", ())]
        self._rows: dict[tuple[str, int], list[Slot]] = {}
        for slot in spec.slots.values():
            if slot.table:
                self._rows.setdefault((slot.table, slot.row), []).append(slot)

    @cached_property
    def _words(self) -> PlainWords:
        """A reason names things as the paper does, in the form's first language."""
        return PlainWords(self._spec, self._names, self._spec.style.languages[0])

    def _about(self, reason: Reason, table: str | None, rule: str = "", **fields: str) -> str:
        named = {key: self._words.name(name, table) for key, name in fields.items()}
        return reason(**named, **({"rule": self._said(rule, table)} if rule else {}))

    def _check(self, text: str, table: str | None, settings: Json) -> tuple[Expression, Callable[[], str]]:
        message = " / ".join(self._spec.style.wordings(settings.get("message", "")))
        reason = (
            partial(OWN_MESSAGE, message=message)
            if message
            else partial(self._about, BREAKS_RULE, table, text)
        )
        return self._expression(text, table, True), reason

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
            reason = partial(
                self._about, WRONG_TOTAL, slot.table, column=settings["total_of"], field=question.name
            )
            checks.append((self._expression(total_expression(question), slot.table, True), reason))
        match = self._match(question, slot.table) if "list_match" in settings else None
        parent = self._names.field(settings["within"], slot.table) if "within" in settings else None
        return RuledSlot(slot, conditions, required, checks, match, parent)

    def broken(self, values: Values) -> dict[str, str]:
        values = Remembering(values)
        flags = [flag for ruled in self.ruled_slots for flag in self.broken_by(ruled, values)]
        for expression, reason in self.checks:
            if (verdict := expression.holds(values)) is False:
                flags += [(path, reason()) for path in expression.paths(values)]
            elif verdict is None:
                flags += self._unreckonable(expression, values, None, 0)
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
            if isinstance(slot.question, Tally) and all(verdicts):  # empty, it says 0
                for expression, reason in ruled.checks:
                    paths = expression.paths(values, row)
                    if any(values[path] for path in paths) and expression.holds(values, row) is False:
                        yield from ((path, reason()) for path in paths if self._in_use(slot, values))
            return
        for condition, verdict in zip(ruled.conditions, verdicts, strict=True):
            if verdict is False:
                why = self._about(NOT_SKIPPED, slot.table, condition.text, field=slot.question.name)
                yield from ((path, why) for path in (slot.path, *condition.paths(values, row)))
            elif verdict is None:
                yield from self._unreckonable(condition, values, slot.table, row)
        for expression, reason in ruled.checks:
            if (verdict := expression.holds(values, row)) is False:
                yield from ((path, reason()) for path in (slot.path, *_paths(slot, expression, values)))
            elif verdict is None:
                yield from self._unreckonable(expression, values, slot.table, row)
        if ruled.parent:
            yield from self._outside_parent(slot, ruled.parent, values)
        if ruled.match:
            yield from self._mismatch(slot, ruled.match, values)

    def _unreckonable(
        self, rule: Expression, values: Values, table: str | None, row: int
    ) -> list[tuple[str, str]]:
        return [
            (path, self._about(NOT_RECKONED, table, rule.text)) for path in rule.unreckonable(values, row)
        ]

    def _outside_parent(self, slot: Slot, parent: Reference, values: Values) -> Iterator[tuple[str, str]]:
        (path,), parents = parent.paths_from(slot.row), getattr(slot.question, "parents", {})
        if not (chosen := values.get(path, "").split()):
            return
        if any(option in parents and parents[option] not in chosen for option in values[slot.path].split()):
            reason = self._about(
                NOT_WITHIN, slot.table, field=slot.question.name, others=parent.question.name
            )
            yield from ((each, reason) for each in (slot.path, path))

    def _mismatch(self, slot: Slot, match: Match, values: Values) -> Iterator[tuple[str, str]]:
        paths = [slot.path, *(other.paths_from(slot.row)[0] for other in match.others)]
        entry = tuple(values.get(path, "") for path in paths)
        listed = entry[0] in (slot.question.known or ())  # a stranger is flagged by its own field
        if listed and all(entry) and UNTYPED not in entry and _compared(entry) not in match.entries:
            others = ", ".join(self._words.question(other.question) for other in match.others)
            name = slot.question.settings["list"]
            reason = OTHER_ENTRY(list=name, field=self._words.question(slot.question), others=others)
            yield slot.path, reason
            for path, other in zip(paths[1:], match.others, strict=True):
                if not other.question.given_at_printing:  # what the QR code says cannot have been misread
                    yield path, reason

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


def _paths(slot: Slot, check: Expression, values: Values) -> list[str]:
    """A page's total rests on one column's cells on that page."""
    paths, settings = check.paths(values, slot.row), slot.question.settings
    if "total_rows" not in settings:
        return paths
    (first, last), (table, _, column) = settings["total_rows"], settings["total_of"].partition(".")
    return [path for row in range(first, last + 1) if (path := f"{table}[{row}].{column}") in paths]
