"""Says what a long stroke does to the cells that it runs through: strikes, lines down a column, stamps."""

import numpy as np

from formkit.readings import BLANK
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.lines import (
    FOREIGN_MM,
    IN_A_GRID,
    LEVEL,
    LINE_MM,
    MOSTLY,
    PAGE_STRIKE_MM,
    THROUGH,
    UPRIGHT,
    Line,
    points_along,
)
from reader.ink.places import Places, Role, around, gaps
from reader.ink.strokes import Strokes

ENTRY_MM = 2.5
"""The least that must be left in a cell, beside the lines through it, to be an entry."""

WHOLE_ROW, WHOLE_PAGE = 0.45, 0.6
"""Shares of a row's width, and of a page's entries, from which a strike takes all of it back."""


def heed_lines(found: Findings, strokes: Strokes, lines: list[Line]) -> Array:
    """`strokes` are without the lines. Returns which cells a line runs through."""
    places = found.places
    crossed = np.zeros(len(places.boxes), bool)
    if not lines:
        return crossed
    grazed = crossed.copy()
    for line in lines:
        crossed[line.cells] = True
        grazed[np.setdiff1d(places.cell_at[tuple(points_along(line.pieces, 200).T[::-1])], [-1])] = True
    entered = np.where(
        grazed | crossed, (strokes.entry_mm >= ENTRY_MM) & (strokes.held >= 3 * places.mm), found.filled()
    )
    for cell in np.flatnonzero(
        entered & (strokes.held == 0) & np.isin(places.roles, (Role.MARK, Role.SIGNATURE))
    ):
        entered[cell] = found.darkest_in(cell) >= found.faint or not found.ghosts
    for cell in np.flatnonzero((grazed | crossed) & ~entered):
        found.read_as(cell, BLANK, afresh=True)
    used = np.array([entered[row].any() for row in places.rows] + [True])
    for line in lines:
        live = line.cells[used[places.row_of[line.cells]]]
        if line.degrees > UPRIGHT:
            _heed_upright(found, line, live, entered)
        else:
            _heed_strike(found, line, live, entered, used)
    # Dense print can chop a line across the page into pieces.
    pieces = [line for line in lines if LEVEL < line.degrees < UPRIGHT and entered[line.cells].any()]
    if len(pieces) > 1 and sum(line.length for line in pieces) > 1.5 * PAGE_STRIKE_MM * places.mm:
        box, middles = (
            around(np.array([line.box for line in pieces])),
            places.boxes[entered, 1::2].mean(axis=1),
        )
        if ((middles > box[1]) & (middles < box[3])).mean() > WHOLE_PAGE:
            found.flag(range(len(entered)), reasons.STRUCK_PAGE, box)
    return crossed | (grazed & ~entered)


def _heed_upright(found: Findings, line: Line, live: Array, entered: Array) -> None:
    places = found.places
    for cell in live:
        if not entered[cell]:
            if places.row_of[cell] >= 0 or places.roles[cell] == Role.MARK:
                found.flag([cell], reasons.DITTO if places.row_of[cell] >= 0 else reasons.CROSSED, line.box)
        elif places.row_of[cell] >= 0 and places.roles[cell] == Role.PICTURE:
            found.flag(places.rows[places.row_of[cell]], reasons.STRUCK_ROW, line.box)
        else:
            found.flag([cell], reasons.STRUCK, line.box)


