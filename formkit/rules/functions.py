"""The functions of rules that take single values. They mean what ODK's of the same name do."""

import datetime
import re
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from formkit.rules.terms import (
    TRUTH,
    Kind,
    Term,
    UndecidableError,
    Values,
    as_date,
    as_text,
    converted,
    converts,
)

EPOCH = datetime.date(1970, 1, 1).toordinal()
"""ODK counts days from here."""

MINUTES_A_DAY = 24 * 60
MAX_TEXT = 10_000
"""Characters. Calculations that each double a text would otherwise fill the memory."""

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


class Function(NamedTuple):
    takes: tuple[Kind, ...]
    gives: Kind
    apply: Callable[..., Any]
    optional: int = 0
    """How many of the last things that it takes may be left out."""

    def accepts(self, count: int) -> bool:
        return len(self.takes) - self.optional <= count <= len(self.takes)

    def of(self, terms: list[Term]) -> Term:
        """A blank text is an empty one. Any other blank makes the result blank."""

        def get(values: Values, row: int) -> Any:
            given = [
                (term.get(values, row) or "") if term.kind == "text" else term.get(values, row)
                for term in terms
            ]
            return None if None in given or (result := self.apply(*given)) == "" else result

        return Term(self.gives, get)


def _rounded(number: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return number.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


def _whole_months(first: Decimal, last: Decimal) -> Decimal:
    if first > last:
        return -_whole_months(last, first)
    start, end = as_date(first), as_date(last)
    return Decimal((end.year - start.year) * 12 + end.month - start.month - (end.day < start.day))


def _formatted(days: Decimal, pattern: str) -> str:
    date = as_date(days)
    parts = {
        "Y": f"{date.year}", "y": f"{date.year % 100:02}", "m": f"{date.month:02}", "n": f"{date.month}",
        "b": MONTHS[date.month - 1], "d": f"{date.day:02}", "e": f"{date.day}", "a": WEEKDAYS[date.weekday()],
    }  # fmt: skip
    if not parts.keys() >= set(re.findall("%(.)", pattern)):  # a time of day
        raise UndecidableError
    return re.sub("%(.)", lambda sign: parts[sign[1]], pattern)


def _index(number: Decimal) -> int:
    return int(number.min(MAX_TEXT).max(-MAX_TEXT))


def _option_at(options: str, index: Decimal) -> str:
    return dict(enumerate(options.split())).get(_index(index), "")


def _of_a_number(apply: Callable[[Decimal], Decimal]) -> Function:
    return Function(("number",), "number", apply)


def _of_a_date(part: str) -> Function:
    return Function(("date",), "number", lambda days: Decimal(getattr(as_date(days), part)))


FUNCTIONS = {
    "int": _of_a_number(lambda number: number.to_integral_value(ROUND_DOWN)),
    "floor": _of_a_number(lambda number: number.to_integral_value(ROUND_FLOOR)),
    "ceiling": _of_a_number(lambda number: number.to_integral_value(ROUND_CEILING)),
    "abs": _of_a_number(abs),
    "sqrt": _of_a_number(Decimal.sqrt),
    "exp": _of_a_number(Decimal.exp),
    "log": _of_a_number(lambda number: number.ln() if number else Decimal(1) / number),
    "log10": _of_a_number(lambda number: number.log10() if number else Decimal(1) / number),
    "round": Function(("number", "number"), "number", _rounded, optional=1),
    "pow": Function(("number", "number"), "number", pow),
    "year": _of_a_date("year"),
    "month": _of_a_date("month"),
    "day": _of_a_date("day"),
    "months_between": Function(("date", "date"), "number", _whole_months),
    "years_between": Function(("date", "date"), "number", lambda *dates: _whole_months(*dates) // 12),
    "format_date": Function(("date", "text"), "text", _formatted),
    "length": Function(("text",), "number", lambda text: Decimal(len(text))),
    "contains": Function(("text", "text"), TRUTH, str.__contains__),
    "starts_with": Function(("text", "text"), TRUTH, str.startswith),
    "ends_with": Function(("text", "text"), TRUTH, str.endswith),
    "substr": Function(
        ("text", "number", "number"),
        "text",
        lambda text, start, end=Decimal(MAX_TEXT): text[_index(start) : _index(end)],
        optional=1,
    ),
    "before": Function(("text", "text"), "text", lambda text, sign: text[: max(0, text.find(sign))]),
    "after": Function(("text", "text"), "text", lambda text, sign: text.partition(sign)[2] if sign else text),
    "trim": Function(("text",), "text", lambda text: " ".join(text.split())),
    "translate": Function(
        ("text", "text", "text"),
        "text",
        lambda text, old, new: "".join(c if (at := old.find(c)) < 0 else new[at : at + 1] for c in text),
    ),
    "selected_at": Function(("text", "number"), "text", _option_at),
}
CASTS: dict[str, Kind] = {"number": "number", "text": "text", "date": "date"}


def cast(term: Term, kind: Kind) -> Term:
    """Text that is no number or date becomes a blank. As numbers, dates and times are days."""

    def get(values: Values, row: int) -> Any:
        if (value := term.get(values, row)) is None:
            return None
        if kind == "text":
            return as_text(value, term.kind)
        if term.kind == "text":
            return converted(value, kind) if converts(value, kind) else None
        number = Decimal(value) / (MINUTES_A_DAY if term.kind == "time" else 1) - EPOCH * (
            term.kind == "date"
        )
        return number.to_integral_value(ROUND_FLOOR) + EPOCH if kind == "date" else number

    return term if term.kind == kind else Term(kind, get)


def joined_text(separator: str, texts: list[str]) -> str | None:
    if len(text := separator.join(texts)) > MAX_TEXT:
        raise UndecidableError
    return text or None
