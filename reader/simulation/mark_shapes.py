"""The many ways in which a pen makes each shape of mark, as paths in a unit box."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from reader.arrays import Points
from reader.simulation import pen
from reader.simulation.pen import Strokes

LETTERS = {
    "A": ["09 24 40|40 64 89|15 45 75", "09 34 50|50 74 89|89 56 05 95", "09 12 40 72 89|05 85"],
    "N": ["19 15 10|10 45 89|89 85 80", "09 24 30|30 45 69|69 84 90"],
    "P": ["20 25 29|10 50 82 64 25", "29 34 40|13 21 60 82 64 35"],
    "L": ["20 25 29|29 59 89", "30 25 19|19 58 99"],
    "Y": ["10 32 55|90 72 55|55 57 59", "10 23 54 80|80 66 49 28"],
    "H": ["10 15 19|80 85 89|15 45 85"],
    "a": ["72 41 14 18 48 73|72 77 99", "71 30 04 29 66 71|71 78 98"],
    "n": ["12 15 19|15 42 73 79"],
    "p": ["21 25 29|22 50 82 65 25"],
    "?": ["22 40 71 63 45 46|48 49"],
    '"': ["32 26|72 66", "31 37|61 67", "22 45 27|52 75 57"],
    "न": ["00 50 90|70 75 79|74 44 14 16 36 34"],
    "ن": ["13 07 39 79 97 83|50 51"],
}


def turned(strokes: Strokes, angle: float) -> Strokes:
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [0.5 + (stroke - 0.5) @ turn for stroke in strokes]


def line(rng: Generator, start: object, end: object, bow: float = 0.04, wobble: float = 0) -> Points:
    """A stroke that a hand meant to be straight. `bow` and `wobble` are shares of its length."""
    first, last = np.array(start, float), np.array(end, float)
    along = np.linspace(0, 1, 41 if wobble else 9)[:, None]
    aside = rng.normal(0, bow) * np.sin(np.pi * along)
    aside = aside + wobble * np.sin(along * rng.uniform(6, 25) + rng.uniform(0, 7))
    return np.asarray(first + along * (last - first) + aside * (last - first)[::-1] * (1, -1))


def _bar(rng: Generator, degrees: float, length: float = 1, off: float = 0.04) -> Points:
    half = length / 2 * np.array([np.cos(np.radians(degrees)), -np.sin(np.radians(degrees))])
    middle = rng.normal(0.5, off, 2)
    return line(rng, middle - half, middle + half)


def _fitted(strokes: Strokes) -> Strokes:
    points = np.vstack(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    return [0.5 + (stroke - (low + high) / 2) / (high - low).max() for stroke in strokes]


def _tick(rng: Generator) -> Strokes:
    rise = rng.uniform(28, 75)
    fall = rise + rng.uniform(35, 95)
    long, short = (np.array([np.cos(a), -np.sin(a)]) for a in np.radians([rise, min(fall, 150)]))
    arms = [line(rng, short * rng.uniform(0.2, 0.7), (0, 0), 0.06), line(rng, (0, 0), long, 0.05)]
    path = np.vstack(arms)
    if rng.random() < 0.4:  # a quick hand rounds the corner
        path[1:-1] = (path[:-2] + path[1:-1] + path[2:]) / 3
    again = [path + rng.normal(0, 0.025, 2)] if rng.random() < 0.08 else []
    mirror = (-1, 1) if rng.random() < 0.07 else (1, 1)  # left-handed
    return _fitted([stroke * mirror for stroke in (path, *again)])


def _cross(rng: Generator) -> Strokes:
    rise, fall = (_bar(rng, rng.normal(way, 10), rng.uniform(0.8, 1.3), 0.07) for way in (48, 132))
    joined = [line(rng, rise[-1], fall[0], 0.2)] if rng.random() < 0.1 else []
    return _fitted(turned([rise, fall, *joined], rng.normal(0, 0.5 if rng.random() < 0.1 else 0.08)))


def _ring(rng: Generator) -> Strokes:
    return _fitted([stroke * (rng.uniform(0.55, 1.2), 1) for stroke in pen.ring(rng, 0.5)])


def _dash(rng: Generator) -> Strokes:
    first = _bar(rng, rng.normal(2, 7))
    return (
        [first] if rng.random() < 0.85 else [first - (0, 0.15), first + np.array([rng.normal(0, 0.05), 0.15])]
    )


def _slash(rng: Generator) -> Strokes:
    return _fitted([_bar(rng, rng.uniform(32, 100) if rng.random() < 0.8 else rng.uniform(100, 148))])


def _letter(rng: Generator) -> Strokes:
    styles = [*LETTERS.values(), LETTERS["A"], LETTERS["N"], LETTERS["P"], *[[], [], [], []]]
    chosen = styles[int(rng.integers(len(styles)))] or pen.DIGIT_STYLES[int(rng.integers(2, 10))]
    return letter(rng, pen.pick(chosen, rng))


def letter(rng: Generator, style: str) -> Strokes:
    narrow, slant = rng.uniform(0.6, 1), rng.normal(0.05, 0.1)
    return _fitted([s * (narrow, 1) - slant * s[:, 1:] * (1, 0) for s in pen.trace(style, rng, 0.035)])


def _struck(rng: Generator) -> Strokes:
    under = (_tick, _tick, _tick, _cross, _ring, _letter)[int(rng.integers(6))]
    way, mark = rng.random(), under(rng)
    if way < 0.15 and under is not _cross:
        return mark + _cross(rng)
    if way < 0.25 and under is not _ring:
        return [0.5 + (stroke - 0.5) * 0.75 for stroke in mark] + pen.ring(rng, 0.55)
    # One falling line would make a cross of a tick.
    count = int(rng.integers(1, 4))
    degrees = rng.normal(0, 9) if count == 1 or rng.random() < 0.6 else rng.uniform(0, 180)
    lines = [_bar(rng, degrees + rng.normal(0, 4), rng.uniform(1, 1.5), 0.04) for _ in range(count)]
    aside = np.array([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))]) * rng.uniform(0.14, 0.26)
    return mark + [each + aside * (at - (count - 1) / 2) for at, each in enumerate(lines)]


def _scribble(rng: Generator) -> Strokes:
    under = (_tick, _cross)[int(rng.integers(2))](rng) if rng.random() < 0.5 else []
    if rng.random() < 0.25:
        return under + [s for _ in range(3) for s in pen.ring(rng, rng.uniform(0.12, 0.5))]
    return under + pen.shading(rng, int(rng.integers(7, 13)), rounded=rng.random() < 0.3)


def _fill(rng: Generator) -> Strokes:
    rounded = rng.random() < 0.5
    return [s for _ in range(2) for s in pen.shading(rng, int(rng.integers(16, 28)), rounded=rounded)]


def _dot(rng: Generator) -> Strokes:
    return pen.ring(rng, rng.uniform(0.02, 0.08))


MAKERS: dict[str, Callable[[Generator], Strokes]] = {
    "tick": _tick,
    "cross": _cross,
    "fill": _fill,
    "ring": _ring,
    "dash": _dash,
    "slash": _slash,
    "letter": _letter,
    "dot": _dot,
    "struck": _struck,
    "scribble": _scribble,
}
