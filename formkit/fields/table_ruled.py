"""Draws columns as a register has them: cells that share their rules, under grouped and turned headings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby
from typing import Literal

from formkit.drawing.shapes import BOX_LINE, Drawing, Place, Rect, Stroke, centred, stacked, turned
from formkit.drawing.style import BOLD, Label
from formkit.fields.base import Field, Question, Room
from formkit.fields.grid import HEADER_GREY, OPEN_KINDS, PADDING, filling, tick_cell_width
from formkit.fields.room import USUAL_ROW
from formkit.fields.signature import Signature
from formkit.fields.table_lines import Line, label_cell, label_width, labels_of, total_title, totals_of

ROW_NUMBERS = 6.0
LEAST_WRITING, ROOMY_WRITING = 24.0, 36.0
TITLE_SIZE, INSET = 7.2, 0.5
TURNED_LENGTHS = (12, 15, 18, 22, 27, 34)
"""A turned heading wraps at the first of these that lets it fit its column."""

TALLEST_UPRIGHT = 24.0
ROOMY_TITLE = 24.0
INNER_LINE, HEAVY_LINE = 0.14, 0.5
WIDEST_DIGIT = 9.0
LOWEST_DIGIT_ROW, TOTALS_ROW = 7.4, 9.0
MOST_GROWTH = {"digit": 1.25, "letter": 1.25, "mark": 1.6, "number": 2.0}
"""How much wider than it needs a column may become, by the kind of its cells."""


class Column:
    """One column's needs. `width` and `is_turned` are settled by the table."""

    def __init__(self, question: Question, lines: Sequence[Line], room: Room) -> None:
        self.question, self.room, self.style = question, room, question.style
        self.totals = totals_of(question, lines)
        self.is_turned = bool(question.settings.get("turned"))
        all_printed = len(labels_of(question, lines)) == sum(bool(line.row) for line in lines)
        self.stretches = question.stretches and "width" not in question.settings and not all_printed
        narrowest = question.draw(replace(room, width=0))
        self.places = [shape for shape, _, _ in narrowest.shapes() if isinstance(shape, Place)]
        self.kind = next((place.kind for place in self.places if place.kind != "mark"), "mark")
        self.is_open = len(self.places) == 1 and self.kind in OPEN_KINDS
        self.is_writing = self.stretches and self.is_open
        self.has_ticks = any(place.kind == "mark" for place in self.places)
        self.has_digits = self.kind in ("digit", "letter")
        self.padding = PADDING * (self.has_digits and room.digit_box[1] < room.row_height)
        """Digit boxes cannot fill a tall row, and then stand clear of its rules."""
        self.needs = max(
            narrowest.width + 2 * self.padding,
            *(total.draw(room).width + 2 * self.padding for total in self.totals),
            tick_cell_width(room),
            LEAST_WRITING * self.is_writing,
            max(10, label_width(question, lines)) if labels_of(question, lines) else 0,
        )
        self.width = self.needs

    def _words(self, length: float, *, upright: bool) -> Drawing:
        style, question = self.style, self.question
        align: Literal["start", "centre"] = "centre" if upright else "start"
        label = style.text(
            question.column_label, length, size=TITLE_SIZE, weight=BOLD, align=align, inline=not upright
        )
        hint = question.hint(replace(self.room, width=length), align)
        return stacked([label, hint], 0, rtl=style.rtl, align=align)

    def title(self, width: float) -> Drawing:
        if not self.is_turned:
            return self._words(width - 2 * INSET, upright=True)
        for length in TURNED_LENGTHS:
            if (words := self._words(length, upright=False)).height <= width - INSET / 2:
                break
        return turned(words)

    def least_width(self) -> float:
        heading = self.question.heading(self.room_for(self.needs))
        margin = INSET / 2 if self.is_turned else 2 * INSET
        return max(self.needs, heading.width if heading else 0, self.title(self.needs).width + margin)

    def turn_if_narrower(self) -> None:
        if "turned" not in self.question.settings and not self.is_writing:
            upright, cramped = self.least_width(), self.title(self.least_width()).height > TALLEST_UPRIGHT
            self.is_turned = True
            self.is_turned = self.least_width() < upright - 0.5 or (cramped and upright < 14)

    def wish(self) -> float:
        """The width in which its heading would take few lines."""
        if self.is_turned:
            return self.width
        natural = min(ROOMY_TITLE, self._words(ROOMY_TITLE, upright=True).width + 2 * INSET + 0.01)
        return max(self.width, min(natural, self.most))

    @property
    def most(self) -> float:
        return max(self.width, self.needs * MOST_GROWTH.get(self.kind, 1))

    def room_for(self, width: float) -> Room:
        """Digit boxes grow until they reach the rules on both sides."""
        room = replace(self.room, width=width)
        if not self.has_digits:
            return room
        fullest = max([self.question, *self.totals], key=lambda each: len(each.encode("")))
        widest = fullest.draw(self.room)
        boxes = sum(isinstance(shape, Place) and shape.kind == self.kind for shape, _, _ in widest.shapes())
        grown = min(room.box_width + (width - 2 * self.padding - widest.width) / boxes, WIDEST_DIGIT)
        if self.padding:  # they grow in height too
            grown = min(grown, max(room.box_width, (room.row_height - 2 * self.padding) / 1.3))
        room = replace(room, row_height=room.row_height * (not self.padding))
        wider = replace(room, box_width=grown)  # in which boxes to tick beside the digits may grow too
        return wider if fullest.draw(wider).width <= width + 0.01 else room

    def cell(self, question: Question, height: float) -> Drawing:
        answer = question.draw(self.room_for(self.width))
        if not self.has_digits:
            return filling(answer, self.width, height)
        cell = Drawing(self.width, height)
        if not self.padding:  # what the boxes leave is shaded, so that nobody writes there
            cell.add(Rect(self.width, height, 0, HEADER_GREY))
        boxes = Drawing(answer.width, answer.height)
        for shape, x, y in answer.shapes():
            is_box = isinstance(shape, Rect) and not shape.oval and not self.padding
            boxes.add(
                replace(shape, line=INNER_LINE, fill=1) if is_box and isinstance(shape, Rect) else shape, x, y
            )
        return cell.add(self.placed(boxes, height))

    def placed(self, part: Drawing, height: float) -> Drawing:
        """In the middle or, with a total below, so that units stand above units."""
        cell = Drawing(self.width, height)
        if self.totals and self.has_digits:
            return cell.add_within(part, 0, 0, self.width - self.padding, height, "end")
        return cell.add_within(part, 0, 0, self.width, height)

    def least_height(self) -> float:
        own = self.question.draw(self.room_for(self.width)).height
        if self.is_open:
            return own if {"lines", "height"} & self.question.settings.keys() else 0
        if self.padding:
            return own + self.padding
        if self.has_digits or any(total.places()[-1].kind == "digit" for total in self.totals):
            return max(LOWEST_DIGIT_ROW, own)
        return own


