"""The corners of a form's print that alignment follows, and the test that each was really found."""

from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from formkit.template.cell_kinds import cell_kind
from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import knot_weights, mesh_shape
from reader.arrays import Array, Grey, Points

PATCH = 25
SPACING = 62
"""Picture pixels: about 14 mm."""

NEIGHBOURS = 5
LOOKALIKE_REACH = 64
TINT = 0.3
"""Print with less than this share of the usual contrast is shading, which many scanners drop."""

WEAKEST_CORNER = 0.02
"""Of the page's sharp corners. A weaker one is a straight rule or noise, and cannot be followed."""

LOOKALIKE = 0.75
"""The correlation with nearby print from which an anchor could be taken for its neighbour."""

NEAR_CELLS = 4
"""How much more an anchor counts when it vouches for a cell."""

FILLED = 70
"""Grey levels by which the middle of an anchor's patch is darker than its print when its box is filled."""

MIDDLE = slice(PATCH // 3, -(PATCH // 3))


def _fillable(blank: BlankPage) -> Grey:
    mask = np.zeros_like(blank.picture)
    for kind, positions in blank.positions.items():
        for corners in blank.cell_corners[positions] if cell_kind(kind).may_be_blacked_out else ():
            cv2.fillConvexPoly(mask, corners.round().astype(np.int32), (1,))
    return mask


def soft(picture: Grey) -> Grey:
    return cv2.GaussianBlur(picture, (3, 3), 0)


def follow(printed: Grey, picture: Grey, points: Points, window: int, levels: int) -> Points:
    """Where the print at each of the points has gone in the picture."""
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03)
    tracked, _, _ = cv2.calcOpticalFlowPyrLK(
        printed, picture, points, points.copy(), winSize=(window, window), maxLevel=levels, criteria=stop
    )
    return np.nan_to_num(tracked).reshape(-1, 2)


def _patches(picture: Array, points: Points) -> Array:
    windows = sliding_window_view(picture, (PATCH, PATCH))
    x, y = np.clip(points.round().astype(int) - PATCH // 2, 0, np.array(windows.shape[1::-1]) - 1).T
    return np.asarray(windows[y, x].reshape(len(points), PATCH * PATCH), np.float32)


class Anchors:
    def __init__(self, blank: BlankPage) -> None:
        self.printed = soft(blank.picture)
        self.printed_small = cv2.pyrDown(self.printed)
        self.contrast = float(cv2.meanStdDev(self.printed)[1][0, 0])
        self.points = self._best_corners()
        self._in_boxes: Array = _fillable(blank)[tuple(self.points.astype(int).T[::-1])] > 0
        rows, columns = mesh_shape(blank.size)
        down = knot_weights(self.points[:, 1], blank.size[1], rows)
        across = knot_weights(self.points[:, 0], blank.size[0], columns)
        self.knot_weights = (down[:, :, None] * across[:, None]).reshape(len(down), rows * columns)

        middles = blank.cell_corners.mean(axis=1)
        self.nearest = np.argsort(np.linalg.norm(middles[:, None] - self.points, axis=2), axis=1)[
            :, :NEIGHBOURS
        ]
        """For each cell, the anchors that vouch for it."""
        self.weights = np.where(np.isin(np.arange(len(self.points)), self.nearest), NEAR_CELLS, 1)

        corners = blank.corners([mark.box for mark in blank.page.marks])
        within = (self.points[:, None] > corners[:, 0] - 4) & (self.points[:, None] < corners[:, 2] + 4)
        self.on_marks: Array = np.any(within[..., 0] & within[..., 1], axis=1)

        # Only pixels near print are compared, so that handwriting beside it does not count.
        self._masks = _patches(blank.near_print, self.points) / 255
        self._areas = np.maximum(self._masks.sum(axis=1), 1)
        look = self._centred(self.printed)
        look /= np.linalg.norm(look, axis=1, keepdims=True) + 20
        # A patch that has moved a little is its own look less its slopes times the move.
        slopes = [
            self._centred(cv2.Sobel(self.printed, cv2.CV_32F, *way, scale=-1 / 8)) for way in ((1, 0), (0, 1))
        ]
        parts = np.stack([self._centred(self.printed), *slopes], axis=1)
        solver = np.linalg.solve(parts @ parts.transpose(0, 2, 1) + np.eye(3, dtype=np.float32), parts)
        self._probes = np.concatenate([look[:, None], self._masks[:, None], solver], axis=1)

    def _best_corners(self) -> Points:
        """The sharpest corner in each square of a grid, so that the whole page has some."""
        strength = cv2.cornerMinEigenVal(self.printed, 7)
        edge = PATCH // 2 + 1
        inner = strength[edge:-edge, edge:-edge]
        points = []
        for top in range(0, inner.shape[0], SPACING):
            for left in range(0, inner.shape[1], SPACING):
                _, best, _, (x, y) = cv2.minMaxLoc(inner[top : top + SPACING - 8, left : left + SPACING - 8])
                points.append((best, left + x + edge, top + y + edge))
        table: Array = np.array(points, np.float32).reshape(-1, 3)
        table = table[table[:, 0] > max(WEAKEST_CORNER * float(np.percentile(table[:, 0], 95)), 1e-5), 1:]
        depth = np.ptp(_patches(self.printed, table), axis=1)
        return np.asarray(table[depth > TINT * np.percentile(depth, 70)] if len(table) else table)

    def _centred(self, picture: Array) -> Array:
        patches = _patches(picture, self.points)
        mean = np.einsum("ij,ij->i", patches, self._masks) / self._areas
        return np.asarray((patches - mean[:, None]) * self._masks)

    def compare(self, picture: Grey, points: Points) -> tuple[Array, Points]:
        """Each anchor's correlation with a softened picture at `points`, and how far off it lies.

        The offset holds only up to a pixel or two.
        """
        patches = _patches(picture, points)
        probed = (self._probes @ patches[..., None])[..., 0]
        spread = np.einsum("ij,ij->i", patches, patches * self._masks) - probed[:, 1] ** 2 / self._areas
        likeness = probed[:, 0] / (np.sqrt(np.maximum(spread, 0)) + 20)
        return likeness, probed[:, 3:] / np.maximum(probed[:, 2:3], 0.05)

    def filled_in(self, picture: Grey) -> Array:
        """Which anchors lie under a filled box in a softened picture, and so say nothing of its place."""
        filled, points = self._in_boxes.copy(), self.points[self._in_boxes]
        darker = (_patches(self.printed, points) - _patches(picture, points)).reshape(-1, PATCH, PATCH)
        filled[self._in_boxes] = darker[:, MIDDLE, MIDDLE].mean(axis=(1, 2)) > FILLED
        return np.asarray(filled)

    @cached_property
    def distinctive(self) -> Array:
        """Which anchors have no lookalike nearby. Only they expose a grid that is one row off."""
        half, reach = PATCH // 3, LOOKALIKE_REACH // 2
        padded = np.pad(self.printed_small, reach + half, constant_values=255)
        alone = []
        for x, y in (self.points // 2).astype(int):
            region = padded[y : y + 2 * (reach + half) + 1, x : x + 2 * (reach + half) + 1]
            scores = cv2.matchTemplate(region, region[reach:-reach, reach:-reach], cv2.TM_CCOEFF_NORMED)
            scores[reach - 2 : reach + 3, reach - 2 : reach + 3] = 0
            alone.append(scores.max() < LOOKALIKE)
        return np.array(alone, bool)


@lru_cache(maxsize=256)
def anchors_of(blank: BlankPage) -> Anchors:
    return Anchors(blank)
