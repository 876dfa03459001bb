"""Finds the lines that are longer than any one entry, and tells a pen's from streaks and folds."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from reader.arrays import Array, Ink
from reader.ink.places import EDGE_MM, Places, Role, around, block, gaps, window
from reader.ink.strokes import Strokes

STRAIGHT_MM, GAP_MM = 10, 1.5
"""A line is followed in straight pieces of at least this length, over gaps up to the other."""

LINE_MM, LINE_THROUGH_DIGITS_MM = 21, 12
"""The shortest line that is no tick's tail, and the shortest level one that is no part of a digit."""

FLAT, LEVEL, UPRIGHT = 5, 20, 76
"""Degrees up to which a line is flat or level, and from which it is upright."""

STEP_MM, HIDDEN_MM, MOST_STEPS = 4, 28, 200
BENDS = np.array([0, -0.06, 0.06, -0.12, 0.12, -0.2, 0.2])
"""A line's ends are followed in such steps and turns, in radians, also where print hides it for a while."""

MOSTLY, IN_A_GRID = 0.65, 0.85
"""A stroke lies among marks if this share of its cells are marks, and in a grid if so much is in cells."""

UNBROKEN = 0.95
"""The share of a line that must be inked, where entries that touch could look like one."""

LINE_WIDTH_MM = 1.1
"""How much is wiped along a line, to see what it runs through."""

THROUGH = 0.16
"""A line that keeps within this share of a cell's top or bottom underlines it, and strikes nothing."""

FROM_EDGE_MM = 11
"""A line that comes this near to two opposite edges is a fold or a scanner's streak."""

STREAK = 0.62
"""The share of each third of the page's height that a streak shows on."""

SKEWS, FOLD = np.linspace(-0.04, 0.04, 41), 14
"""The slopes that such a line may have, and its least darkness in grey levels."""

STEM_MM = 13
"""No tick in a bubble has so long an arm."""

PAGE_STRIKE_MM = 70
"""A shorter line strikes no page out, and may be part of a letter."""

FOREIGN_MM = 17
"""A stroke this long that reaches into several boxes is no entry of any of them."""


class Line(NamedTuple):
    pieces: Array
    """N x 4: the ends of its straight pieces."""

    box: Array
    degrees: float
    cells: Array
    """Those that it runs through."""

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.box[2:] - self.box[:2])))


def without_lines(strokes: Strokes, sure: Array) -> tuple[Strokes, list[Line], Ink | None, Array]:
    """The other strokes, the lines that a pen drew, a mask of those, and the boxes of large letters' stems.

    `sure` are the cells that surely hold a character which no line could pass for.
    """
    places = strokes.places
    long = (
        strokes.written
        & (strokes.length_mm >= LINE_THROUGH_DIGITS_MM)
        & (~strokes.at_home | _leaves_at_an_end(strokes))
    )
    near = [np.hypot(*gaps(places.boxes, box).T).min() < LINE_MM * places.mm for box in strokes.boxes[long]]
    long[long] = near
    straight = list(_lines(strokes, long)) if long.any() else []
    lines = [line for line in straight if _is_long(line, strokes, sure)]
    stems = np.array([line.box for line in straight if _is_stem(line, places, sure)]).reshape(-1, 4)
    if not lines:
        return strokes, [], None, stems
    drawn = [line for line in lines if not spans_the_paper(line.box, strokes)]
    width = round(LINE_WIDTH_MM * places.mm)
    wiped, by_pen = (_painted(strokes.mask.shape, each, width) for each in (lines, drawn))
    return strokes.without(wiped), drawn, by_pen & strokes.mask, stems


