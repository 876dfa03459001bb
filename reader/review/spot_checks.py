"""Draws values at random to be typed blind: unflagged ones, or those that one person decided."""

import random
from collections.abc import Collection

from formkit.errors import InputError
from reader.review.leases import Key
from reader.review.request import OvertakenError
from reader.sheets.entries import EMPTY, OK, VERIFIED
from reader.sheets.open_page import OpenPage
from reader.sheets.refresh import printed_on
from reader.sheets.values import column_of
from reader.store.database import Store
from reader.store.decisions import (
    SPOT,
    VALUE,
    Sample,
    decisions_on,
    find_decision,
    ids_decided_by,
    is_replaced,
    sample_of,
)
from reader.store.scans import sheet_page_of
from reader.store.sheet_pages import last_number, rows_after

RANDOM_TRIES = 400
"""After this many misses the pool is nearly used up, and is gone through in full."""


def count(store: Store, pool: Sample) -> int:
    spots = (spot for spot in decisions_on(store, SPOT) if spot.value is not None)
    return sum(sample_of(spot)[:2] == pool[:2] and not is_replaced(store, spot) for spot in spots)


def draw(store: Store, pool: Sample, checker: str, passed: Collection[Key]) -> list[Key]:
    """One value or none. Each value of the pool that is yet unchecked is as likely as any other."""
    if pool.operator == checker:
        raise InputError("No one can check their own decisions. Let another person give their name.")
    return _draw_decided(store, pool, passed) if pool.operator else _draw_unflagged(store, pool, passed)


def _draw_decided(store: Store, pool: Sample, passed: Collection[Key]) -> list[Key]:
    ids = ids_decided_by(store, pool.operator, VALUE)
    random.shuffle(ids)
    for id in ids:
        if (
            (decision := find_decision(store, id))
            and decision.value is not None
            and sheet_page_of(store, decision.scan)
        ):
            sheet_page = OpenPage(store, decision.scan)
            if (sheet_page.id, decision.field) not in passed and _basis(
                sheet_page, decision.field, pool
            ) == decision.id:
                return [(sheet_page.id, decision.field)]
    return []


def _draw_unflagged(store: Store, pool: Sample, passed: Collection[Key]) -> list[Key]:
    paths = {
        (template.fingerprint, number): [
            path
            for path in page.fields
            if pool.column in ("", column_of(template, template.spec.slots[path]))
        ]
        for template in store.templates()
        for number, page in enumerate(template.pages, 1)
    }
    last, widest = (
        last_number(store),
        max(map(len, paths.values()), default=0),
    )

    def pooled(number: int, places: Collection[int]) -> list[Key]:
        rows = [row for row in rows_after(store, number - 1, 1) if row.number == number]
        if not rows:
            return []
        own = paths[(row := rows[0]).fingerprint, row.page]
        if not (keys := [(row.id, own[place]) for place in places if place < len(own)]):
            return []
        sheet_page = OpenPage(store, row.id)
        return [key for key in keys if key not in passed and _basis(sheet_page, key[1], pool) is not None]

    for _ in range(RANDOM_TRIES if last and widest else 0):
        if hit := pooled(random.randint(1, last), [random.randrange(widest)]):
            return hit
    rest = [key for number in range(1, last + 1) for key in pooled(number, range(widest))]
    return random.sample(rest, min(1, len(rest)))


def _basis(sheet_page: OpenPage, path: str, pool: Sample) -> str | None:
    """The id of the decision that a check would test, "" for a reading, or None if it is not in the pool."""
    entry, slot = sheet_page.entries.get(path), sheet_page.template.spec.slots[path]
    in_column = pool.column in ("", column_of(sheet_page.template, slot))
    if entry is None or slot.question.given_at_printing or not in_column:
        return None
    if pool.operator:
        decided = sheet_page.standing.get((VALUE, path))
        if (
            entry.status != VERIFIED
            or not decided
            or (decided[-1].operator, decided[-1].value) != (pool.operator, entry.value)
        ):
            return None
        basis = decided[-1].id
    elif entry.status == OK or (entry.status == EMPTY and slot.question.value_type != "picture"):
        basis = ""
    else:
        return None
    checked = any(sample_of(spot).decision == basis for spot in sheet_page.standing.get((SPOT, path), ()))
    return None if checked or printed_on(sheet_page.store, sheet_page.row).get(path) else basis


def is_in_pool(store: Store, key: Key, pool: Sample) -> bool:
    sheet_page = OpenPage(store, key[0])
    return key[1] in sheet_page.entries and _basis(sheet_page, key[1], pool) is not None


def sample_for(sheet_page: OpenPage, path: str, pool: Sample, checker: str) -> Sample:
    sheet_page.slot(path)
    if pool.operator == checker or (basis := _basis(sheet_page, path, pool)) is None:
        raise OvertakenError("This value changed in the meantime, so your answer was not saved.")
    return pool._replace(decision=basis)
