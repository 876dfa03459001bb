"""Turns a user's handwriting sets into the samples that a network is trained on."""

from collections.abc import Sequence

import cv2
import numpy as np

from formkit.errors import InputError
from reader.arrays import Array
from reader.evaluation.read_sets import in_boxes
from reader.recognition.model import Model
from reader.simulation import pen
from reader.simulation.handwriting import NO_WRITER, HandwritingSet
from reader.training.digit_samples import DigitSamples
from reader.training.glyphs import penned
from reader.training.job import Job
from reader.training.sampling import Labelled, draw_samples
from reader.training.styles import LETTERS

LEAST_OF_A_DIGIT = 3
SAMPLES_OF_A_PICTURE = 120
"""More than this and the network learns the pictures by heart."""


def refuse_too_few(sets: Sequence[HandwritingSet]) -> None:
    for script in sorted({s.script for s in sets}):
        counts = sum(np.bincount(s.labels, minlength=10) for s in sets if s.script == script)
        if scarce := np.flatnonzero(counts < LEAST_OF_A_DIGIT).tolist():
            raise InputError(
                f"Besides those held out for testing, there are fewer than {LEAST_OF_A_DIGIT} pictures of "
                f"{script} {', '.join(map(str, scarce))}. Collect more: 50 of each digit is a good start."
            )


def lesson(sets: Sequence[HandwritingSet], classes: list[str], count: int, seed: int, job: Job) -> Labelled:
    """About `count` samples, labelled by their place in `classes`."""
    sets = [s for s in sets if len(s.labels)]
    if job.as_cut:
        pairs = np.concatenate([in_boxes(s.images) for s in sets])
        labels = np.concatenate([s.labels + classes.index(f"{s.script}:0") for s in sets])
        rows = np.random.default_rng(seed).permutation(len(labels))[:count]
        return Labelled(pairs[rows], labels[rows])
    source = DigitSamples(sets)
    count = min(count, SAMPLES_OF_A_PICTURE * sum(len(s.labels) for s in sets))
    pairs, labels = draw_samples(source, count, seed)
    return Labelled(pairs, np.array([classes.index(name) for name in source.classes])[labels])


def reminders(base: Model, count: int, seed: int) -> tuple[Labelled, Array]:
    """Latin digits and odd shapes, with the old model's odds, so that strangers are still noticed."""
    rng = np.random.default_rng(seed)
    images = np.full((min(count, 1000), 96, 96), 255, np.uint8)
    for index, image in enumerate(images):
        glyph = penned(pen.pick([*pen.DIGIT_STYLES[index % 10], *rng.choice(LETTERS, 1)], rng), rng)
        if rng.random() < 0.4:
            glyph = cv2.flip(np.rot90(glyph, int(rng.integers(4))), int(rng.integers(2)))
        image[8 : 8 + len(glyph), 20 : 20 + glyph.shape[1]] = ~glyph[:88, :76]
    shapes = HandwritingSet("latin-pen", images, np.arange(len(images)) % 10, np.full(len(images), NO_WRITER))
    pairs, _ = draw_samples(DigitSamples([shapes]), count, seed)
    views = base.show(pairs)
    odds = base.second_opinion(views, base.quick(views).odds)
    return Labelled(pairs, odds.argmax(axis=1)), odds
