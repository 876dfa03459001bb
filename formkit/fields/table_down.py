"""Draws a table on its side: its questions down the page, and a column for each of its rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import ceil

from formkit.drawing.shapes import Drawing, Rect, Stroke, flowed, in_a_row, stacked
from formkit.drawing.style import BOLD, REGULAR, Label
from formkit.fields.base import Field, Piece, Question, Room
from formkit.fields.choice import Choice
from formkit.fields.grid import HEADER_GREY, OPEN_KINDS, PADDING, RULE_GREY, filling
from formkit.fields.marks import mark_box
from formkit.fields.table_lines import Line, label_cell

ANSWERS_SHARES = 0.64, 0.84
"""Of the width, beside long questions and beside short ones."""

NARROWEST_CELL, WIDEST_CELL = 22.0, 50.0
ROW_HEIGHT = 8.0


def questions_down(
    table: Field, caption: Drawing, columns: Sequence[Question], lines: Sequence[Line], room: Room
) -> list[Piece]:
    """As many blocks as the rows need, each with all the questions."""
    longest = max(column.style.text(column.label, size=8.5).width for column in columns)
    width = max(ANSWERS_SHARES[0] * room.width, min(ANSWERS_SHARES[1] * room.width, room.width - longest - 4))
    blocks = ceil(len(lines) / max(1, int(width // NARROWEST_CELL)))
    abreast = ceil(len(lines) / blocks)
    pieces: list[Piece] = []
    for start in range(0, len(lines), abreast):
        block = _Block(table, lines[start : start + abreast], replace(room, number_width=0), width)
        header = stacked([caption, block.header()], 1.2, rtl=table.style.rtl)
        first = len(pieces)
        for under, group in groupby(columns, lambda column: column.settings.get("under", "")):
            if under:
                pieces.append(Piece(block.section(under), header, len(pieces) > first, keep_with_next=True))
            for column in group:
                pieces.append(Piece(block.question(column), header, len(pieces) > first))
    return pieces


class _Block:
    def __init__(self, table: Field, lines: Sequence[Line], room: Room, answers_width: float) -> None:
        self.style, self.lines, self.room = table.style, lines, room
        self.cell = min(WIDEST_CELL, answers_width / len(lines))
        self.side = room.width - self.cell * len(lines)

    def _name(self, line: Line) -> Drawing:
        name = line.title or self.style.numeral(str(line.row))
        return self.style.text(name, self.cell - 1, size=8.5, weight=BOLD, align="centre")

    def header(self) -> Drawing:
        names = [self._name(line) for line in self.lines]
        height = max(name.height for name in names) + 2
        shade = Drawing(self.room.width, height).add(Rect(self.room.width, height, 0, HEADER_GREY))
        return shade.add(self._band(Drawing(0, 0), names, height))

    def section(self, label: Label) -> Drawing:
        band = self._across(
            self.style.text(label, self.room.width - 2 * PADDING, size=8, weight=BOLD, inline=True)
        )
        return Drawing(band.width, band.height).add(Rect(band.width, band.height, 0, HEADER_GREY)).add(band)

    def _band(self, words: Drawing, cells: Sequence[Drawing], height: float) -> Drawing:
        band = Drawing(
            max(self.room.width, self.room.width - self.side + words.width), height, self.style.rtl
        )
        band.add_within(words, PADDING, 0, self.side, height, "start")
        for index, cell in enumerate(cells):
            x = self.side + index * self.cell
            band.add_within(cell, x, 0, self.cell, height).add(
                Stroke(((0, 0), (0, height)), grey=RULE_GREY), x
            )
        return _framed(band)

    def _words(self, column: Question, width: float) -> Drawing:
        room = replace(self.room, width=width - 2 * PADDING)
        after = self.style.text(column.words(room).after, room.width, size=7, weight=BOLD, inline=True)
        return stacked([column.caption(room, weight=REGULAR), after], 0, rtl=self.style.rtl)

    def question(self, column: Question) -> Drawing:
        inside = replace(self.room, width=self.cell - 2 * PADDING, in_row=True)
        words, answers = self._words(column, self.side), self._answers(column, inside)
        if isinstance(column, Choice) and not column.code and not self._holds(answers[0], ROW_HEIGHT):
            in_columns = replace(inside, in_table=True)
            captioned = stacked(
                [column.heading(in_columns), column.draw(in_columns)], 0.3, rtl=self.style.rtl
            )
            if not self._holds(captioned, 5 * len(column.options)) and not column.pictures:
                return self._option_by_option(column)
            answers = [captioned if answer.width else answer for answer in answers]
        if not all(self._holds(answer) for answer in answers):
            return self._too_wide_for_cells(column)
        height = max(
            ROW_HEIGHT,
            words.height + 1.4,
            *(answer.height + 1.2 * (not _is_open(answer)) for answer in answers),
        )
        cells = []
        for line, answer in zip(self.lines, answers, strict=True):
            if column.name in line.labels:
                answer = label_cell(line.labels[column.name], self.cell, height, self.style)
            elif _is_open(answer):
                answer = filling(answer, self.cell, height)
            cells.append(answer.named(line.cells[column.name][0]) if answer.width else answer)
        return self._band(words, cells, height)

    def _holds(self, answer: Drawing, height: float = float("inf")) -> bool:
        """Boxes keep clear of the rules, or two rows' would run together."""
        return answer.width <= self.cell - 1.5 * PADDING * (not _is_open(answer)) and answer.height <= height

    def _answers(self, column: Question, room: Room) -> list[Drawing]:
        drawn = {
            question: question.answer(room)
            for line in self.lines
            for name, (_, question) in line.cells.items()
            if name == column.name
        }
        return [
            drawn[line.cells[column.name][1]] if column.name in line.cells else Drawing(0, 0)
            for line in self.lines
        ]

    def _across(self, content: Drawing) -> Drawing:
        width, height = max(self.room.width, content.width + 2 * PADDING), content.height + 1.6
        return _framed(Drawing(width, height, self.style.rtl).add(content, PADDING, 0.8))

    def _option_by_option(self, choice: Choice) -> Drawing:
        def option(value: str, label: Label) -> Drawing:
            words = self.style.text(label, self.side - 6, size=8, inline=True)
            box = mark_box(self.room, value)
            cells = [
                box.named(line.cells[choice.name][0]) if line.row else Drawing(0, 0) for line in self.lines
            ]
            indented = Drawing(words.width + 4, words.height, self.style.rtl).add(words, 4)
            return self._band(indented, cells, max(words.height, box.height) + 1.2)

        options = [option(value, label) for value, label in choice.options]
        return stacked([self._across(self._words(choice, self.room.width)), *options], 0, rtl=self.style.rtl)

    def _too_wide_for_cells(self, column: Question) -> Drawing:
        """Such as a date in boxes: each row's answer follows that row's number."""
        rtl, width = self.style.rtl, self.room.width - 2 * PADDING
        answers = self._answers(column, replace(self.room, width=width / 2 - 12, in_row=True))
        named = [
            in_a_row([self._name(line), answer.named(line.cells[column.name][0])], 1.5, rtl=rtl)
            for line, answer in zip(self.lines, answers, strict=True)
            if answer.width
        ]
        return self._across(
            stacked([self._words(column, width), flowed(named, width, (6, 1.2), rtl=rtl)], 0.8, rtl=rtl)
        )


def _framed(band: Drawing) -> Drawing:
    """In rules that are lighter than the boxes."""
    corners = ((0, 0), (band.width, 0), (band.width, band.height), (0, band.height), (0, 0))
    return band.add(Stroke(corners, grey=RULE_GREY))


def _is_open(answer: Drawing) -> bool:
    shapes = [shape for shape, _, _ in answer.shapes()]
    return len(shapes) == 2 and getattr(shapes[1], "kind", "") in OPEN_KINDS
