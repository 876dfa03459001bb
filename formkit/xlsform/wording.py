"""Turns an XLSForm's texts, by language and with their markup, into labels."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from formkit.drawing.phrases import guess_language
from formkit.drawing.style import Label
from formkit.drawing.text import has_character
from formkit.files import Json

CODES = {
    "english": "en", "hindi": "hi", "pashto": "ps", "pashtu": "ps", "urdu": "ur", "dari": "prs",
    "farsi": "fa", "persian": "fa", "arabic": "ar", "french": "fr", "spanish": "es", "portuguese": "pt",
    "swahili": "sw", "nepali": "ne", "marathi": "mr", "bengali": "bn", "bangla": "bn",
    "somali": "so", "amharic": "am",
}  # fmt: skip
UNNAMED = "default"
MARKUP = (
    (r"\$\{[^}]*\}", "……"),
    (r"(?i)<br\s*/?>|</p>", "\n"),
    (r"(?i)</?(span|font|b|i|u|em|strong|p|div|h\d|su[bp]|small|big|a)\b[^<>]{0,300}>", ""),
    (r"(?m)^#{1,6} ?(?=[^\d#])", ""),
    (r"\[([^\[\]]+)\]\([^()\s]+\)", r"\1"),
    (r"(?<![\w\\*])(\*\*|\*|__|_)(?=[^\s_*])([^\n]{1,500}?)(?<=[^\s_*])\1(?!\w)", r"\2"),
    (r"\\([*_#])", r"\1"),
    (r"[ \t]+", " "),
)
MAX_LABEL = 2000


class Wording:
    def __init__(self, tree: Json) -> None:
        texts: dict[str, str] = defaultdict(str)
        for label in _labels(tree):
            for language, text in _by_language(label).items():
                texts[language] += _plain(text)
        default = str(tree.get("default_language", "")).casefold()
        self.without_font = [name for name, text in texts.items() if _needs_font(text)]
        ranked = sorted(
            texts, key=lambda name: (name in self.without_font, name == UNNAMED or name.casefold() != default)
        )
        self._codes: dict[str, str] = {}
        for language in sorted(ranked, key=lambda name: name == UNNAMED):
            self._codes[language] = self._code(language, texts[language])
        # A few untranslated texts, such as pyxform's own "Other", are no language of the form.
        longest = max(map(len, texts.values()), default=0)
        ranked = [name for name in ranked if name != UNNAMED or 3 * len(texts[name]) >= longest]
        usable = [name for name in ranked if name not in self.without_font] or ranked
        self.printed, self.unprinted = usable[:2], [name for name in ranked if name not in usable[:2]]
        self.languages = list(dict.fromkeys(self._codes[name] for name in self.printed)) or ["en"]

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
            name: _plain(wording) if name in self.without_font else _plain(wording).translate(lost).strip()
            for name, wording in _by_language(text).items()
        }
        if set(given) <= {UNNAMED}:
            return given.get(UNNAMED, "")
        label: dict[str, str] = {}
        for name, code in self._codes.items():
            if given.get(name, "-") not in ("", "-"):
                label.setdefault(code, given[name])
        return label or next(iter(given.values()))

    def lost_from(self, text: Any) -> set[str]:
        """Stray characters that no font prints, such as emoji. A whole language stays, for a font."""
        wordings = (
            _plain(words) for name, words in _by_language(text).items() if name not in self.without_font
        )
        return {char for words in wordings for char in set(words) if _lacks_font(char)}


def quotes_answers(text: Any) -> bool:
    return any("${" in wording for wording in _by_language(text).values())


def _by_language(text: Any) -> dict[str, str]:
    return text if isinstance(text, dict) else {UNNAMED: text} if text else {}


def _labels(element: Json) -> Iterator[Any]:
    yield element.get("label")
    for child in element.get("children", ()):
        yield from _labels(child)
    for choices in element.get("choices", {}).values() if element["type"] == "survey" else ():
        yield from (choice.get("label") for choice in choices)


def _lacks_font(char: str) -> bool:
    return not char.isspace() and unicodedata.category(char) != "Cf" and not has_character(char, ())


def _needs_font(text: str) -> bool:
    letters = Counter(filter(str.isalpha, text))
    return sum(count for letter, count in letters.items() if _lacks_font(letter)) > letters.total() / 5


def _plain(text: str) -> str:
    for pattern, replacement in MARKUP:
        text = re.sub(pattern, replacement, text)
    return unicodedata.normalize("NFC", html.unescape(text)).replace("\r", "").strip()[:MAX_LABEL]
