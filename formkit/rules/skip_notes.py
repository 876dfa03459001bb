"""Works out from each `relevant` what to tell the person who holds the pen.

After a question comes "If No, go to 12" where its answer settles what follows. Before a field comes
"Only if …", with whatever part of its condition has not been seen to on every way that leads there.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping
from decimal import ROUND_FLOOR, Decimal
from itertools import groupby
from typing import NamedTuple

from formkit.drawing.style import Label
from formkit.fields import Field, Question
from formkit.fields.choice import Choice
from formkit.fields.groups import Container
from formkit.fields.nesting import walk
from formkit.fields.number import Number
from formkit.fields.prose import Heading, PageBreak
from formkit.fields.table import Table
from formkit.rules.expressions import Expression
from formkit.rules.plain_words import PlainWords, worded_in
from formkit.rules.syntax import conjuncts, normal, parse
from formkit.rules.terms import Names
from formkit.spec.model import Spec

LONG_JUMP = 3
"""Questions. Fewer are as clear with an "Only if" each."""

MAX_ANSWERS = 60
"""A longer list of options gets no "go to"."""


class Skip(NamedTuple):
    before: Label = ""
    """Under the label."""

    after: Label = ""
    """After the answer, a line for each place to go to."""


class Step(NamedTuple):
    """A field in the order of asking."""

    field: Field
    conditions: dict[str, Expression]
    """The parts of its `relevant`, by their words."""

    end: int
    """The first step that is not this one or inside it."""

    paths: list[str]


class Known(NamedTuple):
    """What is sure on one way through the form."""

    values: dict[str, str]
    failed: frozenset[str] = frozenset()
    """Conditions of which at least one is false."""


def skips_of(spec: Spec, numbers: Mapping[Field, str]) -> dict[Field, Skip]:
    """`numbers` holds the printed number of each field that has one."""
    fields = [field for _, field in walk(spec.children)]
    if not any("relevant" in field.settings for field in fields):
        return {}
    names = Names.of(spec)
    words = {code: PlainWords(spec, names, code, numbers) for code in worded_in(spec.style.languages)}
    routes = [Route(spec.fields, None, names, numbers, words)]
    tables = (field for field in fields if isinstance(field, Table))
    routes += [Route(table.children().values(), table.name, names, numbers, words) for table in tables]
    return {field: skip for route in routes for field, skip in route.skips()}


class Route:
    """The way through a form's fields, or through a row of `table`."""

    def __init__(
        self,
        fields: Iterable[Field],
        table: str | None,
        names: Names,
        numbers: Mapping[Field, str],
        words: dict[str, PlainWords],
    ) -> None:
        self._table, self._row, self._names = table, int(table is not None), names
        self._numbers, self._words = numbers, words
        self._steps: list[Step] = []
        self._add(fields)
        self._resting_on: dict[Question, list[Expression]] = {}
        for condition in (each for step in self._steps for each in step.conditions.values()):
            for question in condition.questions:
                self._resting_on.setdefault(question, []).append(condition)
        self._seen_to: list[set[str]] = [set() for _ in self._steps]
        self._landings: set[int] = set()
        """The steps that someone may reach by a jump from those that have been gone through so far."""

    def _add(self, fields: Iterable[Field]) -> None:
        for field in fields:
            conditions = {}
            if text := field.settings.get("relevant"):
                parsed = parse(text)
                for part in conjuncts(parsed.tree):
                    own = text[slice(*parsed.span(part))]
                    conditions[" ".join(own.split())] = Expression(own, self._names, self._table)
            paths = [f"{self._table}[1].{s.path}" if self._table else s.path for s in field.slots()]
            self._steps.append(step := Step(field, conditions, 0, paths))
            at = len(self._steps) - 1
            self._add(field.children().values() if isinstance(field, Container) else ())
            self._steps[at] = step._replace(end=len(self._steps))

    def skips(self) -> Iterator[tuple[Field, Skip]]:
        for at, step in enumerate(self._steps):
            if (skip := Skip(self._before(at), self._after(at))) != Skip():
                yield step.field, skip

    def _before(self, at: int) -> Label:
        step = self._steps[at]
        left = {key: each.text for key, each in step.conditions.items() if key not in self._seen_to[at]}
        said = {code: words.condition(left.values(), self._table) for code, words in self._words.items()}
        if not all(said.values()) or "skip_note" in step.field.settings:
            self._landings |= {step.end} if left else set()
            return ""
        known = Known(dict.fromkeys(step.paths, ""), frozenset(left))
        landing = self._landing(step.end, len(self._steps), known)
        leads = bool(step.paths) and self._asked(at, landing) >= LONG_JUMP  # a note's is easily overlooked
        goes = leads and any(self._numbers.get(s.field) for s in self._steps[at:landing])
        landing = landing if goes else step.end
        for later in self._reached_only_through(at, landing):
            self._seen_to[later] |= left.keys()
        self._landings.add(landing)
        notes = {code: words.say("only_if", said[code]) for code, words in self._words.items()}
        if not goes:
            return notes
        return {
            code: words.say("otherwise", notes[code], self._go(words, landing, [known]))
            for code, words in self._words.items()
        }

    def _after(self, at: int) -> Label:
        question, paths = self._steps[at].field, self._steps[at].paths
        if not isinstance(question, Question) or not self._numbers.get(question):
            return ""
        ways = {answer: Known({paths[0]: answer}) for answer in self._answers(question)}
        landings = {answer: self._landing(at + 1, len(self._steps), known) for answer, known in ways.items()}
        jumps: dict[int, list[str]] = {}
        for answer, landing in landings.items():
            if self._asked(at + 1, landing):
                jumps.setdefault(landing, []).append(answer)
        if not jumps:
            return ""
        settled = [
            (later, key)
            for later in self._reached_only_through(at, max(jumps))
            for key, condition in self._steps[later].conditions.items()
            if condition.questions == {question}
            and all(landings[each] > later or condition.holds({paths[0]: each}, self._row) for each in ways)
        ]
        if not self._is_worth_printing(at, jumps, len(ways), settled):
            return ""
        for later, key in settled:
            self._seen_to[later].add(key)
        self._landings |= jumps.keys()
        return {
            code: "\n".join(
                _if(
                    words, question, list(ways), answers, self._go(words, landing, [ways[a] for a in answers])
                )
                for landing, answers in sorted(jumps.items())
            )
            for code, words in self._words.items()
        }

    def _is_worth_printing(
        self, at: int, jumps: dict[int, list[str]], answers: int, settled: list[tuple[int, str]]
    ) -> bool:
        if self._asked(at + 1, max(jumps)) >= LONG_JUMP:
            return True
        (landing, jumping), *others = jumps.items()
        following = next(later for later in range(at + 1, landing) if self._steps[later].paths)
        step = self._steps[following]
        specifies = step.field.type_name == "text" and len(jumping) == answers - 1 >= LONG_JUMP  # "if other"
        keys = self._seen_to[following] | {key for later, key in settled if later == following}
        return not others and not specifies and step.conditions.keys() <= keys

    def _reached_only_through(self, at: int, end: int) -> range:
        return range(at + 1, min([end, *(landing for landing in self._landings if landing > at)]))

    def _asked(self, start: int, end: int) -> int:
        steps = self._steps[start:end]
        return sum(len(step.paths) for step in steps if not isinstance(step.field, Container))

    def _landing(self, at: int, end: int, known: Known) -> int:
        """The first step from `at` on that may apply. Those before it become blanks in `known`."""
        while at < end:
            step = self._steps[at]
            if isinstance(step.field, Container) and not step.conditions:
                at += 1
                continue
            if not self._is_skipped(at, known):
                return at
            known.values.update(dict.fromkeys(step.paths, ""))
            at = step.end
        return at

    def _is_skipped(self, at: int, known: Known) -> bool:
        step = self._steps[at]
        if "skip_note" in step.field.settings:  # its author says when
            return False
        if known.failed and known.failed <= step.conditions.keys():
            return True
        if any(each.holds(known.values, self._row) is False for each in step.conditions.values()):
            return True
        if isinstance(step.field, Container):
            return self._landing(at + 1, step.end, known._replace(values=dict(known.values))) >= step.end
        return isinstance(step.field, Heading | PageBreak)

    def _go(self, words: PlainWords, landing: int, ways: list[Known]) -> str:
        if landing == len(self._steps):
            return words.say("stop")
        step = self._steps[landing]
        numbers = (self._numbers.get(later.field) for later in self._steps[landing:])
        if not (number := next(filter(None, numbers), None)):
            return words.say("go_to", words.question(step.field)) if step.paths else words.say("stop")
        applies = all(each.holds(way.values, self._row) for each in step.conditions.values() for way in ways)
        direct = self._numbers.get(step.field) or (isinstance(step.field, Container) and applies)
        return words.say("go_to" if direct else "go_above", words.numeral(number))

    def _answers(self, question: Question) -> list[str]:
        """One of each kind that the conditions tell apart, or none if there is no knowing."""
        if not (conditions := self._resting_on.get(question)):
            return []
        if isinstance(question, Choice):
            options = [value for value, _ in question.options]
            return options if not question.multiple and len(options) <= MAX_ANSWERS else []
        if question.value_type == "boolean":
            return ["yes", "no"]
        if not isinstance(question, Number):
            return []
        unit, answers = Decimal(1).scaleb(-question.decimals), {question.least, question.most}
        for condition in conditions:
            if (limits := _compared_with(condition.text, question.name)) is None or not condition.is_direct:
                return []
            near = (
                limit.quantize(unit, ROUND_FLOOR) for limit in limits if abs(limit) <= 10**question.length
            )
            answers |= {limit + unit * offset for limit in near for offset in (-1, 0, 1)}
        return [str(each) for each in sorted(answers) if question.least <= each <= question.most]


