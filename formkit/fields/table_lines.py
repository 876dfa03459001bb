"""A table's lines, and the roomy way to draw them, with boxes inside its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from formkit.drawing.shapes import Drawing, Place, stacked
from formkit.drawing.style import BOLD, Label, Style
from formkit.errors import InputError
from formkit.fields.base import Field, Question, Room
from formkit.fields.grid import NUMBER_COLUMN, PADDING, band

MIN_COLUMN = 9.0
MIN_WRITING_WIDTH = 24.0
ROOMY_WRITING_WIDTH = 45.0
ROOMY_HEADER = 26.0
LABEL_SIZES = (8.5, 7.5, 6.5)
LABEL_INSET = 1.2


class Line(NamedTuple):
    """A row, or a line of totals."""

    row: int
    """0 for totals."""

    cells: Mapping[str, tuple[str, Question]]
    """By column, the path of the value and the question that draws it."""

    labels: Mapping[str, Label]
    """By column, what is printed in its cell."""

    title: Label = ""


def totals_of(column: Question, lines: Sequence[Line]) -> list[Question]:
    return [line.cells[column.name][1] for line in lines if not line.row and column.name in line.cells]


def labels_of(column: Question, lines: Sequence[Line]) -> list[Label]:
    return [line.labels[column.name] for line in lines if column.name in line.labels]


def label_width(column: Question, lines: Sequence[Line]) -> float:
    """What the longest of a column's printed labels would like."""
    widths = [column.style.text(label, size=LABEL_SIZES[0]).width for label in labels_of(column, lines)]
    return min(max(widths) + 2 * LABEL_INSET + 0.01, ROOMY_WRITING_WIDTH) if widths else 0


def label_cell(label: Label, width: float, height: float, style: Style) -> Drawing:
    """The reader looks into it only to see whether someone has written over the print."""
    for size in LABEL_SIZES:
        words = style.text(label, width - 2 * LABEL_INSET, size=size, inline=True)
        if words.width <= width - 2 * LABEL_INSET + 0.01 and words.height <= height:
            cell = Drawing(width, height, style.rtl).add_box(Place("image", width, height))
            return cell.add_within(words, LABEL_INSET, 0, width, height, "start")
    raise InputError(
        f'the row label "{style.first_wording(label)}" is too wide for its cell. Shorten it, or '
        'give its column a greater "width" or the table a greater "row_height".'
    )


def total_title(line: Line, width: float, style: Style, size: float = 9.5) -> Drawing:
    title = style.text(line.title, width, size=size, weight=BOLD, inline=True)
    return title if title.width <= width - PADDING else style.text("=" * (width > 4), weight=BOLD)


class BoxedColumns:
    """All of a table's columns across the page."""

    def __init__(self, table: Field, columns: Sequence[Question], lines: Sequence[Line], room: Room) -> None:
        self.columns, self.lines, self.style = columns, lines, table.style
        self.first = NUMBER_COLUMN if table.settings.get("row_numbers", True) else 0
        inside = replace(room, in_table=True)
        self.widths = self._widths(inside)
        self.rooms = [replace(inside, width=width - 2 * PADDING) for width in self.widths]
        self.answers = [self._answer(column, own) for column, own in zip(columns, self.rooms, strict=True)]
        padding = 1.6 if room.tight else 1.9
        least = max(6, *(answer.height for answer in self.answers)) + padding
        self.height = max(least, table.settings.get("row_height", 0))
        if self.height > least:  # a signature or a name takes all of a tall row
            self.answers = [_taller(answer, self.height - padding) for answer in self.answers]

    def _band(self, cells: list[Drawing], widths: list[float], height: float, **kind: bool) -> Drawing:
        shown = [(cell, width) for cell, width in zip(cells, widths, strict=True) if width]
        return band([c for c, _ in shown], [w for _, w in shown], height, rtl=self.style.rtl, **kind)

    def header(self) -> Drawing:
        titles = [
            stacked(
                [self._title(c, r), c.heading(r) or Drawing(0, 0)], 0.6, rtl=self.style.rtl, align="centre"
            )
            for c, r in zip(self.columns, self.rooms, strict=True)
        ]
        height = max(4.5, *(title.height for title in titles)) + 2 * PADDING
        return self._band([Drawing(0, 0), *titles], [self.first, *self.widths], height, shaded=True)

    def line(self, line: Line, *, last: bool) -> Drawing:
        if not line.row:
            return self._totals(line)
        cells = [self.style.text(self.style.numeral(str(line.row)), size=8.5)]
        for column, answer in zip(self.columns, self.answers, strict=True):
            label = line.labels.get(column.name)
            own = label_cell(label, answer.width, answer.height, self.style) if label else answer
            cells.append(own.named(line.cells[column.name][0]))
        return self._band(cells, [self.first, *self.widths], self.height, last=last)

    def _totals(self, line: Line) -> Drawing:
        cells = [
            total[1].draw(room).named(total[0]) if (total := line.cells.get(column.name)) else Drawing(0, 0)
            for column, room in zip(self.columns, self.rooms, strict=True)
        ]
        first = next(index for index, cell in enumerate(cells) if cell.width)
        span = sum([self.first, *self.widths[:first]])
        label = total_title(line, span, self.style)
        height = max(label.height, cells[first].height) + 3
        return self._band([label, *cells[first:]], [span, *self.widths[first:]], height, last=True)

    def _answer(self, column: Question, room: Room) -> Drawing:
        boxes = column.draw(room)
        width = max((total.draw(room).width for total in totals_of(column, self.lines)), default=0)
        if width <= boxes.width:
            return boxes
        return Drawing(width, boxes.height).add(boxes, width - boxes.width)  # units stand above units

    def _title(self, column: Question, room: Room) -> Drawing:
        title = self.style.text(column.column_label, room.width, size=7.5, weight=BOLD, align="centre")
        return stacked([title, column.hint(room, "centre")], 0, rtl=self.style.rtl, align="centre")

    def _least_width(self, column: Question, room: Room) -> float:
        least = replace(
            room, width=max(MIN_WRITING_WIDTH, label_width(column, self.lines)) * column.stretches
        )
        parts = [self._answer(column, least), self._title(column, least), column.heading(least)]
        return max(MIN_COLUMN, *(part.width + 2 * PADDING for part in parts if part))

    def _widths(self, room: Room) -> list[float]:
        widths = [self._least_width(column, room) for column in self.columns]
        spare = max(0, room.width - self.first - sum(widths))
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


def _taller(answer: Drawing, height: float) -> Drawing:
    match [shape for shape, _, _ in answer.shapes()]:
        case [_, Place("image") as place]:
            return Drawing(answer.width, height).add_box(replace(place, height=height))
    return answer
