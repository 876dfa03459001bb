"""The one thread that talks to the store, so that requests take turns and share its caches."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from reader.store.database import Store

T = TypeVar("T")


class StoreThread:
    def __init__(self, folder: Path) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._store = self._thread.submit(Store, folder).result()
        self.do(lambda store: store.sync(every_change=True))

    def do(self, job: Callable[[Store], T]) -> T:
        return self._thread.submit(self._do, job).result()

    def _do(self, job: Callable[[Store], T]) -> T:
        self._store.notice_other_writers()
        return job(self._store)

    def close(self) -> None:
        self._thread.submit(self._store.close).result()
        self._thread.shutdown()
