"""Makes one reading of each cell from several pictures of the same page."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from formkit.readings import BLANK, Reading
from reader.sheets.pen_marks import is_about_ink, is_taken_back
from reader.store.reasons import ADDED_LATER, CHANGED, VANISHED

SURE = 0.9
"""The chance from which a reading is taken to say what is on the paper, and not only what may be."""

CLEARER = 0.01
"""How much likelier a later picture must make the same symbol to take the earlier one's place."""

PLAUSIBLE = 0.05
"""A reading that gives another's symbol this chance does not contradict it."""


class Combined(NamedTuple):
    readings: list[Reading]
    sources: list[str]
    """For each cell, the scan that shows it best."""

    inks: list[int]
    """For each cell, the position of the last scan in which its ink changed."""


def combine(scans: Sequence[tuple[str, list[Reading]]], new_ink: Sequence[Collection[int]]) -> Combined:
    """`scans` are ids and readings, in the order in which they were read.

    `new_ink` has, for each scan after the first, the cells in which it shows strokes that are new.
    """
    first, readings = scans[0]
    merged = Combined(list(readings), [first] * len(readings), [0] * len(readings))
    for position, (scan, later) in enumerate(scans[1:], 1):
        for cell, (old, new) in enumerate(zip(merged.readings, later, strict=True)):
            merged.readings[cell], changed = _choose(old, new, new_ink=cell in new_ink[position - 1])
            if merged.readings[cell].odds is new.odds:
                merged.sources[cell] = scan
            if changed:
                merged.inks[cell] = position
    return merged


def _choose(old: Reading, new: Reading, *, new_ink: bool) -> tuple[Reading, bool]:
    """The reading to keep, and whether the ink has changed."""
    old_chance, new_chance = old.odds[old.best], new.odds[new.best]
    if old.doubt in (CHANGED, VANISHED):
        return old, False
    if old.doubt == ADDED_LATER:
        return new, False
    if is_taken_back(old.doubt):
        return old, False  # pictures are not always read in the order in which they were taken
    if is_taken_back(new.doubt) or (new_ink and is_about_ink(new.doubt)):
        return new, not old.doubt
    if new_ink and old.best != BLANK and not old.doubt and not new.doubt:
        return new._replace(doubt=CHANGED), True
    if bool(old.doubt) != bool(new.doubt):
        return (new if old.doubt else old), False
    if old.best == new.best or old.doubt:
        return (new if new_chance > old_chance + CLEARER else old), False
    if old.best == BLANK:
        return new, new.chance(BLANK) < 1 - SURE
    if new.best == BLANK:
        gone = new_chance >= SURE
        return (old._replace(doubt=VANISHED) if gone else old), gone and old_chance >= SURE
    surer, other = (new, old) if new_chance > old_chance else (old, new)
    if other.chance(surer.best) >= PLAUSIBLE:
        return surer, False
    return new._replace(doubt=CHANGED), min(old_chance, new_chance) >= SURE
