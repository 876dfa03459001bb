"""The field type `date`."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, pairwise
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.errors import InputError, Problem
from formkit.fields import reasons
from formkit.fields.digit_boxes import FREE_KEYS, NUMERALS_KEY, DigitBoxes, Part
from formkit.fields.likeliest import EMPTY, Verdict
from formkit.files import Json

UNITS = {"d": "day", "m": "month", "y": "year"}
PRECISIONS = {"day": "dmy", "month": "my", "year": "y"}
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
        "precision": {
            "enum": list(PRECISIONS),
            "description": "With `month` or `year`, people write no more, and the value is its first day.",
        },
        "calendar": {"enum": ["gregorian", "solar_hijri"], "description": "By default gregorian."},
        "year_digits": {
            "enum": [2, 4],
            "description": "By default 4. A two-digit year is one of the hundred from `min`, or from 2000.",
        },
        "min": {**ISO_DATE, "description": "An earlier date is flagged. Gregorian, such as `2025-03-21`."},
        "max": {**ISO_DATE, "description": "A later date is flagged."},
        **NUMERALS_KEY,
        **FREE_KEYS,
    }
    example: ClassVar[Json] = {"label": "Date of visit", "min": "2025-01-01"}
    value_type = "date"

    @cached_property
    def solar(self) -> bool:
        return self.settings.get("calendar") == "solar_hijri"

    @cached_property
    def order(self) -> str:
        """The units that people write."""
        asked = PRECISIONS[self.settings.get("precision", "day")]
        return "".join(u for u in self.settings.get("order", "ymd" if self.solar else "dmy") if u in asked)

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
        return self._value(*(run.replace(EMPTY, "") for run in self._by_unit(written)))

    def _by_unit(self, runs: list[str]) -> list[str]:
        """Year, month and day. What people do not write is the first."""
        return [runs[self.order.index(unit)] if unit in self.order else "1" for unit in "ymd"]

    def _start_of(self, date: datetime.date) -> str:
        """The value of the day, month or year in which a date lies."""
        paper = dict(zip("ymd", map(str, self._on_paper(date)), strict=True))
        return self._value(*self._by_unit([paper[unit] for unit in self.order]))

    def meanings(self, text: str) -> list[Verdict]:
        runs = re.findall(r"\d+", text)
        boxes = [2] * len(self.order)
        if len(runs) == 1 and len(runs[0]) in (sum(boxes), sum(boxes) + 2):  # with nothing between them
            boxes[self.order.index("y")] += len(runs[0]) - sum(boxes)
            runs = [runs[0][start:end] for start, end in pairwise(accumulate(boxes, initial=0))]
        if len(runs) == 3 == len(self.order) and len(runs[0]) == 4:
            runs = [runs["ymd".index(unit)] for unit in self.order]
        elif len(runs) == 3 == len(self.order) and len(runs[2]) == 4 and self.order == "ymd":
            runs.reverse()
        year, month, day = self._by_unit([*runs, "", "", ""])
        if len(runs) != len(self.order) or len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            return [(self._value(year[:4], month[:2], day[:2]), reasons.NOT_A_DATE)]
        values = [self._value(full, month, day) for full in self._years(year)]
        return [(value, self.fault(value)) for value in values]

    def _years(self, written: str) -> list[str]:
        """People shorten a year to two digits. Up to next year, it is one of this century."""
        if len(written) != 2 or self._year_digits == 2:
            return [written]
        soon = min(self._limits[1], datetime.date.today() + datetime.timedelta(366))
        last = self._on_paper(max(soon, self._limits[0]))[0]
        year = last // 100 * 100 + int(written)
        return [str(year)] if self._first_year <= year <= last else [str(year - 100), str(year)]

    def misplaced(self, written: list[str]) -> str:
        year = written[self.order.index("y")].strip()
        if self.solar and year.isdigit() and int(year) > LAST_SOLAR_YEAR:
            return reasons.NOT_SOLAR
        return super().misplaced(written)

    def split(self, value: str) -> list[str]:
        units = [*value.split("-"), "", ""][:3]
        with suppress(ValueError):
            if (date := datetime.date.fromisoformat(value)).year > LAST_SOLAR_YEAR:
                units = [f"{number:02}" for number in self._on_paper(date)]
        return [units["ymd".index(unit)] for unit in self.order]

    def parse(self, text: str) -> str:
        if year_first := re.fullmatch(r"(\d{4})\W(\d\d?)\W(\d\d?)([ T]00:00(:00)?)?", text):
            value = self._value(*year_first.groups()[:3])
            with suppress(ValueError):
                if (date := datetime.date.fromisoformat(value)).year > LAST_SOLAR_YEAR:
                    return self._start_of(date)
            return value
        runs = re.split(r"\W+", text)
        if self.order == "my" and len(runs[0]) == 4:
            runs.reverse()
        if len(runs) == len(self.order) and all(run.isdecimal() for run in runs):
            year, month, day = self._by_unit(runs)
            if len(year) in (4, self._year_digits) and len(month) <= 2 and len(day) <= 2:
                return self._value(year, month, day)
        elif text.isdecimal() and len(text) == sum(map(self._boxes, self.order)):
            return super().parse(text)
        shape = "/".join(unit.upper() * self._boxes(unit) for unit in self.order)
        raise InputError(f'"{text}" is not a date. Type it as on the form, {shape}, or as YYYY-MM-DD.')

    def check(self, value: str) -> str:
        try:
            date = datetime.date.fromisoformat(value)
        except ValueError:
            return reasons.DATE_INCOMPLETE if "?" in value else reasons.NO_SUCH_DATE
        first, last = self._limits
        if date < first and value < self._start_of(first):
            return (
                reasons.NO_SUCH_DATE if date.year <= LAST_SOLAR_YEAR else reasons.TOO_EARLY(first=str(first))
            )
        return reasons.TOO_LATE(last=str(last)) if date > last else ""

    def invent(self, random: Random) -> str:
        first, last = self._limits
        recent = max(first, min(last, datetime.date(2030, 1, 1)) - datetime.timedelta(3650))
        return self._start_of(recent + datetime.timedelta(random.randint(0, min(3650, (last - recent).days))))
