"""Watches folders that a scanner or a sync program writes to, for files that are new and whole."""

import re
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from reader.pages.sources import Source, list_sources

PAUSE_SECONDS = 1.5
"""Between two looks. A file must be the same at both."""

REST = 5
"""It rests this many times as long as a look took, so that a large folder does not hog the computer."""

PATIENCE_SECONDS = 600
"""A file that lacks its end for so long, and has not grown, is read all the same, and listed as damaged."""

ON_ITS_WAY = re.compile(r"[.~].*|.*\.(tmp|part|partial|crdownload|download|!sync)", re.IGNORECASE)
ENDS = {b"\xff\xd8": b"\xff\xd9", b"\x89PNG": b"IEND", b"%PDF": b"%%EOF", b"PK": b"PK\5\6"}
TAIL_BYTES = 2**16


class Arrivals:
    def __init__(self, folders: Sequence[Path], skip: Collection[Path]) -> None:
        self._folders, self._skip = folders, skip
        self._seen: dict[Path, tuple[object, float]] = {}
        """Each file's state, and since when it has had that."""

        self._done: dict[Path, object] = {}

    def lots(self) -> Iterator[list[Source]]:
        while True:
            started = time.monotonic()
            sources = list_sources(self._folders, self._skip)
            ready = set(filter(self._is_ready, {source.path for source in sources}))
            rest = REST * (time.monotonic() - started)
            if ready:
                self._done |= {path: self._seen[path][0] for path in ready}
                yield [source for source in sources if source.path in ready]
            time.sleep(max(PAUSE_SECONDS, rest))

    def put_back(self, sources: Iterable[Source]) -> None:
        for source in sources:
            self._done.pop(source.path, None)

    def _is_ready(self, path: Path) -> bool:
        try:
            state = (status := path.stat()).st_size, status.st_mtime_ns
            if self._done.get(path) == state or ON_ITS_WAY.fullmatch(path.name):
                return False
            before, since = self._seen.get(path, (None, 0))
            if before != state:
                self._seen[path] = state, time.monotonic()
                return False
            return _has_its_end(path, status.st_size) or time.monotonic() - since > PATIENCE_SECONDS
        except OSError:  # it was moved away, or its writer holds it locked
            return False


def _has_its_end(path: Path, size: int) -> bool:
    """A stalled download has the same size at two looks too."""
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(max(0, size - TAIL_BYTES))
        tail = file.read()
    return bool(start.strip(b"\0")) and all(
        end in tail for first, end in ENDS.items() if start.startswith(first)
    )
