"""The field type `text`."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place
from formkit.fields.base import Question, Room
from formkit.files import Json
from formkit.readings import BLANK, INK, UNTYPED, Decoded, Reading

LINE_HEIGHT = 8
WIDTH = {
    "type": "number",
    "minimum": 1,
    "maximum": 400,
    "description": "In millimetres. By default all that there is room for.",
}


class Text(Question):
    """A box for free handwriting, which is kept as a picture for someone to type."""

    type_name = "text"
    properties: ClassVar[Json] = {
        "lines": {
            "type": "integer",
            "minimum": 1,
            "maximum": 20,
            "description": "How many lines of writing the box holds. By default 1.",
        },
        "width": WIDTH,
    }
    example: ClassVar[Json] = {"label": "Village"}
    value_type = "picture"
    sensitive = True
    stretches = True

    def draw(self, room: Room) -> Drawing:
        width = self.settings.get("width", room.width)
        height = room.digit_box[1] + LINE_HEIGHT * (self.settings.get("lines", 1) - 1)
        return Drawing(width, height).add_box(Place("image", width, height))

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        written = reading.best == INK
        return Decoded("", reading.odds[reading.best], reading.doubt, blank=not written, picture=written)

    def encode(self, value: str) -> list[str]:
        return [INK if value else BLANK]

    def fault(self, value: str) -> str:
        return "" if value == UNTYPED else super().fault(value)

    def invent(self, random: Random) -> str:
        return UNTYPED
