"""A lane does jobs on the store one after the other, so that they take turns and share its caches."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from formkit.errors import InputError
from formkit.plugins import load_plugin
from reader.quiet import ctrl_c_held, end_with_parent
from reader.store.database import Store

T = TypeVar("T")
_own = threading.local()


class LaneBrokeError(InputError):
    """The lane's process ended in the middle of a job. The next job gets a new one."""


class Lane:
    """With `apart` it is a process, since a busy thread slows all others. Its jobs must then be picklable."""

    def __init__(self, folder: Path, plugins: Sequence[Path] = (), *, apart: bool = False) -> None:
        self._folder, self._plugins, self._apart = folder, plugins, apart
        self._renewing = threading.Lock()
        self._executor = self._new_executor()

    def _new_executor(self) -> Executor:
        if not self._apart:
            return ThreadPoolExecutor(1)
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (self._plugins,))

    def do(self, job: Callable[..., T], *arguments: Any) -> T:
        """Calls `job(store, *arguments)`."""
        executor = self._executor
        try:
            with ctrl_c_held() if self._apart else nullcontext():  # the first job starts the process
                done = executor.submit(_run, self._folder, job, *arguments)
            return done.result()
        except BrokenExecutor as error:
            with self._renewing:
                if self._executor is executor:
                    self._executor = self._new_executor()
            raise LaneBrokeError("formkit could not finish this. Try again.") from error

    def close(self) -> None:
        if not self._apart:
            with suppress(RuntimeError):  # Python is ending, and takes no more jobs
                self._executor.submit(_close).result()
        self._executor.shutdown()


def _start(plugins: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    for plugin in plugins:
        load_plugin(plugin)


def _run(folder: Path, job: Callable[..., T], *arguments: Any) -> T:
    if not hasattr(_own, "store"):
        _own.store = Store(folder)
        _own.store.sync(every_change=True)
    _own.store.notice_other_writers()
    return job(_own.store, *arguments)


def _close() -> None:
    if hasattr(_own, "store"):
        _own.store.close()
