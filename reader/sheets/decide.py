"""Records a person's decision, and brings the sheet up to date with it."""

import json
import uuid

from formkit.errors import InputError, suggest
from reader.sheets.entries import ink_of, unpack_entries
from reader.sheets.join_pages import bind, follow_pair_decisions, leaf_of, leaf_row
from reader.sheets.refresh import reconciled, refresh
from reader.store.database import Store, now
from reader.store.decisions import (
    CELL,
    JOIN,
    PAIR,
    REOPEN,
    SPOT,
    TYPED,
    UNDO,
    VALUE,
    Decision,
    find_decisions,
    standing_beside,
)


def decide(
    store: Store, capture: str, topic: str, field: str, value: str | None, *, operator: str, note: str = ""
) -> Decision:
    """Replace what stands on this topic and field of the capture's leaf. None just takes it back."""
    if not store.db.in_transaction:
        store.run("PRAGMA synchronous = FULL")  # a person's work should outlast a power cut
    with store.writing():
        rivals = standing_beside(store, capture, topic).get((topic, field), [])
        if topic in (TYPED, SPOT, REOPEN):  # these stand side by side
            rivals = [rival for rival in rivals if rival.operator == operator and topic == TYPED]
        old, ink = _before(store, capture, field) if topic in (VALUE, CELL, TYPED, SPOT) else ("", "")
        replaces = json.dumps([rival.id for rival in rivals])
        decision = Decision(
            uuid.uuid4().hex, capture, topic, field, value, old, ink, note, operator, now(), replaces
        )
        record(store, decision)
    return decision


def _before(store: Store, capture: str, field: str) -> tuple[str, str]:
    """What a value or a cell holds now, and the state of its ink."""
    leaf = leaf_row(store, leaf_of(store, capture))
    path, _, index = field.partition("#")
    positions = store.template(leaf["fingerprint"]).pages[leaf["page"] - 1].fields[path]
    cells = reconciled(store, leaf["id"])[1]
    if index:
        return cells.readings[positions[int(index)]].best, ink_of(cells, [positions[int(index)]])
    entry = unpack_entries(leaf["entries"]).get(path)
    return entry.value if entry else "", ink_of(cells, positions)


def undo(store: Store, decision: Decision, *, operator: str) -> None:
    """Bring back what stood before a decision. The record keeps both."""
    record(
        store,
        decision._replace(
            id=uuid.uuid4().hex, topic=UNDO, value=None, old="", ink="", note="",
            operator=operator, at=now(), replaces=json.dumps([decision.id]),
        ),
    )  # fmt: skip


def record(store: Store, decision: Decision) -> None:
    store.insert("decisions", **decision._asdict())
    topics = [decision.topic]
    if decision.topic == UNDO:
        topics = [undone.topic for undone in find_decisions(store, "id = ?", *json.loads(decision.replaces))]
    if PAIR in topics:
        follow_pair_decisions(store, decision.capture)
    elif (leaf := leaf_of(store, decision.capture)) and JOIN in topics:
        bind(store, [leaf])
    elif leaf:
        refresh(store, leaf_row(store, leaf)["sheet"])


def correct(store: Store, sheet: str, path: str, typed: str, *, operator: str) -> Decision:
    """Set one value of a sheet, as a person read it."""
    leaves = store.rows("SELECT id, fingerprint, page FROM leaves WHERE sheet = ?", sheet)
    if not leaves:
        raise InputError(f"There is no sheet {sheet}. Take its id from the column `sheet` of the tables.")
    template = store.template(leaves[0]["fingerprint"])
    holders = {field: leaf["id"] for leaf in leaves for field in template.pages[leaf["page"] - 1].fields}
    if path not in holders:
        raise InputError(f'The pages of sheet {sheet} have no field "{path}". {suggest(path, holders)}')
    return decide(
        store, holders[path], VALUE, path, template.spec.slots[path].question.typed(typed), operator=operator
    )
