"""Trains the models that ship in `reader/models`. Run it with `python -m`; see docs/training.md."""

import argparse
import string
from functools import partial
from pathlib import Path

import numpy as np

from reader.recognition.model import DESCRIPTION, SHIPPED, read_description
from reader.recognition.same_hand import HANDS
from reader.recognition.views import show
from reader.simulation.handwriting import TRAIN, HandwritingSet, load_handwriting, load_lines
from reader.training.cutting import digits_in_numbers
from reader.training.digit_samples import DigitSamples
from reader.training.fonts import digits_in, letters_in, pictures_of
from reader.training.letter_samples import LetterSamples, real_capitals, real_characters
from reader.training.lines import training_part
from reader.training.mark_samples import MarkSamples
from reader.training.sampling import Labelled, Samples, draw_samples

SCRIPTS = ("latin", "devanagari", "bengali", "persian", "urdu", "arabic")
VALIDATION_SHARE = 0.04
VALIDATION_SAMPLES = 16_384
CUT_VALIDATION_SHARE = 0.2
"""Of the numbers that digits are cut from. The rest of the confidence is calibrated on these."""

DIGIT_LIKE = "BDGIJOQSXZ"
EARLIER_SHARE = 0.3


def hold_out(sets: list[HandwritingSet]) -> tuple[list[HandwritingSet], list[HandwritingSet]]:
    """Part each set into digits to train on and digits to validate with."""

    def part(source: HandwritingSet, *, held: bool) -> HandwritingSet:
        rows = (np.random.default_rng(0).random(len(source.labels)) < VALIDATION_SHARE) == held
        return source.subset(rows)

    return [part(s, held=False) for s in sets], [part(s, held=True) for s in sets]


def training_splits(data: Path) -> list[HandwritingSet]:
    return [load_handwriting(p, TRAIN) for script in SCRIPTS for p in sorted(data.glob(f"{script}-*.npz"))]


def _digit_samples(
    data: Path, fonts: Path | None = None, writing: Path | None = None
) -> tuple[Samples, Samples]:
    kept, held = hold_out(training_splits(data))
    letters = letters_in(fonts) if fonts else []
    for path in sorted(writing.glob("numbers-*.npz")) if writing else ():
        lines = load_lines(path, TRAIN)
        kept.append(digits_in_numbers(training_part(lines, CUT_VALIDATION_SHARE)))
    if writing:
        capitals = real_capitals(writing)
        letters += [
            picture for letter in sorted(capitals.keys() - {*DIGIT_LIKE}) for picture in capitals[letter]
        ]
    return DigitSamples(kept + (digits_in(fonts) if fonts else []), letters), DigitSamples(held)


def _letter_samples(data: Path, fonts: Path | None, writing: Path) -> Samples:
    pictures = real_characters(data, writing)
    for at, picture in enumerate(pictures_of(fonts, string.ascii_uppercase) if fonts else ()):
        pictures[string.ascii_uppercase[at % 26]].append(picture)
    return LetterSamples(pictures)


def _samples(source: Samples, count: int, seed: int, cache: Path | None) -> Labelled:
    if cache is None:
        return draw_samples(source, count, seed)
    files = [cache / f"{count}-{seed}-{part}.npy" for part in Labelled._fields]
    if not files[-1].exists():
        for file, part in zip(files, draw_samples(source, count, seed), strict=True):
            np.save(file, part)
    return Labelled(*(np.load(file, mmap_mode="r") for file in files))


