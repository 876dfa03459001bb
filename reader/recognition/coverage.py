"""Measures, with no network, how much of each mark box is inked, and which boxes are round."""

from functools import lru_cache

import cv2
import numpy as np

from reader.alignment.blank_page import BlankPage
from reader.arrays import Array
from reader.recognition.cells import Cells
from reader.recognition.crops import families, printed_crops
from reader.recognition.framing import MARK

INKED = 0.78
"""Of the paper's lightness. An erasure stays lighter, and soft pencil gets darker."""

BARE, INSIDE, OUTSIDE = 0.75, 0.38, 0.75
"""The lightness from which the blank is bare paper; and how far from a box's middle, in sides, it
is measured."""

BOLDER_PRINT = 0.3
"""The most of a box that print can cover by coming out bolder. More would be a column of marks."""

UNTOUCHED, GRAIN = 0.86, 2
"""A box is surely empty if no more than so many pixels are darker than this share of what the blank has."""

ROUND = 0.09
"""In sides: by how much a round outline's distance differs between its diagonals and its axes."""

_AXIS = (np.arange(MARK.side) - (MARK.side - 1) / 2) * MARK.context / MARK.side
_AWAY = np.hypot(*np.meshgrid(_AXIS, _AXIS))
"""From the middle of the box, whose sides are 0.5 away."""


@lru_cache(maxsize=256)
def _weights(blank: BlankPage) -> Array:
    """For each crop: the mean over the bare inside of its box, less that over the bare paper around it."""
    printed = printed_crops(blank, "mark")
    bare = printed > BARE * printed.max(axis=(1, 2), keepdims=True)
    regions = (bare & (_AWAY < INSIDE), bare & (_AWAY > OUTSIDE))
    inside, around = (r / np.maximum(r.sum(axis=(1, 2), keepdims=True), 12) for r in regions)
    return np.asarray((inside - around).reshape(len(printed), -1), np.float32)


def coverage(cells: Cells) -> Array:
    """The inked share of each box, beyond that of the paper around it and of its emptier fellows."""
    flat = cells.crops.reshape(len(cells.crops), -1)
    inked = flat < (INKED * flat.max(axis=1, keepdims=True)).astype(np.uint8)
    shares = np.einsum("ij,ij->i", inked.astype(np.float32), _weights(cells.alignment.blank))
    for family in families(cells.alignment.blank, "mark"):
        shares[family] -= np.clip(np.sort(shares[family])[len(family) // 4], 0, BOLDER_PRINT)
    return np.asarray(shares)


@lru_cache(maxsize=256)
def _floors(blank: BlankPage) -> Array:
    """For each crop, the least lightness that each pixel has when nothing is written, with the
    paper at 255."""
    printed = printed_crops(blank, "mark")
    nearby = cv2.erode(printed.reshape(-1, MARK.side), np.ones((3, 3), np.uint8)).reshape(printed.shape)
    light = nearby / np.maximum(printed.max(axis=(1, 2), keepdims=True), 1)
    floors = 255 * UNTOUCHED * light**2 * (_AWAY < OUTSIDE)  # squared, as print comes out darker
    return np.asarray(floors.reshape(len(printed), -1), np.uint16)


def untouched(cells: Cells) -> Array:
    """Which boxes are too clearly empty to need a network."""
    flat = cells.crops.reshape(len(cells.crops), -1)
    paper = np.sort(flat[:, ::13], axis=1)[:, -16, None]
    darker = flat < (_floors(cells.alignment.blank) * paper >> 8).astype(np.uint8)
    return np.asarray(darker.view(np.uint8).sum(axis=1, dtype=np.uint16) <= GRAIN)


@lru_cache(maxsize=256)
def bubbles(blank: BlankPage) -> Array:
    """Whether each box's outline is as near along its diagonals as along its axes."""
    printed = printed_crops(blank, "mark")
    reach, turns = np.linspace(0.3, 0.8, 16), np.arange(8)[:, None] * np.pi / 4
    x, y = (
        (MARK.side * reach * way(turns) / MARK.context + (MARK.side - 1) / 2).astype(np.float32)
        for way in (np.cos, np.sin)
    )
    round_ones = np.zeros(len(printed), bool)
    for family in families(blank, "mark"):
        rays = cv2.remap(printed[family].mean(axis=0, dtype=np.float32), x, y, cv2.INTER_LINEAR)
        straight, diagonal = (reach[np.argmin(rays[start::2].mean(axis=0))] for start in (0, 1))
        round_ones[family] = abs(diagonal - straight) < ROUND
    return round_ones
