"""Draws single digits for training: real ones in other pens and proportions, and a few of ours."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from skimage.morphology import skeletonize

from reader.arrays import Array, Grey, Ink
from reader.simulation import pen
from reader.simulation.handwriting import HandwritingSet, coverage, lift
from reader.simulation.numerals import STYLES
from reader.training.scene import log_uniform, no_ink, put_text
from reader.training.styles import MORE_DIGITS

HEIGHT = 60
# Sets whose authors stretched each digit to a square, so that its true shape is lost.
STRETCHED = ("optdigits", "dhcd", "cmaterdb", "uhat")
# Sets with few writers, few pixels or wrong labels are drawn from less often.
SET_WEIGHTS = {"latin-bhmsds": 0.3, "latin-usps": 0.4, "latin-optdigits": 0.3, "latin-orand": 0.55}
SET_WEIGHTS["latin-fonts"] = 2  # few pictures, but each ten of them are another hand
OWN_STROKES_SHARE = {"latin": 0.15, "devanagari": 0.04, "bengali": 0.02, "arabic": 0.04}
TYPED_SHARE = 0.01


def cropped(ink: Ink) -> Ink:
    x, y, width, height = cv2.boundingRect(ink)
    return ink[y : y + height, x : x + width] if width else ink


def typed(text: str, rng: Generator) -> Ink:
    ink = no_ink()
    put_text(ink, text, (48, 44), HEIGHT, rng)
    return cropped(ink)


def _loses_shape(solid: Array) -> bool:
    """A loop that has filled with ink would thin to a stick, and a 9 to a 1."""
    depth = cv2.distanceTransform(solid.astype(np.uint8), cv2.DIST_L2, 3)
    return bool(depth.max() > max(5.5, 2.75 * depth[solid].mean())) if solid.any() else True


def _bent(glyph: Ink, rng: Generator) -> Ink:
    """The glyph with a tremor, and with one half grown at the other's cost."""
    rows, columns = glyph.shape
    knots = rng.standard_normal((4, 3, 2), np.float32) * np.float32(rng.uniform(0, 2.3))
    bend = cv2.resize(knots, (columns, rows), interpolation=cv2.INTER_CUBIC)
    across, down = np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)[:, None]
    sideways, upwards, taper = np.clip(rng.normal(0, 1, 3), -2, 2) * rng.uniform(0, 0.07)
    bend[..., 0] += np.arange(columns) + columns * (sideways * (1 - across**2) + taper * across * down)
    bend[..., 1] += np.arange(rows)[:, None] + rows * upwards * (1 - down**2)
    return cv2.remap(glyph, bend[..., 0], bend[..., 1], cv2.INTER_LINEAR)


def _flourished(centre_line: Array, rng: Generator) -> Array:
    """Strokes that end in a hook or a tail, as they do when the pen lands and lifts in motion."""
    line = np.pad(centre_line, 12).astype(np.uint8)
    points = np.argwhere(line)[:, ::-1]
    ends = np.argwhere(line & (cv2.boxFilter(line, -1, (3, 3), normalize=False) == 2))[:, ::-1]
    for end in rng.permutation(ends)[: rng.integers(1, 3)]:
        x, y = end - points[np.abs(points - end).max(axis=1) < 6].mean(axis=0)
        headings = np.arctan2(y, x) + np.linspace(0, rng.normal(0, 1.6), 6)
        steps = np.column_stack([np.cos(headings), np.sin(headings)]) * rng.uniform(0.7, 2.6)
        cv2.polylines(line, [np.vstack([end, end + steps.cumsum(axis=0)]).round().astype(np.int32)], False, 1)
    return line > 0


def enlarged(glyph: Ink) -> Ink:
    """At our working size, with a margin."""
    scale = HEIGHT / max(glyph.shape)
    size = (max(2, round(glyph.shape[1] * scale)), max(2, round(glyph.shape[0] * scale)))
    return np.pad(cv2.resize(glyph, size, interpolation=cv2.INTER_CUBIC), 8)


def in_another_pen(
    large: Ink, rng: Generator, *, flourish: float = 0, widths: tuple[float, float] = (0.9, 3.6)
) -> Ink:
    """An enlarged glyph, redrawn along its centre line. `flourish` is the chance of hooks and tails."""
    smooth = cv2.GaussianBlur(large, (0, 0), 1.0)
    # Thick strokes are cut high, to keep their loops open; thin ones low, to keep them whole.
    cut = 0.55 if (smooth > 160).mean() > 0.12 else 0.22
    solid = smooth > cut * smooth.max()
    if _loses_shape(solid):
        return large
    centre_line = skeletonize(solid)  # type: ignore[no-untyped-call]
    if rng.random() < flourish:
        centre_line = _flourished(centre_line, rng)
    away = cv2.distanceTransform((~centre_line).astype(np.uint8), cv2.DIST_L2, 3)
    half_width = log_uniform(rng, *widths)
    return np.asarray(np.clip(half_width + 0.5 - away, 0, 1) * 255, np.uint8)


