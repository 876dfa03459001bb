"""What the spot checks say: the share of wrong whole values, for the stack and for each person."""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from formkit.typed_text import same
from reader.store.database import Store
from reader.store.decisions import (
    SPOT,
    VALUE,
    Decision,
    decisions_on,
    history_of_sheet_page,
    not_undone,
    sample_of,
)
from reader.store.scans import sheet_page_of
from reader.store.tasks import SETTLE, has_task

Z = 1.96
"""Standard deviations that hold 95%."""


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


def _outcome(store: Store, spot: Decision, later: list[Decision]) -> tuple[bool, bool]:
    """Whether it found an error, and whether that awaits its third look. A void changes neither."""
    if same(spot.value or "", spot.old):
        return False, False
    if looks := [each for each in later if (each.topic, each.field) == (VALUE, spot.field)]:
        return not same(looks[-1].value or "", spot.old), False
    return True, has_task(store, SETTLE, sheet_page_of(store, spot.scan) or "", spot.field)


def rates(store: Store) -> list[Rate]:
    """One for each pool that was drawn from. Mixing pools would weigh their fields wrongly."""
    outcomes: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for id in filter(None, {sheet_page_of(store, spot.scan) for spot in decisions_on(store, SPOT)}):
        history = not_undone(history_of_sheet_page(store, id))
        for at, spot in enumerate(history):
            if spot.topic == SPOT and spot.value is not None:
                outcomes[sample_of(spot)[:2]].append(_outcome(store, spot, history[at:]))
    found = []
    for pool, checks in sorted(outcomes.items()):
        errors, open_ones = map(sum, zip(*checks, strict=True))
        found.append(Rate(*pool, len(checks), errors, open_ones, *wilson_interval(errors, len(checks))))
    return found
