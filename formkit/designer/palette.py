"""What the page needs to know of the installed field types in order to offer them."""

from functools import cache

from phonenumbers import SUPPORTED_REGIONS

from formkit.adopt.adopt import fields_file_schema
from formkit.designer import words
from formkit.designer.messages import titles_in, with_plain_help
from formkit.drawing.phrases import PHRASES
from formkit.drawing.text import Fonts, has_character
from formkit.fields import Field, field_types
from formkit.files import Json
from formkit.spec.model import Spec
from formkit.spec.schema import spec_schema

FIRST_TEXT = {"type": "text", "name": "name", "label": "Name"}
STARTERS: dict[str, Json] = {
    "digits": {"length": 6},
    "number": {"length": 3},
    "choice": {"options": [{"value": word.lower(), "label": word} for word in ("Yes", "No")]},
    "matrix": {
        "questions": [{"name": f"question_{n}", "label": f"Question {n}"} for n in (1, 2)],
        "options": [{"value": word.lower(), "label": word} for word in ("Poor", "Fair", "Good")],
    },
    "table": {"rows": 10, "columns": [FIRST_TEXT]},
    "group": {"fields": [FIRST_TEXT]},
    "row": {"fields": [FIRST_TEXT]},
}
"""Plainer than these types' examples, which show off."""


def titles() -> dict[str, str]:
    return _titles(tuple(field_types()))


@cache
def _titles(types: tuple[str, ...]) -> dict[str, str]:
    return titles_in(spec_schema())


def printable_languages(fonts: Fonts = ()) -> list[str]:
    return [code for code, letter in words.LETTER_OF.items() if has_character(letter, fonts)]


def screen_words() -> Json:
    named = {name: getattr(words, name) for name in ("TYPES", "KEYS", "VALUES", "NUMERALS", "OPTIONS")}
    return named | {"LANGUAGES": printable_languages()}


def palette(*, adopted: bool) -> Json:
    return {
        "schema": with_plain_help(fields_file_schema() if adopted else spec_schema(), titles()),
        "starters": {name: STARTERS.get(name) or _starter(kind) for name, kind in field_types().items()},
        "phrases": {code: {key: said[key] for key in ("yes", "no")} for code, said in PHRASES.items()},
        "regions": sorted(SUPPORTED_REGIONS),
    }


def _starter(kind: type[Field]) -> Json:
    """The least of the type's example that is sound."""
    least = {key: value for key, value in kind.example.items() if key in kind.required}
    if len(least) == len(kind.required) and not any(kind({"name": "x", **least}, Spec({}).style).problems()):
        return least
    return {key: value for key, value in kind.example.items() if key != "label"}
