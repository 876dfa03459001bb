"""How a field's number, label and small print are set, and where a question's answer stands among them."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

from formkit.drawing.mark_samples import meanings
from formkit.drawing.shapes import Align, Drawing, Picture, Place, Stroke, TextLine, flowed, stacked
from formkit.drawing.style import BOLD, REGULAR, Label, Style
from formkit.fields.room import Room, Words
from formkit.files import Json

NUMBER_GAP, BESIDE_GAP = 1.6, 2.0
LABEL_SHARE = 0.42
"""Of a line, what a long label keeps when its answer stands beside it."""

LEAST_FOR_WRITING = 56.0
"""Millimetres. A shorter box is too short for a name, so it goes below its label."""

LONG_CONDITION = 70
"""Characters. In bold, or squeezed beside the answer, a longer one would drown its question."""

HAIRLINE_GREY = 0.7


class Captioned:
    """The part of every field that prints its words."""

    settings: Json
    style: Style
    label: Label
    number: str
    """Printed before the label. A numbered form fills it in."""

    def words(self, room: Room) -> Words:
        own = Words(self.label, self.settings.get("skip_note", ""), self.settings.get("hint", ""))
        return room.words.get(self, own)

    def hint(self, room: Room, align: Literal["start", "centre"] = "start") -> Drawing:
        """The small print under the label: when to skip the field, its `hint`, and its own marks."""
        words, size = self.words(room), 6.5 if room.in_table else 7 if room.dense else 7.8
        text = partial(self.style.text, width=room.width, size=size, align=align, inline=True)
        is_short = len(self.style.first_wording(words.before)) <= LONG_CONDITION
        lines = [
            text(words.before, weight=BOLD if room.dense and is_short and not room.in_table else REGULAR)
        ]
        lines += [text(words.hint), text(words.key), text(words.after if room.in_table else "")]
        if own_marks := meanings(self.settings.get("marks", {}), self.style, size):
            lines.append(flowed(own_marks, room.width, (3, 0.6), rtl=self.style.rtl))
        return stacked(lines, 0, rtl=self.style.rtl, align=align)

    def caption(self, room: Room, label: Label | None = None, weight: int = BOLD) -> Drawing:
        """The number, the label and the hint."""
        if not room.captioned:
            return Drawing(0, 0)
        style, inside = self.style, self.past_number(room)
        label = self.words(room).label if label is None else label
        title = style.text(label, inside.width, size=style.label_size, weight=weight, inline=True)
        return self.numbered(stacked([title, self.hint(inside)], 0.2, rtl=style.rtl), room)

    @property
    def shown_number(self) -> str:
        return self.style.numeral(self.number) if self.number.isdecimal() else self.number

    @property
    def column_label(self) -> Label:
        """The label after any number, which a table's heading has no margin for."""
        if not self.number:
            return self.label
        if isinstance(self.label, str):
            return f"{self.shown_number} {self.label}"
        first = self.style.first_wording(self.label)
        return {
            code: f"{self.shown_number} {text}" if text == first else text
            for code, text in self.label.items()
        }

    def _printed_number(self) -> Drawing:
        number = self.shown_number
        return self.style.text(number, size=self.style.label_size - (len(number) > 4), weight=BOLD)

    def number_width(self) -> float:
        return self._printed_number().width + NUMBER_GAP if self.number else 0

    def past_number(self, room: Room) -> Room:
        """What is left beside the margin for question numbers."""
        return replace(room, width=room.width - max(room.number_width, self.number_width()), number_width=0)

    def numbered(self, words: Drawing, room: Room) -> Drawing:
        if not (indent := room.width - self.past_number(room).width):
            return words
        number = self._printed_number()
        whole = Drawing(indent + words.width, max(words.height, number.height), self.style.rtl)
        baselines = [
            next((y for s, _, y in d.shapes() if isinstance(s, TextLine)), 0) for d in (words, number)
        ]
        return whole.add(number, 0, max(0, baselines[0] - baselines[1])).add(words, indent)


