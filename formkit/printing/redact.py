"""Takes pre-printed values out of a PDF that was built earlier, and leaves the rest of it as it is."""

from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium

from formkit.template.files import attached_template
from formkit.template.model import ATTACHMENT_NAME, Box, Run, Template


def redacted(pdf: Path, after: Template) -> bytes:
    """`after` is the PDF's own template, less the values that are to go."""
    before = attached_template(pdf)
    assert before is not None
    with pdfium.PdfDocument(pdf.read_bytes()) as document:
        if shown := _run_shown(document, before):
            (kept,) = (run for run in after.runs if run.id == shown.id)
            for old, new in zip(shown.batches, kept.batches, strict=True):
                gone = old.values.keys() - new.values.keys()
                for copy in old.numbers if gone else ():
                    first = (copy - shown.batches[0].first_copy) * len(before.pages)
                    for index in range(len(before.pages)):
                        with closing(document[first + index]) as page:
                            _erase(page, before, index, gone)
        for index in reversed(range(document.count_attachments())):
            document.del_attachment(index)
        document.new_attachment(ATTACHMENT_NAME).set_data(after.to_json())
        document.save(file := BytesIO())
    return file.getvalue()


def _run_shown(document: pdfium.PdfDocument, template: Template) -> Run | None:
    """A PDF of the first release carries other runs too. Its own is named under the copy number."""
    pages = len(document) - template.key_pages
    fitting = [r for r in template.runs if sum(b.copies for b in r.batches) * len(template.pages) == pages]
    if len(fitting) > 1:
        with closing(document[0]) as page, closing(page.get_textpage()) as text:
            words = text.get_text_range().split()
        fitting = [run for run in fitting if run.id in words] or fitting
    return fitting[-1] if fitting else None


def _erase(page: pdfium.PdfPage, template: Template, index: int, paths: set[str]) -> None:
    """A value in the QR code takes the code with it, and the line that spells it out."""
    layout, scale = template.pages[index], template.dpi / 72
    boxes = [cell.box for cell in layout.cells if cell.field in paths]
    coded = any(question.name in paths for question in template.spec.given_at_printing)
    others = [c.box for c in layout.cells if c.field not in paths and c.kind != "code"]
    for stamped in list(page.get_objects(max_depth=1))[1:]:  # the first is the blank page itself
        left, bottom, right, top = stamped.get_bounds()
        x, y = (left + right) / 2 * scale, (page.get_height() - (bottom + top) / 2) * scale
        if _within(x, y, boxes) or (coded and not _within(x, y, others)):
            page.remove_obj(stamped)
            stamped.close()
    page.gen_content()


def _within(x: float, y: float, boxes: Iterable[Box]) -> bool:
    return any(left <= x <= left + width and top <= y <= top + height for left, top, width, height in boxes)
