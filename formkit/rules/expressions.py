"""Turns a rule's tree into a function of a sheet's values, refusing whatever cannot make sense."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import Any

from formkit.errors import InputError, suggest
from formkit.fields import Question
from formkit.fields.choice import Choice
from formkit.fields.tally import Tally
from formkit.files import Json
from formkit.readings import UNTYPED
from formkit.rules.functions import CASTS, FUNCTIONS, cast, joined_text
from formkit.rules.operators import (
    AGGREGATES,
    ARITHMETIC,
    COMPARISONS,
    Column,
    aggregate,
    count_of,
    either,
    joined,
    numbered,
    own_row,
)
from formkit.rules.syntax import parse, refuse_depth
from formkit.rules.terms import (
    KINDS,
    TRUTH,
    Calculated,
    Kind,
    Names,
    Reference,
    Remembering,
    Term,
    UndecidableError,
    Values,
    as_text,
    converted,
    converts,
    is_answered,
)

USAGES = {
    **dict.fromkeys((*AGGREGATES, "count", "filled", *CASTS), "field"),
    "selected": "field, 'option'",
    "count_if": "table, condition",
    "sum_if": "table.column, condition",
    "in_row": "table.column, number",
    "join": "', ', table.column",
    "concat": "text, text",
    "coalesce": "field, otherwise",
    "lookup": "field, {'a': 'first', 'b': 'second'}",
    "label": "choice",
    "row": "",
    "unknown": "",
    **{name: ", ".join(function.takes) for name, function in FUNCTIONS.items()},
}
"""Each function, with what goes between its brackets."""

EXAMPLES = {"date": "'2025-03-21'", "time": "'08:30'", "number": "15, without quotes"}


class Expression:
    """A condition. In a `check`, comparing a blank decides nothing; elsewhere a blank equals nothing."""

    blank_adds_nothing = True

    def __init__(self, text: str, names: Names, table: str | None = None, *, check: bool = False) -> None:
        prepare_calculations(names)
        self.text, self._names, self._table, self._check = text, names, table, check
        self._references: list[Reference] = []
        self._sides: list[Term] = []
        self.reckoned: dict[Question, Kind] = {}
        """The fields whose values it takes for numbers, dates or times."""

        self._parsed = parse(text)
        self._depth = self._parsed.depth
        whole = self._whole(self._parsed.tree)
        self._get, self.kind = whole.get, whole.kind
        self._references = list({(each.question, *each[2:]): each for each in self._references}.values())

    def _whole(self, node: ast.expr) -> Term:
        return self._truth(node)

    @property
    def questions(self) -> set[Question]:
        """All that it rests on."""
        return {reference.question for reference in self._references}

    @property
    def is_direct(self) -> bool:
        """Whether it rests on no calculation."""
        return not any(reference.indirect for reference in self._references)

    def holds(self, values: Values, row: int = 0) -> bool | None:
        """None if the sheet does not say."""
        try:
            verdict: bool | None = self._get(values, row)
        except (UndecidableError, ArithmeticError):
            return None
        return verdict

    def paths(self, values: Values, row: int = 0) -> list[str]:
        """The fields that it rests on; of a whole column or a calculation, those that are filled in."""
        return [
            path
            for reference in self._references
            for path in (reference.paths_from(row) if reference.flagged else ())
            if is_answered(reference.question, values.get(path, ""))
            or (path in values and not reference.whole_column and not reference.indirect)
        ]

    def unreckonable(self, values: Values, row: int = 0) -> Iterator[str]:
        """The paths of values that their own field accepts, although they are not what the rule needs."""
        for reference in self._references:
            question = reference.question
            for path in reference.paths_from(row) if question in self.reckoned else ():
                value = values.get(path, "")
                if UNTYPED not in value and not converts(value, self.reckoned[question]):
                    yield from [] if question.check(value) else [path]

    def sides(self, values: Values, row: int = 0) -> list[Any]:
        """What each side of its comparisons comes to."""
        try:
            return [term.get(values, row) for term in self._sides]
        except (UndecidableError, ArithmeticError):
            return []

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(str(text)):
                return Term("text", lambda *_: text or None, literal=text)
            case ast.Constant(bool(truth)):
                return Term(TRUTH, lambda *_: truth)
            case ast.Constant(int(number) | float(number)):
                exact = Decimal(str(number))
                return Term("number", lambda *_: exact)
            case ast.Name("true" | "false" as word):
                return self._term(ast.Constant(word == "true"))
            case ast.Name() | ast.Attribute(ast.Name()):
                found = self._single(node)
                return found.term if isinstance(found, Calculated) else self._field(found)
            case ast.UnaryOp(ast.Not(), operand):
                inner = self._truth(operand).get
                return Term(TRUTH, lambda *at: None if (truth := inner(*at)) is None else not truth)
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(ast.Constant(0), ast.Sub, operand)
            case ast.BoolOp(joiner, operands):
                return joined([self._truth(operand) for operand in operands], isinstance(joiner, ast.Or))
            case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
                return self._arithmetic(left, type(sign), right)
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.List(items) | ast.Tuple(items)]):
                among = isinstance(sign, ast.In)
                return joined([self._compare(left, ast.Eq if among else ast.NotEq, i) for i in items], among)
            case ast.Compare(left, signs, others) if all(type(sign) in COMPARISONS for sign in signs):
                links = zip(pairwise([left, *others]), signs, strict=True)
                return joined([self._compare(a, type(sign), b) for (a, b), sign in links], False)
            case ast.IfExp(test, then, otherwise):
                return either(self._truth(test), *self._alike(self._term(then), self._term(otherwise)))
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise InputError(
            f"a rule cannot hold {self._shown(node)}. Use field names, numbers, 'text', comparisons, "
            "+ - * / %, and, or, not, in [...], if ... else, and functions such as sum, count and filled."
        )

    def _shown(self, node: ast.expr) -> str:
        start, end = self._parsed.span(node)
        return self.text[start:end]

    def _reference(self, node: ast.expr) -> Reference | Calculated:
        if (name := self._parsed.name(node)) is None:
            raise InputError(f"{self._shown(node)} is not a field. Give a field's name there.")
        if calculated := self._names.calculated(name, self._table):
            self._rest_on(calculated.references, whole_columns=calculated.whole_column)
            self._depth = max(self._depth, self._parsed.depth + calculated.depth)
            refuse_depth(self._depth)
            return calculated
        self._references.append(reference := self._names.find(name, self._table))
        return reference

    def _rest_on(self, references: list[Reference], *, whole_columns: bool) -> None:
        self._references += [
            each._replace(
                indirect=True, whole_column=each.whole_column or (whole_columns and 0 not in each.paths)
            )
            for each in references
        ]

    def _single(self, node: ast.expr) -> Reference | Calculated:
        if (reference := self._reference(node)).whole_column:
            raise InputError(
                f"{self._parsed.name(node)} is a whole column. Put it in sum(), count(), min() or max(), "
                'or for a rule on each row give the column a "constraint".'
            )
        return reference

    def _field(self, reference: Reference) -> Term:
        question, paths = reference.question, reference.paths
        kind, own = KINDS.get(question.value_type, "text"), paths.get(0)
        if kind not in ("text", TRUTH):
            self.reckoned[question] = kind
        if isinstance(question, Tally):  # no stroke is a count too
            return Term(
                kind, lambda v, row: converted(v.get(own or paths[row]), kind) or Decimal(0), question
            )
        return Term(kind, lambda values, row: converted(values.get(own or paths[row]), kind), question)

    def _filled(self, node: ast.expr) -> Term:
        if self._parsed.name(node) and isinstance(reference := self._single(node), Reference):
            return Term(TRUTH, lambda values, row: count_of(reference, values, row) > 0)
        get = self._term(node).get
        return Term(TRUTH, lambda *at: get(*at) is not None)

    def _truth(self, node: ast.expr) -> Term:
        if (term := self._term(node)).kind != TRUTH:
            raise InputError(
                f"{self._shown(node)} is {term.kind}, not a condition. "
                "Compare it with something, or use filled()."
            )
        return term

    def _call(self, function: str, arguments: list[ast.expr]) -> Term:
        if function not in USAGES:
            raise InputError(f'there is no function "{function}". {suggest(function, USAGES)}')
        if term := self._of_values(function, arguments) or self._of_rows(function, arguments):
            return term
        raise InputError(f"{function}() is given the wrong things. Write {function}({USAGES[function]}).")

    def _of_values(self, function: str, arguments: list[ast.expr]) -> Term | None:
        match function, arguments:
            case "filled", [field]:
                return self._filled(field)
            case "selected", [field, ast.Constant(str(option) | int(option))]:
                choice = self._term(field)
                if choice.question or choice.kind != "text":
                    _refuse_unknown_option(choice, str(option))
                return Term(TRUTH, lambda *at: str(option) in str(choice.get(*at) or "").split())
            case "selected", [field, option_node]:
                among, one = (cast(self._term(each), "text").get for each in (field, option_node))
                return Term(TRUTH, lambda *at: one(*at) in str(among(*at) or "").split())
            case "label", [field] if isinstance(question := (choice := self._term(field)).question, Choice):
                labels = {value: question.style.first_wording(label) for value, label in question.options}
                return Term("text", lambda *at: labels.get(choice.get(*at)))
            case "lookup", [key, ast.Dict(keys, results)] if all(map(_is_text, [*keys, *results])):
                table = dict(
                    zip(
                        map(ast.literal_eval, filter(None, keys)), map(ast.literal_eval, results), strict=True
                    )
                )
                find = cast(self._term(key), "text").get
                return Term("text", lambda *at: table.get(find(*at)) or None)
            case "coalesce", [first, second]:
                then, otherwise = self._alike(self._term(first), self._term(second))
                return either(Term(TRUTH, lambda *at: then.get(*at) is not None), then, otherwise)
            case "concat", [_, *_]:
                parts = [cast(self._term(each), "text").get for each in arguments]
                return Term("text", lambda *at: joined_text("", [part(*at) or "" for part in parts]))
            case "unknown", []:
                return Term("text", lambda *_: converted(None, "text"))
            case _, [operand] if function in CASTS:
                return cast(self._term(operand), CASTS[function])
            case _ if (known := FUNCTIONS.get(function)) and known.accepts(len(arguments)):
                given = zip(arguments, known.takes, strict=False)
                return known.of([self._as(self._term(each), kind) for each, kind in given])
        return None

    def _of_rows(self, function: str, arguments: list[ast.expr]) -> Term | None:
        match function, arguments:
            case "row", [] if self._table:
                return Term("number", lambda _, row: Decimal(row))
            case "count", [ast.Name() as table] if self._names.is_table(
                name := str(self._parsed.name(table))
            ):
                rows = self._rows_in_use(name)
                self._references.append(self._names.columns(name)[0])
                return Term("number", lambda *at: Decimal(len(rows(*at))))
            case "count", [field]:
                return self._count(field)
            case "count_if", [ast.Name() as table, condition]:
                rows = self._rows_where(str(self._parsed.name(table)), condition)
                return Term("number", lambda *at: Decimal(len(rows(*at))))
            case "sum_if", [ast.Attribute(table) as field, condition]:
                rows = self._rows_where(str(self._parsed.name(table)), condition)
                return aggregate("sum", [self._column(field)._replace(rows=rows)])
            case "sum" | "min" | "max", [_, *_]:
                return aggregate(function, [self._column(each, function == "sum") for each in arguments])
            case "in_row", [ast.Attribute() as field, number]:
                (term, rows), wanted = self._column(field), self._as(self._term(number), "number").get
                return Term(
                    term.kind, lambda v, r: term.get(v, int(n)) if (n := wanted(v, r)) in rows(v, r) else None
                )
            case "join", [ast.Constant(str(separator)), field]:
                term, rows = self._column(field)
                text = cast(term, "text").get
                return Term(
                    "text", lambda v, r: joined_text(separator, [text(v, n) or "" for n in rows(v, r)])
                )
        return None

    def _count(self, node: ast.expr) -> Term:
        if self._parsed.name(node) and isinstance(found := self._reference(node), Reference):
            return Term("number", lambda values, row: Decimal(count_of(found, values, row)))
        term, rows = self._column(node)
        if rows is own_row:
            words = cast(term, "text").get
            return Term("number", lambda *at: Decimal(len((words(*at) or "").split())))
        return Term("number", lambda v, r: Decimal(sum(term.get(v, n) is not None for n in rows(v, r))))

    def _column(self, node: ast.expr, unused_rows_too: bool = False) -> Column:
        if not (name := self._parsed.name(node)) or not (found := self._reference(node)).whole_column:
            return Column(self._term(node), own_row)
        if isinstance(found, Calculated):
            return Column(found.term, self._rows_in_use(str(found.table)))
        every = list(found.paths)
        rows = (lambda *_: every) if unused_rows_too else self._rows_in_use(name.partition(".")[0], found)
        return Column(self._field(found), rows)

    def _rows_in_use(
        self,
        table: str,
        column: Reference | None = None,
        where: Callable[[Values, int], Any] = lambda *_: True,
    ) -> Callable[[Values, int], list[int]]:
        """With a `column`, only its cells need to be known."""
        columns = self._names.columns(table)
        self._references += (
            [] if column else [each._replace(indirect=True, flagged=False) for each in columns]
        )

        def in_use(values: Values, row: int) -> bool:
            if any(is_answered(each.question, values.get(each.paths[row], "")) for each in columns):
                return True
            if any(each.paths[row] not in values for each in ([column] if column else columns)):
                raise UndecidableError
            return False

        return lambda values, _: [
            row for row in columns[0].paths if where(values, row) and in_use(values, row)
        ]

    def _rows_where(self, table: str, condition: ast.expr) -> Callable[[Values, int], list[int]]:
        self._names.columns(table)
        outside = self._table, self._check, self._references, self._sides
        self._table, self._check, self._references, self._sides = table, False, [], []
        holds, inside = self._truth(condition).get, self._references
        self._table, self._check, self._references, self._sides = outside
        self._rest_on(inside, whole_columns=True)
        return self._rows_in_use(table, where=holds)

    def _arithmetic(self, first: ast.expr, sign: type, second: ast.expr) -> Term:
        terms = map(self._term, (first, second))
        left, right = (self._as(term, "number") if term.kind == "text" else term for term in terms)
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
        left, right = self._alike(self._term(first), self._term(second))
        for field, other in ((left, right), (right, left)):
            if field.question and field.question.value_type == "options" and other.literal is not None:
                _refuse_unknown_option(field, other.literal)
        self._sides += [left, right]
        if_blank = None if self._check else sign is ast.NotEq

        def get(values: Values, row: int) -> bool | None:
            a, b = left.get(values, row), right.get(values, row)
            return if_blank if a is None or b is None else COMPARISONS[sign](a, b)

        return Term(TRUTH, get)

    def _alike(self, left: Term, right: Term) -> tuple[Term, Term]:
        if left.kind == "text":
            return self._as(left, right.kind), right
        return left, self._as(right, left.kind)

    def _as(self, term: Term, kind: Kind) -> Term:
        """Text that stands for something else: a date in quotes, or digits or options as numbers."""
        if term.kind == kind:
            return term
        if term.literal is not None:
            if kind == TRUTH and term.literal not in ("yes", "no"):
                raise InputError(f"a checkbox is never '{term.literal}'. Compare it with 'yes' or 'no'.")
            if not converts(term.literal, kind):
                raise InputError(f"'{term.literal}' is no {kind}. Write it like {EXAMPLES[kind]}.")
            value = converted(term.literal, kind)
            return Term(kind, lambda *_: value)
        question = term.question
        if kind == "number" and isinstance(question, Choice):
            if any(converts(value, kind) for value, _ in question.options):
                return Term(kind, lambda *at: numbered(term.get(*at)))
        elif kind == "number" and question and question.value_type == "identifier":
            self.reckoned[question] = kind
            return Term(kind, lambda *at: converted(term.get(*at) or "", kind))
        raise InputError(f"it mixes {term.kind} with {kind}. Compare like with like, and put text in quotes.")


class Calculation(Expression):
    """A value of any kind, worked out as ODK does: arithmetic with a blank gives a blank."""

    blank_adds_nothing = False

    def _whole(self, node: ast.expr) -> Term:
        return self._term(node)

    def text_on(self, values: Values, row: int) -> str:
        """Empty also if the sheet does not say."""
        try:
            return as_text(self._get(values, row), self.kind)
        except (UndecidableError, ArithmeticError):
            return ""

    def named(self, settings: Json) -> Calculated:
        name, work_out, has_rows = settings["name"], self._get, bool(self._table)

        def get(values: Values, row: int) -> Any:
            sheet = values if isinstance(values, Remembering) else Remembering(values)
            if (key := (name, row * has_rows)) not in sheet.results:
                try:
                    sheet.results[key] = work_out(sheet, key[1])
                except (UndecidableError, ArithmeticError):
                    sheet.results[key] = UndecidableError
            if (result := sheet.results[key]) is UndecidableError:
                raise UndecidableError
            return result

        return Calculated(
            settings, Term(self.kind, get), self._references, self._depth, self._outcomes(self._parsed.tree)
        )

    def _outcomes(self, node: ast.expr) -> frozenset[str] | None:
        match node:
            case ast.Constant(value):
                return frozenset([str(value)])
            case ast.IfExp(_, then, otherwise):
                first, second = self._outcomes(then), self._outcomes(otherwise)
                return first and second and first | second
        found = (name := self._parsed.name(node)) and self._names.calculated(name, self._table)
        return found.outcomes if found else None


def add_calculation(settings: Json, names: Names) -> None:
    """It can use those that were added before it, and so never itself."""
    if table := settings.get("table"):
        names.columns(table)
    names.add(Calculation(settings["value"], names, table).named(settings))


def prepare_calculations(names: Names) -> None:
    """The checker reports a faulty one. Here it stays unknown, as does whatever uses it."""
    waiting, names.waiting = names.waiting, []
    while waiting:
        with suppress(InputError):
            add_calculation(waiting.pop(), names)


def _is_text(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _refuse_unknown_option(field: Term, option: str) -> None:
    if not isinstance(choice := field.question, Choice):
        raise InputError('selected() needs a "choice" field. Compare other fields with ==.')
    if option not in (options := dict(choice.options)):
        raise InputError(f"'{option}' is not an option of {choice.name}. {suggest(option, options)}")
