"""Flows a spec's fields onto pages. The drawing and the template both come from the result."""

from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from formkit.drawing.shapes import Drawing, Place
from formkit.errors import InputError, Problem, SpecError
from formkit.fields.nesting import TOO_WIDE
from formkit.layout.code_keys import key_pages, keys_of
from formkit.layout.fitting import TOO_LONG, best_flow
from formkit.layout.geometry import page_problems
from formkit.layout.page_frame import MARGIN, PageFrame
from formkit.layout.pagination import TOO_TALL, Band
from formkit.spec.model import Spec
from formkit.spec.schema import PAPERS
from formkit.template.model import AlignmentMark, Box, Cell, Page, Template, fingerprint_of
from formkit.template.page_code import mark_ids

DPI = 300
MAX_TRIED_VALUES, MAX_TRIED_WORDING = 1000, 30_000
"""Trying a larger form on every paper would keep its author waiting."""


class Region(NamedTuple):
    """Where a part of a field was put: its place in the spec, the page from 1, and a box in pixels."""

    source: str
    page: int
    box: Box


@dataclass(frozen=True)
class Layout:
    template: Template
    frame: PageFrame
    drawings: list[Drawing]
    """Each page as it is in every copy."""

    regions: list[Region]
    key_pages: list[Drawing]
    """The keys of long lists of codes, which are printed once, after the last copy."""


def lay_out(spec: Spec) -> Layout:
    """Raises a `SpecError` with all that does not fit, and with the paper on which it would."""
    if not spec.slots:
        raise SpecError([Problem("$.fields", "there is nothing to fill in. Add a question.")])
    try:
        spec, frame, pages = best_flow(spec)
    except SpecError as error:
        raise SpecError(_with_paper_advice(error.problems, spec)) from None
    sheets = [[(f"${band.source}", _on_sheet(spec, band)) for band in page] for page in pages]
    titled = [[("$.title", frame.masthead(number)), *page] for number, page in enumerate(sheets, 1)]
    if problems := [problem for page in titled for problem in page_problems(page, frame)]:
        raise SpecError(problems)

    bodies = [Drawing(*spec.paper, parts=[(sheet, 0, 0) for _, sheet in page]) for page in sheets]
    cells = [_page(body, frame) for body in bodies]
    fingerprint = fingerprint_of(spec, cells)
    drawings = []
    for index, body in enumerate(bodies):
        ids = mark_ids(fingerprint, index + 1, len(frame.mark_boxes))
        marks = (AlignmentMark(i, _pixels(box)) for i, box in zip(ids, frame.mark_boxes, strict=True))
        cells[index] = replace(cells[index], marks=tuple(marks))
        drawings.append(frame.fixed(fingerprint, index + 1, len(bodies), ids).add(body))
    regions = [
        Region(f"${band.source}", number, _pixels(_box_of(spec, band)))
        for number, page in enumerate(pages, 1)
        for band in page
    ]
    try:
        keys = key_pages(frame.spec, keys_of(frame.spec), fingerprint)
    except InputError as error:
        raise SpecError([Problem("$.fields", f"in a key of codes, {error}")]) from None
    template = Template(spec, fingerprint, DPI, tuple(cells), key_pages=len(keys))
    return Layout(template, frame, drawings, regions, keys)


def _on_sheet(spec: Spec, band: Band) -> Drawing:
    return Drawing(*spec.paper, spec.style.rtl).add(band.drawing, MARGIN + band.left, band.top)


def _box_of(spec: Spec, band: Band) -> Box:
    x = MARGIN + band.left
    return spec.paper[0] - x - band.width if spec.style.rtl else x, band.top, band.width, band.drawing.height


def _with_paper_advice(problems: list[Problem], spec: Spec) -> list[Problem]:
    misfits = [p for p in problems if any(word in p.message for word in (TOO_WIDE, TOO_TALL, TOO_LONG))]
    if misfits != problems or len(spec.slots) > MAX_TRIED_VALUES or spec.wording_length > MAX_TRIED_WORDING:
        return problems
    own = spec.data.get("paper", "A4")
    for paper in [own, *(name for name in ("A4", "A3") if prod(PAPERS[name]) > 1.1 * prod(PAPERS[own]))]:
        for orientation in ("portrait", "landscape"):
            try:
                best_flow(replace(spec, data={**spec.data, "paper": paper, "orientation": orientation}))
            except SpecError:
                continue
            advice = f' As it is, it fits with "paper": "{paper}", "orientation": "{orientation}".'
            return [Problem(problem.path, problem.message + advice) for problem in problems]
    return problems


def _pixels(box: Box) -> Box:
    x, y, width, height = box
    left, top, right, bottom = (round(round(mm, 6) * DPI / 25.4) for mm in (x, y, x + width, y + height))
    return left, top, right - left, bottom - top


def _page(body: Drawing, frame: PageFrame) -> Page:
    code = _pixels(frame.code_box)
    cells = [Cell(field.name, "code", code) for field in frame.spec.given_at_printing]
    cells += [
        Cell(
            place.field, place.kind, _pixels((x, y, place.width, place.height)), place.option, place.numerals
        )
        for place, x, y in body.shapes()
        if isinstance(place, Place)
    ]
    _, _, width, height = _pixels((0, 0, body.width, body.height))
    return Page(
        (int(width), int(height)), tuple(cells), code=code, stamped=tuple(map(_pixels, frame.stamped_boxes))
    )
