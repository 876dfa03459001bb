"""What a field looks like on paper. Lengths are millimetres, with y downwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

BOX_LINE = 0.25
RULE_LINE = 0.12


@dataclass(frozen=True)
class Rect:
    """A rectangle or an oval. `line` is the outline's width, and `fill` a grey: 0 black, 1 white."""

    width: float
    height: float
    line: float = BOX_LINE
    fill: float | None = None
    oval: bool = False


@dataclass(frozen=True)
class Stroke:
    points: tuple[tuple[float, float], ...]
    line: float = RULE_LINE
    grey: float = 0


class Glyph(NamedTuple):
    font: str
    weight: int
    number: int
    x: float
    y: float


@dataclass(frozen=True)
class TextLine:
    """Shaped text, from its baseline's left end. Glyph positions and the width are in ems."""

    text: str
    glyphs: tuple[Glyph, ...]
    width: float
    size: float
    grey: float = 0
    turned: bool = False
    """It runs up the page."""


@dataclass(frozen=True)
class Modules:
    """A square of black and white modules: a QR code or an alignment mark."""

    rows: tuple[tuple[bool, ...], ...]
    side: float


@dataclass(frozen=True)
class Picture:
    path: str
    width: float
    height: float


@dataclass(frozen=True)
class Place:
    """A box that the reader looks into. Its `kind` is digit, mark, code or image."""

    kind: str
    width: float
    height: float
    option: str | None = None
    numerals: tuple[str, ...] = ()
    field: str = ""


Shape: TypeAlias = Rect | Stroke | TextLine | Modules | Picture | Place
Align: TypeAlias = Literal["start", "centre", "end"]


@dataclass
class Drawing:
    """Shapes and smaller drawings in a rectangle. With `rtl`, x counts from the right edge."""

    width: float
    height: float
    rtl: bool = False
    parts: list[tuple["Shape | Drawing", float, float]] = field(default_factory=list)

    def add(self, part: "Shape | Drawing", x: float = 0, y: float = 0) -> "Drawing":
        self.parts.append((part, x, y))
        return self

    def add_box(self, place: Place, x: float = 0, y: float = 0, *, oval: bool = False) -> "Drawing":
        """A printed outline and the cell that it bounds, so that the two cannot disagree."""
        return self.add(Rect(place.width, place.height, oval=oval), x, y).add(place, x, y)

    def add_within(
        self, part: "Drawing", x: float, y: float, width: float, height: float, align: Align = "centre"
    ) -> "Drawing":
        """Add a drawing halfway down a rectangle."""
        share = {"start": 0, "centre": 0.5, "end": 1}[align]
        return self.add(part, x + (width - part.width) * share, y + (height - part.height) / 2)

    def shapes(self, left: float = 0, top: float = 0) -> Iterator[tuple[Shape, float, float]]:
        for part, x, y in self.parts:
            if self.rtl and isinstance(part, Drawing | Rect | Picture | Place):
                x = self.width - x - part.width
            elif self.rtl and isinstance(part, Stroke):
                part = replace(part, points=tuple((-px, py) for px, py in part.points))
                x = self.width - x
            if isinstance(part, Drawing):
                yield from part.shapes(left + x, top + y)
            else:
                yield part, left + x, top + y

    def named(self, path: str) -> "Drawing":
        """A copy whose cells belong to the field at `path`."""
        shapes = self.shapes()
        return Drawing(
            self.width,
            self.height,
            parts=[(replace(s, field=path) if isinstance(s, Place) else s, x, y) for s, x, y in shapes],
        )


def centred(part: Drawing, width: float) -> Drawing:
    return Drawing(width, part.height).add_within(part, 0, 0, width, part.height)


def turned(part: Drawing) -> Drawing:
    """Text, lines and outlines, turned a quarter so that they read upwards."""
    whole = Drawing(part.height, part.width)
    for shape, x, y in part.shapes():
        match shape:
            case TextLine():
                whole.add(replace(shape, turned=True), y, part.width - x)
            case Stroke():
                whole.add(
                    replace(shape, points=tuple((py, -px) for px, py in shape.points)), y, part.width - x
                )
            case Rect():
                whole.add(
                    replace(shape, width=shape.height, height=shape.width), y, part.width - x - shape.width
                )
    return whole


def even_spans(heights: list[float], count: int) -> list[slice]:
    """At most `count` runs of the heights, of which the tallest is as low as can be, to a millimetre."""
    limit = max(sum(heights) / count, *heights) + 1e-6
    while True:
        starts, used = [0], 0.0
        for index, height in enumerate(heights):
            if used + height > limit:
                starts, used = [*starts, index], 0
            used += height
        if len(starts) <= count:
            return [slice(*span) for span in pairwise([*starts, len(heights)])]
        limit += 1


def in_columns(
    parts: list[Drawing], count: int, width: float, gaps: tuple[float, float], *, rtl: bool
) -> Drawing:
    """The drawings down the first of `count` columns, each `width` wide, then down the next."""
    whole = Drawing(0, 0, rtl)
    for index, span in enumerate(even_spans([part.height + gaps[1] for part in parts], count)):
        column, x = stacked(parts[span], gaps[1], rtl=rtl), index * (width + gaps[0])
        whole.add(column, x)
        whole.width, whole.height = max(whole.width, x + column.width), max(whole.height, column.height)
    return whole


def stacked(parts: list[Drawing], gap: float, *, rtl: bool, align: Align = "start") -> Drawing:
    """The drawings one below the other."""
    parts = [part for part in parts if part.height]
    whole = Drawing(max((part.width for part in parts), default=0), 0, rtl)
    for part in parts:
        top = whole.height + gap if whole.parts else 0
        whole.add_within(part, 0, top, whole.width, part.height, align)
        whole.height = top + part.height
    return whole


def in_a_row(parts: list[Drawing], gap: float, *, rtl: bool) -> Drawing:
    """The drawings side by side in reading order, their middles level."""
    whole = Drawing(0, max((part.height for part in parts), default=0), rtl)
    for part in parts:
        start = whole.width + gap if whole.parts else 0
        whole.add_within(part, start, 0, part.width, whole.height)
        whole.width = start + part.width
    return whole


def flowed(parts: list[Drawing], width: float, gaps: tuple[float, float], *, rtl: bool) -> Drawing:
    """The drawings in one row or, if that is wider than `width`, in even columns."""
    row = in_a_row(parts, gaps[0], rtl=rtl)
    if row.width <= width:
        return row
    column = max(part.width for part in parts)
    count = max(1, int((width + gaps[0]) // (column + gaps[0])))
    padded = [Drawing(column, part.height, rtl).add(part) for part in parts]
    rows = [in_a_row(padded[i : i + count], gaps[0], rtl=rtl) for i in range(0, len(parts), count)]
    return stacked(rows, gaps[1], rtl=rtl)
