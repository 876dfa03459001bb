"""What all fields of a form share: its languages, its direction and the way it sets text."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple, TypeAlias

from formkit.drawing.phrases import RIGHT_TO_LEFT, base_language
from formkit.drawing.shapes import Align, Drawing, TextLine, stacked

Label: TypeAlias = str | Mapping[str, str]

POINT = 25.4 / 72
REGULAR, BOLD = 400, 650
SECOND_LANGUAGE = 0.86
SECOND_GREY = 0.28
WORDS_AT_FIRST = 16
LONGEST_WORD, NARROWEST_TO_BREAK = 24, 50.0
"""On a dense form, a word of more characters is broken if a line of so many millimetres cannot hold it."""

NUMERALS = {
    "latin": "0123456789",
    "devanagari": "०१२३४५६७८९",
    "bengali": "০১২৩৪৫৬৭৮৯",
    "persian": "۰۱۲۳۴۵۶۷۸۹",
    "urdu": "۰۱۲۳۴۵۶۷۸۹",
    "arabic": "٠١٢٣٤٥٦٧٨٩",
}
NUMERAL_ALIASES = {"pashto": "persian", "dari": "persian"}


def scripts_of(numerals: str | list[str]) -> tuple[str, ...]:
    names = [numerals] if isinstance(numerals, str) else numerals
    return tuple(dict.fromkeys(NUMERAL_ALIASES.get(name, name) for name in names))


def in_language(label: Label, language: str) -> str:
    """Failing that language, in the first that the label has."""
    return label if isinstance(label, str) else label.get(language) or next(filter(None, label.values()), "")


def all_wordings(label: Label) -> list[str]:
    """Also in the languages that are not printed."""
    return [label] if isinstance(label, str) else list(label.values())


def ascii_digits(text: str) -> str:
    """The text with the digits of any script as 0 to 9."""
    return text if text.isascii() else "".join(str(unicodedata.decimal(char, char)) for char in text)


def folded(text: str) -> str:
    """The same for spellings that differ only in case, spacing, a final stop or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def _broken(word: str, fits: Callable[[list[str]], bool]) -> list[str]:
    if len(word) <= LONGEST_WORD or fits([word]):
        return [word]
    most = max(1, bisect(range(1, len(word)), False, key=lambda length: not fits([word[:length]])))
    return [word[:most], *_broken(word[most:], fits)]


class _Face(NamedTuple):
    em: float
    weight: int
    grey: float


