"""Many cells that were read as the same thing, among which a wrong one stands out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from formkit.errors import InputError
from formkit.files import Json
from formkit.readings import BLANK, VOID, Reading
from formkit.template.cell_kinds import cell_kind
from reader.review.answers import saved
from reader.review.items import sureness
from reader.review.request import Request
from reader.sheets.decide import decide
from reader.sheets.entries import EMPTY, OK
from reader.sheets.open_page import OpenPage
from reader.sheets.refresh import printed_on
from reader.sheets.values import cells_seen
from reader.store.database import Store
from reader.store.decisions import CELL, VALUE, cell_field
from reader.store.reasons import UNSURE
from reader.store.sheet_pages import rows_after
from reader.store.tasks import CHECK, first_tasks

WORTH_A_GLANCE = 0.997
"""A box costs so little here that those of unflagged values are shown too, if they are less sure."""

FULL = 60
MAX_PAGES = 400
"""How many pages one request looks through."""

WORTH_THE_GRID, TASKS_LOOKED_AT = 30, 200
"""The Grid is advised if it can settle this many among the first so many values of the queue."""


def groups(store: Store, request: Request) -> Json:
    """Each kind of cell in the folder's forms, with all that it may hold."""
    used = {cell.kind for template in store.templates() for page in template.pages for cell in page.cells}
    kinds = sorted((kind for kind in map(cell_kind, used) if kind.keys), key=lambda k: (k.editor, k.name))
    return {"kinds": [{"kind": k.name, "ticks": k.editor == "ticks", "keys": sorted(k.keys)} for k in kinds]}


def helps(store: Store, request: Request) -> Json:
    tasks = first_tasks(store, CHECK, TASKS_LOOKED_AT)
    pages = {id: OpenPage(store, id) for id, _ in tasks}
    clearable = (
        pages[id].entry(path).why == UNSURE and _all_have_tiles(pages[id], path) for id, path in tasks
    )
    return {"helps": sum(clearable) >= WORTH_THE_GRID}


def cells(store: Store, request: Request) -> Json:
    """The cells of the pages after number `after`, least sure first; with `doubtful`, only the unsure.

    `only` names the tiles of an earlier screen, which are then given as they stand now.
    """
    if request.has("only"):
        return {"cells": list(_tiles_again(store, [Request(each) for each in request.each("only", dict)]))}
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


def _symbol(reading: Reading) -> str:
    return BLANK if reading.best == VOID else reading.best


def _all_have_tiles(sheet_page: OpenPage, path: str) -> bool:
    return all(
        (keys := cell_kind(sheet_page.page.cells[at].kind).keys) and _symbol(reading) in (BLANK, *keys)
        for at, reading in zip(sheet_page.page.fields[path], sheet_page.readings(path), strict=True)
    )


def _cells_of(sheet_page: OpenPage, kind: str, symbol: str, *, doubtful: bool) -> Iterator[Json]:
    """A flagged value brings all its cells, since it is verified only once each has been seen.

    One with a named fault is left to the queue, because a single cell cannot show what is wrong with it.
    """
    printed = printed_on(sheet_page.store, sheet_page.row)
    for path, entry in sheet_page.entries.items():
        flagged = entry.why == UNSURE
        if not flagged and (
            entry.status not in (OK, EMPTY) or (doubtful and entry.confidence >= WORTH_A_GLANCE)
        ):
            continue
        if printed.get(path) or (VALUE, path) in sheet_page.standing:
            continue
        positions, whole = sheet_page.page.fields[path], flagged and _all_have_tiles(sheet_page, path)
        seen = (
            cells_seen(sheet_page.standing, path, sheet_page.cells, positions) if sheet_page.standing else {}
        )
        for index, at in enumerate(positions):
            reading = sheet_page.cells.readings[at]
            if (sheet_page.page.cells[at].kind, _symbol(reading)) == (kind, symbol) and index not in seen:
                asked = whole or (not flagged and sureness(reading) < WORTH_A_GLANCE)
                if asked or not doubtful:
                    yield _tile(sheet_page, path, index) | {"doubtful": asked}


def _tile(sheet_page: OpenPage, path: str, index: int) -> Json:
    at = sheet_page.page.fields[path][index]
    return {
        "sheet_page": sheet_page.id, "field": path, "index": index,
        "version": sheet_page.version(path, index), "picture": sheet_page.cells.sources[at],
        "size": sheet_page.page.size, "box": sheet_page.page.cells[at].box,
        "sureness": sureness(sheet_page.cells.readings[at]),
    }  # fmt: skip


def _named(store: Store, cell: Request) -> tuple[OpenPage, str, int]:
    sheet_page, path, index = (
        OpenPage(store, cell.text("sheet_page")),
        cell.text("field"),
        cell.get("index", int),
    )
    sheet_page.slot(path)
    if not 0 <= index < len(sheet_page.page.fields[path]):
        raise InputError("That does not fit the boxes. Type it again.")
    return sheet_page, path, index


def _tiles_again(store: Store, wanted: Sequence[Request]) -> Iterator[Json]:
    for cell in wanted:
        with suppress(InputError):  # it was purged since
            sheet_page, path, index = _named(store, cell)
            said = sheet_page.standing.get((CELL, cell_field(path, index)))
            holds = {"holds": said[-1].value} if said else {}
            yield _tile(sheet_page, path, index) | {"doubtful": cell.flag("doubtful")} | holds


def fix(store: Store, request: Request) -> Json:
    """Say what some cells hold. Each gets its new version back, or None if someone else was first."""
    decisions, versions = [], list[str | None]()
    for cell in map(Request, request.each("cells", dict)):
        (sheet_page, path, index), symbol = _named(store, cell), cell.text("symbol")
        keys = cell_kind(sheet_page.page.cells[sheet_page.page.fields[path][index]].kind).keys
        if not keys or symbol not in (BLANK, *keys):
            raise InputError("That does not fit the boxes. Type it again.")
        if sheet_page.is_void(path) or sheet_page.version(path, index) != cell.text("version"):
            versions.append(None)
            continue
        field = cell_field(path, index)
        decisions.append(decide(store, sheet_page.id, CELL, field, symbol, operator=request.operator))
        versions.append(OpenPage(store, sheet_page.id).version(path, index))
    return saved(*decisions) | {"versions": versions}
