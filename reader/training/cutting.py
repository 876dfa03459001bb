"""Cuts single characters out of labelled lines, where they stand clear of each other."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from reader.arrays import Grey
from reader.recognition.line_model import model_for
from reader.recognition.line_view import Writing, darkness, own_line, without_rules
from reader.simulation.handwriting import NO_WRITER, HandwritingSet, LineSet

SIDE = 40
PLAUSIBLE = 0.05
"""A piece may be a rule, or two digits. It stays if the number model gives its label these odds."""

LEAST_HEIGHT = 10
"""Pixels. A smaller character has lost its shape."""


def _characters(picture: Grey, count: int) -> list[Grey]:
    """Nothing, unless the line falls into just `count` pieces of like size."""
    dark = darkness(picture)
    _, strokes = without_rules(dark)
    if not (solid := (strokes > 0.3 * strokes.max()).view(np.uint8)).any():
        return []
    rows = np.flatnonzero(own_line(solid).any(axis=1))
    top, bottom = max(0, rows[0] - 2), rows[-1] + 3
    edges = np.flatnonzero(np.diff(solid[top:bottom].any(axis=0), prepend=False, append=False))
    boxes = []
    for left, right in edges.reshape(-1, 2):
        _, y, _, height = cv2.boundingRect(solid[top:bottom, left:right])
        if height > 0.45 * (bottom - top - 5):  # no stop or comma
            boxes.append((left, right, top + y, height))
    if len(boxes) != count or any(h < LEAST_HEIGHT or right - left > 1.25 * h for left, right, _, h in boxes):
        return []
    if any(max(a[3], b[3]) > 1.7 * min(a[3], b[3]) for a, b in pairwise(boxes)):
        return []
    cut = []
    for left, right, y, height in boxes:
        ink = dark[max(0, y - 1) : y + height + 1, max(0, left - 1) : right + 1]
        spare = [round(1.3 * max(ink.shape)) - side for side in ink.shape]
        square = np.pad(ink, [(more // 2, more - more // 2) for more in spare])
        cut.append(cv2.bitwise_not(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)))
    return cut


def characters_in(lines: LineSet) -> Iterator[tuple[Grey, str]]:
    for picture, label in zip(lines.pictures, lines.labels, strict=True):
        text = [character for character in label if character.isalnum()]
        yield from zip(_characters(picture, len(text)), text, strict=False)


def digits_in_numbers(lines: LineSet) -> HandwritingSet:
    model, kept = model_for("number", None), []
    for picture, digit in characters_in(lines):
        odds = model.read(Writing(darkness(picture), model.look), [lines.script]).odds if model else {}
        if odds.get(digit, 0) + odds.get(f"{digit}.", 0) > PLAUSIBLE:
            kept.append((picture, int(digit), NO_WRITER))
    return HandwritingSet(f"{lines.script}-{lines.name}", *map(np.array, zip(*kept, strict=True)))
