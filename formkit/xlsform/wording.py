"""Turns an XLSForm's texts, by language and with their markup, into labels."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from formkit.drawing.phrases import guess_language
from formkit.drawing.style import Label, in_language
from formkit.drawing.text import has_character
from formkit.errors import InputError, suggest
from formkit.files import Json
from formkit.xlsform.remarks import Kind

CODES = {
    "english": "en", "hindi": "hi", "pashto": "ps", "pashtu": "ps", "urdu": "ur", "dari": "prs",
    "farsi": "fa", "persian": "fa", "arabic": "ar", "french": "fr", "spanish": "es", "portuguese": "pt",
    "swahili": "sw", "nepali": "ne", "marathi": "mr", "bengali": "bn", "bangla": "bn",
    "somali": "so", "amharic": "am", "francais": "fr", "français": "fr", "espanol": "es", "español": "es",
    "português": "pt", "portugues": "pt", "kiswahili": "sw", "hausa": "ha", "indonesian": "id",
}  # fmt: skip
UNNAMED = "default"
MARKUP = (
    (r"(?i)<br\s*/?>|</(p|li|h\d)>", "\n"),
    (
        r"(?i)</?(span|font|b|i|u|em|strong|p|div|h\d|su[bp]|small|big|a|ul|ol|li|img|center|hr)\b[^<>]{0,300}>",
        "",
    ),
    (r"(?m)^#{1,6} ?(?=[^\d#])", ""),
    (r"\[([^\[\]]+)\]\([^()\s]+\)", r"\1"),
    (r"(?<![\w\\*])(\*\*|\*|__|_)(?=[^\s_*])([^\n]{1,500}?)(?<=[^\s_*])\1(?!\w)", r"\2"),
    (r"\\([*_#])", r"\1"),
    (r"[ \t]+", " "),
    (r"\s*\n\s*", "\n"),
)
NO_LABEL = ("", "-", "NO_LABEL", "DELETE_THIS_LINE")
"""The last two are the Community Health Toolkit's."""

MAX_LABEL, MAX_QUOTED = 2000, 24
TRANSLATED = 0.6
"""The share of the questions that a language must have, to be printed without being asked for."""

SHORT_FORM = 4000
"""Characters of labels and hints: about two pages. A longer form is printed in one language, unless asked."""


