"""Each person's last steps in review, so that Undo outlasts a restart. A step holds ids, and no values."""

import json

from formkit.files import Json
from reader.store.database import Store

KEPT_STEPS = 500


def add_step(store: Store, operator: str, step: Json, *, goes_on: bool) -> None:
    """With `goes_on` it is a further part of the step before, which was too large for one turn."""
    store.insert("steps", operator=operator, step=json.dumps([step, goes_on]))
    oldest = "SELECT number FROM steps WHERE operator = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2"
    if not goes_on:
        store.run(f"DELETE FROM steps WHERE operator = ?1 AND number <= ({oldest})", operator, KEPT_STEPS)


def pop_step(store: Store, operator: str) -> tuple[Json, bool] | None:
    """The person's last, and whether there are earlier parts of it."""
    last = store.row(
        "SELECT number, step FROM steps WHERE operator = ? ORDER BY number DESC LIMIT 1", operator
    )
    if not last:
        return None
    store.run("DELETE FROM steps WHERE number = ?", last[0])
    step, goes_on = json.loads(last[1])
    return step, goes_on and bool(store.one("SELECT 1 FROM steps WHERE operator = ?", operator))
