"""Remembers which tab shows which item, so that no two show the same."""

import time
from dataclasses import dataclass, field

LEASE_SECONDS = 150
"""Browsers let a tab in the background call only once a minute."""

FORGOTTEN_SECONDS = 86_400

Key = tuple[str, str]
"""A sheet page and a field."""


@dataclass
class Tab:
    person: str = ""
    heard: float = 0
    holds: Key | None = None
    skipped: set[Key] = field(default_factory=set)


class Leases:
    def __init__(self) -> None:
        self._tabs: dict[tuple[str, str], Tab] = {}

    def tab(self, person: str, id: str) -> Tab:
        """Asking for a tab also shows that it is still open."""
        tab = self._tabs.setdefault((person, id), Tab(person))
        tab.heard = time.monotonic()
        return tab

    def held_by_others(self, own: Tab) -> set[Key]:
        now, held = time.monotonic(), set()
        for key, tab in list(self._tabs.items()):
            if tab.heard and now - tab.heard > FORGOTTEN_SECONDS:
                self._tabs.pop(key, None)
            elif tab is not own and tab.holds and now - tab.heard < LEASE_SECONDS:
                held.add(tab.holds)
        return held

    def release(self, person: str) -> None:
        for tab in list(self._tabs.values()):
            if tab.person == person:
                tab.holds = None
