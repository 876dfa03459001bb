"""Finds every closed outline on a page that is shaped like a box or a bubble."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[Any]
SMALLEST_MM, TALLEST_MM, THICKEST_LINE_MM = 1.7, 60, 0.9
SHORTEST_RULE_MM = 5
WORKING_SIDE = 2400
MM = WORKING_SIDE / 297
"""Pixels to a millimetre in a working copy, if the paper is A4."""

DARKER_THAN = (0.55, 0.78, 0.9)
"""Shares of the paper's brightness: black print on shading, ordinary print, and pale print."""


class Outline(NamedTuple):
    """The middle of the printed line, in pixels."""

    x: float
    y: float
    width: float
    height: float
    round: bool

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2


def working_copy(page: Mask) -> tuple[Mask, float]:
    """The page at one size whatever its resolution, and how many times larger that is."""
    scale = WORKING_SIDE / max(page.shape)
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    return cv2.resize(page, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC), scale


def _square(side: float) -> Mask:
    return np.ones((round(side) | 1,) * 2, np.uint8)


def inks(page: Mask, mm: float) -> list[Mask]:
    """What is printed, at each level of darkness, whatever the lighting. `mm` is a millimetre in pixels."""
    paper = cv2.blur(cv2.morphologyEx(page, cv2.MORPH_CLOSE, _square(7 * mm)), (9, 9))
    brightness = cv2.divide(page, paper, scale=255)
    return [(brightness < 255 * share).astype(np.uint8) for share in DARKER_THAN]


def _rules(ink: Mask, mm: float) -> Mask:
    """Only the long straight lines, so that handwriting no longer cuts a box in two."""
    across = np.ones((1, round(SHORTEST_RULE_MM * mm) | 1), np.uint8)
    rules = np.maximum(*(cv2.morphologyEx(ink, cv2.MORPH_OPEN, kernel) for kernel in (across, across.T)))
    return cv2.morphologyEx(rules, cv2.MORPH_CLOSE, _square(3))


def outlines(levels: list[Mask], mm: float) -> Iterator[Outline]:
    """The likeliest first. A box is usually found several times."""
    mended = cv2.morphologyEx(levels[1], cv2.MORPH_CLOSE, _square(0.8 * mm))  # dotted and broken lines
    solids: list[Outline] = []
    for ink in (*levels, _rules(levels[1], mm), _rules(levels[2], mm), mended):
        contours, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for contour, (_, _, child, parent) in zip(contours, family[0] if contours else (), strict=True):
            x, y, width, height = cv2.boundingRect(contour)
            if min(width, height) < SMALLEST_MM * mm or height > TALLEST_MM * mm:
                continue
            if (is_round := _roundness(contour, width, height)) is None:
                continue
            if parent >= 0:
                line = _line_width(ink, x, y, width, height, round(2 * THICKEST_LINE_MM * mm))
                if line <= min(THICKEST_LINE_MM * mm, 0.25 * min(width, height)):
                    grow = line / 2 - 1
                    yield Outline(x - grow, y - grow, width + 2 * grow, height + 2 * grow, is_round)
            elif child >= 0 and ink is not mended and _has_thin_rim(ink[y : y + height, x : x + width]):
                solids.append(Outline(x + 1, y + 1, width - 2, height - 2, is_round))
    yield from solids  # outlines whose inside is cut up by a letter or a cross


def _roundness(contour: Mask, width: int, height: int) -> bool | None:
    """True for an oval, false for an upright box, and None for any other shape."""
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(hull)
    if cv2.contourArea(contour) < 0.7 * area:
        return None
    _, sides, angle = cv2.minAreaRect(hull)
    if area > 0.9 * sides[0] * sides[1] and abs((angle + 45) % 90 - 45) < 6:
        return False
    if max(width, height) > 2.5 * min(width, height):
        return None
    points = hull[:, 0] - hull[:, 0].min(axis=0)
    radii = np.hypot(*(2 * points / (width - 1, height - 1) - 1).T)
    fullness = area / ((width - 1) * (height - 1))
    return True if 0.73 < fullness <= 0.9 and radii.std() < 0.05 else None


def _line_width(ink: Mask, x: int, y: int, width: int, height: int, reach: int) -> int:
    """Of the thinnest side, since a box may lean on a heavy rule."""
    row, column = ink[y + height // 2], ink[:, x + width // 2]
    return _shortest_run([row[x::-1], row[x + width - 1 :], column[y::-1], column[y + height - 1 :]], reach)


def _shortest_run(rays: list[Mask], reach: int) -> int:
    """Of the ink that the rays begin in."""
    return min(int(np.append(ray[:reach], 0).argmin()) or reach for ray in rays)


def _has_thin_rim(patch: Mask) -> bool:
    height, width = patch.shape
    if max(width, height) > 1.25 * min(width, height) or patch.mean() > 0.6:
        return False
    row, column = patch[height // 2], patch[:, width // 2]
    return bool(_shortest_run([row, row[::-1], column, column[::-1]], width) < 0.16 * width)
