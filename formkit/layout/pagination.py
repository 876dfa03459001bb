"""Breaks a form's pieces into columns and pages."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from formkit.drawing.shapes import Drawing
from formkit.errors import Problem, SpecError
from formkit.fields import Piece
from formkit.fields.nesting import SLACK

TOO_TALL = "too tall"
GUTTER = 5.0
BALANCE_STEP = 4.0
"""Millimetres by which the columns that end a section may differ from the most even ones."""


class Band(NamedTuple):
    """A piece, or a header, in its place. `left` counts from the margin at which reading starts."""

    source: str
    drawing: Drawing
    top: float
    left: float = 0
    width: float = 0


class Space(NamedTuple):
    """What a page has for its fields."""

    first_top: float
    top: float
    bottom: float
    width: float
    gap: float
    columns: int = 1

    @property
    def column_width(self) -> float:
        return (self.width + GUTTER) / self.columns - GUTTER


def paginate(pieces: list[Piece], space: Space) -> list[list[Band]]:
    """Narrow pieces run down one column and on in the next. A wide one goes below them, across the page."""
    if problems := list(_too_tall(pieces, space)):
        raise SpecError(problems)
    pages = _Pages(space)
    for (breaks, narrow), section in groupby(_with_widths(pieces, space), lambda item: item[1]):
        if breaks:
            pages.turn()
        else:
            pages.fill([piece for piece, _ in section], space.columns if narrow else 1)
    return [page for spread in pages.spreads for page in spread if page] or [[]]


def _with_widths(pieces: list[Piece], space: Space) -> Iterator[tuple[Piece, tuple[bool, bool]]]:
    """Each with whether it breaks the page, and whether it fits a column. Joined pieces go alike."""
    start = 0
    for end, piece in enumerate(pieces, 1):
        if end == len(pieces) or not (piece.keep_with_next or pieces[end].joined):
            narrow = all(p.width <= space.column_width + SLACK and not p.opposite for p in pieces[start:end])
            yield from ((p, (p.new_page, narrow or space.columns == 1)) for p in pieces[start:end])
            start = end


class _Pages:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.spreads: list[tuple[list[Band], list[Band]]] = [([], [])]
        """Each page, and the one that faces it if a table runs across both."""

    def turn(self) -> None:
        if self.spreads[-1][0]:
            self.spreads.append(([], []))

    def fill(self, pieces: list[Piece], columns: int) -> None:
        space, start = self.space, 0
        while start < len(pieces):
            page, facing = self.spreads[-1]
            top = (
                end_of(page) + space.gap if page else space.first_top if len(self.spreads) == 1 else space.top
            )
            ends = self._ends(pieces, start, space.bottom - top, columns, on_empty_page=not page)
            if ends[-1] == start and not page:  # the first page's advice has taken the room that it needs
                excess = space.first_top - space.top
                problem = f"it is up to {excess:.1f} mm {TOO_TALL} for the first page. Split it in two."
                raise SpecError([Problem(f"${pieces[start].source}", problem)])
            if ends[-1] == len(pieces) and columns > 1:
                ends = self._balanced(pieces, start, space.bottom - top, columns) or ends
            width = space.column_width if columns > 1 else space.width
            for column, end in enumerate(ends):
                own, left = pieces[start:end], column * (width + GUTTER)
                for piece, y, headed in _placed(own, top, space.gap):
                    for side, part in ((page, piece), (facing, piece.opposite)):
                        if part and headed and part.header:
                            side.append(Band(piece.source, part.header, y - part.header.height, left, width))
                        if part:
                            side.append(Band(piece.source, part.drawing, y, left, width))
                start = end
            if start < len(pieces):
                self.turn()

    def _ends(
        self, pieces: list[Piece], start: int, height: float, columns: int, *, on_empty_page: bool
    ) -> list[int]:
        """Where each column ends. Pieces that belong together part only if no page could hold them all."""
        ends, whole = [], self.space.bottom - self.space.top
        for _ in range(columns):
            end, used = start, 0.0
            while end < len(pieces):
                above = pieces[end - 1] if end > start else None
                kept = _kept_together(pieces, end)
                needed = _height(kept, above, self.space.gap)
                if needed > whole or (
                    on_empty_page and not above and needed > height and not kept[-1].unbroken
                ):
                    kept = kept[:1]
                    needed = _height(kept, above, self.space.gap)
                if used + needed > height + SLACK:
                    break
                end, used = end + len(kept), used + needed
            ends.append(start := end)
        return ends

    def _balanced(self, pieces: list[Piece], start: int, height: float, columns: int) -> list[int] | None:
        """The ends of the lowest columns that hold the rest."""
        tried = _height(pieces[start:], None, self.space.gap) / columns
        while tried < height:
            if (ends := self._ends(pieces, start, tried, columns, on_empty_page=False))[-1] == len(pieces):
                return ends
            tried += BALANCE_STEP
        return None


def end_of(page: list[Band]) -> float:
    return max(band.top + band.drawing.height for band in page)


def _placed(
    pieces: list[Piece], y: float, gap: float, above: Piece | None = None
) -> Iterator[tuple[Piece, float, bool]]:
    """Each piece with its top, and whether its header is printed above it."""
    for piece in pieces:
        y += gap if above and not piece.joined else 0
        headed = bool(piece.header) and not (above and above.header is piece.header)
        y += piece.header.height if headed and piece.header else 0
        yield piece, y, headed
        y, above = y + piece.drawing.height, piece


def _height(pieces: list[Piece], above: Piece | None, gap: float) -> float:
    return max(y + piece.drawing.height for piece, y, _ in _placed(pieces, 0, gap, above))


def _kept_together(pieces: list[Piece], start: int) -> list[Piece]:
    end = start
    while pieces[end].keep_with_next and end + 1 < len(pieces):
        end += 1
    return pieces[start : end + 1]


def _too_tall(pieces: list[Piece], space: Space) -> Iterator[Problem]:
    problems: dict[str, str] = {}
    for index, piece in enumerate(pieces):
        if piece.unbroken and piece.joined:
            continue
        whole = _kept_together(pieces, index) if piece.unbroken else [piece]
        if (excess := _height(whole, None, 0) - (space.bottom - space.top)) > SLACK:
            fix = 'Lower "rows_per_page" or "row_height".' if piece.unbroken else "Split it in two."
            problems.setdefault(piece.source, f"it is {excess:.1f} mm {TOO_TALL} for a page. {fix}")
    return (Problem(f"${source}", message) for source, message in problems.items())
