"""The record of what people decided. It is only ever added to, and kept apart from the readings."""

import json
from typing import NamedTuple

from reader.store.database import Store

VALUE = "value"
"""`field` is a value's path, and `value` is what it should be. The note may be UNREADABLE."""

CELL = "cell"
"""`field` is a path, `#` and the index of one of its cells, and `value` is the symbol in that cell."""

TYPED = "typed"
"""As VALUE, but typed blind: it counts once another person has typed the same."""

SPOT = "spot"
"""As VALUE, but typed blind to check `old`. The note is a `Sample`."""

REOPEN = "reopen"
"""`field` is a value's path, and `value` is the id of a decision on it that is no longer trusted."""

VOID = "void"
"""`field` is a table row, such as `members[3]`, or empty for the whole sheet."""

PAIR = "pair"
"""`field` is an earlier leaf, and `value` is `same` or `different`."""

JOIN = "join"
"""`value` is another leaf, whose sheet this one belongs to."""

ALONE = "alone"
"""The other pages of this leaf's sheet are not among the scans."""

DISMISS = "dismiss"
"""`capture` is a page that could not be read, and is not a form."""

RESCUE = "rescue"
"""`capture` is a page that was read after a person placed its corners."""

UNDO = "undo"
"""The decision that this one replaces is as if it had never been made."""

UNREADABLE = "unreadable"


class Decision(NamedTuple):
    id: str
    capture: str
    topic: str
    field: str
    value: str | None
    """None takes back the decisions that this one replaces."""

    old: str
    ink: str
    """Names the state of the field's ink that the person saw."""

    note: str
    operator: str
    at: str
    replaces: str
    """A JSON list of decision ids."""


class Sample(NamedTuple):
    """What a spot check was drawn from, and what it checked."""

    operator: str
    """Whose decisions, or empty for the values that were not flagged."""

    column: str
    """Empty for all fields."""

    decision: str = ""


COLUMNS = ", ".join(f"decisions.{name}" for name in Decision._fields)
Standing = dict[tuple[str, str], list[Decision]]


def sample_of(spot: Decision) -> Sample:
    return Sample(*json.loads(spot.note))


def cell_field(path: str, index: int) -> str:
    return f"{path}#{index}"


def path_of(field: str) -> str:
    return field.partition("#")[0]


def _standing(decisions: list[Decision]) -> Standing:
    undone = {id for decision in decisions if decision.topic == UNDO for id in json.loads(decision.replaces)}
    decisions = [decision for decision in decisions if decision.id not in undone]
    replaced = {earlier for decision in decisions for earlier in json.loads(decision.replaces)}
    standing: Standing = {}
    for decision in decisions:
        if decision.id not in replaced and decision.value is not None:
            standing.setdefault((decision.topic, decision.field), []).append(decision)
    return standing


def find_decisions(store: Store, condition: str, *values: object) -> list[Decision]:
    query = f"SELECT {COLUMNS} FROM decisions WHERE {condition} ORDER BY at, number"
    return [Decision(*row) for row in store.rows(query, *values)]


def history_of_leaf(store: Store, leaf: str) -> list[Decision]:
    return find_decisions(store, "capture IN (SELECT id FROM captures WHERE leaf = ?)", leaf)


def standing_for_leaf(store: Store, leaf: str) -> Standing:
    """By topic and field, what no later decision replaced. Two offices' decisions can both stand."""
    return _standing(history_of_leaf(store, leaf))


def standing_for_page(store: Store, capture: str) -> Standing:
    return _standing(find_decisions(store, "capture = ?", capture))


def is_dismissed(store: Store, page: str) -> bool:
    return (DISMISS, "") in standing_for_page(store, page)


def standing_beside(store: Store, capture: str, topic: str) -> Standing:
    """What a decision on this capture competes with: that of all its leaf's pictures, or its own."""
    leaf = topic not in (PAIR, JOIN) and store.one("SELECT leaf FROM captures WHERE id = ?", capture)
    return standing_for_leaf(store, leaf) if leaf else standing_for_page(store, capture)


def stands(store: Store, decision: Decision) -> bool:
    standing = standing_beside(store, decision.capture, decision.topic)
    return decision in standing.get((decision.topic, decision.field), ())
