"""Checks that each cell can be trusted: in view, large and sharp enough, with its print in place."""

from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from formkit.readings import BLANK, Reading
from formkit.template.cell_kinds import cell_kind
from reader.alignment.blank_page import BlankPage
from reader.arrays import Array, Grey
from reader.recognition.cells import Cells
from reader.recognition.crops import box_sizes, framing_of, printed_crops
from reader.recognition.reasons import BLURRED, COVERED, CUT_OFF, OUT_OF_PLACE, TOO_SMALL

PLAY = 4
"""Crop pixels by which a box may be out of place."""

FINE, COARSE = 1.0, 2.5
"""Crop pixels: the two widths at which an outline is looked for. Blur takes the fine one first."""

LINED = 0.004
"""The response to the blank's own crop from which a cell has an outline at all."""

FAINTEST_PRINT = 0.2
"""Of the page's usual outline. A fainter one is missing; twice this where print nearby is missing too."""

WASHED_OUT = 0.33
"""A page whose usual outline is fainter has lost them to the light, so they tell nothing."""

LEAST_SHARPNESS = 0.5
"""The share of the print's fine detail below which a page is blurred."""

IN_PLACE, VOUCHES, ASTRAY = 0.7, 0.5, 0.3
"""Shares of the print around a cell that is found: all is well, enough for an inked box, and too little."""

RULED_MM = 6.2
"""A larger mark cell is a table's cell, and no little box."""

DARK_PRINT, BARE, PRINT_LOST = 170, 232, 0.12
"""An open cell has lost its outline if this share of what is darker than the first level is now bare."""

BLOCKS, OPAQUE = 6, 0.3
"""A crop is judged in this many blocks each way. No pen leaves one with so little of the paper's light."""


class Outlines(NamedTuple):
    strength: Array
    """How strongly each cell's print shows, where 1 is as in the blank. NaN if it has none."""

    sharpness: float
    """How much of the print's fine detail is left, where 1 is all."""


def _profiles(crops: Grey, kind: str) -> Array:
    """N x 2 x side: the darkness of each column and each row of a crop, through the box's middle."""
    count, side, _ = crops.shape
    middle = np.abs(np.arange(side) - (side - 1) / 2) < 0.33 * side / framing_of(kind).context
    levels, mean = crops.astype(np.float32), (middle / middle.sum()).astype(np.float32)
    profiles = np.stack([mean @ levels, (levels.reshape(-1, side) @ mean).reshape(count, side)], axis=1)
    return np.asarray(1 - profiles / np.maximum(profiles.max(axis=(1, 2), keepdims=True), 1))


@lru_cache(maxsize=512)
def _line_finders(blank: BlankPage, kind: str) -> tuple[Array, Array]:
    """N x 2 x (scales x shifts) x side, each giving 1 on the blank; and which profiles have lines."""
    profiles = _profiles(printed_crops(blank, kind), kind)
    flat = profiles.reshape(-1, profiles.shape[2])
    finders = []
    for scale in (FINE, COARSE):
        near, far = (
            cv2.GaussianBlur(flat, (0, 1), s, borderType=cv2.BORDER_REFLECT) for s in (scale / 2, 2 * scale)
        )
        ridges = np.pad(near - far, ((0, 0), (PLAY, PLAY)))
        shifted = np.lib.stride_tricks.sliding_window_view(ridges, flat.shape[1], axis=1)
        shifted = shifted - shifted.mean(axis=2, keepdims=True)
        response = np.einsum("ns,ns->n", shifted[:, PLAY], flat)
        finders.append(shifted / np.maximum(response, 1e-6)[:, None, None])
    return np.hstack(finders).reshape(*profiles.shape[:2], -1, flat.shape[1]), response.reshape(-1, 2) > LINED


def _middle(values: Array, share: float = 0.5) -> float:
    return float(np.sort(values)[int(share * len(values))])


def outlines_of(cells: Cells) -> Outlines:
    finders, lined = _line_finders(cells.alignment.blank, cells.kind)
    responses = (
        (finders @ _profiles(cells.crops, cells.kind)[..., None]).reshape(*lined.shape, 2, -1).max(axis=3)
    )
    fine, coarse = responses[..., 0], responses[..., 1]
    strength = np.fmin.reduce(np.where(lined, coarse, np.nan), axis=1)
    detail = fine / np.maximum(coarse, 0.02)
    # A shaken camera blurs one way only.
    by_way = [_middle(detail[lined[:, way], way]) for way in (0, 1) if lined[:, way].any()]
    return Outlines(strength, min(by_way, default=1))


