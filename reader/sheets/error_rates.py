"""What the spot checks say: the share of wrong whole values, for the stack and for each person."""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from reader.sheets.open_page import OpenPage
from reader.store.database import Store
from reader.store.decisions import SPOT, decisions_on, sample_of
from reader.store.reasons import DISPUTED
from reader.store.scans import sheet_page_of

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
    for id in filter(None, {sheet_page_of(store, spot.scan) for spot in decisions_on(store, SPOT)}):
        sheet_page = OpenPage(store, id)
        for spot in (
            spot for (topic, _), found in sheet_page.standing.items() if topic == SPOT for spot in found
        ):
            entry = sheet_page.entries.get(spot.field)
            unsettled = entry is not None and entry.why == DISPUTED
            wrong = unsettled or (entry.value if entry else spot.value) != spot.old
            outcomes[sample_of(spot)[:2]].append((wrong, unsettled))
    found = []
    for pool, checks in sorted(outcomes.items()):
        errors, open_ones = map(sum, zip(*checks, strict=True))
        found.append(Rate(*pool, len(checks), errors, open_ones, *wilson_interval(errors, len(checks))))
    return found
