"""Says a rule in plain words, with the numbers and labels that stand on the paper."""

import ast
import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, reduce
from itertools import pairwise, takewhile
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, TypeAlias

from formkit.drawing.phrases import RIGHT_TO_LEFT, base_language, phrase
from formkit.drawing.style import Label, in_language
from formkit.fields import Field, Question
from formkit.fields.choice import Choice
from formkit.fields.nesting import walk
from formkit.rules.expressions import prepare_calculations
from formkit.rules.functions import CASTS
from formkit.rules.operators import AGGREGATES
from formkit.rules.syntax import Parsed, normal, parse
from formkit.rules.terms import TRUTH, Calculated, Names
from formkit.spec.model import Spec

LONGEST_LABEL, LONGEST_OPTION = 90, 45
"""Characters. The start of a long one is enough to find it."""

BUDGETS, READABLE = (120, 30, 0), 170
"""Calculations without a label are spelt out, with so many parts in all, if that takes few enough characters.
Otherwise they go by their names, and by what they are worked out from."""

MAX_SPELT_OUT = 25
"""The parts of one that gives a number."""

MAX_NAMED = 8
YES, NO = ("1", "yes", "true"), ("0", "no", "false", "")
SIGNS: dict[type, str] = {
    ast.Eq: "=", ast.Lt: "<", ast.Gt: ">", ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷",
    ast.Mod: "mod",
}  # fmt: skip
RELATIONS: dict[type, str] = {ast.NotEq: "is_not", ast.GtE: "at_least", ast.LtE: "at_most"}
OPPOSITES: dict[type, type] = {
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE, ast.LtE: ast.Gt,
}  # fmt: skip


@cache
def _phrases() -> dict[str, dict[str, str]]:
    by_language: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("phrases.json").read_bytes())
    return by_language | {"prs": by_language["fa"]}


def worded_in(languages: tuple[str, ...]) -> list[str]:
    """Those that phrases.json has, or else the first, which gets the English phrases."""
    return [code for code in languages if base_language(code) in _phrases()] or list(languages[:1])


def say(key: str, language: str, *parts: str) -> str:
    return _phrases().get(base_language(language), _phrases()["en"])[key].format(*parts)


class Among(NamedTuple):
    """That a choice has, or with `true` false has none of, these answers."""

    subject: str
    answers: tuple[str, ...]
    true: bool
    several: bool


class Stated(NamedTuple):
    """The label of a calculation that is either so or not."""

    words: str


class Joined(NamedTuple):
    either: bool
    parts: list["Clause"]


Clause: TypeAlias = Among | Stated | Joined | str | bool


class Part(NamedTuple):
    """A node of a rule, which speaks of a row of `table`."""

    node: ast.expr
    parsed: Parsed
    table: str | None

    def __call__(self, node: ast.expr) -> "Part":
        return self._replace(node=node)


def _whole(text: str, table: str | None) -> Part:
    parsed = parse(text)
    return Part(parsed.tree, parsed, table)


