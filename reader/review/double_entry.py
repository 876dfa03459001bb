"""Chooses the fields that two people type blind, beside those for which the form asks it."""

import time

from formkit.errors import InputError, suggest
from formkit.files import Json
from reader.review.request import Request
from reader.sheets.refresh import refresh
from reader.sheets.values import column_of
from reader.store.database import Store
from reader.store.settings import DOUBLE_ENTRY, REFRESH_UP_TO
from reader.store.sheet_pages import last_number, sheets_between

AT_ONCE_SECONDS = 0.3
"""Of CPU: what the person who made a choice waits for. The other sheets follow in the background."""


def double_entry(store: Store, request: Request) -> Json:
    chosen = DOUBLE_ENTRY.get(store)
    return {"columns": [c | {"chosen": c["always_double"] or c["column"] in chosen} for c in columns(store)]}


def choose(store: Store, request: Request) -> Json:
    known, chosen = [column["column"] for column in columns(store)], request.each("columns", str)
    for column in set(chosen).difference(known):
        raise InputError(f'There is no field "{column}". {suggest(column, known)}')
    before = DOUBLE_ENTRY.get(store)
    return {"doubled_before": before} if set_doubled(store, chosen) else {}


def set_doubled(store: Store, chosen: list[str]) -> bool:
    """Returns whether that is a change."""
    if changed := DOUBLE_ENTRY.set(store, chosen):
        REFRESH_UP_TO.set(store, last_number(store))
        catch_up(store)
    return changed


def catch_up(store: Store, seconds: float = AT_ONCE_SECONDS) -> int:
    """Bring some more sheets in line with a choice that bears on all. Returns how many pages are behind."""
    if not REFRESH_UP_TO.get(store):
        return 0
    with store.writing():
        behind, until = REFRESH_UP_TO.get(store), time.thread_time() + seconds
        while behind and time.thread_time() < until:
            for sheet in sheets_between(store, behind, behind):
                refresh(store, sheet)
            behind -= 1
        REFRESH_UP_TO.set(store, behind)
    return behind


def columns(store: Store) -> list[Json]:
    found = {
        column_of(template, slot): {
            "column": column_of(template, slot),
            "label": template.spec.style.wordings(slot.question.label) or [slot.question.name],
            "form": template.id,
            "handwriting": slot.question.value_type == "picture"
            and not getattr(slot.question, "is_read", False),
            "always_double": slot.question.review == "double",
        }
        for template in store.templates()
        for slot in template.spec.slots.values()
        if slot.row <= 1 and not slot.question.given_at_printing
    }
    return list(found.values())
