"""Takes digits and letters from fonts. A handwriting font is one more person's hand."""

import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from formkit.drawing.style import NUMERALS
from reader.arrays import Grey
from reader.simulation.handwriting import HandwritingSet

SCRIPTS = ("latin", "devanagari", "bengali")
"""The scripts whose digits are written as they are printed."""

LETTERS = sorted({*string.ascii_letters} - {*"OoIlSsZzXx"})
"""Those left out are 0, 1, 5, 2 and a voided box to any reader."""

SIDE = 80
IN_NO_FONT = "\U0010fffd"


def _picture(font: ImageFont.FreeTypeFont, character: str) -> Grey:
    left, top, right, bottom = font.getbbox(character)
    side = round(1.25 * max(right - left, bottom - top, 1))
    paper = Image.new("L", (side, side), 255)
    ImageDraw.Draw(paper).text(((side - left - right) / 2, (side - top - bottom) / 2), character, 0, font)
    return np.asarray(paper.resize((SIDE, SIDE)))


def fonts_with(folder: Path, characters: Sequence[str], size: int) -> list[ImageFont.FreeTypeFont]:
    """The fonts in a folder that have all these characters."""
    found = []
    for path in sorted(folder.iterdir()):
        font = ImageFont.truetype(path, size)
        lacking = _picture(font, IN_NO_FONT)
        if all((_picture(font, character) != lacking).any() for character in characters):
            found.append(font)
    return found


def pictures_of(folder: Path, characters: Sequence[str]) -> Grey:
    """Each character in turn, for each font that has them all."""
    pictures = [_picture(font, c) for font in fonts_with(folder, characters, 160) for c in characters]
    return np.array(pictures, np.uint8).reshape(-1, SIDE, SIDE)


def digits_in(folder: Path) -> list[HandwritingSet]:
    sets = []
    for script in SCRIPTS:
        images = pictures_of(folder, NUMERALS[script])
        writers, labels = np.divmod(np.arange(len(images)), 10)
        sets.append(HandwritingSet(f"{script}-fonts", images, labels, writers))
    return [digits for digits in sets if len(digits.labels)]


def letters_in(folder: Path) -> list[Grey]:
    return list(pictures_of(folder, LETTERS))
