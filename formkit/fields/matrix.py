"""The field type `matrix`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import ClassVar

from formkit.drawing.shapes import Drawing, in_a_row, stacked
from formkit.drawing.style import BOLD
from formkit.errors import Problem
from formkit.fields.base import Field, Piece, Room, Slot
from formkit.fields.choice import OPTION_KEYS, Choice
from formkit.fields.grid import PADDING, band
from formkit.files import Json

PASSED_ON = (*OPTION_KEYS, "relevant", "skip_note", "required", "review", "sensitive")
ROOMY_OPTION = 20.0
GUTTER = 2.5
LABEL_INSET = 1.2


class Matrix(Field):
    """Questions that share their options: a Likert grid or an answer sheet. Each yields `NAME_QUESTION`."""

    type_name = "matrix"
    properties: ClassVar[Json] = {
        "questions": {
            "description": 'A list of `{"name", "label"}`, or how many numbered questions.',
            "if": {"type": "array"},
            "then": {
                "minItems": 1,
                "maxItems": 500,
                "items": {
                    "type": "object",
                    "properties": {"name": {"$ref": "#/$defs/name"}, "label": {"$ref": "#/$defs/label"}},
                    "required": ["name"],
                    "additionalProperties": False,
                },
            },
            "else": {"type": "integer", "minimum": 1, "maximum": 500},
        },
        **OPTION_KEYS,
        "across": {
            "type": "integer",
            "minimum": 1,
            "maximum": 8,
            "description": "How many blocks of questions stand side by side. By default 1.",
        },
        **{key: {"$ref": f"#/$defs/{key}"} for key in ("required", "review", "sensitive")},
    }
    required = ("questions", "options")
    example: ClassVar[Json] = {
        "label": "How good is the clinic's…",
        "questions": [{"name": "wait", "label": "waiting time"}, {"name": "advice", "label": "advice"}],
        "options": ["poor", "fair", "good"],
    }
    fits_in_table = True

    @cached_property
    def choices(self) -> list[Choice]:
        questions = self.settings["questions"]
        if not isinstance(questions, list):
            numbers = map(str, range(1, int(questions) + 1))
            questions = [{"name": number, "label": number} for number in numbers]
        shared = {key: self.settings[key] for key in PASSED_ON if key in self.settings}
        return [
            Choice(
                {**shared, "name": f"{self.name}_{q['name']}", "label": q.get("label", q["name"])}, self.style
            )
            for q in questions
        ]

    def problems(self) -> Iterator[Problem]:
        return self.choices[0].problems()

    def slots(self) -> list[Slot]:
        return [slot for choice in self.choices for slot in choice.slots()]

    def pieces(self, room: Room) -> list[Piece]:
        rtl, first = self.style.rtl, self.choices[0]
        depth = ceil(len(self.choices) / self.settings.get("across", 1))
        blocks = [self.choices[start : start + depth] for start in range(0, len(self.choices), depth)]
        block_width = (room.width + GUTTER) / len(blocks) - GUTTER
        wish = min(ROOMY_OPTION * len(first.options), 0.6 * block_width)
        inside = replace(room, in_table=True, width=wish)
        answers, heading = first.draw(inside), first.heading(inside)
        label_width = block_width - answers.width - 2 * PADDING - 2 * LABEL_INSET
        labels = {choice.name: self._label(choice, label_width) for choice in self.choices}
        label_width = max(label_width, *(label.width for label in labels.values()))
        widths = [label_width + 2 * LABEL_INSET, answers.width + 2 * PADDING]
        top = band([Drawing(0, 0), heading], widths, heading.height + 2 * PADDING, rtl=rtl, shaded=True)
        header = stacked([self.caption(room), in_a_row([top] * len(blocks), GUTTER, rtl=rtl)], 1.2, rtl=rtl)
        pieces = []
        for index in range(depth):
            level = [block for block in blocks if index < len(block)]
            height = max(
                answers.height + (1.6 if room.tight else 2.2),
                *(labels[b[index].name].height + 1.4 for b in level),
            )
            bands = []
            for block in level:
                label = labels[name := block[index].name]
                cells = [Drawing(label_width, label.height, rtl).add(label), answers.named(name)]
                bands.append(band(cells, widths, height, rtl=rtl, last=index == len(block) - 1))
            pieces.append(Piece(in_a_row(bands, GUTTER, rtl=rtl), header, joined=index > 0))
        return pieces

    def _label(self, choice: Choice, width: float) -> Drawing:
        if isinstance(self.settings["questions"], list):
            return self.style.text(choice.label, width, size=9, inline=True)
        return self.style.text(self.style.numeral(str(choice.label)), size=8, weight=BOLD)
