"""A whole sheet, with its values where they stand on the page and the record of its decisions."""

from formkit.files import Json
from reader.review.items import cell_editor, item_of, symbols_of
from reader.review.pages import joinings
from reader.review.request import Request
from reader.review.steps import field_named
from reader.review.wording import reason_of
from reader.sheets.entries import ink_of
from reader.sheets.open_page import OpenPage, pages_of
from reader.sheets.people import last_word, typings
from reader.sheets.values import row_of
from reader.store.database import Store
from reader.store.decisions import TYPED, VOID, Decision, history_of_sheet_page


def sheet(store: Store, request: Request) -> Json:
    sheet_pages = pages_of(store, OpenPage(store, request.text("sheet_page")).row.sheet)
    history = [
        _record(sheet_page, decision)
        for sheet_page in sheet_pages
        for decision in history_of_sheet_page(store, sheet_page.id)
    ]
    return {
        "voided": sheet_pages[0].voided,
        "joined": any(joinings(sheet_page) for sheet_page in sheet_pages),
        "pages": [
            sheet_page.heading()
            | {
                "note": reason_of(sheet_page, sheet_page.row.note, request),
                "values": _values(sheet_page, request),
            }
            for sheet_page in sheet_pages
        ],
        "history": sorted(history, key=lambda record: record["at"])[::-1],
    }


def value(store: Store, request: Request) -> Json:
    return item_of(OpenPage(store, request.text("sheet_page")), request.text("field"), request)


def _values(sheet_page: OpenPage, request: Request) -> list[Json]:
    values = []
    for path, positions in sheet_page.page.fields.items():
        if sheet_page.is_purged(path):
            continue
        slot, entry = sheet_page.slot(path), sheet_page.entry(path)
        cells = [sheet_page.page.cells[position] for position in positions]
        symbols = None
        if cell_editor(cells) == "boxes":
            symbols = symbols_of(slot.question, sheet_page.readings(path), entry.value)
        elif cell_editor(cells) == "ticks":
            symbols = slot.question.encode(entry.value)
        values.append(
            entry._asdict()
            | {
                "reason": reason_of(sheet_page, entry.why, request),
                "unreadable": entry.unreadable,
                "field": path,
                "label": sheet_page.template.spec.style.wordings(slot.question.label),
                "row": slot.row,
                "row_name": row_of(slot),
                "void": (VOID, row_of(slot)) in sheet_page.standing,
                "boxes": [cell.box for cell in cells],
                "symbols": symbols,
            }
        )
    return values


def _record(sheet_page: OpenPage, decision: Decision) -> Json:
    record = {
        key: getattr(decision, key) for key in ("topic", "field", "value", "old", "note", "operator", "at")
    }
    if decision.topic == TYPED and not _is_typed_out(sheet_page, decision.field):
        record |= {"value": None, "note": ""}  # the second typist must not see it
    return record | field_named(sheet_page, decision)


def _is_typed_out(sheet_page: OpenPage, path: str) -> bool:
    """It rests on the decisions, since a void row has no entry to ask, and may be restored."""
    ink = ink_of(sheet_page.cells, sheet_page.page.fields.get(path, ()))
    return len(typings(sheet_page.standing, path, ink)) > 1 or bool(last_word(sheet_page.standing, path))
