"""Digit boxes that may have boxes to tick beside them, such as a minus or am and pm."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, TypeVar

from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import Drawing, in_a_row
from formkit.fields import reasons
from formkit.fields.base import Room
from formkit.fields.choice import Choice
from formkit.fields.digit_boxes import DigitBoxes
from formkit.fields.free_writing import likeliest_string
from formkit.fields.likeliest import Verdict, likeliest
from formkit.readings import Decoded, Reading

GAP = 1.4
Item = TypeVar("Item")


class TickedDigits(DigitBoxes):
    ticks_first: ClassVar[bool] = False

    @abstractmethod
    def tick_names(self) -> tuple[str, ...]:
        """The phrases that caption the boxes to tick. With none, these are plain digit boxes."""

    @abstractmethod
    def with_tick(self, written: str, tick: str) -> tuple[str, str]:
        """The value of the digits and the tick, which may be "", and why they do not go together."""

    @abstractmethod
    def without_tick(self, value: str) -> tuple[str, str]:
        """What is written and what is ticked for a value."""

    @cached_property
    def _ticks(self) -> Choice | None:
        options = [{"value": name, "label": phrase(name, self.style.languages)} for name in self.tick_names()]
        return Choice({"options": options}, self.style) if options else None

    def _in_order(self, digits: list[Item], ticks: list[Item]) -> list[Item]:
        return ticks + digits if self.ticks_first else digits + ticks

    def draw(self, room: Room) -> Drawing:
        if not self._ticks:
            return super().draw(room)
        ticks = self._ticks.draw(_as_columns(room))
        return in_a_row(self._in_order([super().draw(room)], [ticks]), GAP, rtl=False)

    def captions(self, room: Room) -> Drawing:
        if not self._ticks:
            return super().captions(room)
        ticks = self._ticks.heading(_as_columns(room))
        return in_a_row(self._in_order([super().captions(room)], [ticks]), GAP, rtl=False)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        if not self._ticks:
            return super().decode(readings)
        count = len(self._ticks.options)
        ticked = self._ticks.decode(readings[:count] if self.ticks_first else readings[-count:])

        def judge(boxes: str) -> tuple[str, str]:
            if boxes.isspace():
                return "", ""
            parts = self.in_parts(boxes)
            value, clash = self.with_tick(self.join(parts), ticked.value)
            return value, self.misplaced(parts) or clash or self.fault(value)

        def meanings(text: str) -> list[Verdict]:
            written, fault = self.meanings(text)[0]
            value, clash = self.with_tick(written, ticked.value)
            return [(value, fault if fault == reasons.NOT_A_TIME else clash or self.fault(value))]

        digits = readings[count:] if self.ticks_first else readings[:-count]
        decoded = likeliest_string(digits[0], meanings) if self.free else likeliest(digits, judge)
        if ticked.value and not decoded.value:
            decoded = decoded._replace(doubt=decoded.doubt or reasons.ONLY_TICKED)
        confidence = decoded.confidence * ticked.confidence
        return decoded._replace(confidence=confidence, doubt=ticked.doubt or decoded.doubt)

    def encode(self, value: str) -> list[str]:
        if not self._ticks:
            return super().encode(value)
        written, tick = self.without_tick(value) if value else ("", "")
        return self._in_order(super().encode(written), self._ticks.encode(tick))


def _as_columns(room: Room) -> Room:
    """In which a choice is bare boxes, as narrow as their captions allow."""
    return replace(room, in_table=True, width=0)
