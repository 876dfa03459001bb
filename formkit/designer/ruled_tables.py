"""Finds the rows and columns of a ruled table on a picture of a register, blank or filled in.

Each rule is followed in short steps, so a page may be askew, seen at an angle, or curved by its binding.
"""

from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from formkit.designer.outlines import MM, Mask, inks, working_copy
from formkit.template.model import Box

Rule: TypeAlias = NDArray[Any]
"""Where a line lies across, at each pixel along it."""

STEP_MM, DRIFT_MM = 8, 0.9
"""A rule is followed in steps of this length, and may stray this far in each: about six degrees."""

STRAIGHT_MM = 2.6
"""Few strokes of print or handwriting run straight for longer."""

MARGIN_MM = 25
"""How far around the drag to look, since it may begin in the middle of a cell."""

NARROWEST_CELL_MM = 2.8
"""Rules that are closer together are one double rule."""

FEWEST_ROWS, FEWEST_COLUMNS = 3, 2
LONG = 0.75
"""Share of the usual rule's length from which a line crosses the whole table."""

UNBROKEN = 0.94
"""Share of a cell's side that a rule covers. The side of a box inside the cell covers less."""

UNLIKE = 0.22
"""Share by which the height of a heading or of a total's row differs from that of the others."""

INKED = 0.01
"""Share of a cell's inside that a word or a number darkens, at the least."""


class Column(NamedTuple):
    rows: list[list[Box]]
    """Its cell in each row, headings included. A cell that is ruled into digit boxes has several boxes."""

    printed: bool
    """Whether each row holds something already, such as its number."""


class RuledTable(NamedTuple):
    columns: list[Column]
    head: int
    foot: int
    """How many of the rows look like headings, and like totals."""


class Grid(NamedTuple):
    """The arrays are by row and column."""

    cells: NDArray[Any]
    ruled: NDArray[Any]
    """Whether a cell has a rule on its left."""

    footed: NDArray[Any]
    """Whether it has one at least at its foot, as the lower of two headings does."""

    headed: bool
    """False if the columns' rules go on above it: the drag began below the headings."""


def find_table(page: NDArray[np.uint8], drag: Box) -> RuledTable | None:
    """The table whose cells have their middles in `drag`. Boxes are in the page's pixels."""
    working, scale = working_copy(page)
    corners = np.array([drag[:2], np.add(drag[:2], drag[2:])]) * scale
    origin = (corners[0] - MARGIN_MM * MM).clip(0).astype(int)
    end = (corners[1] + MARGIN_MM * MM).astype(int)
    part = working[origin[1] : end[1], origin[0] : end[0]]
    if min(part.shape) < 3 * STEP_MM * MM:
        return None
    _, dark, pale = inks(part, MM)
    (left, top), (right, bottom) = corners - origin
    grid = _grid(pale, (left, right), (top, bottom))
    if grid is None:
        return None
    cells, ruled, footed, headed = grid
    inked = np.array([[_is_inked(dark, cell) for cell in row] for row in cells])
    head, foot = _head_and_foot(cells, ruled, inked, may_have_heading=headed)
    boxes = np.round((cells + np.r_[origin, 0, 0]) / scale).astype(int)
    columns = [
        Column(
            [[tuple(box) for box in row] for row in _even_or_one(boxes[:, span]).tolist()],
            bool(inked[head : len(cells) - foot, span].any(axis=1).mean() > 0.9),
        )
        for span in _spans(footed, head)
    ]
    return RuledTable(columns, head, foot) if len(columns) >= FEWEST_COLUMNS else None


