"""The field type `choice`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.drawing.pictures import picture_fault, picture_within
from formkit.drawing.shapes import Drawing, Place, in_a_row, stacked
from formkit.drawing.style import Label, all_wordings, ascii_digits, folded
from formkit.errors import InputError, Problem, suggest
from formkit.fields.base import KeyEntry, Piece, Question, Room, Slot
from formkit.fields.codes import WrittenCodes, codes_for
from formkit.fields.keys import MARKS, PICTURE_FILE, millimetres
from formkit.fields.marks import BLACKED_OUT, LABEL_GAP, bubble, is_marked, mark_box, marks_legend
from formkit.fields.options import Option, column_boxes, column_captions, listed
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
OPTION_EXTRAS: Json = {
    "picture": PICTURE_FILE,
    "code": {
        "type": "string",
        "pattern": "^[0-9]{1,12}$",
        "title": "Code",
        "description": "What people write for it, if the choice is coded.",
        "fix": "A code is made of the digits 0 to 9.",
    },
    "within": {"type": "string", "title": "Belongs to", "description": "The answer that it goes with."},
}
OPTION_KEYS: Json = {
    "options": {
        "type": "array",
        "minItems": 1,
        "maxItems": 50_000,
        "description": 'Each is a value, or `{"value", "label"}`. Values have no spaces.',
        "items": {
            "if": {"type": "object"},
            "then": {
                "properties": {"value": OPTION_VALUE, "label": {"$ref": "#/$defs/label"}, **OPTION_EXTRAS},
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
USUAL_ANSWERS = 5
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
        "option_columns": {
            "type": "integer",
            "minimum": 1,
            "maximum": 8,
            "title": "Columns of options",
            "description": "By default as many as suit the options.",
        },
        "picture_height": millimetres("Height of pictures", "In millimetres. By default 12.", 4, 80),
        "coded": {
            "type": "boolean",
            "title": "Write a code",
            "description": "People write a number from a key, in place of ticking. By default only for a "
            "long "
            "list, or one that depends on another answer.",
        },
        "code_key": {
            "enum": ["page", "sheet"],
            "title": "Place of the key",
            "description": "Below the question, or on a sheet at the end of the PDF. By default by its "
            "length.",
        },
        "answers": {
            "type": "integer",
            "minimum": 1,
            "maximum": 20,
            "title": "Codes to write",
            "description": "How many codes there is room for, if several options are allowed. By default 5.",
        },
        "within": {
            "type": "string",
            "title": "Depends on",
            "description": "The field whose answer narrows the options, as a province does the districts.",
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

    def _of_options(self, key: str) -> dict[str, str]:
        return {o["value"]: o[key] for o in self.settings["options"] if isinstance(o, dict) and key in o}

    @cached_property
    def pictures(self) -> dict[str, str]:
        return self._of_options("picture")

    @cached_property
    def parents(self) -> dict[str, str]:
        """For each option that has one, the answer to the field `within` that it goes with."""
        return self._of_options("within")

    @cached_property
    def code(self) -> WrittenCodes | None:
        """The layout writes `coded` into the template's spec wherever it chooses codes itself."""
        if not self.settings.get("coded"):
            return None
        codes = codes_for([value for value, _ in self.options], self._of_options("code"))
        answers = self.settings.get("answers", min(USUAL_ANSWERS, len(codes))) if self.multiple else 1
        return WrittenCodes(codes, self.style, int(answers))

    def key(self) -> Sequence[KeyEntry]:
        codes = self.code.codes if self.code else {}
        return [KeyEntry(codes[v], label, self.parents.get(v, "")) for v, label in self.options if codes]

    def problems(self) -> Iterator[Problem]:
        seen: set[str] = set()
        given = self._of_options("code")
        numbers = {int(value): value for value, _ in self.options if value.isdecimal()}
        for index, (value, _) in enumerate(self.options):
            path = f".options[{index}]" if index < len(self.settings["options"]) else ".other"
            if value in seen:
                yield Problem(path, f'"{value}" is an option already. Rename or remove one.')
            if value in given and (rival := numbers.setdefault(int(given[value]), value)) != value:
                yield Problem(f"{path}.code", f'{given[value]} stands for "{rival}" too. Give another code.')
            if value in self.pictures and (fault := picture_fault(self.style.folder / self.pictures[value])):
                yield Problem(f"{path}.picture", fault)
            seen.add(value)

    def slots(self) -> list[Slot]:
        return super().slots() + (self.other.slots() if self.other else [])

    def places(self) -> list[Place]:
        """Without setting the labels, for which an adopted form needs no font."""
        return super().places() if self.code else [Place("mark", 0, 0, value) for value, _ in self.options]

    def _printed(self, room: Room) -> list[Option]:
        height = self.settings.get("picture_height", 12)

        def option(value: str, label: Label) -> Option:
            letter = str(label) if self.lettered else ""
            box = bubble(room, self.style, value, letter) if self.bubbles else mark_box(room, value)
            file = self.pictures.get(value)
            picture = picture_within(self.style.folder / file, 2 * height, height) if file else None
            return Option(value, label, box, self.bubbles, bool(letter), picture)

        return [option(value, label) for value, label in self.options]

    def heading(self, room: Room) -> Drawing:
        captions = [] if self.code else column_captions(self._printed(room), room, self.style)
        return in_a_row(captions, 0, rtl=self.style.rtl)

    def draw(self, room: Room) -> Drawing:
        if self.code:
            return self.code.draw(room)
        if room.in_table:
            return column_boxes(self._printed(room), room, self.style)
        return listed(self._printed(room), room, self.style, int(self.settings.get("option_columns", 0)))

    def pieces(self, room: Room) -> list[Piece]:
        if not self.other:
            return super().pieces(room)
        rtl, width = self.style.rtl, self.past_number(room).width
        label = self.style.text(self.other.label, width / 3, size=8, inline=True)
        box = self.other.draw(replace(room, width=min(width - label.width - LABEL_GAP, 110)))
        line = in_a_row([label, box.named(self.other.name)], LABEL_GAP, rtl=rtl)
        spelled_out = Drawing(room.width - width + line.width, line.height, rtl).add(line, room.width - width)
        both = stacked([self.asked(room).named(self.name), spelled_out], 1.2 if room.dense else 2.4, rtl=rtl)
        return [Piece(self.finished(both, room))]

    def legend(self) -> str:
        return self.code.legend() if self.code else marks_legend(self.marks)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        if self.code:
            return self.code.decode(readings)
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
        if self.code:
            return self.code.encode(value)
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
        if self.code and (coded := self.code.value_of(word)) and coded not in found:
            found.append(coded)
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
        if self.code and len(chosen) > self.code.answers:
            raise InputError(f"The form has room for {self.code.answers} code(s) here. Type no more.")
        return " ".join(value for value, _ in self.options if value in chosen)

    def check(self, value: str) -> str:
        return SEVERAL if " " in value and not self.multiple else ""

    def invent(self, random: Random) -> str:
        values = [value for value, _ in self.options]
        if self.multiple and self.code:
            chosen = random.choices(values, k=random.randint(1, self.code.answers))
            return " ".join(value for value in values if value in chosen)
        if self.multiple:
            return " ".join(value for value in values if random.random() < 0.4)
        return random.choice(values)
