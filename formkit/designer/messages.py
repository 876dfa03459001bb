"""Puts mistakes and help, which are written for those who type JSON, into the words of the screen."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from formkit.checker import FIELD_PATH
from formkit.designer.words import KEYS, OPTIONS, TYPES
from formkit.errors import Problem
from formkit.files import Json

REWORDED = {
    r"^\[\] is too short\. List at least (\d+)\.": r"There are none yet. Add at least \1.",
    r"^[\[{].* is too short\. List at least (\d+)\.": r"There are too few. Have at least \1.",
    r"^[\[{].* is too long\. List at most (\d+)\.": r"There are too many. Have at most \1.",
    r'^(?:""|\{\}) is empty\.': "This is empty.",
    r"^.* is the wrong kind of value\. Write (a whole number|a number) without quotes\.": r"Type \1.",
    r"^.* is the wrong kind of value\..*": "This does not fit the setting. Set it again.",
    r"^[\[{].*[\]}…] is ": "This is ",
    r" Write \{.*": " Use “_” in their place.",
    r"( is missing\.) Add it\..*": r"\1 Fill it in.",
    r"Add (“[^”]+”), or (“[^”]+”) for the number of boxes": r"Fill in \1 or \2",
    r",? or give its file with --plugin FILE": " and start the designer again",
    r"which --batch can print": "which a list can fill in under “Print”",
    r"name a font file that has it under (“[^”]+”)": r"choose one in “Form settings”, under \1",
    r"^(is|has|needs|leaves|add|lies|cannot) ": r"This \1 ",
}
AROUND_AN_OPTION = {"": "{}", "Give ": "Under {}, give", "give ": "under {} give", "with ": "under {}"}
QUOTED = re.compile(r'"(\w+)"(?:: (true|false|"\w+"))?|`(\w+)`')
SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


def without_options(message: str) -> str:
    """A command's option becomes the box or button that stands for it."""

    def box(found: re.Match[str]) -> str:
        if (title := OPTIONS.get(found[2].replace("-", "_"))) is None:
            return found[0]
        return AROUND_AN_OPTION[found[1] or ""].format(f"“{title}”")

    return re.sub(r"([Gg]ive |with )?--([a-z-]+)", box, message)


def titles_in(schema: Any) -> dict[str, str]:
    """What the screen calls each key that any part of the schema has."""
    found: dict[str, str] = {}
    nodes = [schema]
    for node in nodes:
        if isinstance(node, dict):
            for key, rule in node.get("properties", {}).items() if "$ref" not in node else ():
                if isinstance(rule, dict) and "title" in rule:
                    found[key] = str(rule["title"])
                found.setdefault(key, key.replace("_", " ").capitalize())
            nodes += node.values()
        elif isinstance(node, list):
            nodes += node
    return found | {key.rpartition("[].")[2]: words[0] for key, words in reversed(KEYS.items())}


def with_plain_help(node: Any, titles: dict[str, str]) -> Any:
    """The schema, with descriptions that name settings as the screen does, and show no JSON."""
    if isinstance(node, list):
        return [with_plain_help(each, titles) for each in node]
    if not isinstance(node, dict):
        return node
    plain = {key: with_plain_help(value, titles) for key, value in node.items()}
    if isinstance(about := node.get("description"), str):
        about = " ".join(each for each in SENTENCES.split(about) if not _shows_json(each))
        about = re.sub(r"`([^`]*)`", lambda word: f"“{titles.get(word[1], word[1])}”", about)
        plain["description"] = about.replace(", relative to the spec", "")
    return plain


def _shows_json(sentence: str) -> bool:
    return bool(re.search(r'`(\{|\[)|"\w+":', sentence))


def shown(problems: list[Problem], data: Json, folder: Path, titles: dict[str, str]) -> list[Json]:
    """Each mistake once, where the screen can show it."""
    names = {str(name) for _, field in _fields(data, "$") for name in _own_words(field)}
    listed: dict[tuple[str, str], str] = {}
    for problem in problems:
        message = problem.message.replace(f"{folder.resolve()}/", "").replace(f"{folder.resolve()}\\", "")
        for path in _places(problem, data):
            owner = found[0] if (found := FIELD_PATH.match(path)) else "$"
            # A table's column has the same mistake in every row.
            setting = re.sub(r"\.(below|boxes|box)\b.*", "", path)
            listed.setdefault((setting, _worded(message, _type_at(data, owner), titles, names)), path)
    return [{"path": path, "message": message} for (_, message), path in listed.items()]


def _fields(holder: Json, above: str) -> Iterator[tuple[str, Json]]:
    for key in ("fields", "columns"):
        for index, field in enumerate(holder.get(key, ())):
            yield f"{above}.{key}[{index}]", field
            yield from _fields(field, f"{above}.{key}[{index}]")


def _own_words(field: Json) -> list[Any]:
    options = field.get("options") if isinstance(field.get("options"), list) else []
    values = (each.get("value") if isinstance(each, dict) else each for each in options or ())
    return [field.get("name"), field.get("list"), field.get("list_column"), *values]


def _type_at(data: Json, path: str) -> str:
    return next((str(field.get("type")) for at, field in _fields(data, "$") if at == path), "")


def _places(problem: Problem, data: Json) -> list[str]:
    """A list's mistake is shown on the fields that use it, and a missing setting at its empty box."""
    if problem.path.startswith("$.lists."):
        name = problem.path.removeprefix("$.lists.")
        users = {path: field for path, field in _fields(data, "$") if field.get("list") == name}
        named = [p for p, f in users.items() if f'"{f.get("list_column", f.get("name"))}"' in problem.message]
        return (
            [f"{path}.list_column" for path in named] or [f"{path}.list" for path in users] or [problem.path]
        )
    if missing := re.match(r'"(\w+)" is missing', problem.message):
        return [f"{problem.path}.{missing[1]}"]
    return [problem.path]


def _worded(message: str, kind: str, titles: dict[str, str], names: set[str]) -> str:
    def on_screen(quoted: re.Match[str]) -> str:
        word, before = quoted[1] or quoted[3], message[: quoted.start()]
        users_own = re.search(r"(no \w+|column|list|has|mean|of) $", before) or (
            word in names and not message[quoted.end() :].startswith(" is missing")
        )
        if word in TYPES and re.search(r"\b(a|or) $", before) and re.search(r'" (field|column)', message):
            return f"“{TYPES[word][0]}”"
        if users_own or word not in titles:
            return quoted[0]
        value = {"true": " ticked", "false": " not ticked", None: ""}.get(quoted[2], f" set to {quoted[2]}")
        return f"“{KEYS.get(f'{kind}.{word}', (titles[word],))[0]}”{value}"

    text = QUOTED.sub(on_screen, message)
    for pattern, words in REWORDED.items():
        text = re.sub(pattern, words, text)
    return text[:1].upper() + text[1:]
