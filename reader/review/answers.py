"""Turns what a person answered into a decision, after checking it against the rules."""

import json
from operator import contains
from random import Random

from formkit.errors import InputError
from formkit.fields import Question
from formkit.files import Json
from formkit.readings import BLANK, UNTYPED
from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Cell
from reader.review.double_entry import catch_up
from reader.review.items import decode_symbols, shape_in
from reader.review.request import OvertakenError, Request
from reader.sheets.decide import decide, rule_broken_by, typed_value
from reader.sheets.open_page import OpenPage, pages_of
from reader.sheets.values import row_of
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import EVERYWHERE, UNREADABLE, Decision, Sample


def unchanged_sheet_page(store: Store, request: Request) -> tuple[OpenPage, str]:
    """The sheet page and path that were asked about, if the value is still as the page showed it."""
    sheet_page, path = OpenPage(store, request.text("sheet_page")), request.text("field")
    if sheet_page.is_void(path):
        raise OvertakenError("This row or sheet is void, so your answer was not saved.")
    if sheet_page.version(path) == request.text("version"):
        return sheet_page, path
    if decided := sheet_page.standing.get((topic.VALUE, path)):
        raise OvertakenError(
            request.language.say(
                "{name} decided this value in the meantime, so your answer was not saved.",
                name=decided[-1].operator,
            )
        )
    raise OvertakenError("This value changed in the meantime, so your answer was not saved.")


def answer(store: Store, request: Request, kind: str = topic.VALUE, sample: Sample | None = None) -> Json:
    """Gives `saved`, or a `warning` if the value breaks a rule and the person has yet to insist."""
    sheet_page, path = unchanged_sheet_page(store, request)
    unreadable, question = request.flag("unreadable"), sheet_page.slot(path).question
    cells = [sheet_page.page.cells[at] for at in sheet_page.page.fields[path]]
    value, fault = ("", "") if unreadable else _value(question, cells, request)
    if not unreadable and not request.flag("insist"):
        entry = sheet_page.entry(path)
        # Rules across fields would tell a blind typist about the readings.
        fault = fault or (rule_broken_by(sheet_page, path, value) if kind == topic.VALUE else "")
        if fault and (kind != topic.VALUE or (value, fault) != (entry.value, entry.why)):
            return {"warning": request.language.worded(fault)}
    note = json.dumps(sample) if sample else UNREADABLE if unreadable else ""
    decision = decide(store, sheet_page.id, kind, path, value, operator=request.operator, note=note)
    return saved(decision) | {"value": value}


def _value(question: Question, cells: list[Cell], request: Request) -> tuple[str, str]:
    """The value, and the rule of its own that it breaks."""
    if request.has("symbols"):
        symbols = request.each("symbols", str)
        allowed = [(BLANK, *cell_kind(cell.kind).keys) for cell in cells]
        if len(symbols) != len(cells) or not all(map(contains, allowed, symbols)):
            raise InputError("That does not fit the boxes. Type it again.")
        decoded = decode_symbols(question, symbols)
        return decoded.value, decoded.doubt
    if request.flag("keep_picture") and question.value_type == "picture":
        return UNTYPED, ""
    text = request.text("text")
    try:
        return typed_value(question, text)
    except InputError as error:
        if not request.language.messages or question.value_type == "picture":
            raise
        # A field type says what is wrong in English only.
        raise InputError(
            request.language.say(
                "That is not a value of this field. Type one like {example}.",
                example=question.invent(Random(1)),
            )
        ) from error


def settle_shape(store: Store, request: Request, reach: str = "") -> Json:
    """Say whether the shape of mark that keeps a value flagged means yes or no, wherever the sheet has it."""
    sheet_page, path = unchanged_sheet_page(store, request)
    if not (shape := shape_in(sheet_page.entry(path))):
        raise OvertakenError("This value changed in the meantime, so your answer was not saved.")
    meaning = "yes" if request.get("yes", bool) else "no"
    return saved(
        decide(
            store, sheet_page.id, topic.SHAPE, shape + reach, meaning, operator=request.operator, lazily=True
        )
    )


def settle_shape_everywhere(store: Store, request: Request) -> Json:
    result = settle_shape(store, request, EVERYWHERE)
    catch_up(store)
    return result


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
    """They become one step, which Undo takes back as a whole."""
    return {"saved": [decision.id for decision in decisions]}