def train(kind: str, sources: tuple[Samples, Samples], options: argparse.Namespace) -> None:
    training = _samples(sources[0], options.samples, options.seed, options.cache)
    validation = _samples(
        sources[1], min(VALIDATION_SAMPLES, options.samples // 16), options.seed + 1, options.cache
    )

    # Imported late, so that the processes which draw samples do not each load Keras.
    import keras

    from reader.training import fit, networks, weights

    keras.utils.set_random_seed(options.seed)
    keras.config.set_dtype_policy(options.precision)
    classes, out = sources[0].classes, options.out
    view = "whole" if kind == "mark" else "zoomed"
    course = fit.Course(
        classes, view, options.epochs, options.batch, options.rate, digit_weight=2, seed=options.seed
    )
    history = read_description(out)["history"] if (out / DESCRIPTION).exists() else {}

    def saved(size: str) -> keras.Model:
        network = networks.build_network(kind, size, len(classes))
        weights.load_weights(network, out / f"{size}.npz")
        return network

    def checkpoint(size: str, network: keras.Model, epoch: int, figures: object) -> None:
        print(size, epoch + 1, figures)
        weights.save_weights(network, out / f"{size}.npz")

    for size in options.networks:
        network = saved(size) if options.resume else networks.build_network(kind, size, len(classes))
        if kind == "letter" and not options.resume:  # all but the last layer is the digit network's
            digits = networks.build_network(
                "digit", size, len(read_description(SHIPPED / "digit")["classes"])
            )
            weights.load_weights(digits, SHIPPED / "digit" / f"{size}.npz")
            network.set_weights(digits.get_weights()[:-2] + network.get_weights()[-2:])
        taught = size == "quick" and "careful" in history
        targets = fit.taught_by(saved("careful"), course, training) if taught else None
        progress = keras.callbacks.LambdaCallback(on_epoch_end=partial(checkpoint, size, network))
        history[size] = fit.fit(network, course, training, validation, targets=targets, callbacks=[progress])
        fit.calibrate(network, course, validation)
        weights.save_weights(network, out / f"{size}.npz")
        weights.describe(out, kind, "formkit", course, fit.shares_of(training, course), history)


def blend(folder: Path, earlier: Path) -> None:
    from reader.training import networks, weights

    description = read_description(folder)
    for name in description["history"]:
        network = networks.build_network(description["kind"], name, len(description["classes"]))
        weights.load_weights(network, earlier / f"{name}.npz")
        before = network.get_weights()
        weights.load_weights(network, folder / f"{name}.npz")
        weights.blend(network, before, EARLIER_SHARE)
        weights.save_weights(network, folder / f"{name}.npz")


def convert(folder: Path, digits: Samples | None) -> None:
    from reader.training import networks, weights

    description = read_description(folder)
    examples = show("zoomed", draw_samples(digits, weights.EXAMPLES, 0).pairs) if digits else None
    for name in description["history"]:
        network = networks.build_network(description["kind"], name, len(description["classes"]))
        weights.load_weights(network, folder / f"{name}.npz")
        weights.convert_to_litert(network, folder / f"{name}.tflite", examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["digit", "letter", "hands", "mark", "convert"])
    parser.add_argument("--out", type=Path, required=True, help="the model's folder")
    parser.add_argument("--data", type=Path, help="a folder of SCRIPT-SOURCE.npz handwriting sets")
    parser.add_argument("--fonts", type=Path, help="a folder of fonts, for more digits and for letters")
    parser.add_argument("--writing", type=Path, help="a folder of numbers-, letters- and words- sets")
    parser.add_argument("--samples", type=int, default=400_000)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--networks", nargs="+", choices=["careful", "quick"], default=["careful", "quick"])
    parser.add_argument("--precision", choices=["float32", "mixed_bfloat16"], default="float32")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the drawn samples for another run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", action="store_true", help="start from the weights in --out")
    parser.add_argument("--earlier", type=Path, help="a model to blend in before converting")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    if options.step == "convert":
        if options.earlier:
            blend(options.out, options.earlier)
        convert(options.out, _digit_samples(options.data)[0] if options.data else None)
    elif options.step == "mark":
        train("mark", (MarkSamples(), MarkSamples()), options)
    elif options.data is None:
        parser.error("training digits needs --data")
    elif options.step == "letter" and options.writing is None:
        parser.error("training letters needs --writing")
    elif options.step == "hands":
        from reader.training.hands import train_hands

        train_hands(training_splits(options.data), options.out / HANDS, options.samples, options.seed)
    elif options.step == "letter":
        letters = _letter_samples(options.data, options.fonts, options.writing)
        train("letter", (letters, letters), options)
        convert(options.out, letters)
    else:
        train("digit", _digit_samples(options.data, options.fonts, options.writing), options)


if __name__ == "__main__":
    main()
