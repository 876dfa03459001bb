"""Takes the faulty parts out of a spec's JSON, so that the rest of it can still be checked."""

import re
from collections.abc import Iterator
from typing import Any

from formkit.errors import Problem
from formkit.files import Json

FIELD_PATH = re.compile(r"\$(?:\.(?:fields|columns)\[\d+\])+")


def set_faults_aside(data: Json, problems: list[Problem], names: set[str]) -> None:
    """Put a plain checkbox in the place of each faulty field, and drop each other faulty key."""
    paths = {found[0] for problem in problems if (found := FIELD_PATH.match(problem.path))}
    for number, path in enumerate(sorted(paths, key=len, reverse=True)):
        siblings, index = [data], 0
        for key, digits in re.findall(r"(\w+)\[(\d+)\]", path):
            parent = siblings[index]
            siblings, index = parent[key], int(digits)
        names.update(_names_in(siblings[index]))
        if "totals" in parent:
            names.update(f"{column}_total" for column in _names_in(parent))
            del parent["totals"]
        siblings[index] = {"type": "checkbox", "name": f"set aside {len(names)} {number}", "label": ""}
    for problem in problems:
        if not FIELD_PATH.match(problem.path):
            data.pop(re.split(r"[.\[]", problem.path.removeprefix("$."))[0], None)
    data.setdefault("id", "form")


def _names_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield from [node["name"]] if isinstance(node.get("name"), str) else []
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _names_in(child)