class PlainWords:
    """A question goes by its number in `numbers`, or else by its label."""

    def __init__(
        self, spec: Spec, names: Names, language: str, numbers: Mapping[Field, str] | None = None
    ) -> None:
        prepare_calculations(names)
        self._spec, self._names, self._language, self._numbers = spec, names, language, numbers or {}
        self._budget = 0
        """How many more parts of calculations may be spelt out."""

        self.by_name: set[str] = set()
        """The calculations that the last condition could only name, since they have no label."""

    def say(self, key: str, *parts: str) -> str:
        return say(key, self._language, *parts)

    def condition(self, texts: Iterable[str], table: str | None = None) -> str:
        """That all of them hold. Empty if nothing can change that."""
        texts, tried = list(texts), []
        for self._budget in BUDGETS:
            self.by_name = set()
            tried.append(
                self._words(_joined(False, [self._clause(_whole(each, table), True) for each in texts]))
            )
            if len(tried[-1]) <= READABLE:
                break
        return min(tried, key=len)

    def name(self, name: str, table: str | None = None) -> str:
        found = self._names.field(name, table)
        return self.question(found.question) if found else name

    def question(self, question: Field) -> str:
        if number := self._numbers.get(question):
            return self.say("question", self.numeral(number)) if number[0].isdecimal() else number
        return self._quoted(question.label or question.name)

    def option(self, choice: Choice, value: str) -> str:
        label = in_language(dict(choice.options).get(value, value), self._language)
        return _shortened(label, LONGEST_OPTION) or value

    def numeral(self, number: object) -> str:
        return self._spec.style.numeral(
            f"{number.normalize():f}" if isinstance(number, Decimal) else str(number)
        )

    def listed(self, items: Iterable[str], joiner: str = "or") -> str:
        *most, last = dict.fromkeys(items)
        if len(most) >= MAX_NAMED:
            most = [*most[: MAX_NAMED - 1], "…"]
        return self.say(joiner, reduce(lambda a, b: self.say("comma", a, b), most), last) if most else last

    def _quoted(self, label: Label) -> str:
        # Without the mark, a Latin label would draw its closing quote and the answer into its own direction.
        mark = "\N{RIGHT-TO-LEFT MARK}" if base_language(self._language) in RIGHT_TO_LEFT else ""
        return f"“{_shortened(in_language(label, self._language), LONGEST_LABEL)}”{mark}"

    def _words(self, clause: Clause, *, inner: bool = False) -> str:
        match clause:
            case Among(subject, answers, true, several):
                # Beside "and" and "or", a stroke shows which words belong together.
                named = " / ".join(answers) if inner and len(answers) <= MAX_NAMED else self.listed(answers)
                if true and not several:
                    return f"{subject} = {named}"
                return self.say("has" if true else "has_not" if several else "is_not", subject, named)
            case Stated(words):
                return words
            case Joined(either, parts):
                joiner = "or" if either else "and"
                if all(isinstance(part, Stated) for part in parts) and either:
                    words = self.listed(_without_shared_start([self._words(part) for part in parts]))
                else:
                    each = [self._words(part, inner=True) for part in parts]
                    words = reduce(lambda a, b: self.say(joiner, a, b), each)
                return (f"[{words}]" if "(" in words else f"({words})") if inner else words
        return clause if isinstance(clause, str) else ""

    def _field(self, part: Part) -> Question | None:
        found = (name := part.parsed.name(part.node)) and self._names.field(name, part.table)
        return found.question if found else None

    def _calculated(self, part: Part) -> Calculated | None:
        return self._names.calculated(name, part.table) if (name := part.parsed.name(part.node)) else None

    def _bare(self, part: Part) -> Part:
        """Without what only converts it, and with a short calculation in the place of its mere name."""
        match part.node:
            case ast.Call(ast.Name(function), [operand]) if function in CASTS:
                return self._bare(part(operand))
        if (found := self._calculated(part)) and not found.settings.get("label") and not found.whole_column:
            inner = _whole(found.settings["value"], found.table)
            size = sum(isinstance(node, ast.expr) for node in ast.walk(inner.node))
            plain = not any(_is_call(node, "unknown", "lookup") for node in ast.walk(inner.node))
            plain = plain and not (_is_call(inner.node, "in_row") and found.table is None)
            short = self._is_flag(found) or (size <= MAX_SPELT_OUT and not _chooses(inner))
            if plain and short and size <= self._budget:
                self._budget -= size
                return self._bare(inner)
        return part

    def _is_flag(self, found: Calculated) -> bool:
        return found.term.kind == TRUTH or (found.outcomes is not None and found.outcomes <= {*YES, *NO})

    def _clause(self, part: Part, true: bool) -> Clause:
        part = self._bare(part)
        match part.node:
            case ast.Constant(bool(truth)):
                return truth == true
            case ast.Name("true" | "false" as word):
                return (word == "true") == true
            case ast.UnaryOp(ast.Not(), operand):
                return self._clause(part(operand), not true)
            case ast.BoolOp(joiner, operands):
                return _joined(
                    isinstance(joiner, ast.Or) == true, [self._clause(part(o), true) for o in operands]
                )
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.List(items) | ast.Tuple(items)]):
                among = isinstance(sign, ast.In) == true
                relation = ast.Eq if among else ast.NotEq
                return _joined(among, [self._compared(part(left), relation, part(item)) for item in items])
            case ast.Compare(left, signs, others):
                links = zip(pairwise([left, *others]), (type(sign) for sign in signs), strict=True)
                every = [self._compared(part(a), s if true else OPPOSITES[s], part(b)) for (a, b), s in links]
                return _joined(not true, every)
            case ast.IfExp(test, then, otherwise):
                return self._either(
                    part(test), self._clause(part(then), true), self._clause(part(otherwise), true)
                )
            case ast.Call(ast.Name("selected"), [choice, option]):
                clause = self._compared(part(choice), ast.Eq if true else ast.NotEq, part(option))
                question = self._field(self._bare(part(choice)))
                several = isinstance(question, Choice) and question.multiple
                return clause._replace(several=several) if isinstance(clause, Among) else clause
            case ast.Call(ast.Name("filled"), [field]):
                return self.say("filled" if true else "blank", self._value(part(field)))
            case ast.Call(ast.Name("contains"), [text, piece]):
                return self.say(
                    "has" if true else "has_not", self._value(part(text)), self._value(part(piece))
                )
            case ast.Call():
                return self._value(part) if true else self.say("not", self._value(part))
        return self._compared(part, ast.Eq if true else ast.NotEq, part(ast.Constant("yes")))

    def _either(self, test: Part, then: Clause, otherwise: Clause) -> Clause:
        if then is True or otherwise is True:
            return _joined(True, [self._clause(test, then is True), otherwise if then is True else then])
        ways = ((True, then), (False, otherwise))
        return _joined(True, [_joined(False, [self._clause(test, way), rest]) for way, rest in ways if rest])

    def _compared(self, left: Part, sign: type, right: Part) -> Clause:
        left, right = self._bare(left), self._bare(right)
        if sign in (ast.Eq, ast.NotEq) and isinstance(right.node, ast.Constant):
            return self._equal(left, right, sign is ast.Eq)
        if sign in RELATIONS:
            return self.say(RELATIONS[sign], self._value(left), self._value(right))
        return f"{self._value(left)} {SIGNS[sign]} {self._value(right)}"

    def _equal(self, left: Part, right: Part, true: bool) -> Clause:
        value, question, found = str(ast.literal_eval(right.node)), self._field(left), self._calculated(left)
        match left.node:
            case ast.Constant(own):
                return (str(own) == value) == true
            case ast.IfExp(test, then, otherwise):
                sides = (
                    self._compared(left(way), ast.Eq if true else ast.NotEq, right)
                    for way in (then, otherwise)
                )
                return self._either(left(test), *sides)
            case ast.BinOp(number, ast.Mod(), divisor) if value == "0":
                words = self.say("multiple_of", self._value(left(number)), self._value(left(divisor)))
                return words if true else self.say("not", words)
        if not value:
            return self.say("blank" if true else "filled", self._value(left))
        if isinstance(question, Choice):
            return Among(self.question(question), (self.option(question, value),), true, False)
        if question and question.value_type == "boolean":
            answer = phrase("yes" if (value.lower() in YES) == true else "no", (self._language,))
            return f"{self.question(question)} = {in_language(answer, self._language)}"
        if found and (label := found.settings.get("label")) and self._is_flag(found):
            words = _in_a_sentence(_shortened(in_language(label, self._language), LONGEST_LABEL))
            if (value.lower() in YES) == true:
                return Stated(words)
            in_english = base_language(self._language) == "en" and words.count(" is ") == 1
            return words.replace(" is ", " is not ") if in_english else f"({self.say('not', words)})"
        return Among(self._value(left), (self._value(right),), true, False)

    def _value(self, part: Part, *, inner: bool = False) -> str:
        part = self._bare(part)
        if question := self._field(part):
            return self.question(question)
        if found := self._calculated(part):
            return self._named(found)
        match part.node:
            case ast.Constant(value):
                return self.numeral(value if isinstance(value, str | bool) else Decimal(str(value)))
            case ast.UnaryOp(ast.USub(), operand):
                return f"−{self._value(part(operand), inner=True)}"
            case ast.BinOp(last, ast.Sub(), first) if self._is_date(part(first)) and self._is_date(
                part(last)
            ):
                words = self.say("days_between", self._value(part(first)), self._value(part(last)))
            case ast.BinOp(left, sign, right):
                chained = isinstance(left, ast.BinOp) and _adds(left.op) <= _adds(sign)
                sides = self._value(part(left), inner=not chained), self._value(part(right), inner=True)
                words = f" {SIGNS[type(sign)]} ".join(sides)
            case ast.IfExp(_, then, ast.Constant("")):
                return self._value(part(then), inner=inner)
            case ast.IfExp(test, then, otherwise):
                when = self.say("where", self._value(part(then)), self._words(self._clause(part(test), True)))
                return f"({self.say('otherwise', when, self._value(part(otherwise)))})"
            case ast.Call(ast.Name(function), arguments):
                return self._call(part, function, arguments, inner)
            case ast.Name():
                name = part.parsed.name(part.node)
                tables = (field for _, field in walk(self._spec.children) if normal(field.name) == name)
                return next(map(self.question, tables), str(name))
            case ast.Dict():
                return "…"
            case _:
                words = self._words(self._clause(part, True))
        return f"({words})" if inner else words

    def _is_date(self, part: Part) -> bool:
        question, found = self._field(part := self._bare(part)), self._calculated(part)
        return bool((question and question.value_type == "date") or (found and found.term.kind == "date"))

    def _named(self, found: Calculated) -> str:
        if label := found.settings.get("label"):
            return self._quoted(label)
        if (name := self._quoted(found.settings["name"].replace("_", " "))) in self.by_name:
            return name
        self.by_name.add(name)
        used = {each.question for each in found.references if each.flagged}
        sources = [question for question, number in self._numbers.items() if number and question in used]
        return self.say("from", name, self.listed(map(self.question, sources), "and")) if sources else name

    def _call(self, part: Part, function: str, arguments: list[ast.expr], inner: bool) -> str:
        match function, arguments:
            case "count_if" | "sum_if", [rows, condition]:
                within = Part(condition, part.parsed, part.parsed.name(getattr(rows, "value", rows)))
                where = self.say("where", self._value(part(rows)), self._words(self._clause(within, True)))
                return self.say(function.removesuffix("_if"), f"({where})")
            case "int" | "floor" | "round" | "coalesce" | "label" | "trim", [first, *_]:
                return self._value(part(first), inner=inner)
            case ("join", [_, rows]) | ("in_row", [rows, ast.Call(ast.Name("row"))]):
                return self._value(part(rows))
            case "in_row", [rows, number]:
                row = f"{self.say('row')} = {self._value(part(number))}"
                return f"({self.say('where', self._value(part(rows)), row)})"
        values = [self._value(part(each)) for each in arguments]
        if function in ("count", *AGGREGATES):
            return self.say(function, self.listed(values, "and"))
        if function in ("row", "length", "months_between", "years_between"):
            return self.say(function, *values)
        return f"{function.replace('_', ' ')} ({', '.join(values)})"


