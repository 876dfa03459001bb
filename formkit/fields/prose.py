"""The field types that print words, or nothing, and yield no value."""

from dataclasses import replace
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Rect, stacked
from formkit.drawing.style import BOLD, Label
from formkit.fields.base import Field, Piece, Room
from formkit.fields.room import Words
from formkit.files import Json

LONG_NOTE, LONG_DENSE_NOTE = 120, 40
"""Millimetres. A taller note may break between any two lines."""


class Heading(Field):
    """The title of a section. It stays on the page of what follows it."""

    type_name = "heading"
    required: ClassVar[tuple[str, ...]] = ("label",)
    example: ClassVar[Json] = {"label": "Water and sanitation"}
    needs_name = False

    def pieces(self, room: Room) -> list[Piece]:
        return [heading_of(self, self.label, room)]


def heading_of(field: Field, label: Label, room: Room) -> Piece:
    style, inside = field.style, replace(room, width=room.width - 5, number_width=0)
    beside = field.past_number(inside)
    title = style.text(label, beside.width, size=style.label_size + 1, weight=BOLD, inline=True)
    words = field.numbered(stacked([title, field.hint(beside)], 0, rtl=style.rtl), inside)
    padding, above = (0.7, 0.8) if room.dense else (1, 0)
    height = words.height + 2 * padding
    band = Drawing(max(room.width, words.width + 5), above + height, style.rtl)
    band.add(Rect(band.width, height, line=0, fill=0.86 if room.dense else 0.9), 0, above)
    band.add(Rect(1.2, height, line=0, fill=0), 0, above)
    return Piece(band.add(words, 3.2, above + padding), keep_with_next=True)


class Note(Field):
    """A paragraph of instructions, or a statement to be read out."""

    type_name = "note"
    required = ("label",)
    example: ClassVar[Json] = {"label": "Read out: taking part is voluntary, and you may stop at any time."}
    needs_name = False
    fits_in_row = True

    def pieces(self, room: Room) -> list[Piece]:
        style, own = self.style, self.words(room)
        when = self.hint(replace(room, words={self: Words(before=own.before)}))
        hint = self.hint(replace(room, words={self: own._replace(before="")}))
        words = style.text(self.label, room.width, size=8 if room.dense else 9, inline=room.dense)
        if words.height < (LONG_DENSE_NOTE if room.dense else LONG_NOTE) or room.in_row:
            small = [when, words, hint] if room.dense else [words, self.hint(room)]
            return [Piece(stacked(small, 0.2, rtl=style.rtl))]
        lines = [when, *(line for line, _, _ in words.parts if isinstance(line, Drawing)), hint]
        return [Piece(line, joined=index > 0, keep_with_next=not index) for index, line in enumerate(lines)]


class PageBreak(Field):
    """Starts a new page."""

    type_name = "page_break"
    needs_name = False

    def pieces(self, room: Room) -> list[Piece]:
        return [Piece(Drawing(0, 0), new_page=True)]