def _leaves_at_an_end(strokes: Strokes) -> Array:
    """Whether each stroke begins or ends on its cell's top or bottom rule, as part of a shallow line does."""
    at = np.flatnonzero(
        (strokes.x == strokes.boxes[:, 0][strokes.stroke])
        | (strokes.x == strokes.boxes[:, 2][strokes.stroke] - 1)
    )
    rules = strokes.places.boxes[strokes.owner[strokes.stroke[at]], 1::2]
    on_rule = np.abs(rules - strokes.y[at, None]).min(axis=1) < LINE_WIDTH_MM * strokes.places.mm
    return np.asarray(
        (np.bincount(strokes.stroke[at], on_rule, strokes.count) > 0) & (strokes.length_mm > LINE_MM)
    )


def _is_long(line: Line, strokes: Strokes, sure: Array) -> bool:
    mm, boxed = strokes.places.mm, (strokes.places.roles[line.cells] == Role.BOXED).sum()
    if _may_be_entries(line, strokes.places, sure):
        return line.length >= 2 * LINE_MM * mm and _is_unbroken(line, strokes)
    return (
        line.length >= (LINE_THROUGH_DIGITS_MM if boxed >= 2 and line.degrees < UPRIGHT / 2 else LINE_MM) * mm
    )


def _is_stem(line: Line, places: Places, sure: Array) -> bool:
    """Whether it may be part of a letter that is written across several rows."""
    ticks = len(line.cells) > 0 and (places.roles[line.cells] == Role.MARK).all()
    explained = _may_be_entries(line, places, sure) or (
        len(line.cells) > 1 and places.ruled[line.cells].all() and (ticks or sure[line.cells].any())
    )
    over_bubbles = (
        len(line.cells) > 1 and ticks and places.over_bubbles is not None and places.bubbles[line.cells].all()
    )
    return (
        line.degrees > LEVEL
        and line.length < PAGE_STRIKE_MM * places.mm
        and (not explained or bool(over_bubbles and line.length > STEM_MM * places.mm))
    )


def _may_be_entries(line: Line, places: Places, sure: Array) -> bool:
    """In a ruled register, the arms of ticks fall in line, and so do digits that stand on each other."""
    if not len(line.cells) or line.degrees < 2 * FLAT:
        return False
    marks = np.isin(places.roles[line.cells], (Role.MARK, Role.SIGNATURE))
    if line.degrees > UPRIGHT:
        return bool((sure & places.ruled)[line.cells].mean() > 1 - MOSTLY)
    return bool(
        (marks | (sure & places.ruled)[line.cells]).mean() > MOSTLY
        and (marks.any() or line.degrees > UPRIGHT / 2)
    )


def _is_unbroken(line: Line, strokes: Strokes) -> bool:
    """Whether one smooth curve from end to end lies on ink all the way."""
    points, axis = points_along(line.pieces, 10).reshape(-1, 2), int(line.degrees > 45)
    along = np.arange(line.box[axis], line.box[axis + 2])
    aside = np.polynomial.Polynomial.fit(points[:, axis], points[:, 1 - axis], 3)(along).round().astype(int)
    mask, off_print = ((each if axis else each.T) for each in (strokes.mask, strokes.places.off_print))
    band = along[:, None], np.clip(aside[:, None] + np.arange(-2, 3), 0, mask.shape[1] - 1)
    seen = off_print[band][:, 2] > 1
    return bool(mask[band].any(axis=1)[seen].sum() > UNBROKEN * seen.sum())


def _painted(shape: tuple[int, ...], lines: list[Line], width: int) -> Ink:
    mask = np.zeros(shape, np.uint8)
    cv2.polylines(
        mask, [piece for line in lines for piece in line.pieces.reshape(-1, 2, 2)], False, 255, width
    )
    return mask


