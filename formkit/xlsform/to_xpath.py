"""Says a spec's rules in XPath, as ODK's forms need them."""

import ast
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formkit.fields import Question
from formkit.fields.digits import Digits
from formkit.fields.letters import Letters
from formkit.fields.number import Number
from formkit.fields.tally import Tally
from formkit.rules.expressions import Calculation, prepare_calculations
from formkit.rules.functions import FUNCTIONS
from formkit.rules.syntax import normal, parse
from formkit.rules.terms import KINDS, TRUTH, Kind, Names
from formkit.spec.model import Spec
from formkit.xlsform.from_xpath import RENAMED

SIGNS: dict[type, str] = {
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "div", ast.Mod: "mod", ast.And: "and", ast.Or: "or",
}  # fmt: skip
_MONTHS = (
    "((number(format-date({1}, '%Y')) - number(format-date({0}, '%Y'))) * 12"
    " + number(format-date({1}, '%n')) - number(format-date({0}, '%n'))"
    " - if(number(format-date({1}, '%e')) < number(format-date({0}, '%e')), 1, 0))"
)
SPELT_OUT = {
    "floor": "if({0} < int({0}), int({0}) - 1, int({0}))",
    "ceiling": "if({0} > int({0}), int({0}) + 1, int({0}))",
    "year": "number(format-date({0}, '%Y'))",
    "month": "number(format-date({0}, '%n'))",
    "day": "number(format-date({0}, '%e'))",
    "months_between": _MONTHS,
    "years_between": f"int({_MONTHS} div 12)",
}
"""The functions that ODK Collect lacks."""

IN_XPATH = {own: theirs for theirs, own in reversed(RENAMED.items())}
MAX_CASES = 60
"""Of `if` within `if`, which ODK's parser takes one by one."""

Place = tuple[str | None, str]
"""A table or None, and a name in it."""


class UntranslatableError(Exception):
    """The rule would not mean the same on a tablet."""


class Node(NamedTuple):
    """What a name in a rule stands for on a tablet."""

    xpath: str
    kind: Kind
    question: Question | None
    whole_column: bool

    def answered(self, xpath: str = "") -> str:
        signed = self.question and self.question.type_name == "signature"
        return f"{xpath or self.xpath} " + ("= 'yes'" if self.kind == TRUTH and not signed else "!= ''")


def quoted(text: str) -> str:
    if "${" in text or "instance(" in text or ("'" in text and '"' in text):
        raise UntranslatableError
    return f'"{text}"' if "'" in text else f"'{text}'"


def by_cases(subject: str, results: Mapping[str, str]) -> str:
    if len(results) > MAX_CASES:
        raise UntranslatableError
    tests = "".join(f"if({subject} = {quoted(key)}, {quoted(text)}, " for key, text in results.items())
    return f"{tests}''{')' * len(results)}"


