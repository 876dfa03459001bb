"""Finds the words on a blank form, and which of them say what each cell means."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from reader.alignment.blank_page import BlankPage
from reader.arrays import Array, Grey

# All in picture pixels, of which 13 make 3 mm.
RULE_LENGTH = 25
LETTER_GAP, WORD_GAP, LINE_GAP = 5, 13, 9
WORD_HEIGHTS = (6, 36)
LEAST_WORD_WIDTH = 16
REACH_UP = 45
EDGE = 5

TITLE_HEIGHT, TALLEST, TITLE_WIDTH = 1.3, 0.6, 0.15
"""A title's least height, times the usual word's and the tallest's; and its least share of the
page's width."""

PRINTED, SOLID = 70, 0.3
"""The grey levels by which print is darker than its paper, and the share of its box that a word fills."""


class Labels(NamedTuple):
    """Boxes are left, top, right and bottom."""

    words: Array
    block_of: Array
    """For each word, the number of its block: a label, with all of its lines."""

    blocks: Array
    cells_of: Array
    """Blocks x cells: whether the block heads the cell, or stands beside it, or is the title."""


def _morphed(mask: Grey, operation: int, width: int, height: int) -> Grey:
    return cv2.morphologyEx(mask, operation, np.ones((height, width), np.uint8))


def _text(blank: BlankPage, cells: Array) -> Grey:
    """1 on the print, apart from rules and cells."""
    text = (_morphed(blank.picture, cv2.MORPH_BLACKHAT, 15, 15) > PRINTED).astype(np.uint8)
    upright = _morphed(text, cv2.MORPH_OPEN, 1, RULE_LENGTH)
    level = _morphed(text, cv2.MORPH_OPEN, 3 * RULE_LENGTH, 1)  # Hindi words hang from shorter lines
    text[_morphed(upright | level, cv2.MORPH_DILATE, 3, 3) > 0] = 0
    for left, top, right, bottom in np.maximum(cells + np.array([-3, -3, 4, 4]), 0).tolist():
        text[top:bottom, left:right] = 0
    return np.pad(text[EDGE:-EDGE, EDGE:-EDGE], EDGE)


def _parts(mask: Grey) -> tuple[Array, Array]:
    """Each pixel's part, and each part's box."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask)
    return parts - 1, np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]])


def _words(text: Grey) -> Array:
    parts, boxes = _parts(_morphed(text, cv2.MORPH_CLOSE, LETTER_GAP, 1))
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    solid = np.bincount(parts[parts >= 0]) > SOLID * width * height
    sized = (height >= WORD_HEIGHTS[0]) & (height <= WORD_HEIGHTS[1])
    return np.asarray(boxes[solid & sized & (width >= np.maximum(LEAST_WORD_WIDTH, 1.5 * height))])


def _first_word(
    cells: Array, words: Array, axis: int, way: int, reach: float = np.inf
) -> tuple[Array, Array]:
    """The word that each cell meets in one direction, looking past other cells, and the last gap to it.

    Where there is none, the gap is infinite.
    """
    things, own, across = np.vstack([cells, words]), cells[:, None], 1 - axis
    gaps = things[:, axis] - own[..., axis + 2] if way > 0 else own[..., axis] - things[:, axis + 2]
    in_line = (things[:, across + 2] > own[..., across] + 3) & (things[:, across] < own[..., across + 2] - 3)
    gaps = np.where(in_line & (gaps > -4) & (gaps < reach), gaps, np.inf)
    met, gap = gaps.argmin(axis=1), gaps.min(axis=1)
    for cell in np.argsort(-way * cells[:, axis]):
        if met[cell] < len(cells) and np.isfinite(gap[cell]):
            met[cell], gap[cell] = met[met[cell]], gap[met[cell]]
    return met - len(cells), np.where(met < len(cells), np.inf, gap)


def _titles(words: Array, block_of: Array, size: tuple[int, int]) -> Array:
    """The blocks near the top with more large print than a serial number has."""
    width, height = (words[:, 2:] - words[:, :2]).T
    top = words[:, 1] < size[1] / 4
    large = top & (height >= max(TITLE_HEIGHT * np.median(height), TALLEST * (height * top).max()))
    if len(titles := np.flatnonzero(np.bincount(block_of, width * large) > TITLE_WIDTH * size[0])):
        return titles
    # Where no print is larger than the rest, the first long line is the title.
    long = np.flatnonzero(top & (np.bincount(block_of, width)[block_of] > 2 * TITLE_WIDTH * size[0]))
    return block_of[long[np.argsort(words[long, 1])[:1]]]


@lru_cache(maxsize=256)
def labels_of(blank: BlankPage) -> Labels:
    cells = blank.cell_corners[:, [0, 2]].reshape(-1, 4).round().astype(int)
    text = _text(blank, cells)
    words = _words(text)
    for left, top, right, bottom in words.tolist():
        text[top:bottom, left:right] = 1
    parts, blocks = _parts(_morphed(text, cv2.MORPH_CLOSE, WORD_GAP, LINE_GAP))
    block_of, cells_of = parts[words[:, 1], words[:, 0]], np.zeros((len(blocks), len(cells)), bool)
    if len(words) and len(cells):
        before, after = (_first_word(cells, words, 0, way) for way in (-1, 1))
        beside = np.where(before[1] <= after[1], before, after)
        for word, gap in (beside, _first_word(cells, words, 1, -1, REACH_UP)):
            labelled = np.flatnonzero(np.isfinite(gap))
            cells_of[block_of[word[labelled].astype(int)], labelled] = True
        cells_of[_titles(words, block_of, blank.size)] = True
    return Labels(words, block_of, blocks, cells_of)
