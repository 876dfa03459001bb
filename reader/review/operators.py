"""Who decided how much, and the reopening of all that one person decided."""

from formkit.files import Json
from formkit.typed_text import same
from reader.review.answers import saved
from reader.review.double_entry import columns
from reader.review.request import Request
from reader.sheets.decide import decide, operator_named
from reader.sheets.error_rates import rates
from reader.sheets.people import reopened
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import count_by_operator, decisions_by, path_of, standing_beside

ON_VALUES = (topic.VALUE, topic.CELL, topic.TYPED)
ON_PAGES = (topic.VOID, topic.KEEP, topic.SHAPE, topic.PAIR, topic.JOIN, topic.ALONE, topic.DISMISS)
STEP = 15
"""Decisions that one request reopens, so that the clerks and `formkit read` get their turn."""


def known_name(store: Store, typed: str) -> str:
    """As it was first spelt, so that one person cannot pass for both typists by a capital or a space."""
    return next((name for name in count_by_operator(store) if same(name, typed)), operator_named(typed))


def names(store: Store, request: Request) -> Json:
    typed = {"name": known_name(store, request.text("typed"))} if request.has("typed") else {}
    return {"operators": list(count_by_operator(store))} | typed


def trust(store: Store, request: Request) -> Json:
    return {
        "rates": [rate._asdict() for rate in rates(store)],
        "operators": list(count_by_operator(store).items()),
        "columns": columns(store),
    }


def reopen(store: Store, request: Request) -> Json:
    """Values go back into their queues as they stand, and decisions on rows and pages are taken back.

    Call it again with `after` until that is null.
    """
    decided = decisions_by(store, request.text("of"), request.get("after", int, 0), STEP)
    made, operator = [], request.operator
    for old in decided.values():
        standing, path = standing_beside(store, old.scan, old.topic), path_of(old.field)
        if old not in standing.get((old.topic, old.field), ()):
            continue
        if old.topic in ON_VALUES and old.id not in reopened(standing, path):
            made.append(decide(store, old.scan, topic.REOPEN, path, old.id, operator=operator))
        elif old.topic in ON_PAGES:
            made.append(decide(store, old.scan, old.topic, old.field, None, operator=operator, lazily=True))
    return saved(*made) | {
        "reopened_of": request.text("of"),
        "after": max(decided) if len(decided) == STEP else None,
    }
