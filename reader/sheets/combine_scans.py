"""Makes one reading of each cell from several pictures of the same page."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from formkit.readings import BLANK, Reading

SURE = 0.9
CHANGED = "it differs between two pictures of this sheet"
VANISHED = "a later picture of this sheet lacks this entry"


class Reconciled(NamedTuple):
    readings: list[Reading]
    sources: list[str]
    """For each cell, the capture that shows it best."""

    inks: list[int]
    """For each cell, the position of the last capture in which its ink changed."""


def pack_readings(readings: Sequence[Reading]) -> str:
    return json.dumps(readings, separators=(",", ":"))


def unpack_readings(text: str) -> list[Reading]:
    return [Reading(*reading) for reading in json.loads(text)]


def reconcile(captures: Sequence[tuple[str, list[Reading]]]) -> Reconciled:
    """`captures` are ids and readings, in the order in which they were read."""
    first, readings = captures[0]
    merged = Reconciled(list(readings), [first] * len(readings), [0] * len(readings))
    for position, (capture, later) in enumerate(captures[1:], 1):
        for cell, (old, new) in enumerate(zip(merged.readings, later, strict=True)):
            merged.readings[cell], changed = _choose(old, new)
            if merged.readings[cell].odds is new.odds:
                merged.sources[cell] = capture
            if changed:
                merged.inks[cell] = position
    return merged


def _choose(old: Reading, new: Reading) -> tuple[Reading, bool]:
    """The reading to keep, and whether the ink has changed."""
    old_chance, new_chance = old.odds[old.best], new.odds[new.best]
    if old.doubt in (CHANGED, VANISHED):
        return old, False
    if bool(old.doubt) != bool(new.doubt):
        return (new if old.doubt else old), False
    if old.best == new.best or old.doubt:
        return (new if new_chance > old_chance + 0.01 else old), False
    if old.best == BLANK:
        return new, new.chance(BLANK) < 1 - SURE
    if new.best == BLANK:
        gone = new_chance >= SURE
        return (old._replace(doubt=VANISHED) if gone else old), gone and old_chance >= SURE
    surer, other = (new, old) if new_chance > old_chance else (old, new)
    if other.chance(surer.best) >= 0.05:
        return surer, False
    return new._replace(doubt=CHANGED), min(old_chance, new_chance) >= SURE
