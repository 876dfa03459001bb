"""One training crop: a box in some printed style, ink over it, and what a capture does to both.

Everything is drawn in the crop's own frame, at twice a digit crop's size, so the box is square.
"""

import string
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from formkit.template.cell_kinds import Framing
from reader.arrays import Array, Grey, Ink
from reader.recognition.framing import DIGIT, MAX_SAMPLING_STEP

CANVAS = 96
MIDDLE = (CANVAS - 1) / 2


def no_ink() -> Ink:
    return np.zeros((CANVAS, CANVAS), np.uint8)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def smooth_noise(rng: Generator, knots: int) -> Array:
    coarse = rng.standard_normal((knots, knots), np.float32)
    return cv2.resize(coarse, (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)


def put_text(ink: Ink, text: str, centre: tuple[float, float], height: float, rng: Generator) -> None:
    font, weight = int(rng.choice([0, 2, 3])), int(rng.integers(1, 3))
    scale = cv2.getFontScaleFromHeight(font, max(4, round(height)), weight)
    (wide, high), _ = cv2.getTextSize(text, font, scale, weight)
    origin = (round(centre[0] - wide / 2), round(centre[1] + high * 0.4))
    cv2.putText(ink, text, origin, font, scale, 255, weight, cv2.LINE_AA)


def random_text(rng: Generator, length: int) -> str:
    return "".join(rng.choice(list(string.ascii_letters + string.digits), length))


def rule_across(ink: Ink, at: float, width: int, *, upright: bool, lean: float = 0) -> None:
    ends = [(round(at - lean), 0), (round(at + lean), CANVAS)]
    start, end = ends if upright else [point[::-1] for point in ends]
    cv2.line(ink, start, end, 255, width, cv2.LINE_AA)


@dataclass
class Scene:
    rng: Generator
    framing: Framing
    aspect: float
    """The box's width over its height on paper."""

    lines: Ink = field(default_factory=no_ink)
    tint: Ink = field(default_factory=no_ink)
    ink: Ink = field(default_factory=no_ink)
    ghost: Ink = field(default_factory=no_ink)
    """What is on the paper and means nothing: erasures and show-through."""

    gentle: bool = False
    """A fair scan: most are, and their fine detail is where the last errors are won."""

    @property
    def box(self) -> float:
        return CANVAS / self.framing.context

    def outline(self, centre: tuple[float, float], size: Array, width: int, shape: str) -> None:
        (left, top), (right, bottom) = (
            (np.array(centre) + sign * size / 2).round().astype(int).tolist() for sign in (-1, 1)
        )
        if shape == "round":
            oval = (centre, (float(size[0]), float(size[1])), 0.0)
            cv2.ellipse(self.lines, oval, 255, width, cv2.LINE_AA)
        elif shape == "box":
            cv2.rectangle(self.lines, (left, top), (right, bottom), 255, width)
        elif shape != "none":
            rise = round(size[1] * 0.25) if shape == "comb" else 0
            path = [(left, bottom - rise), (left, bottom), (right, bottom), (right, bottom - rise)]
            cv2.polylines(self.lines, [np.array(path)], False, 255, width)

    def add_surroundings(self) -> None:
        """Table rules, labels and shading, as forms have them around their boxes."""
        rng = self.rng
        for upright in (False, True):
            for side in (-1, 1):
                if rng.random() < 0.2:
                    at = MIDDLE + side * rng.uniform(self.box / 2, CANVAS / 2)
                    rule_across(self.lines, at, int(rng.integers(1, 6)), upright=upright)
                if rng.random() < 0.1:
                    height = rng.uniform(12, 40)
                    away = MIDDLE + side * (self.box / 2 + height * 0.6 + rng.uniform(0, 10))
                    centre = (away, MIDDLE) if upright else (MIDDLE, away)
                    put_text(self.lines, random_text(rng, 1 if upright else 7), centre, height, rng)
        if rng.random() < 0.2:
            half = round(self.box * rng.uniform(0.5, 0.8))
            band = np.abs(np.arange(CANVAS) - MIDDLE) < half
            self.tint[:, band if rng.random() < 0.6 else ~band] = rng.integers(10, 60)
            if rng.random() < 0.4:
                self.tint = self.tint.T.copy()

    def capture(self, slip: float) -> Grey:
        """The crop and the blank's crop, as two channels, up to `slip` boxes out of register."""
        rng = self.rng
        one_bit = rng.random() < (0.06 if self.gentle else 0.14)
        print_level = rng.uniform(0.7, 1) if rng.random() < 0.6 else rng.uniform(0.25, 0.7)
        blank = (1 - self.lines * np.float32(print_level / 255)) * (1 - self.tint / np.float32(255))
        paper = self._printed(print_level) * self._written(one_bit=one_bit)
        move = cv2.getRotationMatrix2D((MIDDLE, MIDDLE), rng.normal(0, 0.8), rng.normal(1, 0.015))
        move[:, 2] = move[:, 2] + rng.normal(0, slip * self.box * rng.uniform(0.1, 0.6), 2)
        paper = cv2.warpAffine(paper, move, (CANVAS, CANVAS), borderMode=cv2.BORDER_REPLICATE)
        return np.dstack([self._photographed(paper, one_bit=one_bit), self._reference(blank)])

    def _printed(self, level: float) -> Array:
        rng, lines = self.rng, self.lines
        if rng.random() < 0.3:
            spread = int(rng.integers(2, 3 if self.gentle else 5))
            lines = cv2.dilate(lines, np.ones((spread, spread), np.uint8))
        level = min(1, level * rng.uniform(0.6, 1.5)) if rng.random() < 0.95 else rng.uniform(0, 0.3)
        printed = lines * np.float32(level / 255)
        if rng.random() < 0.12:
            printed *= np.clip(0.8 + 0.5 * smooth_noise(rng, int(rng.integers(3, 20))), 0, 1)
        tint = self.tint * np.float32(rng.choice([0, rng.uniform(0.5, 1.6)], p=[0.3, 0.7]) / 255)
        if rng.random() < 0.3:
            tint *= np.clip(1 + smooth_noise(rng, 40), 0, 2.5)
        dirt = no_ink()
        if rng.random() < (0.03 if self.gentle else 0.07):
            at, width = rng.uniform(0, CANVAS), int(rng.integers(1, 4))
            rule_across(dirt, at, width, upright=rng.random() < 0.6, lean=rng.normal(0, 1.5))
        if rng.random() < 0.15:
            for x, y in rng.integers(0, CANVAS, (rng.integers(1, 6), 2)).tolist():
                cv2.circle(dirt, (x, y), int(rng.choice([0, 1, 1, 2])), 255, -1, cv2.LINE_AA)
        unclean = 1 - dirt * np.float32(rng.uniform(0.15, 0.9) / 255)
        return np.asarray((1 - printed) * (1 - tint) * unclean)

    def _written(self, *, one_bit: bool) -> Array:
        rng = self.rng
        faint = not one_bit and rng.random() < 0.35
        level = rng.uniform(0.22, 0.6) if faint else rng.uniform(0.65, 1)
        pressure = np.clip(1 + rng.uniform(0, 0.22) * smooth_noise(rng, int(rng.integers(3, 9))), 0.4, 2)
        if rng.random() < 0.3:
            pressure *= np.clip(1 + 0.3 * smooth_noise(rng, 40), 0.2, 2)
        written = np.clip(self.ink * np.float32(level / 255) * pressure, 0, 1)
        ghost = cv2.GaussianBlur(self.ghost, (0, 0), rng.uniform(1.2, 3))
        return np.asarray((1 - written) * (1 - ghost * np.float32(rng.uniform(0.03, 0.15) / 255)))

    def _photographed(self, paper: Array, *, one_bit: bool) -> Grey:
        rng, side = self.rng, self.framing.side
        finest = side * MAX_SAMPLING_STEP
        coarse = not one_bit and not self.gentle and rng.random() < 0.4
        rows = log_uniform(rng, 21, 48) if coarse else rng.uniform(side, finest)
        shape = (round(np.clip(rows * self.aspect * rng.uniform(0.85, 1.15), 18, finest)), round(rows))
        paper = cv2.GaussianBlur(paper, (0, 0), log_uniform(rng, 0.3, 1.1 if self.gentle else 1.9))
        if one_bit:
            grain = rng.standard_normal(paper.shape, np.float32) * rng.choice(
                [0.02, 0.06, 0.16][: 3 - self.gentle]
            )
            # A threshold that wiped out the ink would make the label a lie.
            ink_level = np.percentile(paper[self.ink > 128], 70) if self.ink.max() > 128 else 0
            cut = max(rng.uniform(0.5, 0.8), min(0.88, ink_level + 0.05))
            grain *= min(1, 3 * (1 - cut)) if self.framing is DIGIT else 1
            paper = (paper + grain > cut).astype(np.float32)
        elif rng.random() < 0.5:
            paper = paper * (1 + rng.uniform(0, 0.06) * smooth_noise(rng, int(rng.integers(2, 5))))
            if rng.random() < 0.15:
                paper *= 1 - rng.uniform(0.1, 0.4) / (1 + np.exp(-6 * smooth_noise(rng, 2)))
        small = cv2.resize(paper, shape, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.25:
            small = small + rng.uniform(0.3, 1.5) * (small - cv2.GaussianBlur(small, (0, 0), 1.2))
        white, veil = rng.uniform(110, 265), rng.uniform(0, 0.35) * (rng.random() < 0.5)
        noise = rng.standard_normal(small.shape, np.float32) * log_uniform(rng, 0.002, 0.025)
        grey = np.clip((small * (1 - veil) + veil + noise) * white, 0, 255).astype(np.uint8)
        if rng.random() < 0.5:
            quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))]
            grey = np.asarray(cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], 0))
        return cv2.resize(grey, (side, side))

    def _reference(self, blank: Array) -> Grey:
        rng, side = self.rng, self.framing.side
        rows = round(rng.uniform(0.8, MAX_SAMPLING_STEP) * side)
        if rng.random() < 0.25:  # the reference of an adopted form may be a scan itself
            blank = cv2.GaussianBlur(blank, (0, 0), rng.uniform(0.5, 2)) * rng.uniform(0.7, 1)
            blank += 0.01 * smooth_noise(rng, 30)
        small = cv2.resize(blank, (rows, rows), interpolation=cv2.INTER_AREA)
        return np.clip(cv2.resize(small, (side, side)) * 255, 0, 255).astype(np.uint8)
