"""Keeps the chatter of C libraries from the user."""

import os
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
