"""Flows a spec's fields onto pages. The drawing and the template both come from the result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from formkit.drawing.shapes import Drawing, Place, Rect
from formkit.errors import InputError, Problem, SpecError
from formkit.fields import Piece, Room
from formkit.fields.base import ROOMY_BOX
from formkit.fields.nesting import TOO_WIDE, pieces_of
from formkit.layout.geometry import page_problems
from formkit.layout.page_frame import MARGIN, PageFrame
from formkit.layout.pagination import TOO_TALL, Band, end_of, paginate
from formkit.rules.skip_notes import skip_notes
from formkit.spec.model import Spec
from formkit.spec.schema import PAPERS
from formkit.template.model import AlignmentMark, Box, Cell, Page, Template, fingerprint_of
from formkit.template.page_code import mark_ids

DPI = 300
MAX_PAGES = 100
TIGHT_BOX, LAST_RESORT_BOX = 7.2, 6.4
MAX_TRIED_VALUES, MAX_TRIED_WORDING = 1000, 30_000
"""Trying a larger form on every paper would keep its author waiting."""

TOO_LONG = "too long"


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


class _Flow(NamedTuple):
    frame: PageFrame
    pages: list[list[Band]]


def lay_out(spec: Spec) -> Layout:
    """Raises a `SpecError` with all that does not fit, and with the paper on which it would."""
    if not spec.slots:
        raise SpecError([Problem("$.fields", "there is nothing to fill in. Add a question.")])
    try:
        frame, pages = _best_flow(spec)
    except SpecError as error:
        raise SpecError(_with_paper_advice(error.problems, spec)) from None
    sheets = [
        [(f"${band.source}", _on_sheet(spec, band.drawing, band.top)) for band in page] for page in pages
    ]
    masthead = ("$.title", _on_sheet(spec, frame.masthead, frame.code_box[1]))
    if problems := [problem for page in sheets for problem in page_problems([masthead, *page], frame)]:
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
        Region(f"${band.source}", number, _pixels((MARGIN, band.top, frame.width, band.drawing.height)))
        for number, page in enumerate(pages, 1)
        for band in page
    ]
    return Layout(Template(spec, fingerprint, DPI, tuple(cells)), frame, drawings, regions)


def _on_sheet(spec: Spec, drawing: Drawing, top: float) -> Drawing:
    return Drawing(*spec.paper, spec.style.rtl).add(drawing, MARGIN, top)


def _best_flow(spec: Spec) -> _Flow:
    """With roomy boxes; with tight ones if they save a page; with small ones only if nothing else fits."""
    if "box_width" in spec.data:
        return _flow(spec, spec.data["box_width"])
    flows: list[_Flow] = []
    for box_width in (ROOMY_BOX, TIGHT_BOX):
        if not flows or len(flows[0].pages) > 1:
            try:
                flows.append(_flow(spec, box_width))
            except SpecError:
                continue
    return min(flows, key=lambda flow: len(flow.pages)) if flows else _flow(spec, LAST_RESORT_BOX)


def _flow(spec: Spec, box_width: float) -> _Flow:
    room = Room(spec.paper[0] - 2 * MARGIN, box_width, skip_notes=skip_notes(spec))
    pieces, problems = [], []
    try:
        pieces = pieces_of(spec.children, room)
    except SpecError as error:
        problems = [problem.below("$") for problem in error.problems]
    frame = PageFrame(spec, frozenset(_answers(pieces)))
    try:
        top = frame.top
    except InputError as error:
        problems.insert(0, Problem("$.title", str(error)))
    if problems:
        raise SpecError(problems)
    pages = paginate(pieces, top, frame.bottom, room.gap)
    if len(pages) > (most := int(min(spec.data.get("max_pages", MAX_PAGES), MAX_PAGES))):
        over = [band for page in pages[most:] for band in page]
        excess = sum(end_of(page) - top for page in pages[most:])
        message = (
            f"the form is {TOO_LONG} for {most} page(s): {excess:.0f} mm run over, "
            f"from ${over[0].source} on. Take out that much, or make several forms."
        )
        raise SpecError([Problem("$.fields", message)])
    return _Flow(frame, pages)


def _answers(pieces: list[Piece]) -> Iterator[str]:
    """The ways in which the form is filled in."""
    for piece in {piece.source: piece for piece in reversed(pieces)}.values():
        oval = False
        for shape, _, _ in piece.drawing.shapes():
            if isinstance(shape, Rect):
                oval = shape.oval
            elif isinstance(shape, Place):
                yield "bubble" if oval else shape.kind


def _with_paper_advice(problems: list[Problem], spec: Spec) -> list[Problem]:
    misfits = [p for p in problems if any(word in p.message for word in (TOO_WIDE, TOO_TALL, TOO_LONG))]
    if misfits != problems or len(spec.slots) > MAX_TRIED_VALUES or spec.wording_length > MAX_TRIED_WORDING:
        return problems
    own = spec.data.get("paper", "A4")
    for paper in [own, *(name for name in ("A4", "A3") if prod(PAPERS[name]) > 1.1 * prod(PAPERS[own]))]:
        for orientation in ("portrait", "landscape"):
            try:
                _best_flow(replace(spec, data={**spec.data, "paper": paper, "orientation": orientation}))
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
    return Page((int(width), int(height)), tuple(cells), code=code)