def _lacks_print(cells: Cells, window: tuple[slice, slice]) -> bool:
    printed = cells.alignment.blank.picture[window] < DARK_PRINT
    play = max(2, cells.alignment.play)
    top, left = (max(0, side.start - play) for side in window)
    around = cells.alignment.picture[top : window[0].stop + play, left : window[1].stop + play]
    darkest = cv2.erode(around, np.ones((2 * play + 1, 2 * play + 1), np.uint8))
    rows, columns = printed.shape
    nearby = darkest[window[0].start - top :, window[1].start - left :][:rows, :columns][printed]
    return bool(np.count_nonzero(nearby > BARE) > PRINT_LOST * len(nearby))


def _opaque_blocks(crops: Grey) -> Array:
    means = cv2.resize(
        crops.reshape(-1, crops.shape[2]), (BLOCKS, BLOCKS * len(crops)), interpolation=cv2.INTER_AREA
    ).reshape(-1, BLOCKS, BLOCKS)
    return np.asarray(means < OPAQUE * means.max(axis=(1, 2), keepdims=True))


def _reached_into(cells: Cells) -> Array:
    """Which boxes something dark reaches into from outside. It can leave a sure 0 of an 8."""
    dark = _opaque_blocks(cells.crops)
    if dark.any():
        dark &= ~_opaque_blocks(printed_crops(cells.alignment.blank, cells.kind))
    within = dark[:, 1:-1, 1:-1].sum(axis=(1, 2))
    return np.asarray((within > 0) & (dark.sum(axis=(1, 2)) > within + 1))


def checked(cells: Cells, readings: list[Reading]) -> list[Reading]:
    """The readings, each with the reason, if there is one, not to trust it."""
    if not (kind := cell_kind(cells.kind)).by_hand:
        return readings
    around = cells.alignment.print_around[cells.positions]
    faults: dict[str, Any] = {
        CUT_OFF: ((cells.corners < -2) | (cells.corners > np.add(cells.scan.shape[::-1], 1))).any(axis=(1, 2))
    }
    too_small = box_sizes(cells.corners)[:, 1] < kind.least_pixels
    if kind.framing and kind.framing.aspect == 1:
        outlines = outlines_of(cells)
        lined = ~np.isnan(outlines.strength)
        usual = _middle(outlines.strength[lined], 0.7) if lined.any() else 1
        empty = np.array([reading.best == BLANK for reading in readings])
        # Ink can hide a box's outline, so for an inked box the print around it may vouch instead.
        vouched = around > ASTRAY if usual < WASHED_OUT else (around > VOUCHES) & ~(empty & lined)
        least = np.where(around > IN_PLACE, FAINTEST_PRINT, 2 * FAINTEST_PRINT) * max(usual, 0.1)
        faults[OUT_OF_PLACE] = ~(outlines.strength > least) & ~vouched
        if kind.may_be_blacked_out:
            # In a table's cell, marks as large as the cell drown its thin rules, so those are looked for too.
            ruled = RULED_MM * cells.alignment.blank.template.dpi / 25.4
            for at in np.flatnonzero(faults[OUT_OF_PLACE] & (around > ASTRAY)):
                if max(cells.cells[at].box[2:]) > ruled:
                    faults[OUT_OF_PLACE][at] = _lacks_print(cells, cells.windows(3)[at])
        else:
            faults[COVERED] = _reached_into(cells)
        faults[TOO_SMALL] = too_small
        faults[BLURRED] = np.full(len(readings), outlines.sharpness < LEAST_SHARPNESS)
    else:
        faults[OUT_OF_PLACE] = (around < ASTRAY) | [
            _lacks_print(cells, window) for window in cells.windows(3)
        ]
        faults[TOO_SMALL] = too_small
    readings = list(readings)
    for reason, faulty in reversed(faults.items()):
        for index in np.flatnonzero(faulty):
            readings[index] = readings[index]._replace(doubt=reason)
    return readings
