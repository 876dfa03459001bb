"""Finds the decimal points and commas that people put between a number's boxes."""

from collections import Counter

import cv2
import numpy as np

from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.places import window
from reader.ink.strokes import Strokes

POINT_MM, COMMA_MM = (0.5, 2.3), 3.2
"""The least and the greatest width of a point, and the greatest length of a comma."""

BOLD = 0.6
"""A point is at least this share as dark as the pen. The crumbs of a pale digit are not."""

CRUMB_MM, CRUMB = 0.8, 0.88
"""A speck this near to a digit, with less than this share of its darkness, is where the pen lifted."""

LOW, COMMA_LOW = 0.45, 0.9
"""How far down its digits a point's middle lies at least, and a comma's foot."""

BLOB_MM, BLOB = 0.8, 1.2
"""A point that touches a digit is a patch of this size, so many times as dark as any other on the digits."""

BY_THE_RULE_MM = 1.8
"""How far from the line between two boxes such a point is looked for."""

DIRT = 12
"""With so many specks between the cells, a point must be larger than nearly all of them."""

HABIT = 0.4
"""If this share of a column's numbers has a point, one is taken to be hidden in the others."""


def heed_points(found: Findings, strokes: Strokes, numbers: list[Array]) -> None:
    """`numbers` has the cells with digits of each field."""
    places = found.places
    numbers = [n for n in numbers if len(n) and places.questions[n[0]].value_type in ("integer", "decimal")]
    if not numbers:
        return
    specks = _specks(found, strokes)
    points = [
        _loose_point(strokes, digits, specks) or _joined_point(found, strokes, digits) for digits in numbers
    ]
    columns = [places.questions[digits[0]].name for digits in numbers]
    pointed: Counter[str] = Counter()
    for digits, point, column in zip(numbers, points, columns, strict=True):
        if point and _changes_value(found, digits, point[0]):
            pointed[column] += 1
            _propose(found, digits, *point)
    for digits, point, column in zip(numbers, points, columns, strict=True):
        if not point and len(digits) > 1 and pointed[column] >= max(3, HABIT * columns.count(column)):
            found.flag(digits[-1:], reasons.POINT_ELSEWHERE, strokes.entries[digits[-1]])


def _specks(found: Findings, strokes: Strokes) -> Array:
    """The boxes of the strokes that are small enough for a point, and larger than this page's dirt."""
    mm = found.places.mm
    small = (
        (strokes.length_mm <= COMMA_MM)
        & (strokes.sizes[:, 0] <= POINT_MM[1] * mm)
        & (strokes.peak > BOLD * found.pen)
    )
    dirt = np.sort(strokes.area[small & (strokes.in_cells == 0) & (strokes.clear_share == 1)])
    least = max(0.8 * (POINT_MM[0] * mm) ** 2, dirt[-4] + 1 if len(dirt) > DIRT else 0)
    off_rule = strokes.total(found.places.off_print[strokes.y, strokes.x] > 0)
    return np.asarray(
        strokes.boxes[
            small & (strokes.area >= least) & (off_rule >= 0.6 * least) & (strokes.sizes.min(axis=1) >= 2)
        ]
    )


def _loose_point(strokes: Strokes, digits: Array, specks: Array) -> tuple[int, Array] | None:
    """How many digits stand before it, and its box."""
    boxes, mm = strokes.places.boxes[digits], strokes.places.mm
    x, y = (specks[:, :2] + specks[:, 2:]).T / 2
    full = strokes.entry_mm[digits] > COMMA_MM
    if not full.any() or not ((y > boxes[0, 1]) & (y < boxes[0, 3] + mm)).any():
        return None
    top, bottom = strokes.entries[digits[full], 1::2].mean(axis=0)
    comma = specks[:, 3] - specks[:, 1] > POINT_MM[1] * mm
    low = np.where(comma, specks[:, 3] > top + COMMA_LOW * (bottom - top), y > top + LOW * (bottom - top))
    near = (
        low
        & (specks[:, 1] < max(boxes[0, 3] - 2, bottom))
        & (x > boxes[0, 0] - BY_THE_RULE_MM * mm)
        & (x < boxes[-1, 2])
    )
    for left, _, right, _ in boxes[~full]:  # a Persian zero is a point
        near &= (x < left) | (x > right)
    if not near.any():
        return None
    bodies = strokes.boxes[np.isin(strokes.owner, digits) & (strokes.length_mm > COMMA_MM)]
    for box, at in zip(specks[near], x[near], strict=True):
        # What lies under a digit, or is paler and all but touches one, is a crumb of it.
        beside = np.unique(strokes.labels[window(box, CRUMB_MM * mm)])
        digit = strokes.peak[beside[(strokes.length_mm[beside] > COMMA_MM) & (beside > 0)]].max(initial=0)
        if strokes.darkness[window(box)].max() < CRUMB * digit:
            continue
        if not ((bodies[:, 0] < at) & (at < bodies[:, 2] - 0.7 * mm) & (bodies[:, 3] > box[1] - mm)).any():
            return int((boxes[:, ::2].mean(axis=1) < at).sum()), box
    return None


def _joined_point(found: Findings, strokes: Strokes, digits: Array) -> tuple[int, Array] | None:
    boxes, mm = strokes.places.boxes[digits], strokes.places.mm
    rows, columns = area = window(np.hstack([boxes[0, :2], boxes[-1, 2:]]), -0.4 * mm)
    side, reach = round(BLOB_MM * mm), round(BY_THE_RULE_MM * mm)
    patches = cv2.erode(~found.page.alignment.picture[area], np.ones((side, side), np.uint8))
    _, darkest, _, (x, y) = cv2.minMaxLoc(patches)
    before = np.flatnonzero(np.abs(boxes[:-1, 2] - columns.start - x) <= reach)
    if (
        not len(before)
        or (strokes.entry_mm[digits] <= COMMA_MM).any()
        or y < 0.65 * len(patches)
        or darkest < BOLD * strokes.darkness[area].max()
    ):
        return None
    patches[window(np.array([x, y, x + 1, y + 1]), side)] = 0
    box = np.tile((x + columns.start, y + rows.start), 2) + side * np.array([-1, -1, 1, 1])
    return (int(before[0]) + 1, box) if darkest > BLOB * int(patches.max()) else None


def _changes_value(found: Findings, digits: Array, before: int) -> bool:
    """Not where the form prints its point, nor between thousands, nor after the last digit."""
    decimals, after = getattr(found.places.questions[digits[0]], "decimals", 0), digits[before:]
    if decimals:
        return bool(len(after)) and after[0] != found.places.fellows(digits[0])[-decimals]
    return before > 0 and len(after) not in (0, 3, 5, 6)


def _propose(found: Findings, digits: Array, before: int, box: Array) -> None:
    written = [found.readings[cell].best for cell in digits]
    written.insert(before, ".")
    found.flag([digits[before]], reasons.SIGN, box, **found.proposal(int(digits[before]), "".join(written)))
