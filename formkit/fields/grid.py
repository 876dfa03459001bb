"""The ruled bands that tables and matrices are made of."""

from dataclasses import replace
from itertools import accumulate

from formkit.drawing.shapes import Drawing, Place, Rect, Stroke
from formkit.fields.base import Room

PADDING = 1.0
FRAME_LINE = 0.3
RULE_GREY = 0.62
HEADER_GREY = 0.9
NUMBER_COLUMN = 7.0
OPEN_KINDS = ("image", "number", "word")
"""The kinds of cell that can have any size."""

LARGEST_TICK_CELL = 13.0
"""Millimetres. A larger cell keeps a box inside it, which shows where the tick goes."""


def band(
    contents: list[Drawing],
    widths: list[float],
    height: float,
    *,
    rtl: bool,
    shaded: bool = False,
    last: bool = False,
) -> Drawing:
    """One row. The rules are lighter than the boxes, so that the eye and the reader find the boxes."""
    width = sum(widths)
    row = Drawing(width, height, rtl)
    if shaded:
        row.add(Rect(width, height, line=0, fill=HEADER_GREY))
    for index, (content, own, end) in enumerate(zip(contents, widths, accumulate(widths), strict=True)):
        row.add_within(content, end - own, 0, own, height)
        if index:
            row.add(Stroke(((0, 0), (0, height)), grey=RULE_GREY), end - own)
    across, down = ((0, 0), (width, 0)), Stroke(((0, 0), (0, height)), FRAME_LINE)
    row.add(Stroke(across, FRAME_LINE) if shaded or last else Stroke(across, grey=RULE_GREY), 0, height)
    if shaded:
        row.add(Stroke(across, FRAME_LINE))
    return row.add(down).add(down, width)


def tick_cell_width(room: Room) -> float:
    return min(room.box_width, 7.2)


def filling(answer: Drawing, width: float, height: float) -> Drawing:
    """A ruled cell. An answer that is one plain box takes all of it, and any other stands in its middle."""
    cell, shapes = Drawing(width, height), [shape for shape, _, _ in answer.shapes()]
    match shapes:
        case [Rect(oval=False), Place() as place] if place.kind in OPEN_KINDS or (
            place.kind == "mark" and max(width, height) <= LARGEST_TICK_CELL
        ):
            return cell.add_box(replace(place, width=width, height=height))
    return cell.add_within(answer, 0, 0, width, height)
