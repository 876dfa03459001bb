"""The field type `text`."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place
from formkit.errors import Problem
from formkit.fields import reasons
from formkit.fields.base import Question, Room
from formkit.fields.free_writing import likeliest_entry, likeliest_string, plain
from formkit.files import Json
from formkit.readings import ALTERED, BLANK, INK, UNTYPED, Decoded, Reading
from formkit.typed_text import folded, tidy

LINE_HEIGHT = 8
WIDTH = {
    "type": "number",
    "minimum": 1,
    "maximum": 400,
    "description": "In millimetres. By default all that there is room for.",
}
LATIN_SHARE = 0.9
"""A list with a smaller share of entries in Latin letters is for typists alone."""


class Text(Question):
    """A box for free handwriting. It is kept as a picture for someone to type, or read if it is Latin."""

    type_name = "text"
    properties: ClassVar[Json] = {
        "lines": {
            "type": "integer",
            "minimum": 1,
            "maximum": 20,
            "description": "How many lines of writing the box holds. By default 1.",
        },
        "width": WIDTH,
        "read": {
            "type": "boolean",
            "description": "Read one line of Latin script, and give it in capitals. By default true if it "
            "has a `list` in Latin script: the value is then the entry as the list spells it.",
        },
    }
    example: ClassVar[Json] = {"label": "Village"}
    value_type = "picture"
    sensitive = True
    stretches = True

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        """Its list's Latin entries, by their plain form."""
        entries: dict[str, list[str]] = {}
        for entry in sorted(self.known or ()):
            if (key := plain(entry)) and key.isascii():
                entries.setdefault(key, []).append(entry)
        return entries

    @cached_property
    def is_read(self) -> bool:
        latin = self.known and sum(map(len, self._entries.values())) >= LATIN_SHARE * len(self.known)
        return bool(self.settings.get("read", latin and self.settings.get("lines", 1) == 1))

    def problems(self) -> Iterator[Problem]:
        if self.is_read and self.settings.get("lines", 1) > 1:
            yield Problem(".read", 'only one line can be read. Leave out "read" or "lines".')
        elif self.is_read and self.known and not self._entries:
            yield Problem(".read", 'only Latin script can be read, and its list has none. Leave out "read".')

    def draw(self, room: Room) -> Drawing:
        width = self.settings.get("width", room.width)
        height = room.digit_box[1] + LINE_HEIGHT * (self.settings.get("lines", 1) - 1)
        return Drawing(width, height).add_box(Place("word" if self.is_read else "image", width, height))

    def expected(self) -> Collection[str]:
        return self._entries

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        if reading.odds.keys() <= {BLANK, INK, ALTERED}:
            written = reading.best == INK
            return Decoded("", reading.odds[reading.best], reading.doubt, blank=not written, picture=written)
        if self._entries:
            return likeliest_entry(reading, self._entries, self.settings["list"])

        def meanings(text: str) -> list[tuple[str, str]]:
            return [(word := " ".join(text.split()), self.fault(word))]

        return likeliest_string(reading, meanings, reasons.NOT_LATIN)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for entry in self.known or ():
            spellings.setdefault(folded(entry), []).append(entry)
        return spellings

    def parse(self, text: str) -> str:
        """An entry of its list is given as the list spells it."""
        spellings = self._spellings.get(folded(text), []) if self.known else []
        return spellings[0] if len(spellings) == 1 else tidy(text)

    def encode(self, value: str) -> list[str]:
        if self.is_read and value != UNTYPED:
            return [value.upper()]
        return [INK if value else BLANK]

    def fault(self, value: str) -> str:
        return "" if value == UNTYPED else super().fault(value)

    def invent(self, random: Random) -> str:
        if not self.is_read:
            return UNTYPED
        syllables = range(random.randint(2, 4))
        return "".join(random.choice("BDGHJKLMNPRSTV") + random.choice("AAEIOU") for _ in syllables)
