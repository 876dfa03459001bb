"""The field type `signature`."""

from collections.abc import Sequence
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place
from formkit.fields.base import Room
from formkit.fields.checkbox import YesOrNo
from formkit.fields.keys import millimetres
from formkit.fields.text import WIDTH
from formkit.files import Json
from formkit.readings import BLANK, INK, Decoded, Reading

USUAL_WIDTH, HEIGHT = 70, 16


class Signature(YesOrNo):
    """A box for a signature or a thumbprint: `yes` or `no`, with the picture."""

    type_name = "signature"
    properties: ClassVar[Json] = {
        "width": {**WIDTH, "description": "In millimetres. By default up to 70."},
        "height": millimetres(
            "Height", "In millimetres. By default 16. A thumbprint needs 15 or more.", 6, 100
        ),
    }
    example: ClassVar[Json] = {"label": "Signature or thumbprint"}
    sensitive = True
    stretches = True

    def draw(self, room: Room) -> Drawing:
        width = self.settings.get("width", room.width if room.in_table else min(USUAL_WIDTH, room.width))
        height = self.settings.get("height", room.digit_box[1] if room.in_table else HEIGHT - 3 * room.dense)
        return Drawing(width, height).add_box(Place("image", width, height))

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        signed = reading.best == INK
        value = "yes" if signed else "no"
        return Decoded(value, reading.odds[reading.best], reading.doubt, blank=not signed, picture=signed)

    def encode(self, value: str) -> list[str]:
        return [INK if value == "yes" else BLANK]
