"""The field type `table`: its rows, columns and totals. `table_layout` sets it on paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import ClassVar

from formkit.drawing.phrases import phrase
from formkit.drawing.style import Label, Style
from formkit.errors import Problem, suggest
from formkit.fields.base import Field, Piece, Question, Room, Slot
from formkit.fields.keys import WRITING, millimetres
from formkit.fields.nesting import fields_under
from formkit.fields.number import MAX_LENGTH, Number
from formkit.fields.table_layout import TableLayout
from formkit.fields.table_lines import Line
from formkit.fields.tally import Tally
from formkit.fields.text import Text
from formkit.files import Json
from formkit.readings import BLANK, Decoded, Reading
from formkit.reasons import Reason

SHARED_WITH_TOTAL = ("decimals", "unit", "numerals", "sensitive", "writing")
NEED_RULES = ("split", "split_at", "under", "turned")
LABEL_CHANGED = Reason("row_label_changed", "something is written on the row's printed label")
COLUMN_NAMES = {"type": "array", "items": {"type": "string"}}
ROW_LABEL = {
    "if": {"type": "object", "required": ["value"]},
    "then": {
        "properties": {"value": {"type": "string", "minLength": 1}, "label": {"$ref": "#/$defs/label"}},
        "required": ["value"],
        "additionalProperties": False,
    },
    "else": {"$ref": "#/$defs/label"},
}


class RowLabel(Text):
    """A cell of a text column whose words are printed, and are its value."""

    def __init__(self, column: Question, given: Json | str) -> None:
        kept: Json = {
            key: column.settings[key] for key in ("type", "name", "label") if key in column.settings
        }
        super().__init__({**kept, "sensitive": column.sensitive}, column.style)
        self.printed: Label = given
        self.fixed = self.style.first_wording(given)
        if isinstance(given, dict) and "value" in given:
            self.printed, self.fixed = given.get("label") or given["value"], given["value"]

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        doubt = reading.doubt or (LABEL_CHANGED if reading.best != BLANK else "")
        return Decoded(self.fixed, reading.odds[reading.best], doubt)

    def legend(self) -> str:
        """Sheets that were printed with other labels must keep those."""
        return self.fixed

    def encode(self, value: str) -> list[str]:
        return [BLANK]

    def invent(self, random: Random) -> str:
        return self.fixed


class Table(Field):
    """Numbered rows of the same questions, running over as many pages as they need."""

    type_name = "table"
    properties: ClassVar[Json] = {
        "rows": {"type": "integer", "minimum": 1, "maximum": 500, "description": "How many rows."},
        "columns": {
            "type": "array",
            "minItems": 1,
            "maxItems": 200,
            "items": {"$ref": "#/$defs/column"},
            "description": "The fields of each row.",
        },
        "rows_of": {
            "enum": ["respondent", "others"],
            "title": "Whose rows these are",
            "description": "For purging a person: `respondent` if the rows belong to the person named above "
            "the table, such as her children or loans, and `others` if each row is another person.",
        },
        "writing": {**WRITING, "description": "For all its columns. By default the form's."},
        "ruled": {
            "type": "boolean",
            "title": "Ruled like a register",
            "description": "Cells share their rules, with no box inside. By default on a dense form, and "
            "with "
            "free writing, turned or shared headings, or split rows.",
        },
        "row_height": millimetres("Row height", "In millimetres. A thumbprint needs 15 or more.", 6, 60),
        "row_numbers": {"type": "boolean", "title": "Number the rows", "description": "By default true."},
        "row_labels": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": ROW_LABEL, "maxItems": 500},
            "title": "Printed row labels",
            "description": "For a text column, what is printed in each row, such as a vaccine's name. "
            "That is also its value. Rows beyond the list are left to the pen.",
        },
        "split": {
            "enum": ["lines", "pages", "down"],
            "title": "Split the rows",
            "description": "Each row takes two lines, or runs across two facing pages; or the questions "
            "run down "
            "the page and the rows across it. By default only if the table is too wide.",
        },
        "split_at": {
            "type": "string",
            "title": "Split before",
            "description": "The column that begins the second line or page. By default the middle one.",
        },
        "totals": {
            **COLUMN_NAMES,
            "description": "The `number` and `tally` columns that get a total below them, named "
            "`COLUMN_total`.",
        },
        "page_totals": {
            **COLUMN_NAMES,
            "title": "Page totals",
            "description": "Those that get a total on each page, named `COLUMN_total_1` and so on.",
        },
        "rows_per_page": {
            "type": "integer",
            "minimum": 1,
            "maximum": 500,
            "title": "Rows on a page",
            "description": "By default as many as fit.",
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
    spans_page = True

    def __init__(self, settings: Json, style: Style) -> None:
        super().__init__(settings, replace(style, writing=settings.get("writing", style.writing)))

    @cached_property
    def _children(self) -> dict[str, Field]:
        children = fields_under(self.settings, "columns", self.style)
        for child in children.values():
            if isinstance(child, Text) and child.name in self.settings.get("row_labels", {}):
                child.sensitive = child.settings.get("sensitive", False)
        return children

    def children(self) -> dict[str, Field]:
        return self._children

    @cached_property
    def columns(self) -> list[Question]:
        return [slot.question for child in self._children.values() for slot in child.slots()]

    @property
    def rows(self) -> range:
        return range(1, int(self.settings["rows"]) + 1)

    @cached_property
    def _row_labels(self) -> dict[tuple[int, str], RowLabel]:
        labels = {
            (row, column.name): RowLabel(column, given)
            for column in self.columns
            for row, given in zip(
                self.rows, self.settings.get("row_labels", {}).get(column.name, ()), strict=False
            )
        }
        return {place: label for place, label in labels.items() if label.fixed}

    @property
    def _pages(self) -> list[range]:
        """The rows of each page, if the spec or the layout has fixed those."""
        count = int(self.settings.get("rows_per_page", len(self.rows)))
        return [self.rows[start : start + count] for start in range(0, len(self.rows), count)]

    @cached_property
    def totals(self) -> dict[str, Number]:
        """By the name of their columns."""
        return {column.name: self._total(column, self.rows) for column in self._summed("totals")}

    @cached_property
    def _page_totals(self) -> list[dict[str, Number]]:
        columns = self._summed("page_totals")
        return [
            {c.name: self._total(c, rows, page) for c in columns} for page, rows in enumerate(self._pages, 1)
        ]

    @property
    def all_totals(self) -> list[Number]:
        return [total for totals in (*self._page_totals, self.totals) for total in totals.values()]

    def _summed(self, key: str) -> list[Number | Tally]:
        return [
            c for c in self.columns if isinstance(c, Number | Tally) and c.name in self.settings.get(key, ())
        ]

    def _total(self, column: Number | Tally, rows: range, page: int = 0) -> Number:
        word = next(iter(phrase("page_total" if page else "total", self.style.languages).values()))
        least, most = (column.least, column.most) if isinstance(column, Number) else (0, column.bubbles)
        settings: Json = {
            **{key: value for key, value in column.settings.items() if key in SHARED_WITH_TOTAL},
            "name": f"{column.name}_total" + f"_{page}" * bool(page),
            "label": f"{word}{f' {page}' * bool(page)}: {self.style.first_wording(column.label)}",
            "length": min(MAX_LENGTH, len(str(int(max(most, -least) * len(rows))))),
            "min": min(0, least * len(rows)),
            "total_of": f"{self.name}.{column.name}",
            **({"total_rows": [rows[0], rows[-1]]} if page else {}),
        }
        return Number(settings, self.style)

    def problems(self) -> Iterator[Problem]:
        numbers = [column.name for column in self.columns if isinstance(column, Number | Tally)]
        for key in ("totals", "page_totals"):
            for index, name in enumerate(self.settings.get(key, ())):
                if name not in numbers:
                    yield Problem(
                        f".{key}[{index}]", f'"{name}" is not a number column. {suggest(name, numbers)}'
                    )
        texts = [column.name for column in self.columns if isinstance(column, Text)]
        for name, labels in self.settings.get("row_labels", {}).items():
            if name not in texts:
                advice = suggest(name, texts) if texts else f'Add a text column called "{name}".'
                yield Problem(f".row_labels.{name}", f'"{name}" is not a text column. {advice}')
            elif len(labels) > len(self.rows):
                yield Problem(".rows", f"is less than the row labels. Use {len(labels)} or more.")
        later = [column.name for column in self.columns[1:]]
        if "split_at" in self.settings and (name := self.settings["split_at"]) not in later:
            yield Problem(".split_at", f'"{name}" is not a column after the first. {suggest(name, later)}')
        if self.settings.get("ruled") is False and self._needs_rules:
            yield Problem(
                ".ruled", "split rows, and turned or shared headings, need a ruled table. Leave it out."
            )

    @property
    def _needs_rules(self) -> bool:
        return any(each.settings.get(key) for each in (self, *self.columns) for key in NEED_RULES)

    @property
    def ruled(self) -> bool:
        return bool(
            self.settings.get("ruled", self.style.dense or self.style.writing == "free" or self._needs_rules)
        )

    def _path(self, row: int, column: Question) -> str:
        return f"{self.name}[{row}].{column.name}"

    def slots(self) -> list[Slot]:
        cells = [
            Slot(self._path(row, c), self._row_labels.get((row, c.name), c), self.name, row)
            for row in self.rows
            for c in self.columns
        ]
        return self.conditional(cells + [slot for total in self.all_totals for slot in total.slots()])

    def _row(self, row: int) -> Line:
        labels = {c.name: own.printed for c in self.columns if (own := self._row_labels.get((row, c.name)))}
        return Line(row, {column.name: (self._path(row, column), column) for column in self.columns}, labels)

    def pieces(self, room: Room) -> list[Piece]:
        def of_totals(totals: dict[str, Number], word: str) -> list[Line]:
            cells: dict[str, tuple[str, Question]] = {
                name: (total.name, total) for name, total in totals.items()
            }
            return [Line(0, cells, {}, phrase(word, self.style.languages))] if totals else []

        pages = [
            [*map(self._row, rows), *of_totals(totals, "page_total")]
            for rows, totals in zip(self._pages, self._page_totals, strict=True)
        ]
        pages[-1] += of_totals(self.totals, "total")
        return TableLayout(self, self.columns, pages, room).pieces(ruled=self.ruled)
