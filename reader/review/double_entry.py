"""Chooses the fields that two people type blind, beside those for which the form asks it."""

from formkit.errors import InputError, suggest
from formkit.files import Json
from reader.review.request import Request
from reader.sheets.refresh import refresh
from reader.sheets.values import column_of, policy_of
from reader.store.database import Store
from reader.store.settings import DOUBLE_ENTRY, REFRESH_UP_TO
from reader.store.sheet_pages import last_number, sheets_between

STEP = 100


def double_entry(store: Store, request: Request) -> Json:
    chosen = policy_of(store).doubled
    return {"columns": [c | {"chosen": c["always_double"] or c["column"] in chosen} for c in columns(store)]}


def choose(store: Store, request: Request) -> Json:
    known, chosen = [column["column"] for column in columns(store)], request.each("columns", str)
    for column in set(chosen).difference(known):
        raise InputError(f'There is no field "{column}". {suggest(column, known)}')
    DOUBLE_ENTRY.set(store, chosen)
    REFRESH_UP_TO.set(store, last_number(store))
    return catch_up(store, request)


def catch_up(store: Store, request: Request) -> Json:
    """Bring some more sheets in line with the choice. The page calls it until none is `behind`."""
    last = REFRESH_UP_TO.get(store)
    for sheet in sheets_between(store, last - STEP + 1, last):
        refresh(store, sheet)
    REFRESH_UP_TO.set(store, behind := max(0, last - STEP))
    return {"behind": behind}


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
