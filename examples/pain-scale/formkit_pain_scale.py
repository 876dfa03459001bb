"""A new kind of cell for formkit: a long box that is marked anywhere along it, as a pain scale is."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from formkit.fields import Decoded, Drawing, InputError, Place, Question, Reading, Room, register
from reader.recognition.registry import CellKind, Cells, Framing, register_kind

if TYPE_CHECKING:
    from reader.simulation.writer import Spot, Writer

SCORES = tuple(str(score) for score in range(11))
FRAMING = Framing(side=24, context=1.2, aspect=11)
CLEAR_OF_THE_OUTLINE = np.s_[:, 6:-6, 5:-5]
INKED = 0.8
"""Of the paper's lightness. What is darker is a pen's stroke."""


def read_scales(cells: Cells) -> list[Reading]:
    """The odds of a score are its share of the ink, so a mark between two scores goes to review."""
    crops = cells.crops[CLEAR_OF_THE_OUTLINE]
    ink = (crops < INKED * np.median(crops, axis=(1, 2), keepdims=True)).sum(axis=1)
    readings = []
    for columns in ink:
        amounts = np.array([part.sum() for part in np.array_split(columns, len(SCORES))])
        likeliest = [at for at in np.argsort(-amounts) if amounts[at]]
        readings.append(
            Reading({SCORES[at]: float(amounts[at] / amounts.sum()) for at in likeliest} or {"": 1.0})
        )
    return readings


def mark_scale(writer: "Writer", spot: "Spot", score: str) -> None:
    x, y, width, height = spot.box
    step = np.array([x + int(score) * width / len(SCORES), y, width / len(SCORES), height])
    writer.draw(spot._replace(box=step), [np.array([[0.7, 0], [0.3, 1]])], step[2:] * (0.3, 0.8))


register_kind(
    CellKind(
        "scale",
        read_scales,
        symbols=(*SCORES, ""),
        smallest=(55, 6),
        framing=FRAMING,
        least_pixels=12,
        editor="text",
        write=mark_scale,
    )
)


@register
class PainScale(Question):
    """From 0, no pain, to 10, the worst."""

    type_name = "pain_scale"
    value_type = "integer"
    sensitive = True

    def draw(self, room: Room) -> Drawing:
        step = 9
        drawing = Drawing(step * len(SCORES), 13).add_box(Place("scale", step * len(SCORES), 8))
        for at, score in enumerate(SCORES):
            drawing.add_within(self.style.text(score, size=8), at * step, 8.5, step, 4.5)
        return drawing

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        (reading,) = readings
        return Decoded(reading.best, reading.odds[reading.best], reading.doubt, blank=not reading.best)

    def encode(self, value: str) -> list[str]:
        return [value]

    def invent(self, random: Random) -> str:
        return random.choice(SCORES)

    def parse(self, text: str) -> str:
        if text not in SCORES:
            raise InputError(f'"{text}" is not on the scale. Type a whole number from 0 to 10.')
        return text
