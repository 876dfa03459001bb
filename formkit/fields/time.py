"""The field type `time`."""

import re
from collections.abc import Iterator
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.errors import InputError, Problem
from formkit.fields import reasons
from formkit.fields.digit_boxes import FREE_KEYS, NUMERALS_KEY, Part
from formkit.fields.likeliest import Verdict
from formkit.fields.ticked_digits import TickedDigits
from formkit.files import Json

CLOCK = r"^([01][0-9]|2[0-3]):[0-5][0-9]$"
LIMIT = {"type": "string", "pattern": CLOCK, "fix": 'Write a time on the 24-hour clock, such as "08:30".'}
HALF_OF_DAY = re.compile(r"\s*([ap])\.?\s?m\.?$", re.IGNORECASE)


class Time(TickedDigits):
    """Hours and minutes. The value is HH:MM on the 24-hour clock, whichever was written."""

    type_name = "time"
    properties: ClassVar[Json] = {
        "clock": {"enum": [24, 12], "description": "With 12, people tick am or pm. By default 24."},
        "min": {**LIMIT, "description": "An earlier time is flagged, such as `06:00`."},
        "max": {**LIMIT, "description": "A later time is flagged."},
        **NUMERALS_KEY,
        **FREE_KEYS,
    }
    example: ClassVar[Json] = {"label": "Start", "min": "06:00", "max": "20:00"}
    value_type = "time"

    @property
    def _limits(self) -> tuple[str, str]:
        return self.settings.get("min", "00:00"), self.settings.get("max", "23:59")

    def problems(self) -> Iterator[Problem]:
        if self._limits[0] > self._limits[1]:
            yield Problem(".max", 'is before "min". Swap them, or for a night shift leave them out.')

    @property
    def twelve_hours(self) -> bool:
        return self.settings.get("clock") == 12

    def parts(self) -> list[Part]:
        hour = phrase("hour_of_12" if self.twelve_hours else "hour", self.style.languages)
        return [Part(2, hour), Part(2, phrase("minute", self.style.languages), ":")]

    def tick_names(self) -> tuple[str, ...]:
        return ("am", "pm") if self.twelve_hours else ()

    def with_tick(self, written: str, tick: str) -> tuple[str, str]:
        if not re.fullmatch(CLOCK, written):
            return written, ""
        hour, minutes = int(written[:2]), written[2:]
        if not 1 <= hour <= 12:  # someone who writes 14:30 needs no tick
            agrees = tick in ("", "pm" if hour else "am")
            return written, "" if agrees else reasons.WRONG_HALF_OF_DAY(time=written, half=tick)
        if tick not in ("am", "pm"):
            return written, reasons.NO_HALF_OF_DAY
        return f"{hour % 12 + 12 * (tick == 'pm'):02}{minutes}", ""

    def without_tick(self, value: str) -> tuple[str, str]:
        if not re.fullmatch(CLOCK, value):
            return value, ""
        hour = int(value[:2])
        return f"{hour % 12 or 12:02}{value[2:]}", "am" if hour < 12 else "pm"

    def join(self, written: list[str]) -> str:
        return ":".join("??" if digits.isspace() else digits.strip().zfill(2) for digits in written)

    def split(self, value: str) -> list[str]:
        return value.split(":")

    def misplaced(self, written: list[str]) -> str:
        return reasons.SHORT_MINUTES if len(written[1].strip()) == 1 else ""

    def meanings(self, text: str) -> list[Verdict]:
        if written := re.fullmatch(r"(\d\d?)[-.,:=]?(\d\d)\.?", text):
            return [(value := self.join([*written.groups()]), self.fault(value))]
        hour, minutes = [*re.findall(r"\d\d?", text), " ", " "][:2]
        return [(self.join([hour, minutes]), reasons.NOT_A_TIME)]

    def parse(self, text: str) -> str:
        suffix = HALF_OF_DAY.search(text)
        digits = re.sub(r"(?<=\d:\d\d):00$", "", text[: suffix.start()] if suffix else text)
        if re.fullmatch(r"\d\d?\D+\d", digits):  # a spreadsheet shortens 8.30 to 8.3
            raise InputError(f'The minutes of "{text}" need two digits. Type it like 08:30.')
        written = super().parse(digits)
        if not suffix and (not self.twelve_hours or digits == written):
            return written
        value, clash = self.with_tick(written, f"{suffix[1].lower()}m" if suffix else "")
        if clash:
            raise InputError(f'"{text}" may be before or after noon. Type it like 8:30 pm, or 20:30.')
        return value

    def check(self, value: str) -> str:
        first, last = self._limits
        if not re.fullmatch(CLOCK, value):
            return reasons.TIME_INCOMPLETE if "?" in value else reasons.NO_SUCH_TIME
        return "" if first <= value <= last else reasons.OUT_OF_HOURS(first=first, last=last)

    def invent(self, random: Random) -> str:
        first, last = (int(limit[:2]) * 60 + int(limit[3:]) for limit in self._limits)
        return "{:02}:{:02}".format(*divmod(random.randint(first, last), 60))
