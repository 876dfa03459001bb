"""How the terms of an expression combine, where a value may be blank or unknown."""

import ast
import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from formkit.errors import InputError
from formkit.rules.terms import TRUTH, Reference, Term, UndecidableError, Values, converts, is_answered

COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
}
AGGREGATES: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "sum": lambda all_: sum(all_, Decimal(0)),
    "min": min,
    "max": max,
}


class Column(NamedTuple):
    """What a sum or a count runs over: a table's column, or a single value."""

    term: Term
    rows: Callable[[Values, int], list[int]]


def own_row(_: Values, row: int) -> list[int]:
    return [row]


def numbered(options: str | None) -> Decimal | None:
    """An option that is no number, such as "unsure", is like a blank. Several say nothing."""
    if options and " " in options:
        raise UndecidableError
    return Decimal(options) if options and converts(options, "number") else None


def aggregate(function: str, columns: list[Column]) -> Term:
    kind, *others = {column.term.kind for column in columns}
    if others or kind in ("text", TRUTH) or (function == "sum" and kind != "number"):
        raise InputError(f'{function}() needs "number" or "tally" fields. For ticks, use count().')

    def get(values: Values, own: int) -> Decimal | None:
        every = (term.get(values, row) for term, rows in columns for row in rows(values, own))
        found = [value for value in every if value is not None]
        return AGGREGATES[function](found) if found or function == "sum" else None

    return Term(kind, get)


def either(test: Term, then: Term, otherwise: Term) -> Term:
    def get(values: Values, row: int) -> Any:
        truth = test.get(values, row)
        return None if truth is None else (then if truth else otherwise).get(values, row)

    return Term(then.kind, get)


def joined(terms: list[Term], decisive: bool) -> Term:
    """`or` if one true term decides, `and` if one false term does, even if another is not known."""
    getters: list[Callable[[Values, int], bool | None]] = [term.get for term in terms]

    def get(values: Values, row: int) -> bool | None:
        verdict: bool | None = not decisive
        known = True
        for each in getters:
            try:
                if (truth := each(values, row)) is decisive:
                    return decisive
                verdict = None if truth is None else verdict
            except (UndecidableError, ArithmeticError):
                known = False
        if not known:
            raise UndecidableError
        return verdict

    return terms[0] if len(terms) == 1 else Term(TRUTH, get)


def count_of(reference: Reference, values: Values, row: int) -> int:
    """How many cells of a column are filled in, or how many options of one choice are marked."""
    found = [values.get(path) for path in reference.paths_from(row)]
    if None in found:
        raise UndecidableError
    if reference.question.value_type == "options" and not reference.whole_column:
        return len(str(found[0]).split())
    return sum(is_answered(reference.question, str(value)) for value in found)