class XPathWriter:
    """`nodes` names the node of each question, table and calculation that the XLSForm has."""

    def __init__(self, spec: Spec, nodes: Mapping[Place, str]) -> None:
        self._names, self._nodes = Names.of(spec), nodes
        self._tables = {slot.question: slot.table for slot in spec.slots.values()}
        prepare_calculations(self._names)

    def own_checks(self, question: Question) -> Iterator[str]:
        """What the field's type and size ask of an answer."""
        settings = question.settings
        if isinstance(question, Digits):
            # On paper a phone number may lack its trunk prefix, or leave spare boxes empty.
            least = min(question.length, 7) if question.value_type == "phone" else question.min_length
            alphabet = question.alphabet if isinstance(question, Letters) else "0-9"
            yield f"regex(., '^[{alphabet}]{{{least},{question.length}}}$')"
            if (pattern := settings.get("pattern")) and "'" not in pattern and "${" not in pattern:
                yield f"regex(., '^({pattern})$')"
        elif isinstance(question, Tally):
            yield f". >= 0 and . <= {question.bubbles}"
        elif isinstance(question, Number):
            yield f". >= {question.least:f} and . <= {question.most:f}"
            if "total_of" in settings and "total_rows" not in settings and not self._tables[question]:
                column = self.node(settings["total_of"], None)
                yield f". = round(sum({column.xpath}[. != '']), {question.decimals})"
        elif question.value_type == "date":
            for key, sign in (("min", ">="), ("max", "<=")):
                # A month or a year is its first day, which may lie before `min`.
                if key in settings and (key == "max" or settings.get("precision", "day") == "day"):
                    yield f". {sign} date('{settings[key]}')"

    def condition(self, text: str, table: str | None, *, checking: Question | None = None) -> str:
        """On paper, a check that compares with a blank decides nothing. On a tablet it would fail."""
        self._begin(text, table, blank_adds_nothing=True)
        xpath = self._truth(self._parsed.tree)
        others = [node for node in self._compared if checking and node.question is not checking]
        return " or ".join([*(f"{node.xpath} = ''" for node in others), xpath])

    def calculation(self, text: str, table: str | None) -> str:
        self._begin(text, table, blank_adds_nothing=False)
        if (kind := self._kind(tree := self._parsed.tree)) == "time":
            raise UntranslatableError
        value = self._value(tree, dates=kind == "date")
        return f"date({value})" if kind == "date" and isinstance(tree, ast.BinOp | ast.IfExp) else value

    def questions_in(self, text: str, table: str | None) -> set[Question]:
        return Calculation(text, self._names, table).questions

    def _begin(self, text: str, table: str | None, *, blank_adds_nothing: bool) -> None:
        self._text, self._parsed, self._table = text, parse(text), table
        self._compared, self._blank_adds_nothing, self._in_brackets = (
            dict[Node, None](),
            blank_adds_nothing,
            False,
        )

    def node(self, name: str, table: str | None) -> Node:
        question = None
        if calculated := self._names.calculated(name, table):
            owner, own = calculated.table, calculated.settings["name"]
            kind, whole = calculated.term.kind, calculated.whole_column
        else:
            question, _, whole, *_ = self._names.find(name, table)
            owner, own, kind = self._tables[question], question.name, KINDS.get(question.value_type, "text")
        # From within its own repeat, pyxform would point at the one row alone.
        if (owner, own) not in self._nodes or (whole and owner == table):
            raise UntranslatableError
        return Node(f"${{{self._nodes[owner, own]}}}", kind, question, whole)

    def _node(self, node: ast.expr) -> Node | None:
        if (name := self._parsed.name(node)) in (None, "true", "false"):
            return None
        found = self.node(str(name), self._table)
        if self._in_brackets and self.node(str(name), self._table) != self._outside(str(name)):
            return found._replace(xpath=found.xpath[2:-1])
        return found

    def _outside(self, name: str) -> Node | None:
        """What the name means outside any row."""
        known = self._names.field(name, None) or self._names.calculated(name, None)
        return self.node(name, None) if known else None

    def _kind(self, node: ast.expr) -> Kind:
        return Calculation(self._text[slice(*self._parsed.span(node))], self._names, self._table).kind

    def _truth(self, node: ast.expr) -> str:
        if field := self._node(node):
            return field.answered()
        match node:
            case ast.Constant(bool(truth)):
                return f"{str(truth).lower()}()"
            case ast.Name(word):
                return f"{word}()"
            case ast.UnaryOp(ast.Not(), operand):
                return f"not({self._truth(operand)})"
            case ast.BoolOp(joiner, operands):
                return "(" + f" {SIGNS[type(joiner)]} ".join(map(self._truth, operands)) + ")"
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.List(items) | ast.Tuple(items)]):
                among = " or ".join(self._compare(left, ast.Eq, item) for item in items) or "false()"
                return f"({among})" if isinstance(sign, ast.In) else f"not({among})"
            case ast.Compare(left, signs, others):
                links = zip([left, *others], signs, others, strict=False)
                return " and ".join(self._compare(a, type(sign), b) for a, sign, b in links)
            case ast.IfExp(test, then, otherwise):
                return f"if({self._truth(test)}, {self._truth(then)}, {self._truth(otherwise)})"
            case ast.Call(ast.Name("filled"), [argument]):
                return (
                    self._truth(argument)
                    if self._node(argument)
                    else f"string({self._value(argument)}) != ''"
                )
            case ast.Call(ast.Name("selected"), [choice, option]):
                own = quoted(str(option.value)) if isinstance(option, ast.Constant) else self._value(option)
                return f"selected({self._blank_or(choice)}, {own})"
            case ast.Call(ast.Name(function), arguments) if function in FUNCTIONS:
                return self._call(function, arguments)
        raise UntranslatableError

    def _blank_or(self, node: ast.expr) -> str:
        """For where a blank decides as much as any other value."""
        before, value = dict(self._compared), self._value(node)
        self._compared = before
        return value

    def _compare(self, left: ast.expr, sign: type, right: ast.expr) -> str:
        kinds = {self._kind(left), self._kind(right)}
        field, literal = self._node(left), right.value if isinstance(right, ast.Constant) else None
        if field and sign in (ast.Eq, ast.NotEq) and (literal == "" or TRUTH in kinds):
            if literal not in ("", "yes", "no", True, False):
                raise UntranslatableError
            answered = field.answered()
            return answered if (literal in ("yes", True)) == (sign is ast.Eq) else f"not({answered})"
        if TRUTH in kinds:
            raise UntranslatableError
        dates = "date" in kinds
        return f"{self._value(left, dates=dates)} {SIGNS[sign]} {self._value(right, dates=dates)}"

    def _value(self, node: ast.expr, *, dates: bool = False, blank_is_zero: bool = False) -> str:
        if (kind := self._kind(node)) == "time":
            raise UntranslatableError
        if kind == TRUTH:
            return f"if({self._truth(node)}, 'yes', 'no')"
        if field := self._node(node):
            if (blank_is_zero and kind != "date") or isinstance(field.question, Tally):
                return f"coalesce({field.xpath}, 0)"
            self._compared |= {} if self._in_brackets else {field: None}
            return field.xpath
        match node:
            case ast.Constant(str(text)):
                return f"date({quoted(text)})" if dates and text else quoted(text)
            case ast.Constant(int(number) | float(number)):
                return f"{number:.15f}".rstrip("0").rstrip(".") if abs(number) < 1e-4 else str(number)
            case ast.UnaryOp(ast.USub(), operand):
                return f"(0 - {self._value(operand)})"
            case ast.BinOp(left, sign, right):
                dated = "date" in (self._kind(left), self._kind(right))
                zero = self._blank_adds_nothing and isinstance(sign, ast.Add | ast.Sub) and not dated
                a, b = (self._value(side, dates=dated, blank_is_zero=zero) for side in (left, right))
                return f"({a} {SIGNS[type(sign)]} {b})"
            case ast.IfExp(test, then, otherwise):
                ways = (self._value(way, dates=dates) for way in (then, otherwise))
                return f"if({self._truth(test)}, {', '.join(ways)})"
            case ast.Call(ast.Name(function), arguments):
                return self._of_rows(function, arguments) or self._call(function, arguments)
        raise UntranslatableError

    def _call(self, function: str, arguments: list[ast.expr]) -> str:
        match function, arguments:
            case "lookup", [key, ast.Dict() as table]:
                return by_cases(self._value(key), ast.literal_eval(table))
            case "label", [choice] if (field := self._node(choice)) and not self._in_brackets:
                return f"jr:choice-name({field.xpath}, '{field.xpath}')"
            case "coalesce" | "concat", _:
                return f"{function}({', '.join(map(self._blank_or, arguments))})"
            case "number" | "text" | "date", [operand]:
                return f"{'string' if function == 'text' else function}({self._value(operand)})"
        if not (known := FUNCTIONS.get(function)):
            raise UntranslatableError
        given = [
            self._value(each, dates=kind == "date")
            for each, kind in zip(arguments, known.takes, strict=False)
        ]
        if function in SPELT_OUT:
            return SPELT_OUT[function].format(*given)
        return f"{IN_XPATH.get(function, function)}({', '.join(given)})"

    def _of_rows(self, function: str, arguments: list[ast.expr]) -> str | None:
        match function, arguments:
            case "row", [] if not self._in_brackets:
                return "position(..)"
            case "count", [ast.Name() as table] if self._names.is_table(str(self._parsed.name(table))):
                return f"count({self._repeat(table)})"
            case "count", [argument] if field := self._node(argument):
                if field.whole_column:
                    return f"count({field.xpath}[{field.answered('.')}])"
                several = field.question is None or field.question.value_type == "options"
                return f"count-selected({field.xpath})" if several else f"if({field.answered()}, 1, 0)"
            case "count_if", [table, condition]:
                return f"count({self._rows_where(table, condition)})"
            case "sum_if", [ast.Attribute(table) as column, condition] if field := self._node(column):
                return f"sum({self._rows_where(table, condition)}/{field.xpath[2:-1]}[. != ''])"
            case "sum" | "min" | "max", [argument] if (
                field := self._node(argument)
            ) and field.kind == "number":
                return f"{function}({field.xpath}[. != ''])"
            case "sum", _ if not any(
                (field := self._node(each)) and field.whole_column for each in arguments
            ):
                return "(" + " + ".join(self._value(each, blank_is_zero=True) for each in arguments) + ")"
            case "in_row", [ast.Attribute(table) as column, number] if field := self._node(column):
                return f"indexed-repeat({field.xpath}, {self._repeat(table)}, {self._value(number)})"
            case "join", [ast.Constant(str(separator)), column] if field := self._node(column):
                return f"join({quoted(separator)}, {field.xpath})"
        return None

    def _repeat(self, table: ast.expr) -> str:
        name = str(self._parsed.name(table))
        if self._in_brackets or name == normal(self._table or ""):
            raise UntranslatableError
        return next(
            f"${{{node}}}" for (owner, own), node in self._nodes.items() if not owner and normal(own) == name
        )

    def _rows_where(self, table: ast.expr, condition: ast.expr) -> str:
        rows, outside = self._repeat(table), self._table
        self._table, self._in_brackets = self._parsed.name(table), True
        try:
            return f"{rows}[{self._truth(condition)}]"
        finally:
            self._table, self._in_brackets = outside, False
