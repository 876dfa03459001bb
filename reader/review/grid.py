"""Many cells that were read as the same thing, among which a wrong one stands out."""

from collections.abc import Iterator, Sequence
from math import prod

from formkit.errors import InputError
from formkit.files import Json
from formkit.readings import BLANK, Reading
from formkit.template.cell_kinds import cell_kind
from reader.review.answers import saved, unchanged_sheet_page
from reader.review.items import sureness
from reader.review.request import Request
from reader.sheets.decide import decide
from reader.sheets.entries import EMPTY, OK
from reader.sheets.open_page import OpenPage
from reader.sheets.refresh import printed_on
from reader.sheets.values import cells_seen, policy_of
from reader.store.database import Store
from reader.store.decisions import CELL, VALUE, cell_field
from reader.store.reasons import UNSURE
from reader.store.sheet_pages import rows_after

WORTH_A_GLANCE = 0.997
"""A box costs so little here that those of unflagged values are shown too."""

FULL = 60
MAX_PAGES = 400
"""How many pages one request looks through."""


def cells(store: Store, request: Request) -> Json:
    """The cells of the pages after number `after`, least sure first; with `doubtful`, only the unsure."""
    kind, symbol, doubtful = request.text("kind"), request.text("symbol"), request.flag("doubtful")
    rows = rows_after(store, request.get("after", int, 0), MAX_PAGES + 1)
    found: list[Json] = []
    after = None
    for looked, (number, id, *_) in enumerate(rows[:MAX_PAGES], 1):
        found += _cells_of(OpenPage(store, id), kind, symbol, doubtful=doubtful)
        after = number if looked < len(rows) else None
        if len(found) >= FULL:
            break
    return {"cells": sorted(found, key=lambda cell: cell["sureness"]), "after": after}


def _cells_of(sheet_page: OpenPage, kind: str, symbol: str, *, doubtful: bool) -> Iterator[Json]:
    """A value with a named fault is left to the queue, since one cell cannot show what is wrong with it."""
    printed, review_below = (
        printed_on(sheet_page.store, sheet_page.row),
        policy_of(sheet_page.store).review_below,
    )
    for path, entry in sheet_page.entries.items():
        wavering = entry.why == UNSURE or entry.confidence < WORTH_A_GLANCE
        if (entry.why != UNSURE and entry.status not in (OK, EMPTY)) or (doubtful and not wavering):
            continue
        if printed.get(path) or (VALUE, path) in sheet_page.standing:
            continue
        positions = sheet_page.page.fields[path]
        seen = (
            cells_seen(sheet_page.standing, path, sheet_page.cells, positions) if sheet_page.standing else {}
        )
        unsure_cells = _unsure_cells(sheet_page.readings(path), review_below) if wavering else ()
        for index, at in enumerate(positions):
            cell, reading = sheet_page.page.cells[at], sheet_page.cells.readings[at]
            if (cell.kind, reading.best) != (kind, symbol) or index in seen:
                continue
            unsure = index in unsure_cells
            if unsure or not doubtful:
                yield {
                    "sheet_page": sheet_page.id, "field": path, "index": index,
                    "version": sheet_page.version(path),
                    "picture": sheet_page.cells.sources[at], "size": sheet_page.page.size, "box": cell.box,
                    "sureness": sureness(reading), "doubtful": unsure,
                }  # fmt: skip


def _unsure_cells(readings: Sequence[Reading], review_below: float) -> list[int]:
    """The unsure cells, and as many of the next as it takes for the value to pass once they are seen."""
    order = sorted(range(len(readings)), key=lambda index: sureness(readings[index]))
    chances = [sureness(readings[index]) for index in order]
    return [
        index
        for rank, index in enumerate(order)
        if chances[rank] < WORTH_A_GLANCE or prod(chances[rank:]) < review_below
    ]


def fix(store: Store, request: Request) -> Json:
    """Say what some cells hold. Each field is decoded again, and stays flagged if doubts remain."""
    wanted = [Request(cell) for cell in request.each("cells", dict)]
    fields = [unchanged_sheet_page(store, cell) for cell in wanted]
    decisions = []
    for cell, (sheet_page, path) in zip(wanted, fields, strict=True):
        positions, index, symbol = sheet_page.page.fields[path], cell.get("index", int), cell.text("symbol")
        kind = sheet_page.page.cells[positions[index]].kind if 0 <= index < len(positions) else ""
        if not (keys := kind and cell_kind(kind).keys) or symbol not in (BLANK, *keys):
            raise InputError("That box cannot hold this. Type a digit, or a space for an empty box.")
        decisions.append(
            decide(store, sheet_page.id, CELL, cell_field(path, index), symbol, operator=request.operator)
        )
    versions = [
        [sheet_page.id, path, OpenPage(store, sheet_page.id).version(path)] for sheet_page, path in fields
    ]
    return saved(*decisions) | {"versions": versions}
