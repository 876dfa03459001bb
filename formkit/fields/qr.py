"""The field type `qr`, and what it shares with `barcode`."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing
from formkit.errors import Problem
from formkit.fields.base import Piece, Question, Room
from formkit.files import Json
from formkit.readings import Decoded, Reading


class Coded(Question):
    """A question whose one cell is a printed code, and whose value is that code's text."""

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        value = reading.best
        return Decoded(value, reading.odds[value], reading.doubt or self.fault(value), blank=not value)

    def encode(self, value: str) -> list[str]:
        return [value]


class Qr(Coded):
    """A value that is given when printing, such as a district, and travels in each page's QR code."""

    type_name = "qr"
    example: ClassVar[Json] = {"label": "District"}
    fits_in_table = False
    fits_in_row = False
    given_at_printing = True

    def problems(self) -> Iterator[Problem]:
        if self.sensitive:
            yield Problem(
                ".sensitive",
                "anyone can read a QR code, so nothing personal goes into one. "
                'Make it a "text" or "digits" field, which --batch can print too.',
            )

    def draw(self, room: Room) -> Drawing:
        return Drawing(0, 0)

    def pieces(self, room: Room) -> list[Piece]:
        return []  # the page prints the code, and the value beside it

    def invent(self, random: Random) -> str:
        return f"{self.name[:8]}-{random.randint(1, 9)}"
