"""Chooses the fields that two people type blind, beside those for which the form asks it."""

import json

from formkit.errors import InputError, suggest
from formkit.files import Json
from reader.review.request import Request
from reader.sheets.refresh import refresh
from reader.sheets.values import DOUBLE_ENTRY, column_of, policy_of
from reader.store.database import Store

BEHIND = "refresh_up_to"
"""The setting that holds the number of the last leaf that has yet to follow the choice."""

STEP = 100


def double_entry(store: Store, request: Request) -> Json:
    chosen = policy_of(store).doubled
    return {"columns": [c | {"chosen": c["always_double"] or c["column"] in chosen} for c in columns(store)]}


def choose(store: Store, request: Request) -> Json:
    known, chosen = [column["column"] for column in columns(store)], request.each("columns", str)
    for column in set(chosen).difference(known):
        raise InputError(f'There is no field "{column}". {suggest(column, known)}')
    store.insert("settings", name=DOUBLE_ENTRY, value=json.dumps(chosen))
    store.insert("settings", name=BEHIND, value=store.one("SELECT max(number) FROM leaves") or 0)
    return catch_up(store, request)


def catch_up(store: Store, request: Request) -> Json:
    """Bring some more sheets in line with the choice. The page calls it until none is `behind`."""
    last = store.setting(BEHIND, 0)
    query = "SELECT id FROM leaves WHERE number BETWEEN ? AND ? AND sheet = id"
    for (sheet,) in store.rows(query, last - STEP + 1, last):
        refresh(store, sheet)
    store.insert("settings", name=BEHIND, value=max(0, last - STEP))
    return {"behind": store.setting(BEHIND)}


def columns(store: Store) -> list[Json]:
    found = {
        column_of(template, slot): {
            "column": column_of(template, slot),
            "label": template.spec.style.wordings(slot.question.label) or [slot.question.name],
            "form": template.id,
            "handwriting": slot.question.value_type == "picture",
            "always_double": slot.question.review == "double",
        }
        for template in store.templates()
        for slot in template.spec.slots.values()
        if slot.row <= 1 and not slot.question.given_at_printing
    }
    return list(found.values())
