"""Checks and records a person's decision, and brings the sheet up to date with it."""

import json
import uuid

from formkit.errors import InputError, suggest
from formkit.fields import Question
from formkit.readings import UNTYPED
from formkit.typed_text import tidy
from reader.sheets.entries import IMAGE, VERIFIED, ink_of
from reader.sheets.join_pages import follow_pair_decisions, join_into_sheets
from reader.sheets.open_page import OpenPage, pages_of
from reader.sheets.refresh import answerable, broken_rules, refresh, refresh_all
from reader.sheets.values import column_of, row_of
from reader.sheets.wording import worded
from reader.store.database import Store, now
from reader.store.decisions import (
    CELL,
    EVERYWHERE,
    JOIN,
    OVERRULES,
    PAIR,
    REOPEN,
    SHAPE,
    SPOT,
    TYPED,
    UNDO,
    VALUE,
    Decision,
    add_decision,
    find_decision,
    standing_beside,
)
from reader.store.scans import sheet_page_of
from reader.store.settings import DOUBLE_ENTRY, REFRESH_UP_TO
from reader.store.sheet_pages import last_number, page_row
from reader.store.tasks import CHECK, WRITE, has_task


def operator_named(text: str) -> str:
    if not (name := " ".join(tidy(text).split())):
        raise InputError("Every decision is saved with a name. Give yours first.")
    return name


def decide(
    store: Store,
    scan: str,
    topic: str,
    field: str,
    value: str | None,
    *,
    operator: str,
    note: str = "",
    lazily: bool = False,
) -> Decision:
    """Replace what stands on this topic and field of the scan's sheet page. None just takes it back."""
    operator = operator_named(operator)
    store.sync(every_change=True)
    with store.writing():
        rivals = standing_beside(store, scan, topic).get((topic, field), [])
        if topic in (TYPED, SPOT, REOPEN):  # these stand side by side
            rivals = [rival for rival in rivals if rival.operator == operator and topic == TYPED]
        old, ink = _before(OpenPage(store, scan), field) if topic in (VALUE, CELL, TYPED, SPOT) else ("", "")
        if topic == VALUE and not note and _overrules_double_entry(OpenPage(store, scan), field):
            note = OVERRULES
        replaces = json.dumps([rival.id for rival in rivals])
        decision = Decision(
            uuid.uuid4().hex, scan, topic, field, value, old, ink, note, operator, now(), replaces
        )
        record(store, decision, lazily=lazily)
    return decision


def _overrules_double_entry(page: OpenPage, path: str) -> bool:
    """Not while the value is still in another queue, because its field has only just been chosen."""
    slot = page.template.spec.slots[path]
    doubled = slot.question.review == "double" or column_of(page.template, slot) in DOUBLE_ENTRY.get(
        page.store
    )
    return doubled and not any(has_task(page.store, kind, page.id, path) for kind in (CHECK, WRITE))


def _before(page: OpenPage, field: str) -> tuple[str, str]:
    """What a value or a cell holds now, and the state of its ink."""
    path, _, index = field.partition("#")
    positions = page.page.fields[path]
    if index:
        return page.cells.readings[positions[int(index)]].best, ink_of(page.cells, [positions[int(index)]])
    return page.entries[path].value if path in page.entries else "", ink_of(page.cells, positions)


def undo(store: Store, decision: Decision, *, operator: str, lazily: bool = False) -> None:
    """Bring back what stood before a decision. The record keeps both."""
    record(
        store,
        decision._replace(
            id=uuid.uuid4().hex, topic=UNDO, value=None, old="", ink="", note="",
            operator=operator, at=now(), replaces=json.dumps([decision.id]),
        ),
        lazily=lazily,
    )  # fmt: skip


def record(store: Store, decision: Decision, *, lazily: bool = False) -> None:
    """With `lazily`, a decision that bears on a whole stack leaves review to catch up on the rest."""
    add_decision(store, decision)
    topic = decision.topic
    if topic == UNDO and (undone := find_decision(store, *json.loads(decision.replaces))):
        topic = undone.topic
    if topic == PAIR:
        follow_pair_decisions(store, decision.scan)
    elif (sheet_page := sheet_page_of(store, decision.scan)) and topic == JOIN:
        join_into_sheets(store, [sheet_page])
    elif sheet_page:
        refresh(store, (row := page_row(store, sheet_page)).sheet)
        everywhere = topic == SHAPE and decision.field.endswith(EVERYWHERE)
        if everywhere and lazily:
            REFRESH_UP_TO.set(store, last_number(store))
        elif everywhere:
            form = store.template(row.fingerprint).id
            for version in (template for template in store.templates() if template.id == form):
                refresh_all(store, version.fingerprint)


def typed_value(question: Question, text: str) -> tuple[str, str]:
    """The value for what a person typed, and the reason if it breaks the field's own rule."""
    value = question.typed(tidy(text))
    if value == UNTYPED and question.value_type == "picture":
        raise InputError("If the writing cannot be read, choose Unreadable.")
    return value, question.fault(value)


def rule_broken_by(page: OpenPage, path: str, value: str) -> str:
    """The reason if, with this value, the sheet would break a rule across fields or across the stack."""
    pages = [page if other.id == page.id else other for other in pages_of(page.store, page.row.sheet)]
    entries = {p: entry for other in pages for p, entry in other.entries.items()}
    slots, row = page.template.spec.slots, row_of(page.slot(path))
    entries[path] = page.entry(path)._replace(value=value, status=VERIFIED, why="")
    mates = [(slots[p].question, e) for p, e in entries.items() if row_of(slots[p]) == row]
    if row and not any(e.status == IMAGE or any(q.encode(e.value)) for q, e in mates):
        return ""  # the row turns out to be empty, and empty rows have no rules
    present = [p for other in pages for p in answerable(page.template, other.row.page, other.cells)]
    return broken_rules(page.store, page.row.sheet, page.template, entries, present).get(path, "")


def correct(
    store: Store, sheet: str, path: str, text: str, *, operator: str, insist: bool = False
) -> Decision:
    """Set one value of a sheet, as a person read it, after the checks that review makes."""
    operator = operator_named(operator)
    if not (pages := pages_of(store, sheet)):
        raise InputError(f"There is no sheet {sheet}. Take its id from the column `sheet` of the tables.")
    holders = {field: page for page in pages for field in page.page.fields if not page.is_purged(field)}
    if (page := holders.get(path)) is None:
        raise InputError(f'The pages of sheet {sheet} have no field "{path}". {suggest(path, holders)}')
    if page.is_void(path):
        raise InputError(f"{path} is in a void row or sheet. Restore that in review first.")
    value, fault = typed_value(page.slot(path).question, text)
    if not insist and (fault := fault or rule_broken_by(page, path, value)):
        raise InputError(
            f"{path} was not changed: {worded(fault)}. If the paper does say so, give insist=True."
        )
    return decide(store, page.id, VALUE, path, value, operator=operator)
