"""Keeps the chatter of C libraries and of starting processes from the user."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

CREATION_SECONDS = 0.1
"""Enough to create a process. Waiting until it has loaded its libraries takes seconds."""

_in_turn = threading.RLock()  # two threads would each restore what the other had silenced


@contextmanager
def quietly() -> Iterator[None]:
    """LiteRT, TensorFlow and libpng write to the error stream themselves, with no switch for it."""
    with _in_turn:
        sys.stderr.flush()
        kept = os.dup(2)
        try:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


def end_with_parent() -> None:
    """A worker whose parent is killed would otherwise stay for ever."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Ctrl+C waits for the block's end, and processes that start in it never hear it.

    Half started, each of them would print a traceback.
    """
    if sys.platform == "win32":
        with _handled_later(), _deaf_at_first():
            yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _handled_later() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = []
    before = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if heard:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _deaf_at_first() -> Iterator[None]:
    """On Windows a new process inherits deafness to Ctrl+C. Here it is brief, since the key is lost."""
    deafen = partial(ctypes.windll.kernel32.SetConsoleCtrlHandler, None)  # type: ignore[attr-defined]
    deafen(True)
    (timer := threading.Timer(CREATION_SECONDS, deafen, [False])).start()
    try:
        yield
    finally:
        timer.cancel()
        deafen(False)
