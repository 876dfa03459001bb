"""Proposes the boxes and bubbles on a picture of someone else's form, blank or filled in."""

from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from formkit.designer.outlines import MM, Mask, Outline, inks, outlines, working_copy

MAX_OUTLINES = 20_000
ALIKE = 0.14
"""Boxes whose sides differ by less than this share are of one kind."""

LETTER_MM = 4.5
NEIGHBOURHOOD = 6
"""How many box widths away the boxes may be that vouch for a hidden one."""


def find_boxes(page: NDArray[np.uint8]) -> list[Outline]:
    """In the page's pixels, from top to bottom."""
    working, scale = working_copy(page)
    levels = inks(working, MM)
    found = _distinct(outlines(levels, MM))
    found = _innermost(_without_letters(found, levels[1], MM))
    found += _hidden(found, levels[-1])
    return sorted(
        (Outline._make([*(round(value / scale) for value in box[:4]), box.round]) for box in found),
        key=lambda box: (box.y, box.x),
    )


def _table(boxes: list[Outline]) -> NDArray[Any]:
    return np.array(boxes, float).reshape(-1, 5)


def _shared_area(table: NDArray[Any], box: Outline) -> NDArray[Any]:
    corner, far = np.array(box[:2]), np.add(box[:2], box[2:4])
    sides = np.minimum(table[:, :2] + table[:, 2:4], far) - np.maximum(table[:, :2], corner)
    return np.asarray(sides.clip(0).prod(axis=1))


def _alike(table: NDArray[Any], box: Outline) -> NDArray[Any]:
    return np.asarray((abs(table[:, 2:4] / box[2:4] - 1) < ALIKE).all(axis=1) & (table[:, 4] == box.round))


def _distinct(candidates: Iterable[Outline]) -> list[Outline]:
    kept: list[Outline] = []
    table = np.empty((MAX_OUTLINES, 5))
    for box in candidates:
        known = table[: len(kept)]
        shared = _shared_area(known, box)
        if not (shared > 0.6 * (known[:, 2] * known[:, 3] + box.width * box.height - shared)).any():
            table[len(kept)] = box
            kept.append(box)
            if len(kept) == MAX_OUTLINES:
                break
    return kept


def _without_letters(boxes: list[Outline], ink: Mask, mm: float) -> list[Outline]:
    """An O or a D is small, and stands close to other ink. A bubble has fellows, and room around it."""
    others = ink.copy()
    for box in boxes:
        if max(box.width, box.height) < 3 * LETTER_MM * mm:
            _window(others, box, 0.4 * mm, 0.4 * mm)[:] = 0
    table = _table(boxes)
    crowded = np.array(
        [
            _window(others, box, 0.4 * mm + 0.25 * box.height, -0.2 * box.height).any(axis=1).mean() > 0.2
            for box in boxes
        ]
    )

    def is_letter(box: Outline) -> bool:
        kind = _alike(table, box)
        if max(box.width, box.height) > LETTER_MM * mm:
            return box.round and kind.sum() < 2
        if box.round:
            return bool(kind.sum() < 2 or crowded[kind].mean() > 0.5)
        return bool(max(box.width, box.height) < 0.6 * LETTER_MM * mm and crowded[kind].mean() > 0.5)

    return [box for box in boxes if not is_letter(box)]


def _window(picture: Mask, box: Outline, wider: float = 0, taller: float = 0) -> Mask:
    left, top = max(0, round(box.x - wider)), max(0, round(box.y - taller))
    return picture[top : round(box.y + box.height + taller) + 1, left : round(box.x + box.width + wider) + 1]


def _innermost(boxes: list[Outline]) -> list[Outline]:
    """A frame around boxes goes, and so does a loop that is printed or written inside a box."""
    table = _table(boxes)
    areas = table[:, 2] * table[:, 3]
    fellows = np.array([_alike(table, box).sum() for box in boxes])
    dropped = np.zeros(len(boxes), bool)
    for index in np.argsort(areas):
        box = boxes[index]
        inside = (_shared_area(table, box) > 0.8 * areas) & (areas < areas[index]) & ~dropped
        if box.round:
            dropped |= inside
        elif inside.any():
            # What was written, or cut off by writing, is seldom the same size twice.
            stray = inside & (fellows < fellows[index] / 3)
            slices = (table[:, 2:4] > 0.85 * table[index, 2:4]).any(axis=1)
            stray |= inside & slices & (np.arange(len(boxes)) > index)  # a less likely find than the whole
            dropped |= stray
            dropped[index] = (inside & ~stray).any()
    return [box for box, drop in zip(boxes, dropped, strict=True) if not drop]


def _hidden(boxes: list[Outline], ink: Mask) -> list[Outline]:
    """Boxes under a mark: where a row and a column of one kind cross, and there is ink all round."""
    ink = cv2.dilate(ink, np.ones((5, 5), np.uint8))
    taken = np.zeros_like(ink)
    for box in boxes:
        _window(taken, box)[:] = 1
    found = []
    for box in _crossings(boxes, taken):
        core = _window(taken, box, -0.25 * box.width, -0.25 * box.height)
        if core.size and not core.any() and _inked_share(ink, box) > 0.85:
            _window(taken, box)[:] = 1
            found.append(box)
    return found


def _crossings(boxes: list[Outline], taken: Mask) -> Iterator[Outline]:
    """The free fourth corner of each three near boxes, which holds on a skewed page too."""
    table = _table(boxes)
    for box in boxes:
        steps = (table[:, :2] - box[:2])[_alike(table, box)]
        apart = abs(steps) / box[2:4]
        near = (apart.max(axis=1) < NEIGHBOURHOOD) & (apart.max(axis=1) > 0.5)
        beside, below = steps[near & (apart[:, 1] < 0.3)], steps[near & (apart[:, 0] < 0.3)]
        corners = (beside[:, None] + below[None]).reshape(-1, 2) + box[:2]
        x, y = (corners + np.divide(box[2:4], 2)).astype(int).T
        free = taken[y.clip(0, taken.shape[0] - 1), x.clip(0, taken.shape[1] - 1)] == 0
        yield from (box._replace(x=float(left), y=float(top)) for left, top in corners[free])


def _inked_share(ink: Mask, box: Outline) -> float:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    rim = np.array([np.cos(angles), np.sin(angles)])
    if not box.round:
        rim /= abs(rim).max(axis=0)
    x, y = (rim.T * (box.width / 2, box.height / 2) + box.centre).round().astype(int).T
    return float(ink[y.clip(0, ink.shape[0] - 1), x.clip(0, ink.shape[1] - 1)].mean())
