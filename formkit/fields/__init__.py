"""The public field-type interface. Built-in types use it exactly as outside ones do."""

from formkit.drawing.shapes import Drawing, Place
from formkit.errors import InputError, Problem
from formkit.fields.base import Field, KeyEntry, Piece, Question, Room, Slot
from formkit.fields.codes import WrittenCodes
from formkit.fields.digit_boxes import DigitBoxes, Part
from formkit.fields.registry import field_types, register
from formkit.readings import Decoded, Reading

__all__ = [
    "Decoded", "DigitBoxes", "Drawing", "Field", "InputError", "KeyEntry", "Part", "Piece", "Place",
    "Problem", "Question", "Reading", "Room", "Slot", "WrittenCodes", "field_types", "register",
]  # fmt: skip
