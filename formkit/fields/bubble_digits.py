"""The field type `bubble_digits`."""

from collections.abc import Sequence
from math import prod
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place
from formkit.fields import reasons
from formkit.fields.base import Room
from formkit.fields.digit_boxes import FREE_KEYS
from formkit.fields.digits import Digits
from formkit.fields.marks import bubble, is_marked
from formkit.fields.patterns import DIGITS
from formkit.files import Json
from formkit.readings import BLANK, MARK, VOID, Decoded, Reading, first_doubt

ROW_GAP = 0.7
CELLS = 1 + len(DIGITS)
CONTRADICTS = 0.9


class BubbleDigits(Digits):
    """An id whose digits are written in boxes and filled in below. Each is a check on the other."""

    type_name = "bubble_digits"
    properties: ClassVar[Json] = {
        key: schema for key, schema in Digits.properties.items() if key not in FREE_KEYS
    }
    example: ClassVar[Json] = {"label": "Roll number", "length": 6}

    def draw(self, room: Room) -> Drawing:
        boxes, pitch = super().draw(room), room.mark_box + ROW_GAP
        grid = Drawing(boxes.width, boxes.height + 1.5 + len(DIGITS) * pitch - ROW_GAP)
        for place, x, _ in boxes.shapes():
            if isinstance(place, Place):
                grid.add_box(place, x)
                for row, digit in enumerate(DIGITS):
                    choice = bubble(room, self.style, digit, self.style.numeral(digit, self.numerals))
                    grid.add(choice, x + (place.width - choice.width) / 2, boxes.height + 1.5 + row * pitch)
        return grid

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        columns = [
            _column(readings[at], readings[at + 1 : at + CELLS]) for at in range(0, len(readings), CELLS)
        ]
        decoded = super().decode([reading for reading, _ in columns])
        confidence = prod(chance for _, chance in columns)
        return decoded._replace(confidence=min(confidence, decoded.confidence))

    def encode(self, value: str) -> list[str]:
        return [
            symbol
            for written in super().encode(value)
            for symbol in (written, *(MARK if digit == written else BLANK for digit in DIGITS))
        ]


def _column(box: Reading, bubbles: Sequence[Reading]) -> tuple[Reading, float]:
    """One place of the number, as if it were a digit box, and how sure its bubbles are."""
    guesses = [is_marked(reading) for reading in bubbles]
    marked = [digit for digit, (filled, _) in zip(DIGITS, guesses, strict=True) if filled]
    digit, doubt = box.best if box.best in marked else next(iter(marked), BLANK), first_doubt(bubbles)
    if len(marked) > 1:
        doubt = doubt or reasons.SEVERAL_BUBBLES
    elif not marked and box.chance(BLANK, VOID) < 0.5:
        digit, doubt = box.best, doubt or "a digit is written, but its bubble is not filled"
    elif marked and box.best.isdigit() and box.best != digit and box.odds[box.best] > CONTRADICTS:
        doubt = doubt or reasons.BUBBLE_DIFFERS
    return Reading({digit: 1.0}, doubt), prod(chance for _, chance in guesses)
