"""Pieces of a rule that know their kind. XPath converts values unasked; a rule has to say so."""

import ast
from decimal import Decimal
from typing import NamedTuple

from formkit.rules.operators import ARITHMETIC, COMPARISONS
from formkit.rules.terms import TRUTH, Kind, converts
from formkit.xlsform.elements import Element

NOT_A_NUMBER = ("NaN", "Invalid Date")
"""What Enketo makes of arithmetic with a blank."""

OPPOSITES: dict[type, type] = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In}
"""Not so with less and more, of which a blank is neither."""


class Value(NamedTuple):
    node: ast.expr
    kind: Kind
    element: Element | None = None
    """The question whose answer it is."""

    repeat: Element | None = None
    """It has a value in each row of this repeat, and is said as from within a row."""

    unknown: str = ""
    """Why no sheet can tell it."""

    in_days: bool = False
    """A date that was reckoned with, which a tablet holds as a number."""

    @property
    def constant(self) -> str | float | None:
        return self.node.value if isinstance(self.node, ast.Constant) else None  # type: ignore[return-value]

    @property
    def text(self) -> str:
        return ast.unparse(self.node)


def constant(value: str | float) -> Value:
    kind: Kind = TRUTH if isinstance(value, bool) else "text" if isinstance(value, str) else "number"
    return Value(ast.Constant(int(value) if isinstance(value, float) and value.is_integer() else value), kind)


BLANK, TRUE, FALSE = constant(""), constant(True), constant(False)


def made(node: ast.expr, kind: Kind, *parts: Value) -> Value:
    return Value(node, kind, unknown=next((part.unknown for part in parts if part.unknown), ""))


def call(function: str, kind: Kind, *parts: Value) -> Value:
    return made(ast.Call(ast.Name(function), [part.node for part in parts], []), kind, *parts)


def as_kind(value: Value, kind: Kind) -> Value:
    if value.kind == kind:
        return value
    if kind == TRUTH:
        if value.constant is not None:
            return constant(bool(value.constant))
        is_sum = value.kind == "number" and not isinstance(value.node, ast.Name)
        return joined(
            [filled(value), compared(value, ast.NotEq, constant(0)) if is_sum else TRUE], either=False
        )
    if (
        kind == "number"
        and value.constant not in (None, "")
        and (value.kind == TRUTH or converts(value.text.strip("'"), kind))
    ):
        return constant(float(value.constant or 0))
    if kind == "number" and value.element and value.element.is_numbered:
        return value._replace(kind=kind)
    if kind == "text" and value.kind == "number" and value.constant is not None:
        return constant(str(value.constant))
    if kind == "text" and value.kind == TRUTH:
        return either(value, constant("true"), constant("false"))
    return call(kind, kind, as_kind(value, "number") if value.in_days and kind == "text" else value)


def filled(value: Value) -> Value:
    return constant(value.constant != "") if value.constant is not None else call("filled", TRUTH, value)


def negated(value: Value) -> Value:
    if value.constant is not None:
        return constant(not value.constant)
    if isinstance(value.node, ast.UnaryOp) and isinstance(value.node.op, ast.Not):
        return value._replace(node=value.node.operand)
    if isinstance(node := value.node, ast.Compare) and (opposite := OPPOSITES.get(type(node.ops[0]))):
        return value._replace(node=ast.Compare(node.left, [opposite()], node.comparators))
    return made(ast.UnaryOp(ast.Not(), value.node), TRUTH, value)


def joined(values: list[Value], *, either: bool) -> Value:
    if any(value.constant is either for value in values):
        return constant(either)
    joiner, parts = ast.Or if either else ast.And, dict[str, ast.expr]()
    for node in (value.node for value in values if value.constant is None):
        inner = node.values if isinstance(node, ast.BoolOp) and isinstance(node.op, joiner) else [node]
        parts |= {ast.dump(each): each for each in inner}
    if not (nodes := list(parts.values())):
        return constant(not either)
    reasons = [value.unknown for value in values if value.constant is None]
    node = ast.BoolOp(joiner(), nodes) if len(nodes) > 1 else nodes[0]
    return Value(node, TRUTH, unknown=reasons[0] if all(reasons) else "")


def alike(first: Value, second: Value) -> tuple[Value, Value]:
    """For two values of which either may be the result."""
    if first.kind == second.kind:
        return first, second
    if first.constant == "" or second.constant == "":
        kind = second.kind if first.constant == "" else first.kind
        if kind == TRUTH:
            return as_kind(first, kind), as_kind(second, kind)
        return first._replace(kind=kind), second._replace(kind=kind)
    kinds = {first.kind, second.kind}
    kind = TRUTH if TRUTH in kinds else "text" if "text" in kinds else "number"
    if kind == TRUTH and "number" in kinds:
        kind = "number"
    return as_kind(first, kind), as_kind(second, kind)


