"""Where each point of a form lies on a scan: a homography, and a mesh for the bends of the paper."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from reader.arrays import Array, Grey, Points

MESH_PITCH = 105
"""Picture pixels between the mesh's knots: about 24 mm."""

MAP_STEP = 8
STRIP = 16
"""Rows of the coarse map that are warped at a time. They stay in the cache, which halves the time."""

STEEPEST = 5
"""How many times further from the camera one corner of a page may be than another."""

LEAST_EDGE, MOST_UNEVEN = 100, 8
"""Of a page's edges in a picture: the shortest in pixels, and the longest over the shortest."""


def project(points: Points, homography: Array) -> Points:
    flat = np.asarray(points, np.float64).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, homography).reshape(points.shape) if flat.size else points


def mesh_shape(size: tuple[int, int]) -> tuple[int, int]:
    columns, rows = (int(np.clip(round(side / MESH_PITCH), 2, 14)) + 1 for side in size)
    return rows, columns


def knot_weights(positions: Array, extent: int, knots: int) -> Array:
    """N x knots: how much each knot along one axis counts at each position."""
    along = np.clip(positions / extent, 0, 1) * (knots - 1)
    return np.asarray(np.maximum(0, 1 - np.abs(along[:, None] - np.arange(knots))))


def coarse_axes(size: tuple[int, int]) -> list[Array]:
    """The xs and ys of a coarse map, one step wider than the page because `resize` does not extrapolate."""
    return [(np.arange(-1, side // MAP_STEP + 2) + 0.5) * MAP_STEP - 0.5 for side in size]


def full_maps(coarse: Points, size: tuple[int, int]) -> list[Array]:
    """The x and y maps for `remap`, from where the points of the coarse map lie."""
    coarse = coarse.astype(np.float32)
    inner = np.s_[MAP_STEP : MAP_STEP + size[1], MAP_STEP : MAP_STEP + size[0]]
    return [cv2.resize(coarse[..., axis], None, fx=MAP_STEP, fy=MAP_STEP)[inner] for axis in (0, 1)]


class RuleShifts(NamedTuple):
    """How far each rule of a table lies from where the blank has it. Each pair is for x, then y."""

    positions: tuple[Array, Array]
    offsets: tuple[Array, Array]

    def at(self, points: Points) -> Points:
        """Between two rules it is in between, and it dies away outside the table."""
        shifts, within = [], np.ones(points.shape[:-1])
        for axis, (positions, offsets) in enumerate(zip(self.positions, self.offsets, strict=True)):
            shifts.append(np.interp(points[..., axis], positions, offsets))
            ends = positions[0] - 2 * MAP_STEP, positions[0], positions[-1], positions[-1] + 2 * MAP_STEP
            within *= np.interp(
                points[..., axis], np.add(ends, np.array([-1, -1, 1, 1]) * MAP_STEP), (0, 1, 1, 0)
            )
        return np.asarray(np.stack(shifts, axis=-1) * within[..., None])


@dataclass(frozen=True)
class Warp:
    size: tuple[int, int]
    homography: Array
    bends: Array | None = None
    """Rows x columns x 2: how far each knot moves before the homography applies."""

    rules: RuleShifts | None = None

    def shifted(self, points: Points) -> Points:
        return points if self.rules is None else points + self.rules.at(points)

    def _weights(self, xs: Array, ys: Array, bends: Array) -> tuple[Array, Array]:
        return knot_weights(xs, self.size[0], bends.shape[1]), knot_weights(ys, self.size[1], bends.shape[0])

    def locate(self, points: Points) -> Points:
        shifted = self.shifted(points)
        if self.bends is not None:
            across, down = self._weights(points[..., 0].ravel(), points[..., 1].ravel(), self.bends)
            by_column = (down @ self.bends.reshape(len(self.bends), -1)).reshape(
                len(down), self.bends.shape[1], 2
            )
            shifted = shifted + (across[:, None] @ by_column).reshape(points.shape)
        return project(shifted, self.homography)

    def magnification(self) -> float:
        """Scan pixels to a picture pixel, in the middle of the page."""
        middle = np.array(self.size) / 2
        origin, right, below = project(middle + np.array([(0, 0), (1, 0), (0, 1)]), self.homography)
        return float(abs(np.linalg.det([right - origin, below - origin])) ** 0.5)

    def strain(self) -> float:
        """The most that the mesh stretches or shears the page between two knots."""
        if self.bends is None:
            return 0
        step = max(np.abs(np.diff(self.bends, axis=axis)).max() for axis in (0, 1))
        return float(step * (self.bends.shape[1] - 1) / self.size[0])

    def straighten(self, scan: Grey) -> Grey:
        """The scan in the form's frame. What the scan lacks repeats its edge."""
        if self.bends is None:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(
                scan, self.homography, self.size, flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
        xs, ys = coarse_axes(self.size)
        across, down = self._weights(xs, ys, self.bends)
        grid = self.shifted(np.dstack(np.meshgrid(xs, ys))) + np.dstack(
            [down @ self.bends[..., i] @ across.T for i in (0, 1)]
        )
        coarse, picture = project(grid, self.homography), np.empty(self.size[::-1], np.uint8)
        for row in range(0, len(ys) - 2, STRIP):
            if len(strip := picture[row * MAP_STEP : (row + STRIP) * MAP_STEP]):
                x, y = full_maps(coarse[row : row + STRIP + 2], (self.size[0], len(strip)))
                cv2.remap(scan, x, y, cv2.INTER_LINEAR, strip, borderMode=cv2.BORDER_REPLICATE)
        return picture


def is_plausible(homography: Array | None, size: tuple[int, int]) -> bool:
    """Whether a camera could see the page like this: convex, in front of it, and not a speck."""
    if homography is None or not np.isfinite(homography).all():
        return False
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    depth = corners @ homography[2, :2] + homography[2, 2]
    if (depth * depth[0]).min() <= 0 or np.abs(depth).max() > STEEPEST * np.abs(depth).min():
        return False
    sides = np.linalg.norm(np.diff(project(corners, homography)[[0, 1, 2, 3, 0]], axis=0), axis=1)
    return bool(sides.min() > LEAST_EDGE and sides.max() < MOST_UNEVEN * sides.min())


def mirroring(scan: Grey) -> Array:
    """The homography between a scan and its mirror image, either way."""
    return np.array([[-1, 0, scan.shape[1] - 1], [0, 1, 0], [0, 0, 1]], np.float64)


def scaling(factor: float | Array) -> Array:
    """The homography from a picture to the same one resized by `factor`, or by one for each axis."""
    x, y = np.ones(2) * factor
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
