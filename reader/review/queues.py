"""Hands out the next value of a queue, and takes the answer to it."""

from formkit.errors import InputError
from formkit.files import Json
from reader.review import spot_checks
from reader.review.answers import answer
from reader.review.items import item_of
from reader.review.leases import Key, Leases
from reader.review.request import Request
from reader.sheets.open_page import OpenPage
from reader.store.database import Store
from reader.store.decisions import SPOT, TYPED, VALUE, Sample
from reader.store.sheet_pages import page_row
from reader.store.tasks import CHECK, DOUBLE, SETTLE, WRITE, count_tasks, first_tasks, has_task

TOPICS = {CHECK: VALUE, WRITE: VALUE, SETTLE: VALUE, DOUBLE: TYPED, SPOT: SPOT}


def _queue(request: Request) -> str:
    if (queue := request.text("queue")) not in TOPICS:
        raise InputError(f'There is no queue "{queue}". Use one of: {", ".join(TOPICS)}.')
    return queue


def _pool(request: Request) -> Sample:
    return Sample(request.text("of", ""), request.text("column", ""))


def next_item(store: Store, leases: Leases, request: Request) -> Json:
    """`skip` passes over the tab's item, `again` brings the skipped back, and `prefer` names an item."""
    queue, tab = _queue(request), leases.tab(request.text("tab"))
    if request.flag("skip") and tab.holds:
        tab.skipped.add(tab.holds)
    if request.flag("again"):
        tab.skipped.clear()
    held = leases.held_by_others(request.text("tab"))
    keys: list[Key] = []
    if request.has("prefer"):
        prefer = Request(request.get("prefer", dict))
        keys = [key for key in [(prefer.text("sheet_page"), prefer.text("field"))] if key not in held]
    if queue == SPOT:
        keys = keys or spot_checks.draw(store, _pool(request), request.operator, held | tab.skipped)
        counts = {"checked": spot_checks.count(store, _pool(request))}
    else:
        passed = held | tab.skipped
        waiting = first_tasks(store, queue, len(passed) + 2, request.operator)
        keys = [key for key in keys if has_task(store, queue, *key, request.operator)]
        keys += [key for key in waiting if key not in passed]
        counts = {
            "left": count_tasks(store, queue, request.operator),
            "skipped": len(tab.skipped.intersection(waiting)),
        }
    tab.holds = keys[0] if keys else None
    item = item_of(OpenPage(store, keys[0][0]), keys[0][1], blind=TOPICS[queue] != VALUE) if keys else None
    upcoming = page_row(store, keys[1][0]).shown if len(keys) > 1 else None
    return {"item": item, "upcoming": upcoming, **counts}


def answer_item(store: Store, request: Request) -> Json:
    kind = TOPICS[_queue(request)]
    if kind != SPOT:
        return answer(store, request, kind)
    sheet_page = OpenPage(store, request.text("sheet_page"))
    return answer(
        store,
        request,
        SPOT,
        spot_checks.sample_for(sheet_page, request.text("field"), _pool(request), request.operator),
    )
