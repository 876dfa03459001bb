"""The field type `table`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import Drawing, stacked
from formkit.drawing.style import BOLD, Style
from formkit.errors import Problem, suggest
from formkit.fields.base import Field, Piece, Question, Room, Slot
from formkit.fields.grid import PADDING, band
from formkit.fields.keys import WRITING
from formkit.fields.nesting import fields_under
from formkit.fields.number import MAX_LENGTH, Number
from formkit.files import Json

NUMBER_COLUMN = 7.0
MIN_COLUMN = 9.0
MIN_WRITING_WIDTH = 24.0
ROOMY_WRITING_WIDTH = 45.0
ROOMY_HEADER = 26.0
SHARED_WITH_TOTAL = ("decimals", "unit", "numerals", "sensitive", "writing")


class Table(Field):
    """Numbered rows of the same questions, running over as many pages as they need."""

    type_name = "table"
    properties: ClassVar[Json] = {
        "rows": {"type": "integer", "minimum": 1, "maximum": 500, "description": "How many rows."},
        "columns": {
            "type": "array",
            "minItems": 1,
            "maxItems": 60,
            "items": {"$ref": "#/$defs/column"},
            "description": "The fields of each row.",
        },
        "rows_of": {
            "enum": ["respondent", "others"],
            "title": "Whose rows these are",
            "description": "For purging a person: `respondent` if the rows belong to the person named "
            "above the "
            "table, such as her children or loans, and `others` if each row is another person.",
        },
        "writing": {**WRITING, "description": "For all its columns. By default the form's."},
        "totals": {
            "type": "array",
            "items": {"type": "string"},
            "description": "The `number` columns that get a total below them, named `COLUMN_total`.",
        },
    }
    required = ("rows", "columns")
    example: ClassVar[Json] = {
        "label": "Savings",
        "rows": 3,
        "columns": [
            {"type": "text", "name": "member"},
            {"type": "checkbox", "name": "present"},
            {"type": "number", "name": "saved", "max": 999, "unit": "Rs"},
        ],
        "totals": ["saved"],
    }

    def __init__(self, settings: Json, style: Style) -> None:
        super().__init__(settings, replace(style, writing=settings.get("writing", style.writing)))

    @cached_property
    def _children(self) -> dict[str, Field]:
        return fields_under(self.settings, "columns", self.style)

    def children(self) -> dict[str, Field]:
        return self._children

    @cached_property
    def columns(self) -> list[Question]:
        return [slot.question for child in self._children.values() for slot in child.slots()]

    @property
    def rows(self) -> range:
        return range(1, int(self.settings["rows"]) + 1)

    @cached_property
    def totals(self) -> dict[str, Number]:
        """By the name of their columns."""
        wanted = self.settings.get("totals", ())
        return {c.name: self._total(c) for c in self.columns if c.name in wanted and isinstance(c, Number)}

    def _total(self, column: Number) -> Number:
        word = phrase("total", self.style.languages)
        settings: Json = {
            **{key: value for key, value in column.settings.items() if key in SHARED_WITH_TOTAL},
            "name": f"{column.name}_total",
            "label": f"{next(iter(word.values()))}: {self.style.first_wording(column.label)}",
            "length": min(MAX_LENGTH, len(str(int(max(column.most, -column.least) * len(self.rows))))),
            "min": min(0, column.least * len(self.rows)),
            "total_of": f"{self.name}.{column.name}",
        }
        return Number(settings, self.style)

    def problems(self) -> Iterator[Problem]:
        numbers = [column.name for column in self.columns if isinstance(column, Number)]
        for index, name in enumerate(self.settings.get("totals", ())):
            if name not in numbers:
                yield Problem(
                    f".totals[{index}]", f'"{name}" is not a number column. {suggest(name, numbers)}'
                )

    def _path(self, row: int, column: Question) -> str:
        return f"{self.name}[{row}].{column.name}"

    def slots(self) -> list[Slot]:
        cells = [Slot(self._path(row, c), c, self.name, row) for row in self.rows for c in self.columns]
        return self.conditional(cells + [slot for total in self.totals.values() for slot in total.slots()])

    def pieces(self, room: Room) -> list[Piece]:
        rtl, inside = self.style.rtl, replace(room, in_table=True)
        widths = self._widths(inside)
        rooms = [replace(inside, width=width - 2 * PADDING) for width in widths]
        answers = [self._answer(column, r) for column, r in zip(self.columns, rooms, strict=True)]
        height = max(6, *(answer.height for answer in answers)) + (1.6 if room.tight else 1.9)
        widths = [NUMBER_COLUMN, *widths]
        caption = self.caption(room, self.settings.get("label", ""))
        header = stacked([caption, self._header(rooms, widths)], 1.2, rtl=rtl)
        pieces = []
        for row in self.rows:
            number = self.style.text(self.style.numeral(str(row)), size=8.5)
            cells = [a.named(self._path(row, c)) for a, c in zip(answers, self.columns, strict=True)]
            last = row == len(self.rows)
            drawing = band([number, *cells], widths, height, rtl=rtl, last=last)
            pieces.append(Piece(drawing, header, joined=row > 1, keep_with_next=last and bool(self.totals)))
        if self.totals:
            pieces.append(Piece(self._totals_row(rooms, widths), header, joined=True))
        return pieces

    def _answer(self, column: Question, room: Room) -> Drawing:
        boxes = column.draw(room)
        if column.name not in self.totals:
            return boxes
        width = self.totals[column.name].draw(room).width  # units stand above units
        return Drawing(width, boxes.height).add(boxes, width - boxes.width)

    def _totals_row(self, rooms: list[Room], widths: list[float]) -> Drawing:
        cells = [
            total.draw(room).named(total.name) if (total := self.totals.get(column.name)) else Drawing(0, 0)
            for column, room in zip(self.columns, rooms, strict=True)
        ]
        first = next(index for index, cell in enumerate(cells) if cell.width)
        span = sum(widths[: first + 1])
        label = self.style.text(phrase("total", self.style.languages), span, weight=BOLD, inline=True)
        if label.width > span - PADDING:
            label = self.style.text("=", weight=BOLD)
        height = max(label.height, cells[first].height) + 3
        return band(
            [label, *cells[first:]], [span, *widths[first + 1 :]], height, rtl=self.style.rtl, last=True
        )

    def _title(self, column: Question, room: Room) -> Drawing:
        title = self.style.text(column.label, room.width, size=7.5, weight=BOLD, align="centre")
        return stacked([title, column.hint(room, "centre")], 0, rtl=self.style.rtl, align="centre")

    def _least_width(self, column: Question, room: Room) -> float:
        least = replace(room, width=MIN_WRITING_WIDTH if column.stretches else 0)
        parts = [self._answer(column, least), self._title(column, least), column.heading(least)]
        return max(MIN_COLUMN, *(part.width + 2 * PADDING for part in parts if part))

    def _widths(self, room: Room) -> list[float]:
        widths = [self._least_width(column, room) for column in self.columns]
        spare = max(0, room.width - NUMBER_COLUMN - sum(widths))
        stretching = [i for i, c in enumerate(self.columns) if c.stretches and "width" not in c.settings]
        # Long titles get room first, but only what the writing columns can do without.
        wishes = [
            max(0, min(ROOMY_HEADER, self._title(c, room).width + 2 * PADDING) - width)
            for c, width in zip(self.columns, widths, strict=True)
        ]
        for_writing = (ROOMY_WRITING_WIDTH - MIN_WRITING_WIDTH) * len(stretching)
        granted = min(sum(wishes), max(0, spare - for_writing))
        widths = [w + granted * wish / (sum(wishes) or 1) for w, wish in zip(widths, wishes, strict=True)]
        growing = stretching or range(len(widths))
        for index in growing:
            widths[index] += (spare - granted) / len(growing)
        return widths

    def _header(self, rooms: list[Room], widths: list[float]) -> Drawing:
        rtl = self.style.rtl
        titles = [
            stacked([self._title(c, r), c.heading(r) or Drawing(0, 0)], 0.6, rtl=rtl, align="centre")
            for c, r in zip(self.columns, rooms, strict=True)
        ]
        height = max(4.5, *(title.height for title in titles)) + 2 * PADDING
        return band([Drawing(0, 0), *titles], widths, height, rtl=rtl, shaded=True)
