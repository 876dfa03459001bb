"""What the layout offers a field, and what the field gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from formkit.drawing.shapes import Drawing
from formkit.drawing.style import Label

ROOMY_BOX = 7.8
USUAL_ROW = 9.0
TALLEST_DIGIT = 1.55
"""A digit box's height over its width. In a taller one people write thinner digits than the reader knows."""


class Words(NamedTuple):
    """What is printed about a field."""

    label: Label = ""
    before: Label = ""
    """When it applies."""

    hint: Label = ""
    after: Label = ""
    """Where to go next."""

    key: Label = ""
    """Which key has its codes."""


@dataclass(frozen=True)
class Room:
    """The space that a field is offered, and the box sizes of the page it is on. In millimetres."""

    width: float
    box_width: float = ROOMY_BOX
    in_table: bool = False
    words: Mapping[Any, Words] = field(default_factory=dict)
    """By field, for those whose words depend on the rest of the form."""

    keys: Mapping[Any, Callable[[float], list["Piece"]]] = field(default_factory=dict)
    """The keys of codes that follow a field, each for a given width."""

    dense: bool = False
    number_width: float = 0
    """Of the margin in which question numbers stand."""

    page_width: float = 0
    """On a page with several columns, the width across them all."""

    in_row: bool = False
    captioned: bool = True
    """False when the label is printed elsewhere."""

    row_height: float = 0
    """Of a ruled table's row, which boxes fill from rule to rule."""

    tallest_row: float = USUAL_ROW
    """For ruled tables that set no height of their own."""

    may_split: bool = False
    """Whether a table that is too wide may break its rows in two."""

    @property
    def tight(self) -> bool:
        return self.box_width < ROOMY_BOX

    @property
    def digit_box(self) -> tuple[float, float]:
        if 0 < self.row_height <= TALLEST_DIGIT * self.box_width:
            return self.box_width, self.row_height
        return self.box_width, round(self.box_width * (1.22 if self.tight else 1.26), 1)

    @property
    def mark_box(self) -> float:
        return 4.5 if self.dense else 5.0

    @property
    def gap(self) -> float:
        """Between one field and the next."""
        return 1.2 if self.dense else 3.2 if self.tight else 4.5


class Piece(NamedTuple):
    """A band of the page that is never split."""

    drawing: Drawing
    header: Drawing | None = None
    """Printed above the first piece that has it, and again after each page break."""

    joined: bool = False
    """No gap is left above it, as between a table's rows."""

    keep_with_next: bool = False
    new_page: bool = False
    source: str = ""
    """The field's place in the spec, which the layout fills in."""

    unbroken: bool = False
    """What is kept together with it must share one page, as the rows above a page total do."""

    opposite: "Piece | None" = None
    """Stands level with it on the facing page."""

    @property
    def width(self) -> float:
        own = max(self.drawing.width, self.header.width if self.header else 0)
        return max(own, self.opposite.width) if self.opposite else own
