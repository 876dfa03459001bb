"""What the spot checks say: the share of wrong whole values, for the stack and for each person."""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from reader.sheets.entries import DISPUTED
from reader.sheets.open_page import OpenLeaf
from reader.store.database import Store
from reader.store.decisions import SPOT, sample_of

Z = 1.96


class Rate(NamedTuple):
    operator: str
    """Empty for the values that were not flagged."""

    column: str
    checked: int
    wrong: int
    unsettled: int
    """Those of the wrong that still await their third look, which may clear them."""

    low: float
    high: float


def wilson_interval(wrong: int, checked: int) -> tuple[float, float]:
    """At 95%. Unlike the normal approximation, it holds for few errors or none."""
    middle = wrong + Z**2 / 2
    spread = Z * sqrt(wrong * (checked - wrong) / checked + Z**2 / 4)
    return max(0, (middle - spread) / (checked + Z**2)), min(1, (middle + spread) / (checked + Z**2))


def rates(store: Store) -> list[Rate]:
    """One for each pool that was drawn from. Mixing pools would weigh their fields wrongly."""
    outcomes: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    query = "SELECT DISTINCT leaf FROM decisions JOIN captures ON captures.id = capture WHERE topic = ?"
    for (id,) in store.rows(query, SPOT):
        leaf = OpenLeaf(store, id)
        for spot in (spot for (topic, _), found in leaf.standing.items() if topic == SPOT for spot in found):
            entry = leaf.entries.get(spot.field)
            unsettled = entry is not None and entry.reason == DISPUTED
            wrong = unsettled or (entry.value if entry else spot.value) != spot.old
            outcomes[sample_of(spot)[:2]].append((wrong, unsettled))
    found = []
    for pool, checks in sorted(outcomes.items()):
        errors, open_ones = map(sum, zip(*checks, strict=True))
        found.append(Rate(*pool, len(checks), errors, open_ones, *wilson_interval(errors, len(checks))))
    return found
