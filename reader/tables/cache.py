"""Remembers what was worked out from each block of sheets or pages, so that only changed ones cost time."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from reader.store.blocks import Block, Blocks, all_blocks, cached_for, divide_last_blocks, update_cache
from reader.store.database import Store


class Cache:
    """Of one file of the folder: by topic and block, something that JSON can hold."""

    def __init__(self, store: Store, file: str, *, recalling: bool) -> None:
        self._file, self._new, known = file, dict[tuple[str, int], str](), cached_for(store, file)
        self._known, self._unused = known if recalling else {}, set(known)

    def recall(self, topic: str, block: Block) -> Any:
        """None if the block has changed since."""
        if (key := (topic, block.version)) not in self._known:
            return None
        self._unused.discard(key)
        return json.loads(self._known[key])

    def note(self, topic: str, block: Block, content: object) -> None:
        self._unused.discard(key := (topic, block.version))
        self._new[key] = json.dumps(content, separators=(",", ":"))

    def tallies(self, topic: str, blocks: list[Block], tally: Callable[[range], object]) -> Iterator[Any]:
        """Each block's tally, as JSON gives it back. Only those of changed blocks are taken afresh."""
        for block in blocks:
            if (known := self.recall(topic, block)) is None:
                self.note(topic, block, tally(block.places))
                known = json.loads(self._new[topic, block.version])
            yield known

    def save(self, store: Store) -> None:
        changed = {key: content for key, content in self._new.items() if content != self._known.get(key)}
        update_cache(store, self._file, self._unused, changed)


@contextmanager
def snapshot_in_blocks(store: Store) -> Iterator[Blocks]:
    with store.noting():
        divide_last_blocks(store)
    with store.snapshot():
        yield all_blocks(store)
