"""How the simulator writes capitals in boxes, and numbers and words in open cells."""

from collections.abc import Mapping

import cv2
import numpy as np

from formkit.readings import INK, NOT_A_DIGIT, STRUCK, VOID, Reading
from formkit.template.model import Template
from reader.arrays import Array, Grey
from reader.recognition.line_view import darkness
from reader.simulation import pen
from reader.simulation.handwriting import DOT_ZERO_SCRIPTS, lift, set_down
from reader.simulation.writer import Spot, Writer

# In the notation of `pen.trace`.
CAPITALS = {
    "A": "09 24 40|40 64 89|16 46 76", "B": "10 15 19|10 60 72 34|34 76 78 19", "C": "81 50 12 06 39 88",
    "D": "10 15 19|00 51 84 68 09", "E": "10 15 19|10 80|14 64|19 89", "F": "10 15 19|10 80|14 64",
    "G": "81 50 12 06 39 78 85|45 95", "H": "10 15 19|80 85 89|15 85", "I": "40 45 49|10 70|19 79",
    "J": "20 90|60 66 49 17", "K": "10 15 19|80 43 15|15 47 89", "L": "10 15 19|19 59 89",
    "M": "09 04 10|10 33 46|46 63 80|80 94 99", "N": "19 14 10|10 44 89|89 84 80",
    "O": "50 12 05 28 59 87 94 71 40", "P": "10 15 19|10 60 82 64 15",
    "Q": "50 12 05 28 59 87 94 71 40|56 99", "R": "10 15 19|10 60 72 54 14|14 47 89",
    "S": "81 50 11 23 65 87 59 18", "T": "00 50 90|50 55 59", "U": "10 16 39 69 86 80",
    "V": "00 25 49|49 75 90", "W": "00 15 29|29 36 43|43 66 79|79 85 90", "X": "10 44 89|80 45 19",
    "Y": "10 22 44|80 44|44 47 49", "Z": "10 50 80|80 45 19|19 59 99",
}  # fmt: skip

SIGNS = {
    ".": ("44 55", 0.88, 0.1, 0.1),
    ",": ("70 64 19", 0.85, 0.4, 0.16),
    "-": (pen.DASH, 0.45, 0.15, 0.5),
    "/": ("90 45 09", -0.2, 1.4, 0.5),
    ":": ("42 52|47 57", 0, 1, 0.1),
    "=": ("01 41 91|08 48 98", 0.35, 0.3, 0.5),
    "'": ("50 49", 0, 0.3, 0.1),
    '"': ("30 25 09|90 85 69", 0.2, 0.45, 0.35),
}
"""Each sign's style, and its top, height and width in heights of a character."""

ATTEMPTS = 50
"""How many real lines are tried for one that the field allows. Failing that, the pen writes one."""

TALLEST = 13
"""Pen widths: people write no larger in a larger cell."""


def _capital(writer: Writer, spot: Spot, letter: str, box: Array) -> None:
    if pool := writer.letters.get(letter):
        glyph = cv2.resize(
            lift(pool[writer.rng.integers(len(pool))]), None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC
        )
        width = min(1.2 * box[2], box[3] * glyph.shape[1] / glyph.shape[0])
        set_down(
            spot.ink,
            cv2.addWeighted(glyph, 1.6, glyph, 0, -25),
            tuple(box[:2] + box[2:] / 2),
            (width, box[3]),
        )
    else:
        upright = pen.trace(CAPITALS[letter], writer.rng, 0.025)
        strokes = [stroke + writer.slant * (0.5 - stroke[:, 1:]) * (1, 0) for stroke in upright]
        pen.draw(spot.ink, strokes, box.tolist(), spot.pen_width)


