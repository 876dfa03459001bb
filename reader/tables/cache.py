"""Cuts the sheets and the pages into blocks, and remembers what was worked out from each until it changes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from reader.sheets.views import EVERYWHERE
from reader.store.blocks import PAGES, PLACE_OF_PAGE, PLACES_IN_A_FILE, SHEETS, watch_changes
from reader.store.database import Store

BLOCK_SIZE = 128
"""Leaves or pages. A change costs its whole block, and each block costs a little at every publishing."""

PLACES_FROM = {
    SHEETS: "SELECT number FROM leaves WHERE number >= ?1 ORDER BY number",
    PAGES: f"SELECT {PLACE_OF_PAGE} FROM pages "
    f"WHERE (file, page) >= (?1 / {PLACES_IN_A_FILE}, ?1 % {PLACES_IN_A_FILE}) ORDER BY file, page",
}


class Block(NamedTuple):
    places: range
    edition: int
    """Names the block and its content, in any copy of the store."""


class Memos:
    """Of one file of the folder: by topic and edition, something that JSON can hold."""

    def __init__(self, store: Store, file: str, *, recalling: bool) -> None:
        self._file, self._new = file, dict[tuple[str, int], str]()
        rows = store.db.execute("SELECT topic, edition, memo FROM memos WHERE file = ?", (file,))
        known = {(topic, edition): memo for topic, edition, memo in rows}
        self._known, self._unused = known if recalling else {}, set(known)

    def recall(self, topic: str, block: Block) -> Any:
        """None if the block has changed since."""
        if (key := (topic, block.edition)) not in self._known:
            return None
        self._unused.discard(key)
        return json.loads(self._known[key])

    def note(self, topic: str, block: Block, memo: object) -> None:
        self._unused.discard(key := (topic, block.edition))
        self._new[key] = json.dumps(memo, separators=(",", ":"))

    def tallies(self, topic: str, blocks: list[Block], tally: Callable[[range], object]) -> Iterator[Any]:
        """Each block's tally, as JSON gives it back. Only those of changed blocks are taken afresh."""
        for block in blocks:
            if (known := self.recall(topic, block)) is None:
                self.note(topic, block, tally(block.places))
                known = json.loads(self._new[topic, block.edition])
            yield known

    def save(self, store: Store) -> None:
        """A block may have changed since the snapshot, and then its memos are not kept."""
        store.db.executemany(
            "DELETE FROM memos WHERE file = ? AND topic = ? AND edition = ?",
            ((self._file, *key) for key in self._unused),
        )
        store.db.executemany(
            "INSERT OR REPLACE INTO memos SELECT edition, ?, ?, ? FROM blocks WHERE edition = ?",
            (
                (self._file, topic, memo, edition)
                for (topic, edition), memo in self._new.items()
                if memo != self._known.get((topic, edition))
            ),
        )


Blocks = dict[str, list[Block]]
"""By kind, in order."""


@contextmanager
def snapshot_in_blocks(store: Store) -> Iterator[Blocks]:
    watch_changes(store)
    with store.noting():
        for kind in PLACES_FROM:
            _divide_the_last(store, kind)
    with store.snapshot():
        yield {kind: _blocks(store, kind) for kind in PLACES_FROM}


def _divide_the_last(store: Store, kind: str) -> None:
    begin = "INSERT OR IGNORE INTO blocks VALUES (?, ?, random())"
    store.run(begin, kind, 0)
    start = store.one("SELECT max(start) FROM blocks WHERE kind = ?", kind)
    while beyond := store.one(f"{PLACES_FROM[kind]} LIMIT 1 OFFSET ?2", start, BLOCK_SIZE):
        store.run("UPDATE blocks SET edition = random() WHERE kind = ? AND start = ?", kind, start)
        store.run(begin, kind, start := beyond)


def _blocks(store: Store, kind: str) -> list[Block]:
    rows = store.rows("SELECT start, edition FROM blocks WHERE kind = ? ORDER BY start", kind)
    stops = [*(start for start, _ in rows[1:]), EVERYWHERE.stop]
    return [Block(range(start, stop), edition) for (start, edition), stop in zip(rows, stops, strict=True)]
