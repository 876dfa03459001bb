"""What the field types that are ticked or filled in have in common."""

from collections.abc import Mapping

from formkit.drawing.phrases import PHRASES
from formkit.drawing.shapes import Drawing, Place
from formkit.drawing.style import Style
from formkit.errors import InputError
from formkit.fields.base import Room
from formkit.readings import BLANK, FILL, MARK, Reading
from formkit.reasons import Reason

BLACKED_OUT = Reason("blacked_out", "a box is blacked out, which may be a mark or its cancellation")
LABEL_GAP = 2.2
BUBBLE_GAP = 1.2
YES = {"yes", "y", "true", "1", "x", "✓", "हां", *(words["yes"].casefold() for words in PHRASES.values())}
NO = {"no", "n", "false", "0", "", *(words["no"].casefold() for words in PHRASES.values())}


def mark_box(room: Room, option: str | None = None) -> Drawing:
    side = room.mark_box
    return Drawing(side, side).add_box(Place("mark", side, side, option))


def bubble(room: Room, style: Style, option: str | None = None, letter: str = "", side: float = 0) -> Drawing:
    side = side or room.mark_box
    drawing = Drawing(side, side).add_box(Place("mark", side, side, option), oval=True)
    return drawing.add_within(style.text(letter, size=6.5, grey=0.4), 0, 0, side, side)


def marks_legend(marks: Mapping[str, str]) -> str:
    """A cross that comes to mean no makes another version of the form."""
    return " ".join(f"{shape}={meaning}" for shape, meaning in sorted(marks.items()))


def is_marked(reading: Reading) -> tuple[bool, float]:
    """Whether the box looks marked in any way, and the probability of that."""
    marked = reading.chance(MARK, FILL)
    return (True, marked) if marked >= 0.5 else (False, reading.chance(BLANK))


def yes_or_no(text: str) -> str:
    if (word := text.strip().casefold()) not in YES | NO:
        raise InputError(f'"{text}" is neither yes nor no. Type yes or no.')
    return "yes" if word in YES else "no"
