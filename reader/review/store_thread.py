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
        self._outside_changes = 0
        self._forms: list[str] = []
        # A person's work should outlast a power cut.
        self._thread.submit(self._store.run, "PRAGMA synchronous = FULL").result()

    def do(self, job: Callable[[Store], T]) -> T:
        return self._thread.submit(self._do, job).result()

    def _do(self, job: Callable[[Store], T]) -> T:
        store = self._store
        if (changes := store.one("PRAGMA data_version")) != self._outside_changes:
            self._outside_changes = changes
            # `formkit read` may have brought a reworded form, or more print runs.
            if (forms := [row[0] for row in store.rows("SELECT template FROM forms")]) != self._forms:
                self._forms = forms
                store.forget_templates()
        return job(store)

    def close(self) -> None:
        self._thread.submit(self._store.db.close).result()
        self._thread.shutdown()
