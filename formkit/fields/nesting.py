"""Fields within fields: making them, walking through them and laying them out."""

from collections.abc import Iterator, Mapping
from math import ceil

from formkit.drawing.style import Style
from formkit.errors import InputError, Problem, SpecError
from formkit.fields.base import Field, Piece, Room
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
    return max((band.width for piece in pieces for band in (piece.drawing, piece.header) if band), default=0)


def pieces_of(fields: Mapping[str, Field], room: Room) -> list[Piece]:
    """The fields one below the other. Raises a `SpecError` with all that cannot be set in the room."""
    pieces, problems = [], []
    for path, field in fields.items():
        try:
            own = field.pieces(room)
        except SpecError as error:
            problems += [problem.below(path) for problem in error.problems]
        except InputError as error:
            problems.append(Problem(path, str(error)))
        else:
            if (excess := width_of(own) - room.width) > SLACK:
                message = (
                    f"it is {excess:.1f} mm {TOO_WIDE} for the {room.width:.0f} mm that it has. Take out "
                    f"{ceil(excess / room.box_width)} digit box(es) or as much else, or shorten the "
                    "longest words of its labels."
                )
                problems.append(Problem(path, message))
            pieces += [piece._replace(source=path + piece.source) for piece in own]
    if problems:
        raise SpecError(problems)
    return pieces
