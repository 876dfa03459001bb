"""Says what one row or sheet adds to one indicator."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from formkit.readings import UNTYPED
from formkit.rules.indicators import Formula, Indicator, Split
from formkit.rules.terms import Reference, UndecidableError, as_text
from reader.indicators.knowledge import Absent, Doubtful, Known, is_open
from reader.indicators.periods import period_with, span_of

SETTLED, PENDING, UNREADABLE, LOST = "settled", "pending", "unreadable", "lost"
BLANK, UNKNOWN = "(blank)", "(unknown)"
REMEMBERED = 20_000
"""Verdicts of each indicator. Rows with the same values recur, and are judged once."""


class Verdict(NamedTuple):
    state: str
    amount: int | Decimal
    """What the row adds. If it is pending, what it may add by its best reading."""

    groups: tuple[tuple[str, ...], ...]
    """Its answer to each split. With a multiple choice, it is in several groups."""

    counts: bool = True
    """False if it surely does not meet the condition, and only shows that its group exists."""


class Measure:
    """An indicator on one version of a form."""

    def __init__(self, indicator: Indicator, rows: Sequence[int], length: str, *, solar: bool) -> None:
        self.indicator = indicator
        references = indicator.references
        self.paths = {row: list(dict.fromkeys(_paths(references, row))) for row in rows}
        self.values_in = {row: _getter(paths) for row, paths in self.paths.items()}
        self.date_paths = {row: indicator.date.paths_from(row)[0] for row in rows} if indicator.date else {}
        self.by_row = indicator.depends_on_row
        self.verdicts: dict[tuple[Any, ...], Verdict] = {}
        self.period: Callable[[str], str] = lru_cache(REMEMBERED)(
            lambda day: period_with(span_of(day), length, solar=solar)
        )

    def judge(self, key: tuple[Any, ...], values: Mapping[str, Known], row: int, *, sure: bool) -> Verdict:
        if len(self.verdicts) > REMEMBERED:
            self.verdicts.clear()
        own = {path: values[path] for path in self.paths[row]}
        self.verdicts[key] = verdict = _Row(own, row).verdict(self.indicator, sure=sure)
        return verdict


def _paths(references: list[Reference], row: int) -> Iterator[str]:
    return (path for reference in references for path in reference.paths_from(row))


def _getter(paths: list[str]) -> Callable[[Mapping[str, Known]], Any]:
    return itemgetter(*paths) if paths else lambda _: None


class _Row:
    def __init__(self, values: dict[str, Known], row: int) -> None:
        self._values, self._row = values, row
        self._settled = {path: value for path, value in values.items() if isinstance(value, str)}
        self._best = self._settled
        if len(self._settled) < len(values):
            self._best = self._settled | {p: v.best for p, v in values.items() if isinstance(v, Doubtful)}
        self._states: set[str] = set()

    def verdict(self, indicator: Indicator, *, sure: bool) -> Verdict:
        """A doubtful value makes a row pending whatever its best reading, since review may make it count."""
        self._states = set() if sure else {PENDING}
        groups = tuple(product(*map(self._answers, indicator.by)))
        pending = PENDING in self._states
        self._states = set()
        if indicator.where and not self._value(indicator.where) and not self._states:
            return Verdict(SETTLED, 0, () if pending else groups, counts=False)
        amount = (self._value(indicator.sum) or 0) if indicator.sum else 1
        if not pending and PENDING not in self._states and self._states:
            return Verdict(LOST if LOST in self._states else UNREADABLE, 0, groups)
        return Verdict(PENDING if pending or self._states else SETTLED, amount, groups)

    def _value(self, formula: Formula) -> Any:
        """From the settled values or, noting why they do not say, from the best readings."""
        try:
            return formula.value(self._settled, self._row)
        except UndecidableError:
            self._note_lack(formula.references)
        try:
            return formula.value(self._best, self._row)
        except UndecidableError:
            return None

    def _note_lack(self, references: list[Reference]) -> None:
        values = [self._values[path] for path in _paths(references, self._row)]
        lost = Absent.LOST in values
        self._states.add(PENDING if any(map(is_open, values)) else LOST if lost else UNREADABLE)

    def _answers(self, split: Split) -> list[str]:
        if split.formula:
            before, self._states = self._states, set()
            result, lacking = self._value(split.formula), bool(self._states)
            self._states |= before
            if result is None:
                return [UNKNOWN if lacking else BLANK]
            return [
                split.bands[split.band_of(result)] if split.edges else as_text(result, split.formula.kind)
            ]
        if not split.field:
            return [str(self._row)]
        (path,) = split.field.paths_from(self._row)
        if is_open(self._values[path]):
            self._states.add(PENDING)
        if (value := self._best.get(path, UNTYPED)) == UNTYPED:
            return [UNKNOWN]
        return (value.split() if split.field.question.value_type == "options" else value and [value]) or [
            BLANK
        ]
