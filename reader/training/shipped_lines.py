"""Trains the line networks that ship in `reader/models`. Run it with `python -m`; see their cards."""

import argparse
import string
from collections import defaultdict
from pathlib import Path

import keras
import numpy as np
from numpy.random import Generator

from reader.arrays import Ink
from reader.recognition.line_view import LOOKS
from reader.recognition.model import LINE
from reader.simulation.handwriting import TRAIN, lift, load_lines
from reader.training import weights
from reader.training.fonts import digits_in
from reader.training.glyphs import repenned, stroke_width
from reader.training.letter_samples import real_characters
from reader.training.line_fitting import build_line_network, fit_lines, resume, save_line_model
from reader.training.lines import Draw, batches, mixture, training_part
from reader.training.number_samples import NumberSamples, number_classes
from reader.training.shipped import training_splits
from reader.training.word_samples import WORD_CLASSES, WordSamples

REAL_SHARES = {
    "number": {
        "numbers-congo": 0.2,
        "numbers-denmark": 0.14,
        "numbers-denmark-years": 0.04,
        "numbers-orand": 0.07,
    },
    "word": {"words-france": 0.06, "words-france-more": 0.22, "words-prescriptions": 0.14},
}
"""Each real set's share of the samples. The rest are composed."""

LETTERS_OF_A_KIND = 500


def _composer(options: argparse.Namespace, rng: Generator) -> tuple[Draw, list[str]]:
    if options.kind == "number":
        numbers = NumberSamples(training_splits(options.data) + digits_in(options.fonts), rng)
        return numbers.draw, number_classes(numbers.scripts)
    pictures = real_characters(options.data, options.writing)
    letters: dict[str, list[Ink]] = defaultdict(list)
    for character in string.ascii_uppercase + string.digits:
        pool = pictures[character]
        drawn = [repenned(lift(pool[at]), rng) for at in rng.integers(len(pool), size=LETTERS_OF_A_KIND)]
        letters[character] = sorted(drawn, key=stroke_width)
    words = options.words.read_text(encoding="utf-8").split()
    return WordSamples(letters, options.fonts, words).draw, WORD_CLASSES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=LOOKS)
    parser.add_argument("--data", type=Path, required=True, help="a folder of SCRIPT-SOURCE.npz sets")
    parser.add_argument("--writing", type=Path, required=True, help="a folder of numbers, letters and words")
    parser.add_argument("--fonts", type=Path, required=True, help="a folder of handwriting fonts")
    parser.add_argument("--words", type=Path, help="a text file of names and words to compose")
    parser.add_argument("--out", type=Path, required=True, help="the model's folder")
    parser.add_argument("--start", type=Path, help="a line model to start from, of either kind")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.kind == "word" and options.words is None:
        parser.error("training words needs --words")
    options.out.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(options.seed)
    keras.utils.set_random_seed(options.seed)
    compose, classes = _composer(options, rng)
    real = [
        (training_part(load_lines(options.writing / f"{name}.npz", TRAIN)), share)
        for name, share in REAL_SHARES[options.kind].items()
    ]
    network, losses = build_line_network(len(classes)), []
    if options.start:
        resume(network, options.start)

    def checkpoint(done: int, loss: float) -> None:
        print(done, round(loss, 3), flush=True)
        losses.append(round(loss, 4))
        weights.save_weights(network, options.out / f"{LINE}.npz")

    samples = batches(mixture(real, compose), classes, LOOKS[options.kind], rng)
    fit_lines(network, samples, options.steps, options.rate, checkpoint)
    save_line_model(network, options.out, options.kind, classes, losses)


if __name__ == "__main__":
    main()
