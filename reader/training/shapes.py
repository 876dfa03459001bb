"""Trains the network that tells the shapes of marks, on drawn marks and on real letters and digits.

python -m reader.training.shapes DATA OUT.tflite
"""

import argparse
from pathlib import Path

import cv2
import keras
import numpy as np
from keras import layers
from numpy.random import Generator

from reader.arrays import Array, Grey, Ink
from reader.ink.shapes import OVERHANG_MM, WINDOW, Shape, shown, windows_on
from reader.simulation import pen
from reader.simulation.handwriting import lift
from reader.simulation.mark_shapes import MAKERS
from reader.training.weights import convert_to_litert

SIDE = 3 * WINDOW.side
SHARES = np.array([8, 22, 13, 5, 7, 6, 8, 15, 3, 10, 5]) / 102
"""Of the samples, for each of `Shape`."""

SETS = ("writing/train/letters-nist", "writing/train/letters-chars74k", "digits/train/latin-kensanata")
LOOKS_LIKE = {"O": "ring", "0": "ring", "X": "cross", "V": "tick"}
AMBIGUOUS = "1IJUDQ"
"""Characters that many hands write just as they do a slash, a tick or a ring."""

Glyphs = dict[str, list[Ink]]


def real_glyphs(data: Path, rng: Generator) -> Glyphs:
    glyphs: Glyphs = {}
    for name in SETS:
        with np.load(data / f"{name}.npz") as found:
            images, labels = (found[key][found["split"] == 0] for key in ("images", "labels"))
        for label in set(labels.tolist()) - {c for each in AMBIGUOUS for c in (each, 1)}:
            chosen = rng.permutation(np.flatnonzero(labels == label))[: 200 if str(label) in "ANPOX0" else 40]
            glyphs.setdefault(LOOKS_LIKE.get(str(label), "letter"), []).extend(map(lift, images[chosen]))
    return glyphs


def _cell(rng: Generator) -> tuple[str, Array]:
    """How a cell is printed, and its size in millimetres."""
    style = pen.pick(("box", "box", "box", "bubble", "grid", "grid"), rng)
    if style == "grid":
        return style, np.array([rng.uniform(4.5, 9) * rng.choice([1, 1, 2.2]), rng.uniform(4.5, 11)])
    side = 5 if rng.random() < 0.5 else rng.uniform(3, 7)
    return style, side * np.array([rng.uniform(1, 1.6) if rng.random() < 0.15 else 1, 1])


def _print(style: str, size: Array, rng: Generator) -> pen.Strokes:
    """In millimetres from the cell's middle."""
    if style == "grid":
        across = [np.array([(-40, y), (40, y)]) for y in size[1] * (np.arange(4) - 1.5)]
        return across + [np.array([(x, -40), (x, 40)]) for x in size[0] * (np.arange(4) - 1.5)]
    turn = np.linspace(0, 2 * np.pi, 25)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    outline = (np.column_stack([np.cos(turn), np.sin(turn)]) if style == "bubble" else square) * size / 2
    strokes = [
        outline + way * np.array([size[0] + rng.uniform(1, 4), 0]) for way in (-1, 1) if rng.random() < 0.3
    ]
    if style == "bubble" and rng.random() < 0.6:
        strokes += [(stroke - 0.5) * size * 0.42 for stroke in MAKERS["letter"](rng)]
    if rng.random() < 0.3:
        start = (size[0] / 2 + rng.uniform(0.6, 2.5), -1.5)
        strokes += [stroke * (8, 3) + start for stroke in pen.scrawl(rng, 5)]
    if rng.random() < 0.3:
        y = rng.choice([-1, 1]) * (size[1] / 2 + rng.uniform(0.7, 3))
        strokes.append(np.array([(-40, y), (40, y)]))
    return [outline, *strokes]


