"""The field type `date`."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.errors import InputError, Problem
from formkit.fields.digit_boxes import NUMERALS_KEY, DigitBoxes, Part
from formkit.fields.likeliest import EMPTY
from formkit.files import Json

UNITS = {"d": "day", "m": "month", "y": "year"}
LAST_SOLAR_YEAR = 1700
"""In a Solar Hijri field, a later year is a Gregorian one."""

ISO_DATE = {
    "type": "string",
    "pattern": r"^(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}$",
    "fix": 'Write a Gregorian date from 1900 to 2099 as year-month-day, such as "2025-03-21".',
}


class Date(DigitBoxes):
    """A day, month and year. The value is an ISO date in the Gregorian calendar, whichever was written."""

    type_name = "date"
    properties: ClassVar[Json] = {
        "order": {
            "enum": ["dmy", "mdy", "ymd"],
            "description": "From left to right. By default dmy, or ymd for Solar Hijri.",
        },
        "calendar": {"enum": ["gregorian", "solar_hijri"], "description": "By default gregorian."},
        "year_digits": {
            "enum": [2, 4],
            "description": "By default 4. A two-digit year is one of the hundred from `min`, or from 2000.",
        },
        "min": {**ISO_DATE, "description": "An earlier date is flagged. Gregorian, such as `2025-03-21`."},
        "max": {**ISO_DATE, "description": "A later date is flagged."},
        **NUMERALS_KEY,
    }
    example: ClassVar[Json] = {"label": "Date of visit", "min": "2025-01-01"}
    value_type = "date"

    @cached_property
    def solar(self) -> bool:
        return self.settings.get("calendar") == "solar_hijri"

    @cached_property
    def order(self) -> str:
        return str(self.settings.get("order", "ymd" if self.solar else "dmy"))

    @cached_property
    def _year_digits(self) -> int:
        return int(self.settings.get("year_digits", 4))

    @cached_property
    def _limits(self) -> tuple[datetime.date, datetime.date]:
        first = self.settings.get("min", "2000-01-01" if self._year_digits == 2 else "1900-01-01")
        last = self.settings.get("max", "2098-12-31")
        return datetime.date.fromisoformat(first), datetime.date.fromisoformat(last)

    @cached_property
    def _first_year(self) -> int:
        return self._on_paper(self._limits[0])[0]

    def problems(self) -> Iterator[Problem]:
        try:
            first, last = self._limits
        except ValueError as error:
            yield Problem("", f'"min" or "max" is no date ({error}). Write year-month-day.')
            return
        if first > last:
            yield Problem(".max", f'is before {first}. Give an earlier "min" or a later "max".')
        elif (
            self._year_digits == 2
            and "max" in self.settings
            and self._on_paper(last)[0] > self._first_year + 99
        ):
            yield Problem(".year_digits", 'cannot tell the centuries from "min" to "max" apart. Use 4.')

    def parts(self) -> list[Part]:
        return [
            Part(self._boxes(unit), phrase(UNITS[unit], self.style.languages), "/" if index else "")
            for index, unit in enumerate(self.order)
        ]

    def _boxes(self, unit: str) -> int:
        return self._year_digits if unit == "y" else 2

    def legend(self) -> str:
        return f"{self.order} {self.solar}"

    def _on_paper(self, date: datetime.date) -> tuple[int, int, int]:
        if not self.solar:
            return date.year, date.month, date.day
        import jdatetime

        solar = jdatetime.date.fromgregorian(date=date)
        return solar.year, solar.month, solar.day

    def _value(self, year: str, month: str, day: str) -> str:
        """A date that does not exist is kept as written, year first, with ? for what is missing."""
        if len(year) == 2 == self._year_digits:
            year = str(self._first_year + (int(year) - self._first_year) % 100)
        written = "-".join([year.rjust(4, "?"), *(part.zfill(2) if part else "??" for part in (month, day))])
        if self.solar and len(year) == 4 and int(year) <= LAST_SOLAR_YEAR:
            import jdatetime

            with suppress(ValueError):
                return str(jdatetime.date(int(year), int(month), int(day)).togregorian().isoformat())
        return written

    def join(self, written: list[str]) -> str:
        return self._value(*(written[self.order.index(unit)].replace(EMPTY, "") for unit in "ymd"))

    def misplaced(self, written: list[str]) -> str:
        year = written[self.order.index("y")].strip()
        if self.solar and year.isdigit() and int(year) > LAST_SOLAR_YEAR:
            return "the year is not a Solar Hijri one"
        return super().misplaced(written)

    def split(self, value: str) -> list[str]:
        units = [*value.split("-"), "", ""][:3]
        with suppress(ValueError):
            if (date := datetime.date.fromisoformat(value)).year > LAST_SOLAR_YEAR:
                units = [f"{number:02}" for number in self._on_paper(date)]
        return [units["ymd".index(unit)] for unit in self.order]

    def parse(self, text: str) -> str:
        if year_first := re.fullmatch(r"(\d{4})\W(\d\d?)\W(\d\d?)([ T]00:00(:00)?)?", text):
            return self._value(*year_first.groups()[:3])
        runs = re.split(r"\W+", text)
        if len(runs) == 3 and all(run.isdecimal() for run in runs):
            year, month, day = (runs[self.order.index(unit)] for unit in "ymd")
            if len(year) in (4, self._year_digits) and len(month) <= 2 and len(day) <= 2:
                return self._value(year, month, day)
        elif text.isdecimal() and len(text) == 4 + self._year_digits:
            return super().parse(text)
        shape = "/".join(unit.upper() * self._boxes(unit) for unit in self.order)
        raise InputError(f'"{text}" is not a date. Type it as on the form, {shape}, or as YYYY-MM-DD.')

    def check(self, value: str) -> str:
        try:
            date = datetime.date.fromisoformat(value)
        except ValueError:
            return "the date is not complete" if "?" in value else "there is no such date"
        first, last = self._limits
        if date < first:
            return "there is no such date" if date.year <= LAST_SOLAR_YEAR else f"it is before {first}"
        return f"it is after {last}" if date > last else ""

    def invent(self, random: Random) -> str:
        first, last = self._limits
        recent = max(first, min(last, datetime.date(2030, 1, 1)) - datetime.timedelta(3650))
        return (recent + datetime.timedelta(random.randint(0, min(3650, (last - recent).days)))).isoformat()
