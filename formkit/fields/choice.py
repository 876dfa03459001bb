"""The field type `choice`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import Drawing, Place, centred, flowed, in_a_row, stacked
from formkit.drawing.style import Label, all_wordings, ascii_digits, folded
from formkit.errors import InputError, Problem, suggest
from formkit.fields.base import Piece, Question, Room, Slot
from formkit.fields.keys import MARKS
from formkit.fields.marks import BLACKED_OUT, BUBBLE_GAP, LABEL_GAP, bubble, is_marked, mark_box, marks_legend
from formkit.fields.text import Text
from formkit.files import Json
from formkit.readings import BLANK, FILL, MARK, Decoded, Reading, first_doubt
from formkit.reasons import Reason

OPTION_VALUE = {
    "type": "string",
    "minLength": 1,
    "maxLength": 64,
    "not": {"pattern": r"\s"},
    "fix": 'An option\'s value has no spaces. Write {"value": "twice_a_week", "label": "Twice a week"}.',
}
OPTION_KEYS: Json = {
    "options": {
        "type": "array",
        "minItems": 1,
        "maxItems": 200,
        "description": 'Each is a value, or `{"value", "label"}`. Values have no spaces.',
        "items": {
            "if": {"type": "object"},
            "then": {
                "properties": {"value": OPTION_VALUE, "label": {"$ref": "#/$defs/label"}},
                "required": ["value"],
                "additionalProperties": False,
            },
            "else": OPTION_VALUE,
        },
    },
    "multiple": {"type": "boolean", "description": "Allow several options. By default false."},
    "shape": {"enum": ["box", "bubble"], "description": "Boxes are ticked, bubbles filled. By default box."},
    "marks": MARKS,
}
OTHER = "other"
SEVERAL = Reason("several_options", "several options are marked where one is asked for")
MIN_COLUMN = 8.5
SURE_OF_STYLE = 0.9


class Choice(Question):
    """One or several of a list of options. Several values are joined by a space."""

    type_name = "choice"
    properties: ClassVar[Json] = {
        **OPTION_KEYS,
        "other": {
            "if": {"type": "boolean"},
            "else": {"$ref": "#/$defs/label"},
            "description": "True, or a label: adds the option `other`, and a text field `NAME_other`.",
        },
    }
    required = ("options",)
    example: ClassVar[Json] = {"label": "Drinking water", "options": ["tap", "well", "river"], "other": True}
    value_type = "options"

    @cached_property
    def options(self) -> list[tuple[str, Label]]:
        given = [o if isinstance(o, dict) else {"value": o} for o in self.settings["options"]]
        if other := self.settings.get("other"):
            given.append(
                {"value": OTHER, "label": phrase("other", self.style.languages) if other is True else other}
            )
        return [(o["value"], o.get("label", o["value"].replace("_", " "))) for o in given]

    @cached_property
    def other(self) -> Text | None:
        """The box in which "other" is spelled out."""
        if not self.settings.get("other"):
            return None
        settings = {"name": f"{self.name}_{OTHER}", "label": self.options[-1][1], "skip_note": ""}
        return Text({**settings, "relevant": f'selected(${{{self.name}}}, "{OTHER}")'}, self.style)

    @property
    def multiple(self) -> bool:
        return bool(self.settings.get("multiple"))

    @property
    def bubbles(self) -> bool:
        return self.settings.get("shape") == "bubble"

    @cached_property
    def lettered(self) -> bool:
        """Whether the options are single letters, which are printed inside their bubbles."""
        return self.bubbles and all(isinstance(label, str) and len(label) == 1 for _, label in self.options)

    def problems(self) -> Iterator[Problem]:
        values = [value for value, _ in self.options]
        for index, value in enumerate(values):
            if value in values[:index]:
                path = f".options[{index}]" if index < len(self.settings["options"]) else ".other"
                yield Problem(path, f'"{value}" is an option already. Rename or remove one.')

    def slots(self) -> list[Slot]:
        return super().slots() + (self.other.slots() if self.other else [])

    def places(self) -> list[Place]:
        """Without setting the labels, for which an adopted form needs no font."""
        return [Place("mark", 0, 0, value) for value, _ in self.options]

    def _boxes(self, room: Room) -> list[Drawing]:
        if not self.bubbles:
            return [mark_box(room, value) for value, _ in self.options]
        return [bubble(room, self.style, v, str(label) if self.lettered else "") for v, label in self.options]

    def _captions(self, room: Room) -> list[Drawing]:
        if self.lettered:
            return [
                centred(self.style.text(label, size=7), room.mark_box + BUBBLE_GAP)
                for _, label in self.options
            ]
        share = room.width / len(self.options) - 1.6
        captions = [self.style.text(label, share, size=7, align="centre") for _, label in self.options]
        widths = [max(caption.width + 1.6, MIN_COLUMN) for caption in captions]
        spare = room.width - sum(widths)
        if len(widths) * max(widths) <= room.width + 0.01:
            widths, spare = [room.width / len(widths)] * len(widths), 0
        return [centred(c, w + max(spare, 0) / len(widths)) for c, w in zip(captions, widths, strict=True)]

    def heading(self, room: Room) -> Drawing:
        return in_a_row(self._captions(room), 0, rtl=self.style.rtl)

    def draw(self, room: Room) -> Drawing:
        rtl, boxes = self.style.rtl, self._boxes(room)
        if room.in_table:
            columns = [centred(box, c.width) for box, c in zip(boxes, self._captions(room), strict=True)]
            return in_a_row(columns, 0, rtl=rtl)
        if self.lettered:
            return flowed(boxes, room.width, (BUBBLE_GAP, BUBBLE_GAP), rtl=rtl)
        beside = room.width - room.mark_box - LABEL_GAP
        options = [
            in_a_row([box, self.style.text(label, beside, inline=True)], LABEL_GAP, rtl=rtl)
            for box, (_, label) in zip(boxes, self.options, strict=True)
        ]
        return flowed(options, room.width, (6.5, 2.6), rtl=rtl)

    def pieces(self, room: Room) -> list[Piece]:
        if not self.other:
            return super().pieces(room)
        rtl = self.style.rtl
        label = self.style.text(self.other.label, room.width / 3, size=8, inline=True)
        box = self.other.draw(replace(room, width=min(room.width - label.width - LABEL_GAP, 110)))
        spelled_out = in_a_row([label, box.named(self.other.name)], LABEL_GAP, rtl=rtl)
        return [Piece(stacked([self.labelled(room).named(self.name), spelled_out], 2.4, rtl=rtl))]

    def legend(self) -> str:
        return marks_legend(self.marks)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        guesses = [is_marked(reading) for reading in readings]
        chosen = [index for index, (marked, _) in enumerate(guesses) if marked]
        fresh = [index for index in chosen if readings[index].best != FILL]
        confidence = prod(chance for _, chance in guesses)
        doubt = first_doubt(readings)
        if fresh != chosen and (fresh or not self.bubbles):
            sure = prod(readings[index].odds[readings[index].best] for index in chosen) > SURE_OF_STYLE
            cancelled = sure and fresh and not self.bubbles
            chosen = fresh if cancelled else chosen
            if not (cancelled and self.style.correction == "fill"):
                doubt = doubt or BLACKED_OUT
        value = " ".join(self.options[index][0] for index in chosen)
        return Decoded(value, confidence, doubt or self.fault(value), blank=not chosen)

    def encode(self, value: str) -> list[str]:
        return [MARK if option in value.split() else BLANK for option, _ in self.options]

    @cached_property
    def _values(self) -> dict[str, str]:
        """By the text that typing them gives."""
        return {ascii_digits(value): value for value, _ in self.options}

    def _option(self, word: str) -> str | None:
        """The option with this value or, failing that, with this value or label in any letter case."""
        if word in self._values:
            return self._values[word]
        wanted = folded(word)
        found = [value for text, value in self._values.items() if folded(text) == wanted] or [
            value
            for value, label in self.options
            if any(folded(ascii_digits(wording)) == wanted for wording in all_wordings(label))
        ]
        if len(found) > 1:
            raise InputError(f'"{word}" names several options. Type one of: {", ".join(found)}.')
        return found[0] if found else None

    def parse(self, text: str) -> str:
        if self.multiple and self._values.keys() >= set(text.split()):
            items = text.split()
        else:  # a label may hold spaces, so each item is tried whole before it is split into words
            items = [text] if self._option(text) else re.split(r"\s*[,;،]\s*", text)
        chosen = set()
        for item in items:
            for word in [item] if self._option(item) else item.split():
                if (value := self._option(word)) is None:
                    raise InputError(f'"{word}" is not an option. {suggest(word, dict(self.options))}')
                chosen.add(value)
        return " ".join(value for value, _ in self.options if value in chosen)

    def check(self, value: str) -> str:
        return SEVERAL if " " in value and not self.multiple else ""

    def invent(self, random: Random) -> str:
        values = [value for value, _ in self.options]
        if self.multiple:
            return " ".join(value for value in values if random.random() < 0.4)
        return random.choice(values)
