"""One open cell for training: ink among rules and neighbours, and what a capture does to it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from reader.arrays import Array, Grey, Ink
from reader.recognition.line_view import darkness
from reader.training.scene import log_uniform

ROWS = 48


def _noise(rng: Generator, shape: tuple[int, ...], spacing: float, planes: int = 1) -> Array:
    knots = (int(shape[0] / spacing) + 2, int(shape[1] / spacing) + 2, planes)
    return cv2.resize(rng.standard_normal(knots, np.float32), (shape[1], shape[0]))


def overlay(ink: Ink, part: Ink, x: float, y: float) -> None:
    """Add `part` with its top left corner at x, y. What falls outside is lost."""
    left, top = round(x), round(y)
    target = ink[max(0, top) : max(0, top + len(part)), max(0, left) : max(0, left + part.shape[1])]
    source = part[max(0, -top) :, max(0, -left) :][: len(target), : target.shape[1]]
    np.maximum(target, source, out=target)


def distorted(picture: Grey, rng: Generator, *, slant: float, tremor: float = 1.1) -> Grey:
    """The same writing by a hand that leans, climbs and shakes otherwise."""
    rows, columns = picture.shape
    y = np.arange(rows, dtype=np.float32)[:, None]
    x = np.arange(columns, dtype=np.float32)
    field = _noise(rng, picture.shape, rng.uniform(9, 18), 2) * np.float32(rng.uniform(0, tremor))
    field[..., 0] += x + slant * (y - rows / 2)
    field[..., 1] += y + rng.normal(0, min(0.05, 4 / columns)) * (x - columns / 2)
    return cv2.remap(picture, field, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _rule(lines: Ink, rng: Generator, at: float, *, upright: bool) -> None:
    rule = np.zeros_like(lines.T if upright else lines, order="C")
    lean = rng.normal(0, 0.9)
    ends = (0, round(8 * (at - lean))), (8 * rule.shape[1], round(8 * (at + lean)))
    cv2.line(rule, *ends, int(rng.uniform(50, 220)), 1 + (rng.random() < 0.15), cv2.LINE_AA, 3)
    if rng.random() < 0.15:
        period = rng.uniform(3, 9)
        rule[:, np.arange(rule.shape[1]) % period > period * rng.uniform(0.3, 0.6)] = 0
    np.maximum(lines, rule.T if upright else rule, out=lines)


def in_a_cell(writing: Ink, height: float, rng: Generator, neighbour: Callable[[], Ink]) -> Ink:
    """A line of writing whose characters are `height` high, as a ruled page shows it."""
    left, right = (int(rng.uniform(3, 18)) for _ in range(2))
    ink = np.zeros((ROWS, left + writing.shape[1] + right), np.uint8)
    room = max(1.0, (ROWS - height) / 2 - 3)
    middle = ROWS / 2 + float(np.clip(rng.normal(0.1, 0.4), -1, 1)) * room
    overlay(ink, writing, left, middle - len(writing) / 2)
    lines = np.zeros_like(ink)
    for side in (-1, 1):
        edge = ROWS / 2 + side * rng.uniform(0.34, 0.48) * ROWS
        if rng.random() < 0.45:
            _rule(lines, rng, edge, upright=False)
        if rng.random() < 0.16:
            other = neighbour()
            centre = middle + side * max(rng.uniform(1.1, 1.5) * height, rng.uniform(0.5, 0.7) * ROWS)
            centre = ROWS / 2 + side * max(abs(centre - ROWS / 2), 0.55 * ROWS)
            overlay(ink, other, rng.uniform(-20, ink.shape[1] / 2), centre - len(other) / 2)
        if rng.random() < 0.3:
            inset = rng.uniform(0, min(9, (left, right)[side > 0] + 2))
            _rule(lines, rng, ink.shape[1] - inset if side > 0 else inset, upright=True)
            if inset > 5 and rng.random() < 0.3:
                other = neighbour()
                x = ink.shape[1] - inset + 1 if side > 0 else inset - 1 - other.shape[1]
                overlay(ink, other, x, middle - len(other) / 2)
    if rng.random() < 0.2:  # written on the line, or across it
        _rule(lines, rng, middle + height * rng.uniform(0.25, 0.65), upright=False)
    if rng.random() < 0.2:
        for _ in range(rng.integers(1, 5)):
            lines[rng.integers(ROWS), rng.integers(ink.shape[1])] = rng.integers(80, 255)
    if rng.random() < 0.25:  # the print was taken away, and with it the ink that crossed it
        return cv2.subtract(ink, cv2.add(lines, lines))
    return np.maximum(ink, lines)


def _repenned(dark: Array, rng: Generator) -> Array:
    if (luck := rng.random()) < 0.2:
        return cv2.dilate(dark, np.ones((2, int(rng.integers(1, 4))), np.uint8))
    return dark * dark / max(0.05, float(dark.max())) if luck < 0.35 else dark


def _one_bit(dark: Array, rng: Generator) -> Grey:
    soft = cv2.GaussianBlur(dark, (0, 0), rng.uniform(0.4, 1))
    peak = float(soft[8:-8].max())
    solid = soft + _noise(rng, dark.shape, 2) * (0.05 * peak) > max(0.04, rng.uniform(0.25, 0.48) * peak)
    bits = solid.astype(np.uint8) * 255
    return cv2.GaussianBlur(bits, (3, 3), rng.uniform(0.3, 0.7))


def captured(ink: Ink, rng: Generator) -> Grey:
    """The `darkness` of a scan or a photograph of drawn ink."""
    dark: Array = _repenned(ink * np.float32(1 / 255), rng)
    dark *= np.clip(1 + rng.uniform(0, 0.25) * _noise(rng, ink.shape, rng.uniform(3, 20)), 0.4, 1.3)
    if rng.random() < 0.18:
        return _one_bit(dark, rng)
    level = log_uniform(rng, 0.22, 1)
    dark = cv2.GaussianBlur(dark * level, (5, 5), log_uniform(rng, 0.35, 1))
    dark = dark + _noise(rng, ink.shape, rng.uniform(1, 3)) * (level * log_uniform(rng, 0.004, 0.04))
    return darkness(np.clip((1 - dark) * rng.uniform(120, 250), 0, 255).astype(np.uint8))


def recaptured(picture: Grey, rng: Generator) -> Grey:
    """The `darkness` of a real cell, in another slant, pen and capture."""
    clean = darkness(distorted(picture, rng, slant=rng.normal(-0.03, 0.16)))
    dark: Array = _repenned(clean * np.float32(1 / 255), rng)
    peak = float(dark.max())
    if rng.random() < 0.2:
        lines = np.zeros_like(clean)
        _rule(lines, rng, rng.choice([0.1, 0.75, 0.9]) * len(clean) + rng.normal(0, 2), upright=False)
        if rng.random() < 0.5:
            _rule(lines, rng, rng.choice([2, clean.shape[1] - 3]) + rng.normal(0, 1.5), upright=True)
        dark = np.maximum(dark, lines * np.float32(peak / 255))
    if rng.random() < 0.35:  # so that a rule is known by its shape, and not by lying at the edge
        dark = np.pad(dark, (rng.integers(0, 7, 2), rng.integers(0, 10, 2)))
    if (luck := rng.random()) < 0.14:
        return _one_bit(dark, rng)
    if luck < 0.42:
        dark = cv2.GaussianBlur(dark, (5, 5), rng.uniform(0.4, 1))
        dark = dark + _noise(rng, dark.shape, 1.5) * (peak * rng.uniform(0, 0.04))
    return np.asarray(np.clip(dark, 0, 1) * 255, np.uint8)