def _grid(ink: Mask, across: tuple[float, float], down: tuple[float, float]) -> Grid | None:
    level, upright = _straight(ink), _straight(ink.T)
    rows = _followed(level, *across)
    lengths = [_along(level, rule)[_within(*across)].sum() for rule in rows]
    # A frame around the page may be longer, but a table has several rules of one length.
    usual = sorted(_along(level, rule)[_within(*across)].sum() for rule in _apart(rows))[-FEWEST_ROWS - 1 :]
    rows = _apart([rule for rule, length in zip(rows, lengths, strict=True) if length > LONG * usual[0]])
    rows = _around(rows, across, down)
    if len(rows) <= FEWEST_ROWS:
        return None
    middle = int(np.clip(np.mean(across), 0, ink.shape[1] - 1))
    down = rows[0][middle], rows[-1][middle]
    columns = [rule for rule in _followed(upright, *down) if _sides(upright, rule, rows).mean() > 0.5]
    if not columns:
        return None
    columns = _around(_with_open_sides(_apart(columns), rows, level), down, across)
    if len(columns) <= FEWEST_COLUMNS:
        return None
    ruled = np.array([_sides(upright, rule, rows) for rule in columns[:-1]]).T
    # The columns do not run through a band under the title, or through a section's heading.
    kept = ruled[:, 1:].mean(axis=1) > 0.25
    if kept.sum() < FEWEST_ROWS:
        return None
    corners = np.array([[_crossing(row, column) for column in columns] for row in rows])
    x, y = (corners[:-1, :, 0] + corners[1:, :, 0]) / 2, (corners[:, :-1, 1] + corners[:, 1:, 1]) / 2
    cells = np.dstack([x[:, :-1], y[:-1], np.diff(x, axis=1), np.diff(y, axis=0)])
    strips = [edge for row in rows for edge in (row - NARROWEST_CELL_MM * MM, row)]
    above = np.array([_sides(upright, rule, strips)[::2] for rule in columns[:-1]]).T
    return Grid(cells[kept], ruled[kept], above[1:][kept], bool(above[kept.argmax(), 1:].mean() < 0.5))


def _within(start: float, end: float) -> slice:
    return slice(max(0, round(start)), max(0, round(end)))


def _straight(ink: Mask) -> Mask:
    """The ink that runs from left to right, thickened so that a rule which is a little off is still hit."""
    ink = cv2.dilate(np.ascontiguousarray(ink), np.ones((2, 1), np.uint8))
    runs = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, round(STRAIGHT_MM * MM) | 1), np.uint8))
    return cv2.dilate(runs, np.ones((5, 1), np.uint8))


def _along(straight: Mask, rule: Rule) -> Mask:
    return np.asarray(straight[rule.round().astype(int).clip(0, len(straight) - 1), np.arange(len(rule))])


