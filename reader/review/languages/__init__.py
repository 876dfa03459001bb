"""The languages of review: one gettext file each, here or in the results folder."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from formkit.errors import InputError
from reader.sheets.wording import worded

SHIPPED = Path(__file__).parent
PLACEHOLDER = re.compile(r"\{[^{}]*\}|[{}]")
ISOLATED = "\u2068\\g<0>\u2069"
"""Keeps a number, a date or a Latin name in its own order within a right-to-left sentence."""

WORDS_IN_DETAILS = ("shape", "script")
"""The details of a reason that are themselves English words."""


def noted(message: str) -> str:
    """Marks a message for the translators, where it is written long before it is shown."""
    return message


OWN_NAME, DIRECTION = noted("English"), noted("ltr")
"""A language's file translates these two into its own name, and into `rtl` if it runs from right to left."""

DETAILS = [
    noted("tick"), noted("cross"), noted("fill"), noted("ring"),
    noted("dash"), noted("slash"), noted("letter"), noted("dot"),
    noted("latin"), noted("devanagari"), noted("bengali"), noted("persian"), noted("arabic"), noted("urdu"),
]  # fmt: skip


@dataclass(frozen=True)
class Language:
    code: str
    messages: dict[str, str] = field(default_factory=dict)

    def gettext(self, message: str) -> str:
        return self.messages.get(message, message)

    def say(self, message: str, **details: object) -> str:
        return self.gettext(message).format_map(details)

    def worded(self, reasons: str) -> str:
        """Stored reasons, or a message without details."""
        if reasons in self.messages:
            return self.messages[reasons]
        for name in WORDS_IN_DETAILS if self.messages else ():
            reasons = re.sub(
                rf'("{name}": )"(\w+)"', lambda found: found[1] + json.dumps(self.gettext(found[2])), reasons
            )
        return worded(reasons, self.gettext)


ENGLISH = Language("en")


def _files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for place in (SHIPPED, folder) for path in sorted(place.glob("*.po"))}


def language_of(folder: Path, code: str) -> Language:
    """English for a code that has no file."""
    path = code != ENGLISH.code and _files(folder).get(code)
    return _read(path, path.stat().st_mtime_ns) if path else ENGLISH


def offered(folder: Path) -> list[tuple[str, str]]:
    """Each language's code and its own name. A file that cannot be read is listed, and says why if chosen."""
    names = {ENGLISH.code: OWN_NAME}
    for code in _files(folder):
        try:
            names[code] = language_of(folder, code).messages.get(OWN_NAME, code)
        except InputError:
            names[code] = code
    return list(names.items())


@lru_cache(32)
def _read(path: Path, changed_at: int) -> Language:
    """A translation that is marked as unsure, or whose {details} are not the original's, is left out."""
    from babel.messages.pofile import PoFileError, read_po

    try:
        catalog = read_po(path.read_text("utf-8-sig").splitlines(), abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise InputError(f"{path.name} is not a gettext file in UTF-8. Mend it in Poedit. {error}") from error
    messages = {
        message.id: message.string
        for message in catalog
        if isinstance(message.id, str) and isinstance(message.string, str)
        if message.id and message.string and not message.fuzzy
        if set(PLACEHOLDER.findall(message.id)) == set(PLACEHOLDER.findall(message.string))
    }
    if messages.get(DIRECTION) == "rtl":
        messages = {english: PLACEHOLDER.sub(ISOLATED, own) for english, own in messages.items()}
    return Language(path.stem, messages)
