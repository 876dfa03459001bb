"""Keeps a store in line with its purges, whatever has been read or merged into it since."""

from reader.store import purges
from reader.store.database import Store
from reader.store.settings import ENFORCED_AT, REVISION, UNCOMPACTED


def enforce_purges(store: Store) -> None:
    """It may be interrupted at any point: the next call finishes the work."""
    if not purges.has_any(store):
        return
    if ENFORCED_AT.get(store) != (revision := REVISION.get(store)):
        from reader.privacy.carry_out import carry_out  # slow to load, and most folders never need it

        carry_out(store)
        ENFORCED_AT.set(store, revision)
    if UNCOMPACTED.get(store):  # what was deleted lingers in the file until then
        store.compact()
        UNCOMPACTED.set(store, False)
