"""The field type `checkbox`."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing, in_a_row, stacked
from formkit.fields.base import Question, Room
from formkit.fields.keys import MARKS
from formkit.fields.marks import BLACKED_OUT, LABEL_GAP, is_marked, mark_box, marks_legend, yes_or_no
from formkit.files import Json
from formkit.readings import BLANK, FILL, MARK, Decoded, Reading


class YesOrNo(Question):
    """A question whose value is never empty: left blank, it is `no`."""

    value_type = "boolean"

    def typed(self, text: str) -> str:
        return super().typed(text) or "no"

    def parse(self, text: str) -> str:
        return yes_or_no(text)

    def invent(self, random: Random) -> str:
        return random.choice(["yes", "no"])


class Checkbox(YesOrNo):
    """One box, read as `yes` or `no`."""

    type_name = "checkbox"
    properties: ClassVar[Json] = {"marks": MARKS}
    example: ClassVar[Json] = {"label": "Agrees to be called"}

    def draw(self, room: Room) -> Drawing:
        return mark_box(room)

    def labelled(self, room: Room) -> Drawing:
        if not room.captioned:
            return self.draw(room)
        beside = replace(room, width=room.width - room.mark_box - LABEL_GAP)
        label = self.style.text(self.label, beside.width, size=self.style.label_size, inline=True)
        words = stacked([label, self.hint(beside)], 0.2, rtl=self.style.rtl)
        return in_a_row([self.draw(room), words], LABEL_GAP, rtl=self.style.rtl)

    def asked(self, room: Room) -> Drawing:
        if room.dense and not room.in_row:
            return self.beside(self.draw(room), room)
        return self.numbered(self.labelled(self.past_number(room)), room)

    def legend(self) -> str:
        return marks_legend(self.marks)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        marked, confidence = is_marked(reading)
        doubt = reading.doubt or (BLACKED_OUT if reading.best == FILL else "")
        return Decoded("yes" if marked else "no", confidence, doubt, blank=not marked)

    def encode(self, value: str) -> list[str]:
        return [MARK if value == "yes" else BLANK]
