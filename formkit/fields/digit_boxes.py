"""What all field types that are written in digits, in boxes or freely, have in common."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import ClassVar, NamedTuple

from formkit.drawing.shapes import Drawing, Place, in_a_row, stacked
from formkit.drawing.style import BOLD, Label
from formkit.errors import InputError
from formkit.fields import reasons
from formkit.fields.base import Question, Room, ValueType
from formkit.fields.free_writing import likeliest_string
from formkit.fields.likeliest import EMPTY, Verdict, likeliest
from formkit.readings import BLANK, Decoded, Reading

GROUP_GAP, SEPARATOR_GAP = 1.4, 3.0
NUMERALS_KEY = {"numerals": {"$ref": "#/$defs/numerals", "description": "By default the form's."}}
FREE_KEYS = {
    "writing": {
        "enum": ["boxes", "free"],
        "description": "With `free`, one open cell stands in place of the boxes. By default the form's.",
    },
    "width": {
        "type": "number",
        "minimum": 8,
        "maximum": 400,
        "description": "Of the open cell, in millimetres. By default what its longest value needs.",
    },
}
FREE_DIGIT, FREE_SIGN, FREE_MARGINS = 3.8, 2.2, 5.5
"""The millimetres that an open cell allows for each digit, each sign, and both its ends together."""


class Part(NamedTuple):
    """Boxes that stand together, such as a date's month."""

    boxes: int
    caption: Label = ""
    before: str = ""
    """A separator that is printed before the boxes."""


class DigitBoxes(Question):
    """A subclass gives `parts` and `invent`. By default a value is its parts, joined by their separators."""

    value_type: ValueType = "identifier"
    box_kind: ClassVar[str] = "digit"

    @cached_property
    def free(self) -> bool:
        """Whether it is written in one open cell. A type allows that by taking the key `writing`."""
        return "writing" in self.properties and self.settings.get("writing", self.style.writing) == "free"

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
            return reasons.PART_EMPTY
        return reasons.GAP_INSIDE if any(EMPTY in digits.strip() for digits in written) else ""

    def meanings(self, text: str) -> list[Verdict]:
        """Each value that the digits and signs in an open cell may stand for, the likeliest first."""
        try:
            value = self.parse(text)
        except InputError:
            return [("", reasons.NOT_UNDERSTOOD)]
        return [(value, self.fault(value))]

    def as_written(self, value: str) -> str:
        """What an open cell holds for a value."""
        return "".join(
            part.before + run.strip() for part, run in zip(self._parts, self.split(value), strict=False)
        )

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
        return likeliest_string(readings[0], self.meanings) if self.free else likeliest(readings, self._judge)

    def encode(self, value: str) -> list[str]:
        if self.free:
            return [value and self.as_written(value)]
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

    def signs(self) -> int:
        """How many points, commas and the like people may write in its open cell."""
        return len(self._parts) - 1

    def _open_width(self) -> float:
        needed = FREE_DIGIT * self._spans[-1][1] + FREE_SIGN * self.signs() + FREE_MARGINS
        return float(self.settings.get("width", needed))

    def draw(self, room: Room) -> Drawing:
        width, height = room.digit_box
        if self.free:
            width = self._open_width()
            return Drawing(width, height).add_box(Place("number", width, height, numerals=self.numerals))
        *starts, end = self._starts(room)
        boxes = Drawing(end, height)
        for part, start in zip(self._parts, starts, strict=True):
            separator = self.style.text(part.before, size=13 if part.before == "." else 10, weight=BOLD)
            sink = height / 4 if part.before == "." else 0
            boxes.add_within(separator, start - SEPARATOR_GAP, sink, SEPARATOR_GAP, height)
            for index in range(part.boxes):
                boxes.add_box(
                    Place(self.box_kind, width, height, numerals=self.numerals), start + index * width
                )
        return boxes

    def captions(self, room: Room) -> Drawing:
        if self.free:
            return self._open_caption()
        *starts, end = self._starts(room)
        captions = Drawing(end, 0)
        for part, start in zip(self._parts, starts, strict=True):
            width = part.boxes * room.box_width
            caption = self.style.text(part.caption, width, size=6.8, align="centre", inline=True)
            captions.add(caption, start + (width - caption.width) / 2)
            captions.height = max(captions.height, caption.height)
        return captions

    def _open_caption(self) -> Drawing:
        """Such as "day / month / year", which tells people the order."""
        wordings = [self.style.wordings(part.caption) for part in self._parts]
        lines = [
            " ".join(f"{part.before} {word}".strip() for part, word in zip(self._parts, words, strict=True))
            for words in zip(*wordings, strict=False)
        ]
        width = self._open_width()
        text = self.style.text("\n".join(lines), width, size=6.8, align="centre")
        return Drawing(width, text.height).add(text, (width - text.width) / 2)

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
