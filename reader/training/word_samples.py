"""Draws words for training: capitals from real letters, and running hand from handwriting fonts."""

import string
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from reader.arrays import Ink
from reader.simulation import pen
from reader.training.fonts import fonts_with
from reader.training.glyphs import cropped, in_another_pen
from reader.training.line_scene import captured, distorted, in_a_cell, overlay
from reader.training.lines import Line
from reader.training.scene import log_uniform
from reader.training.styles import STRIKES

WORD_CLASSES = ["", *string.ascii_uppercase, *string.digits, *" -'./\"#?"]
"""A small letter is read as its capital. The last three are a ditto mark, a deletion and another script."""

FONT_SIZE = 44
FONT_SHARE = 0.72
OTHER_SCRIPT = "कखगचजटडतदनपबमयरलवशसहािीुे"


class WordSamples:
    def __init__(self, letters: Mapping[str, Sequence[Ink]], fonts: Path, words: Sequence[str]) -> None:
        """`letters` are real capitals and digits, and `words` show which letters follow which."""
        self._letters, self._words = letters, words
        self._fonts = fonts_with(fonts, string.ascii_letters + string.digits + "-'./", FONT_SIZE)
        self._foreign = fonts_with(fonts, OTHER_SCRIPT, FONT_SIZE)

    def _text(self, rng: Generator) -> str:
        def word() -> str:
            first, second = pen.pick(self._words, rng), pen.pick(self._words, rng)
            if (luck := rng.random()) < 0.1:
                return "".join(rng.choice(list(string.ascii_lowercase), rng.integers(2, 7))).title()
            return (first[: len(first) // 2] + second[len(second) // 2 :] if luck < 0.4 else first).title()

        if (luck := rng.random()) < 0.13:
            return word()[:7] + str(rng.choice([*"      -'/", ". "])) + word()[:7]
        return f"{word()[:6]}{rng.choice([*'  -/'])}{rng.integers(300)}" if luck < 0.17 else word()

    @staticmethod
    def _typeset(text: str, font: ImageFont.FreeTypeFont, rng: Generator) -> Ink:
        left, top, right, bottom = font.getbbox(text)
        paper = Image.new("L", (round(right - left) + 20, round(bottom - top) + 20))
        ImageDraw.Draw(paper).text((10 - left, 10 - top), text, 255, font)
        ink = np.asarray(paper)
        if rng.random() < 0.4:
            ink = in_another_pen(ink, rng, widths=(0.6, 1.7))
        # A hand runs faster and slower, and wanders from the line, as no font does.
        rows, columns = ink.shape
        pace, sway, swell = cv2.resize(rng.standard_normal((3, columns // 20 + 2), np.float32), (columns, 3))
        y = np.arange(rows, dtype=np.float32)[:, None] - rows / 2
        x = np.tile(np.arange(columns, dtype=np.float32) + 2.2 * pace, (rows, 1))
        ink = cv2.remap(ink, x, y * (1 + 0.09 * swell) + 1.3 * sway + rows / 2, cv2.INTER_LINEAR)
        return cropped(distorted(ink, rng, slant=0, tremor=1.9))

    def _lettered(self, text: str, rng: Generator) -> Ink:
        height, wide, gap = 32, log_uniform(rng, 0.65, 1.1), rng.uniform(-0.04, 0.45)
        ink, x, boldness = np.zeros((2 * height, 3 * height * len(text)), np.uint8), 4.0, rng.random()
        for character in text:
            if pool := self._letters.get(character):
                glyph = pool[int(abs(boldness + rng.normal(0, 0.1)) % 1 * len(pool))]
                rows = height * rng.lognormal(0, 0.09)
                columns = min(1.3, glyph.shape[1] / len(glyph)) * rows * wide
                glyph = cv2.resize(glyph, (max(2, round(columns)), round(rows)), interpolation=cv2.INTER_AREA)
                overlay(ink, glyph, x, height - rows / 2 + rng.normal(0, 1.6))
                x += columns + height * (gap + rng.normal(0, 0.05))
            else:
                x += height * (0.55 + gap)
        return cropped(ink)

    def _write(self, rng: Generator) -> tuple[Ink, str]:
        text, luck = self._text(rng), rng.random()
        if luck < 0.02 and self._foreign:
            foreign = "".join(rng.choice(list(OTHER_SCRIPT), rng.integers(3, 9)))
            return self._typeset(foreign, self._foreign[rng.integers(len(self._foreign))], rng), "?"
        if luck < 0.035:
            sign, ink = str(rng.choice(['"', "-"])), np.zeros((40, 50), np.uint8)
            style, box = (
                (pen.DASH, (5, 15, 40, 10)) if sign == "-" else ("30 25 09|90 85 69", (18, 10, 14, 18))
            )
            pen.draw(ink, pen.trace(style, rng, 0.06), box, rng.uniform(1, 3))
            return ink, sign
        if luck < FONT_SHARE:
            text = text.upper() if (case := rng.random()) < 0.12 else text.lower() if case < 0.25 else text
            ink = self._typeset(text, self._fonts[rng.integers(len(self._fonts))], rng)
        else:
            text = "".join(c if c.isalnum() else " " for c in text.upper()).replace("  ", " ")
            ink = self._lettered(text, rng)
        if rng.random() < 0.025:
            ink, strike = ink.copy(), pen.trace(pen.pick([*STRIKES, "06 45 93"], rng), rng)
            strokes = strike if rng.random() < 0.6 else pen.shading(rng, int(rng.integers(6, 16)))
            pen.draw(ink, strokes, (0, 0, ink.shape[1], len(ink)), rng.uniform(2, 3))
            return ink, "#"
        return ink, text.upper()

    def _sized(self, rng: Generator) -> tuple[Ink, str]:
        ink, text = self._write(rng)
        rows = rng.uniform(19, 38)
        columns = ink.shape[1] * rows / len(ink) * rng.lognormal(0, 0.13)
        small = cv2.resize(ink, (max(2, round(columns)), round(rows)), interpolation=cv2.INTER_AREA)
        small = cv2.convertScaleAbs(small, alpha=255 / max(60, int(small.max())))
        return distorted(np.pad(small, 6), rng, slant=rng.normal(0, 0.18), tremor=0.5), text

    def draw(self, rng: Generator) -> Line:
        ink, text = self._sized(rng)
        cell = in_a_cell(ink, len(ink) - 14, rng, lambda: ink[:, ::-1])
        return Line(captured(cell, rng), text)
