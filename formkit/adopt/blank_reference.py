"""Takes the entries off a filled-in sheet, so that it can serve as a form's blank."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from formkit.template.model import Cell

Picture = NDArray[np.uint8]
MARGIN = 0.2
ENOUGH_ALIKE = 4
EXTRA_INK = 0.06


def without_entries(picture: Picture, cells: Sequence[Cell]) -> Picture:
    """Replace each inked mark box by the look of its empty fellows, and wipe the other boxes."""
    blank = picture.copy()
    alike: dict[object, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.kind == "mark":
            # Bubbles with the same option have the same letter inside.
            alike[cell.box[2:], cell.option].append(cell)
            alike[cell.box[2:]].append(cell)
    empty_looks = {key: _empty_look(picture, group) for key, group in alike.items()}
    for cell in cells:
        if cell.kind != "mark":
            inside = _window(blank, cell, -2.5 / min(cell.box[2:]) - 0.03)
            inside[:] = np.percentile(inside, 75)
            continue
        key = (cell.box[2:], cell.option)
        empty = empty_looks[key if len(alike[key]) >= ENOUGH_ALIKE else cell.box[2:]]
        window = _window(blank, cell, MARGIN)
        paper = np.percentile(_window(picture, cell, 2 * MARGIN), 90)
        if window.shape == empty.shape:
            extra = cv2.erode(empty, np.ones((3, 3))) - _window(picture, cell, MARGIN) / max(paper, 1)
            if (extra > 0.25).mean() > EXTRA_INK / 4:
                window[:] = np.clip(empty * paper, 0, 255)
    return blank


def _window(picture: Picture, cell: Cell, margin: float) -> Picture:
    x, y, width, height = map(int, cell.box)
    grow = max(round(margin * min(width, height)), 1 - min(width, height) // 2)
    return picture[max(0, y - grow) : y + height + grow, max(0, x - grow) : x + width + grow]


def _empty_look(picture: Picture, cells: list[Cell]) -> NDArray[np.float32]:
    """The median of the lighter half of the boxes, with the paper at 1."""
    windows = [_window(picture, cell, MARGIN) for cell in cells]
    shape = max(window.shape for window in windows)
    even = [w / max(np.percentile(w, 90), 1) for w in windows if w.shape == shape]
    even.sort(key=lambda window: -window.mean())
    return np.asarray(np.median(even[: (len(even) + 1) // 2], axis=0), np.float32)
