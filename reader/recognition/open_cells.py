"""Finds the writing that belongs to an open cell, among rules, print and the neighbours' ink."""

from typing import NamedTuple

import cv2
import numpy as np

from reader.arrays import Array, Grey
from reader.recognition.framing import MAX_SAMPLING_STEP
from reader.recognition.line_view import bar, darkness

LINE = 48
"""Pixels for the height of a line of writing, which is the cell's own height up to `TALLEST_LINE`."""

TALLEST_LINE = 10
"""Millimetres. People do not write larger in a taller cell."""

MARGIN = 16
"""Pixels that are cut around a cell. Its rules are looked for this far from where the blank has them."""

STROKE = 20
"""Of 255: the darkness below which nothing is ink."""

SPECK = 4
"""Pixels. Without anything longer, a cell is empty."""

SHARED = 0.3
"""A stroke with this share of its ink on each side of a rule may belong to either cell."""

BLOT, THINNEST = 2.0, 1.7
"""A scribble is so many times as thick as the pen's line, whose half width counts as this or more."""

TAIL = 0.3
"""Ink that hangs in from another row by less than this share of a line is no entry."""

_NEARNESS = 1 - np.abs(np.arange(2 - MARGIN, MARGIN - 2)) / (1.5 * MARGIN)


class Found(NamedTuple):
    dark: Grey
    """The cell's own writing as a line network is trained on it, with no more than level rules."""

    ink: Array
    """Which of its pixels are strokes."""

    strength: float
    """The darkness of its darkest stroke, from 0 to 1."""

    spills: bool
    """Whether some of it may belong to the cell beside it, or goes on out of view."""

    struck: bool
    """Whether a straight line, which is no rule of the page, runs through its middle."""


def crop_size(width: float, height: float) -> tuple[int, int]:
    """The pixels for a cell of so many millimetres, without the margin."""
    scale = LINE / min(height, TALLEST_LINE)
    return max(1, round(width * scale)), round(height * scale)


def cut_open(grey: Grey, corners: Array, size: tuple[int, int]) -> Grey:
    """The `darkness` of a cell and its margin."""
    finer = int(np.ceil(np.linalg.norm(corners[3] - corners[0]) / size[1] / MAX_SAMPLING_STEP))
    frame = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size + MARGIN) * finer - 0.5
    onto_scan = cv2.getPerspectiveTransform(frame.astype(np.float32), corners.astype(np.float32))
    whole = (size[0] + 2 * MARGIN, size[1] + 2 * MARGIN)
    how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = (whole[0] * finer, whole[1] * finer)
    crop = cv2.warpPerspective(grey, onto_scan, large, flags=how, borderMode=cv2.BORDER_REPLICATE)
    return darkness(cv2.resize(crop, whole, interpolation=cv2.INTER_AREA) if finer > 1 else crop)


def _rules(dark: Grey) -> tuple[Grey, Grey]:
    """The level and the upright lines that are longer than any stroke. They may bend or lean."""

    def along(thicker: Array, long: Array) -> Grey:
        return cv2.morphologyEx(cv2.dilate(dark, thicker), cv2.MORPH_OPEN, long)

    level = along(bar(3, 1), bar(1, min(1.6 * LINE, dark.shape[1] - MARGIN)))
    return level, along(bar(1, 3), bar(1.1 * LINE, 1))


