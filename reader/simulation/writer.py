"""Fills a form in, as a person would."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp
from numpy.random import Generator

from formkit.errors import InputError
from formkit.readings import BLANK, FILL, NOT_A_DIGIT, VOID
from formkit.spec.model import Spec
from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Cell, Page
from reader.arrays import Array, Grey, Ink, Points
from reader.simulation import pen
from reader.simulation.handwriting import DOT_ZERO_SCRIPTS, HandwritingSet, LineSet, lift, set_down
from reader.simulation.numerals import STYLES

PEN_COLOURS = {
    "blue": (140, 50, 25),
    "black": (35, 30, 30),
    "red": (45, 40, 200),
    "green": (60, 125, 25),
    "pencil": (135, 135, 135),
}
"""Blue, green and red, as OpenCV has them."""

PEN_SHARES = (0.55, 0.27, 0.05, 0.03, 0.1)
ENOUGH_OF_A_WRITER = 30
LARGEST_MARK_MM = 6


def sample_values(spec: Spec, rng: Generator) -> dict[str, str]:
    """Valid values for a sheet, whose tables are filled from the top to some row."""
    random = Random(int(rng.integers(2**63)))
    rows: dict[str | None, int] = {slot.table: slot.row for slot in spec.slots.values()}
    used = {table: random.randint((count + 2) // 3, count) for table, count in rows.items()}
    return {
        path: slot.question.sample(random) if slot.row <= used[slot.table] else slot.question.typed("")
        for path, slot in spec.slots.items()
    }


class Spot(NamedTuple):
    """Where a symbol is to be written. Lengths are pixels of the paper."""

    paper: Grey
    ink: Ink
    cell: Cell
    box: Array
    pen_width: float


class Writer:
    """One person with one pen. Digits come from a handwriting set, or else from strokes of our own."""

    def __init__(self, rng: Generator, handwriting: Sequence[HandwritingSet | LineSet] = ()) -> None:
        self.rng, sets = rng, [s for s in handwriting if isinstance(s, HandwritingSet)]
        self.lines = [s for s in handwriting if isinstance(s, LineSet)]
        self.letters: dict[str, list[Grey]] = {}
        for capitals in (s for s in self.lines if s.kind == "letter"):
            for picture, letter in zip(capitals.pictures, capitals.labels, strict=True):
                self.letters.setdefault(letter, []).append(picture)
        self.pictures: dict[str, Grey] = {}
        """By field, a real number or word to put in its open cell."""

        self.colour = PEN_COLOURS[str(rng.choice(list(PEN_COLOURS), p=PEN_SHARES))]
        self.pen_mm = rng.uniform(0.3, 0.55)
        self.size, self.slant = rng.uniform(0.55, 0.8), rng.normal(0.04, 0.08)
        self.mark = ""
        """How every box is marked. By default as this writer likes, or with ticks where the form
        asks for them."""

        self.ticks = False
        self._liked = str(rng.choice(["tick", "cross", "stroke", "ring"], p=[0.55, 0.3, 0.08, 0.07]))
        self._styles = STYLES | {"latin": [[pen.pick(styles, rng)] for styles in STYLES["latin"]]}
        self._set = sets[int(rng.integers(len(sets)))] if sets else None
        if self._set:
            own = self._set.writers == rng.choice(self._set.writers)
            pools = [np.flatnonzero(self._set.labels == digit) for digit in range(10)]
            self._pools = [
                p[own[p]] if own.sum() >= ENOUGH_OF_A_WRITER and own[p].any() else p for p in pools
            ]

    def fill(
        self, paper: Grey, page: Page, symbols: Mapping[int, str], dpi: float, strokes: Sequence[Points] = ()
    ) -> Grey:
        """The paper in colour, with symbols in the cells at their positions, and strokes in millimetres."""
        scale = paper.shape[1] / page.size[0]
        paper, ink = paper.copy(), np.zeros_like(paper)
        for position, symbol in symbols.items():
            if symbol != BLANK:
                cell = page.cells[position]
                spot = Spot(paper, ink, cell, np.array(cell.box) * scale, self.pen_mm * dpi / 25.4)
                (cell_kind(cell.kind).write or Writer.write)(self, spot, symbol)
        pen.draw(ink, list(strokes), (0, 0, dpi / 25.4, dpi / 25.4), self.pen_mm * dpi / 25.4)
        pressure = cv2.resize(self.rng.integers(205, 256, (90, 64), np.uint8), ink.shape[::-1])
        ink = cv2.multiply(ink, pressure, scale=1 / 255)
        lets_through = (cv2.convertScaleAbs(ink, alpha=level / 255 - 1, beta=255) for level in self.colour)
        return cv2.merge([cv2.multiply(paper, layer, scale=1 / 255) for layer in lets_through])

    def _around(self, box: Array, extent: Array, wander: float) -> tuple[float, ...]:
        centre = box[:2] + box[2:] * (0.5 + self.rng.normal(0, wander, 2))
        return (*(centre - extent / 2), *extent)

    def draw(self, spot: Spot, strokes: pen.Strokes, extent: Array) -> None:
        """Draw strokes of the unit box at a width and height, near the middle of the spot."""
        pen.draw(spot.ink, strokes, self._around(spot.box, extent, 0.05), spot.pen_width)

    def write(self, spot: Spot, symbol: str) -> None:
        """Digits side by side, or a scrawl for anything else."""
        x, y, width, height = spot.box
        if symbol.isdecimal():
            each = width / len(symbol)
            for at, digit in enumerate(symbol):
                self._digit(spot._replace(box=np.array([x + at * each, y, each, height])), int(digit))
        else:
            extent = np.array([width * self.rng.uniform(0.35, 0.85), min(height, 22 * spot.pen_width)])
            self.draw(spot, pen.scrawl(self.rng, max(3, round(2.2 * extent[0] / extent[1]))), extent)

    def write_mark(self, spot: Spot, symbol: str) -> None:
        mark = self.mark or ("tick" if self.ticks else self._liked)
        if symbol == FILL or mark == "fill":
            self._black_out(spot)
        elif mark == "ring":
            self.draw(spot, pen.ring(self.rng, self.rng.uniform(0.25, 0.42)), self._mark_size(spot))
        else:
            self._stroke(spot, mark, largest=1.25)

    def write_in_digit_box(self, spot: Spot, symbol: str) -> None:
        if symbol == FILL:
            self._black_out(spot)
        elif symbol == VOID:
            self._stroke(spot, "cross", largest=0.85)
        elif symbol == NOT_A_DIGIT:
            self._digit(spot, int(self.rng.integers(10)))
            self.draw(spot, pen.shading(self.rng, int(self.rng.integers(6, 12))), spot.box[2:] * 0.75)
        else:
            self.write(spot, symbol)

    def stick_code(self, spot: Spot, text: str) -> None:
        symbol, box = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode), spot.box
        side = int(0.92 * box[2:].min())
        x, y = (box[:2] + (box[2:] - side) / 2).astype(int)
        picture = np.array(zxingcpp.write_barcode_to_image(symbol, scale=12))
        spot.paper[y : y + side, x : x + side] = cv2.resize(
            picture, (side, side), interpolation=cv2.INTER_AREA
        )

    def _black_out(self, spot: Spot) -> None:
        rng, size = self.rng, spot.box[2:]
        extent, passes = size * rng.uniform(0.9, 1.1), round(2 * size.max() / spot.pen_width)
        self.draw(spot, [stroke for _ in range(2) for stroke in pen.shading(rng, passes)], extent)

    def _mark_size(self, spot: Spot) -> Array:
        """A mark does not grow with a large cell."""
        return np.asarray(np.minimum(spot.box[2:], LARGEST_MARK_MM * spot.pen_width / self.pen_mm))

    def _stroke(self, spot: Spot, shape: str, *, largest: float) -> None:
        rng = self.rng
        strokes = pen.trace(pen.pick(pen.MARK_STYLES[shape], rng), rng, 0.05)
        size = self._mark_size(spot) if spot.cell.kind == "mark" else spot.box[2:]
        self.draw(spot, strokes, size * rng.uniform(0.6, largest) * rng.uniform(0.9, 1.1, 2))

    def _digit(self, spot: Spot, digit: int) -> None:
        rng, (_, ink, cell, box, width) = self.rng, spot
        height = box[3] * self.size * rng.normal(1, 0.07)
        script = self._set.script if self._set else next((n for n in cell.numerals if n in STYLES), "latin")
        dot = digit == 0 and script in DOT_ZERO_SCRIPTS
        if self._set is None:
            upright = pen.trace(self._styles[script][digit][0], rng, 0.025)
            strokes = [stroke + self.slant * (0.5 - stroke[:, 1:]) * (1, 0) for stroke in upright]
            extent = np.array([1.5, 1.5]) * width if dot else np.array([0.6, 1]) * height
            pen.draw(ink, strokes, self._around(box, extent, 0.05), width * (1.5 if dot else 1))
            return
        if not len(self._pools[digit]):
            raise InputError(
                f"The handwriting set {self._set.name} has no {digit}, and this form needs one. "
                "Give a set that has every digit from 0 to 9 in its test split."
            )
        glyph = lift(self._set.images[rng.choice(self._pools[digit])])
        if dot:
            height *= 0.3
        extent = np.array(glyph.shape[::-1]) * min(height / glyph.shape[0], 0.95 * box[2] / glyph.shape[1])
        x, y, wide, high = self._around(box, extent, 0.055)
        # Small source pictures would otherwise make soft, ghostly strokes.
        large = cv2.resize(glyph, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
        crisp = cv2.addWeighted(large, 1.6, large, 0, -25)
        set_down(ink, crisp, (x + wide / 2, y + high / 2), (wide, high), angle=rng.normal(0, 0.04))
