"""Tells two pictures of one sheet from two sheets that merely say the same."""

import zlib
from collections.abc import Sequence
from typing import Literal

import numpy as np

from formkit.readings import BLANK, FILL, INK, MARK, Reading
from formkit.template.cell_kinds import cell_kinds
from formkit.template.model import Cell
from reader.arrays import Array
from reader.outcomes import THUMBNAIL_SIDE

EMPTY, UNSURE = " ", "~"
LETTERS = {BLANK: EMPTY, MARK: "m", FILL: "m", INK: "i", **{symbol: symbol for symbol in "0123456789x"}}
Verdict = Literal["same", "unsure", "different"]

TWIN, STRANGER = 0.78, 0.5
"""Correlations of one cell's ink in two pictures."""


def symbols_of(readings: Sequence[Reading], cells: Sequence[Cell]) -> str:
    """A letter for each cell: what it surely holds."""
    letters, by_hand = [], {kind.name: kind.by_hand for kind in cell_kinds()}
    for (odds, doubt), cell in zip(readings, cells, strict=True):
        best = next(iter(odds))
        sure = odds[best] >= 0.8 or odds.get(MARK, 0) + odds.get(FILL, 0) >= 0.8
        letters.append(LETTERS.get(best, "?") if sure and not doubt and by_hand[cell.kind] else UNSURE)
    return "".join(letters)


def _letters(symbols: str) -> tuple[Array, Array]:
    letters = np.frombuffer(symbols.encode(), np.uint8)
    return letters, (letters != ord(EMPTY)) & (letters != ord(UNSURE))


def _own_entries(a: Array, inked_a: Array, b: Array, inked_b: Array) -> int:
    """Copies of a half-filled master share some ink, but each has at least this much of its own too."""
    return int(min((inked_a & (b == ord(EMPTY))).sum(), (inked_b & (a == ord(EMPTY))).sum()))


def could_be_one(first: str, second: str) -> bool:
    """The quick test, on what the cells hold."""
    (a, inked_a), (b, inked_b) = _letters(first), _letters(second)
    both = inked_a & inked_b
    own = _own_entries(a, inked_a, b, inked_b)
    return bool(both.any() and (both & (a != b)).sum() + own <= 0.3 * both.sum())


def _correlations(a: Array, b: Array) -> Array:
    a, b = a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True)
    return np.asarray((a * b).sum(axis=1) / (np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1) + 1e-6))


def _thumbnails(hand: bytes) -> Array:
    return np.frombuffer(zlib.decompress(hand), np.uint8).reshape(-1, THUMBNAIL_SIDE * THUMBNAIL_SIDE)


def _peculiar(ink: Array, usual: Array) -> Array:
    """How the ink differs from the usual, other than by lying off centre, which a whole print run may."""
    rest = ink - usual
    for slope in np.gradient(usual.reshape(-1, THUMBNAIL_SIDE, THUMBNAIL_SIDE), axis=(1, 2)):
        along = slope.reshape(usual.shape)
        rest -= along * ((rest * along).sum(axis=1) / ((along * along).sum(axis=1) + 1e-6))[:, None]
    return np.asarray(rest)


def likeness(
    cells: Sequence[Cell], first: tuple[str, bytes], second: tuple[str, bytes]
) -> tuple[Array, Array]:
    """How alike the cells inked in both are: as they stand, and in how they differ from their kin.

    Anyone's filled bubbles look alike, and so do one writer's sevens. What sets one seven apart
    from the page's other sevens comes back only in another picture of the same paper.
    """
    (letters, inked_a), (_, inked_b) = _letters(first[0]), _letters(second[0])
    both = np.flatnonzero(inked_a & inked_b)
    a, b = (_thumbnails(hand)[both].astype(np.float32) for _, hand in (first, second))
    kin = [f"{cells[at].family} {letters[at]}" for at in both.tolist()]
    _, family, sizes = np.unique(kin, return_inverse=True, return_counts=True)
    average = (family[:, None] == family) / sizes[family].astype(np.float32)
    telling = np.ones(len(both), bool)
    telling[np.unique(family, return_index=True)[1]] = False  # a family's mean uses up one member
    return _correlations(a, b), _correlations(_peculiar(a, average @ a), _peculiar(b, average @ b))[telling]


def compare(
    cells: Sequence[Cell], first: tuple[str, bytes], second: tuple[str, bytes], *, one_number: bool = False
) -> Verdict:
    """Each scan is given as its symbols and its hand, and `could_be_one` has passed them.

    `one_number` says that they bear the same number of a run with many. That is cause for doubt where
    solid fills leave the handwriting nothing to go by, but never proof.
    """
    plain, peculiar = likeness(cells, first, second)
    (a, inked_a), (b, inked_b) = _letters(first[0]), _letters(second[0])
    unlike = _own_entries(a, inked_a, b, inked_b) + (plain < STRANGER).sum()
    if unlike > 0.3 * len(plain):
        return "different"
    consistent = unlike <= 0.08 * len(plain)
    alike = np.median(plain)
    if len(peculiar) >= 3:
        chance = len(peculiar) ** -0.5
        if consistent and alike > TWIN and np.median(peculiar) > 0.62 + 0.4 * chance:
            return "same"
        if one_number and consistent and alike > 0.93:
            return "unsure"
        return "unsure" if alike > 0.65 and np.median(peculiar) > 0.25 + 0.4 * chance else "different"
    written = ((a != ord("m")) & inked_a & inked_b).sum()
    if consistent and written >= 5 and alike > 0.92:
        return "same"
    return "unsure" if alike > (0.8 if written >= 3 else 0.93) else "different"
