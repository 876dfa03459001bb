"""One value of a leaf, with how far it can be trusted."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from reader.sheets.combine_scans import Reconciled

REVIEW_BELOW = 0.97
OK, EMPTY, REVIEW, VERIFIED, IMAGE = "ok", "blank", "review", "verified", "image"

UNSURE = "the reading is not sure"
ALWAYS = "the form asks for a check of it"
DOUBLE = "it awaits double entry"
DISAGREE = "two people decided differently"
DISPUTED = "a spot check read it differently"
REOPENED = "the decision on it was reopened"


class Entry(NamedTuple):
    value: str
    status: str
    confidence: float
    reason: str = ""
    """Why it awaits review, or a person's note."""

    @property
    def unreadable(self) -> bool:
        """Whether a person found writing there, and could not make it out."""
        return self.status == VERIFIED and not self.confidence

    def flagged(self, reason: str) -> "Entry":
        return self if self.status == REVIEW else self._replace(status=REVIEW, reason=reason)


def pack_entries(entries: Mapping[str, Entry]) -> str:
    return json.dumps(entries, ensure_ascii=False, separators=(",", ":"))


def unpack_entries(text: str) -> dict[str, Entry]:
    lists = json.loads(text)
    # Every table and export waits for this, and unlike Entry._make it runs no Python for each value.
    return dict(zip(lists, map(partial(tuple.__new__, Entry), lists.values()), strict=True))


def ink_of(cells: Reconciled, positions: Iterable[int]) -> str:
    """Names the state of a field's ink: empty until a later picture shows a change in it."""
    changed = [position for position in positions if cells.inks[position]]
    return " ".join(f"{at}:{cells.readings[at].best}" for at in changed)