@dataclass(frozen=True)
class Style:
    languages: tuple[str, ...]
    rtl: bool
    numerals: tuple[str, ...]
    correction: str
    """`fill` if the form tells people to black out a wrong mark, else `none`."""

    extra_fonts: tuple[str, ...] = ()
    writing: str = "boxes"
    """`free` if numbers are written in one open cell."""

    marks: tuple[tuple[str, str], ...] = ()
    """The shapes that the form gives a meaning, each with `yes` or `no`."""

    dense: bool = False
    folder: Path = Path()
    """Where the pictures that the spec names are."""

    @property
    def label_size(self) -> float:
        """In points."""
        return 8.5 if self.dense else 9.5

    def _by_language(self, label: Label) -> dict[str, str]:
        """Each different wording, and the language that it is in."""
        if isinstance(label, str):
            return {label: self.languages[0]} if label.strip() else {}
        chosen = [code for code in self.languages if label.get(code)] or list(label)[:1]
        return {label[code]: code for code in chosen if label[code].strip()}

    def wordings(self, label: Label) -> list[str]:
        """The label in each of the form's languages that it has."""
        return list(self._by_language(label))

    def first_wording(self, label: Label) -> str:
        return next(iter(self._by_language(label)), "")

    def numeral(self, text: str, numerals: tuple[str, ...] = ()) -> str:
        """The text with its digits as people write them on this form, if a font has those."""
        from formkit.drawing.text import has_character

        digits = NUMERALS.get((numerals or self.numerals)[0], NUMERALS["latin"])
        if not has_character(digits[0], self.extra_fonts):
            return text
        return text.translate(str.maketrans(NUMERALS["latin"], digits))

    def text(
        self,
        label: Label,
        width: float = inf,
        *,
        size: float = 9.5,
        weight: int = REGULAR,
        align: Align = "start",
        grey: float = 0,
        inline: bool = False,
    ) -> Drawing:
        """The label wrapped to `width`, its languages one below the other. `size` is in points.

        With `inline`, two languages share a line if they fit on one. A word that is longer than
        `width` is not broken, so the drawing may be wider. On a dense form the second language is
        grey, and with `inline` it runs on from the first.
        """
        lines: list[Drawing] = []
        wordings = self._by_language(label)
        for rank, (wording, language) in enumerate(wordings.items()):
            face = _Face(size * POINT * (SECOND_LANGUAGE if rank else 1), REGULAR if rank else weight, grey)
            paragraphs = wording.splitlines()
            if self.dense:
                paragraphs = [" ".join(paragraphs)] if rank else [p for p in paragraphs if p.strip()]
                face = face._replace(grey=max(grey, SECOND_GREY * rank))
            if rank and self.dense and inline:
                lines[-1:] = self._run_on(lines[-1], paragraphs[0], language, width, face)
            else:
                lines += [line for p in paragraphs for line in self._wrap(p, language, width, face)]
        if inline and not self.dense and len(lines) == len(wordings) == 2:
            both = self._joined(*lines, gap=0.7 * size * POINT)
            lines = [both] if both.width <= width else lines
        return lines[0] if len(lines) == 1 else stacked(lines, 0, rtl=self.rtl, align=align)

    def _joined(self, first: Drawing, second: Drawing, *, gap: float) -> Drawing:
        apart, drop = first.width + gap, first.parts[0][2] - second.parts[0][2]  # the baselines meet
        both = Drawing(apart + second.width, max(first.height, drop + second.height), self.rtl)
        return both.add(first).add(second, apart, drop)

    def _run_on(self, last: Drawing, text: str, language: str, width: float, face: _Face) -> list[Drawing]:
        """The first language's last line, with the second language going on from it."""
        first, *rest = self._wrap(text, language, width, face, indent=last.width + face.em)
        both = self._joined(last, first, gap=face.em)
        against = (base_language(language) in RIGHT_TO_LEFT) != self.rtl
        if both.width > width + 1e-6 or (rest and against):
            return [last, *self._wrap(text, language, width, face)]
        return [both, *rest]

    def _wrap(
        self, text: str, language: str, width: float, face: _Face, indent: float = 0
    ) -> Iterator[Drawing]:
        # Imported here because reading uses field types, and so this class, but never sets text.
        from formkit.drawing.text import SIGN_FONTS, advance_of, all_fonts, runs_right_to_left, shape

        fonts = all_fonts(self.extra_fonts)
        rtl = runs_right_to_left(text, in_rtl_language=base_language(language) in RIGHT_TO_LEFT)
        if self.numerals[0] == "urdu" and text.isdecimal():
            language = "ur"  # Urdu shares its digits' code points with Persian, but not their shapes

        code = base_language(language)

        def line(words: list[str]) -> Drawing:
            wording = " ".join(words)
            glyphs, advance = shape(wording, fonts, face.weight, rtl, code)
            tall = not wording.isascii() and any(
                glyph.font != fonts[0] and glyph.font not in SIGN_FONTS for glyph in glyphs
            )
            height, baseline = (1.5, 1.05) if tall else (1.2, 0.93) if self.dense else (1.28, 0.98)
            shaped = TextLine(wording, glyphs, advance, face.em, face.grey)
            return Drawing(advance * face.em, height * face.em).add(shaped, 0, baseline * face.em)

        def fits(words: list[str]) -> bool:
            advance = advance_of(" ".join(words), fonts, face.weight, rtl, code)
            return advance * face.em <= width - indent + 1e-6

        words = re.findall(r"[\S\u00a0]+", text)
        if (
            self.dense and width > NARROWEST_TO_BREAK and not indent
        ):  # a web address, or a line of underscores
            words = [part for word in words for part in _broken(word, fits)]
        count = min(len(words), WORDS_AT_FIRST)
        while True:
            # Shaping is the cost, so each line starts from the word count of the one above.
            while count < len(words) and fits(words[: count + 1]):
                count += 1
            while count > 1 and not fits(words[:count]):
                count -= 1
            yield line(words[:count])
            if not (words := words[count:]):
                return
            count, indent = min(count, len(words)), 0
