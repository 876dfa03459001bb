"""Turns a rule's tree into a function of a sheet's values, refusing whatever cannot make sense."""

import ast
import operator
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from typing import Any

from formkit.errors import InputError, suggest
from formkit.fields.choice import Choice
from formkit.rules.syntax import parse
from formkit.rules.terms import (
    KINDS,
    Kind,
    Names,
    Reference,
    Term,
    UndecidableError,
    Values,
    converted,
    is_answered,
)

TRUTH: Kind = "yes or no"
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
FUNCTIONS = (*AGGREGATES, "count", "filled", "selected")
EXAMPLES = {"date": "'2025-03-21'", "time": "'08:30'", "number": "15, without quotes"}


class Expression:
    """A condition. In a `check`, comparing a blank decides nothing; elsewhere a blank equals nothing."""

    blank_adds_nothing = True

    def __init__(self, text: str, names: Names, table: str | None = None, *, check: bool = False) -> None:
        self.text, self._names, self._table, self._check = text, names, table, check
        self._references: list[Reference] = []
        self._sides: list[Term] = []
        self._parsed = parse(text)
        self._get = self._whole(self._parsed.tree).get

    def _whole(self, node: ast.expr) -> Term:
        return self._truth(node)

    def holds(self, values: Values, row: int = 0) -> bool | None:
        """None if the sheet does not say."""
        try:
            verdict: bool | None = self._get(values, row)
        except (UndecidableError, ArithmeticError):
            return None
        return verdict

    def paths(self, values: Values, row: int = 0) -> list[str]:
        """The fields that it rests on; of a whole column, those that are filled in."""
        return [
            path
            for reference in self._references
            for path in reference.paths_from(row)
            if is_answered(reference.question, values.get(path, ""))
            or (path in values and not reference.whole_column)
        ]

    def sides(self, values: Values, row: int = 0) -> list[Any]:
        """What each side of its comparisons comes to."""
        try:
            return [term.get(values, row) for term in self._sides]
        except (UndecidableError, ArithmeticError):
            return []

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(str(text)):
                return Term("text", lambda *_: text, literal=text)
            case ast.Constant(bool(truth)):
                return Term(TRUTH, lambda *_: truth)
            case ast.Constant(int(number) | float(number)):
                exact = Decimal(str(number))
                return Term("number", lambda *_: exact)
            case ast.Name("true" | "false" as word):
                return self._term(ast.Constant(word == "true"))
            case ast.Name() | ast.Attribute(ast.Name()):
                return self._field(self._single(node))
            case ast.UnaryOp(ast.Not(), operand):
                inner = self._truth(operand).get
                return Term(TRUTH, lambda *at: None if (truth := inner(*at)) is None else not truth)
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(ast.Constant(0), ast.Sub, operand)
            case ast.BoolOp(joiner, operands):
                return _joined([self._truth(operand) for operand in operands], isinstance(joiner, ast.Or))
            case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
                return self._arithmetic(left, type(sign), right)
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.List(items) | ast.Tuple(items)]):
                among = isinstance(sign, ast.In)
                return _joined([self._compare(left, ast.Eq if among else ast.NotEq, i) for i in items], among)
            case ast.Compare(left, signs, others) if all(type(sign) in COMPARISONS for sign in signs):
                links = zip(pairwise([left, *others]), signs, strict=True)
                return _joined([self._compare(a, type(sign), b) for (a, b), sign in links], False)
            case ast.IfExp(test, then, otherwise):
                return _either(self._truth(test), *_alike(self._term(then), self._term(otherwise)))
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise InputError(
            f"a rule cannot hold {ast.unparse(node)}. Use field names, numbers, 'text', comparisons, "
            f"+ - * / %, and, or, not, in [...], if ... else, and {', '.join(FUNCTIONS)}."
        )

    def _reference(self, node: ast.expr) -> Reference:
        if (name := self._parsed.name(node)) is None:
            raise InputError(f"{ast.unparse(node)} is not a field. Give a field's name there.")
        self._references.append(reference := self._names.find(name, self._table))
        return reference

    def _single(self, node: ast.expr) -> Reference:
        if (reference := self._reference(node)).whole_column:
            raise InputError(
                f"{self._parsed.name(node)} is a whole column. Put it in sum(), count(), min() or max(), "
                'or for a rule on each row give the column a "constraint".'
            )
        return reference

    def _field(self, reference: Reference) -> Term:
        kind = KINDS.get(reference.question.value_type, "text")
        return Term(
            kind,
            lambda values, row: converted(values.get(reference.paths_from(row)[0]), kind),
            reference.question,
        )

    def _filled(self, node: ast.expr) -> Term:
        reference = self._single(node)
        return Term(TRUTH, lambda values, row: _count(reference, values, row) > 0)

    def _truth(self, node: ast.expr) -> Term:
        if (term := self._term(node)).kind != TRUTH:
            raise InputError(
                f"{self._parsed.name(node) or ast.unparse(node)} is {term.kind}, not a condition. "
                "Compare it with something, or use filled()."
            )
        return term

    def _call(self, function: str, arguments: list[ast.expr]) -> Term:
        match function, arguments:
            case "filled", [field]:
                return self._filled(field)
            case "count", [field]:
                counted = self._reference(field)
                return Term("number", lambda values, row: Decimal(_count(counted, values, row)))
            case "selected", [field, ast.Constant(str(option) | int(option))]:
                choice = self._field(self._single(field))
                _refuse_unknown_option(choice, str(option))
                return Term(TRUTH, lambda *at: str(option) in str(choice.get(*at) or "").split())
            case "sum" | "min" | "max", [_, *_]:
                return self._aggregate(function, [self._reference(field) for field in arguments])
        if function in FUNCTIONS:
            usage = "selected(field, 'option')" if function == "selected" else f"{function}(field)"
            raise InputError(f"{function}() is given the wrong things. Write {usage}.")
        raise InputError(f'there is no function "{function}". {suggest(function, FUNCTIONS)}')

    def _aggregate(self, function: str, references: list[Reference]) -> Term:
        kind, *others = {KINDS.get(reference.question.value_type, "text") for reference in references}
        if others or kind in ("text", TRUTH) or (function == "sum" and kind != "number"):
            raise InputError(f'{function}() needs "number" or "tally" fields. For ticks, use count().')

        def get(values: Values, row: int) -> Decimal | None:
            found = [
                converted(values.get(path), kind) for each in references for path in each.paths_from(row)
            ]
            found = [value for value in found if value is not None]
            return AGGREGATES[function](found) if found or function == "sum" else None

        return Term(kind, get)

    def _arithmetic(self, first: ast.expr, sign: type, second: ast.expr) -> Term:
        left, right = (
            _as(term, "number") if term.kind == "text" else term for term in map(self._term, (first, second))
        )
        adds = sign in (ast.Add, ast.Sub)
        kind: Kind
        if left.kind == right.kind == "number" or (sign is ast.Sub and left.kind == right.kind != TRUTH):
            kind = "number"
        elif adds and left.kind in ("date", "time") and right.kind == "number":
            kind = left.kind
        else:
            raise InputError(f"{left.kind} and {right.kind} cannot be reckoned with like that. Use numbers.")
        blank_is_zero = self.blank_adds_nothing and adds and left.kind == "number"

        def get(values: Values, row: int) -> Any:
            a, b = left.get(values, row), right.get(values, row)
            if (a is None and b is None) or (not blank_is_zero and None in (a, b)):
                return None
            return ARITHMETIC[sign](a or Decimal(0), b or Decimal(0))

        return Term(kind, get)

    def _compare(self, first: ast.expr, sign: type, second: ast.expr) -> Term:
        if isinstance(second, ast.Constant) and second.value == "" and sign in (ast.Eq, ast.NotEq):
            filled = self._filled(first).get
            return Term(TRUTH, lambda *at: filled(*at) == (sign is ast.NotEq))
        left, right = _alike(self._term(first), self._term(second))
        for field, other in ((left, right), (right, left)):
            if field.question and field.question.value_type == "options" and other.literal is not None:
                _refuse_unknown_option(field, other.literal)
        self._sides += [left, right]
        if_blank = None if self._check else sign is ast.NotEq

        def get(values: Values, row: int) -> bool | None:
            a, b = left.get(values, row), right.get(values, row)
            return if_blank if a is None or b is None else COMPARISONS[sign](a, b)

        return Term(TRUTH, get)


