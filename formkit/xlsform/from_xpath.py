"""Says an XLSForm's expressions again as formkit's rules, so that a sheet comes to what a tablet would."""

import ast
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from formkit.files import Json
from formkit.rules.functions import FUNCTIONS
from formkit.rules.syntax import conjuncts, spelt
from formkit.rules.terms import TRUTH, Kind
from formkit.xlsform.elements import Element
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.typed import (
    BLANK,
    Value,
    alike,
    among,
    as_kind,
    call,
    compared,
    constant,
    either,
    filled,
    joined,
    made,
    negated,
    reckoned,
)
from formkit.xlsform.xpath import SELF, parse

RENAMED = {
    "string-length": "length",
    "starts-with": "starts_with",
    "ends-with": "ends_with",
    "substring-before": "before",
    "substring-after": "after",
    "normalize-space": "trim",
    "selected-at": "selected_at",
    "format-date": "format_date",
    "format-date-time": "format_date",
    "difference-in-months": "months_between",
}
CONVERSIONS: dict[str, Kind] = {
    "number": "number",
    "decimal-date-time": "number",
    "decimal-time": "number",
    "string": "text",
    "date": "date",
    "date-time": "date",
    "boolean": TRUTH,
}
CAPTURED = ("image", "audio", "video", "file", "geopoint", "geotrace", "geoshape")
A_LIST = re.compile(r"""instance\(\s*["']([^"']*)["']\s*\)/root/item""")


class Form(Protocol):
    """What an expression can speak of."""

    lists: dict[str, list[Json]]
    today: Value

    def find(self, path: str, start: Element) -> tuple[Element, bool] | None:
        """The element, and whether the path reaches all rows of the repeat that it is in."""

    def value_of(self, element: Element, reader: "Rewriter") -> Value: ...

    def named(self, value: Value, wish: str, repeat: Element | None, label: str = "") -> Value:
        """Makes it one of the spec's calculations."""

    def cell(self, choice: Json, column: str) -> str: ...


