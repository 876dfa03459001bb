"""Finds the rules of a table on a blank page, and where each of them lies on a scan."""

from functools import lru_cache

import cv2
import numpy as np

from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import RuleShifts
from reader.arrays import Array, Grey

RULE_PLAY = 9
"""Picture pixels: 2 mm, which is under half of the lowest row that people can write in."""

STRAIGHT = 25
"""Picture pixels that a stroke must run straight to count towards a rule."""

LEAST_LENGTH = 0.25
"""Of the page, for a rule."""

LEAST_RULES = 3
"""Each way, for a table."""


def _ruling(picture: Grey, axis: int) -> Array:
    """For each x or y, the share of the page's length along which a rule runs there."""
    across, along = (
        np.ones((1, n) if way else (n, 1), np.uint8) for n, way in ((7, not axis), (STRAIGHT, axis))
    )
    thin = (cv2.morphologyEx(picture, cv2.MORPH_BLACKHAT, across) > 25).astype(np.uint8)
    shares = cv2.morphologyEx(thin, cv2.MORPH_OPEN, along).mean(axis=axis)
    return np.convolve(shares, [0.5, 1, 0.5], "same")


@lru_cache(maxsize=256)
def rules_of(blank: BlankPage) -> tuple[Array, Array] | None:
    """The xs and ys of its rules, if most of its cells are those of a ruled table."""
    found = []
    for axis in (0, 1):
        ruling = _ruling(blank.picture, axis)
        highest = np.lib.stride_tricks.sliding_window_view(
            np.pad(ruling, RULE_PLAY), 2 * RULE_PLAY + 1
        ).argmax(axis=1)
        found.append(np.flatnonzero((highest == RULE_PLAY) & (ruling > LEAST_LENGTH)))
    if min(map(len, found)) < LEAST_RULES or not len(blank.cell_corners):
        return None
    top_and_bottom = blank.cell_corners[:, [0, 2], 1]
    ruled = np.abs(top_and_bottom[..., None] - found[1]).min(axis=2).max(axis=1) < RULE_PLAY
    return (found[0], found[1]) if ruled.mean() > 0.5 else None


def rule_shifts(blank: BlankPage, picture: Grey) -> RuleShifts | None:
    """`picture` is true to within `RULE_PLAY`. A rule that it does not show stays where it is."""
    if (positions := rules_of(blank)) is None:
        return None
    offsets = []
    for axis, rules in enumerate(positions):
        ruling = np.pad(_ruling(picture, axis), RULE_PLAY)
        around = np.lib.stride_tricks.sliding_window_view(ruling, 2 * RULE_PLAY + 1)[rules]
        weights = np.maximum(around - around.max(axis=1, keepdims=True) / 2, 0)
        middles = weights @ np.arange(-RULE_PLAY, RULE_PLAY + 1) / (weights.sum(axis=1) + 1e-9)
        offsets.append(np.where(around.max(axis=1) > LEAST_LENGTH / 2, middles, 0))
    return RuleShifts(positions, (offsets[0], offsets[1]))
