"""All that formkit knows about a kind of cell, in one record. `reader.cell_kinds` has the built-in ones."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from typing import Any, Literal

from formkit.errors import InputError
from formkit.plugins import Registry
from formkit.readings import Reading


@dataclass(frozen=True)
class Framing:
    """How a cell is cut out for its recogniser. Reading and training share these figures."""

    side: int
    """The crop's height in pixels, whatever the size of the box."""

    context: float
    """The crop's height over the box's, so that ink which spills over the line is seen."""

    aspect: float = 1
    """The crop's width over its height. The margin around the box is as many pixels on every side."""

    @property
    def width(self) -> int:
        return round(self.side * self.aspect)

    @property
    def context_across(self) -> float:
        """The crop's width over the box's."""
        return self.width / (self.width - self.side + self.side / self.context)

    @property
    def inside(self) -> slice:
        """The rows of a crop that the box itself covers, and of a square one the columns too."""
        margin = round(self.side * (1 - 1 / self.context) / 2)
        return slice(margin, self.side - margin)

    @property
    def inside_across(self) -> slice:
        return slice(self.inside.start, self.width - self.inside.start)


@dataclass(frozen=True)
class CellKind:
    name: str
    """What a field type calls it, in `Place(name, width, height)`."""

    read: Callable[[Any], list[Reading]]
    """The recogniser: from a page's `Cells` of this kind to a reading of each."""

    symbols: tuple[str, ...] = ()
    """What a reading may be. Leave it empty if a cell may hold any text."""

    smallest: tuple[float, float] = (1, 1)
    """The least width and height that people can use, in millimetres."""

    framing: Framing | None = None
    """With one, `Cells.crops` has each cell at one size."""

    least_pixels: int = 0
    """The height of a box on the scan, below which it is flagged."""

    enough_pixels: int = 0
    """The height of a box on the scan, below which a finer view of the file is worth decoding."""

    editor: Literal["text", "boxes", "ticks"] = "text"
    """In review: the value is typed whole, or one of `keys` goes into each box, or boxes are ticked."""

    keys: tuple[str, ...] = ()
    """What a reviewer may say that one box holds, beside nothing."""

    write: Callable[[Any, Any, str], None] | None = None
    """The simulated pen: given a `Writer`, a `Spot` and a symbol. By default it writes digits or a scrawl."""

    by_hand: bool = True
    """Whether a pen fills it. Its ink then tells one paper from another, and its outline is checked."""

    may_be_blacked_out: bool = False
    """Otherwise a solid dark patch that reaches into the box is taken for something that covers it."""

    follows_rules: bool = False
    """Whether its recogniser finds the cell's rules on the scan, so that they may lie a little off."""

    kept_as_picture: bool = False
    """Whether exports hand on a picture of it."""


def _load(entry: EntryPoint) -> None:
    """An entry point names a module that registers its kinds, or just a recogniser under its kind."""
    if callable(named := entry.load()):
        register_kind(CellKind(entry.name, named))


_kinds = Registry[CellKind]("a kind of cell", "formkit.recognisers", _load)


def register_kind(kind: CellKind) -> None:
    _kinds.add(kind.name, kind)


def cell_kinds() -> list[CellKind]:
    return list(_kinds.all().values())


def cell_kind(name: str) -> CellKind:
    if (kind := _kinds.all().get(name)) is None:
        raise InputError(
            f'The form has cells of the kind "{name}". Install the plug-in that reads them, '
            "or give its file with --plugin FILE."
        )
    return kind
