"""One value of a sheet page, with how far it can be trusted."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import msgspec

from reader.sheets.combine_scans import Combined
from reader.sheets.wording import worded
from reader.store.scans import packed

OK, EMPTY, REVIEW, VERIFIED, IMAGE = "ok", "blank", "review", "verified", "image"


class Entry(NamedTuple):
    value: str
    status: str
    confidence: int | float  # a person's is a plain 1
    why: str = ""
    """The code of the reason why it awaits review, or of a person's note."""

    @property
    def reason(self) -> str:
        """`why` in words."""
        return worded(self.why)

    @property
    def unreadable(self) -> bool:
        """Whether a person found writing there, and could not make it out."""
        return self.status == VERIFIED and not self.confidence

    def flagged(self, reason: str) -> "Entry":
        return self if self.status == REVIEW else self._replace(status=REVIEW, why=reason)


def pack_entries(entries: Mapping[str, Entry]) -> str:
    return packed(entries)


unpack_entries = msgspec.json.Decoder(dict[str, Entry]).decode


def ink_of(cells: Combined, positions: Iterable[int]) -> str:
    """Names the state of a field's ink: empty until a later picture shows a change in it."""
    changed = [position for position in positions if cells.inks[position]]
    return " ".join(f"{at}:{cells.readings[at].best}" for at in changed)