@dataclass(frozen=True)
class Rewriter:
    """For the expressions on the row of `owner`."""

    form: Form
    owner: Element
    for_value: bool = False
    """Its result is exported, so nothing may be assumed or rounded to the day."""

    within: Element | None = None
    """What `.` means between square brackets."""

    choice: Json | None = None
    """The one whose columns a choice_filter is tried on."""

    @property
    def repeat(self) -> Element | None:
        place = self.within or self.owner
        return place if self.within and place.type == "repeat" else place.repeat

    def condition(self, xpath: str) -> Value:
        return as_kind(self.whole(xpath), TRUTH)

    def skip(self, xpath: str) -> Value:
        """Paper has no photo or GPS, so it asks both what comes with one and what stands in for one."""
        try:
            parts = conjuncts(parse(xpath))
        except UnprintableError:
            return self.condition(xpath)
        kept = [part for part in parts if not any(map(self._needs_a_device, ast.walk(part)))]
        if len(kept) < len(parts):
            self.owner.remark("changed", "it is asked whether or not there is a photo, a sound or a place.")
        return joined([self._as(part, TRUTH) for part in kept], either=False)

    def _needs_a_device(self, node: ast.AST) -> bool:
        found = isinstance(node, ast.Name) and node.id != SELF and self._find(node.id)
        return bool(found and found[0].type in CAPTURED and not found[0].fields)

    def whole(self, xpath: str) -> Value:
        try:
            return self.single(parse(xpath))
        except UnprintableError as error:
            return self.unknown(xpath, str(error))

    def unknown(self, words: str, why: str) -> Value:
        value = call("unknown", "text")._replace(unknown=why)
        return self.form.named(value, "unknown", None, re.sub(r"\$\{([^}]*)\}", r"\1", words))

    def single(self, node: ast.expr) -> Value:
        if (value := self._value(node)).repeat:
            return self.unknown(_shown(node), f"{_shown(node)} has a value in each row")
        return value

    def _as(self, node: ast.expr, kind: Kind) -> Value:
        return as_kind(self.single(node), kind)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(str(value) | int(value) | float(value)):
                return constant(value)
            case ast.Name(path):
                return self._path(path)
            case ast.BoolOp(joiner, operands):
                return joined([self._as(each, TRUTH) for each in operands], either=isinstance(joiner, ast.Or))
            case ast.Compare(
                ast.Call(ast.Name("string-length" | "count-selected"), [field]),
                [ast.Gt() | ast.NotEq() | ast.Eq() as sign],
                [ast.Constant(0)],
            ):
                answered = filled(self.single(field))
                return negated(answered) if isinstance(sign, ast.Eq) else answered
            case ast.Compare(left, signs, others):
                result = self.single(left)
                for each, other in zip(signs, others, strict=True):
                    result = self._compared(result, type(each), self.single(other))
                return result
            case ast.BinOp(left, operator, right) if not isinstance(operator, ast.Pow):
                return reckoned(self._number(left), operator, self._number(right))
            case ast.UnaryOp(ast.USub(), operand):
                return reckoned(constant(0), ast.Sub(), self._as(operand, "number"))
            case ast.Attribute(ast.Subscript(ast.Name(path), test), column) if found := A_LIST.fullmatch(
                path
            ):
                return self._looked_up(found[1], test, column)
            case ast.Call(ast.Name(function), arguments):
                if given := self._of_values(function, arguments) or self._of_rows(function, arguments):
                    return given
                words = "a random number from 0 to 1" if function == "random" else _shown(node)
                return self.unknown(words, f"paper has nothing like this {function}()")
        return self.unknown(_shown(node), "it looks things up in a way that paper cannot")

    def _compared(self, left: Value, sign: type, right: Value) -> Value:
        """On a tablet two blanks are equal. That is too rare a case to burden a printed skip with."""
        answers = all(
            s.constant is None and (s.kind == "text" or isinstance(s.node, ast.Name)) for s in (left, right)
        )
        if not (self.for_value and answers and sign in (ast.Eq, ast.NotEq)):
            return compared(left, sign, right)
        blank = negated(joined([filled(left), filled(right)], either=True))
        equal = joined([compared(left, ast.Eq, right), blank], either=True)
        return (equal if sign is ast.Eq else negated(equal))._replace(unknown=left.unknown or right.unknown)

    def _number(self, node: ast.expr) -> Value:
        if (value := self.single(node)).kind == "time":
            return self.unknown(_shown(node), "ODK cannot reckon with a time without decimal-time()")
        return value

    def _find(self, path: str) -> tuple[Element, bool] | None:
        return self.form.find(path, self.owner if path.startswith("current(") else self.within or self.owner)

    def _path(self, path: str) -> Value:
        if self.choice is not None and re.fullmatch(r"[\w][\w.-]*", path):
            return constant(self.form.cell(self.choice, path))
        if not (found := self._find(path)):
            return BLANK if path == "null" else self.unknown(path, f"{path} is not in the form")
        element, all_rows = found
        if (repeat := element.repeat) is None or (repeat is self.repeat and not all_rows):
            return self.form.value_of(element, self)
        return self.form.value_of(element, replace(self, within=repeat))._replace(repeat=repeat)

    def _looked_up(self, name: str, test: ast.expr, column: str) -> Value:
        match test:
            case ast.Compare(ast.Name(key), [ast.Eq()], [wanted]) if choices := self.form.lists.get(name):
                cells = {
                    self.form.cell(each, key): self.form.cell(each, column) for each in reversed(choices)
                }
                return looked_up(self.as_on_a_tablet(self.single(wanted)), cells)
        return self.unknown(f"{column} on the list {name}", f"the list {name} is not in the workbook")

    def as_on_a_tablet(self, value: Value) -> Value:
        """An option may have another value on paper."""
        if not (element := value.element) or not element.values:
            return value
        if element.type == "select_multiple":
            return self.unknown(element.name, f"{element.name} has other values on paper than on a tablet")
        return call("coalesce", "text", looked_up(value, element.values), value)

    def _of_values(self, function: str, arguments: list[ast.expr]) -> Value | None:
        match function, arguments:
            case "true" | "false", []:
                return constant(function == "true")
            case "pi", []:
                return constant(math.pi)
            case "today", []:
                return self.form.today
            case "now", []:
                dated = not self.for_value or self._speaks_of_a_date()
                return self.form.today if dated else self.unknown("now", "paper does not know the time")
            case "not", [operand]:
                return negated(self._as(operand, TRUTH))
            case "once", [operand]:
                return self._value(operand)
            case "boolean-from-string", [operand]:
                text = self._as(operand, "text")
                return joined([compared(text, ast.Eq, constant(yes)) for yes in ("true", "1")], either=True)
            case _, [operand] if function in CONVERSIONS:
                value = as_kind(self.as_on_a_tablet(self.single(operand)), CONVERSIONS[function])
                return (
                    call("number", "number", value)
                    if value.element and function == "number"
                    else value._replace(in_days=False)
                )
            case "if", [test, then, otherwise]:
                ways = (self.as_on_a_tablet(self.single(way)) for way in (then, otherwise))
                return either(self._as(test, TRUTH), *ways)
            case "coalesce", [first, second]:
                value, other = (self.as_on_a_tablet(self.single(each)) for each in (first, second))
                if value.constant is not None:
                    return other if value.constant == "" else value
                value, other = alike(value, other)
                return call("coalesce", value.kind, value, other)._replace(unknown=value.unknown)
            case "selected", [choice, option]:
                return self._selected(self.single(choice), self._as(option, "text"))
            case "selected-at", [ast.Name(path), ast.Constant(int(place))] if field := self._ranked(
                path, place
            ):
                return field
            case "count-selected", [choice]:
                value = self._as(choice, "text")
                return (
                    call("count", "number", value)
                    if value.constant is None
                    else constant(len(str(value.constant).split()))
                )
            case "string-length", []:
                return call("length", "number", as_kind(self._path(SELF), "text"))
            case "concat", [_, *_]:
                return call("concat", "text", *(self._text(each) for each in arguments))
            case "jr:choice-name", [option, ast.Constant(str(path)) | ast.Name(path)]:
                return self._label(self.single(option), path.strip())
        if (known := FUNCTIONS.get(name := RENAMED.get(function, function))) and known.accepts(
            len(arguments)
        ):
            given = zip(arguments, known.takes, strict=False)
            return call(
                name,
                known.gives,
                *(self._text(each) if kind == "text" else self._as(each, kind) for each, kind in given),
            )
        return None

    def _ranked(self, path: str, place: int) -> Value | None:
        """A ranking has a field for each place."""
        element, _ = self._find(path) or (self.owner, False)
        if (
            element.type != "rank"
            or place >= len(element.fields)
            or element.repeat not in (None, self.repeat)
        ):
            return None
        return Value(ast.Name(spelt(element.fields[place]["name"])), "text", element)

    def _text(self, node: ast.expr) -> Value:
        if (value := self.single(node)).kind == "time":
            return self.unknown(_shown(node), "a tablet adds seconds and a time zone to a time")
        return as_kind(self.as_on_a_tablet(value), "text")

    def _speaks_of_a_date(self) -> bool:
        """As an age does, for which the time of day does not matter."""
        paths = re.findall(r"\$\{[^}]*\}", self.owner.bound("calculate"))
        return any((found := self._find(path)) and found[0].type == "date" for path in paths)

    def _selected(self, choice: Value, option: Value) -> Value:
        if choice.kind == TRUTH:
            return compared(choice, ast.Eq, option)
        if choice.element and choice.element.choices and option.constant is not None:
            return among(choice, choice.element.options_called(str(option.constant).strip()))
        if choice.constant is not None and option.constant is not None:
            return constant(option.constant in str(choice.constant).split())
        if choice.kind != "text":
            return compared(choice, ast.Eq, option)
        return call("selected", TRUTH, call("text", "text", choice) if choice.element else choice, option)

    def _label(self, option: Value, path: str) -> Value | None:
        if not (found := self._find(path)):
            return None
        if option.element is found[0] and found[0].choices:
            return call("label", "text", option)
        labels = {each["name"]: self.form.cell(each, "label") for each in found[0].source.get("choices", ())}
        return looked_up(self.as_on_a_tablet(option), labels)

    def _of_rows(self, function: str, arguments: list[ast.expr]) -> Value | None:
        match function, arguments:
            case "position", [] if self.within and self.repeat:
                return call("row", "number")
            case "position", [ast.Name(path)] if found := self._find(path):
                if found[0].type != "repeat":  # as within a group in the repeat, where ODK gives 1 too
                    return constant(1)
                return call("row", "number") if found[0] is self.repeat else None
            case "count" | "count-non-empty" | "sum", [rows]:
                return self._summed(function, rows)
            case "min" | "max", [_, *_]:
                values = [self._value(each) for each in arguments]
                kind: Kind = "date" if all(value.kind == "date" for value in values) else "number"
                return call(
                    function, kind, *(self._column(value, lambda v: _exactly(v, kind)) for value in values)
                )
            case "join", [ast.Constant(str(separator)), rows]:
                return call(
                    "join", "text", constant(separator), self._column(self._value(rows), self.as_on_a_tablet)
                )
            case "indexed-repeat", [ast.Name(path), _, number] if (found := self._find(path)) and (
                repeat := found[0].repeat
            ):
                value = self.form.value_of(found[0], replace(self, within=repeat))._replace(repeat=repeat)
                column = self._column(value, self.as_on_a_tablet)
                return call("in_row", column.kind, column, self._as(number, "number"))
        return None

    def _column(self, value: Value, converted: Callable[[Value], Value]) -> Value:
        """As a rule names it from outside its table."""
        own, repeat = converted(value._replace(repeat=None)), value.repeat
        if repeat is None:
            return own
        if not repeat.fields:
            return self.unknown(repeat.name, f"{repeat.name} is not on paper")
        if not isinstance(own.node, ast.Name) or own.unknown or own.text == self.form.today.text:
            own = self.form.named(own, value.element.name if value.element else "each", repeat)
        return made(ast.Name(f"{spelt(repeat.field_name)}.{own.text}"), own.kind, own)

    def _summed(self, function: str, rows: ast.expr) -> Value | None:
        """Also `${age}[. < 5]` and `${people}[sex = 'f']/age`."""
        tail, tests = "", list[ast.expr]()
        if isinstance(rows, ast.Attribute):
            tail, rows = rows.attr, rows.value
        while isinstance(rows, ast.Subscript):
            tests, rows = [rows.slice, *tests], rows.value
        if not isinstance(rows, ast.Name) or not (found := self._find(rows.id)):
            return None
        element, all_rows = found
        repeat = element if element.type == "repeat" else element.repeat
        if repeat is not element and (repeat is None or (repeat is self.repeat and not all_rows)):
            if tests or tail or function == "count":
                return None
            value = self.single(rows)
            return as_kind(filled(value) if function == "count-non-empty" else value, "number")
        if not repeat or not repeat.fields or any(isinstance(test, ast.Constant) for test in tests):
            return None
        inside, table = replace(self, within=element), Value(ast.Name(spelt(repeat.field_name)), "text")
        conditions = [inside._as(test, TRUTH) for test in tests]
        if function != "count":
            value = inside._path(tail or SELF)
            conditions += [filled(value)] * (function == "count-non-empty")
        where = joined(conditions, either=False)
        if function != "sum":
            return (
                call("count", "number", table) if where.constant else call("count_if", "number", table, where)
            )
        column = self._column(value._replace(repeat=repeat), lambda each: _exactly(each, "number"))
        return call("sum", "number", column) if where.constant else call("sum_if", "number", column, where)


def _exactly(value: Value, kind: Kind) -> Value:
    return as_kind(value, kind) if value.kind == kind or kind != "number" else call("number", kind, value)


def looked_up(key: Value, results: dict[str, str]) -> Value:
    if key.constant is not None:
        return constant(results.get(str(key.constant), ""))
    table = ast.Dict(list(map(ast.Constant, results)), list(map(ast.Constant, results.values())))
    return call("lookup", "text", key, Value(table, "text"))


def _shown(node: ast.expr) -> str:
    return re.sub(r"\$\{([^}]*)\}", r"\1", ast.unparse(node))