def _means(dark: Grey, axis: int) -> Array:
    return cv2.reduce(dark, axis, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel()


def _edges(rules: Array, printed: Array) -> tuple[int, int]:
    """Where the cell begins and ends along one axis, given the mean darkness of rules on scan and blank."""
    edges = []
    for expected in (MARGIN, len(rules) - MARGIN):
        near = slice(expected - MARGIN + 2, expected + MARGIN - 2)
        found = rules[near] * _NEARNESS
        is_ruled = printed[near].max() > STROKE and found.max() > STROKE / 2
        edges.append(near.start + int(found.argmax()) + 1 if is_ruled else expected)
    return (edges[0], edges[1]) if edges[1] - edges[0] > SPECK else (MARGIN, len(rules) - MARGIN)


class Printed(NamedTuple):
    """What the blank shows around a cell."""

    rows: Array
    columns: Array
    """The mean darkness of the rules along each row and column."""

    other: Grey
    """255 on and beside the print that is no long rule."""

    @classmethod
    def of(cls, dark: Grey) -> "Printed":
        level, upright = _rules(dark)
        rest = cv2.subtract(dark, cv2.dilate(cv2.max(level, upright), bar(3, 3))) > 2 * STROKE
        short_sides = dark > 2 * STROKE
        short_sides[:, MARGIN + 3 : -MARGIN - 3] = False
        other = cv2.dilate((rest | (short_sides & (level < STROKE))) * np.uint8(255), bar(3, 3))
        return cls(level.mean(axis=1), upright.mean(axis=0), other)


def _strokes(dark: Grey, rules: Grey, printed: Printed, inside: tuple[slice, slice]) -> tuple[Array, int]:
    """Which pixels are pen strokes, and the darkness of the cell's darkest."""
    # A rule is darker in some places than all along, so more than itself is taken away.
    ink = cv2.subtract(cv2.subtract(dark, cv2.add(rules, rules)), printed.other)
    strength = int(cv2.blur(ink[inside], (2, 2)).max())
    solid = (ink > round(max(0.6 * STROKE, 0.25 * strength))).view(np.uint8)
    # Strokes are joined again where a rule was taken out of them.
    crossing = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, bar(7, 7)).view(bool) & (dark > strength * 3 // 10)
    return solid | crossing, strength


def _share_out(parts: Array, stats: Array, rows: slice, columns: slice) -> tuple[Array, bool]:
    """Which strokes are the cell's own, and whether any may as well be a neighbour's."""
    x, y, wide, high, area = stats.T
    top, bottom = rows.start, rows.stop
    in_row = np.bincount(parts[rows].ravel(), minlength=len(stats))
    inside = np.bincount(parts[rows, columns].ravel(), minlength=len(stats))
    on_rule = (y + high < top + SPECK) | (y > bottom - SPECK)
    from_above = (y < top - 2) & (y + high < top + TAIL * LINE)
    from_below = (y > bottom - TAIL * LINE) & (high > 1.3 * TAIL * LINE)  # a comma is shorter
    ours = (in_row > 0.45 * area) & ~(on_rule | from_above | from_below)
    ours[0] = False
    own = ours & (inside >= 0.5 * in_row)
    out_of_view = (x == 0) | (x + wide == parts.shape[1])
    shared = ours & (high > TAIL * LINE) & (inside > SHARED * in_row)
    shared &= (inside < (1 - SHARED) * in_row) | out_of_view
    if not (own & (np.maximum(wide, high) > SPECK)).any():
        # A Persian zero is no more than a fat speck.
        own = shared | (own & (area > 2 * SPECK) & (y > top + 2 * SPECK) & (y + high < bottom - 2 * SPECK))
    return own, bool(shared.any())


def is_blotted(found: Found) -> bool:
    """Whether something is scribbled over: far thicker than the pen, and not as small as a dot."""
    solid: Grey = found.ink * (found.dark > int(128 * found.strength))
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 3)
    ridge = np.sort(depth[(depth > 0) & (depth >= cv2.dilate(depth, bar(3, 3)))])
    if not len(ridge) or ridge[-1] < (thick := BLOT * max(THINNEST, ridge[len(ridge) // 2])):
        return False
    return bool(np.count_nonzero(depth.max(axis=1) >= thick) > 0.3 * cv2.boundingRect(found.ink)[3])


def own_writing(dark: Grey, printed: Printed) -> Found | None:
    """None if the cell is empty."""
    level, upright = _rules(dark)
    rows = slice(*_edges(_means(level[:, MARGIN:-MARGIN], 1), printed.rows))
    columns = slice(*_edges(_means(upright[MARGIN:-MARGIN], 0), printed.columns))
    solid, strength = _strokes(dark, cv2.max(level, upright), printed, (rows, columns))
    if strength < STROKE:
        return None
    _, parts, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(solid, 8, cv2.CV_32S, cv2.CCL_GRANA)
    own, spills = _share_out(parts, stats, rows, columns)
    if not own.any():
        return None
    ink = own.view(np.uint8).take(np.asarray(parts, np.int32))
    left, top, width, height = cv2.boundingRect(ink)
    box = np.s_[max(0, top - 3) : top + height + 3, max(0, left - 8) : left + width + 8]
    foreign = cv2.dilate(solid[box], bar(3, 3)) | printed.other[box] | (upright[box] > STROKE // 2)
    foreign = (foreign > 0) & (cv2.dilate(ink[box], bar(3, 3)) == 0)
    clean = np.where(foreign, np.minimum(level[box], dark[box]), dark[box])
    # The middle of the writing, clear of the cell's own rules.
    middle = slice(
        max(top + height * 3 // 10, rows.start + SPECK), min(top + height * 7 // 10, rows.stop - SPECK)
    )
    line = level[middle, left : left + width][printed.rows[middle] < STROKE]
    struck = height > TAIL * LINE and line.size and _means(line, 1).max() > 0.4 * strength
    spare = max(round(0.2 * height), (round(0.7 * LINE) - len(clean)) // 2)
    shown, strokes = (
        cv2.copyMakeBorder(part, spare, spare, 0, 0, cv2.BORDER_CONSTANT) for part in (clean, ink[box])
    )
    return Found(shown, strokes, strength / 255, spills, bool(struck))
