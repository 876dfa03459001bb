"""The field type `barcode`."""

from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place
from formkit.fields.base import Room
from formkit.fields.qr import Coded
from formkit.files import Json

SIDE = {"type": "number", "minimum": 1, "maximum": 200}


class Barcode(Coded):
    """A place for a sticker with a QR code or a barcode. The value is the code's text."""

    type_name = "barcode"
    properties: ClassVar[Json] = {
        "width": {**SIDE, "description": "In millimetres; leave room around the sticker. By default 50."},
        "height": {**SIDE, "description": "In millimetres. By default 28."},
    }
    example: ClassVar[Json] = {"label": "Sample sticker"}

    def draw(self, room: Room) -> Drawing:
        width, height = self.settings.get("width", 50), self.settings.get("height", 28)
        return Drawing(width, height).add_box(Place("code", width, height))

    def invent(self, random: Random) -> str:
        return f"S{random.randrange(10**7):07}"
