"""Flags the cells that look sound themselves, but that damage elsewhere on the page puts in doubt."""

import cv2
import numpy as np

from formkit.readings import Reading
from reader.alignment.anchors import anchors_of
from reader.alignment.refine import Alignment
from reader.arrays import Array
from reader.recognition.reasons import BESIDE_DAMAGE, CUT_OFF, OUT_OF_PLACE, PAGE_DAMAGED

BADLY = 0.02
"""The share of damaged cells beyond a dab of correction fluid."""

TOUCHING, NEAR, LANDMARK_REACH = 4, 45, 30
"""In picture pixels."""


def heeding_damage(alignment: Alignment, readings: list[Reading]) -> list[Reading]:
    damaged = np.array([reading.doubt in (CUT_OFF, OUT_OF_PLACE) for reading in readings])
    if not damaged.any():
        return readings
    badly, corners = damaged.mean() > BADLY, alignment.blank.cell_corners
    gaps = np.maximum(corners[:, None, 0] - corners[damaged, 2], corners[damaged, 0] - corners[:, None, 2])
    reasons = np.where(
        gaps.max(axis=2).min(axis=1) < (NEAR if badly else TOUCHING), BESIDE_DAMAGE, ""
    ).tolist()
    if badly:
        reasons = [
            own or PAGE_DAMAGED * beyond
            for own, beyond in zip(reasons, _beyond_landmarks(alignment), strict=True)
        ]
    return [reading.doubted(reason) for reading, reason in zip(readings, reasons, strict=True)]


def _beyond_landmarks(alignment: Alignment) -> list[bool]:
    """Rows look alike, so outside the print that has no lookalike a table could be a whole row off."""
    anchors = anchors_of(alignment.blank)
    landmarks: Array = anchors.points[anchors.distinctive & alignment.found]
    middles = alignment.blank.cell_corners.mean(axis=1).tolist()
    if not len(landmarks) or alignment.may_have_slipped:
        return [True] * len(middles)
    hull = cv2.convexHull(landmarks)
    return [cv2.pointPolygonTest(hull, middle, True) < -LANDMARK_REACH for middle in middles]
