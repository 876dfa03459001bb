"""A page of a form as it was printed, prepared once for all the scans that are compared with it."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

import cv2
import numpy as np
import pypdfium2 as pdfium

from formkit.template.files import Form
from formkit.template.model import Box
from formkit.template.print_runs import PrintRuns
from reader.arrays import Array, Grey
from reader.pages.lighting import evened
from reader.pages.pdfs import render

PICTURE_DPI = 110
SMALLEST_BOX = 13
"""Pixels that the smallest box keeps in the picture."""


class BlankPage:
    """All positions here are in pixels of the *picture*: the aligned page that the store keeps."""

    def __init__(self, form: Form, number: int) -> None:
        self.form, self.template, self.number = form, form.template, number
        self.page = form.template.pages[number - 1]
        smallest = min((min(cell.box[2:]) for cell in self.page.cells), default=np.inf)
        self.scale: float = min(1, max(PICTURE_DPI / form.template.dpi, SMALLEST_BOX / smallest))
        self.size = (round(self.page.size[0] * self.scale), round(self.page.size[1] * self.scale))

    def corners(self, boxes: object) -> Array:
        """N x 4 x 2: the corners of template boxes, clockwise from the top left."""
        x, y, width, height = np.array(boxes, np.float32).reshape(-1, 4).T
        corners = np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        return np.asarray(corners.transpose(2, 0, 1) * (np.array(self.size) / self.page.size) - 0.5)

    @cached_property
    def cell_corners(self) -> Array:
        return self.corners([cell.box for cell in self.page.cells])

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where the cells of each kind stand among the page's."""
        positions: dict[str, list[int]] = {}
        for position, cell in enumerate(self.page.cells):
            positions.setdefault(cell.kind, []).append(position)
        return positions

    @cached_property
    def fine(self) -> Grey:
        """The blank at about 150 dpi, or finer for small boxes, without what differs by copy."""
        with pdfium.PdfDocument(self.form.pdf) as document, closing(document[self.number - 1]) as page:
            grey = render(page, self.template.dpi / 72)
        for box, margin in self.varying():
            x, y, width, height = map(int, box)
            grey[y - margin : y + height + margin, x - margin : x + width + margin] = 255
        scale = min(1, self.scale * 150 / PICTURE_DPI)
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return evened(grey) if self.template.adopted else grey

    def varying(self) -> Iterator[tuple[Box, int]]:
        """The boxes whose print differs from copy to copy, each with the margin to wipe around it."""
        if self.page.code:
            yield self.page.code, 2
        yield from ((box, round(box[3] / 8)) for box in self.page.varying)
        yield from ((cell.box, -3) for cell in self.page.cells if cell.field in self.print_runs.preprinted)

    @cached_property
    def print_runs(self) -> PrintRuns:
        return PrintRuns(self.template)

    @cached_property
    def picture(self) -> Grey:
        return cv2.resize(self.fine, self.size, interpolation=cv2.INTER_AREA)

    @cached_property
    def near_print(self) -> Grey:
        """255 on the picture's print and just beside it."""
        darkness = cv2.morphologyEx(self.picture, cv2.MORPH_BLACKHAT, np.ones((41, 41), np.uint8))
        return cv2.dilate((darkness > 20) * np.uint8(255), np.ones((5, 5), np.uint8))