def _compared_with(text: str, name: str) -> list[Decimal] | None:
    """The numbers, or None if the condition does anything else with the field."""
    parsed, limits = parse(text), list[Decimal]()
    uses = sum(parsed.name(node) == normal(name) for node in ast.walk(parsed.tree))
    for node in ast.walk(parsed.tree):
        match node:
            case ast.Compare(left, _, others):
                sides = [each for side in (left, *others) for each in getattr(side, "elts", [side])]
                numbers = [
                    s.value for s in sides if isinstance(s, ast.Constant) and isinstance(s.value, int | float)
                ]
                if len(numbers) == len(sides) - 1 and any(
                    parsed.name(side) == normal(name) for side in sides
                ):
                    limits, uses = limits + [Decimal(str(number)) for number in numbers], uses - 1
    return None if uses else limits


def _if(words: PlainWords, question: Question, every: list[str], answers: list[str], go: str) -> str:
    if len(answers) == len(every):
        return go[:1].upper() + go[1:]
    if isinstance(question, Choice):
        others = [answer for answer in every if answer not in answers]
        named, key = (
            (others, "unless") if len(answers) >= max(LONG_JUMP, 2 * len(others)) else (answers, "if")
        )
        return words.say(key, words.listed(words.option(question, answer) for answer in named), go)
    if question.value_type == "boolean":
        return words.say("if", words.say("ticked" if answers == ["yes"] else "unticked"), go)
    shown = {answer: words.numeral(Decimal(answer)) for answer in every}
    spans = []
    for jumps, run in groupby(range(len(every)), lambda index: every[index] in answers):
        first, *rest = run
        if jumps and not rest:
            spans.append(shown[every[first]])
        elif jumps and first == 0:
            spans.append(words.say("less", shown[every[rest[-1] + 1]]))
        elif jumps and rest[-1] == len(every) - 1:
            spans.append(words.say("more", shown[every[first - 1]]))
        elif jumps:
            spans.append(words.say("from_to", shown[every[first]], shown[every[rest[-1]]]))
    return words.say("if", words.listed(spans), go)
