"""Tells whether a box for free handwriting has any."""

import cv2
import numpy as np

from formkit.readings import ALTERED, BLANK, INK, Reading
from reader.arrays import Array, Grey
from reader.recognition.cells import Cells
from reader.recognition.odds import readings_of
from reader.recognition.preprinted import page_as_printed
from reader.recognition.reasons import COVERED

THICK, INSET = 9, 3
"""In picture pixels: what is broader than a pen, and how far a box's outline reaches into it."""

DARKER = 34
"""Grey levels by which a stroke is darker than the paper around it; show-through stays below."""

SPECK = 5
LEAST_WRITING = 16
"""In picture pixels, as is a speck's size: about the ink of one small letter."""

AMOUNTS, WRITTEN = (0.5, 0.9, 1.5, 3, 4), (0, 0.02, 0.5, 0.96, 1)
"""Times that much ink, and the odds that it is writing. Between a few specks and a short word, a
person decides."""

ADDED, LOST, OVERLAID = (190, 245), (128, 225), 200
"""Grey levels. Ink is added where the scan is below the first and the print above the second; lost,
the other way."""

STREAK_WIDTH, STREAK_HEIGHT, HANGS_IN = 5, 8, 0.25
"""The picture pixels across an upright streak and a level one; and the share of a cell that a tail
reaches."""

LEAST_CHANGE = 12
"""Of ink that a pre-printed name gains or loses: a stroke of 3 mm."""


def read_writing(cells: Cells) -> list[Reading]:
    picture, blank = cells.alignment.picture, cells.alignment.blank
    windows = cells.windows(-INSET)
    amounts = np.array([ink_in(picture[w], blank.near_print[w]) for w in windows])
    written = np.interp(amounts / LEAST_WRITING, AMOUNTS, WRITTEN)
    outer = zip(written, cells.windows(THICK), strict=True)
    doubts = [COVERED if ink > 0.5 and is_overlaid(picture[w], blank.picture[w]) else "" for ink, w in outer]
    readings = readings_of(np.column_stack([1 - written, written]), (BLANK, INK), doubts)
    printed = printed_readings(cells)
    return [
        printed[at] if at in printed and printed[at].best == ALTERED else r for at, r in enumerate(readings)
    ]


def printed_readings(cells: Cells) -> dict[int, Reading]:
    """For each cell that this copy has a value printed in, whether that is still as it was."""
    picture, blank = cells.alignment.picture, cells.alignment.blank
    some = any(cell.field in blank.print_runs.preprinted for cell in cells.cells)
    if not some or not (copy := page_as_printed(blank, cells.code)):
        return {}
    printed, given = copy
    return {
        at: Reading({ALTERED if _is_altered(picture[window], printed[window]) else INK: 1.0})
        for at, (cell, window) in enumerate(zip(cells.cells, cells.windows(-INSET), strict=True))
        if cell.field in given
    }


def _is_altered(window: Grey, printed: Grey) -> bool:
    # Print comes out bolder or fainter than it was drawn, and up to a pixel off.
    play = np.ones((3, 3), np.uint8)
    added = (window < ADDED[0]) & (cv2.erode(printed, play) > ADDED[1])
    lost = (printed < LOST[0]) & (cv2.erode(window, play) > LOST[1])
    return _stroke_area(added | lost, speck=2) >= LEAST_CHANGE


def is_overlaid(window: Grey, printed: Grey) -> bool:
    """Whether something broader than a pen lies across the outline, such as a thumb."""
    thick = cv2.dilate(window, np.ones((THICK, THICK), np.uint8), borderValue=255)
    return bool(cv2.max(thick, printed).min() < OVERLAID)


def ink_in(window: Grey, near_print: Grey) -> float:
    if not window.size:
        return 0
    darkness = cv2.morphologyEx(window, cv2.MORPH_BLACKHAT, np.ones((11, 11), np.uint8))
    return _stroke_area((darkness > DARKER) & (near_print == 0), SPECK)


def _stroke_area(dark: Array, speck: int) -> float:
    """Without specks, a scanner's streaks, and what hangs in from the next row."""
    if not dark.any():
        return 0
    _, _, stats, _ = cv2.connectedComponentsWithStats(dark.view(np.uint8))
    _, top, width, height, area = stats[1:].T
    rows, columns = dark.shape
    streak = ((height >= rows - 1) & (width <= STREAK_WIDTH)) | (
        (width >= 0.9 * columns) & (area <= 4 * width) & (height <= STREAK_HEIGHT)
    )
    from_next_row = ((top == 0) | (top + height == rows)) & (height < HANGS_IN * rows)
    return float(area[(np.maximum(width, height) > speck) & ~streak & ~from_next_row].sum())
