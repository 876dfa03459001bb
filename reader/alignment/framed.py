"""The cheap guess for a form without marks: a scanner's picture is the page itself, one way up or another."""

from functools import lru_cache

import cv2
import numpy as np

from reader.alignment.anchors import follow
from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import scaling
from reader.arrays import Array, Grey, Points
from reader.pages.lighting import evened, shrunk

SIDE = 320
"""The long side of the thumbnails. Here a row of boxes is too fine to be taken for the next."""

SHAPE_LEEWAY = 0.12
"""How far a scan's proportions may be from the form's, as a logarithm. A4 and Letter differ by 0.09."""

LEAST_POINTS, AGREEING = 20, 0.5
"""The corners that a form needs for this guess, and the share of them that must move together."""


def _thumbnail(grey: Grey, size: tuple[int, int]) -> Grey:
    small = cv2.resize(shrunk(grey, max(size) / max(grey.shape)), size)
    soft = cv2.GaussianBlur(evened(small), (0, 0), 1)
    return cv2.convertScaleAbs(cv2.bitwise_not(soft), alpha=40 / (cv2.meanStdDev(soft)[1][0, 0] + 1))


@lru_cache(maxsize=256)
def _printed(blank: BlankPage) -> tuple[Grey, Points]:
    width, height = (round(side * SIDE / max(blank.size)) for side in blank.size)
    small = _thumbnail(blank.picture, (max(width, 8), max(height, 8)))
    corners = cv2.goodFeaturesToTrack(small, 60, 0.02, SIDE / 14, blockSize=7)
    return small, np.reshape([] if corners is None else corners, (-1, 2)).astype(np.float32)


def homography_from_frame(blank: BlankPage, scan: Grey) -> Array | None:
    printed, points = _printed(blank)
    size = printed.shape[1], printed.shape[0]
    sideways = (scan.shape[1] > scan.shape[0]) != (size[0] > size[1])
    lying = (size[1], size[0]) if sideways else size
    unlike = abs(np.log(scan.shape[1] / scan.shape[0] * lying[1] / lying[0]))
    if unlike > SHAPE_LEEWAY or len(points) < LEAST_POINTS:
        return None
    small = _thumbnail(scan, lying)
    for turns in (1, 3) if sideways else (0, 2):
        tracked = follow(printed, np.rot90(small, turns).copy(), points, 24, levels=3)
        move, agreeing = cv2.estimateAffine2D(points, tracked, ransacReprojThreshold=1.2, maxIters=60)
        if move is not None and agreeing.mean() >= AGREEING:
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
            turned, whole = corners * size - 0.5, np.roll(corners, -turns, axis=0) * scan.shape[::-1] - 0.5
            back = cv2.getPerspectiveTransform(turned.astype(np.float32), whole.astype(np.float32))
            return np.asarray(back @ np.vstack([move, (0, 0, 1)]) @ scaling(np.divide(size, blank.size)))
    return None