def _followed(straight: Mask, start: float, end: float) -> list[Rule]:
    """Each line that passes through the middle or a quarter of the span, followed to both edges."""
    step, drift = round(STEP_MM * MM), round(DRIFT_MM * MM)
    count = straight.shape[1] // step
    shares = straight[:, : count * step].reshape(len(straight), count, step).mean(axis=2).T
    shares = np.pad(cv2.GaussianBlur(shares, (7, 1), 0), ((0, 0), (drift, drift)))
    moves = np.arange(-drift, drift + 1)
    rules = []
    for part in (0.5, 0.25, 0.75):
        first = int(np.clip((start + part * (end - start)) // step, 0, count - 1))
        own = shares[first]
        peaks = (own > 0.6) & (own == cv2.dilate(own[None], np.ones((1, 2 * drift + 1), np.uint8))[0])
        if not len(seeds := np.flatnonzero(peaks & ~np.roll(peaks, 1))):
            continue
        places = np.empty((count, len(seeds)))
        for order in (range(first, count), range(first, -1, -1)):
            at, slope = seeds.astype(float), 0.0
            for index in order:
                near = (np.round(at + slope).astype(int)[:, None] + moves).clip(0, len(own) - 1)
                best = near[np.arange(len(at)), (shares[index, near] - abs(moves) / 50).argmax(axis=1)]
                seen = shares[index, best] > 0.5
                # Where a rule is hidden or faint, it goes as the others do.
                slope = float(np.median((best - at)[seen])) if seen.any() else 0.0
                places[index] = at = np.where(seen, best, at + slope)
        middles = (np.arange(count) + 0.5) * step
        rules += [np.interp(np.arange(straight.shape[1]), middles, each - drift - 0.5) for each in places.T]
    return sorted(rules, key=lambda rule: -_along(straight, rule).mean())


def _apart(rules: list[Rule]) -> list[Rule]:
    """In order across the page. Of those that run together, the first given stays."""
    kept: list[Rule] = []
    for rule in rules:
        if all(np.percentile(abs(rule - other), 25) > NARROWEST_CELL_MM * MM for other in kept):
            kept.append(rule)
    return sorted(kept, key=np.median)


def _around(rules: list[Rule], along: tuple[float, float], across: tuple[float, float]) -> list[Rule]:
    """The rules on both sides of each band whose middle was dragged over."""
    places = [rule[int(np.clip(np.mean(along), 0, len(rule) - 1))] for rule in rules]
    inside = [n for n, (a, b) in enumerate(pairwise(places)) if across[0] <= (a + b) / 2 <= across[1]]
    return rules[inside[0] : inside[-1] + 2] if inside else []


def _crossing(row: Rule, column: Rule) -> tuple[float, float]:
    x, y = column[len(column) // 2], 0.0
    for _ in range(3):
        y = row[min(max(round(x), 0), len(row) - 1)]
        x = column[min(max(round(y), 0), len(column) - 1)]
    return x, y


def _sides(upright: Mask, column: Rule, rows: list[Rule]) -> NDArray[Any]:
    """For each row, whether the column's rule runs through it unbroken."""
    ink, ends = _along(upright, column), [_crossing(row, column)[1] for row in rows]
    sides = (ink[_within(top + 2, bottom - 1)] for top, bottom in pairwise(ends))
    return np.array([side.size > 0 and side.mean() > UNBROKEN for side in sides])


def _with_open_sides(columns: list[Rule], rows: list[Rule], level: Mask) -> list[Rule]:
    """A register often has no rule at its left and right: there the rows' rules just end."""
    for outer, way in ((columns[0], -1), (columns[-1], 1)):
        reaches = []
        for row in rows:
            start = int(np.clip(_crossing(row, outer)[0], 0, len(row) - 1))
            gaps = np.flatnonzero(_along(level, row)[start::way] == 0)
            reaches.append(gaps[0] if len(gaps) else 0)
        if (reach := np.median(reaches)) > 2 * NARROWEST_CELL_MM * MM:
            columns = [outer - reach, *columns] if way < 0 else [*columns, outer + reach]
    return columns


def _is_inked(ink: Mask, cell: NDArray[Any]) -> bool:
    x, y, width, height = cell
    inside = ink[_within(y + MM, y + height - MM), _within(x + MM, x + width - MM)]
    return bool(inside.size and inside.sum() > INKED * min(inside.size, (15 * MM) ** 2))


def _head_and_foot(
    cells: NDArray[Any], ruled: NDArray[Any], inked: NDArray[Any], *, may_have_heading: bool
) -> tuple[int, int]:
    heights = np.median(cells[..., 3], axis=1)
    missing = (ruled.mean(axis=0) > 0.75) & ~ruled
    odd = (abs(heights / np.median(heights) - 1) > UNLIKE) | (missing.mean(axis=1) > 0.25)
    odd[0] |= may_have_heading and inked[0].mean() > 0.3
    return (int(odd.argmin()), int(odd[::-1].argmin())) if not odd.all() else (0, 0)


def _spans(footed: NDArray[Any], head: int) -> list[slice]:
    """The cells under one heading are the digit boxes of one column."""
    starts = [0, *(np.flatnonzero(footed[head - 1, 1:] | (head == 0)) + 1)]
    return [slice(*ends) for ends in pairwise([*starts, footed.shape[1]])]


def _even_or_one(boxes: NDArray[Any]) -> NDArray[Any]:
    """Uneven parts are no digit boxes, but the sides of some boxes that stand close inside the cell."""
    widths = np.median(boxes[..., 2], axis=0)
    if np.ptp(widths) <= UNLIKE * widths.max():
        return boxes
    whole = boxes[:, :1].copy()
    whole[:, 0, 1], whole[:, 0, 2] = boxes[..., 1].mean(axis=1), boxes[..., 2].sum(axis=1)
    return whole
