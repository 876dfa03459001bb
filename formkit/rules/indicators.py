"""A spec's indicators: what each counts or sums, how it is split, and the mistakes in them."""

import ast
import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from formkit.drawing.style import Label
from formkit.errors import InputError, Problem, SpecError, suggest
from formkit.fields import Question
from formkit.files import Json
from formkit.rules.expressions import Expression, prepare_calculations
from formkit.rules.terms import Names, Reference, Term, Values
from formkit.spec.model import Spec

ROW = "row"
"""In `by`, the row of the table on paper. No column can have this name."""

ROW_FUNCTION = re.compile(r"\brow\s*\(")
BIRTH = re.compile("birth|born|dob|lmp|edd|due|expir|next|जन्म|تولد|زېږ|زیږ|پیدائش", re.IGNORECASE)
"""Dates with such a name say nothing about when the work was done."""

Part = TypeVar("Part")


class Formula(Expression):
    """An expression whose sheet may not say, since its doubtful values are withheld."""

    @property
    def references(self) -> list[Reference]:
        return self._references

    def value(self, values: Values, row: int) -> Any:
        """None for a blank. Raises `UndecidableError` if it rests on a value that is absent."""
        try:
            return self._get(values, row)
        except ArithmeticError:  # a division by zero
            return None


class Answer(Formula):
    """Of any kind."""

    def _whole(self, node: ast.expr) -> Term:
        return self._term(node)


class Amount(Formula):
    def _whole(self, node: ast.expr) -> Term:
        if (term := self._term(node)).kind != "number":
            raise InputError(f"it gives {term.kind}. Name a number or a tally, or reckon with them.")
        return term


class Split(NamedTuple):
    """One entry of `by`: a field's answers, a formula's results or their bands, or else the rows."""

    name: str
    field: Reference | None = None
    formula: Formula | None = None
    edges: tuple[Decimal, ...] = ()
    listed: Mapping[str, Label] = {}
    """The field's options, or its labels of rows, in the form's order."""

    @property
    def references(self) -> list[Reference]:
        return self.formula.references if self.formula else [self.field] if self.field else []

    @property
    def bands(self) -> list[str]:
        """In words, since a spreadsheet takes 5-14 for a date."""
        between = (f"{low} to under {high}" for low, high in pairwise(self.edges))
        return [f"under {self.edges[0]}", *between, f"{self.edges[-1]} and over"] if self.edges else []

    def band_of(self, number: Decimal) -> int:
        return bisect_right(self.edges, number)


class Indicator:
    """An entry of `indicators`, prepared for one version of a form. Raises a `SpecError` if it cannot be."""

    def __init__(self, settings: Json, spec: Spec, names: Names) -> None:
        self.settings, self._names, self._problems = settings, names, list[Problem]()
        self._slots = spec.slots
        self.name: str = settings["name"]
        self.label: Label = settings.get("label") or self.name
        self.period: str = settings.get("period", "month")
        self.table: str | None = settings.get("table")
        tables = dict.fromkeys(slot.table for slot in spec.slots.values() if slot.table)
        if self.table and self.table not in tables:
            fault = f'there is no table "{self.table}". {suggest(self.table, tables)}'
            raise SpecError([Problem(".table", fault)])
        self.where = self._part("where", lambda text: Formula(text, names, self.table))
        self.sum = self._part("sum", lambda text: Amount(text, names, self.table))
        self.date = self._part("date", self._date) if "date" in settings else usual_date(spec, self.table)
        self.by: list[Split] = self._part("by", self._splits) or []
        self.depends_on_row = any(not split.references for split in self.by) or bool(
            ROW_FUNCTION.search(str([settings, spec.data.get("calculations")]))
        )
        """Whether two rows with the same values may count differently."""

        if self.date and not _fits(self.date.question, self.period):
            fault = (
                f"{self.date.question.name} does not say in which {self.period} it is. Use longer periods."
            )
            self._problems.append(Problem(".period", fault))
        if self._problems:
            raise SpecError(self._problems)

    @property
    def references(self) -> list[Reference]:
        formulas = (self.where, self.sum, *self.by)
        return [each for formula in formulas if formula is not None for each in formula.references]

    def _part(self, key: str, make: Callable[[Any], Part]) -> Part | None:
        try:
            return make(self.settings[key]) if key in self.settings else None
        except InputError as error:
            self._problems.append(Problem(f".{key}", str(error)))
            return None

    def _field(self, name: str) -> Reference:
        own = name.removeprefix(f"{self.table}.") if self.table else name
        if (found := self._names.find(own, self.table)).whole_column:
            table = name.partition(".")[0]
            raise InputError(f'{name} has a value in each row of {table}. Give "table": "{table}".')
        return found

    def _date(self, name: str) -> Reference:
        question = (found := self._field(name)).question
        if question.value_type != "date" and not question.given_at_printing:
            raise InputError(f'{name} is not a date. Name a "date" field, or a "qr" field such as 2026-03.')
        return found

    def _splits(self, given: str | list[str | Json]) -> list[Split]:
        splits = [self._split(each) for each in ([given] if isinstance(given, str) else given)]
        if len({split.name for split in splits}) < len(splits):
            raise InputError('it names one thing twice. Remove one, or give its bands a "name".')
        return splits

    def _split(self, given: str | Json) -> Split:
        if isinstance(given, str) and given == ROW and self.table:
            return Split(ROW)
        prepare_calculations(self._names)
        if isinstance(given, str) and self._names.calculated(given, self.table):
            return Split(given, None, Answer(f"${{{given}}}", self._names, self.table))
        if isinstance(given, str):
            found = self._field(given)
            cells = (self._slots[path].question for path in found.paths.values() if path in self._slots)
            labels = {cell.fixed: getattr(cell, "printed", cell.fixed) for cell in cells if cell.fixed}
            return Split(
                found.question.name, found, listed=labels or dict(getattr(found.question, "options", ()))
            )
        edges = tuple(Decimal(f"{Decimal(str(edge)).normalize():f}") for edge in given["bands"])
        if any(low >= high for low, high in pairwise(edges)):
            raise InputError("its bands are out of order. List where each starts, such as [5, 15, 50].")
        amount = Amount(given["field"], self._names, self.table)
        return Split(given.get("name") or given["field"], None, amount, edges)


