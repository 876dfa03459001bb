"""Keeps the tables of a results folder up to date while people review, without slowing them."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from formkit.errors import InputError
from formkit.plugins import load_plugin
from reader.store.database import Store

PAUSE_SECONDS = 3
REST = 4
"""After writing, it rests this many times as long, so that a large folder does not hog the computer."""


class Publisher:
    """The work is done by another process, since a thread would hold up every answer."""

    def __init__(self, folder: Path, plugins: Sequence[Path]) -> None:
        self._folder, self._plugins = folder, plugins
        self._stale, self._closing = threading.Event(), threading.Event()
        self.trouble = ""
        """Why the tables could not be written the last time."""

        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def notice_change(self) -> None:
        self._stale.set()

    def close(self) -> None:
        """Waits for work that has begun, since a file that it left half done would be written whole."""
        self._closing.set()
        self._stale.set()
        self._thread.join()

    def _run(self) -> None:
        rest = 0.0
        while self._stale.wait() and not self._closing.wait(PAUSE_SECONDS + rest):
            self._stale.clear()
            started = time.monotonic()
            self.trouble = self._publish_apart()
            rest = REST * (time.monotonic() - started)
            if self.trouble or self._closing.is_set():
                self._stale.set()

    def _publish_apart(self) -> str:
        context = multiprocessing.get_context("spawn")
        hearing, telling = context.Pipe(duplex=False)
        process = context.Process(target=_publish, args=(self._folder, self._plugins, telling), daemon=True)
        with telling:
            process.start()
        try:
            return str(hearing.recv())
        except (EOFError, OSError):
            return "The tables could not be written. Your decisions are saved."
        finally:
            hearing.close()
            process.join()


def _publish(folder: Path, plugins: Sequence[Path], telling: Connection) -> None:
    from reader.publish import HeldOpenError, publish

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    trouble = ""
    try:
        for plugin in plugins:
            load_plugin(plugin)
        with Store(folder) as store:
            publish(store)
    except HeldOpenError as error:
        trouble = f"Close {', '.join(error.names)} in Excel to bring it up to date. Your decisions are saved."
    except (InputError, OSError) as error:
        trouble = f"The tables could not be written. Your decisions are saved. {error}"
    with suppress(BrokenPipeError):  # the server was killed meanwhile
        telling.send(trouble)
