"""Fields within fields: making them, walking through them and laying them out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil

from formkit.drawing.style import Style
from formkit.errors import InputError, Problem, SpecError
from formkit.fields.base import Field, Piece, Room
from formkit.fields.like_questions import like_questions
from formkit.fields.registry import make_field
from formkit.files import Json

SLACK = 0.01
TOO_WIDE = "too wide"


def fields_under(settings: Json, key: str, style: Style) -> dict[str, Field]:
    return {f".{key}[{index}]": make_field(each, style) for index, each in enumerate(settings[key])}


def walk(fields: Mapping[str, Field], above: str = "$") -> Iterator[tuple[str, Field]]:
    """Each field at any depth, after its place in the spec."""
    for path, field in fields.items():
        yield above + path, field
        yield from walk(field.children(), above + path)


def width_of(pieces: list[Piece]) -> float:
    return max((piece.width for piece in pieces), default=0)


def across_page(room: Room) -> Room:
    return replace(room, width=max(room.width, room.page_width))


def pieces_of(fields: Mapping[str, Field], room: Room) -> list[Piece]:
    """The fields one below the other. Raises a `SpecError` with all that cannot be set in the room."""
    try:
        blocks = like_questions(fields, room) if room.dense else {}
    except InputError:  # reported below, with its place
        blocks = {}
    pieces: list[Piece] = []
    problems: list[Problem] = []
    for path, field in reversed(list(fields.items())):
        try:
            own = blocks.get(path, [])
            if not own or width_of(own) > room.width + SLACK:
                own = _fitted(field, room, wide_next=width_of(pieces[-1:]) > room.width + SLACK)
            if key := room.keys.get(field):
                own[-1:] = [piece._replace(keep_with_next=not piece.unbroken) for piece in own[-1:]]
                own += key(room.width if width_of(own) <= room.width + SLACK else room.page_width)
        except SpecError as error:
            problems[:0] = [problem.below(path) for problem in error.problems]
        except InputError as error:
            problems.insert(0, Problem(path, str(error)))
        else:
            pieces += [piece._replace(source=path + piece.source) for piece in reversed(own)]
    if problems:
        raise SpecError(problems)
    return pieces[::-1]


def _fitted(field: Field, room: Room, *, wide_next: bool) -> list[Piece]:
    """In a column of the page or, if it must, across them all. A heading is as wide as what it heads."""
    whole = across_page(room)
    if whole.width > room.width and not field.spans_page:
        try:
            own = field.pieces(room)
        except SpecError:
            pass
        else:
            # A group's own fields, which have their sources by now, were each fitted already.
            fits = width_of(own) <= room.width + SLACK or any(piece.source for piece in own)
            if fits and not (wide_next and own and own[-1].keep_with_next):
                return own
    own = field.pieces(whole)
    if (excess := width_of(own) - whole.width) > SLACK:
        raise InputError(
            f"it is {excess:.1f} mm {TOO_WIDE} for the {whole.width:.0f} mm that it has. Take out "
            f"{ceil(excess / room.box_width)} digit box(es) or as much else, or shorten the "
            "longest words of its labels."
        )
    return own
