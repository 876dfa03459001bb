"""Pen strokes of our own: digits, marks and scribbles as paths in a unit box."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from reader.arrays import Ink, Points

Strokes = list[Points]
Option = TypeVar("Option")

# Each digit has several styles. A style is strokes parted by "|"; a stroke is a smooth curve
# through points "xy" on a grid of 0 to 9, with y downwards.
DIGIT_STYLES = {
    0: ["50 12 05 28 59 87 94 71 40", "60 21 05 18 49 87 93 60 32", "40 13 17 49 77 83 50 21"],
    1: ["50 55 59", "60 55 49", "23 42 60|60 55 59", "22 41 50|50 55 59|19 59 99",
        "05 33 60|60 65 69", "31 50|50 55 59|39 79"],
    2: ["12 30 60 82 65 37 09|09 59 99", "12 40 71 74 47 19 08 27 58 99",
        "11 40 71 63 36 19|19 48 99", "23 11 40 71 64 38 09 07 37 69 98"],
    3: ["11 40 71 63 34|34 75 87 59 18", "10 50 80|80 62 34|34 75 87 59 18",
        "21 50 71 63 44|44 75 77 49 08"],
    4: ["60 33 06|06 56 96|60 65 69", "20 13 05|05 55 95|71 75 79", "10 13 25 55 74|70 75 79",
        "50 23 06|06 46 96|63 66 59"],
    5: ["20 22 14|14 43 75 87 59 18|20 50 80", "80 50 20|20 22 24|24 54 86 68 39 08",
        "30 22 24 54 76 68 39 18|31 60 90"],
    6: ["70 32 15 18 49 78 76 45 17", "60 23 16 39 68 86 65 36 38", "81 60 22 16 29 69 86 55 16"],
    7: ["00 50 90|90 64 39", "10 50 80|80 64 49|25 55 94", "12 10|10 50 80|80 65 59",
        "01 20 51 80|80 55 39|25 85", "13 11 30 70|70 74 69"],
    8: ["71 40 11 23 55 77 59 19 17 44 72 71", "40 11 23 44 73 71 40|44 16 18 49 88 76 44",
        "70 30 12 44 67 49 18 35 62 90"],
    9: ["71 40 12 14 44 72|70 75 69", "71 40 11 13 44 72|71 75 68 39 18", "70 31 13 34 63 70|70 54 39",
        "71 40 12 24 54 71|71 76 59 29 27 56 85"],
}  # fmt: skip

MARK_STYLES = {
    "tick": ["15 26 38|38 64 90", "14 37 48 64 91", "25 48|48 73 90"],
    "cross": ["00 44 99|90 45 09", "11 55 88|81 54 18"],
    "stroke": ["09 45 90", "00 54 99"],
}
DASH = "04 44 95"


def _curve(knots: Points, steps: int = 6) -> Points:
    """A Catmull-Rom spline through the knots."""
    padded = np.vstack([knots[:1], knots, knots[-1:]])
    t = np.linspace(0, 1, steps, endpoint=False)[:, None, None]
    a, b, c, d = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    spans = b + t * ((c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([spans.transpose(1, 0, 2).reshape(-1, 2), knots[-1:]])


def trace(style: str, rng: Generator, tremor: float = 0.03) -> Strokes:
    """One writing of a style. Strokes that share a grid point still meet there."""
    shake = rng.normal(0, tremor, (10, 10, 2))
    strokes = []
    for stroke in style.split("|"):
        grid = np.array([[int(x), int(y)] for x, y in map(tuple, stroke.split())])
        strokes.append(_curve(grid / 9 + shake[grid[:, 0], grid[:, 1]]))
    return strokes


def pick(options: Sequence[Option], rng: Generator) -> Option:
    return options[int(rng.integers(len(options)))]


def ring(rng: Generator, radius: float) -> Strokes:
    turn = rng.uniform(0, 7) + np.linspace(0, rng.uniform(5.9, 7.5), 12)
    radii = radius * rng.uniform(0.92, 1.08, 2) * rng.normal(1, 0.03, (12, 1))
    return [_curve(0.5 + radii * np.column_stack([np.cos(turn), np.sin(turn)]))]


def shading(rng: Generator, passes: int, *, rounded: bool = False) -> Strokes:
    """The to and fro of a pen that fills a box or scratches something out."""
    across = np.linspace(-0.68, 0.68, passes) + rng.normal(0, 0.2 / passes, passes)
    along = 0.75 * (-1) ** np.arange(passes)
    angle = rng.uniform(0, np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    path = np.column_stack([across, along]) @ turn
    reach = np.linalg.norm(path, ord=2 if rounded else np.inf, axis=1, keepdims=True)
    return [0.5 + path / reach * rng.normal(0.48, 0.035, (passes, 1))]


def scrawl(rng: Generator, letters: int) -> Strokes:
    """Something that passes for a word of joined writing."""
    count = 3 * letters
    x = np.linspace(0, 1, count) + rng.normal(0, 0.9 / count, count)
    y = 0.6 + 0.18 * (-1) ** np.arange(count) - 0.35 * (rng.random(count) < 0.15)
    return [_curve(np.column_stack([x, y + rng.normal(0, 0.05, count)]))]


def draw(ink: Ink, strokes: Strokes, box: Sequence[float], width: float, level: int = 255) -> None:
    """Draw strokes of the unit box onto `ink`, in the box x, y, width, height."""
    fraction_bits = 3
    scaled = [(stroke * box[2:] + box[:2]) * 2**fraction_bits for stroke in strokes]
    paths = [path.round().astype(np.int32) for path in scaled]
    cv2.polylines(ink, paths, False, level, max(1, round(width)), cv2.LINE_AA, fraction_bits)
