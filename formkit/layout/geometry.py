"""Checks that a laid-out page can be printed, written on and read, whichever field types drew it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import shapely

from formkit.drawing.shapes import Drawing, Modules, Place, Shape, Stroke, TextLine
from formkit.errors import Problem
from formkit.fields import Slot
from formkit.layout.page_frame import MARGIN, PageFrame
from formkit.template.cell_kinds import cell_kinds

TOUCH = 0.05
"""Neighbouring boxes share an outline, which is no overlap."""

ASCENT, DESCENT = 0.7, 0.12


class _Item(NamedTuple):
    source: str
    shape: Shape
    bounds: tuple[float, float, float, float]

    def __str__(self) -> str:
        if isinstance(self.shape, TextLine):
            return f'the text "{self.shape.text}"'
        return f"a box of {self.shape.field}" if isinstance(self.shape, Place) else "a line or picture"


def _bounds(shape: Shape, x: float, y: float) -> tuple[float, float, float, float]:
    match shape:
        case TextLine(turned=True):
            return x - ASCENT * shape.size, y - shape.width * shape.size, x + DESCENT * shape.size, y
        case TextLine("."):
            return x, y - DESCENT * shape.size, x + shape.width * shape.size, y
        case TextLine():
            return x, y - ASCENT * shape.size, x + shape.width * shape.size, y + DESCENT * shape.size
        case Stroke():
            across, down = zip(*shape.points, strict=True)
            return x + min(across), y + min(down), x + max(across), y + max(down)
        case Modules():
            return x, y, x + shape.side, y + shape.side
    return x, y, x + shape.width, y + shape.height


def page_problems(sheets: Iterable[tuple[str, Drawing]], frame: PageFrame) -> Iterator[Problem]:
    """Each of `sheets` is as large as the paper, and holds what one place in the spec put on it."""
    items = [
        _Item(source, shape, _bounds(shape, x, y))
        for source, sheet in sheets
        for shape, x, y in sheet.shapes()
    ]
    worst: dict[tuple[str, str], Problem] = {}
    for check in (_too_small, _overlapping, _out_of_bounds):
        for problem in check(items, frame) if items else ():
            worst.setdefault((problem.path, check.__name__), problem)
    return iter(worst.values())


def _too_small(items: list[_Item], frame: PageFrame) -> Iterator[Problem]:
    smallest = {kind.name: kind.smallest for kind in cell_kinds()}
    for source, shape, _ in items:
        if isinstance(shape, Place):
            width, height = smallest.get(shape.kind, (1, 1))
            if shape.width < width - TOUCH or shape.height < height - TOUCH:
                own_size = shape.kind == "digit" and "box_width" in frame.spec.data
                yield Problem(
                    "$.box_width" if own_size else source,
                    f"a box of {shape.width:.1f} × {shape.height:.1f} mm is too small to use. "
                    f"Make it at least {width} × {height} mm.",
                )


def _overlapping(items: list[_Item], frame: PageFrame) -> Iterator[Problem]:
    items = [item for item in items if isinstance(item.shape, Place | TextLine)]
    boxes = shapely.box(*np.array([item.bounds for item in items]).reshape(-1, 4).T)
    for first, second in zip(*shapely.STRtree(boxes).query(boxes), strict=True):
        one, other = items[first].bounds, items[second].bounds
        depth = min(min(one[side + 2], other[side + 2]) - max(one[side], other[side]) for side in (0, 1))
        if (
            first < second
            and depth > TOUCH
            and not _is_lettering(items[first], items[second], frame.spec.slots)
        ):
            message = f"{items[second]} overlaps {items[first]} by {depth:.1f} mm. Move or shorten one."
            yield Problem(items[second].source, message)


def _is_lettering(box: _Item, text: _Item, slots: Mapping[str, Slot]) -> bool:
    """A bubble may hold its letter, and a row's cell its printed label."""
    return (
        isinstance(box.shape, Place)
        and (
            box.shape.kind == "mark"
            or bool(box.shape.field in slots and slots[box.shape.field].question.fixed)
        )
        and isinstance(text.shape, TextLine)
        and shapely.box(*box.bounds).covers(shapely.box(*text.bounds))
    )


def _out_of_bounds(items: list[_Item], frame: PageFrame) -> Iterator[Problem]:
    bounds = np.array([item.bounds for item in items])
    beyond = np.maximum(MARGIN - bounds[:, :2], bounds[:, 2:] - (np.array(frame.spec.paper) - MARGIN)).max(
        axis=1
    )
    for index in np.flatnonzero(beyond > TOUCH):
        message = f"{items[index]} reaches {beyond[index]:.1f} mm into the printer's margin. Move it inwards."
        yield Problem(items[index].source, message)
    marks = [shapely.box(x, y, x + w, y + h) for x, y, w, h in (*frame.mark_boxes, frame.code_box)]
    clearances = shapely.distance(shapely.box(*bounds.T), shapely.multipolygons(marks))
    for index in np.flatnonzero(clearances < frame.quiet_zone - TOUCH):
        yield Problem(
            items[index].source,
            f"{items[index]} is {clearances[index]:.1f} mm from an alignment mark or the QR code. "
            f"Leave {frame.quiet_zone} mm clear.",
        )
