"""What all field types that are written one digit to a box have in common."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from formkit.drawing.shapes import Drawing, Place, in_a_row, stacked
from formkit.drawing.style import BOLD, Label
from formkit.errors import InputError
from formkit.fields.base import Question, Room, ValueType
from formkit.fields.likeliest import EMPTY, likeliest
from formkit.readings import BLANK, Decoded, Reading

GAP_INSIDE = "there is a gap inside the number"
GROUP_GAP, SEPARATOR_GAP = 1.4, 3.0
NUMERALS_KEY = {"numerals": {"$ref": "#/$defs/numerals", "description": "By default the form's."}}


class Part(NamedTuple):
    """Boxes that stand together, such as a date's month."""

    boxes: int
    caption: Label = ""
    before: str = ""
    """A separator that is printed before the boxes."""


class DigitBoxes(Question):
    """A subclass gives `parts` and `invent`. By default a value is its parts, joined by their separators."""

    value_type: ValueType = "identifier"

    @abstractmethod
    def parts(self) -> list[Part]:
        """From left to right, also on a right-to-left page."""

    def unit(self) -> Label:
        """Printed after the boxes."""
        return ""

    def join(self, written: list[str]) -> str:
        """The value. Each part has one character for each box, a space for an empty one."""
        return "".join(
            part.before + digits.replace(EMPTY, "") for part, digits in zip(self._parts, written, strict=True)
        )

    def split(self, value: str) -> list[str]:
        """Each part's digits: the reverse of `join`."""
        return re.split(r"\D+", value)

    def misplaced(self, written: list[str]) -> str:
        """What is wrong with how the digits stand in their boxes, whatever their value."""
        if any(digits.isspace() for digits in written):
            return "a part of it is empty"
        return GAP_INSIDE if any(EMPTY in digits.strip() for digits in written) else ""

    def parse(self, text: str) -> str:
        runs = re.split(r"[^\w?]+", text)
        if len(runs) == 1 and len(text) == self._spans[-1][1]:
            runs = self.in_parts(text)
        fits = [run.isdecimal() and len(run) <= p.boxes for run, p in zip(runs, self._parts, strict=False)]
        if len(runs) != len(self._parts) or not all(fits):
            shape = "".join(part.before + "0" * part.boxes for part in self._parts)
            raise InputError(f'"{text}" does not fit the boxes. Type it as on the form: {shape}.')
        return self.join([run.rjust(part.boxes) for run, part in zip(runs, self._parts, strict=True)])

    @cached_property
    def _parts(self) -> list[Part]:
        return self.parts()

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return list(pairwise(accumulate((part.boxes for part in self._parts), initial=0)))

    def in_parts(self, boxes: str) -> list[str]:
        return [boxes[start:end] for start, end in self._spans]

    def _judge(self, boxes: str) -> tuple[str, str]:
        if boxes.isspace():
            return "", ""
        written = self.in_parts(boxes)
        value = self.join(written)
        return value, self.misplaced(written) or self.fault(value)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        return likeliest(readings, self._judge)

    def encode(self, value: str) -> list[str]:
        runs = [*self.split(value), *[""] * len(self._parts)] if value else [""] * len(self._parts)
        boxes = "".join(run.rjust(p.boxes)[-p.boxes :] for run, p in zip(runs, self._parts, strict=False))
        return [char if char.isdigit() else BLANK for char in boxes]

    def _starts(self, room: Room) -> list[float]:
        """Where each part's first box begins, and then where the last part ends."""
        starts, x = [], 0.0
        for index, part in enumerate(self._parts):
            x += SEPARATOR_GAP if part.before else GROUP_GAP if index else 0
            starts.append(x)
            x += part.boxes * room.box_width
        return [*starts, x]

    def draw(self, room: Room) -> Drawing:
        width, height = room.digit_box
        *starts, end = self._starts(room)
        boxes = Drawing(end, height)
        for part, start in zip(self._parts, starts, strict=True):
            separator = self.style.text(part.before, size=13 if part.before == "." else 10, weight=BOLD)
            sink = height / 4 if part.before == "." else 0
            boxes.add_within(separator, start - SEPARATOR_GAP, sink, SEPARATOR_GAP, height)
            for index in range(part.boxes):
                boxes.add_box(Place("digit", width, height, numerals=self.numerals), start + index * width)
        return boxes

    def captions(self, room: Room) -> Drawing:
        *starts, end = self._starts(room)
        captions = Drawing(end, 0)
        for part, start in zip(self._parts, starts, strict=True):
            width = part.boxes * room.box_width
            caption = self.style.text(part.caption, width, size=6.8, align="centre", inline=True)
            captions.add(caption, start + (width - caption.width) / 2)
            captions.height = max(captions.height, caption.height)
        return captions

    def heading(self, room: Room) -> Drawing:
        unit = self.style.text(self.unit(), room.width, size=6.8, align="centre", inline=True)
        return stacked([unit, self.captions(room)], 0, rtl=False, align="centre")

    def labelled(self, room: Room) -> Drawing:
        rtl, boxes = self.style.rtl, self.draw(room)
        if self.unit():
            unit = self.style.text(self.unit(), room.width - boxes.width - 2, size=9, inline=True)
            boxes = in_a_row([boxes, unit], 2, rtl=rtl)
        answer = stacked([boxes, self.captions(room)], 0.6, rtl=rtl)
        return stacked([self.caption(room), answer], 1.2, rtl=rtl)
