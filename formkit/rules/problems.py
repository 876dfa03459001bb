"""Finds the mistakes in a spec's rules and master lists."""

import re
from collections.abc import Iterator
from random import Random

from formkit.errors import InputError, Problem
from formkit.fields import Field, Question
from formkit.fields.nesting import walk
from formkit.fields.table import Table
from formkit.files import Json
from formkit.reasons import worded
from formkit.rules.expressions import Expression, add_calculation
from formkit.rules.rulebook import match_of, total_expression
from formkit.rules.terms import Names, converts
from formkit.spec.master_lists import columns_used, known_values, read_list
from formkit.spec.model import Spec

SAMPLES = 20
"""How many made-up values show what a field's values look like."""


def _scoped(spec: Spec) -> Iterator[tuple[str, Field, str | None]]:
    """Each field, after its path and before the table that it is a column of."""
    tables = {path: field.name for path, field in walk(spec.children) if isinstance(field, Table)}
    for path, field in walk(spec.children):
        yield path, field, tables.get(path.rpartition(".")[0])


def _mentions(text: object, names: set[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", str(text)) for name in names if name)


def expression_problems(spec: Spec, set_aside: set[str]) -> Iterator[Problem]:
    """Rules that mention a field which was set aside for its own mistakes cannot be judged yet."""
    texts: list[tuple[str, str, str | None]] = [
        (f"$.rules[{index}].check", rule["check"], None)
        for index, rule in enumerate(spec.data.get("rules", ()))
    ]
    for path, field, table in _scoped(spec):
        for key in ("relevant", "required", "constraint"):
            if isinstance(text := field.settings.get(key), str):
                texts.append((f"{path}.{key}", text, table))
        if isinstance(field, Question) and "total_of" in field.settings:
            texts.append((f"{path}.total_of", total_expression(field), table))
    names = Names(spec.slots.values())
    set_aside, sound = set(set_aside), set[tuple[Question, str]]()
    for index, calculation in enumerate(spec.data.get("calculations", ())):
        try:
            add_calculation(calculation, names)
        except InputError as error:
            if not _mentions(calculation["value"], set_aside):
                yield Problem(f"$.calculations[{index}].value", str(error))
            set_aside.add(calculation["name"])
    for path, text, table in texts:
        try:
            _refuse_unreckonable(Expression(text, names, table), sound)
        except InputError as error:
            if not _mentions(text, set_aside):
                yield Problem(path, str(error))


def _refuse_unreckonable(expression: Expression, sound: set[tuple[Question, str]]) -> None:
    """A field type may give values, such as 36+5, on which the rule would never decide anything."""
    for question, kind in expression.reckoned.items():
        random = Random(0)
        for _ in range(0 if (question, kind) in sound else SAMPLES):
            if not converts(value := question.invent(random), kind):
                raise InputError(
                    f'{question.name} has values such as "{value}", which is no {kind}. '
                    "Compare it with text in quotes, or take its parts with before() and after()."
                )
        sound.add((question, kind))


def _columns_in_use(spec: Spec, name: str) -> list[str]:
    questions = (field for _, field in walk(spec.children) if isinstance(field, Question))
    return [column for q in questions if q.settings.get("list") == name for column in columns_used(q)]


def with_lists(spec: Spec, lists: Json) -> tuple[Json, list[Problem]]:
    """The lists, with the entries of each file in the place of its name."""
    loaded, problems = dict(lists), []
    for name, source in lists.items():
        try:
            if not (columns := _columns_in_use(spec, name)):
                loaded[name] = []
            elif isinstance(source, str):
                loaded[name] = read_list(spec.folder / source, columns)
        except InputError as error:
            problems.append(Problem(f"$.lists.{name}", str(error)))
    return loaded, problems


def without_unused_columns(spec: Spec, lists: Json) -> Json:
    """The lists travel in the PDF, where names and addresses have no business."""
    kept = {}
    for name, entries in lists.items():
        columns = _columns_in_use(spec, name)
        kept[name] = [e if isinstance(e, str) else {column: e[column] for column in columns} for e in entries]
    return kept


def list_problems(spec: Spec, lists: Json, set_aside: set[str]) -> Iterator[Problem]:
    names = Names(spec.slots.values())
    for path, field, table in _scoped(spec):
        if not isinstance(field, Question):
            continue
        if "list" not in field.settings:
            for key in {"list_column", "list_match"} & set(field.settings):
                yield Problem(f"{path}.{key}", 'it needs "list", the name of a master list. Add that.')
            continue
        try:
            _refuse_impossible(field, lists)
            if "list_match" in field.settings and not _mentions(field.settings["list_match"], set_aside):
                match_of(field, table, names, lists)
        except InputError as error:
            yield Problem(f"{path}.list", str(error))


def _refuse_impossible(question: Question, lists: Json) -> None:
    for value in sorted(known_values(lists, question)):
        if fault := question.check(value):
            raise InputError(
                f'"{value}" is on the list, but {worded(fault)}. Correct the list; if Excel has dropped '
                "leading zeros, format the column as Text."
            )
