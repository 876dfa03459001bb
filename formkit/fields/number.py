"""The field type `number`."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from math import ceil, floor
from random import Random
from typing import ClassVar

from formkit.drawing.style import Label, Style
from formkit.errors import InputError, Problem
from formkit.fields import reasons
from formkit.fields.digit_boxes import FREE_KEYS, NUMERALS_KEY, Part
from formkit.fields.likeliest import EMPTY, Verdict
from formkit.fields.ticked_digits import TickedDigits
from formkit.files import Json
from formkit.readings import BLANK, VOID, Decoded, Reading

MAX_LENGTH = 15
LIMIT = {"type": "number", "minimum": 1 - 10**MAX_LENGTH, "maximum": 10**MAX_LENGTH - 1}
GROUPED = re.compile(r"[1-9]\d{0,2}([,\s'’]\d{2,3})*[,\s'’]\d{3}(\.\d*)?")

CLOSING = re.compile(r"(/[-=]?|[-=.,])$")
"""What people end an amount with, as in 250/-."""

WRITTEN = re.compile(r"(?P<whole>\d*)(?:[.,](?P<fraction>\d+))?")
WRITTEN_IN_GROUPS = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,])(?:\d{2,3}(?P=mark))*\d{3})(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
SLASH_FOR_POINT = {"persian", "arabic"}


class Number(TickedDigits):
    """A quantity, which can be compared and added up."""

    type_name = "number"
    properties: ClassVar[Json] = {
        "length": {
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_LENGTH,
            "description": "How many boxes before the decimal point. By default what the limits need.",
        },
        "decimals": {"type": "integer", "minimum": 0, "maximum": 6, "description": "Boxes after the point."},
        "min": {
            **LIMIT,
            "description": "A smaller value is flagged. Below zero, it adds a box for minus.",
        },
        "max": {**LIMIT, "description": "A larger value is flagged."},
        "unit": {"$ref": "#/$defs/label", "description": "Printed after the boxes."},
        "total_of": {
            "type": "string",
            "description": "The column, such as `loans.amount`, that must add up to this number.",
        },
        **NUMERALS_KEY,
        **FREE_KEYS,
    }
    example: ClassVar[Json] = {"label": "Weight", "min": 1, "max": 30, "decimals": 1, "unit": "kg"}
    ticks_first = True

    def __init__(self, settings: Json, style: Style) -> None:
        super().__init__(settings, style)
        self.decimals = int(settings.get("decimals", 0))
        self.least = Decimal(str(settings.get("min", 0)))
        self.signed = self.least < 0
        self.length = int(settings.get("length", len(str(int(max(settings.get("max", 0), -self.least, 0))))))
        self.value_type = "decimal" if self.decimals else "integer"
        self.capacity = 10**self.length - Decimal(1).scaleb(-self.decimals)
        self.most = Decimal(str(settings.get("max", self.capacity)))

    @cached_property
    def _steps(self) -> range:
        """The allowed values, counted in the last decimal place."""
        return range(ceil(self.least.scaleb(self.decimals)), floor(self.most.scaleb(self.decimals)) + 1)

    def problems(self) -> Iterator[Problem]:
        if not {"length", "max"} & set(self.settings):
            yield Problem("", 'its size is missing. Add "max", or "length" for the number of boxes.')
        elif self.most > self.capacity:
            yield Problem(".max", f"is more than the boxes hold, {self.capacity}. Add boxes or decimals.")
        elif -self.least > self.capacity:
            yield Problem(".min", f"is less than the boxes hold, -{self.capacity}. Add boxes or decimals.")
        elif not self._steps:
            yield Problem(".min", f"leaves no value up to {self.most}. Lower it.")

    def parts(self) -> list[Part]:
        return [Part(self.length), *([Part(self.decimals, before=".")] if self.decimals else [])]

    def tick_names(self) -> tuple[str, ...]:
        return ("minus",) if self.signed and not self.free else ()

    def with_tick(self, written: str, tick: str) -> tuple[str, str]:
        return f"-{written}" if tick and Decimal(written) else written, ""

    def without_tick(self, value: str) -> tuple[str, str]:
        return value.removeprefix("-"), "minus" if value.startswith("-") else ""

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        decoded = super().decode(readings)
        if self.tick_names() and decoded.value and not decoded.value.startswith("-"):
            first = next((reading.best for reading in readings[1:] if reading.best != BLANK), BLANK)
            if first == VOID:
                return decoded._replace(doubt=decoded.doubt or reasons.MAY_BE_MINUS)
        return decoded

    def unit(self) -> Label:
        unit: Label = self.settings.get("unit", "")
        return unit

    def legend(self) -> str:
        return str(self.decimals or "")

    def formatted(self, amount: Decimal) -> str:
        return f"{amount:.{self.decimals}f}"

    def join(self, written: list[str]) -> str:
        whole, *fraction = written
        return self.formatted(Decimal(f"0{whole.replace(EMPTY, '')}.{''.join(fraction).replace(EMPTY, '0')}"))

    def misplaced(self, written: list[str]) -> str:
        whole, *fraction = written
        decimals = "".join(fraction).rstrip()
        return reasons.GAP_INSIDE if EMPTY in (whole + decimals).strip() or EMPTY in decimals else ""

    def signs(self) -> int:
        return (self.length - 2) // 2 * (self.length > 3) + bool(self.decimals) + self.signed

    def meanings(self, text: str) -> list[Verdict]:
        sign, bare = "-" * text.startswith("-"), CLOSING.sub("", text.removeprefix("-"))
        if self.decimals and SLASH_FOR_POINT & set(self.numerals):
            bare = bare.replace("/", ",")
        ways = [way for form in (WRITTEN, WRITTEN_IN_GROUPS) if bare and (way := form.fullmatch(bare))]
        if len(ways) == 2 and not self.decimals:  # 1,000 is no way to write 1
            del ways[0]
        verdicts = [self._verdict(sign, way["whole"], way["fraction"] or "") for way in ways]
        if not verdicts:
            value, _ = self._verdict(sign, bare, "")
            return [(value if any(map(str.isdecimal, bare)) else "", reasons.NOT_UNDERSTOOD)]
        if (
            verdicts[0][1] and bare.isdecimal() and len(bare) > self.decimals > 0
        ):  # its point may be too faint
            value, fault = self._verdict(sign, bare[: -self.decimals], bare[-self.decimals :])
            verdicts += [] if fault else [(value, verdicts[0][1])]
        return sorted(verdicts, key=lambda verdict: reasons.TOO_MANY_DECIMALS.within(verdict[1]))

    def _verdict(self, sign: str, whole: str, fraction: str) -> Verdict:
        whole, fraction = re.sub(r"\D", "", whole).lstrip("0") or "0", fraction.rstrip("0")
        value = f"{whole}.{fraction.ljust(self.decimals, '0')}".removesuffix(".")
        value = sign + value if Decimal(value) else value
        if len(fraction) > self.decimals:
            return value, reasons.TOO_MANY_DECIMALS(allowed=self.decimals)
        return value, self.fault(value)

    def as_written(self, value: str) -> str:
        # With a fourth decimal, 1.250 cannot be taken for thousands.
        return f"{value}0" if self.decimals == 3 and self.most >= 1000 else value

    def parse(self, text: str) -> str:
        negative = self.signed and text.startswith(("-", "−"))
        plain = (text[1:].lstrip() if negative else text).replace("٫", ".").replace("٬", ",")
        if self.decimals >= 3 and re.fullmatch(r"[1-9]\d{0,2},\d{3}", plain):
            raise InputError(f'The comma in "{text}" may be a decimal point or not. Use "." or leave it out.')
        plain = re.sub(r"[,\s'’]", "", plain) if GROUPED.fullmatch(plain) else plain.replace(",", ".")
        if not re.fullmatch(r"\d{1,30}\.?\d{0,30}|\.\d{1,30}", plain):
            wanted = "a number" if self.signed else "a number of zero or more"
            raise InputError(f'"{text}" is not {wanted}. Type it like 1234.5, without a unit.')
        if self.decimals < 3 and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", plain):
            raise InputError(
                f'The point in "{text}" may mark thousands or decimals. Leave out what is not needed.'
            )
        if (amount := Decimal(plain)) > self.capacity:
            raise InputError(f'"{text}" does not fit the boxes. Type at most {self.capacity}.')
        if amount != Decimal(value := self.formatted(amount)):
            raise InputError(f'"{text}" has too many decimals. Type at most {self.decimals}.')
        return f"-{value}" if negative and amount else value

    def check(self, value: str) -> str:
        if Decimal(value) < self.least:
            return reasons.BELOW(least=str(self.least))
        return reasons.ABOVE(most=str(self.most)) if Decimal(value) > self.most else ""

    def invent(self, random: Random) -> str:
        return self.formatted(
            Decimal(random.randrange(self._steps.start, self._steps.stop)).scaleb(-self.decimals)
        )
