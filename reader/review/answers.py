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
from reader.sheets.decide import decide, rule_broken_by, typed_value, undo
from reader.sheets.open_page import OpenPage, pages_of
from reader.sheets.values import row_of
from reader.sheets.wording import worded
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import UNREADABLE, Decision, Sample, find_decision, is_replaced, stands


def unchanged_sheet_page(store: Store, request: Request) -> tuple[OpenPage, str]:
    """The sheet page and path that were asked about, if the value is still as the page showed it."""
    sheet_page, path = OpenPage(store, request.text("sheet_page")), request.text("field")
    if sheet_page.is_void(path):
        raise OvertakenError("This row or sheet is void, so your answer was not saved.")
    if sheet_page.version(path) != request.text("version"):
        decided = sheet_page.standing.get((topic.VALUE, path))
        who = f"{decided[-1].operator} decided this value" if decided else "This value changed"
        raise OvertakenError(f"{who} in the meantime, so your answer was not saved.")
    return sheet_page, path


def answer(store: Store, request: Request, kind: str = topic.VALUE, sample: Sample | None = None) -> Json:
    """Gives `saved`, or a `warning` if the value breaks a rule and the person has yet to insist."""
    sheet_page, path = unchanged_sheet_page(store, request)
    unreadable = request.flag("unreadable")
    question, cells = (
        sheet_page.slot(path).question,
        [sheet_page.page.cells[at] for at in sheet_page.page.fields[path]],
    )
    value, fault = ("", "") if unreadable else _value(question, cells, request)
    if not unreadable and not request.flag("insist"):
        entry = sheet_page.entry(path)
        # Rules across fields would tell a blind typist about the readings.
        fault = fault or (rule_broken_by(sheet_page, path, value) if kind == topic.VALUE else "")
        if fault and (kind != topic.VALUE or (value, fault) != (entry.value, entry.why)):
            return {"warning": worded(fault)}
    note = json.dumps(sample) if sample else UNREADABLE if unreadable else ""
    decision = decide(store, sheet_page.id, kind, path, value, operator=request.operator, note=note)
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
    return typed_value(question, request.text("text"))


def void(store: Store, request: Request) -> Json:
    """Void a row, or with an empty `row` the sheet; or with `restore` bring it back."""
    sheet_page, row = OpenPage(store, request.text("sheet_page")), request.text("row")
    if row and row not in {row_of(sheet_page.template.spec.slots[path]) for path in sheet_page.page.fields}:
        raise InputError(f'This page has no row "{row}". Reload the page.')
    if not request.flag("restore"):
        return saved(decide(store, sheet_page.id, topic.VOID, row, "yes", operator=request.operator))
    pages = [sheet_page] if row else pages_of(store, sheet_page.row.sheet)
    voiding = [page.id for page in pages if (topic.VOID, row) in page.standing]
    return saved(*(decide(store, id, topic.VOID, row, None, operator=request.operator) for id in voiding))


def saved(*decisions: Decision) -> Json:
    return {"saved": [decision.id for decision in decisions]}


def take_back(store: Store, request: Request) -> Json:
    """Undo the decisions of one step, which must be the person's own and still stand."""
    for id in reversed(request.each("decisions", str)):
        found = find_decision(store, id)
        if (
            not found
            or found.operator != request.operator
            or found.topic == topic.UNDO
            or _is_replaced(store, found)
        ):
            raise OvertakenError(
                "That was changed again since, so it cannot be undone. Correct it on its sheet."
            )
        undo(store, found, operator=request.operator)
    return {}


def _is_replaced(store: Store, decision: Decision) -> bool:
    if decision.value is not None:
        return not stands(store, decision)
    return is_replaced(store, decision)
