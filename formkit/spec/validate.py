"""Checks a document against a schema, and words each mistake as a cause and a fix."""

import json
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError

from formkit.errors import InputError, Problem, SpecError, suggest
from formkit.files import Json

MAX_DEPTH = 40
TYPE_WORDS = {
    "string": 'text in "quotes"',
    "integer": "a whole number without quotes",
    "number": "a number without quotes",
    "boolean": "true or false without quotes",
    "array": "a list in [brackets]",
    "object": "an object in {braces}",
}
LIMIT_WORDS = {
    "minimum": "is too small. Use {} or more.",
    "maximum": "is too large. Use {} or less.",
    "minItems": "is too short. List at least {}.",
    "maxItems": "is too long. List at most {}.",
    "minLength": "is empty. Fill it in.",
    "minProperties": "is empty. Fill it in.",
    "maxLength": "is too long. Use at most {} characters.",
}


def refuse_newer(document: Any, known: int, what: str) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > known:
        raise InputError(
            f"{what} has format {version}, and this formkit reads up to format {known}. Upgrade formkit."
        )


def problems_of(document: Any, schema: Json) -> list[Problem]:
    if _depth(document) > MAX_DEPTH:
        return [Problem("$", f"it nests more than {MAX_DEPTH} levels deep. Use fewer groups within groups.")]
    try:
        errors = list(Draft202012Validator(schema).iter_errors(document))
    except ValueError as error:
        return [Problem("$", f"it holds something that is neither text nor a number ({error}). Remove that.")]
    return [problem for error in errors for problem in _explain(error, schema)]


def validate(document: Any, schema: Json) -> None:
    if problems := problems_of(document, schema):
        raise SpecError(problems)


def _depth(document: Any) -> int:
    depth, level = 0, [document]
    while level := [
        node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)
    ]:
        depth, level = depth + 1, [child for children in level for child in children]
    return depth


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else text[:39] + "…"


def _explain(error: ValidationError, root: Json) -> Iterator[Problem]:
    *above, keyword = error.schema_path
    schema: Any = reduce(getitem, above, root)  # type: ignore[arg-type]
    rule, found = schema[keyword], error.instance
    path = "$" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.instance_path)
    if keyword == "required":
        for key in rule:
            if isinstance(found, dict) and key not in found:
                about = schema.get("properties", {}).get(key, {}).get("description", "")
                yield Problem(path, f'"{key}" is missing. Add it. {about}'.strip())
    elif keyword == "additionalProperties" and isinstance(found, dict):
        for key in found:
            if key not in schema["properties"]:
                yield Problem(f"{path}.{key}", f"is not a key here. {suggest(key, schema['properties'])}")
    elif keyword == "enum":
        yield Problem(
            path,
            f"{_shown(found)} is not allowed here. {suggest(found, rule)} {schema.get('fix', '')}".strip(),
        )
    elif keyword == "type":
        wanted = " or ".join(TYPE_WORDS[name] for name in ([rule] if isinstance(rule, str) else rule))
        yield Problem(path, f"{_shown(found)} is the wrong kind of value. Write {wanted}.")
    elif keyword in LIMIT_WORDS:
        yield Problem(path, f"{_shown(found)} {LIMIT_WORDS[str(keyword)].format(rule)}")
    elif "fix" not in schema:
        yield Problem(path, f"{error.message}.")
    elif keyword != "not" or isinstance(found, str):  # any other kind of value has its own problem already
        yield Problem(path, f"{_shown(found)} is not allowed. {schema['fix']}")
