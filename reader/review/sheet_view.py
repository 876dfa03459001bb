"""A whole sheet, with its values where they stand on the page and the record of its decisions."""

from formkit.files import Json
from reader.review.items import cell_editor, item_of, symbols_of
from reader.review.pages import joinings
from reader.review.request import Request
from reader.sheets.entries import DOUBLE
from reader.sheets.open_page import OpenLeaf, leaves_of
from reader.sheets.values import row_of
from reader.store.database import Store
from reader.store.decisions import TYPED, UNDO, VOID, Decision, history_of_leaf


def sheet(store: Store, request: Request) -> Json:
    leaves = leaves_of(store, OpenLeaf(store, request.text("leaf")).row["sheet"])
    history = [_record(leaf, decision) for leaf in leaves for decision in history_of_leaf(store, leaf.id)]
    return {
        "voided": leaves[0].voided,
        "joined": any(joinings(leaf) for leaf in leaves),
        "pages": [leaf.heading() | {"note": leaf.row["note"], "values": _values(leaf)} for leaf in leaves],
        "history": sorted(history, key=lambda record: record["at"])[::-1],
    }


def value(store: Store, request: Request) -> Json:
    return item_of(OpenLeaf(store, request.text("leaf")), request.text("field"))


def _values(leaf: OpenLeaf) -> list[Json]:
    values = []
    for path, positions in leaf.page.fields.items():
        if leaf.is_purged(path):
            continue
        slot, entry = leaf.slot(path), leaf.entry(path)
        cells = [leaf.page.cells[position] for position in positions]
        symbols = None
        if cell_editor(cells) == "boxes":
            symbols = symbols_of(slot.question, leaf.readings(path), entry.value)
        elif cell_editor(cells) == "ticks":
            symbols = slot.question.encode(entry.value)
        values.append(
            entry._asdict()
            | {
                "field": path,
                "label": leaf.template.spec.style.wordings(slot.question.label),
                "row": slot.row,
                "row_name": row_of(slot),
                "void": (VOID, row_of(slot)) in leaf.standing,
                "boxes": [cell.box for cell in cells],
                "symbols": symbols,
            }
        )
    return values


def _record(leaf: OpenLeaf, decision: Decision) -> Json:
    record = {
        key: getattr(decision, key) for key in ("topic", "field", "value", "old", "note", "operator", "at")
    }
    entry = leaf.entries.get(decision.field)
    if decision.topic in (TYPED, UNDO) and entry and entry.reason == DOUBLE:
        record |= {"value": None, "note": ""}  # the second typist must not see it
    return record
