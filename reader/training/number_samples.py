"""Draws free-written numbers for training, from real digits and from the signs that stand among them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from reader.arrays import Ink
from reader.simulation import pen
from reader.simulation.handwriting import DOT_ZERO_SCRIPTS, HandwritingSet
from reader.training.glyphs import Glyphs, cropped, penned, stroke_width
from reader.training.line_scene import captured, distorted, in_a_cell, overlay
from reader.training.lines import Line
from reader.training.scene import log_uniform
from reader.training.styles import LETTERS, STRIKES

SIGNS = '.,-/:="#?'
"""After the usual signs come a ditto mark, something struck out, and what is no part of a number."""

SCRIPT_SHARES = {"latin": 0.6, "devanagari": 0.12, "bengali": 0.08, "persian": 0.11, "urdu": 0.05}
SCRIPT_SHARES["arabic"] = 0.04
GLYPHS = 70_000
# Each sign's styles, its top, its height and its width, in heights of a digit.
_SHAPES = {
    ",": (["70 64 19", "50 72 56 19", "50 55 49"], (0.7, 0.92), (0.25, 0.55), (0.08, 0.22)),
    "-": ([pen.DASH, "06 45 93"], (0.3, 0.6), (0.1, 0.2), (0.3, 0.75)),
    "/": (["90 45 09", "90 54 09"], (-0.3, -0.1), (1.3, 1.65), (0.4, 0.8)),
    "=": (["01 41 91|08 48 98"], (0.25, 0.45), (0.25, 0.4), (0.35, 0.65)),
    '"': (["30 25 09|90 85 69", "10 15 19|80 85 89", "20 33 09|80 93 69"], (0, 0.4), (0.3, 0.6), (0.25, 0.5)),
}


def number_classes(scripts: Sequence[str]) -> list[str]:
    return ["", *(f"{script}:{digit}" for script in scripts for digit in range(10)), *SIGNS]


def _text(rng: Generator) -> str:
    def digits(low: int, high: int) -> str:
        drawn = rng.integers(0, 10, rng.integers(low, high + 1))
        for at in range(1, len(drawn)):
            if rng.random() < 0.07:
                drawn[at] = drawn[at - 1]
        return "".join(map(str, drawn))

    def group(size: int) -> str:
        return "0" * size if rng.random() < 0.35 else digits(size, size)

    def one(of: Sequence[str]) -> str:
        return pen.pick(of, rng)

    if (luck := rng.random()) < 0.4:
        text = digits(1, 5)
    elif luck < 0.47:
        text = digits(3, 5) + one(["", "", " ", "-"]) + digits(3, 5)
    elif luck < 0.7:
        text = digits(1, 3) + one("..,") + digits(1, 2)
    elif luck < 0.77:
        text = one(",,,.").join([digits(1, 2), *[group(2)] * (rng.random() < 0.3), group(3)])
    elif luck < 0.86:
        text = one("//-.").join([digits(1, 2), digits(1, 2), one(["", digits(2, 2), "20" + digits(2, 2)])])
        return text.rstrip("/-.")
    elif luck < 0.89:
        return digits(1, 2) + ":" + digits(2, 2)
    elif luck < 0.95:
        return one(["-", "-", '"', '"', '-"-', "?", "?", "#", "", "", "="])
    else:
        return one(["#", "#", "?"]).join([digits(0, 2), digits(0, 3)])
    if (luck := rng.random()) < 0.09:
        return text + one(["/-", "/-", "/-", "/=", "/", ".", "?"])
    return "-" + text if luck < 0.14 else text


class NumberSamples:
    def __init__(self, sets: Sequence[HandwritingSet], rng: Generator, glyphs: int = GLYPHS) -> None:
        self.scripts = [s for s in SCRIPT_SHARES if any(digits.script == s for digits in sets)]
        shares = np.array([SCRIPT_SHARES[script] for script in self.scripts])
        self._shares = shares / shares.sum()
        self._glyphs = {}
        for script, share in zip(self.scripts, self._shares, strict=True):
            source = Glyphs([digits for digits in sets if digits.script == script])
            for digit in range(10):
                drawn = [source.draw(digit, rng) for _ in range(int(glyphs * share / 10) + 1)]
                # In order of their pens, so that a line can keep to one.
                self._glyphs[script, digit] = sorted(drawn, key=lambda glyph: stroke_width(glyph[0]))
        self._letters = [penned(pen.pick(LETTERS, rng), rng) for _ in range(glyphs // 50 + 1)]

    def _write(self, text: str, script: str, height: float, rng: Generator) -> Ink:
        ink = np.zeros((round(2 * height), round(height * (3.2 * len(text) + 3))), np.uint8)
        boldness, wide, gap = rng.random() ** 1.2, log_uniform(rng, 0.65, 1.2), rng.uniform(-0.07, 0.3)
        width, level = max(1.0, height * (0.025 + 0.07 * boldness)), int(190 + 65 * boldness)
        x, top, end = 0.4 * height, height / 2, 0.0

        def put(glyph: Ink, aspect: float, size: float) -> None:
            nonlocal x
            rows = height * size * rng.lognormal(0, 0.09) / max(1, aspect / 1.3)
            shape = (max(2, round(rows * aspect * wide * rng.lognormal(0, 0.1))), max(2, round(rows)))
            y = top + (height - rows) / 2 + rng.normal(0, 0.06) * height
            overlay(ink, cv2.resize(glyph, shape, interpolation=cv2.INTER_AREA), x, y)
            x += shape[0] + height * (gap + rng.normal(0, 0.05) + 0.1 * (aspect < 0.3))

        def digit(value: int) -> None:
            pool = self._glyphs[script, value]
            glyph = pool[int(abs(boldness + rng.normal(0, 0.15)) % 1 * len(pool))]
            if value == 0 and script in DOT_ZERO_SCRIPTS:
                put(*glyph, rng.uniform(0.18, 0.42))
            else:
                put(*glyph, rng.uniform(0.6, 1) if value == 0 else 1)

        for character in text:
            start = x
            if character.isdigit():
                digit(int(character))
            elif character in ".:":
                x += height * rng.uniform(0.08, 0.2)
                low = rng.uniform(0.5, 0.8) if rng.random() < 0.25 else rng.uniform(0.8, 1.02)
                for y in [low] if character == "." else [rng.uniform(0.2, 0.35), rng.uniform(0.7, 0.9)]:
                    box = (x, top + y * height - 1, *rng.uniform(0.3, 0.1 * height, 2))
                    pen.draw(ink, pen.trace("00 55 99", rng, 0.3), box, width + rng.uniform(0.3, 1))
                x += height * rng.uniform(0.15, 0.35)
            elif character in _SHAPES:
                styles, *spans = _SHAPES[character]
                y, rows, columns = (height * rng.uniform(*span) for span in spans)
                columns *= rng.uniform(1, 2.2) if text == "-" else 1
                x += height * rng.uniform(-0.05, 0.12)
                pen.draw(
                    ink, pen.trace(pen.pick(styles, rng), rng), (x, top + y, columns, rows), width, level
                )
                x += columns + height * rng.uniform(-0.12 if character == "/" else 0.05, 0.2)
            elif character == "#":
                for value in rng.integers(0, 10, rng.integers(1, 4)):
                    digit(value)
                box = (start - 2, top, x - start + 2, height)
                strikes = [pen.trace(pen.pick([*STRIKES, "00 55 99|90 55 09", "06 45 93"], rng), rng)]
                strikes.append(pen.shading(rng, int(rng.integers(4, 12))))
                pen.draw(ink, strikes[rng.integers(2)], box, width, level)
                x += 0.2 * height
            elif character == "?":
                for letter in rng.integers(0, len(self._letters), rng.integers(1, 4)):
                    put(self._letters[letter], rng.uniform(0.55, 0.9), rng.uniform(0.7, 1))
            else:
                x += 0.5 * height
            end = max(end, x)
        if any(map(str.isdigit, text)) and rng.random() < 0.04:
            pen.draw(ink, pen.trace(pen.DASH, rng, 0.1), (4, 1.55 * height, end, 0.25 * height), width, level)
        return distorted(ink[:, : round(end + 0.5 * height)], rng, slant=rng.normal(0.1, 0.2), tremor=0.7)

    def draw(self, rng: Generator) -> Line:
        script = self.scripts[rng.choice(len(self.scripts), p=self._shares)]
        text, height = _text(rng), rng.uniform(17, 34)
        if script in DOT_ZERO_SCRIPTS:  # there a point is a zero
            text = text.replace(".", ",")

        def neighbour() -> Ink:
            return cropped(self._write(str(rng.integers(1000)), script, height, rng))

        cell = in_a_cell(self._write(text, script, height, rng)[:, 4:], height, rng, neighbour)
        return Line(captured(cell, rng), text.replace(" ", ""), script)
