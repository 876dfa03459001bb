"""Sets a table on paper: across the page, with rows of several lines, over facing pages, or on its side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from math import ceil

from formkit.drawing.shapes import Drawing, Rect, stacked
from formkit.fields.base import Field, Piece, Question, Room
from formkit.fields.nesting import SLACK, width_of
from formkit.fields.table_down import questions_down
from formkit.fields.table_lines import BoxedColumns, Line
from formkit.fields.table_ruled import HEAVY_LINE, ROOMY_WRITING, RuledColumns

MOST_LINES = 3
"""A row of so many lines is hard to follow, so it must take half the room that the alternative does."""

TALL_HEADER = 45.0
"""Millimetres. Headings that need more are whole questions, which may be better down the side."""


class TableLayout:
    def __init__(
        self, table: Field, columns: Sequence[Question], pages: list[list[Line]], room: Room
    ) -> None:
        """`pages` has the lines of each page, or all in one list if they may break anywhere."""
        self.table, self.columns, self.pages, self.room = table, columns, pages, room
        self.lines = [line for page in pages for line in page]
        self.caption = table.caption(room, table.label if table.number else table.settings.get("label", ""))

    def pieces(self, *, ruled: bool) -> list[Piece]:
        settings = self.table.settings
        if not ruled:
            boxed = BoxedColumns(self.table, self.columns, self.lines, self.room)
            return self._paged(boxed.header(), boxed.line)
        split = settings.get("split", "lines" if "split_at" in settings else "")
        if split == "down":
            return self._down()
        if split == "pages" and len(self.columns) > 1:
            return self._facing()
        parts = self._parts(2 if split else 1)
        if not split and self._fit(parts) and parts[0].header_height <= TALL_HEADER:
            return self._in_lines(parts)
        if not (split or self.room.may_split or self._fit(parts)):
            return [Piece(parts[0].header())]  # enough to tell how much too wide it is
        if not split and parts[0].width > MOST_LINES * self.room.width:
            return self._down()
        while not self._fit(parts) and len(parts) < min(MOST_LINES, len(self.columns)):
            parts = self._parts(len(parts) + 1)
        across = self._in_lines(parts)
        if split:
            return across
        down = self._down()
        if not self._fit(parts) or width_of(down) > self.room.width + SLACK:
            return min(across, down, key=width_of)
        return down if _height(down) < _height(across) * (1 + (len(parts) == MOST_LINES)) else across

    def _fit(self, parts: list[RuledColumns]) -> bool:
        return all(part.width <= self.room.width + SLACK for part in parts)

    def _parts(self, count: int, height: float = 0) -> list[RuledColumns]:
        """The columns in so many parts of like width. A shared heading is kept whole if it can be."""
        ruled = partial(RuledColumns, self.table, lines=self.lines, room=self.room, height=height)
        if (count := min(count, len(self.columns))) == 1:
            return [ruled(self.columns)]
        widths = [
            column.width + ROOMY_WRITING / 2 * column.is_writing
            for column in ruled(self.columns, room=replace(self.room, width=0)).columns
        ]
        ends, names = list(accumulate(widths)), [column.name for column in self.columns]
        under = [column.settings.get("under") for column in self.columns]
        cuts = [0]
        for part in range(1, count):
            if part == 1 and "split_at" in self.table.settings:
                cuts.append(names.index(self.table.settings["split_at"]))
            elif options := range(cuts[-1] + 1, len(names) - (count - 1 - part)):
                done = ends[cuts[-1] - 1] if cuts[-1] else 0
                aim = done + (ends[-1] - done) / (count - part + 1)
                cuts.append(
                    min(
                        options,
                        key=lambda at: (
                            abs(ends[at - 1] - aim) + 20 * bool(under[at] and under[at] == under[at - 1])
                        ),
                    )
                )
        return [ruled(self.columns[start:end]) for start, end in pairwise([*cuts, len(names)])]

    def _in_lines(self, parts: list[RuledColumns]) -> list[Piece]:
        rtl, width = self.table.style.rtl, max(part.width for part in parts)
        for part, letter in zip(parts, "abc", strict=False):
            part.width, part.letter = width, letter * (len(parts) > 1)

        def line(line: Line, *, last: bool) -> Drawing:
            if len(parts) == 1:
                return parts[0].line(line, last=last)
            shown = [p for p in parts if any(column.question.name in line.cells for column in p.columns)]
            row = stacked([p.line(line, last=False) for p in shown], 0, rtl=rtl)
            return row.add(Rect(width, row.height, 1.4 * HEAVY_LINE))

        return self._paged(stacked([part.header() for part in parts], 0, rtl=rtl), line)

    def _facing(self) -> list[Piece]:
        """Both pages have the rows' numbers, and each row stands at the same height on both."""
        parts = self._parts(2)
        height = max(part.height for part in parts)
        if any(part.height != height for part in parts):
            parts = self._parts(2, height)
        header = max(part.header_height for part in parts)
        left, right = (self._paged(part.header(header), part.line) for part in parts)
        return [piece._replace(opposite=other) for piece, other in zip(left, right, strict=True)]

    def _down(self) -> list[Piece]:
        pieces: list[Piece] = []
        for page in self.pages:
            pieces += [Piece(Drawing(0, 0), new_page=True)] if pieces else []
            pieces += questions_down(self.table, self.caption, self.columns, page, self.room)
        return pieces

    def _paged(self, header: Drawing, draw: Callable[..., Drawing]) -> list[Piece]:
        header = stacked([self.caption, header], 1.2, rtl=self.table.style.rtl)
        fixed = "rows_per_page" in self.table.settings
        pieces: list[Piece] = []
        for page in self.pages:
            pieces += [Piece(Drawing(0, 0), new_page=True)] if pieces else []
            for index, line in enumerate(page):
                after = page[index + 1 : index + 2]
                before_totals = bool(after) and not after[0].row
                drawing = draw(line, last=not after or before_totals)
                if not after and self.room.dense:
                    drawing = Drawing(drawing.width, drawing.height + self.room.gap).add(drawing)
                keep = before_totals or (fixed and bool(after))
                pieces.append(Piece(drawing, header, index > 0, keep, unbroken=fixed))
        return pieces


def _height(pieces: list[Piece]) -> float:
    """With a header on each page that they are likely to take."""
    body = sum(piece.drawing.height for piece in pieces)
    header = max((piece.header.height for piece in pieces if piece.header), default=0)
    return body + header * ceil(body / max(200 - header, 1))
