"""Who decided how much, and the reopening of all that one person decided."""

from formkit.files import Json
from reader.review.double_entry import columns
from reader.review.request import Request
from reader.sheets.decide import decide, undo
from reader.sheets.error_rates import rates
from reader.sheets.values import reopened
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import find_decisions, path_of, standing_beside

ON_VALUES = (topic.VALUE, topic.CELL, topic.TYPED)
ON_PAGES = (topic.VOID, topic.PAIR, topic.JOIN, topic.ALONE, topic.DISMISS)
STEP = 60
"""Decisions that one request reopens, so that other tabs and `formkit read` get their turn."""


def decisions_by_operator(store: Store) -> dict[str, int]:
    query = "SELECT operator, count(*) FROM decisions WHERE topic NOT IN (?, ?) GROUP BY 1 ORDER BY 2 DESC"
    return {row[0]: row[1] for row in store.rows(query, topic.UNDO, topic.REOPEN)}


def trust(store: Store, request: Request) -> Json:
    return {
        "rates": [rate._asdict() for rate in rates(store)],
        "operators": list(decisions_by_operator(store).items()),
        "columns": columns(store),
    }


def reopen(store: Store, request: Request) -> Json:
    """Values go back into their queues as they stand, and decisions on pages are undone.

    Call it again with `after` until that is null.
    """
    query = "SELECT number FROM decisions WHERE number > ? AND +operator = ? ORDER BY number LIMIT ?"
    numbers = [
        number for (number,) in store.rows(query, request.get("after", int, 0), request.text("of"), STEP)
    ]
    count = 0
    for number in numbers:
        (decision,) = find_decisions(store, "number = ?", number)
        standing, path = standing_beside(store, decision.capture, decision.topic), path_of(decision.field)
        if decision not in standing.get((decision.topic, decision.field), ()):
            continue
        if decision.topic in ON_VALUES and decision.id not in reopened(standing, path):
            decide(store, decision.capture, topic.REOPEN, path, decision.id, operator=request.operator)
            count += 1
        elif decision.topic in ON_PAGES:
            undo(store, decision, operator=request.operator)
            count += 1
    return {"reopened": count, "after": numbers[-1] if len(numbers) == STEP else None}