class RuledColumns:
    """Columns across the page: all of a table's, or those of one of its lines or pages."""

    def __init__(
        self,
        table: Field,
        questions: Sequence[Question],
        lines: Sequence[Line],
        room: Room,
        height: float = 0,
    ) -> None:
        """`height` is that of the rows, if those of another page dictate it."""
        self.style, self.room = table.style, room
        self.first = ROW_NUMBERS if table.settings.get("row_numbers", True) else 0
        is_signed = any(isinstance(question, Signature) for question in questions)
        self.height = height or table.settings.get("row_height", max(room.tallest_row, USUAL_ROW * is_signed))
        self.columns = self._columns(questions, lines)
        if (height := max(column.least_height() for column in self.columns)) > self.height + 0.01:
            self.height = height
            self.columns = self._columns(questions, lines)
            self.height = max(height, *(column.least_height() for column in self.columns))  # boxes have grown
        self.letter = ""
        """Tells the lines of a row apart, in the header and after each row's number."""
        self.used = self.first + sum(column.width for column in self.columns)
        self.width = self.used
        """More than is used, if another line of the row is longer."""

    def _columns(self, questions: Sequence[Question], lines: Sequence[Line]) -> list[Column]:
        inside = replace(self.room, in_table=True, row_height=self.height, number_width=0, width=0)
        columns, room = (
            [Column(question, lines, inside) for question in questions],
            self.room.width - self.first,
        )
        for_writing = (ROOMY_WRITING - LEAST_WRITING) * sum(column.is_writing for column in columns)
        short = sum(column.least_width() for column in columns) + for_writing > room
        for column in columns:
            if short or (column.kind == "mark" and column.least_width() > column.most):
                column.turn_if_narrower()
            column.width = column.least_width()
        for label, group in _groups(columns):
            if label:
                lacking = self._shared(label, 0).width + 2 * INSET - sum(column.width for column in group)
                for column in group:
                    column.width += max(0, lacking) / len(group)

        def grant(wishes: list[float], kept: float = 0) -> None:
            spare = max(0, room - sum(column.width for column in columns) - kept)
            share = min(1, spare / (sum(wishes) or 1))
            for column, wish in zip(columns, wishes, strict=True):
                column.width += wish * share

        grant([column.wish() - column.width for column in columns], for_writing)
        grant(
            [
                (ROOMY_WRITING * 1.5 - LEAST_WRITING if c.is_writing else 0.3 * c.width) * c.stretches
                for c in columns
            ]
        )
        grant([0 if "width" in c.question.settings else c.most - c.width for c in columns])
        grant([room * (column.is_open and "width" not in column.question.settings) for column in columns])
        return columns

    def _shared(self, label: Label, width: float) -> Drawing:
        return self.style.text(label, width, size=TITLE_SIZE, weight=BOLD, align="centre", inline=True)

    @cached_property
    def _heads(self) -> list[tuple[Drawing, list[tuple[Column, Drawing, Drawing]]]]:
        """Each shared heading, with the title and the small heading of each column under it."""
        return [
            (
                self._shared(label, sum(column.width for column in group) - 2 * INSET),
                [
                    (c, c.title(c.width), c.question.heading(c.room_for(c.width)) or Drawing(0, 0))
                    for c in group
                ],
            )
            for label, group in _groups(self.columns)
        ]

    @property
    def _tier(self) -> float:
        """The height of the shared headings."""
        return max(shared.height + 1.4 * bool(shared.height) for shared, _ in self._heads)

    @property
    def header_height(self) -> float:
        return max(
            max(4, title.height + small.height) + 2 + self._tier * bool(shared.height)
            for shared, under in self._heads
            for _, title, small in under
        )

    def _in_margin(self, number: str) -> Drawing:
        text = (number + self.letter) * bool(self.first)
        return self.style.text(text, size=7.5 if len(text) < 4 else 6.5)

    def header(self, height: float = 0) -> Drawing:
        height = max(height, self.header_height)
        header = Drawing(self.width, height, self.style.rtl).add(Rect(self.width, height, 0, HEADER_GREY))
        x = self.first
        header.add_within(self._in_margin(""), 0, 0, x, height)
        for shared, under in self._heads:
            top, width = self._tier * bool(shared.height), sum(column.width for column, _, _ in under)
            header.add(_upright(height), x)
            if top:
                header.add_within(shared, x, 0, width, top).add(
                    Stroke(((0, 0), (width, 0)), BOX_LINE), x, top
                )
            for column, title, small in under:
                free = height - top - small.height
                y = top + (free - title.height - 1 if column.is_turned else (free - title.height) / 2)
                header.add(title, x + (column.width - title.width) / 2, y)
                lift = 0 if column.kind == "mark" else INSET  # options' captions have rules of their own
                across = (
                    column.placed(small, small.height) if column.has_ticks else centred(small, column.width)
                )
                header.add(across, x, height - small.height - lift)
                header.add(_upright(height - top), x, top)
                x += column.width
        return header.add(_upright(height), x).add(Rect(self.width, height, HEAVY_LINE))

    @cached_property
    def _cells(self) -> list[Drawing]:
        return [column.cell(column.question, self.height) for column in self.columns]

    @cached_property
    def _totals_height(self) -> float:
        """Less than a thumbprint's row, but enough for each total's boxes."""
        boxed = [
            (t.draw(c.room_for(c.width)).height + c.padding)
            for c in self.columns
            for t in c.totals
            if len(t.encode("")) > 1 or c.has_digits
        ]
        return max([min(self.height, TOTALS_ROW), *boxed])

    def line(self, line: Line, *, last: bool) -> Drawing:
        style = self.style
        height = self.height if line.row else self._totals_height
        drawing = Drawing(self.width, height, style.rtl)
        starts = list(accumulate((column.width for column in self.columns), initial=self.first))
        if self.width > self.used:
            drawing.add(Rect(self.width - self.used, height, BOX_LINE, HEADER_GREY), self.used)
        if line.row:
            drawing.add_within(self._in_margin(style.numeral(str(line.row))), 0, 0, self.first, height)
        if not line.row:
            span = next(
                (x for x, c in zip(starts, self.columns, strict=False) if c.question.name in line.cells),
                self.width,
            )
            drawing.add(Rect(self.width, height, HEAVY_LINE, HEADER_GREY))
            title = total_title(line, span - 2, style, 8.5)
            drawing.add_within(
                title if title.height <= height else Drawing(0, 0), 0, 0, span - 2, height, "end"
            )
        for index, (column, x) in enumerate(zip(self.columns, starts, strict=False)):
            if (name := column.question.name) not in line.cells:
                continue
            path, question = line.cells[name]
            cell = self._cells[index]
            if name in line.labels:
                cell = label_cell(line.labels[name], column.width, height, style)
            elif not line.row:
                cell = column.cell(question, height)
                drawing.add(Rect(column.width, height, 0, 1), x)
            drawing.add(cell.named(path), x)
            if not column.is_open:
                drawing.add(Rect(column.width, height), x)
            if len(column.places) > 1:  # so that the eye tells a column's rules from those between its boxes
                drawing.add(_upright(height, HEAVY_LINE), x).add(
                    _upright(height, HEAVY_LINE), x + column.width
                )
        for x in (0, self.width):
            drawing.add(_upright(height, HEAVY_LINE), x)
        if last:
            return drawing.add(Stroke(((0, 0), (self.width, 0)), HEAVY_LINE), 0, height)
        return drawing.add(Stroke(((0, 0), (self.first, 0)), BOX_LINE), 0, height)


def _upright(height: float, line: float = BOX_LINE) -> Stroke:
    return Stroke(((0, 0), (0, height)), line)


def _groups(columns: Sequence[Column]) -> list[tuple[Label, list[Column]]]:
    """Neighbours that stand under one heading, or under none."""
    return [
        (label, list(group))
        for label, group in groupby(columns, lambda c: c.question.settings.get("under", ""))
    ]
