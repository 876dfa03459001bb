"""Labelled lines of writing: sets of real ones, and batches of like width for a network."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from formkit.errors import InputError
from reader.arrays import Array, Grey
from reader.recognition.line_view import HEIGHT, STEP, Look, Writing
from reader.simulation.handwriting import LineSet
from reader.training.line_scene import recaptured

BUCKET = 16
"""Views are padded to a multiple of this many pixels."""

BATCH_COLUMNS = 2560
"""The widths of a batch's views together, so that every batch costs the same."""

WIDEST = 288
MOST_UNFIT = 1000
"""After so many useless lines in a row, there will be no others."""

VALIDATION_SHARE = 0.06


class Line(NamedTuple):
    dark: Grey
    text: str
    script: str = "latin"
    signs_labelled: bool = True


Draw: TypeAlias = Callable[[Generator], Line]


def held_out(lines: LineSet, share: float = VALIDATION_SHARE) -> Array:
    """Which lines of a training split are kept for validation."""
    return np.random.default_rng(0).random(len(lines.labels)) < share


def training_part(lines: LineSet, share: float = VALIDATION_SHARE) -> LineSet:
    return lines.subset(np.flatnonzero(~held_out(lines, share)))


def mixture(real: Sequence[tuple[LineSet, float]], compose: Draw | None = None) -> Draw:
    """Draws from each real set by its share, and composes the rest."""
    ends = np.cumsum([share for _, share in real])

    def draw(rng: Generator) -> Line:
        if (which := int(np.searchsorted(ends, rng.random()))) == len(real) and compose:
            return compose(rng)
        lines = real[which % len(real)][0]
        at = rng.integers(len(lines.labels))
        return Line(
            recaptured(lines.pictures[at], rng), lines.labels[at].upper(), lines.script, lines.has_signs
        )

    return draw


class Batch(NamedTuple):
    views: Array
    labels: Array
    """Class numbers, padded with 0."""

    allowed: Array
    """N x classes: which may be read. A form says what numerals it is written in."""

    unlabelled: Array
    """N x classes: which may be there although the label leaves them out."""


def batches(draw: Draw, classes: Sequence[str], look: Look, rng: Generator) -> Iterator[Batch]:
    number = {name: at for at, name in enumerate(classes)}
    scripts = np.array([name[:-2] if len(name) > 2 else "" for name in classes])
    others = sorted({*scripts} - {""})
    signs = np.isin(classes, [*".,-=:/ '"])
    waiting: dict[int, list[tuple[Array, Line]]] = defaultdict(list)
    unfit = 0
    while True:
        line = draw(rng)
        lower, (taller, wider, darker) = rng.normal(0, 0.06), rng.lognormal(0, 0.09, 3)
        view = Writing(line.dark, look).view(taller, wider, lower, darker)
        if view is None or not STEP * (len(line.text) + 1) < view.shape[1] <= WIDEST:
            if (unfit := unfit + 1) > MOST_UNFIT:
                raise InputError(
                    "The pictures are empty, or too long to learn from. Give one short line in each."
                )
            continue
        unfit = 0
        width = -(-view.shape[1] // BUCKET) * BUCKET
        waiting[width].append((view, line))
        if (count := len(waiting[width])) < BATCH_COLUMNS // width:
            continue
        batch = Batch(
            np.zeros((count, HEIGHT, width, 1), np.float32),
            np.zeros((count, width // STEP), np.int32),
            np.tile(scripts == "", (count, 1)),
            np.zeros((count, len(classes)), bool),
        )
        for row, (view, line) in enumerate(waiting.pop(width)):
            left = rng.integers(width - view.shape[1] + 1)
            batch.views[row, :, left : left + view.shape[1], 0] = view
            label = [number.get(f"{line.script}:{c}") or number[c] for c in line.text]
            batch.labels[row, : len(label)] = label
            batch.allowed[row] |= scripts == line.script
            if others and rng.random() < 0.3:
                batch.allowed[row] |= scripts == (rng.choice(others) if line.script == "latin" else "latin")
            batch.unlabelled[row] = signs & (not line.signs_labelled)
        yield batch