def either(test: Value, then: Value, otherwise: Value) -> Value:
    if test.constant is not None or then.text == otherwise.text:
        return otherwise if test.constant is False else then
    then, otherwise = alike(_said(then), _said(otherwise))
    if then.kind == TRUTH and then.constant is not None and otherwise.constant is not None:
        return test if then.constant else negated(test)
    then, otherwise = _said(then), _said(otherwise)
    unknown = test.unknown or (
        then.unknown and (otherwise.unknown or then.unknown * (otherwise.constant == ""))
    )
    node = ast.IfExp(test.node, then.node, otherwise.node)
    return Value(node, then.kind, unknown=unknown, in_days=then.in_days or otherwise.in_days)


def _said(value: Value) -> Value:
    """Only beside another number does a rule take an option for one by itself."""
    return call("number", "number", value) if value.kind == "number" and _is_text(value) else value


def _is_text(value: Value) -> bool:
    return bool(value.element and value.element.is_numbered)


def reckoned(left: Value, sign: ast.operator, right: Value) -> Value:
    if "" in (left.constant, right.constant):
        return BLANK
    if left.kind == "date" and right.kind == "text" and isinstance(sign, ast.Sub):
        right = as_kind(right, "date" if converts(str(right.constant), "date") else "number")
    if left.kind == right.kind == "date" and isinstance(sign, ast.Sub):
        return made(ast.BinOp(left.node, sign, right.node), "number", left, right)
    dated = left.kind == "date" and isinstance(sign, ast.Add | ast.Sub)
    left, right = left if dated else as_kind(left, "number"), as_kind(right, "number")
    if left.constant is not None and right.constant and isinstance(sign, ast.Add | ast.Sub | ast.Mult):
        result = ARITHMETIC[type(sign)](Decimal(str(left.constant)), Decimal(str(right.constant)))
        if abs(result) < 10**15:
            return constant(float(result))
    return made(ast.BinOp(left.node, sign, right.node), left.kind, left, right)._replace(in_days=dated)


def among(choice: Value, options: list[str]) -> Value:
    """That one of these options is marked."""
    assert choice.element
    if choice.element.type == "select_multiple":
        return joined([call("selected", TRUTH, choice, constant(option)) for option in options], either=True)
    if len(options) < 2:
        return _comparison(choice, ast.Eq, constant(options[0])) if options else FALSE
    return Value(ast.Compare(choice.node, [ast.In()], [ast.List(list(map(ast.Constant, options)))]), TRUTH)


def _comparison(left: Value, sign: type, right: Value) -> Value:
    return made(ast.Compare(left.node, [sign()], [right.node]), TRUTH, left, right)


def compared(left: Value, sign: type, right: Value) -> Value:
    equality = sign in (ast.Eq, ast.NotEq)
    if equality and left.constant is not None and right.constant is None:
        left, right = right, left
    if equality and (equal := _equal_to_constant(left, right.constant)):
        return equal if sign is ast.Eq else negated(equal)
    if "" in (left.constant, right.constant):
        return FALSE
    kinds = {left.kind, right.kind}
    kind: Kind = "number"
    if kinds in ({"date"}, {"date", "text"}) or any(
        converts(str(s.constant), "date") and s.kind == "text" for s in (left, right)
    ):
        kind = "date"
    elif kinds == {"time"} or (equality and kinds in ({"text"}, {TRUTH})):
        kind = left.kind
    left, right = as_kind(left, kind), as_kind(right, kind)
    if left.constant is not None and right.constant is not None:
        return constant(COMPARISONS[sign](left.constant, right.constant))
    return _comparison(_said(left) if _is_text(right) else left, sign, right)


def _equal_to_constant(value: Value, wanted: str | float | None) -> Value | None:
    if wanted is None:
        return None
    if wanted == "" or (wanted in NOT_A_NUMBER and value.kind in ("number", "date")):
        return negated(filled(value))
    if value.kind == TRUTH:
        truth = str(wanted).lower()
        yes = ("ok",) if value.element else ("1", "true")
        return value if truth in yes else negated(value) if truth in ("0", "false") else FALSE
    if (element := value.element) and element.choices and not isinstance(wanted, bool):
        if element.type != "select_multiple":
            return among(value, element.options_called(wanted, remark=wanted not in NOT_A_NUMBER))
        names = wanted.split() if isinstance(wanted, str) else [wanted]
        options = [element.options_called(name, remark=wanted not in NOT_A_NUMBER) for name in names]
        marked = [option for option in element.choices if any(option in each for each in options)]
        return (
            _comparison(value, ast.Eq, constant(" ".join(marked)))
            if all(options) and len(marked) == 1
            else joined([among(value, each) for each in options], either=False)
        )
    return None
