"""Reads pages on all cores, in order, and outlives a worker that crashes."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias, TypeVar

from threadpoolctl import threadpool_limits

from formkit.errors import InputError
from formkit.plugins import load_plugin, loaded_plugins
from formkit.template.files import Form
from reader.outcomes import Scan, Unread
from reader.pages.limits import UnreadableError
from reader.pages.reasons import READER_BROKE, READER_CRASHED
from reader.pages.sources import Source
from reader.quiet import ctrl_c_held, end_with_parent

Tag = TypeVar("Tag")
Outcome: TypeAlias = list[Scan | Unread]
"""One for each paper that a picture shows."""

PAGES_AHEAD = 4
"""For each worker. More would only hold finished pages in memory."""


class Job(NamedTuple):
    source: Source
    page_index: int


class Worker:
    """Reads pages in this process."""

    def __init__(self, forms: Sequence[Form], model: Path | None) -> None:
        # Imported here, so that a process which only hands out pages never loads OpenCV.
        import cv2

        from reader.pages.documents import Opener
        from reader.pipeline.read_page import PageReader
        from reader.pipeline.read_picture import read_picture

        cv2.setNumThreads(1)
        self._read = partial(read_picture, PageReader(forms, model))
        self._opener = Opener()

    def read(self, job: Job) -> Outcome:
        try:
            return self._read(self._opener.views(*job))
        except UnreadableError as error:
            return [Unread("failed", str(error))]
        except (InputError, ImportError):
            raise
        except Exception as error:  # one odd page must not cost the rest of the stack
            return [Unread("failed", READER_BROKE(error=f"{type(error).__name__}: {error}"))]

    def close(self) -> None:
        self._opener.close()


_worker: Callable[[], Worker]
"""Made at the first page, since only then does a fault of the installation reach the parent."""


def _start_worker(plugins: Sequence[Path], forms: Sequence[Form], model: Path | None) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    for plugin in plugins:
        load_plugin(plugin)

    @cache
    def started() -> Worker:
        worker = Worker(forms, model)
        threadpool_limits(1)
        return worker

    _worker = started


def _read_in_worker(job: Job | None) -> Outcome:
    """No job only asks whether the worker is there."""
    return _worker().read(job) if job else []


class Workers:
    def __init__(self, count: int, forms: Sequence[Form], model: Path | None) -> None:
        self._count, self._forms, self._model = count, forms, model
        self._pool: ProcessPoolExecutor | None = None
        self._worker: Worker | None = None

    def __enter__(self) -> Self:
        # On matrices as small as ours, NumPy's threads only wait for each other, at several times the cost.
        self._limits = threadpool_limits(1)
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.restore_original_limits()
        self._stop_pool()
        if self._worker:
            self._worker.close()

    def _stop_pool(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None

    def _submit(self, job: Job | None) -> Future[Outcome]:
        if self._pool is None:
            arguments = (loaded_plugins(), self._forms, self._model)
            self._pool = ProcessPoolExecutor(
                self._count, multiprocessing.get_context("spawn"), _start_worker, arguments
            )
        try:
            with ctrl_c_held():
                return self._pool.submit(_read_in_worker, job)
        except BrokenProcessPool as error:
            broken: Future[Outcome] = Future()
            broken.set_exception(error)
            return broken

    def read(self, work: Iterable[tuple[Tag, Job | None]]) -> Iterator[tuple[Tag, Outcome | None]]:
        """Each tag with its job's outcome, in the order given."""
        if self._count == 1:
            for tag, job in work:
                if job and not self._worker:
                    self._worker = Worker(self._forms, self._model)
                yield tag, self._worker.read(job) if job and self._worker else None
            return
        waiting: deque[tuple[Tag, Job | None, Future[Outcome] | None]] = deque()
        for tag, job in work:
            waiting.append((tag, job, self._submit(job) if job else None))
            if len(waiting) > PAGES_AHEAD * self._count:
                yield self._first_of(waiting)
        while waiting:
            yield self._first_of(waiting)

    def _first_of(
        self, waiting: deque[tuple[Tag, Job | None, Future[Outcome] | None]]
    ) -> tuple[Tag, Outcome | None]:
        tag, job, future = waiting.popleft()
        if job is None or future is None:
            return tag, None
        with suppress(BrokenProcessPool):
            return tag, future.result()
        # Any page in flight may have been the cause, so this one gets a try on its own.
        self._stop_pool()
        if self._submit(None).exception():
            raise InputError(
                "The processes that read pages cannot start. Use --jobs 1 or, in a Python script, "
                'call formkit under `if __name__ == "__main__":`.'
            )
        try:
            outcome = self._submit(job).result()
        except BrokenProcessPool:
            self._stop_pool()
            outcome = [Unread("failed", READER_CRASHED)]
        for _ in range(len(waiting)):
            other, again, _ = waiting.popleft()
            waiting.append((other, again, self._submit(again) if again else None))
        return tag, outcome