def _heed_strike(found: Findings, line: Line, live: Array, entered: Array, used: Array) -> None:
    places, (left, top, right, bottom) = found.places, line.box
    middles = places.boxes.reshape(-1, 2, 2).mean(axis=1)
    spanned = entered & (middles[:, 1] > top) & (middles[:, 1] < bottom)
    tall = bottom - top > LINE_MM * places.mm
    if tall and line.length > PAGE_STRIKE_MM * places.mm and spanned.sum() > WHOLE_PAGE * entered.sum():
        found.flag(range(len(entered)), reasons.STRUCK_PAGE, line.box)
        return
    if (
        tall
        and line.length > 2 * PAGE_STRIKE_MM * places.mm * WHOLE_PAGE
        and entered[live[places.row_of[live] < 0]].sum() > 2
    ):
        found.flag(range(len(entered)), reasons.STRUCK_PAGE, line.box)  # its ends may be lost in the print
        return
    for number in np.flatnonzero(used[:-1]):
        row, box = places.rows[number], places.row_boxes[number]
        hit, inset = live[(places.row_of[live] == number) & entered[live]], THROUGH * (box[3] - box[1])
        within = top < box[3] - inset and bottom > box[1] + inset and left < box[2] and right > box[0]
        several_rows = bottom - top > 1.5 * (box[3] - box[1]) and spanned[row].any()
        whole = within and (several_rows or (right - left > WHOLE_ROW * (box[2] - box[0]) and len(hit) > 0))
        if whole or len(set(places.field_of[hit])) > 1 or is_name(places, hit).any():
            found.flag(row, reasons.STRUCK_ROW, line.box)
    found.flag(live[entered[live]], reasons.STRUCK, line.box)
    if tall:  # across a part of the form
        beside = (middles[:, 0] > left - LINE_MM * places.mm) & (middles[:, 0] < right + LINE_MM * places.mm)
        found.flag(np.flatnonzero(spanned & beside & (places.row_of < 0)), reasons.STRUCK, line.box)
    else:  # it may mark the boxes, as in a tally, or say that they do not apply
        found.flag(live[~entered[live] & (places.roles[live] == Role.MARK)], reasons.CROSSED, line.box)


def is_name(places: Places, cells: Array) -> Array:
    """Whether each is the first cell for words in a table's row."""
    rows = [places.rows[row] if row >= 0 else np.arange(0) for row in places.row_of[cells]]
    return np.array(
        [cell in row[places.roles[row] == Role.PICTURE][:1] for cell, row in zip(cells, rows, strict=True)],
        bool,
    )


def heed_foreign(found: Findings, strokes: Strokes) -> tuple[Array, Array]:
    """Stamps, signatures and scribbles across boxes. Returns which strokes they are, and which cells."""
    places, (stroke, cell, _, pixels) = found.places, strokes.parts
    foreign, touched = np.zeros(strokes.count, bool), np.zeros(len(places.boxes), bool)
    filled = found.filled()
    read = found.sure | [reading.best == "1" for reading in found.readings]
    for each in np.flatnonzero(strokes.written & (strokes.length_mm >= FOREIGN_MM) & ~strokes.at_home):
        box, cells = strokes.boxes[each], cell[(stroke == each) & (pixels >= 2.5 * places.mm)]
        boxed = cells[places.roles[cells] <= Role.OPEN]
        broad = strokes.sizes[each].min() > 1.5 * FOREIGN_MM * places.mm
        # In a ruled register, the marks of several cells may touch, and each is then judged by its shape.
        entries = (places.roles[cells] == Role.MARK) | (places.ruled & read)[cells] * (
            len(set(places.row_of[cells])) > 1
        )
        chain = strokes.in_cells[each] > IN_A_GRID and entries.sum() > MOSTLY * len(cells)
        if (
            chain
            or not len(boxed)
            or not (broad or len(cells) > 2 or (len(cells) == 2 and strokes.in_cells[each] < 0.6))
        ):
            continue
        foreign[each] = True
        if broad:  # a stamp's words lie loose within its frame
            boxed = np.union1d(
                boxed,
                np.flatnonzero(~gaps(places.boxes, box).any(axis=1) & filled & (places.roles <= Role.OPEN)),
            )
        touched[boxed] = True
        found.flag(boxed, reasons.CROSSED, box)
        for number in set(places.row_of[cells].tolist()) - {-1}:
            row = places.row_boxes[number]
            if not broad and strokes.sizes[each, 0] > WHOLE_ROW * (row[2] - row[0]):
                found.flag(places.rows[number], reasons.STRUCK_ROW, box)
    return foreign, touched
