"""Labelled crops of capitals and digits, drawn into boxes as the reader will see them."""

import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from reader.arrays import Grey, Ink
from reader.recognition.framing import DIGIT
from reader.recognition.letters import LETTER_CLASSES
from reader.simulation import pen
from reader.simulation.handwriting import TRAIN, lift, load_handwriting, load_lines
from reader.training.cutting import characters_in
from reader.training.digit_samples import SPARE_GLYPHS, a_box, place
from reader.training.glyphs import repenned
from reader.training.lines import training_part
from reader.training.scene import MIDDLE, log_uniform
from reader.training.styles import STRIKES

CUT_OF_A_LETTER = 350
"""Names are full of A and E, so of the letters that are cut from them only so many are kept."""

DIGITS_OF_A_SET = 300
SHARES = {"blank": 1.2, "void": 0.4, "other": 2}
"""Against 1 for a letter, and a half for a digit."""


def real_capitals(writing: Path) -> dict[str, list[Grey]]:
    """From the training splits of the sets of letters, and of the names in capitals."""
    cut: dict[str, list[Grey]] = defaultdict(list)
    for path in sorted(writing.glob("words-france*.npz")):
        for picture, letter in characters_in(training_part(load_lines(path, TRAIN))):
            cut[letter].append(picture)
    found = defaultdict(list, {letter: pictures[:CUT_OF_A_LETTER] for letter, pictures in cut.items()})
    for path in sorted(writing.glob("letters-*.npz")):
        letters = training_part(load_lines(path, TRAIN))
        for picture, letter in zip(letters.pictures, letters.labels, strict=True):
            found[letter].append(picture)
    return found


def real_characters(data: Path, writing: Path) -> dict[str, list[Grey]]:
    """Pictures of each capital and Latin digit."""
    found = real_capitals(writing)
    for name in ("mnist", "swiss", "kensanata"):
        digits = load_handwriting(data / f"latin-{name}.npz", TRAIN)
        for digit in range(10):
            pictures = digits.images[digits.labels == digit]
            found[str(digit)] += list(pictures[:: max(1, len(pictures) // DIGITS_OF_A_SET)])
    return found


class LetterSamples:
    framing = DIGIT
    classes = LETTER_CLASSES

    def __init__(self, pictures: Mapping[str, Sequence[Grey]]) -> None:
        self._pictures = pictures
        weights = np.array([SHARES.get(name, 0.5 if name.isdigit() else 1) for name in self.classes])
        self._shares = weights / weights.sum()
        rng = np.random.default_rng(0)
        self._spares = [self._glyph(string.ascii_uppercase[n % 26], rng) for n in range(SPARE_GLYPHS)]

    def _glyph(self, character: str, rng: Generator) -> tuple[Ink, float]:
        glyph = repenned(lift(pen.pick(self._pictures[character], rng)), rng)
        return glyph, glyph.shape[1] / glyph.shape[0]

    def draw(self, rng: Generator) -> tuple[Grey, int]:
        label = int(rng.choice(len(self.classes), p=self._shares))
        name, (scene, _) = self.classes[label], a_box(self._spares, rng)
        width = log_uniform(rng, 1.5, 4.5)
        if name == "void":  # only a dash, as a cross is an X
            size = scene.box * rng.uniform(0.35, 0.9, 2)
            pen.draw(scene.ink, pen.trace(pen.DASH, rng, 0.06), (*(MIDDLE - size / 2), *size), width)
        elif name == "other":
            x, y, wide, high = place(scene, scene.ink, *self._spares[rng.integers(SPARE_GLYPHS)])
            if (luck := rng.random()) < 0.25:
                place(scene, scene.ink, *self._glyph(str(rng.choice([*string.ascii_uppercase])), rng))
            else:
                strike = pen.trace(pen.pick([*pen.MARK_STYLES["cross"], *STRIKES], rng), rng, 0.06)
                strokes = strike if luck < 0.65 else pen.shading(rng, int(rng.integers(5, 16)))
                pen.draw(scene.ink, strokes, (x + wide / 2 - high / 2, y, high, high), width)
        elif name != "blank":
            place(scene, scene.ink, *self._glyph(name, rng))
        return scene.capture(slip=0.06), label
