"""The record of what people decided. It is only ever added to, and kept apart from the readings."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from reader.store.database import Store
from reader.store.scans import sheet_page_of

VALUE = "value"
"""`field` is a value's path, and `value` is what it should be. The note may be UNREADABLE or OVERRULES."""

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

KEEP = "keep"
"""`field` is a table row, or empty for the page, that counts although it seems to be struck out."""

SHAPE = "shape"
"""`field` is a shape of mark, with EVERYWHERE after it for all sheets of the form. `value` is yes or no."""

EVERYWHERE = " everywhere"

PAIR = "pair"
"""`field` is an earlier sheet page, and `value` is `same` or `different`."""

JOIN = "join"
"""`value` is another sheet page, whose sheet this one belongs to."""

ALONE = "alone"
"""The other pages of this sheet page's sheet are not among the scans."""

DISMISS = "dismiss"
"""`scan` is a page that could not be read. `value` is NOT_A_FORM, SCAN_AGAIN or TAKEN_AGAIN."""

RESCUE = "rescue"
"""`scan` is a page that was read after a person placed its corners."""

UNDO = "undo"
"""The decision that this one replaces is as if it had never been made."""

UNREADABLE = "unreadable"
OVERRULES = "overrules"
"""The value was corrected although its field is typed twice."""

NOT_A_FORM, SCAN_AGAIN, TAKEN_AGAIN = "yes", "again", "retaken"


class Decision(NamedTuple):
    id: str
    scan: str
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


def not_undone(decisions: list[Decision]) -> list[Decision]:
    undone = {id for decision in decisions if decision.topic == UNDO for id in json.loads(decision.replaces)}
    return [decision for decision in decisions if decision.id not in undone]


def _standing(decisions: list[Decision]) -> Standing:
    decisions = not_undone(decisions)
    replaced = {earlier for decision in decisions for earlier in json.loads(decision.replaces)}
    standing: Standing = {}
    for decision in decisions:
        if decision.id not in replaced and decision.value is not None:
            standing.setdefault((decision.topic, decision.field), []).append(decision)
    return standing


def _find(store: Store, condition: str, *values: object) -> list[Decision]:
    query = f"SELECT {COLUMNS} FROM decisions WHERE {condition} ORDER BY at, number"
    return [Decision(*row) for row in store.rows(query, *values)]


def add_decision(store: Store, decision: Decision) -> None:
    store.insert("decisions", **decision._asdict())


def rewrite_decision(store: Store, decision: Decision) -> None:
    """Only a purge does this."""
    store.update(
        "decisions", decision.id, **{n: getattr(decision, n) for n in ("value", "old", "ink", "note")}
    )


def find_decision(store: Store, id: str) -> Decision | None:
    return next(iter(_find(store, "id = ?", id)), None)


def decisions_after(store: Store, number: int = 0) -> Iterator[Decision]:
    """In the order in which they came into the store."""
    query = f"SELECT {COLUMNS} FROM decisions WHERE number > ? ORDER BY number"
    return map(Decision._make, store.stream(query, number))


def decisions_by(store: Store, operator: str, after: int, most: int) -> dict[int, Decision]:
    """By number."""
    query = (
        f"SELECT number, {COLUMNS} FROM decisions WHERE number > ? AND +operator = ? ORDER BY number LIMIT ?"
    )
    return {row[0]: Decision(*row[1:]) for row in store.rows(query, after, operator, most)}


def decisions_on(store: Store, topic: str) -> list[Decision]:
    return _find(store, "topic = ?", topic)


def ids_decided_by(store: Store, operator: str, topic: str) -> list[str]:
    return store.column("SELECT id FROM decisions WHERE topic = ? AND operator = ?", topic, operator)


def count_by_operator(store: Store) -> dict[str, int]:
    query = "SELECT operator, count(*) FROM decisions WHERE topic NOT IN (?, ?)"
    by_people = "AND NOT (topic = ? AND value IS ?) GROUP BY 1 ORDER BY 2 DESC"
    return dict(store.rows(f"{query} {by_people}", UNDO, REOPEN, DISMISS, TAKEN_AGAIN))


def values_decided_since(store: Store, at: str) -> list[tuple[str, str]]:
    """By whom and when, in order."""
    query = "SELECT operator, at FROM decisions WHERE at >= ? AND +topic IN (?, ?, ?) ORDER BY at"
    return store.rows(query, at, VALUE, TYPED, SPOT)


def is_replaced(store: Store, decision: Decision) -> bool:
    return bool(_find(store, "scan = ? AND instr(replaces, ?)", decision.scan, decision.id))


def history_of_scan(store: Store, scan: str) -> list[Decision]:
    return _find(store, "scan = ?", scan)


def history_of_sheet_page(store: Store, sheet_page: str) -> list[Decision]:
    return _find(store, "scan IN (SELECT id FROM scans WHERE sheet_page = ?)", sheet_page)


def standing_for_sheet_page(store: Store, sheet_page: str) -> Standing:
    """By topic and field, what no later decision replaced. Two offices' decisions can both stand."""
    return _standing(history_of_sheet_page(store, sheet_page))


def standing_for_page(store: Store, scan: str) -> Standing:
    return _standing(history_of_scan(store, scan))


def set_aside_as(store: Store, page: str) -> str:
    """What a person said of a page that could not be read, or "" if no one has."""
    said = standing_for_page(store, page).get((DISMISS, ""))
    return (said[-1].value or "") if said else ""


def is_dismissed(store: Store, page: str) -> bool:
    return set_aside_as(store, page) == NOT_A_FORM


def came_first(standing: Standing, one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Whether decisions of both topics and fields stand, and those of `one` began earlier."""
    return other in standing and next(key for key in standing if key in (one, other)) == one


def shapes_everywhere(store: Store, form: str) -> dict[str, Decision]:
    """By shape, what people last settled for all sheets of the form with this id."""
    of_form = """topic = ? AND field LIKE ? AND EXISTS (
        SELECT 1 FROM pages WHERE pages.id = decisions.scan AND form = ?)"""
    made = _find(store, of_form, SHAPE, f"%{EVERYWHERE}", form)
    undos = [d for scan in {d.scan for d in made} for d in history_of_scan(store, scan) if d.topic == UNDO]
    standing = _standing(made + undos)
    return {field.removesuffix(EVERYWHERE): found[-1] for (_, field), found in standing.items()}


def standing_beside(store: Store, scan: str, topic: str) -> Standing:
    """What a decision on this scan competes with: that of all its sheet page's pictures, or its own."""
    sheet_page = topic not in (PAIR, JOIN) and sheet_page_of(store, scan)
    return standing_for_sheet_page(store, sheet_page) if sheet_page else standing_for_page(store, scan)


def stands(store: Store, decision: Decision) -> bool:
    standing = standing_beside(store, decision.scan, decision.topic)
    return decision in standing.get((decision.topic, decision.field), ())
