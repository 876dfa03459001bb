"""Finds in a constraint how large an answer can be, and so how many boxes it needs."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from re import _parser  # type: ignore[attr-defined]
from string import ascii_uppercase, digits
from typing import Any

from formkit.errors import InputError
from formkit.fields.patterns import DigitPattern
from formkit.rules.syntax import conjuncts
from formkit.rules.terms import converts
from formkit.xlsform.xpath import SELF

MAX_DIGITS = 40
MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
Bounds = tuple[Any, Any]


@dataclass
class Limits:
    """What a field's own settings can say of a constraint, and the `rest` that needs a rule."""

    least: Any = None
    most: Any = None
    shortest: int | None = None
    longest: int | None = None
    pattern: str | None = None
    rest: list[ast.expr] = field(default_factory=list)


def _constant(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Name("date"), [inner]):
            return date if isinstance(date := _constant(inner), str) else None
        case ast.Constant(value):
            return float(value) if isinstance(value, str) and re.fullmatch(r"\d+\.?\d*", value) else value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
            return -number
    return None


def _comparison(node: ast.expr) -> tuple[str, type, Any] | None:
    """What of the answer is compared with a constant: its `value` or its `length`."""
    if not isinstance(node, ast.Compare):
        return None
    sign = type(node.ops[0])
    sides = (node.left, sign, node.comparators[0]), (node.comparators[0], MIRRORED.get(sign, sign), node.left)
    for subject, relation, other in sides:
        if (constant := _constant(other)) is not None:
            match subject:
                case ast.Name(name) if name == SELF:
                    return "value", relation, constant
                case ast.Call(ast.Name("string-length"), [] | [ast.Name(".")]):
                    return "length", relation, constant
    return None


def _bounds(sign: type, constant: Any, step: float | None) -> Bounds | None:
    """None unless they say all that the comparison says."""
    if sign in (ast.Lt, ast.Gt) and step and not isinstance(constant, str):
        return (None, round(constant - step, 6)) if sign is ast.Lt else (round(constant + step, 6), None)
    every: dict[type, Bounds] = {
        ast.LtE: (None, constant),
        ast.GtE: (constant, None),
        ast.Eq: (constant,) * 2,
    }
    return every.get(sign)


def limits_of(constraint: ast.expr | None, *, step: float | None = None, dates: bool = False) -> Limits:
    """`step` is the least difference between two numbers; without it or `dates`, the answer is text."""
    limits = Limits()
    for part in conjuncts(constraint) if constraint else ():
        if not _absorb(limits, part, step, dates):
            limits.rest.append(part)
    return Limits(rest=[constraint]) if constraint and _leave_nothing(limits) else limits


def _leave_nothing(limits: Limits) -> bool:
    """A mistake in the XLSForm. As a rule it flags each answer; as settings it would stop the printing."""
    pairs = ((limits.least, limits.most), (limits.shortest, limits.longest))
    if any(None not in pair and pair[0] > pair[1] for pair in pairs):  # type: ignore[operator]
        return True
    try:
        DigitPattern(
            limits.pattern or r"\d+", limits.shortest or 1, min(limits.longest or MAX_DIGITS, MAX_DIGITS)
        )
    except InputError:
        return bool(limits.pattern)
    return False


def _absorb(limits: Limits, part: ast.expr, step: float | None, dates: bool) -> bool:
    match _comparison(part), part:
        case ("length", sign, int(count)), _ if not dates and (bounds := _bounds(sign, count, 1)):
            limits.shortest, limits.longest = bounds[0] or limits.shortest, bounds[1] or limits.longest
            return True
        case ("value", sign, constant), _ if (step or dates) and isinstance(constant, str) == dates:
            if dates and not (converts(constant, "date") and re.match(r"(19|20)\d\d-", constant)):
                return False
            if bounds := _bounds(sign, constant, step):
                limits.least = max({limits.least, bounds[0]} - {None}, default=None)
                limits.most = min({limits.most, bounds[1]} - {None}, default=None)
                return True
        case _, ast.Call(ast.Name("regex"), [ast.Name("."), ast.Constant(str(pattern))]):
            if not limits.pattern and (widths := _digit_widths(pattern)):
                limits.pattern, limits.shortest = pattern, limits.shortest or widths[0]
                limits.longest = limits.longest or widths[1]
                return True
    return False


def _digit_widths(pattern: str) -> tuple[int, int | None] | None:
    """The fewest and the most digits, if digits are all that the pattern allows."""
    if not re.fullmatch(r"(\\d|[\d\[\](){}|?*+^$,-]|\(\?:)+", pattern) or "[^" in pattern:
        return None
    if "-" in re.sub(r"\[(\d-\d|\d|\\d)+\]", "", pattern):
        return None
    try:
        DigitPattern(pattern, 1, MAX_DIGITS)
    except InputError:
        return None
    shortest, longest = _parser.parse(pattern).getwidth()
    return max(1, shortest), longest if longest <= MAX_DIGITS else None


def capitals_in(constraint: ast.expr | None) -> tuple[str, int, int] | None:
    """For an id of capitals and digits: the pattern, and its least and greatest length."""
    match conjuncts(constraint)[-1] if constraint else None:
        case ast.Call(ast.Name("regex"), [ast.Name("."), ast.Constant(str(pattern))]):
            outside = re.sub(r"\[([A-Z]-[A-Z]|\d-\d|[A-Z\d]|\\d)+\]|\{\d+(,\d+)?\}|\\d", "", pattern)
            if re.search("[A-Z]", pattern) and re.fullmatch(r"\^?[A-Z\d()|?]*\$?", outside):
                with suppress(InputError):
                    DigitPattern(pattern, 1, MAX_DIGITS, ascii_uppercase + digits)
                    shortest, longest = _parser.parse(pattern).getwidth()
                    return (pattern, max(1, shortest), longest) if longest <= MAX_DIGITS else None
    return None


def ceiling(node: ast.expr, of_another: Callable[[str], float | None] = lambda _: None) -> float | None:
    """The largest number that passes, also where codes such as 999 are allowed beside a range."""
    if isinstance(node, ast.BoolOp):
        every = [ceiling(operand, of_another) for operand in node.values]
        known = [most for most in every if most is not None]
        if isinstance(node.op, ast.And):
            return min(known, default=None)
        return max(known) if known == every else None
    match node:
        case ast.Compare(ast.Name("."), [ast.Lt() | ast.LtE()], [ast.Name(path)]):
            return of_another(path)
    match _comparison(node):
        case "value", sign, int(most) | float(most) if sign in (ast.Lt, ast.LtE, ast.Eq):
            return most
    return None


def lowest_named(node: ast.expr) -> float:
    """The most negative number that the answer is compared with, such as a code -99; or else 0."""
    comparisons = filter(None, (_comparison(part) for part in ast.walk(node) if isinstance(part, ast.expr)))
    return min([0, *(n for what, _, n in comparisons if what == "value" and not isinstance(n, str))])
