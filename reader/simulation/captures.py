"""What scanners, copiers and phones do to a sheet of paper."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from reader.alignment.warp import coarse_axes, full_maps, project, scaling
from reader.arrays import Array, Grey, Points

CHAT_SIDE = 1600


@dataclass(frozen=True)
class Shot:
    pixels: Grey
    locate: Callable[[Points], Points]
    """Where points of the paper truly are in `pixels`."""

    quality: int | None
    """Of the JPEG; None for a 1-bit TIFF."""

    @property
    def suffix(self) -> str:
        return ".jpg" if self.quality else ".tif"

    def encoded(self) -> bytes:
        if self.quality:
            return cv2.imencode(".jpg", self.pixels, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1].tobytes()
        file = BytesIO()
        Image.fromarray(self.pixels > 127).save(file, "TIFF", compression="group4")
        return file.getvalue()

    def turned(self, quarters: int) -> "Shot":
        if quarters == 0:
            return self
        last = self.pixels.shape[1] - 1
        pixels = cv2.rotate(self.pixels, cv2.ROTATE_90_COUNTERCLOCKWISE)
        once = Shot(pixels, lambda points: self.locate(points)[..., ::-1] * (1, -1) + (0, last), self.quality)
        return once.turned(quarters - 1)


def _waves(
    rng: Generator, size: Array, height: float, longest: float, *, along_feed: bool = False
) -> Callable[[Points], Points]:
    """A smooth random shift of each point, of about `height` of the page's long side."""
    directions = rng.normal(0, 1, (4, 2)) * ((0, 1) if along_feed else 1)
    directions *= 2 * np.pi / (np.linalg.norm(directions, axis=1, keepdims=True) * size.max())
    directions /= rng.uniform(longest / 2, longest, (4, 1))
    phases = rng.uniform(0, 2 * np.pi, 4)
    sizes = rng.normal(0, height * size.max() / 2, (4, 2)) * ((0.1, 1) if along_feed else 1)
    return lambda points: np.asarray(np.sin(points @ directions.T + phases) @ sizes)


def _project(
    paper: Grey, homography: Array, size: Array, bend: Callable[[Points], Points], background: Grey
) -> tuple[Grey, Callable[[Points], Points]]:
    frame = int(size[0]), int(size[1])
    flat = project(np.dstack(np.meshgrid(*coarse_axes(frame))), np.linalg.inv(homography))
    x, y = full_maps(flat + bend(flat), frame)
    pixels = cv2.remap(paper, x, y, cv2.INTER_LINEAR, background, cv2.BORDER_TRANSPARENT)

    def locate(points: Points) -> Points:
        unbent = points
        for _ in range(8):
            unbent = points - bend(unbent)
        return project(unbent, homography)

    return pixels, locate


def _on_glass(
    paper: Grey, rng: Generator, *, skew: float, bend: float, fed: bool = False
) -> tuple[Grey, Callable[[Points], Points]]:
    size = np.array(paper.shape[1::-1])
    move = cv2.getRotationMatrix2D((size / 2).tolist(), rng.normal(0, skew), rng.uniform(0.95, 1.005))
    move[:, 2] += rng.normal(0, 0.005, 2) * size
    waves = _waves(rng, size, bend, 1.0, along_feed=fed)
    return _project(paper, np.vstack([move, (0, 0, 1)]), size, waves, np.full_like(paper, 245))


