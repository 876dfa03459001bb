"""What the page needs to know of the installed field types in order to offer them."""

from phonenumbers import SUPPORTED_REGIONS

from formkit.adopt.adopt import fields_file_schema
from formkit.drawing.phrases import PHRASES
from formkit.fields import Field, field_types
from formkit.files import Json
from formkit.spec.model import Spec
from formkit.spec.schema import spec_schema

FIRST_TEXT = {"type": "text", "name": "name", "label": "Name"}
STARTERS: dict[str, Json] = {
    "digits": {"length": 6},
    "number": {"length": 3},
    "choice": {"options": [{"value": word.lower(), "label": word} for word in ("Yes", "No")]},
    "table": {"rows": 10, "columns": [FIRST_TEXT]},
    "group": {"fields": [FIRST_TEXT]},
    "row": {"fields": [FIRST_TEXT]},
}
"""Plainer than these types' examples, which show off."""


def palette(*, adopted: bool) -> Json:
    return {
        "schema": fields_file_schema() if adopted else spec_schema(),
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
