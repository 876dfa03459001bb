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

SURE_SYMBOL = 0.8
"""The chance from which a cell's symbol is used to compare papers."""

# Correlations of a cell's ink in two pictures. They were set on simulated rescans and on strangers' copies.
STRANGER = 0.5
"""Below it, a cell counts as written by someone else."""

SIMILAR_INK, SAME_INK = 0.65, 0.78
"""Of the median cell: for two pictures perhaps to be of one paper, and surely."""

SIMILAR_ALONE, ALIKE_ALONE = 0.8, 0.92
"""The same where the page has too few like symbols to tell what is peculiar to each."""

ALIKE_AS_FILLS = 0.93
"""What anyone's solid fills reach."""

SAME_TICKS = 0.7
"""One person's ticks on two papers mostly stay below it, and one tick in two pictures above."""

PECULIAR_FOR_DOUBT, PECULIAR_FOR_SURE, BY_CHANCE = 0.25, 0.62, 0.4
"""Of what sets a cell apart from its kin. A median of n such cells strays by `BY_CHANCE` over root n."""

MOST_UNLIKE, MOST_UNLIKE_FOR_SURE = 0.3, 0.08
"""Shares of the cells inked in both that may differ: for one paper to be possible, and to be sure."""

LEAST_TELLING, LEAST_WRITTEN = 3, 5
"""Cells: for a median to mean something, and for digits alone to prove one paper."""

SAME_WRITING = 0.93
"""The share of free writing that coincides in two pictures of one paper. Scrawls on one line reach 0.87."""


def _letter_of(symbol: str) -> str:
    """Whole numbers and words share 26 letters, so that unlike ones mostly get unlike letters."""
    if symbol in LETTERS or not (plain := "".join(filter(str.isalnum, symbol))):
        return LETTERS.get(symbol, "?")
    return LETTERS.get(plain) or chr(ord("A") + zlib.crc32(plain.encode()) % 26)


def symbols_of(readings: Sequence[Reading], cells: Sequence[Cell]) -> str:
    """A letter for each cell: what it surely holds."""
    letters, by_hand = [], {kind.name: kind.by_hand for kind in cell_kinds()}
    for (odds, doubt), cell in zip(readings, cells, strict=True):
        best = next(iter(odds))
        sure = max(odds[best], odds.get(MARK, 0) + odds.get(FILL, 0)) >= SURE_SYMBOL
        letters.append(_letter_of(best) if sure and not doubt and by_hand[cell.kind] else UNSURE)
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
    return bool(both.any() and (both & (a != b)).sum() + own <= MOST_UNLIKE * both.sum())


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
    from the page's other sevens comes back only in another picture of the same paper. It is NaN for
    the first of each family.
    """
    (letters, inked_a), (_, inked_b) = _letters(first[0]), _letters(second[0])
    both = np.flatnonzero(inked_a & inked_b)
    a, b = (_thumbnails(hand)[both].astype(np.float32) for _, hand in (first, second))
    kin = [f"{cells[at].family} {letters[at]}" for at in both.tolist()]
    _, family, sizes = np.unique(kin, return_inverse=True, return_counts=True)
    average = (family[:, None] == family) / sizes[family].astype(np.float32)
    telling = np.ones(len(both), bool)
    telling[np.unique(family, return_index=True)[1]] = False  # a family's mean uses up one member
    peculiar = _correlations(_peculiar(a, average @ a), _peculiar(b, average @ b))
    return _correlations(a, b), np.where(telling, peculiar, np.nan)


def compare(
    cells: Sequence[Cell],
    first: tuple[str, bytes],
    second: tuple[str, bytes],
    *,
    one_number: bool = False,
    writing: float | None = None,
) -> Verdict:
    """Each scan is given as its symbols and its hand, and `could_be_one` has passed them.

    `one_number` says that they bear the same number of a run with many, and `writing` what share of their
    free writing coincides. Either is cause for doubt where solid fills leave nothing to go by, but no proof.
    """
    plain, peculiar = likeness(cells, first, second)
    (a, inked_a), (b, inked_b) = _letters(first[0]), _letters(second[0])
    own, ticked = _own_entries(a, inked_a, b, inked_b), (a == ord("m"))[inked_a & inked_b]
    unlike = own + (plain < STRANGER).sum()
    same_writing = writing is not None and writing > SAME_WRITING
    if unlike > MOST_UNLIKE * len(plain):
        return "unsure" if same_writing and not own else "different"
    consistent = unlike <= MOST_UNLIKE_FOR_SURE * len(plain)
    # Photocopies of a master share its names and numbers, but each has ticks or entries of its own.
    copied = own > 0 or (2 <= ticked.sum() < len(plain) and np.median(plain[ticked]) < SAME_TICKS)
    alike, told = np.median(plain), ~np.isnan(peculiar)
    if (told & ticked).sum() >= LEAST_TELLING and (told & ~ticked).sum() >= LEAST_TELLING:
        copied |= (
            np.median(peculiar[told & ticked]) < PECULIAR_FOR_DOUBT
            and np.median(plain[ticked]) < ALIKE_AS_FILLS
        )
    if told.sum() >= LEAST_TELLING:
        standing_out = np.median(peculiar[told]) - BY_CHANCE * told.sum() ** -0.5
        same = consistent and alike > SAME_INK and standing_out > PECULIAR_FOR_SURE
        doubt = alike > SIMILAR_INK and standing_out > PECULIAR_FOR_DOUBT
        doubt |= one_number and consistent and alike > ALIKE_AS_FILLS
    else:
        written = (~ticked).sum()
        same = consistent and written >= LEAST_WRITTEN and alike > ALIKE_ALONE
        doubt = alike > (SIMILAR_ALONE if written >= LEAST_TELLING else ALIKE_AS_FILLS)
    if same and not copied:
        return "same"
    return "unsure" if same or doubt or (same_writing and not own) else "different"
