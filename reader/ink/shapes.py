"""Tells the shape of a mark with a small network, which sees the ink at one size in a cell of any size."""

from enum import IntEnum
from functools import cache

import cv2
import numpy as np

from formkit.template.cell_kinds import Framing
from reader.alignment.refine import Alignment
from reader.arrays import Array, Grey
from reader.recognition.crops import cut
from reader.recognition.model import SHIPPED, Network


class Shape(IntEnum):
    NOTHING = 0
    TICK = 1
    CROSS = 2
    FILL = 3
    RING = 4
    DASH = 5
    SLASH = 6
    LETTER = 7
    DOT = 8
    STRUCK = 9
    """A mark with lines through it."""

    SCRIBBLE = 10
    """It may hide a mark, or be a hasty fill."""


WINDOW = Framing(side=32, context=1)
OVERHANG_MM = 2.0
"""Of a mark's ink, what lies this far beyond its cell still helps to frame it."""

ROOM, LEAST_WINDOW_MM = 1.3, 6.0
"""The window's side over the ink's extent, and its least side, which keeps a dot small."""

FAINTEST = 0.15
"""Ink is brought to full contrast unless it is fainter than this share of the paper's light."""


def windows_on(extents: Array, mm: float) -> Array:
    """Left, top, right and bottom of a square window on each extent of ink. `mm` is a millimetre."""
    middles = (extents[:, :2] + extents[:, 2:]) / 2
    sides = np.maximum(ROOM * (extents[:, 2:] - extents[:, :2]).max(axis=1), LEAST_WINDOW_MM * mm)
    return np.hstack([middles - sides[:, None] / 2, middles + sides[:, None] / 2])


def shown(crops: Grey, blanks: Grey) -> Array:
    """The network's input: the darkness of the scan, and of the print alone."""
    scan, printed = (
        1 - each / np.maximum(each.max(axis=(1, 2), keepdims=True), 1).astype(np.float32)
        for each in (crops, blanks)
    )
    near_print = cv2.dilate(printed.reshape(-1, WINDOW.side), np.ones((5, 5), np.uint8)) > FAINTEST
    peak = (scan * ~near_print.reshape(scan.shape)).max(axis=(1, 2), keepdims=True)
    peak = np.maximum(peak, 0.5 * scan.max(axis=(1, 2), keepdims=True))  # the print may hide all the ink
    return np.stack([np.minimum(scan / np.maximum(peak, FAINTEST), 1.5), printed], axis=3)


@cache
def _network() -> Network:
    return Network(SHIPPED / "ink" / "shapes.tflite", len(Shape))


def shapes_at(scan: Grey, alignment: Alignment, extents: Array, mm: float) -> Array:
    """N x `Shape`: the odds for the ink within each extent of the aligned picture."""
    if not len(extents):
        return np.zeros((0, len(Shape)))
    blank = alignment.blank
    corners = windows_on(extents, mm)[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] - 0.5
    on_blank = (corners + 0.5) * np.array(blank.fine.shape[::-1]) / blank.size - 0.5
    crops, blanks = cut(scan, alignment.warp.locate(corners), WINDOW), cut(blank.fine, on_blank, WINDOW)
    return _network()(shown(crops, blanks)).odds
