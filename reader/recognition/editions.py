"""Flags the cells whose labels differ from an adopted form's: another edition may mean other things."""

from functools import lru_cache

import cv2
import numpy as np

from formkit.readings import Reading
from reader.alignment.anchors import anchors_of, soft
from reader.alignment.blank_page import BlankPage
from reader.alignment.refine import Alignment
from reader.arrays import Array, Grey
from reader.recognition.labels import labels_of
from reader.recognition.reasons import RELABELLED

LEGIBLE, UNLIKE = 0.75, 0.55
"""Correlations with the blank: of a page's better words, for any to be judged, and of another word."""

ALL_UNLIKE, MANY_WORDS = 0.3, 20
"""Blur leaves more likeness than this, so a page with less in most of so many words is set anew."""

PLAY = 3
INTACT = 0.8
"""A word with this share of its strokes is still there, and has only been written over."""

WIPED = 0.25
"""A label with less than this share of its ink may just have faded, or be covered."""


def _window(box: Array, margin: int = 0) -> tuple[slice, slice]:
    left, top, right, bottom = box.tolist()
    return np.s_[top - margin : bottom + margin, left - margin : right + margin]


@lru_cache(maxsize=256)
def _printed_words(blank: BlankPage) -> tuple[Array, Array, Array]:
    """The places of all words' pixels, where each word's start among them, and their standard scores."""
    places = np.arange(blank.picture.size).reshape(blank.picture.shape)
    words = [places[_window(word)][:, ::2].ravel() for word in labels_of(blank).words]
    levels = [anchors_of(blank).printed.ravel()[word].astype(np.float32) for word in words]
    scores = [(level - level.mean()) / (level.std() + 1) for level in levels]
    return np.concatenate(words), np.cumsum([0, *map(len, words)]), np.concatenate(scores)


def _likeness(blank: BlankPage, softened: Grey) -> Array:
    """The correlation of every word where it should be."""
    places, starts, scores = _printed_words(blank)
    levels = softened.ravel()[places].astype(np.float32)
    mean, square, product = (
        np.add.reduceat(terms, starts[:-1], dtype=float) / np.diff(starts)
        for terms in (levels, levels * levels, levels * scores)
    )
    return np.asarray(product / np.sqrt(np.maximum(square - mean**2, 1)))


def _is_gone(printed: Grey, softened: Grey, word: Array, gain: float) -> bool:
    expected, around = printed[_window(word)], softened[_window(word, PLAY)]
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, expected, cv2.TM_CCOEFF_NORMED))
    strokes, ink = gain * ~expected, ~around[y : y + expected.shape[0], x : x + expected.shape[1]]
    return bool(likeness < UNLIKE and np.minimum(strokes, ink).sum() < INTACT * strokes.sum())


def _changed_blocks(alignment: Alignment, scan: Grey) -> list[int]:
    blank = alignment.blank
    labels, printed, softened = labels_of(blank), anchors_of(blank).printed, soft(alignment.picture)
    ends = alignment.warp.locate(labels.words.reshape(-1, 2, 2))
    in_view: Array = np.all((ends >= 0) & (ends < scan.shape[::-1]), axis=(1, 2))
    likeness = np.where(in_view, _likeness(blank, softened), np.nan)
    if in_view.sum() >= MANY_WORDS and np.nanpercentile(likeness, 75) < ALL_UNLIKE:
        return list(range(len(labels.blocks)))
    suspect = (likeness < UNLIKE) & labels.cells_of[labels.block_of].any(axis=1)
    if not suspect.any() or np.nanpercentile(likeness, 75) < LEGIBLE:
        return []

    def ink_kept(box: Array) -> float:
        return float((~softened[_window(box)]).mean() / (~printed[_window(box)]).mean())

    gain = float(np.median([ink_kept(word) for word in labels.words[likeness >= LEGIBLE][:20]]))
    gone = {
        int(labels.block_of[at])
        for at in np.flatnonzero(suspect)
        if _is_gone(printed, softened, labels.words[at], min(gain, 1))
    }
    if not any(ink_kept(labels.blocks[block]) > WIPED * gain for block in gone):
        return []
    # On what is surely another edition, no unlike word passes for one that was written over.
    return sorted(set(labels.block_of[suspect].tolist()))


def heeding_labels(alignment: Alignment, scan: Grey, readings: list[Reading]) -> list[Reading]:
    """A designed form needs no such check, as its marks and its code name its version."""
    blank = alignment.blank
    if not blank.template.adopted or not len(labels_of(blank).words):
        return readings
    relabelled: Array = np.any(labels_of(blank).cells_of[_changed_blocks(alignment, scan)], axis=0)
    return [r.doubted(RELABELLED) if other else r for r, other in zip(readings, relabelled, strict=True)]
