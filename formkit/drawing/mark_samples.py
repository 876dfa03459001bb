"""Small pictures of marks, which tell people what each one means."""

from collections.abc import Mapping

from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import Drawing, Rect, Stroke, in_a_row
from formkit.drawing.style import Style

SIDE = 4.4
PEN = 0.4
STROKES: dict[str, list[tuple[tuple[float, float], ...]]] = {
    "tick": [((0.9, 2.4), (1.8, 3.5), (3.6, 0.9))],
    "cross": [((1, 1), (3.4, 3.4)), ((1, 3.4), (3.4, 1))],
    "dash": [((0.9, 2.2), (3.5, 2.2))],
    "slash": [((0.8, 3.6), (3.6, 0.8))],
    "letter": [((1.1, 3.6), (2.2, 0.9), (3.3, 3.6)), ((1.5, 2.7), (2.9, 2.7))],
}
ROUND = {"ring": Rect(2.6, 2.6, PEN, oval=True), "dot": Rect(1.1, 1.1, 0, 0, oval=True)}


def sample(shape: str = "", *, oval: bool = False, width: float = SIDE) -> Drawing:
    """A box with a mark of this shape in it."""
    box = Drawing(width, SIDE).add(Rect(width, SIDE, 0.2, 0 if shape == "fill" else None, oval))
    for points in STROKES.get(shape, ()):
        box.add(Stroke(points, PEN))
    if circle := ROUND.get(shape):
        box.add(circle, *[(SIDE - circle.width) / 2] * 2)
    return box


def tip(picture: Drawing, key: str, style: Style, size: float, width: float = float("inf")) -> Drawing:
    """A sample, and one of formkit's own phrases after it."""
    words = style.text(
        phrase(key, style.languages), width - picture.width - 1.6, size=size, inline=style.dense
    )
    return in_a_row([picture, words], 1.6, rtl=style.rtl)


def meanings(marks: Mapping[str, str], style: Style, size: float) -> list[Drawing]:
    """The marks that mean yes and those that mean no, each with that word."""
    samples = {word: [sample(shape) for shape in marks if marks[shape] == word] for word in ("yes", "no")}
    equals = style.text("=", size=size)  # so that nobody takes them for boxes to tick
    return [
        tip(in_a_row([*own, equals], 0.9, rtl=style.rtl), word, style, size)
        for word, own in samples.items()
        if own
    ]
