"""Renames a field, an option, a grid's question or an indicator, and whatever refers to it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, TypeAlias

from formkit.errors import InputError
from formkit.files import Json
from formkit.rules.renaming import rename_field, rename_option
from formkit.rules.syntax import normal
from formkit.spec.names import FORBIDDEN_IN_NAMES, MAX_NAME

Keys: TypeAlias = list[str | int]


def renamed(data: Json, keys: Keys, name: str) -> Json:
    """`keys` lead from the form to what is renamed."""
    data = deepcopy(data)
    try:
        nodes: list[Any] = [data]
        for key in keys:
            nodes.append(nodes[-1][key])
        *_, holder, siblings, target = nodes
        kind, own = keys[-2], "value" if keys[-2] == "options" else "name"
        before = str(target.get(own, ""))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError("That is no longer in the form. Reload the page.") from error
    table = nodes[keys.index("columns")].get("name") if "columns" in keys else None
    in_rules = kind in ("fields", "columns", "calculations")
    rivals = _rivals(data, target, holder if kind == "columns" else None) if in_rules else siblings
    _refuse_unfit(name, before, [_name(each, own) for each in rivals if each is not target], own)
    # While two have the old name, the rules may mean the other one.
    peers = _named(holder if kind == "columns" else data) if in_rules else siblings
    if before and not any(_name(each, own) == before for each in peers if each is not target):
        if kind == "options":
            rename_option(data, str(holder.get("name")), before, name, table)
        elif kind == "questions":
            rename_field(data, f"{holder.get('name')}_{before}", f"{holder.get('name')}_{name}", table)
        elif kind == "indicators":
            for other in siblings:
                if isinstance(other, dict) and other.get("out_of") == before:
                    other["out_of"] = name
        else:
            rename_field(data, before, name, target.get("table", table))
    target[own] = name
    return data


def _name(entry: Any, key: str) -> str:
    return str(entry.get(key, "") if isinstance(entry, dict) else entry)


def _named(holder: Json) -> Iterator[Json]:
    """Those that share a row of the results: the form's fields outside tables, or a table's columns."""
    yield from holder.get("columns", ())
    for field in holder.get("fields", ()):
        yield field
        yield from _named(field) if "fields" in field else ()
    calculations = holder.get("calculations")
    yield from (
        (each for each in calculations if isinstance(each, dict)) if isinstance(calculations, list) else ()
    )


def _rivals(data: Json, target: Json, table: Json | None) -> list[Json]:
    """In a table's rules a column hides the sheet's field of its name, so that counts if they use it."""

    def used_in(holder: Json, field: Json) -> bool:
        rules = " ".join(
            str(c.get(key)) for c in _named(holder) for key in ("relevant", "required", "constraint")
        )
        return bool(re.search(rf"(?<!\w){re.escape(_name(field, 'name'))}(?!\w)", rules))

    outside = list(_named(data))
    if table:
        return [*_named(table), *(field for field in outside if used_in(table, field))]
    tables = [field for field in outside if "columns" in field and used_in(field, target)]
    return [*outside, *(column for each in tables for column in _named(each))]


def _refuse_unfit(name: str, before: str, taken: list[str], key: str) -> None:
    stays = f"It is still “{before}”."
    if not name:
        raise InputError(f"Type a name. {stays}")
    if len(name) > MAX_NAME or (key == "name" and re.search(rf"{FORBIDDEN_IN_NAMES}|[{{}}]", name)):
        raise InputError(f"A name has up to {MAX_NAME} letters, digits, “_” and “-”. {stays}")
    if name != before and normal(name).casefold() in {normal(each).casefold() for each in taken}:
        raise InputError(f"Another one is called “{name}” already. {stays}")


def changes(before: Any, after: Any, keys: tuple[str | int, ...] = ()) -> Iterator[list[Any]]:
    """What to put where, as `[keys, value]`, to make one of the other. The page keeps its objects so."""
    if isinstance(before, dict) and isinstance(after, dict):
        yield from ([[*keys, key]] for key in before if key not in after)
        for key, value in after.items():
            yield from changes(before[key], value, (*keys, key)) if key in before else [[[*keys, key], value]]
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from changes(*pair, (*keys, index))
    elif before != after:
        yield [list(keys), after]
