"""What the designer needs of the reader. The command line hands it in, since formkit never imports it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeAlias
from wsgiref.types import WSGIApplication

import numpy as np
from numpy.typing import NDArray

from formkit.files import Json

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told what is being done, how many are done, and how many there are."""


class Reader(Protocol):
    """It is pickled, because `read`, `try_out` and `send` run in a process of their own."""

    def load_reference(self, path: Path) -> list[NDArray[np.uint8]]: ...

    def read(self, scans: Path, forms: Path, results: Path, progress: Progress) -> Json:
        """Returns what became of the pages."""

    def try_out(self, scans: Path, forms: Path, results: Path, progress: Progress) -> Json:
        """Like `read`, after simulating the scans."""

    def status(self, results: Path) -> Json | None:
        """How many sheets and doubts a results folder holds, or None if there is none."""

    def published(self, results: Path, name: str) -> Path:
        """A file of a results folder, brought up to date."""

    def export(self, results: Path, format: str, out: Path, options: Json) -> list[str]:
        """Returns what to tell the user."""

    def plan_send(self, results: Path, options: Json) -> Json:
        """Where it would go, and what. It connects to nothing."""

    def send(self, results: Path, options: Json, secret: str, progress: Progress) -> Json:
        """Returns what the server took and refused."""

    def review(self, results: Path, back: str) -> AbstractContextManager[WSGIApplication]: ...

    def serve(self, results: Path, forms: Path, place: Json) -> AbstractContextManager[str]:
        """`formkit serve`, at the host and port in `place` if it has them. Gives the host's page."""
