"""The cells of one kind on one aligned page: what a recogniser is given."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from formkit.template.model import Cell
from formkit.template.page_code import PageCode
from reader.alignment.refine import Alignment
from reader.arrays import Array, Grey
from reader.recognition.crops import cut, framing_of, printed_crops, with_guides_as_printed


@dataclass(frozen=True)
class Cells:
    kind: str
    scan: Grey
    alignment: Alignment
    code: PageCode | None
    model: Path | None
    """The user's own digit model."""

    @property
    def positions(self) -> list[int]:
        """Where these cells stand among all of the page's."""
        return self.alignment.blank.positions[self.kind]

    @cached_property
    def cells(self) -> list[Cell]:
        return [self.alignment.blank.page.cells[position] for position in self.positions]

    @cached_property
    def corners(self) -> Array:
        """N x 4 x 2: where the cells lie on the scan."""
        return self.alignment.cell_corners[self.positions]

    @cached_property
    def crops(self) -> Grey:
        """N x side x width, for the kinds that have a framing."""
        return cut(self.scan, self.corners, framing_of(self.kind))

    @cached_property
    def pairs(self) -> Grey:
        """Each crop and the blank's, as two channels."""
        blank, crops = self.alignment.blank, self.crops
        if blank.template.adopted and self.kind != "mark":
            crops = with_guides_as_printed(crops, blank, self.kind)
        both = [crops, printed_crops(blank, self.kind)]
        return np.reshape(cv2.merge([c.reshape(len(c), -1) for c in both]), (*self.crops.shape, 2))

    def windows(self, margin: int = 0) -> list[tuple[slice, slice]]:
        """The rows and columns of each cell in the aligned picture, and in the blank's."""
        corners = (self.alignment.blank.cell_corners[self.positions] + 0.5).round().astype(int)
        starts, ends = np.maximum(corners[:, 0] - margin, 0).tolist(), (corners[:, 2] + margin).tolist()
        return [
            np.s_[top:bottom, left:right] for (left, top), (right, bottom) in zip(starts, ends, strict=True)
        ]