def _grainy(pixels: Grey, rng: Generator, sigma: float) -> Grey:
    tile = np.clip(rng.normal(128, sigma, (509, 503)), 0, 255).astype(np.uint8)
    height, width = pixels.shape[:2]
    noise = np.tile(tile, (height // 509 + 1, width // 503 + 1))[:height, :width]
    return cv2.addWeighted(pixels, 1, cv2.merge([noise] * 3) if pixels.ndim == 3 else noise, 1, -128)


def _blurred(pixels: Grey, sigma_mm: float, paper: Grey) -> Grey:
    return cv2.GaussianBlur(pixels, (0, 0), max(0.3, sigma_mm * max(paper.shape) / 297))


def _speckled(grey: Grey, rng: Generator, count: int) -> Grey:
    specks = rng.random((count, 3)) ** (1, 1, 3) * (*grey.shape[::-1], max(grey.shape) / 1000)
    for x, y, radius in specks.astype(int).tolist():
        cv2.circle(grey, (x, y), radius, 40, -1)
    return grey


def flatbed(paper: Grey, rng: Generator) -> Shot:
    pixels, locate = _on_glass(paper, rng, skew=1.0, bend=0.0003)
    pixels = cv2.convertScaleAbs(
        _blurred(pixels, rng.uniform(0.04, 0.08), paper), alpha=rng.uniform(0.86, 0.93), beta=12
    )
    return Shot(_grainy(pixels, rng, rng.uniform(2.7, 3.7)), locate, 80)


def feeder(paper: Grey, rng: Generator) -> Shot:
    """One bit deep, and stretched unevenly along the feed by 1 or 2%."""
    grey, locate = _on_glass(cv2.cvtColor(paper, cv2.COLOR_BGR2GRAY), rng, skew=0.7, bend=0.002, fed=True)
    grey = _speckled(_grainy(_blurred(grey, 0.06, paper), rng, 9), rng, 150)
    if rng.random() < 0.3:
        return Shot(np.asarray(Image.fromarray(grey).convert("1")) * np.uint8(255), locate, None)
    return Shot((grey > rng.uniform(180, 205)) * np.uint8(255), locate, None)


def photocopy(paper: Grey, rng: Generator) -> Shot:
    """A scan of a copy: hard contrast, thickened lines, toner specks and a streak."""
    grey, first = _on_glass(cv2.cvtColor(paper, cv2.COLOR_BGR2GRAY), rng, skew=0.8, bend=0.001)
    grey = _grainy(_blurred(grey, rng.uniform(0.08, 0.14), paper), rng, 7)
    curve = 255 / (1 + np.exp((rng.uniform(175, 205) - np.arange(256)) / rng.uniform(10, 18)))
    grey = _speckled(cv2.LUT(grey, curve.astype(np.uint8)), rng, 500)
    if rng.random() < 0.4:
        x = int(rng.integers(grey.shape[1]))
        streak = grey[:, x : x + max(1, round(max(grey.shape) / 1500))]
        streak[:] = np.minimum(streak, rng.integers(60, 190))
    grey, second = _on_glass(grey, rng, skew=0.6, bend=0.0004)
    grey = cv2.convertScaleAbs(_blurred(grey, 0.05, paper), alpha=0.85, beta=25)
    return Shot(_grainy(grey, rng, 3), lambda points: second(first(points)), 75)


def _desk(size: Array, rng: Generator) -> Grey:
    desk = np.full((size[1] // 8, size[0] // 8, 3), rng.integers(30, 170, 3), np.uint8)
    for _ in range(25):
        corners = rng.random(2) * desk.shape[1::-1] + rng.normal(0, len(desk) / 12, (4, 2))
        cv2.fillPoly(desk, [corners.astype(np.int32)], rng.integers(0, 255, 3).tolist())
    return cv2.resize(desk, size.tolist())


def phone(paper: Grey, rng: Generator) -> Shot:
    """Tilted, curled and shadowed, on a cluttered desk."""
    sheet = np.array(paper.shape[1::-1])
    size = (np.where(sheet == sheet.max(), 1, 0.75) * sheet.max() * 0.93).astype(int)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sheet
    tilted = cv2.Rodrigues(np.radians(rng.uniform(-1, 1, 3) * (22, 15, 7)))[0]
    seen = np.pad(corners - sheet / 2, ((0, 0), (0, 1))) @ tilted.T + (0, 0, 1.15 * sheet.max())
    seen = seen[:, :2] / seen[:, 2:]
    seen -= (seen.min(axis=0) + seen.max(axis=0)) / 2
    seen = seen * (size / np.ptp(seen, axis=0)).min() * rng.uniform(0.82, 0.98) + size / 2
    homography = cv2.getPerspectiveTransform(corners.astype(np.float32), seen.astype(np.float32))
    pixels, locate = _project(paper, homography, size, _waves(rng, sheet, 0.004, 1.4), _desk(size, rng))

    light = cv2.resize(
        rng.uniform(0.62, 0.95, (3, 3)).astype(np.float32), (160, 160), interpolation=cv2.INTER_CUBIC
    )
    shadow = cv2.fillPoly(
        np.zeros((160, 160), np.float32), [rng.integers(-60, 220, (4, 2)).astype(np.int32)], 1
    )
    light *= 1 - rng.uniform(0, 0.45) * cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.7, 6))
    tinted = np.clip(light[..., None] * rng.uniform(215, 255, 3), 0, 255).astype(np.uint8)
    pixels = cv2.multiply(pixels, cv2.resize(tinted, size.tolist()), scale=1 / 255)
    return Shot(_grainy(_blurred(pixels, rng.uniform(0.05, 0.15), paper), rng, rng.uniform(2, 5)), locate, 88)


def chat(paper: Grey, rng: Generator) -> Shot:
    """A phone photo after a chat app has shrunk it."""
    photo = phone(paper, rng)
    scale = min(1, CHAT_SIDE / max(photo.pixels.shape))
    pixels = cv2.resize(photo.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Shot(pixels, lambda points: project(photo.locate(points), scaling(scale)), 65)


def clean(paper: Grey, rng: Generator) -> Shot:
    return Shot(paper, lambda points: points, 92)


CAPTURES = {way.__name__: way for way in (flatbed, feeder, photocopy, phone, chat, clean)}
