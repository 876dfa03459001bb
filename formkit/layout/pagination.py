"""Breaks a form's pieces into pages."""

from collections.abc import Iterator
from typing import NamedTuple

from formkit.drawing.shapes import Drawing
from formkit.errors import Problem, SpecError
from formkit.fields import Piece
from formkit.fields.nesting import SLACK

TOO_TALL = "too tall"


class Band(NamedTuple):
    """A piece, or a header, in its place."""

    source: str
    drawing: Drawing
    top: float


def paginate(pieces: list[Piece], top: float, bottom: float, gap: float) -> list[list[Band]]:
    if problems := list(_too_tall(pieces, bottom - top)):
        raise SpecError(problems)
    pages: list[list[Band]] = [[]]
    header = None
    for index, piece in enumerate(pieces):
        if piece.new_page:
            pages += [[]] if pages[-1] else []
            continue
        y = end_of(pages[-1]) + (0 if piece.joined else gap) if pages[-1] else top
        needed = _height(_kept_together(pieces, index), header, gap)
        alone = _height([piece], header, gap)
        if pages[-1] and y + (needed if needed <= bottom - top else alone) > bottom + SLACK:
            pages.append([])
            y = top
        fresh = piece.header is not header or not pages[-1]
        for drawing in filter(None, [piece.header if fresh else None, piece.drawing]):
            pages[-1].append(Band(piece.source, drawing, y))
            y += drawing.height
        header = piece.header
    return [page for page in pages if page] or [[]]


def end_of(page: list[Band]) -> float:
    return page[-1].top + page[-1].drawing.height


def _kept_together(pieces: list[Piece], start: int) -> list[Piece]:
    end = start
    while pieces[end].keep_with_next and end + 1 < len(pieces):
        end += 1
    return pieces[start : end + 1]


def _height(pieces: list[Piece], header: Drawing | None, gap: float) -> float:
    """`header` is the one that is printed already."""
    height = sum(gap for piece in pieces[1:] if not piece.joined)
    for piece in pieces:
        height += piece.drawing.height
        if piece.header and piece.header is not header:
            height += piece.header.height
        header = piece.header
    return height


def _too_tall(pieces: list[Piece], room: float) -> Iterator[Problem]:
    excesses: dict[str, float] = {}
    for piece in pieces:
        excesses[piece.source] = max(excesses.get(piece.source, 0), _height([piece], None, 0) - room)
    for source, excess in excesses.items():
        if excess > SLACK:
            yield Problem(f"${source}", f"it is {excess:.1f} mm {TOO_TALL} for a page. Split it in two.")
