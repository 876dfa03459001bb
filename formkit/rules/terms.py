"""The parts of an expression, and how a sheet's values become theirs."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from formkit.errors import InputError, suggest
from formkit.fields import Question, Slot
from formkit.files import Json
from formkit.readings import UNTYPED
from formkit.rules.syntax import normal
from formkit.spec.model import Spec

Values: TypeAlias = Mapping[str, str]
Kind: TypeAlias = Literal["number", "date", "time", "yes or no", "text"]
TRUTH: Kind = "yes or no"
KINDS: dict[str, Kind] = {
    "integer": "number",
    "decimal": "number",
    "date": "date",
    "time": "time",
    "boolean": TRUTH,
}


class UndecidableError(Exception):
    """A value is on a missing page, is an untyped picture, or is flagged as malformed anyway."""


class Term(NamedTuple):
    kind: Kind
    get: Callable[[Values, int], Any]
    """On a sheet, in a row: text, a truth, a number (also for days and minutes), or None if blank."""

    question: Question | None = None
    literal: str | None = None


class Reference(NamedTuple):
    question: Question
    paths: dict[int, str]
    """By row; a field outside any table is in row 0."""

    whole_column: bool = False
    indirect: bool = False
    """A calculation rests on it."""

    flagged: bool = True
    """False for cells that only show which rows are in use."""

    def paths_from(self, row: int) -> list[str]:
        return list(self.paths.values()) if self.whole_column else [self.paths.get(0) or self.paths[row]]


class Calculated(NamedTuple):
    """One of the spec's `calculations`."""

    settings: Json
    term: Term
    references: list[Reference]
    depth: int
    outcomes: frozenset[str] | None
    """All that it can come to, if it only chooses among constants."""

    whole_column: bool = False

    @property
    def table(self) -> str | None:
        return self.settings.get("table")


class Remembering(Mapping[str, str]):
    """A sheet's values, with what was worked out from them: calculations rest on each other many times."""

    def __init__(self, values: Values) -> None:
        self._values, self.get = values, values.get  # type: ignore[method-assign]
        self.results: dict[tuple[str, int], Any] = {}
        """By the calculation's name and the row. `UndecidableError` if the sheet does not say."""

    def __getitem__(self, path: str) -> str:
        return self._values[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


class Names:
    """Finds the field or the calculation that a name in a rule means."""

    def __init__(self, slots: Iterable[Slot], calculations: Iterable[Json] = ()) -> None:
        self._by_table: dict[str | None, dict[str, Reference]] = {None: {}}
        for slot in slots:
            named = self._by_table.setdefault(slot.table and normal(slot.table), {})
            reference = named.setdefault(normal(slot.question.name), Reference(slot.question, {}))
            reference.paths[slot.row] = slot.path
        self._columns = {
            f"{table}.{name}": reference._replace(whole_column=True)
            for table, named in self._by_table.items()
            for name, reference in named.items()
            if table
        }
        self.waiting = list(calculations)[::-1]
        """The calculations that no expression has prepared yet, from last to first."""

        self._calculated: dict[str, Calculated] = {}

    @classmethod
    def of(cls, spec: Spec) -> Self:
        return cls(spec.slots.values(), spec.data.get("calculations", ()))

    def field(self, name: str, table: str | None) -> Reference | None:
        """Within a table, a column of the same row comes before a field of the sheet."""
        name, own = normal(name), self._by_table[table and normal(table)]
        return own.get(name) or self._by_table[None].get(name) or self._columns.get(name)

    def find(self, name: str, table: str | None) -> Reference:
        if found := self.field(name, table):
            return found
        every = (*self._by_table[table and normal(table)], *self._by_table[None], *self._columns)
        # A name with a space is the stand-in for a faulty field.
        known = [other for other in (*every, *self._calculated) if " " not in other]
        raise InputError(f'there is no field "{normal(name)}". {suggest(normal(name), known)}')

    def columns(self, table: str) -> list[Reference]:
        if not (named := self._by_table.get(normal(table))):
            raise InputError(f'there is no table "{table}". {suggest(table, filter(None, self._by_table))}')
        return [reference._replace(whole_column=True) for reference in named.values()]

    def is_table(self, name: str) -> bool:
        return normal(name) in self._by_table

    def add(self, calculated: Calculated) -> None:
        name, table = normal(calculated.settings["name"]), calculated.table
        if name in self._calculated or self.field(name, table) or self.is_table(name):
            raise InputError(f'"{name}" names a field or another calculation too. Rename one.')
        self._calculated[name] = calculated

    def calculated(self, name: str, table: str | None) -> Calculated | None:
        if self.field(name, table):
            return None
        if found := self._calculated.get(name := normal(name)):
            return found._replace(whole_column=found.table not in (None, table))
        owner, _, own = name.partition(".")
        found = self._calculated.get(own)
        return found._replace(whole_column=True) if found and normal(found.table or "") == owner else None


def is_answered(question: Question, value: str) -> bool:
    return bool(value) and not (value == "no" and question.value_type == "boolean")


def converted(value: str | None, kind: Kind) -> Any:
    if value is None:
        raise UndecidableError
    if kind == TRUTH:
        return value not in ("", "no")
    if not value:
        return None
    try:
        if kind == "date":
            return Decimal(datetime.date.fromisoformat(value).toordinal())
        if kind == "time":
            time = datetime.time.fromisoformat(value)
            return Decimal(time.hour * 60 + time.minute)
        if kind == "text" and value != UNTYPED:
            return value
        if (number := Decimal(value)).is_finite():
            return number
    except (ValueError, ArithmeticError) as error:
        raise UndecidableError from error
    raise UndecidableError


def converts(value: str, kind: Kind) -> bool:
    try:
        converted(value, kind)
    except UndecidableError:
        return False
    return True


def as_date(days: Decimal) -> datetime.date:
    if not 1 <= days <= datetime.date.max.toordinal():
        raise UndecidableError
    return datetime.date.fromordinal(int(days))


def as_text(value: Any, kind: Kind) -> str:
    """A number has the digits of a tablet's floating point, and is never -0."""
    if value is None:
        return ""
    if kind == "number":
        return f"{Decimal(repr(float(value) + 0.0)).normalize():f}"
    if kind == "date":
        return as_date(value).isoformat()
    if kind == "time":
        return "{:02}:{:02}".format(*divmod(int(value % (24 * 60)), 60))
    return ("yes" if value else "no") if kind == TRUTH else str(value)
