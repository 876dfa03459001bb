"""Cuts the sheets and the pages into blocks, and keeps what was worked out from each until it changes."""

from collections.abc import Iterable
from typing import NamedTuple

from reader.store.database import Store
from reader.store.triggers import PAGES, PLACE_OF_PAGE, PLACES_IN_A_FILE, SHEETS

BLOCK_SIZE = 128
"""Sheet pages or pages. A change costs its whole block, and each block costs a little at every writing."""

EVERYWHERE = range(2**62)
"""Of the places of sheets, or of pages."""

PLACES_FROM = {
    SHEETS: "SELECT number FROM sheet_pages WHERE number >= ?1 ORDER BY number",
    PAGES: f"SELECT {PLACE_OF_PAGE} FROM pages "
    f"WHERE (file, page) >= (?1 / {PLACES_IN_A_FILE}, ?1 % {PLACES_IN_A_FILE}) ORDER BY file, page",
}


class Block(NamedTuple):
    places: range
    version: int
    """Names the block and its content, in any copy of the store."""


Blocks = dict[str, list[Block]]
"""By kind, in order."""


def divide_last_blocks(store: Store) -> None:
    begin = "INSERT OR IGNORE INTO blocks VALUES (?, ?, random())"
    for kind, places in PLACES_FROM.items():
        store.run(begin, kind, 0)
        start = store.one("SELECT max(start) FROM blocks WHERE kind = ?", kind)
        while beyond := store.one(f"{places} LIMIT 1 OFFSET ?2", start, BLOCK_SIZE):
            store.run("UPDATE blocks SET version = random() WHERE kind = ? AND start = ?", kind, start)
            store.run(begin, kind, start := beyond)


def all_blocks(store: Store) -> Blocks:
    blocks = {}
    for kind in PLACES_FROM:
        rows = store.rows("SELECT start, version FROM blocks WHERE kind = ? ORDER BY start", kind)
        stops = [*(start for start, _ in rows[1:]), EVERYWHERE.stop]
        blocks[kind] = [Block(range(row[0], stop), row[1]) for row, stop in zip(rows, stops, strict=True)]
    return blocks


def cached_for(store: Store, file: str) -> dict[tuple[str, int], str]:
    """By topic and block version."""
    rows = store.stream("SELECT topic, version, content FROM cache WHERE file = ?", file)
    return {(topic, version): content for topic, version, content in rows}


def update_cache(
    store: Store, file: str, unused: Iterable[tuple[str, int]], new: dict[tuple[str, int], str]
) -> None:
    """Nothing is kept for a block that has changed in the meantime."""
    store.run_each(
        "DELETE FROM cache WHERE file = ? AND topic = ? AND version = ?", ((file, *key) for key in unused)
    )
    store.run_each(
        "INSERT OR REPLACE INTO cache SELECT version, ?, ?, ? FROM blocks WHERE version = ?",
        ((file, topic, content, version) for (topic, version), content in new.items()),
    )
