"""Turns what a person answered into a decision, after checking it against the rules."""

import json
from operator import contains

from formkit.errors import InputError
from formkit.fields import Question
from formkit.files import Json
from formkit.readings import BLANK, UNTYPED
from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Cell
from reader.review.items import decode_symbols
from reader.review.request import OvertakenError, Request
from reader.sheets.decide import decide, undo
from reader.sheets.entries import IMAGE, VERIFIED
from reader.sheets.open_page import OpenLeaf, leaves_of
from reader.sheets.refresh import answerable, broken_rules
from reader.sheets.values import row_of
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import UNREADABLE, Decision, Sample, find_decisions, stands


def unchanged_leaf(store: Store, request: Request) -> tuple[OpenLeaf, str]:
    """The leaf and path that were asked about, if the value is still as the page showed it."""
    leaf, path = OpenLeaf(store, request.text("leaf")), request.text("field")
    if leaf.is_void(path):
        raise OvertakenError("This row or sheet is void, so your answer was not saved.")
    if leaf.version(path) != request.text("version"):
        decided = leaf.standing.get((topic.VALUE, path))
        who = f"{decided[-1].operator} decided this value" if decided else "This value changed"
        raise OvertakenError(f"{who} in the meantime, so your answer was not saved.")
    return leaf, path


def answer(store: Store, request: Request, kind: str = topic.VALUE, sample: Sample | None = None) -> Json:
    """Gives `saved`, or a `warning` if the value breaks a rule and the person has yet to insist."""
    leaf, path = unchanged_leaf(store, request)
    unreadable = request.flag("unreadable")
    question, cells = leaf.slot(path).question, [leaf.page.cells[at] for at in leaf.page.fields[path]]
    value, fault = ("", "") if unreadable else _value(question, cells, request)
    if not unreadable and not request.flag("insist"):
        entry = leaf.entry(path)
        # Rules across fields would tell a blind typist about the readings.
        fault = fault or (_rule_broken_by(leaf, path, value) if kind == topic.VALUE else "")
        if fault and (kind != topic.VALUE or (value, fault) != (entry.value, entry.reason)):
            return {"warning": fault}
    note = json.dumps(sample) if sample else UNREADABLE if unreadable else ""
    decision = decide(store, leaf.id, kind, path, value, operator=request.operator, note=note)
    return {"saved": [decision.id], "value": value}


def _value(question: Question, cells: list[Cell], request: Request) -> tuple[str, str]:
    """The value, and the rule of its own that it breaks."""
    if request.has("symbols"):
        symbols = request.each("symbols", str)
        allowed = [(BLANK, *cell_kind(cell.kind).keys) for cell in cells]
        if len(symbols) != len(cells) or not all(map(contains, allowed, symbols)):
            raise InputError(f"Each of the {len(cells)} boxes holds one digit or nothing. Type it again.")
        decoded = decode_symbols(question, symbols)
        return decoded.value, decoded.doubt
    if request.flag("keep_picture") and question.value_type == "picture":
        return UNTYPED, ""
    value = question.typed(request.text("text"))
    if value == UNTYPED and question.value_type == "picture":
        raise InputError("If the writing cannot be read, choose Unreadable.")
    return value, question.fault(value)


def _rule_broken_by(leaf: OpenLeaf, path: str, value: str) -> str:
    sheet = leaf.row["sheet"]
    pages = [leaf if page.id == leaf.id else page for page in leaves_of(leaf.store, sheet)]
    entries = {p: entry for page in pages for p, entry in page.entries.items()}
    slots, row = leaf.template.spec.slots, row_of(leaf.slot(path))
    entries[path] = leaf.entry(path)._replace(value=value, status=VERIFIED, reason="")
    mates = [(slots[p].question, e) for p, e in entries.items() if row_of(slots[p]) == row]
    if row and not any(e.status == IMAGE or any(q.encode(e.value)) for q, e in mates):
        return ""  # the row turns out to be empty, and empty rows have no rules
    present = [p for page in pages for p in answerable(leaf.template, page.row["page"], page.cells)]
    return broken_rules(leaf.store, sheet, leaf.template, entries, present).get(path, "")


def void(store: Store, request: Request) -> Json:
    """Void a row, or with an empty `row` the sheet; or with `restore` bring it back."""
    leaf, row = OpenLeaf(store, request.text("leaf")), request.text("row")
    if row and row not in {row_of(leaf.template.spec.slots[path]) for path in leaf.page.fields}:
        raise InputError(f'This page has no row "{row}". Reload the page.')
    if not request.flag("restore"):
        return saved(decide(store, leaf.id, topic.VOID, row, "yes", operator=request.operator))
    pages = [leaf] if row else leaves_of(store, leaf.row["sheet"])
    voiding = [page.id for page in pages if (topic.VOID, row) in page.standing]
    return saved(*(decide(store, id, topic.VOID, row, None, operator=request.operator) for id in voiding))


def saved(*decisions: Decision) -> Json:
    return {"saved": [decision.id for decision in decisions]}


def take_back(store: Store, request: Request) -> Json:
    """Undo the decisions of one step, which must be the person's own and still stand."""
    for id in reversed(request.each("decisions", str)):
        found = find_decisions(
            store, "id = ? AND operator = ? AND topic != ?", id, request.operator, topic.UNDO
        )
        if not found or _is_replaced(store, found[0]):
            raise OvertakenError(
                "That was changed again since, so it cannot be undone. Correct it on its sheet."
            )
        undo(store, found[0], operator=request.operator)
    return {}


def _is_replaced(store: Store, decision: Decision) -> bool:
    if decision.value is not None:
        return not stands(store, decision)
    return bool(find_decisions(store, "capture = ? AND instr(replaces, ?)", decision.capture, decision.id))
