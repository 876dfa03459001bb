"""The field type `time`."""

import re
from collections.abc import Iterator
from random import Random
from typing import ClassVar

from formkit.errors import InputError, Problem
from formkit.fields.digit_boxes import NUMERALS_KEY, DigitBoxes, Part
from formkit.files import Json
from formkit.phrases import phrase

CLOCK = r"^([01][0-9]|2[0-3]):[0-5][0-9]$"
LIMIT = {"type": "string", "pattern": CLOCK, "fix": 'Write a time on the 24-hour clock, such as "08:30".'}


class Time(DigitBoxes):
    """Hours and minutes on the 24-hour clock. The value is HH:MM."""

    type_name = "time"
    properties: ClassVar[Json] = {
        "min": {**LIMIT, "description": "An earlier time is flagged, such as `06:00`."},
        "max": {**LIMIT, "description": "A later time is flagged."},
        **NUMERALS_KEY,
    }
    example: ClassVar[Json] = {"label": "Start", "min": "06:00", "max": "20:00"}
    value_type = "time"

    @property
    def _limits(self) -> tuple[str, str]:
        return self.settings.get("min", "00:00"), self.settings.get("max", "23:59")

    def problems(self) -> Iterator[Problem]:
        if self._limits[0] > self._limits[1]:
            yield Problem(".max", 'is before "min". Swap them, or for a night shift leave them out.')

    def parts(self) -> list[Part]:
        return [
            Part(2, phrase("hour", self.style.languages)),
            Part(2, phrase("minute", self.style.languages), ":"),
        ]

    def join(self, written: list[str]) -> str:
        return ":".join("??" if digits.isspace() else digits.strip().zfill(2) for digits in written)

    def split(self, value: str) -> list[str]:
        return value.split(":")

    def misplaced(self, written: list[str]) -> str:
        return "the minutes need two digits" if len(written[1].strip()) == 1 else ""

    def parse(self, text: str) -> str:
        if re.fullmatch(r"\d\d?\D+\d", text):  # a spreadsheet shortens 8.30 to 8.3
            raise InputError(f'The minutes of "{text}" need two digits. Type it like 08:30.')
        return super().parse(re.sub(r"^(\d\d?:\d\d):00$", r"\1", text))

    def check(self, value: str) -> str:
        first, last = self._limits
        if not re.fullmatch(CLOCK, value):
            return "the time is not complete" if "?" in value else "there is no such time"
        return "" if first <= value <= last else f"it is not between {first} and {last}"

    def invent(self, random: Random) -> str:
        first, last = (int(limit[:2]) * 60 + int(limit[3:]) for limit in self._limits)
        return "{:02}:{:02}".format(*divmod(random.randint(first, last), 60))
