"""The field types that print words, or nothing, and yield no value."""

from dataclasses import replace
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Rect, stacked
from formkit.drawing.style import BOLD
from formkit.fields.base import Field, Piece, Room
from formkit.files import Json


class Heading(Field):
    """The title of a section. It stays on the page of what follows it."""

    type_name = "heading"
    required: ClassVar[tuple[str, ...]] = ("label",)
    example: ClassVar[Json] = {"label": "Water and sanitation"}
    needs_name = False

    def pieces(self, room: Room) -> list[Piece]:
        rtl, inside = self.style.rtl, replace(room, width=room.width - 5)
        title = self.style.text(self.label, inside.width, size=10.5, weight=BOLD, inline=True)
        words = stacked([title, self.hint(inside)], 0, rtl=rtl)
        band = Drawing(max(room.width, words.width + 5), words.height + 2, rtl)
        band.add(Rect(band.width, band.height, line=0, fill=0.9)).add(Rect(1.2, band.height, line=0, fill=0))
        return [Piece(band.add(words, 3.2, 1), keep_with_next=True)]


class Note(Field):
    """A paragraph of instructions, or a statement to be read out."""

    type_name = "note"
    required = ("label",)
    example: ClassVar[Json] = {"label": "Read out: taking part is voluntary, and you may stop at any time."}
    needs_name = False
    fits_in_row = True

    def pieces(self, room: Room) -> list[Piece]:
        words = self.style.text(self.label, room.width, size=9)
        return [Piece(stacked([words, self.hint(room)], 0.2, rtl=self.style.rtl))]


class PageBreak(Field):
    """Starts a new page."""

    type_name = "page_break"
    needs_name = False

    def pieces(self, room: Room) -> list[Piece]:
        return [Piece(Drawing(0, 0), new_page=True)]