def _adds(sign: ast.operator) -> bool:
    return isinstance(sign, ast.Add | ast.Sub)


def _is_call(node: ast.AST, *functions: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in functions


def _chooses(part: Part) -> bool:
    """Whether it gives one of several values that are themselves worked out."""
    ways = (
        way for node in ast.walk(part.node) if isinstance(node, ast.IfExp) for way in (node.body, node.orelse)
    )
    return not all(isinstance(way, ast.Constant | ast.IfExp) for way in ways)


def _shortened(text: str, most: int) -> str:
    short = shorten(text, most, placeholder="…")
    return short if short != "…" else f"{text[:most]}…"


def _in_a_sentence(label: str) -> str:
    first, _, rest = label.rstrip(".").partition(" ")
    return (
        f"{first.lower()} {rest}" if first in ("The", "A", "An", "This", "It", "There") else label.rstrip(".")
    )


def _without_shared_start(sentences: list[str]) -> list[str]:
    """As in "she is a child or an adult"."""
    starts = zip(*(sentence.split()[:-1] for sentence in sentences), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, starts)))
    return [sentences[0], *(" ".join(sentence.split()[shared:]) for sentence in sentences[1:])]


def _joined(either: bool, clauses: list[Clause]) -> Clause:
    """Answers to one question are named together."""
    parts: list[Clause] = []
    for clause in clauses:
        for part in clause.parts if isinstance(clause, Joined) and clause.either == either else [clause]:
            if part is either:
                return either
            if isinstance(part, Among) and part.true == either:
                alike = (
                    (at, other)
                    for at, other in enumerate(parts)
                    if isinstance(other, Among) and other._replace(answers=part.answers) == part
                )
                if found := next(alike, None):
                    parts[found[0]] = part._replace(answers=found[1].answers + part.answers)
                    continue
            if not isinstance(part, bool) and part not in parts:
                parts.append(part)
    return Joined(either, parts) if len(parts) > 1 else parts[0] if parts else not either
