"""Finds fields in the pictures that the store keeps, to cut them out or to paint them over."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Box, Page, Template
from reader.arrays import Grey
from reader.sheets.entries import EMPTY, IMAGE, REVIEW
from reader.sheets.views import SheetPage
from reader.store import pages
from reader.store.database import Store
from reader.store.housekeeping import signatures_picture
from reader.store.sheet_pages import page_row

OVERHANG_MM = 1.8
"""Handwriting strays from its box. Rows stand about this far apart."""

KEPT_MARGIN_MM = 0.5
"""Around a field that is cut out or kept. More could show a neighbour's secret."""

COVER = 200
COVERED_SHARE = 0.7
"""Of a crop's pixels. JPEG ripples beside a box that was kept, and no paper is this even a grey."""

CROP_QUALITY, PAGE_QUALITY = 80, 40


def _decoded(jpeg: bytes) -> Grey:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))


def _encoded(picture: Grey, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def window(picture: Grey, page: Page, boxes: Sequence[Box], margin: float) -> tuple[slice, slice]:
    """The rows and columns around some boxes. The margin is in the template's pixels, as they are."""
    scale = picture.shape[1] / page.size[0]
    left, top = (max(0, round((min(box[axis] for box in boxes) - margin) * scale)) for axis in (0, 1))
    right, bottom = (
        round((max(box[axis] + box[axis + 2] for box in boxes) + margin) * scale) for axis in (0, 1)
    )
    return np.s_[top:bottom, left:right]


def boxes_of(page: Page, path: str) -> list[Box]:
    return [page.cells[position].box for position in page.fields[path]]


def cover_code(picture: Grey, page: Page, shade: int) -> None:
    """The QR code, and the line that spells its values out. The marks at that line's ends stay."""
    if page.code:
        marks = [window(picture, page, [mark.box], 0) for mark in page.marks]
        kept = [picture[mark].copy() for mark in marks]
        for box in (*page.varying, page.code):
            picture[window(picture, page, [box], page.code[2] / 20)] = shade
        for mark, pixels in zip(marks, kept, strict=True):
            picture[mark] = pixels


def picture_of(store: Store, sheet_page: SheetPage) -> bytes | None:
    """Once it is purged, one that is grey but for its signatures, or None."""
    shown = page_row(store, sheet_page.id).shown
    return pages.picture(store, shown) or signatures_picture(store, shown)


def cut_out(jpeg: bytes, template: Template, number: int, paths: Iterable[str]) -> dict[str, bytes]:
    """A JPEG of each of these fields, but for those that a purge has painted over."""
    picture, page = _decoded(jpeg), template.pages[number - 1]
    margin = KEPT_MARGIN_MM * template.dpi / 25.4
    crops = {path: picture[window(picture, page, boxes_of(page, path), margin)] for path in paths}
    return {path: _encoded(crop, CROP_QUALITY) for path, crop in crops.items() if not _is_covered(crop)}


def _is_covered(crop: Grey) -> bool:
    return bool(np.mean(np.abs(crop.astype(int) - COVER) <= 1) > COVERED_SHARE)


def only_fields(jpeg: bytes, template: Template, number: int, paths: Iterable[str]) -> bytes:
    """The page, with all else painted over."""
    picture, page = _decoded(jpeg), template.pages[number - 1]
    kept = np.full_like(picture, COVER)
    for path in paths:
        box = window(picture, page, boxes_of(page, path), KEPT_MARGIN_MM * template.dpi / 25.4)
        kept[box] = picture[box]
    return _encoded(kept, CROP_QUALITY)


def written_in(template: Template, sheet_page: SheetPage) -> list[str]:
    """The paths of the text and signature boxes that hold writing."""
    page, slots = template.pages[sheet_page.number - 1], template.spec.slots
    return [
        path
        for path, entry in sheet_page.entries.items()
        if entry.status != EMPTY
        and cell_kind(page.cells[page.fields[path][0]].kind).kept_as_picture
        and (entry.status in (IMAGE, REVIEW) or entry.why or any(slots[path].question.encode(entry.value)))
    ]


def painted_over(jpeg: bytes, template: Template, number: int, paths: Iterable[str]) -> bytes:
    picture, page = _decoded(jpeg), template.pages[number - 1]
    for path in paths:
        picture[window(picture, page, boxes_of(page, path), OVERHANG_MM * template.dpi / 25.4)] = COVER
        if template.spec.slots[path].question.given_at_printing:
            cover_code(picture, page, COVER)
    return _encoded(picture, PAGE_QUALITY)
