"""A thumbnail of the ink in each cell, by which two pictures of one sheet know each other."""

from functools import lru_cache

import cv2
import numpy as np

from formkit.template.cell_kinds import cell_kind
from reader.alignment.blank_page import BlankPage
from reader.arrays import Array, Grey, Ink
from reader.outcomes import THUMBNAIL_LEVELS, THUMBNAIL_SIDE
from reader.recognition.cells import Cells
from reader.recognition.crops import families, framing_of, printed_crops


@lru_cache(maxsize=512)
def _bare_paper(blank: BlankPage, kind: str) -> Ink:
    """255 where a crop's ink counts: in the box, and clear of print."""
    printed, framing = printed_crops(blank, kind), framing_of(kind)
    darkest = cv2.erode(printed.reshape(-1, printed.shape[2]), np.ones((3, 3), np.uint8)).reshape(
        printed.shape
    )
    bare = darkest > 0.8 * printed.max(axis=(1, 2), keepdims=True)
    # One mask for each family, or a poor reference would leave the same pattern on every sheet.
    for family in families(blank, kind):
        bare[family] = bare[family].mean(axis=0) > 0.8
    return np.asarray(bare[:, framing.inside, framing.inside_across] * np.uint8(255))


def _darkness(stack: Grey) -> Ink:
    return np.asarray(stack.max(axis=(1, 2), keepdims=True) - stack)


def _shrunk(ink: Array) -> Ink:
    # Area averaging is quick only by whole factors.
    across, down = (-(-side // THUMBNAIL_SIDE) for side in ink.shape[::-1])
    return cv2.resize(
        cv2.resize(ink, (across * THUMBNAIL_SIDE, down * THUMBNAIL_SIDE)),
        (THUMBNAIL_SIDE, THUMBNAIL_SIDE),
        interpolation=cv2.INTER_AREA,
    )


def thumbnails(cells: Cells) -> Ink:
    """N x THUMBNAIL_SIDE x THUMBNAIL_SIDE, from 0 to THUMBNAIL_LEVELS at each cell's darkest."""
    if framing := cell_kind(cells.kind).framing:
        ink: Array = _darkness(cells.crops[:, framing.inside, framing.inside_across]) & _bare_paper(
            cells.alignment.blank, cells.kind
        )
        strip = cv2.resize(
            ink.reshape(-1, ink.shape[2]),
            (THUMBNAIL_SIDE, THUMBNAIL_SIDE * len(ink)),
            interpolation=cv2.INTER_AREA,
        )
        small = strip.reshape(-1, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    else:
        picture, near_print = cells.alignment.picture, cells.alignment.blank.near_print
        small = np.array([_shrunk(~(picture[window] | near_print[window])) for window in cells.windows()])
    darkest = np.maximum(small.max(axis=(1, 2), keepdims=True), 1)
    return np.asarray((small * (np.float32(THUMBNAIL_LEVELS) / darkest)).astype(np.uint8))
