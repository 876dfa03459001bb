"""The names that a plug-in needs to add a kind of cell."""

from collections.abc import Callable

from formkit.readings import Reading
from formkit.template.cell_kinds import CellKind, Framing, register_kind
from reader.recognition.cells import Cells

__all__ = ["CellKind", "Cells", "Framing", "register_kind", "register_recogniser"]


def register_recogniser(kind: str, recogniser: Callable[[Cells], list[Reading]]) -> None:
    """Add a kind of cell that needs nothing but its recogniser."""
    register_kind(CellKind(kind, recogniser))
