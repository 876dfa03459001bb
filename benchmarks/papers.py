"""Trains the papers' networks and ours on the same samples, and reads the same handwriting with each.

python -m benchmarks.papers DATA --work DIR [--samples N] [--epochs N]
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.handwriting import held_out
from reader.evaluation.read_sets import in_boxes, judge
from reader.recognition.digits import digit_reader
from reader.recognition.model import load_model
from reader.simulation.handwriting import lift
from reader.training.job import BLANK_DESIGN, Job
from reader.training.sources import Source, open_sources, with_held_out
from reader.training.train import train as train_model

SETS = ("latin-mnist", "latin-swiss", "latin-kerala", "latin-congo", "latin-vietnam", "latin-kenya")
DESIGNS = ("formkit", "bihar-direct", "bihar-triplet", "pashto-cnn", "pashto-cnn-lstm", "bihar-vgg16")
CHECKED = 200
TESSERACT_DIGITS = 300


def trained(options, name: str, pattern: str = "latin-*", **settings) -> Path:
    folder = options.work / name
    if not (folder / "model.json").exists():
        sources = open_sources(sorted(options.data.glob(f"digits/train/{pattern}.npz")), None)
        # The test splits stay out of it, even for calibrating.
        parted = [with_held_out(Source(s.train, s.test.subset(np.arange(0))), 1) for s in sources]
        parted = [
            Source(train, held.subset(slice(None, None, len(held.labels) // CHECKED + 1)))
            for train, held in parted
        ]
        train_model(
            parted,
            Job(folder, anew=True, **{"samples": options.samples, "epochs": options.epochs, **settings}),
        )
    return folder


def row(name: str, wrong: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{100 * share:.2f}' for share in wrong)} |", flush=True)


def model_row(name: str, folder: Path | None, sets) -> None:
    row(name, [judge(digit_reader(folder), digits).wrong.mean() for digits in sets])


def tesseract_wrong(digits) -> float:
    """Each digit cleaned, enlarged and given a margin, with only digits allowed. No answer is wrong."""
    rows = np.random.default_rng(0).permutation(len(digits.labels))[:TESSERACT_DIGITS]
    pages = []
    for image in digits.images[rows]:
        glyph = lift(image)
        scale = 40 / max(glyph.shape)
        pages.append(~np.pad(cv2.resize(glyph, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC), 16))
    with tempfile.TemporaryDirectory() as scratch:
        cv2.imwritemulti(f"{scratch}/digits.tif", pages)
        command = [
            "tesseract",
            f"{scratch}/digits.tif",
            "-",
            "--psm",
            "10",
            "-c",
            "tessedit_char_whitelist=0123456789",
        ]
        answers = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")
    return float(
        np.mean(
            [
                answer.strip() != str(label)
                for answer, label in zip(answers, digits.labels[rows], strict=False)
            ]
        )
    )


def blank_line(folder: Path, options, sets) -> str:
    others = np.load(options.data / "marks/not-digits.npz")
    empty = in_boxes(others["images"][others["labels"] == "empty"])
    written = np.concatenate([in_boxes(digits.images) for digits in sets[2:]])
    model = load_model(folder)

    def papers(pairs):
        return model.quick(model.show(pairs)).odds[:, 0] > 0.5

    def ours(pairs):
        return digit_reader().read(pairs, np.arange(len(pairs)), [["latin"]] * len(pairs)).odds[:, 10] > 0.5

    return "\n".join(
        f"{name}: {(~is_blank(empty)).sum()} of {len(empty)} empty boxes read as written, "
        f"{is_blank(written).sum()} of {len(written)} field digits as blank"
        for name, is_blank in ((BLANK_DESIGN, papers), ("shipped", ours))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds digits/ and marks/")
    parser.add_argument("--work", type=Path, required=True, help="where the models are kept")
    parser.add_argument("--samples", type=int, default=24_000)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()
    sets = [held_out(options.data, name) for name in SETS]
    print(f"| Per cent wrong | {' | '.join(name[6:] for name in SETS)} |\n" + "|---" * 7 + "|")
    model_row("shipped", None, sets)
    control = trained(options, "mnist-alone", "latin-mnist", design="bihar-triplet", as_cut=True)
    model_row("bihar-triplet, on MNIST alone", control, sets)
    for design in DESIGNS:
        model_row(design, trained(options, design, design=design), sets)
    if shutil.which("tesseract"):
        row("Tesseract", [tesseract_wrong(digits) for digits in sets])
    print(f"\n{blank_line(trained(options, BLANK_DESIGN, design=BLANK_DESIGN), options, sets)}")


if __name__ == "__main__":
    main()