def write_in_letter_box(writer: Writer, spot: Spot, symbol: str) -> None:
    if (picture := writer.pictures.get(spot.cell.field)) is not None:
        _paste(spot, picture)
    elif symbol in CAPITALS:
        extent = spot.box[2:] * writer.size * writer.rng.normal(1, 0.06, 2)
        corner = spot.box[:2] + spot.box[2:] * writer.rng.normal(0.5, 0.045, 2) - extent / 2
        _capital(writer, spot, symbol, np.r_[corner, extent])
    elif symbol == VOID:
        writer.draw(spot, pen.trace(pen.DASH, writer.rng), 0.6 * spot.box[2:])
    else:
        writer.write_in_digit_box(spot, symbol)


def real_lines(writer: Writer, template: Template, values: Mapping[str, str]) -> dict[str, str]:
    """Choose a real number or word for each open cell that is to be filled, and return their values."""
    chosen = {}
    for cell in (cell for page in template.pages for cell in page.cells if values.get(cell.field)):
        question = template.spec.slots[cell.field].question
        sets = [s for s in writer.lines if s.kind == cell.kind != "letter" and s.labels]
        sets = [s for s in sets if s.script in (cell.numerals or ["latin"])]
        for _ in range(ATTEMPTS if sets and len(question.encode("")) == 1 else 0):
            lines = sets[writer.rng.integers(len(sets))]
            at = writer.rng.integers(len(lines.labels))
            decoded = question.decode([Reading({lines.labels[at].upper(): 1.0})])
            if decoded.value and not decoded.doubt:
                chosen[cell.field], writer.pictures[cell.field] = decoded.value, lines.pictures[at]
                break
    return chosen


def _paste(spot: Spot, picture: Grey) -> None:
    """A real cell, as large as fits."""
    x, y, width, height = spot.box
    scale = min(height / picture.shape[0], 0.96 * width / picture.shape[1])
    ink = cv2.resize(darkness(picture), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    gain = 255 / max(16, float(np.quantile(ink, 0.998)))
    crisp = cv2.addWeighted(ink, 1.06 * gain, ink, 0, -15)
    set_down(spot.ink, crisp, (x + width / 2, y + height / 2), crisp.shape[::-1])


def write_freely(writer: Writer, spot: Spot, text: str) -> None:
    if (picture := writer.pictures.get(spot.cell.field)) is not None:
        _paste(spot, picture)
        return
    if text == INK or not text.isascii():
        writer.write(spot, INK)
        return
    rng, (x, y, width, height) = writer.rng, spot.box
    if {*spot.cell.numerals[:1]} & DOT_ZERO_SCRIPTS:  # there a point is a zero
        text = text.replace(".", ",")
    gap = rng.uniform(0.1, 0.22)
    widths = [SIGNS[char][3] + 0.1 if char in SIGNS else 0.58 for char in text]
    length = sum(widths) + gap * len(text)
    size = min(0.8 * writer.size * height, TALLEST * spot.pen_width, 0.9 * width / length * 1.25)
    across = min(size, 0.9 * width / length)
    x += (width - across * length) * rng.uniform(0.25, 0.75)
    y += (height - size) * rng.uniform(0.4, 0.7)
    for char, share in zip(text, widths, strict=True):
        box = np.array([x, y + rng.normal(0, 0.03) * size, share * across, size])
        if char in SIGNS:
            style, top, tall, wide = SIGNS[char]
            where = (x + 0.05 * across, y + top * size, wide * across, tall * size)
            pen.draw(spot.ink, pen.trace(style, rng), where, spot.pen_width * (1.4 if char in ".:" else 1))
        elif char in CAPITALS:
            _capital(writer, spot, char, box)
        elif char.isdecimal() or char in (STRUCK, NOT_A_DIGIT):
            # As if in a box, of which a digit takes only part.
            spare = np.array([0.1 * box[2], size / writer.size - size])
            roomy = np.r_[box[:2] - spare / 2, box[2:] + spare]
            writer.write_in_digit_box(spot._replace(box=roomy), char if char.isdecimal() else NOT_A_DIGIT)
        x += (share + gap) * across