def _placed(shape: str, style: str, size: Array, rng: Generator) -> tuple[pen.Strokes, Array, Array]:
    """A mark's strokes, its middle and its extent, in millimetres from the cell's middle."""
    usual = min(size.min(), 7)
    largest = {"tick": 1.9, "cross": 1.4, "slash": 1.5, "ring": 1.5, "dash": 1.3}.get(shape, 1.15)
    share = rng.uniform(0.5, largest if rng.random() < 0.5 else 1)
    extent = max(usual * share, 2.2) * rng.uniform(0.85, 1.15, 2)
    if shape in ("fill", "scribble"):
        extent = np.minimum(size, 7) * rng.uniform(0.7, 1.15, 2)
    middle = rng.normal(0, 0.07, 2) * size
    if style == "grid":
        middle += rng.uniform(-0.5, 0.5, 2) * np.maximum(size - extent, 0)
    if shape == "tick":  # its corner stays in the box, and its tail leaves it
        middle += np.maximum(extent - 0.8 * size, 0) * (0.4, -0.45)
    return [(stroke - 0.5) * extent + middle for stroke in MAKERS[shape](rng)], middle, extent


def sample(shape: str, glyphs: Glyphs, rng: Generator) -> tuple[Grey, Grey]:
    """The crop of a scan, and of its blank."""
    style, size = _cell(rng)
    printed = _print(style, size, rng)
    strokes, middle, extent = _placed("dot" if shape == "nothing" else shape, style, size, rng)
    glyph = None
    if shape in glyphs and rng.random() < (0.45 if shape == "letter" else 0.15):
        glyph = glyphs[shape][int(rng.integers(len(glyphs[shape])))]
        extent = np.array(glyph.shape[::-1]) / max(glyph.shape) * max(extent.max(), 3)
        strokes = [middle + extent * np.array([[-0.5], [0.5]])]
    elif shape == "struck" and rng.random() < 0.12:
        strokes = [(s - 0.5) * size * 0.9 for s in MAKERS["fill"](rng)]
        strokes += [(s - 0.5) * size * rng.uniform(1.6, 2) for s in MAKERS["cross"](rng)]
    elif shape == "letter" and rng.random() < 0.15:  # a short word
        strokes = [(s - 0.5 + (way, 0)) * extent * 0.7 for way in (-0.5, 0.5) for s in MAKERS[shape](rng)]
    points, reach = np.vstack(strokes), size / 2 + OVERHANG_MM
    box = np.clip(np.hstack([points.min(axis=0), points.max(axis=0)]), np.tile(-reach, 2), np.tile(reach, 2))
    if shape == "nothing":
        strokes, box = [], np.hstack([-size, size]) / 2
        if rng.random() < 0.6:  # some of the outline was taken for ink
            box = np.tile(size / 2 * (rng.choice([-1, 1]), rng.uniform(-1, 1)), 2)
            box = box if rng.random() < 0.5 else np.tile(size / 2 * (rng.uniform(-1, 1), 1), 2)
    elif style != "grid" and rng.random() < 0.15:  # only what lies well within the box was found
        box = np.clip(box, np.tile(-size / 2, 2), np.tile(size / 2, 2))
    left, top, right, _ = windows_on((box + rng.normal(0, 0.3, 4))[None], 1)[0]
    mm = SIDE / (right - left)
    frame = np.array([-left * mm, -top * mm, mm, mm])

    ink: Ink = np.zeros((SIDE, SIDE), np.uint8)
    blank, lines = ink.copy(), ink.copy()
    nib = rng.uniform(0.2, 0.55) if rng.random() < 0.85 else rng.uniform(0.55, 0.9)
    if glyph is None:
        _draw(ink, strokes, frame, (max(nib, 0.4) if shape in ("fill", "dot") else nib) * mm)
    else:
        x, y = (middle - extent / 2) * mm + frame[:2]
        scale = extent[0] * mm / glyph.shape[1]
        ink = cv2.warpAffine(glyph, np.array([[scale, 0, x], [0, scale, y]]), (SIDE, SIDE))
    for step in ((-1, 0), (1, 0), (0, 1), (0, -1)):
        if rng.random() < (0.35 if style == "grid" else 0.08):
            other = _placed(pen.pick(("tick", "tick", "cross", "letter"), rng), style, size, rng)[0]
            pitch = size + (0 if style == "grid" else rng.uniform(2, 4))
            _draw(ink, [stroke + pitch * step for stroke in other], frame, nib * mm)
    for _ in range(rng.poisson(0.3)):
        cv2.circle(ink, rng.integers(SIDE, size=2).tolist(), round(rng.uniform(0.05, 0.22) * mm), 255, -1)
    rule = rng.uniform(0.15, 0.4) * mm
    _draw(blank, printed, frame, rule)
    slip = rng.normal(0, 0.12 if rng.random() < 0.8 else 0.4 if style == "grid" else 0.22, 2) * mm
    _draw(lines, printed, frame + np.hstack([slip, 0, 0]), rule * rng.uniform(0.8, 1.6))
    return _captured(ink, lines, blank, mm, rng)


