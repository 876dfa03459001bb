"""Decodes the pages of a PDF as a viewer shows them."""

import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_float
from functools import cached_property
from io import BytesIO
from typing import IO

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reader.arrays import Grey
from reader.pages.images import ImageFile
from reader.pages.limits import MAX_PIXELS, UnreadableError
from reader.pages.reasons import PAGE_TOO_LARGE, PDF_DAMAGED, PDF_LOCKED

RENDERED_SIDES = (1754, 3508)
MASK = re.compile(rb"/S?Mask\s*[\d\[]")
PLAY = 2
"""Points by which an image may reach beyond its page or its clipping path."""

REFERENCE_DPI = 300
PAGES_PER_OPENING = 25  # PDFium keeps every stream that it has read until the document is closed


class PdfFile:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._pages_read = file, 0
        self._document = self._open()
        self.pages = len(self._document)

    def _open(self) -> pdfium.PdfDocument:
        try:
            return pdfium.PdfDocument(self._file)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise UnreadableError(PDF_LOCKED) from error
            raise UnreadableError(PDF_DAMAGED) from error

    @cached_property
    def _has_masks(self) -> bool:
        """PDFium does not tell whether an image has one, but an image's dictionary is never compressed."""
        self._file.seek(0)
        tail = b""
        while chunk := self._file.read(2**20):
            if b"Mask" in (tail := tail[-32:] + chunk) and MASK.search(tail):
                return True
        return False

    def views(self, index: int) -> Iterator[Grey]:
        """The page at a size that is quick to read, and then in more detail."""
        self._pages_read += 1
        if self._pages_read % PAGES_PER_OPENING == 0:
            self._document.close()
            self._document = self._open()
        with closing(self._document[index]) as page:
            jpeg = _sole_jpeg(page)
            if jpeg and self._has_masks:
                jpeg = None
            if jpeg:
                yield next(ImageFile(BytesIO(jpeg)).views(0))
            for side in RENDERED_SIDES[bool(jpeg) :]:
                yield render(page, side / max(page.get_size()))

    def upright(self, index: int) -> Grey:
        with closing(self._document[index]) as page:
            return render(page, min(REFERENCE_DPI / 72, 2 * RENDERED_SIDES[-1] / max(page.get_size())))

    def close(self) -> None:
        self._document.close()
        self._file.close()


def render(page: pdfium.PdfPage, scale: float) -> Grey:
    return np.array(page.render(scale, grayscale=True).to_numpy())


def _sole_jpeg(page: pdfium.PdfPage) -> bytes | None:
    """The page's JPEG, if that is all it shows. How it is turned does not matter to alignment."""
    shown = [
        item
        for item in page.get_objects()
        if item.type != raw.FPDF_PAGEOBJ_FORM
        and not (
            item.type == raw.FPDF_PAGEOBJ_TEXT
            and raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        )
    ]
    images = [item for item in shown if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if any(np.prod(image.get_px_size()) > MAX_PIXELS for image in images):
        raise UnreadableError(PAGE_TOO_LARGE(most=MAX_PIXELS // 10**6))
    if len(shown) != 1 or not images or images[0].level or raw.FPDFPage_GetAnnotCount(page):
        return None
    overhang = (np.array(images[0].get_bounds()) - page.get_bbox()) * (-1, -1, 1, 1)
    if (
        images[0].get_filters(skip_simple=True) != ["DCTDecode"]
        or overhang.max() > PLAY
        or _is_clipped(images[0])
    ):
        return None
    return bytes(images[0].get_data(decode_simple=True))


def _is_clipped(image: pdfium.PdfImage) -> bool:
    """Whether anything but a rectangle as large as the image limits what shows of it."""
    clip, bounds = raw.FPDFPageObj_GetClipPath(image), np.reshape(image.get_bounds(), (2, 2))
    x, y = c_float(), c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        points = []
        for at in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            points.append((x.value, y.value))
        before, beyond = np.array(points) < bounds[0] + PLAY, np.array(points) > bounds[1] - PLAY
        if not (before | beyond).all() or len(np.unique(beyond, axis=0)) < 4:
            return True
    return False