def _lines(strokes: Strokes, long: Array) -> Iterator[Line]:
    places, mm = strokes.places, strokes.places.mm
    rows, columns = area = window(around(strokes.boxes[long]))
    found = cv2.HoughLinesP(
        strokes.drawn(long)[area],
        1,
        np.pi / 120,
        round(0.7 * STRAIGHT_MM * mm),
        None,
        STRAIGHT_MM * mm,
        GAP_MM * mm,
    )
    if found is None:
        return
    pieces = found.reshape(-1, 4) + np.array([columns.start, rows.start] * 2, np.int32)
    points = points_along(pieces)
    x, y = points[..., 0], points[..., 1]
    cells = places.cell_at[y, x]
    # Joined writing has straight runs too, but they stay in their cell.
    own = (cells >= 0) & (cells == cells[:, [len(x.T) // 2]]) & (places.roles[cells] >= Role.OPEN)
    step = (pieces[:, 2:] - pieces[:, :2]).astype(float)
    degrees = np.degrees(np.arctan2(*np.abs(step).T[::-1]))
    kinds = np.where(degrees > UPRIGHT, 2, np.where(degrees > LEVEL, np.sign(step.prod(axis=1)), 0))
    on_ink = (cv2.dilate(strokes.mask, block(3))[y, x] > 0).mean(axis=1) > 0.85
    for kind in np.unique(kinds):
        chosen = np.flatnonzero((kinds == kind) & on_ink)
        for group in (chosen[each] for each in _touching(pieces[chosen], strokes.mask.shape, mm)):
            rising = step[group].prod(axis=1) < 0  # a flat cross has four ends
            arms = [group] if degrees[group].max() < FLAT or kind else [group[rising], group[~rising]]
            own_pieces = np.vstack([_followed(pieces[arm], strokes) for arm in arms if len(arm)])
            ends = own_pieces.reshape(-1, 2)
            box, slope = np.hstack([ends.min(axis=0), ends.max(axis=0) + 1]), float(np.median(degrees[group]))
            through = _run_through(places, own_pieces, upright=slope > UPRIGHT)
            if own[group].mean() < 0.8 or len(through) > 1:
                yield Line(own_pieces, box, slope, through)


def _followed(pieces: Array, strokes: Strokes) -> Array:
    """With the pieces by which the line goes on at each end, where it crosses print or writing."""
    mm, ends, steps = strokes.places.mm, pieces.reshape(-1, 2), pieces[:, 2:] - pieces[:, :2]
    longest = steps[np.hypot(*steps.T).argmax()]
    if np.ptp(ends @ longest) / np.hypot(*longest) < FOREIGN_MM * mm:
        return pieces
    found, last = [pieces], np.array(strokes.mask.shape[::-1]) - 1
    for way in (-1, 1):
        at = int((way * ends @ longest).argmax())
        here = ends[at]
        # The longest piece that points at this end says best where the line is going.
        middles = here - pieces.reshape(-1, 2, 2).mean(axis=1)
        aside = np.abs(middles[:, 0] * steps[:, 1] - middles[:, 1] * steps[:, 0]) / np.hypot(*steps.T)
        ahead = steps[np.argmax(np.hypot(*steps.T) * (aside < 0.7 * mm))]
        ahead = ahead * np.sign(way * ahead @ longest)
        angle, unseen, pending = np.arctan2(ahead[1], ahead[0]), 0, []
        while unseen * STEP_MM <= HIDDEN_MM and len(found) < MOST_STEPS:
            targets = here + STEP_MM * mm * np.column_stack([np.cos(angle + BENDS), np.sin(angle + BENDS)])
            x, y = np.clip(
                np.linspace(np.tile(here, (len(BENDS), 1)), targets, 12).round().astype(int), 0, last
            ).T
            inked = strokes.mask[y, x] > 0
            hidden = strokes.places.off_print[y, x] <= 3
            best = 0 if hidden[0].mean() > 0.5 else int((inked.mean(axis=1) - np.abs(BENDS)).argmax())
            if (inked[best] | hidden[best]).mean() < 0.75:
                break
            pending.append([*here, x[best, -1], y[best, -1]])
            here, angle, unseen = targets[best], angle + BENDS[best] / 3, unseen + 1
            if inked[best].mean() > 0.5:
                found.append(np.round(pending).astype(np.int32))
                unseen, pending = 0, []
    return np.vstack(found)


def points_along(pieces: Array, count: int = 40) -> Array:
    """Pieces x count x 2: points along each."""
    return np.linspace(pieces[:, :2], pieces[:, 2:], count, axis=1).round().astype(int)


def _touching(pieces: Array, shape: tuple[int, ...], mm: float) -> list[Array]:
    """The groups of pieces that touch or nearly continue each other."""
    if len(pieces) < 2:
        return [np.arange(1)] * len(pieces)
    coarse = np.zeros((int(shape[0] / mm) + 2, int(shape[1] / mm) + 2), np.uint8)
    ends = (pieces.reshape(-1, 2, 2) / mm).round()
    ahead = np.diff(ends, axis=1) / np.maximum(
        np.linalg.norm(np.diff(ends, axis=1), axis=2, keepdims=True), 1
    )
    cv2.polylines(coarse, list((ends + ahead * [[-3], [3]]).round().astype(np.int32)), False, 1)
    groups = cv2.connectedComponents(cv2.dilate(coarse, np.ones((2, 2), np.uint8)))[1]
    x, y = ends.mean(axis=1).round().astype(int).T
    found = cv2.dilate(groups.astype(np.uint16), block(3))[y, x]
    return [np.flatnonzero(found == group) for group in np.unique(found)]


def _run_through(places: Places, pieces: Array, *, upright: bool) -> Array:
    inset = THROUGH * places.sizes * (0.5, 1)
    if upright:  # a line down a column need not hit its little boxes
        inset[:, 0] = np.where(
            places.roles == Role.MARK, np.minimum(places.sizes[:, 0] - 8 * places.mm, 0) / 2, 0
        )
    low, high = places.boxes[:, :2] + inset, places.boxes[:, 2:] - inset
    points = points_along(
        pieces, int(np.ptp(pieces.reshape(-1, 2, 2), axis=1).max() / places.mm / 1.5) + 2
    ).reshape(-1, 2)
    near = np.flatnonzero(((low < points.max(axis=0) + 1) & (high > points.min(axis=0) - 1)).all(axis=1))
    inside: Array = (points >= low[near, None]) & (points <= high[near, None])
    return np.asarray(near[inside.min(axis=2).max(axis=1, initial=False)])


def spans_the_paper(box: Array, strokes: Strokes) -> bool:
    """Whether the stroke in a box goes straight on to two edges of the paper, as no pen's line does."""
    (width, height), mm = box[2:] - box[:2], strokes.places.mm
    if min(width, height) > SKEWS.max() * max(width, height) + 1.5 * mm:
        return False
    darkness, hidden, (along, aside) = strokes.darkness, strokes.places.by_print, (box[:2] + box[2:]) / 2
    if upright := height > width:
        darkness, hidden, along, aside = darkness.T, hidden.T, aside, along

    def stands_out(steps: Array) -> Array:
        """For each slope, by how much more of the path is inked than of those beside it."""
        steps, shares = steps.astype(int), []
        for shift in (0, -2 * mm, 2 * mm):
            path = aside + shift + SKEWS[:, None] * (steps - along)
            at = (
                np.clip(path[..., None] + np.arange(-1, 2), 0, len(darkness) - 1).round().astype(int),
                steps[:, None],
            )
            seen = hidden[at][..., 1] == 0
            shares.append(
                ((darkness[at].max(axis=2) > FOLD) & seen).sum(axis=1) / np.maximum(seen.sum(axis=1), 1)
            )
        return np.asarray(shares[0] - np.minimum(*shares[1:]))

    margin, end = np.arange(EDGE_MM * mm + 1, FROM_EDGE_MM * mm), darkness.shape[1]
    # Bent paper bends the line, so its two ends need not lie quite in line.
    ends = np.column_stack([stands_out(margin), stands_out(end - margin)]) > 0.5
    if cv2.dilate(ends.view(np.uint8), block(1, 7)).all(axis=1).any():
        return True
    # A copy's streak may stop short of the edge, but no column is as long as the page.
    thirds = np.linspace(margin[-1], end - margin[-1], 150).reshape(3, -1)
    return bool(upright and min(stands_out(third).max() for third in thirds) > STREAK)
