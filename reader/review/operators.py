"""Who decided how much, and the reopening of all that one person decided."""

from formkit.files import Json
from reader.review.double_entry import columns
from reader.review.request import Request
from reader.sheets.decide import decide, undo
from reader.sheets.error_rates import rates
from reader.sheets.people import reopened
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import count_by_operator, decisions_by, path_of, standing_beside

ON_VALUES = (topic.VALUE, topic.CELL, topic.TYPED)
ON_PAGES = (topic.VOID, topic.PAIR, topic.JOIN, topic.ALONE, topic.DISMISS)
STEP = 60
"""Decisions that one request reopens, so that other tabs and `formkit read` get their turn."""


def trust(store: Store, request: Request) -> Json:
    return {
        "rates": [rate._asdict() for rate in rates(store)],
        "operators": list(count_by_operator(store).items()),
        "columns": columns(store),
    }


def reopen(store: Store, request: Request) -> Json:
    """Values go back into their queues as they stand, and decisions on pages are undone.

    Call it again with `after` until that is null.
    """
    decided = decisions_by(store, request.text("of"), request.get("after", int, 0), STEP)
    count = 0
    for decision in decided.values():
        standing, path = standing_beside(store, decision.scan, decision.topic), path_of(decision.field)
        if decision not in standing.get((decision.topic, decision.field), ()):
            continue
        if decision.topic in ON_VALUES and decision.id not in reopened(standing, path):
            decide(store, decision.scan, topic.REOPEN, path, decision.id, operator=request.operator)
            count += 1
        elif decision.topic in ON_PAGES:
            undo(store, decision, operator=request.operator)
            count += 1
    return {"reopened": count, "after": max(decided) if len(decided) == STEP else None}
