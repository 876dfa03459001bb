"""Weeks, months, quarters and years, in the Gregorian or the Solar Hijri calendar."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import jdatetime

from formkit.drawing.style import ascii_digits
from formkit.errors import InputError
from formkit.fields.date import LAST_SOLAR_YEAR

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
LENGTHS = ("week", *MONTHS_IN)
MONDAY, SATURDAY = 0, 5
TO_MIDWEEK = timedelta(3)
"""A week belongs to the year that has its fourth day, as in ISO 8601."""

PERIOD = re.compile(r"(\d{4})(?:[-/ ]?(?:Q([1-4])|W(\d\d?))|[-/](\d\d?)(?:[-/](\d\d?))?)?", re.IGNORECASE)


class Span(NamedTuple):
    first: date
    last: date

    def overlaps(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


def _day(year: int, month: int, day: int = 1) -> date:
    """The year tells the calendar."""
    if year > LAST_SOLAR_YEAR:
        return date(year, month, day)
    gregorian: date = jdatetime.date(year, month, day).togregorian()
    return gregorian


def _week_start(day: date, *, solar: bool) -> date:
    return day - timedelta((day.weekday() - (SATURDAY if solar else MONDAY)) % 7)


def period_of(day: date, length: str, *, solar: bool) -> str:
    """Such as 2026-W09, 2026-03, 2026-Q1 or 2026. In that form, periods of one length sort by time."""
    if length == "week":
        day = _week_start(day, solar=solar) + TO_MIDWEEK
    own = jdatetime.date.fromgregorian(date=day) if solar else day
    if length == "week":
        return f"{own.year}-W{(day - _day(own.year, 1)).days // 7 + 1:02}"
    endings = {"month": f"-{own.month:02}", "quarter": f"-Q{(own.month + 2) // 3}", "year": ""}
    return f"{own.year}{endings[length]}"


def span_of(period: str) -> Span | None:
    """Of a period or of one day. None if the text is neither."""
    if not (found := PERIOD.fullmatch(ascii_digits(period).strip())):
        return None
    year, quarter, week, month, day = (int(part) if part else None for part in found.groups())
    assert year is not None
    try:
        if week is not None:
            solar = year <= LAST_SOLAR_YEAR
            first = _week_start(_day(year, 1) + TO_MIDWEEK, solar=solar) + timedelta(weeks=week - 1)
            exists = period_of(first, "week", solar=solar) == f"{year}-W{week:02}"
            return Span(first, first + timedelta(6)) if exists else None
        if month is not None and day is not None:
            return Span(_day(year, month, day), _day(year, month, day))
        start, months = (quarter * 3 - 2, 3) if quarter else (1, 12) if month is None else (month, 1)
        years, beyond = divmod(start + months - 1, 12)
        return Span(_day(year, start), _day(year + years, beyond + 1) - timedelta(1))
    except (ValueError, OverflowError):
        return None


def span_named(text: str) -> Span:
    """What a user asks for: a period, or two with .. between them."""
    first, _, last = text.partition("..")
    start, end = span_of(first), span_of(last or first)
    if not start or not end or start.first > end.last:
        raise InputError(
            f'"{text}" is not a period. Write a month as 2026-03, a quarter as 2026-Q1, a week as 2026-W09, '
            "or a stretch as 2026-03-01..2026-03-15. A Solar Hijri year, as in 1404-12, works too."
        )
    return Span(start.first, end.last)


def period_with(span: Span | None, length: str, *, solar: bool) -> str:
    """The period that holds all of the span, or else "". Dates that are centuries off are in none."""
    if span is None or not 1900 <= span.first.year < 2200:
        return ""
    period = period_of(span.first, length, solar=solar)
    return period if span.first == span.last or period == period_of(span.last, length, solar=solar) else ""


def periods_up_to(last: str, length: str, most: int) -> list[str]:
    periods, solar = [last], int(last[:4]) <= LAST_SOLAR_YEAR
    while len(periods) < most and (span := span_of(periods[-1])):
        periods.append(period_of(span.first - timedelta(1), length, solar=solar))
    return periods[::-1]
