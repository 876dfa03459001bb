"""Tells which way up a picture of a form is, by comparing its print with letters and words that we set."""

from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from formkit.checker import parse_spec
from formkit.designer.outlines import MM, inks, working_copy
from formkit.designer.preview import page_pixels, pdf_of
from formkit.drawing.phrases import PHRASES
from formkit.layout.flow import lay_out

SIDE = 12
"""Pixels to which each letter or joined word is shrunk."""

SMALLEST_MM, LARGEST_MM, LONGEST_MM = 1.2, 9, 25
MOST_SHAPES = 3000
CLOSE, CLOSER_BY = 0.6, 0.06
"""A shape votes if it is this like a known one, and this much less like any at another turn."""

FEWEST_VOTES, LEAD = 10, 1.6
"""A turn is believed if it has this many votes, and this many times those of the next."""


def right_turn(page: NDArray[np.uint8]) -> int | None:
    """The degrees to turn the page clockwise, or None if its print does not tell."""
    shapes, known = _shapes(page), _known_shapes()
    if not len(shapes):
        return None
    likeness = np.array([(_flat(np.rot90(shapes, -n, (1, 2))) @ known.T).max(axis=1) for n in range(4)])
    second, best = np.sort(likeness, axis=0)[-2:]
    votes = np.bincount(likeness.argmax(axis=0)[(best > CLOSE) & (best - second > CLOSER_BY)], minlength=4)
    runner_up, most = np.sort(votes)[-2:]
    return 90 * int(votes.argmax()) if most >= max(FEWEST_VOTES, LEAD * runner_up) else None


def _shapes(page: NDArray[np.uint8]) -> NDArray[Any]:
    ink = inks(working_copy(page)[0], MM)[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    short, long = np.sort(stats[:, 2:4], axis=1).T / MM
    chosen = np.flatnonzero((long > SMALLEST_MM) & (long < LONGEST_MM) & (short < LARGEST_MM) & (short > 0.6))
    shapes = np.empty((min(len(chosen), MOST_SHAPES), SIDE, SIDE), np.float32)
    for shape, label in zip(shapes, chosen, strict=False):
        x, y, width, height = stats[label, :4]
        own = (labels[y : y + height, x : x + width] == label).astype(np.float32)
        shape[:] = cv2.GaussianBlur(cv2.resize(own, (SIDE, SIDE), interpolation=cv2.INTER_AREA), (3, 3), 0.7)
    return shapes


def _flat(shapes: NDArray[Any]) -> NDArray[Any]:
    """So that the product of two is their correlation."""
    flat = shapes.reshape(len(shapes), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))


@cache
def _known_shapes() -> NDArray[Any]:
    alphabet = " ".join(ascii_uppercase + ascii_lowercase + digits)
    texts = [" ".join(list(PHRASES[code].values())[:30])[:600] for code in ("hi", "ps", "ar")]
    fields = [
        {"type": "heading", "label": alphabet},
        *({"type": "note", "label": t} for t in (alphabet, *texts)),
    ]
    layout = lay_out(parse_spec({"id": "letters", "fields": [*fields, {"type": "checkbox", "name": "a"}]}))
    return _flat(_shapes(page_pixels(pdf_of(layout), 0, round(210 * MM))))
