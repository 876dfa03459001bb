"""Keeps the tables of a results folder up to date while people review, without slowing them."""

import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from formkit.errors import InputError
from formkit.reasons import Reason
from reader.review.lanes import Lane
from reader.store.database import Store

PAUSE_SECONDS = 3
REST = 4
"""After writing, it rests this many times as long, so that a large folder does not hog the computer."""

NICENESS = 10
HELD_OPEN = Reason("held_open", "Close {files} in Excel to bring it up to date. Your decisions are saved.")
NOT_WRITTEN = Reason("not_written", "The tables could not be written. Your decisions are saved. {error}")


class Publisher:
    def __init__(self, folder: Path, plugins: Sequence[Path]) -> None:
        self._lane = Lane(folder, plugins, apart=True)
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
        self._lane.close()

    def _run(self) -> None:
        rest = 0.0
        while self._stale.wait() and not self._closing.wait(PAUSE_SECONDS + rest):
            self._stale.clear()
            started = time.monotonic()
            try:
                self.trouble = self._lane.do(_publish)
            except (InputError, OSError) as error:
                self.trouble = NOT_WRITTEN(error=str(error))
            except Exception as error:  # its message may quote a value, and review must go on
                self.trouble = NOT_WRITTEN(error=type(error).__name__)
            rest = REST * (time.monotonic() - started)
            if self.trouble or self._closing.is_set():
                self._stale.set()


def _publish(store: Store) -> str:
    from reader.publish import HeldOpenError, publish

    if hasattr(os, "nice"):
        os.nice(max(0, NICENESS - os.nice(0)))
    store.sync(every_change=False)
    try:
        publish(store)
    except HeldOpenError as error:
        return HELD_OPEN(files=", ".join(error.names))
    return ""
