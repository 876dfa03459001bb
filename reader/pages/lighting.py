"""Evens out the light on a page, and tells a page with nothing on it."""

import cv2
import numpy as np

from reader.arrays import Grey

PAPER_GRID = 8
FAINT = 0.3
"""Show-through from the other side of the sheet stays lighter than this."""

LOOKED_AT = 800
"""Pixels along a page at which it is judged blank. The sizes below are in these."""

LID, EVEN = 40, 6
"""Grey levels: a picture that is darker throughout, and varies less, shows a scanner's lid or a lens cap."""

MOST_DIRT = 0.02
"""The share of a page that streaks and holes may darken."""

SPECK_AREA, STREAK_WIDTH = 10, 3
MOST_BLOTS, MOST_BLOTTED = 6, 0.004
"""Of things larger than specks and streaks: holes and staples are fewer, and cover a smaller share."""


def shrunk(grey: Grey, scale: float) -> Grey:
    """Area averaging is quick only by halves, so what is left over is interpolated."""
    while scale <= 0.5 and min(grey.shape) >= 4:
        grey, scale = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale * 2
    return cv2.resize(grey, None, fx=scale, fy=scale) if 0.5 < scale < 1 else grey


def evened(grey: Grey) -> Grey:
    """The page with its paper white everywhere, also under a shadow."""
    rows, columns = grey.shape
    sparse = cv2.resize(grey, (max(1, columns // 4), max(1, rows // 4)))
    small = cv2.resize(sparse, (max(1, columns // PAPER_GRID), max(1, rows // PAPER_GRID)))
    reach = max(3, max(small.shape) // 20) | 1  # wider than an alignment mark
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    paper = cv2.resize(np.maximum(cv2.blur(paper, (3, 3)), 24), (columns, rows))
    return cv2.divide(grey, paper, scale=255)


def is_blank(grey: Grey) -> bool:
    """Whether there is no more than specks, streaks, punched holes and show-through."""
    small = shrunk(grey, LOOKED_AT / max(grey.shape))
    if np.percentile(small[::4, ::4], 99) < LID:
        return float(small.std()) < EVEN
    rows, columns = small.shape
    dark = evened(small)[rows // 25 : -rows // 25, columns // 25 : -columns // 25] < 255 * (1 - FAINT)
    if not dark.size or dark.mean() > MOST_DIRT:
        return not dark.size
    _, _, stats, _ = cv2.connectedComponentsWithStats(dark.astype(np.uint8))
    _, _, width, height, area = stats[1:].T
    written = (area > SPECK_AREA) & (np.minimum(width, height) > STREAK_WIDTH)
    return int(written.sum()) < MOST_BLOTS and area[written].sum() < MOST_BLOTTED * dark.size