class Asked(Captioned, ABC):
    """The part of every question that puts its words and its boxes together."""

    stretches: ClassVar[bool] = False
    """Whether, in a table, the column takes the width that the others leave."""

    @abstractmethod
    def draw(self, room: Room) -> Drawing:
        """The boxes, without the label, with the cells in writing order."""

    def labelled(self, room: Room) -> Drawing:
        return stacked([self.caption(room), self.draw(room)], 1.2, rtl=self.style.rtl)

    def answer(self, room: Room) -> Drawing:
        """The boxes with their unit and captions, but without the label."""
        return self.labelled(replace(room, captioned=False))

    def beside(self, answer: Drawing, room: Room) -> Drawing:
        """The label, and the answer at the end of its line. A long hint runs on below them both."""
        line, words = self._beside(answer, room), self.words(room)
        if room.in_row or not (words.hint or words.before) or line.height <= answer.height:
            return line
        inside, rtl = self.past_number(room), self.style.rtl
        is_long = len(self.style.first_wording(words.before)) > LONG_CONDITION
        moved = Words(hint=words.hint, before=words.before if is_long else "")
        kept = words._replace(hint="", before="" if is_long else words.before)
        small, indent = self.hint(replace(inside, words={self: moved})), room.width - inside.width
        below = Drawing(indent + small.width, small.height, rtl).add(small, indent)
        short = self._beside(answer, replace(room, words={self: kept}))
        return min(line, stacked([short, below], 0.5, rtl=rtl), key=lambda each: each.height)

    def _beside(self, answer: Drawing, room: Room) -> Drawing:
        """In a row, the answer follows the label at once."""
        beside = replace(room, width=room.width - answer.width - BESIDE_GAP)
        words = self.caption(beside, weight=REGULAR if room.dense and not room.in_row else BOLD)
        needed = words.width + BESIDE_GAP + answer.width
        width = needed if room.in_row else max(needed, room.width)
        line = Drawing(width, max(words.height, answer.height), self.style.rtl)
        first_box = next((y + s.height / 2 for s, _, y in answer.shapes() if isinstance(s, Place)), 0)
        line.add(words, 0, max(0, min(first_box - words.height / 2, line.height - words.height)))
        return line.add_within(answer, 0, 0, width, line.height, "end")

    def _above(self, room: Room) -> Drawing:
        if not (room.dense or room.number_width or self.number):
            return self.labelled(room)
        inside, rtl = self.past_number(room), self.style.rtl
        answer = self.answer(inside)
        indent = max(0, min(room.width - inside.width, room.width - answer.width))
        words = self.caption(room, weight=REGULAR if room.dense and not room.in_row else BOLD)
        below = Drawing(indent + answer.width, answer.height, rtl).add(answer, indent)
        return stacked([words, below], 0.8 if room.dense else 1.2, rtl=rtl)

    def asked(self, room: Room) -> Drawing:
        """The label above the answer or, where that is wanted and is lower, beside it."""
        above, place = self._above(room), self.settings.get("label_at")
        if place == "above" or not (place or room.dense) or self.settings.get("lines", 1) > 1:
            return above
        inside = self.past_number(room).width
        label_width = self.caption(room).width - (room.width - inside)
        for_label = min(label_width + 0.1, LABEL_SHARE * inside)
        if self.stretches and not room.in_row:  # boxes of one length look tidier
            for_label = max(for_label, min(LABEL_SHARE * inside, inside - LEAST_FOR_WRITING - BESIDE_GAP))
        offered = inside - for_label - BESIDE_GAP
        if (
            self.stretches
            and not (place or room.in_row)
            and offered < self.settings.get("width", LEAST_FOR_WRITING) - 0.01
        ):
            return above
        answer = self.answer(replace(room, width=offered, number_width=0))
        line = self.beside(answer, room)
        # A list of options that is squeezed beside its label is harder to read, so it must save more.
        saving = (
            above.height
            - line.height
            - 0.3 * max(0, answer.height - 2 * room.mark_box) * (not self.stretches)
        )
        return line if line.width <= room.width + 0.01 and (place or saving > 0) else above

    def finished(self, asked: Drawing, room: Room) -> Drawing:
        """With where to go next and, on a dense form, a rule below."""
        rtl = self.style.rtl
        align: Align = "end" if room.dense and not room.in_row else "start"
        go_to = self.style.text(
            self.words(room).after, room.width, size=7.5, weight=BOLD, align=align, inline=True
        )
        if room.dense and not room.in_row:
            whole = Drawing(max(room.width, asked.width), asked.height + room.gap, rtl).add(asked)
            if go_to.height:
                top = _lowest_at_end(asked, room.width - go_to.width - 2 * BESIDE_GAP) + 0.5
                whole.add_within(go_to, 0, top, room.width, go_to.height, "end")
                whole.height = max(whole.height, top + go_to.height + room.gap / 2)
            return whole.add(Stroke(((0, 0), (room.width, 0)), grey=HAIRLINE_GREY), 0, whole.height)
        if not go_to.height:
            return asked
        indent = max(0, min(room.number_width, room.width - go_to.width))
        return stacked(
            [asked, Drawing(indent + go_to.width, go_to.height, rtl).add(go_to, indent)], 1, rtl=rtl
        )


def _lowest_at_end(drawing: Drawing, beyond: float) -> float:
    """How far down the drawing reaches, counting only its boxes and the words beyond a point of the line."""
    lowest = 0.0
    for shape, x, y in drawing.shapes():
        if isinstance(shape, Place | Picture):
            lowest = max(lowest, y + shape.height)
        elif isinstance(shape, TextLine):
            end = drawing.width - x if drawing.rtl else x + shape.width * shape.size
            lowest = max(lowest, (y + 0.3 * shape.size) * (end > beyond))
    return lowest
