"""Renders a numbered copy as it was printed, with the values that were printed in its boxes."""

from collections.abc import Collection
from contextlib import closing
from functools import lru_cache
from pathlib import Path

import cv2
import pypdfium2 as pdfium

from formkit.template.page_code import PageCode
from reader.alignment.blank_page import BlankPage
from reader.alignment.codes import code_anywhere
from reader.arrays import Grey
from reader.pages.pdfs import render

CODE_DPI = 150


@lru_cache(maxsize=4)
def _document(pdf: Path, modified: int) -> pdfium.PdfDocument:
    return pdfium.PdfDocument(pdf.read_bytes())  # in memory, so that the file stays free to replace


def _rendered(pdf: Path, index: int, scale: float) -> Grey:
    with closing(_document(pdf, pdf.stat().st_mtime_ns)[index]) as page:
        return render(page, scale)


@lru_cache(maxsize=256)
def _first_copies(blank: BlankPage) -> dict[str, tuple[Path, int]]:
    """By print run: its PDF, and the number of the copy that opens it."""
    pdfs = (blank.form.pdf, *blank.form.other_runs)
    codes = {pdf: code_anywhere(_rendered(pdf, 0, CODE_DPI / 72)) for pdf in pdfs}
    return {code.run: (pdf, code.copy) for pdf, code in codes.items() if code}


@lru_cache(maxsize=8)
def _as_printed(blank: BlankPage, run: str, copy: int) -> Grey:
    pdf, first = _first_copies(blank)[run]
    index = (copy - first) * len(blank.template.pages) + blank.number - 1
    return cv2.resize(_rendered(pdf, index, blank.scale * blank.template.dpi / 72), blank.size)


def page_as_printed(blank: BlankPage, code: PageCode | None) -> tuple[Grey, Collection[str]] | None:
    """A copy's page, as large as the aligned picture, and the paths of the values printed on the copy.

    None if it has none, or if the PDF of its run was not given.
    """
    runs = blank.print_runs
    batch = runs.batch_of(code.run, code.copy) if code and runs.preprinted else None
    if code is None or batch is None or code.run not in _first_copies(blank):
        return None
    return _as_printed(blank, code.run, batch.first_copy), batch.values.keys()
