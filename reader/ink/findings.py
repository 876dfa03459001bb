"""A page's readings, as what is found in its ink changes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from formkit.errors import InputError
from formkit.readings import ALTERED, BLANK, NOT_A_DIGIT, Reading
from formkit.reasons import Reason, joined
from reader.alignment.find_page import Found
from reader.arrays import Array, Grey, Ink
from reader.ink import reasons
from reader.ink.places import Index, Places, Role, window
from reader.ink.shapes import shapes_at
from reader.recognition.crops import cut
from reader.recognition.digits import SYMBOLS, digit_reader
from reader.recognition.framing import DIGIT
from reader.recognition.reasons import OF_THE_PICTURE

FAINT, FAINT_OF_THE_PEN = 70, 0.4
"""Ink is faint below both: grey levels of darkness, and a share of the pen's."""

SURE = 0.8
"""The odds from which a reading explains the ink in its cell."""

GHOST, GHOSTLY, DARKEST_GHOST = 15, 0.012, 1.35
"""A page shows through if it darkens this share of the bare paper by so many grey levels; and how
uneven it is."""


@dataclass
class Findings:
    scan: Grey
    page: Found
    places: Places
    readings: list[Reading]
    darkness: Ink
    """Of the aligned picture, without its print."""

    pen: float
    """The usual darkness of the page's handwriting, in grey levels."""

    model: Path | None
    fills_boxes: bool = False
    """Whether this writer marks a box by filling it in."""

    @cached_property
    def printed(self) -> set[str]:
        """The fields whose values were printed on this copy."""
        runs, code = self.places.blank.print_runs, self.page.code
        batch = runs.batch_of(code.run, code.copy) if code and runs.preprinted else None
        return {path for path, value in batch.values.items() if value} if batch else set(runs.preprinted)

    @property
    def faint(self) -> float:
        """The darkness below which a cell's ink may not be this page's."""
        return min(FAINT, FAINT_OF_THE_PEN * self.pen)

    @cached_property
    def ghosts(self) -> float:
        """How dark another page shows through the bare paper between the cells, or 0 if none does."""
        levels = self.darkness.ravel()[self.places.bare_paper]
        pale = levels[(levels > GHOST) & (levels < self.faint)]
        return float(np.percentile(pale, 95)) if len(pale) > GHOSTLY * len(levels) else 0

    @cached_property
    def grain(self) -> float:
        """The darkness that bare paper hardly ever reaches by itself."""
        levels = self.darkness.ravel()[self.places.bare_paper]
        return 2 * float(np.percentile(levels, 90)) if len(levels) else 0

    def heed_if_faint(self, cell: Index) -> None:
        """Drops what is no darker than the page behind, and flags what is hardly darker."""
        if (darkest := self.darkest_in(cell)) < self.faint:
            if darkest <= self.ghosts * DARKEST_GHOST:
                self.read_as(cell, BLANK, afresh=True)
            elif self._filled[cell]:
                if self.ghosts:
                    self.read_as(cell, BLANK)
                self.flag([cell], reasons.FAINT, self.places.boxes[cell])

    def darkest_in(self, cell: Index, margin: float = 0) -> int:
        return int(self.darkness[window(self.places.boxes[cell], margin)].max(initial=0))

    @cached_property
    def _filled(self) -> Array:
        return np.array([reading.best != BLANK for reading in self.readings], bool)

    @cached_property
    def sure(self) -> Array:
        """Which ruled cells surely hold characters, other than a 1 that a line could pass for."""
        sure = np.zeros(len(self.readings), bool)
        for cell in np.flatnonzero(
            self._filled & self.places.ruled & np.isin(self.places.roles, (Role.BOXED, Role.OPEN))
        ):
            (symbol, chance), *_ = self.readings[cell].odds.items()
            sure[cell] = chance > SURE and symbol not in ("1", NOT_A_DIGIT) and not self.readings[cell].doubt
        return sure

    def filled(self, cells: Array | Index | slice = slice(None)) -> Array:
        """For each cell, whether something is read in it."""
        return self._filled[cells].copy()

    def shapes(self, extents: Array) -> Array:
        return shapes_at(self.scan, self.page.alignment, extents, self.places.mm)

    def read_as(self, cell: Index, symbol: str, *, afresh: bool = False) -> None:
        """`afresh` also drops the doubts that the recogniser had of the ink."""
        if self.readings[cell].best == ALTERED:  # print that is gone leaves no stroke
            return
        doubt, self._filled[cell] = self.readings[cell].doubt, symbol != BLANK
        self.readings[cell] = Reading({symbol: 1.0}, "" if afresh and doubt not in OF_THE_PICTURE else doubt)

    def flag(self, cells: Iterable[Index], reason: Reason, stroke: Array, **details: object) -> None:
        """`stroke` is the box around what a person should see."""
        left, top, right, bottom = (np.asarray(stroke) / self.places.blank.scale).round().astype(int).tolist()
        doubt = reason(**details, box=[left, top, right - left, bottom - top])
        for cell in cells:
            if not reason.within(earlier := self.readings[cell].doubt):
                self.readings[cell] = self.readings[cell]._replace(doubt=joined([earlier, doubt]))

    def value_of(self, cell: Index) -> str:
        """Of its field, as it is read now."""
        return (
            self.places.questions[cell].decode([self.readings[at] for at in self.places.fellows(cell)]).value
        )

    def value_without(self, cell: Index) -> str | None:
        """Of its field, were the cell empty. None if that could not be."""
        question = self.places.questions[cell]
        others = [
            Reading({BLANK if at == cell else self.readings[at].best: 1.0})
            for at in self.places.fellows(cell)
        ]
        decoded = question.decode(others)
        return None if decoded.doubt else decoded.value

    def proposal(self, cell: Index, text: str) -> dict[str, str]:
        """The details that propose a value for its field, if the field can hold it."""
        try:
            return {"value": self.places.questions[cell].typed(text)}
        except InputError:
            return {}

    def with_digit(self, cell: Index, stroke: Array) -> dict[str, str]:
        """The details that propose a number with the digit that stands before or after its boxes."""
        half, numerals = (
            self.places.sizes[cell] / 2,
            self.places.blank.page.cells[cell].numerals or ("latin",),
        )
        corners = (stroke[:2] + stroke[2:]) / 2 + half * np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]])
        crop = cut(self.scan, self.page.alignment.warp.locate(corners), DIGIT)
        reader = digit_reader(self.model if digit_reader(self.model).reads(numerals) else None)
        odds = reader.read(
            np.stack([crop, np.full_like(crop, 255)], axis=3), np.zeros(1, int), [numerals]
        ).odds
        digit, value = SYMBOLS[int(odds.argmax())], self.value_of(cell)
        if not digit.isdecimal():
            return {}
        return self.proposal(cell, digit + value if stroke[0] < self.places.boxes[cell, 0] else value + digit)