def _fits(date: Question, period: str) -> bool:
    """Whether a date, which may be only a month or a year, lies in one such period."""
    precision = date.settings.get("precision", "day")
    return precision in ("day", period) or (precision == "month" and period != "week")


def usual_date(spec: Spec, table: str | None = None) -> Reference | None:
    """The date that says when the work was done: the row's own before the sheet's, and the first of those."""
    for place in dict.fromkeys([table, None]):
        for slot in spec.slots.values():
            question = slot.question
            dated = question.value_type == "date" and not question.sensitive and _fits(question, "month")
            if slot.table == place and dated and not BIRTH.search(f"{question.name} {question.label}"):
                paths = {s.row: s.path for s in spec.slots.values() if s.column == slot.column}
                return Reference(question, paths)
    return None


def denominator(ratio: Json, every: list[Json]) -> Json:
    """The indicator that a ratio is `out_of`, with the ratio's own splits and periods."""
    others = {other["name"]: other for other in every if other is not ratio and "out_of" not in other}
    if (name := ratio["out_of"]) not in others:
        raise InputError(f'there is no count or sum "{name}" among the indicators. {suggest(name, others)}')
    own = {key: value for key, value in others[name].items() if key in ("table", "where", "sum")}
    return {key: ratio[key] for key in ("name", "by", "date", "period") if key in ratio} | own


def indicator_problems(spec: Spec, set_aside: Collection[str] = ()) -> Iterator[Problem]:
    """While a field is set aside for its own mistakes, the indicators cannot be judged."""
    if set_aside or not (every := spec.data.get("indicators")):
        return
    names, seen = Names.of(spec), set[str]()
    for index, settings in enumerate(every):
        path = f"$.indicators[{index}]"
        if settings["name"].casefold() in seen:
            yield Problem(f"{path}.name", f'"{settings["name"]}" names another indicator too. Rename one.')
        seen.add(settings["name"].casefold())
        try:
            indicator = Indicator(settings, spec, names)
        except SpecError as error:
            yield from (problem.below(path) for problem in error.problems)
            continue
        if "out_of" in settings:
            yield from (Problem(f"{path}.out_of", f) for f in _ratio_faults(indicator, every, spec, names))
        elif "per" in settings:
            yield Problem(f"{path}.per", 'it needs "out_of", the indicator to divide by. Add that.')


def _ratio_faults(ratio: Indicator, every: list[Json], spec: Spec, names: Names) -> Iterator[str]:
    try:
        below = Indicator(denominator(ratio.settings, every), spec, names)
    except SpecError:
        yield f'{ratio.settings["out_of"]} cannot be counted with this "by" and "date". Use others.'
    except InputError as error:
        yield str(error)
    else:
        if (below.date and below.date.question) != (ratio.date and ratio.date.question):
            yield 'the two would take their periods from different dates. Give "date" a field of the sheet.'
