"""Trains the network that tells struck-out writing, on real words and on Hindi and Pashto from fonts.

python -m reader.training.strikes DATA OUT.tflite
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from keras import layers
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from formkit.drawing.text import bundled_fonts
from reader.arrays import Array, Ink
from reader.ink.struck_words import VIEW, shown
from reader.simulation import pen
from reader.simulation.handwriting import coverage
from reader.simulation.mark_shapes import line
from reader.training.shapes import convolutions, train

SETS = ("words-france", "words-prescriptions", "numbers-orand")
MM = 9
"""Pixels to a millimetre, before a sample is shrunk to the aligned picture's."""

ALPHABETS = (
    ("ABCDEFGHIJKLMNOPRSTUVWYZ", "aeiou" * 2 + "bdfghklmnprsty"),
    ("कखगचजटडतदधनपबभमयरलवशसह", "ाािीीुूेैों"),
    ("ابپتټجچحخدرزسشصعغفقکګلمنهويېی", "ابلمنوي"),
)
"""For each bundled font: the letters that begin a syllable, and those that may follow."""


def _cropped(ink: Ink) -> Ink:
    x, y, width, height = cv2.boundingRect((ink > 60).view(np.uint8))
    return ink[y : y + height, x : x + width] if width else ink


def _set_word(script: int, font: ImageFont.FreeTypeFont, rng: Generator) -> Ink:
    first, second = ALPHABETS[script]
    syllables = (
        pen.pick(first, rng) + pen.pick(second, rng) * (rng.random() < 0.6) for _ in range(rng.integers(2, 5))
    )
    text, paper = "".join(syllables), Image.new("L", (420, 130))
    font.set_variation_by_axes([int(rng.integers(200, 450)), 100])
    ImageDraw.Draw(paper).text((20, 10), text.title() if script == 0 else text, 255, font)
    ink = _cropped(np.array(paper))
    if (
        script == 1 and rng.random() < 0.8
    ):  # a hand draws the line that Hindi hangs from afterwards, and roughly
        ink = np.pad(ink, ((8, 0), (25, 25)))
        top = int(ink.sum(axis=1).argmax())
        ink[top - 3 : top + 4] = np.minimum(ink[top - 4], ink[top + 5])
        ends = np.array([[25, top], [ink.shape[1] - 25, top]]) + rng.normal(0, (8, 2.2), (2, 2))
        pen.draw(ink, [line(rng, ends[0], ends[1], 0.01)], (0, 0, 1, 1), rng.uniform(2, 4))
    grid = np.mgrid[: len(ink), : ink.shape[1]][::-1].astype(np.float32)
    shake = (cv2.resize(rng.normal(0, 2.2, (4, ink.shape[1] // 22 + 2)), ink.shape[::-1]) for _ in "xy")
    x, y = (axis + each.astype(np.float32) for axis, each in zip(grid, shake, strict=True))
    return _cropped(cv2.remap(ink, x, y, cv2.INTER_LINEAR))


def _drawn_word(rng: Generator) -> Ink:
    width, height, turns = rng.uniform(150, 500), 70, int(rng.integers(4, 16))
    ink, t = np.zeros((height + 30, int(width) + 80), np.uint8), np.linspace(0, 2 * np.pi * turns, 16 * turns)
    tall = np.interp(t, t[::16], rng.uniform(0.2, 0.5, turns))
    loops = np.column_stack(
        [t / t[-1] + rng.uniform(0.1, 0.6) / turns * np.sin(t), 0.5 + tall * np.cos(t) * rng.choice([-1, 1])]
    )
    pen.draw(
        ink,
        [loops] if rng.random() < 0.5 else pen.scrawl(rng, turns),
        (40, 15, width, height),
        rng.uniform(2, 6),
    )
    return _cropped(ink)


def words(data: Path, rng: Generator) -> list[list[Ink]]:
    """Some of each source."""
    sources = []
    for name in SETS:
        with np.load(data / "writing" / "train" / f"{name}.npz") as found:
            images, widths = (found[key][found["split"] == 0][:2500] for key in ("images", "widths"))
        sources.append(
            [_cropped(coverage(i[:, :w], clean=True)) for i, w in zip(images, widths, strict=True)]
        )
    for script, path in enumerate(bundled_fonts()[:3]):
        font = ImageFont.truetype(path, 60)
        sources.append([_set_word(script, font, rng) for _ in range(700)])
    return [*sources, sources[1], sources[4], sources[5], [_drawn_word(rng) for _ in range(1500)]]


def _strike(rng: Generator, left: float, right: float, middle: float, height: float) -> pen.Strokes:
    way, ends = (
        rng.random(),
        np.array([left, right]) + rng.uniform(-0.25, 1, 2) * (-1, 1) * rng.choice([2, 5, 5, 22]) * MM,
    )
    if way < 0.55:
        count = rng.choice([1, 1, 1, 2, 3])
        heights = middle + rng.uniform(-0.2, 0.2, (count, 2)) * height * (1 + 0.3 * (count - 1))
        return [line(rng, (ends[0], ys[0]), (ends[1], ys[1]), 0.008, rng.uniform(0, 0.008)) for ys in heights]
    if way < 0.72:  # a slash or a cross
        ys = middle + np.array([1, -1]) * height * rng.uniform(0.3, 0.7) * rng.choice([-1, 1])
        return [
            line(rng, (ends[0], ys[at]), (ends[1], ys[1 - at]), 0.01) for at in (0, 1)[: rng.integers(1, 3)]
        ]
    if way < 0.85:  # to and fro along the word
        count = int(rng.integers(3, 9))
        xs = ends[np.arange(count + 1) % 2] + rng.normal(0, 1.5 * MM, count + 1)
        return [
            np.column_stack(
                [xs, middle + np.linspace(-0.35, 0.35, count + 1) * height + rng.normal(0, 2, count + 1)]
            )
        ]
    count = int((right - left) / MM / rng.uniform(0.5, 2.5)) + 4
    xs = (
        np.linspace(left, right, count)
        + rng.normal(0, 0.5 * MM, count)
        + (-1) ** np.arange(count) * rng.uniform(-1, 2) * MM
    )
    zigzag = np.column_stack([xs, middle - (-1) ** np.arange(count) * height * rng.uniform(0.35, 0.6, count)])
    return [zigzag[at : at + 2] for at in range(count - 1)] if way < 0.95 else [zigzag]


def sample(source: list[Ink], *, struck: bool, rng: Generator) -> Array:
    ink: Ink = np.zeros((15 * MM, 130 * MM), np.uint8)
    height, x = rng.uniform(3.5, 8) * MM, 25 * MM
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        word = source[int(rng.integers(len(source)))]
        width = int(np.clip(word.shape[1] * height / len(word) * rng.uniform(0.8, 1.4), 8, 70 * MM))
        if x + width > 105 * MM:
            break
        top = int((len(ink) - height) / 2 + rng.normal(0, 0.3 * MM))
        ink[top : top + int(height), x : x + width] = cv2.resize(word, (width, int(height)))
        x += width + (gap := int(rng.uniform(1, 5) * MM))
    ink = ink[:, : x + 25 * MM]
    left, right, rows = 25 * MM, x - gap, ink.sum(axis=1) + 1e-9
    ink = cv2.convertScaleAbs(
        cv2.dilate(ink, np.ones((2, 2))) if rng.random() < 0.4 else ink, alpha=rng.uniform(0.6, 1.3)
    )
    extra = []
    if struck:
        extra = _strike(rng, left, right, float(np.average(np.arange(len(ink)), weights=rows)), height)
    elif rng.random() < 0.12:  # underlined
        ys = (len(ink) + height) / 2 + rng.uniform(0, 1.2, 2) * MM
        extra = [line(rng, (left, ys[0]), (right, ys[1]), 0.008)]
    over = np.zeros_like(ink)
    pen.draw(over, extra, (0, 0, 1, 1), rng.uniform(1.5, 4.5), int(rng.integers(140, 256)))
    slant = (
        np.array(
            [[1, rng.normal(-0.1, 0.15), 0], [rise := rng.normal(0, 0.015), 1, -rise * ink.shape[1] / 2]]
        )
        * 4.3
        / MM
    )
    blurred = cv2.GaussianBlur(cv2.max(ink, over), (0, 0), rng.uniform(0.8, 1.8))
    small = cv2.warpAffine(blurred, slant, (int(ink.shape[1] * 4.3 / MM), 64))
    if rng.random() < 0.2:
        small = cv2.convertScaleAbs(small, alpha=2)
    small = _cropped(small)
    return shown(cv2.add(small, rng.integers(0, rng.integers(2, 25), small.shape, np.uint8)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds writing/train/{SETS[0]}.npz")
    parser.add_argument("out", type=Path)
    parser.add_argument("--samples", type=int, default=36_000)
    parser.add_argument("--epochs", type=int, default=5)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    sources, labels = words(options.data, rng), (rng.random(options.samples) < 0.42).astype(int)
    views = [
        sample(sources[int(rng.integers(len(sources)))], struck=bool(label), rng=rng) for label in labels
    ]
    stack = convolutions((*VIEW, 1), (12, 4, 2), (16, 3, (1, 2)), (24, 3, 2), (32, 3, 2), (32, 3, 1))
    stack += [
        layers.AveragePooling2D((1, VIEW[1] // 16)),
        layers.Flatten(),
        layers.Dense(32, "relu"),
        layers.Dense(2),
    ]
    train(stack, np.array(views, np.float16), labels, options.epochs, options.out)


if __name__ == "__main__":
    main()