class Wording:
    def __init__(self, tree: Json, wishes: Sequence[str] = ()) -> None:
        """`wishes` are the languages to print, by name or code."""
        elements = list(_elements(tree))
        self._labels = {element["name"]: element.get("label") for element in elements}
        asked = [given for element in elements if (given := _texts(element.get("label")))]
        self._questions, self._translated = len(asked), Counter(name for given in asked for name in given)
        texts: dict[str, str] = defaultdict(str)
        for label in (*asked, *(_texts(element.get("hint")) for element in elements)):
            for language, text in label.items():
                texts[language] += text
        lengths = {name: len(text) for name, text in texts.items()}
        for choice in (choice for choices in tree.get("choices", {}).values() for choice in choices):
            for language, text in _texts(choice.get("label")).items():
                texts[language] += text
        default = str(tree.get("default_language", "")).casefold()
        self.without_font = [name for name, text in texts.items() if _needs_font(text)]
        ranked = sorted(
            texts, key=lambda name: (name in self.without_font, name == UNNAMED or name.casefold() != default)
        )
        self._codes: dict[str, str] = {}
        for language in sorted(ranked, key=lambda name: name == UNNAMED):
            self._codes[language] = self._code(language, texts[language])
        # A few texts, such as pyxform's own "Other" or the choices alone, are no language of the form.
        most = max(self._translated.values(), default=0)
        translated = [name for name in ranked if self._translated[name] >= TRANSLATED * most] or [UNNAMED]
        usable = [name for name in translated if name not in self.without_font] or translated
        self.offered = [(self._codes.get(name, "en"), name.partition("(")[0].strip()) for name in usable]
        usual = usable[: 2 if lengths.get(usable[0], 0) <= SHORT_FORM else 1]
        self.printed = list(dict.fromkeys(map(self._meant_by, wishes))) or usual
        if len(self.printed) > 2:
            raise InputError("Paper takes two languages at most. Import the form once for each.")
        self.languages = list(dict.fromkeys(self._codes.get(name, "en") for name in self.printed))

    def _meant_by(self, wish: str) -> str:
        known = {
            each: name for name, code in reversed(self._codes.items()) for each in (code, name.casefold())
        }
        word = wish.strip().casefold()
        if found := known.get(word) or known.get(CODES.get(word, "")):
            return found
        raise InputError(f'The form has no language "{wish}". {suggest(word, self._codes.values())}')

    def _code(self, language: str, text: str) -> str:
        stated = re.search(r"(?:^|\()\s*([A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*)\s*(?:\)|$)", language)
        name = language.partition("(")[0].strip().lower()
        code = stated[1].lower() if stated else CODES.get(name) or guess_language(text)
        clash = code in self._codes.values() and language != UNNAMED
        return f"{code}-{len(self._codes) + 1}" if clash else code

    def label(self, text: Any) -> Label:
        """Empty if there is nothing to print."""
        lost = dict.fromkeys(map(ord, self.lost_from(text)))
        given = {
            name: self._with_quotes(
                plain if name in self.without_font else plain.translate(lost).strip(), name
            )
            for name, wording in _by_language(text).items()
            if (plain := _plain(wording)) not in NO_LABEL
        }
        if set(given) <= {UNNAMED}:
            return given.get(UNNAMED, "")
        label: dict[str, str] = {}
        for name, code in self._codes.items():
            if given.get(name):
                label.setdefault(code, given[name])
        if _by_language(text).get(self.printed[0]) in NO_LABEL[2:]:
            return ""
        return label or next(iter(given.values()))

    def _with_quotes(self, text: str, language: str) -> str:
        """An answer that a tablet would put there is named in brackets."""

        def named(quote: re.Match[str]) -> str:
            label = _plain(_by_language(self._labels.get(quote[1])).get(language, "")).rstrip(":")
            short = label not in NO_LABEL and len(label) <= MAX_QUOTED and not re.search(r"[$?؟]", label)
            return f"[{label if short else quote[1].replace('_', ' ').strip()}]"

        return re.sub(r"\$\{([^}]*)\}", named, text)[:MAX_LABEL]

    def joined(self, labels: list[Label]) -> Label:
        """One after the other, in each language that any of them has."""
        codes = dict.fromkeys(code for label in labels if not isinstance(label, str) for code in label)
        every = {code: " ".join(in_language(label, code) for label in labels) for code in codes or [""]}
        every = {code: text.strip()[:MAX_LABEL] for code, text in every.items()}
        return every if codes else every[""]

    def remarks(self) -> Iterator[tuple[Kind, str]]:
        if len(self.offered) > 1:
            names = ", ".join(code if name == code else f"{code} ({name})" for code, name in self.offered)
            printed = " and ".join(self.languages)
            yield "choice", f"--language, once or twice, chooses among {names}. Printed: {printed}."
        for name in self.without_font:
            fix = f'no font for the language {name} comes with formkit. Name one under "fonts" in the spec.'
            yield "changed" if name in self.printed else "left off", fix
        for name in self.printed:
            if lacking := self._questions - self._translated[name]:
                yield "changed", f"{lacking} label(s) are not in {name}, and are printed as they are."

    def lost_from(self, text: Any) -> set[str]:
        """Stray characters that no font prints, such as emoji. A whole language stays, for a font."""
        wordings = (
            _plain(words) for name, words in _by_language(text).items() if name not in self.without_font
        )
        return {char for words in wordings for char in set(words) if _lacks_font(char)}


def as_label(by_code: dict[str, str]) -> Label:
    return by_code if len(by_code) > 1 else next(iter(by_code.values()))


def quotes_answers(text: Any) -> bool:
    return any("${" in wording for wording in _by_language(text).values())


def _by_language(text: Any) -> dict[str, str]:
    return text if isinstance(text, dict) else {UNNAMED: text} if text else {}


def _texts(text: Any) -> dict[str, str]:
    plain = {name: _plain(wording) for name, wording in _by_language(text).items()}
    return {name: wording for name, wording in plain.items() if wording not in NO_LABEL}


def _elements(element: Json) -> Iterator[Json]:
    for child in element.get("children", ()):
        yield child
        yield from _elements(child)


def _lacks_font(char: str) -> bool:
    return not char.isspace() and unicodedata.category(char) != "Cf" and not has_character(char, ())


def _needs_font(text: str) -> bool:
    letters = Counter(filter(str.isalpha, text))
    return sum(count for letter, count in letters.items() if _lacks_font(letter)) > letters.total() / 5


@lru_cache(maxsize=8192)
def _plain(text: str) -> str:
    for pattern, replacement in MARKUP:
        text = re.sub(pattern, replacement, text)
    return unicodedata.normalize("NFC", html.unescape(text)).replace("\r", "").strip()[:MAX_LABEL]