def _draw(ink: Ink, strokes: pen.Strokes, frame: Array, width: float) -> None:
    pen.draw(ink, strokes, frame.tolist(), width - 0.9)  # smoothed lines come out wider


def _captured(ink: Ink, lines: Ink, blank: Ink, mm: float, rng: Generator) -> tuple[Grey, Grey]:
    def small(picture: Array, side: int = WINDOW.side) -> Array:
        return cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)

    pressure = cv2.resize(rng.uniform(rng.uniform(0.45, 0.95), 1, (4, 4)).astype(np.float32), (SIDE, SIDE))
    tone = rng.uniform(0.45, 1)
    light: Array = (1 - ink * pressure * np.float32(rng.uniform(0.3, 0.95) / 255)) * (
        1 - lines * np.float32(tone * rng.uniform(0.6, 1) / 255)
    )
    light = cv2.GaussianBlur(light, (0, 0), max(0.4, rng.uniform(0.03, 0.2) * mm))
    dots = int(np.clip(SIDE / mm * rng.uniform(3.8, 11), 16, SIDE))
    light = small(light, dots) + rng.normal(0, rng.uniform(0.005, 0.035), (dots, dots)).astype(np.float32)
    if rng.random() < 0.15:
        light = (light > rng.uniform(0.15, 0.45) * light.min() + 0.6).astype(np.float32)
    light = small(light) if dots >= WINDOW.side else cv2.resize(light, (WINDOW.side, WINDOW.side))
    light *= np.linspace(1, rng.uniform(0.88, 1), WINDOW.side)[:: rng.choice([-1, 1])]
    printed = cv2.GaussianBlur(255 - blank * np.float32(tone), (0, 0), rng.uniform(0.05, 0.12) * mm)
    return np.clip(light * 230, 0, 255).astype(np.uint8), small(printed).astype(np.uint8)


def samples(count: int, glyphs: Glyphs, rng: Generator) -> tuple[Grey, Array]:
    labels = rng.choice(len(Shape), count, p=SHARES)
    return np.array([sample(Shape(label).name.lower(), glyphs, rng) for label in labels]), labels


def convolutions(shape: tuple[int, ...], *sizes: tuple[int, int, object]) -> list[object]:
    """A network's first layers. Each size is the filters, their side and their step."""
    stack = [keras.Input(shape)]
    for filters, side, step in sizes:
        convolved = layers.Conv2D(filters, side, step, "same", use_bias=False)
        stack += [convolved, layers.BatchNormalization(momentum=0.9), layers.ReLU()]
    return stack


def train(stack: list[object], views: Array, labels: Array, epochs: int, out: Path) -> None:
    keras.utils.set_random_seed(0)
    network, held, batch = keras.Sequential(stack), min(4096, len(views) // 10), 128
    rate = keras.optimizers.schedules.CosineDecay(4e-3, epochs * (len(views) - held) // batch)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network.compile(keras.optimizers.AdamW(rate, weight_decay=0.03), loss, metrics=["accuracy"])
    check = views[:held], labels[:held]
    network.fit(views[held:], labels[held:], batch, epochs, verbose=2, validation_data=check)
    outputs = {"scores": network.outputs[0], "embedding": network.outputs[0][:, :1]}  # none is needed
    examples = views[:500].astype(np.float32)
    convert_to_litert(keras.Model(network.inputs[0], outputs), out, examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(SETS)}")
    parser.add_argument("out", type=Path)
    parser.add_argument("--samples", type=int, default=90_000)
    parser.add_argument("--epochs", type=int, default=8)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    pairs, labels = samples(options.samples, real_glyphs(options.data, rng), rng)
    views = np.concatenate([shown(p[:, 0], p[:, 1]).astype(np.float16) for p in np.array_split(pairs, 64)])
    stack = convolutions(views.shape[1:], (16, 4, 2), (32, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 1))
    stack += [layers.Flatten(), layers.Dropout(0.15), layers.Dense(64, "relu"), layers.Dense(len(Shape))]
    train(stack, views, labels, options.epochs, options.out)


if __name__ == "__main__":
    main()
