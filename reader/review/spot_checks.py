"""Draws values at random to be typed blind: unflagged ones, or those that one person decided."""

import random
from collections.abc import Collection

from formkit.errors import InputError
from reader.review.leases import Key
from reader.review.request import OvertakenError
from reader.sheets.entries import EMPTY, OK, VERIFIED
from reader.sheets.open_page import OpenLeaf
from reader.sheets.refresh import printed_on
from reader.sheets.values import column_of
from reader.store.database import Store
from reader.store.decisions import SPOT, VALUE, Sample, find_decisions, sample_of

RANDOM_TRIES = 400
"""After this many misses the pool is nearly used up, and is gone through in full."""


def count(store: Store, pool: Sample) -> int:
    spots = find_decisions(store, "topic = ? AND value IS NOT NULL", SPOT)
    undone = "SELECT 1 FROM decisions WHERE capture = ? AND instr(replaces, ?)"
    return sum(
        sample_of(spot)[:2] == pool[:2] and not store.one(undone, spot.capture, spot.id) for spot in spots
    )


def draw(store: Store, pool: Sample, checker: str, passed: Collection[Key]) -> list[Key]:
    """One value or none. Each value of the pool that is yet unchecked is as likely as any other."""
    if pool.operator == checker:
        raise InputError("No one can check their own decisions. Let another person give their name.")
    return _draw_decided(store, pool, passed) if pool.operator else _draw_unflagged(store, pool, passed)


def _draw_decided(store: Store, pool: Sample, passed: Collection[Key]) -> list[Key]:
    query = "SELECT number FROM decisions WHERE topic = ? AND operator = ?"
    numbers = [number for (number,) in store.rows(query, VALUE, pool.operator)]
    random.shuffle(numbers)
    for number in numbers:
        (decision,) = find_decisions(store, "number = ?", number)
        if decision.value is not None:
            leaf = OpenLeaf(store, decision.capture)
            if (leaf.id, decision.field) not in passed and _basis(leaf, decision.field, pool) == decision.id:
                return [(leaf.id, decision.field)]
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
    last, widest = store.one("SELECT max(number) FROM leaves") or 0, max(map(len, paths.values()), default=0)

    def pooled(number: int, places: Collection[int]) -> list[Key]:
        row = store.row(
            "SELECT id, fingerprint, page FROM leaves WHERE number = ? AND sheet IS NOT NULL", number
        )
        own = paths[row["fingerprint"], row["page"]] if row else []
        if not (keys := [(row["id"], own[place]) for place in places if place < len(own)]):
            return []
        leaf = OpenLeaf(store, row["id"])
        return [key for key in keys if key not in passed and _basis(leaf, key[1], pool) is not None]

    for _ in range(RANDOM_TRIES if last and widest else 0):
        if hit := pooled(random.randint(1, last), [random.randrange(widest)]):
            return hit
    rest = [key for number in range(1, last + 1) for key in pooled(number, range(widest))]
    return random.sample(rest, min(1, len(rest)))


def _basis(leaf: OpenLeaf, path: str, pool: Sample) -> str | None:
    """The id of the decision that a check would test, "" for a reading, or None if it is not in the pool."""
    entry, slot = leaf.entries.get(path), leaf.template.spec.slots[path]
    in_column = pool.column in ("", column_of(leaf.template, slot))
    if entry is None or slot.question.given_at_printing or not in_column:
        return None
    if pool.operator:
        decided = leaf.standing.get((VALUE, path))
        if entry.status != VERIFIED or not decided or decided[-1].operator != pool.operator:
            return None
        basis = decided[-1].id
    elif entry.status in (OK, EMPTY) and slot.question.value_type != "picture":
        basis = ""
    else:
        return None
    checked = any(sample_of(spot).decision == basis for spot in leaf.standing.get((SPOT, path), ()))
    return None if checked or printed_on(leaf.store, leaf.row).get(path) else basis


def sample_for(leaf: OpenLeaf, path: str, pool: Sample, checker: str) -> Sample:
    leaf.slot(path)
    if pool.operator == checker or (basis := _basis(leaf, path, pool)) is None:
        raise OvertakenError(
            "This value was checked or changed in the meantime, so your answer was not saved."
        )
    return pool._replace(decision=basis)
