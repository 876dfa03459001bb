"""The parts of an expression, and how a sheet's values become theirs."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

from formkit.errors import InputError, suggest
from formkit.fields import Question, Slot
from formkit.readings import UNTYPED
from formkit.rules.syntax import normal

Values: TypeAlias = Mapping[str, str]
Kind: TypeAlias = Literal["number", "date", "time", "yes or no", "text"]
KINDS: dict[str, Kind] = {
    "integer": "number",
    "decimal": "number",
    "date": "date",
    "time": "time",
    "boolean": "yes or no",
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

    def paths_from(self, row: int) -> list[str]:
        return list(self.paths.values()) if self.whole_column else [self.paths.get(0) or self.paths[row]]


class Names:
    """Finds the field that a name in a rule means."""

    def __init__(self, slots: Iterable[Slot]) -> None:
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

    def find(self, name: str, table: str | None) -> Reference:
        """Within a table, a column of the same row comes before a field of the sheet."""
        name, own = normal(name), self._by_table[table and normal(table)]
        if found := own.get(name) or self._by_table[None].get(name) or self._columns.get(name):
            return found
        # A name with a space is the stand-in for a faulty field.
        known = [other for other in (*own, *self._by_table[None], *self._columns) if " " not in other]
        raise InputError(f'there is no field "{name}". {suggest(name, known)}')


def is_answered(question: Question, value: str) -> bool:
    return bool(value) and not (value == "no" and question.value_type == "boolean")


def converted(value: str | None, kind: Kind) -> Any:
    if value is None:
        raise UndecidableError
    if kind == "yes or no":
        return value not in ("", "no")
    if not value:
        return None
    try:
        if kind == "date":
            return Decimal(datetime.date.fromisoformat(value).toordinal())
        if kind == "time":
            time = datetime.time.fromisoformat(value)
            return Decimal(time.hour * 60 + time.minute)
        if value != UNTYPED:
            return Decimal(value) if kind == "number" else value
    except (ValueError, ArithmeticError) as error:
        raise UndecidableError from error
    raise UndecidableError
