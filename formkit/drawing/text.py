"""Turns a line of text in any mix of scripts into positioned glyphs."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, groupby
from pathlib import Path

import bidi  # type: ignore[import-untyped]
import uharfbuzz as hb

from formkit.drawing.shapes import Glyph
from formkit.errors import InputError
from formkit.files import read_bytes

FOLDER = Path(__file__).with_name("fonts")
SIGN_FONTS = tuple(str(FOLDER / f"NotoSans{name}.ttf") for name in ("Math", "Symbols2", "Symbols"))
LAST_RESORTS = (str(FOLDER / "NotoSansBengali.ttf"), *SIGN_FONTS)
"""For what neither the three main fonts nor a spec's own have."""

MAX_FONT_MB = 50
Fonts = tuple[str, ...]


@cache
def bundled_fonts() -> Fonts:
    return tuple(str(FOLDER / f"NotoSans{script}.ttf") for script in ("", "Devanagari", "Arabic"))


def all_fonts(extra_fonts: Fonts) -> Fonts:
    """In the order in which a character is looked for."""
    return (*bundled_fonts(), *extra_fonts, *LAST_RESORTS)


@cache
def load_font(path: str, weight: int) -> hb.Font:
    font = hb.Font(hb.Face(read_bytes(Path(path), MAX_FONT_MB)))  # HarfBuzz cannot open every Windows path
    font.set_variations({"wght": weight})
    return font


def font_fault(path: str) -> str:
    """Why a file cannot serve as a font, or else ""."""
    try:
        usable = load_font(path, 400).face.glyph_count > 0
    except InputError as error:
        return str(error)
    return "" if usable else f"{path} is not a font. Give a TrueType or OpenType file (.ttf or .otf)."


def has_character(char: str, extra_fonts: Fonts) -> bool:
    return any(load_font(font, 400).get_nominal_glyph(ord(char)) for font in all_fonts(extra_fonts))


def runs_right_to_left(text: str, *, in_rtl_language: bool) -> bool:
    """A Pashto label that opens with a Latin word, such as a vaccine's name, still runs right to left."""
    strong = [kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")]
    if in_rtl_language:
        return any(kind != "L" for kind in strong) or not any(char.isalnum() for char in text)
    return bool(strong) and strong[0] != "L"


def _levels(text: str, *, rtl: bool) -> list[int]:
    """Each character's embedding level. python-bidi gives them only in its report, one a byte."""
    report = str(bidi.get_display(text, base_dir="R" if rtl else "L", debug=True))
    levels = report[report.rindex("levels: [") : report.rindex("paragraphs: [")]
    by_byte = [int(level) for level in re.findall(r"\d+", levels)]
    return [by_byte[end - 1] for end in accumulate(len(char.encode()) for char in text)]


def _fonts_by_character(text: str, fonts: Fonts) -> list[str]:
    # Noto Sans has Devanagari letters too, but a script's own font sets it better.
    own = {"DEVANAGARI": bundled_fonts()[1], "ARABIC": bundled_fonts()[2]}
    chosen: list[str] = []
    for char in text:
        category = unicodedata.category(char)
        preferred = [own.get(unicodedata.name(char, "").partition(" ")[0])]
        if category[0] in "MZC":  # accents, spaces and joiners stay with what they follow
            preferred = [*chosen[-1:], *preferred]
        candidates = [font for font in (*preferred, *fonts) if font]
        having = (font for font in candidates if load_font(font, 400).get_nominal_glyph(ord(char)))
        font = next(having, candidates[0] if category == "Cf" else None)
        if font is None:
            name = unicodedata.name(char, "unnamed")
            raise InputError(
                f'no font has the character U+{ord(char):04X} ({name}) of "{text}". '
                'Remove it, or name a font file that has it under "fonts".'
            )
        chosen.append(font)
    return chosen


def _shaped_runs(
    text: str, fonts: Fonts, weight: int, rtl: bool, language: str
) -> Iterator[tuple[str, hb.Buffer]]:
    """From left to right, each run of one font and direction."""
    if text.isascii() and text.isprintable() and not rtl:
        runs = [(0, fonts[0], list(range(len(text))))]
    else:
        keys = list(zip(_levels(text, rtl=rtl), _fonts_by_character(text, fonts), strict=True))
        runs = [(*key, list(at)) for key, at in groupby(range(len(text)), keys.__getitem__)]
    # Rule L2 of the Unicode bidirectional algorithm, applied to whole runs.
    for level in range(max(run[0] for run in runs), 0, -1):
        stretches = [(high, list(g)) for high, g in groupby(runs, lambda run: run[0] >= level)]  # noqa: B023
        runs = [run for high, stretch in stretches for run in (stretch[::-1] if high else stretch)]
    for level, path, at in runs:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)), at[0], len(at))
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.language = language
        buffer.guess_segment_properties()
        hb.shape(load_font(path, weight), buffer)
        yield path, buffer


@lru_cache(maxsize=32_768)
def advance_of(text: str, fonts: Fonts, weight: int, rtl: bool, language: str) -> float:
    """The width alone, in ems, which is all that wrapping needs."""
    return sum(
        sum(spot.x_advance for spot in buffer.glyph_positions) / load_font(path, weight).face.upem
        for path, buffer in (_shaped_runs(text, fonts, weight, rtl, language) if text else ())
    )


@lru_cache(maxsize=8192)
def shape(text: str, fonts: Fonts, weight: int, rtl: bool, language: str) -> tuple[tuple[Glyph, ...], float]:
    """The glyphs from left to right, and their width, in ems."""
    glyphs, pen = [], 0.0
    for path, buffer in _shaped_runs(text, fonts, weight, rtl, language) if text else ():
        em = load_font(path, weight).face.upem
        for info, spot in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(path, weight, info.codepoint, pen + spot.x_offset / em, spot.y_offset / em))
            pen += spot.x_advance / em
    return tuple(glyphs), pen
