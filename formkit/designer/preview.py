"""Draws a spec as its real PDF. A faulty field is replaced by a note, so that the rest can still be seen."""

import re
from collections.abc import Iterator
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from formkit.checker import FIELD_PATH, parse_spec
from formkit.errors import Problem, SpecError
from formkit.fields.nesting import walk
from formkit.files import Json
from formkit.layout.flow import Layout, Region, lay_out
from formkit.printing.build import page_code
from formkit.printing.pdf import drawn_pdf
from formkit.template.model import Box

ATTEMPTS = 5
PLACEHOLDER = "This field has a mistake."
ABOUT_OTHER_FIELDS = {
    *("relevant", "required", "constraint", "total_of", "totals", "page_totals"),
    *("list", "list_column", "list_match"),
}


class Preview(NamedTuple):
    problems: list[Problem]
    layout: Layout | None


def preview_of(data: Json, folder: Path) -> Preview:
    shown, problems = deepcopy(data), None
    # A page needs one value. One that travels in the QR code takes no room.
    stand_in = {"type": "qr", "name": "formkit_preview", "label": ""}
    if not data["fields"]:
        shown["fields"].append(stand_in)
    for _ in range(ATTEMPTS):
        try:
            return Preview(problems or [], lay_out(parse_spec(shown, folder)))
        except SpecError as error:
            if problems is None:
                problems = error.problems
                _drop_rules(shown)
            _mend(shown, error.problems)
            if any(problem.path == "$.fields" for problem in error.problems):
                shown.pop("max_pages", None)
                shown["fields"] += [] if stand_in in shown["fields"] else [stand_in]
    return Preview(problems or [], None)


def _drop_rules(field: Json) -> None:
    for key in (*ABOUT_OTHER_FIELDS, "rules", "indicators", "calculations"):
        field.pop(key, None)
    for inner in (*field.get("fields", ()), *field.get("columns", ())):
        _drop_rules(inner)


def _mend(data: Json, problems: list[Problem]) -> None:
    for number, problem in enumerate(sorted(problems, key=lambda problem: -len(problem.path))):
        found = FIELD_PATH.match(problem.path)
        key = re.split(r"[.\[]", problem.path[found.end() if found else 1 :].lstrip("."))[0]
        if not found:
            if key != "fields":
                data.pop(key, None)
                data.setdefault("id", "form")
        elif key not in ABOUT_OTHER_FIELDS:
            siblings: list[Any] = [data]
            index, holder = 0, ""
            for holder, digits in re.findall(r"(\w+)\[(\d+)\]", found[0]):
                siblings, index = siblings[index].get(holder, [{}] * (int(digits) + 1)), int(digits)
            column = {"type": "checkbox", "name": f"mistake_{number}_{index}", "label": "?"}
            siblings[index] = column if holder == "columns" else {"type": "note", "label": PLACEHOLDER}


def pdf_of(layout: Layout) -> bytes:
    """Never handed out: its copy number belongs to no print run."""
    pages = range(1, len(layout.drawings) + 1)
    stamps = (layout.frame.stamp(page_code(layout.template, page, "sample", 1, {})) for page in pages)
    return drawn_pdf(layout.template, layout.drawings, stamps, layout.key_pages)


def page_pixels(pdf: bytes, index: int, width: int) -> NDArray[np.uint8]:
    with closing(pdfium.PdfDocument(pdf)) as document, closing(document[index]) as page:
        return np.array(page.render(width / page.get_width(), grayscale=True).to_numpy())


def page_picture(pdf: bytes, index: int, width: int) -> bytes:
    return png(page_pixels(pdf, index, width))


def png(pixels: NDArray[np.uint8]) -> bytes:
    return cv2.imencode(".png", pixels)[1].tobytes()


def regions_of(layout: Layout) -> list[Region]:
    """Where to click for each field. A column, or a field in a row, comes after the band that it is in."""
    bands = _merged(iter(layout.regions))
    banded = {band.source for band in bands}
    spec = layout.template.spec
    owners = {
        slot.question: path
        for path, field in walk(spec.children)
        if path not in banded and not field.children()
        for slot in field.slots()
    }
    cells = (
        Region(owner, number, cell.box)
        for number, page in enumerate(layout.template.pages, 1)
        for cell in page.cells
        if (owner := owners.get(spec.slots[cell.field].question))
    )
    inner = []
    for source, page, (x, y, width, height) in _merged(cells):
        outer = (band.box for band in bands if band.page == page and source.startswith(f"{band.source}."))
        _, y, _, height = min(outer, key=lambda box: abs(box[1] - y), default=(x, y, width, height))
        inner.append(Region(source, page, (x, y, width, height)))
    return bands + inner


def _merged(regions: Iterator[Region]) -> list[Region]:
    boxes: dict[tuple[str, int], list[Box]] = {}
    for source, page, box in regions:
        boxes.setdefault((source, page), []).append(box)
    return [Region(source, page, _around(group)) for (source, page), group in boxes.items()]


def _around(boxes: list[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return left, top, max(x + w for x, _, w, _ in boxes) - left, max(y + h for _, y, _, h in boxes) - top