class Calculation(Expression):
    """A number or text, worked out as ODK does: arithmetic with a blank gives a blank."""

    blank_adds_nothing = False

    def _whole(self, node: ast.expr) -> Term:
        if (term := self._term(node)).kind not in ("number", "text"):
            raise InputError(f"it gives {term.kind}, which ODK's programs write in several ways.")
        return term

    def value(self, values: Values, row: int) -> Decimal | str | None:
        try:
            result: Decimal | str | None = self._get(values, row)
        except (UndecidableError, ArithmeticError):
            return None
        return result


def _alike(left: Term, right: Term) -> tuple[Term, Term]:
    return (_as(left, right.kind), right) if left.kind == "text" else (left, _as(right, left.kind))


def _either(test: Term, then: Term, otherwise: Term) -> Term:
    def get(values: Values, row: int) -> Any:
        truth = test.get(values, row)
        return None if truth is None else (then if truth else otherwise).get(values, row)

    return Term(then.kind, get)


def _joined(terms: list[Term], decisive: bool) -> Term:
    """`or` if one true term decides, `and` if one false term does."""

    def get(values: Values, row: int) -> bool | None:
        truths = [term.get(values, row) for term in terms]
        return decisive if decisive in truths else None if None in truths else not decisive

    return terms[0] if len(terms) == 1 else Term(TRUTH, get)


def _count(reference: Reference, values: Values, row: int) -> int:
    """How many cells of a column are filled in, or how many options of one choice are marked."""
    found = [values.get(path) for path in reference.paths_from(row)]
    if None in found:
        raise UndecidableError
    if reference.question.value_type == "options" and not reference.whole_column:
        return len(str(found[0]).split())
    return sum(is_answered(reference.question, str(value)) for value in found)


def _as(term: Term, kind: Kind) -> Term:
    """Text that stands for something else: a date in quotes, or digits and numbered options as numbers."""
    if term.kind == kind:
        return term
    if term.literal is not None:
        if kind == TRUTH and term.literal not in ("yes", "no"):
            raise InputError(f"a checkbox is never '{term.literal}'. Compare it with 'yes' or 'no'.")
        try:
            value = converted(term.literal, kind)
        except UndecidableError:
            raise InputError(f"'{term.literal}' is no {kind}. Write it like {EXAMPLES[kind]}.") from None
        return Term(kind, lambda *_: value)
    question = term.question
    numbered = isinstance(question, Choice) and any(value.isdecimal() for value, _ in question.options)
    if kind == "number" and question and (numbered or question.value_type == "identifier"):
        return Term(kind, lambda *at: converted(term.get(*at) or "", kind))
    raise InputError(f"it mixes {term.kind} with {kind}. Compare like with like, and put text in quotes.")


def _refuse_unknown_option(field: Term, option: str) -> None:
    if not isinstance(choice := field.question, Choice):
        raise InputError('selected() needs a "choice" field. Compare other fields with ==.')
    if option not in (options := dict(choice.options)):
        raise InputError(f"'{option}' is not an option of {choice.name}. {suggest(option, options)}")