def repenned(glyph: Ink, rng: Generator, *, keep_pen: float = 0.5) -> Ink:
    """The glyph, a little bent, and often in another pen."""
    large = _bent(enlarged(glyph), rng)
    return cropped(large if rng.random() < keep_pen else in_another_pen(large, rng, flourish=0.3))


def penned(style: str, rng: Generator) -> Ink:
    """A style of our own pen, written once."""
    ink = no_ink()
    strokes = pen.trace(style, rng, rng.uniform(0.01, 0.04))
    pen.draw(ink, strokes, (24, 16, rng.uniform(28, 56), HEIGHT), log_uniform(rng, 1.5, 6.5))
    return repenned(cropped(ink), rng, keep_pen=1)


def _footed(one: Ink, rng: Generator) -> Ink:
    """A real 1 with a foot under its stem."""
    ink = np.pad(one, ((0, 6), (24, 24)))
    stem = np.average(np.arange(ink.shape[1]), weights=ink[-12:].sum(axis=0) + 1e-3)
    left, right = rng.uniform(8, 20, 2)
    foot = (stem - left, len(one) - 8, left + right, 12)
    pen.draw(ink, pen.trace(pen.DASH, rng, 0.1), foot, _pen_width(one))
    return cropped(ink)


def _crossed(seven: Ink, rng: Generator) -> Ink:
    """A real 7 with a bar through its stem."""
    ink = np.pad(seven, ((0, 0), (24, 24)))
    level = int(len(ink) * rng.uniform(0.45, 0.65))
    stem = np.average(np.arange(ink.shape[1]), weights=ink[level] + 1e-3)
    left, right = rng.uniform(7, 20, 2)
    pen.draw(
        ink, pen.trace(pen.DASH, rng, 0.1), (stem - left, level - 8, left + right, 16), _pen_width(seven)
    )
    return cropped(ink)


def _pen_width(glyph: Ink) -> float:
    solid = (glyph > 100).astype(np.uint8)
    return max(1.0, 1.3 * float(cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, 3).max()) - 1)


def stroke_width(glyph: Ink) -> float:
    edges = cv2.morphologyEx(glyph, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return 2 * float(glyph.sum()) / (float(edges.sum()) + 1)


class Glyphs:
    """An endless supply of the digits of one script."""

    def __init__(self, sets: Sequence[HandwritingSet]) -> None:
        self.script = sets[0].script
        self._sets = sets
        self._latin = self.script == "latin"
        self._by_digit = [[np.flatnonzero(s.labels == d) for d in range(10)] for s in sets]
        weights = np.array([SET_WEIGHTS.get(s.name, 1) * len(s.labels) ** 0.5 for s in sets])
        has_digit = np.array([[len(pool) > 0 for pool in pools] for pools in self._by_digit])
        self._shares = (weights[:, None] * has_digit / (weights @ has_digit)).T.cumsum(axis=1)

    def _pick(self, digit: int, rng: Generator) -> tuple[Grey, str]:
        which = int(np.searchsorted(self._shares[digit], rng.random() * self._shares[digit, -1], "right"))
        pool = self._by_digit[which][digit]
        return self._sets[which].images[pool[rng.integers(len(pool))]], self._sets[which].name

    def untouched(self, digit: int, rng: Generator) -> Ink:
        """A picture as its source cut it, with its own margin, grain and bits of box."""
        return coverage(self._pick(digit, rng)[0], clean=False)

    def draw(self, digit: int, rng: Generator) -> tuple[Ink, float]:
        """A glyph, and its width over its height."""
        if self._latin and rng.random() < TYPED_SHARE:
            glyph = typed(str(digit), rng)
        elif rng.random() < OWN_STROKES_SHARE.get(self.script, 0):
            more = MORE_DIGITS[digit] if self._latin else []
            glyph = penned(pen.pick([*STYLES[self.script][digit], *more], rng), rng)
        else:
            image, source = self._pick(digit, rng)
            lifted = lift(image)
            glyph = repenned(lifted, rng, keep_pen=0.5 if max(lifted.shape) > 14 else 0.8)
            squarish = glyph.shape[1] > 0.75 * glyph.shape[0]
            if source.endswith(STRETCHED) and squarish:
                return glyph, rng.uniform(0.5, 1.1)
            upright = glyph.shape[1] < 0.5 * glyph.shape[0]
            if self._latin and digit == 1 and upright and rng.random() < 0.2:
                glyph = _footed(glyph, rng)
            elif self._latin and digit == 7 and source.endswith("mnist") and rng.random() < 0.25:
                glyph = _crossed(glyph, rng)
        return glyph, glyph.shape[1] / glyph.shape[0]
