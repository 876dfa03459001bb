"""Keeps the chatter of C libraries and of starting processes from the user."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_in_turn = RLock()  # two threads would each restore what the other had silenced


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


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Processes that start in the block never hear Ctrl+C. Half started, each would print a traceback."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
