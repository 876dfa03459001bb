"""Hands out the next value of a queue, and takes the answer to it."""

from collections.abc import Set

from formkit.errors import InputError
from formkit.files import Json
from reader.review import spot_checks
from reader.review.answers import answer, saved, settle_shape, unchanged_sheet_page
from reader.review.items import completions, item_of, struck_item
from reader.review.leases import Key
from reader.review.request import NotAllowedError, OvertakenError, Request
from reader.sheets.decide import decide
from reader.sheets.open_page import OpenPage
from reader.store.database import Store
from reader.store.decisions import KEEP, SPOT, TYPED, VALUE, VOID, Sample
from reader.store.tasks import CHECK, DOUBLE, SETTLE, STRUCK, WRITE, count_tasks, first_tasks, has_task

TOPICS = {CHECK: VALUE, WRITE: VALUE, SETTLE: VALUE, DOUBLE: TYPED, SPOT: SPOT, STRUCK: VOID}
OF_CLERKS = (CHECK, WRITE, DOUBLE, SETTLE)
"""The others show whole rows and pages, or values that await no one."""


def queue_of(request: Request) -> str:
    if (queue := request.text("queue")) not in TOPICS:
        raise InputError(f'There is no queue "{queue}". Use one of: {", ".join(TOPICS)}.')
    if request.own_queue_only and queue not in OF_CLERKS:
        raise NotAllowedError("Your role does not allow that.")
    return queue


def _pool(request: Request) -> Sample:
    return Sample(request.text("of", ""), request.text("column", ""))


def _key(request: Request) -> Key:
    return request.text("sheet_page"), request.text("field")


def next_item(store: Store, request: Request, held: Set[Key], skipped: Set[Key]) -> Json:
    """The first that no other tab holds and this one has not skipped, or else the one named as `prefer`."""
    queue, person, passed = queue_of(request), request.operator, held | skipped
    keys = [_key(Request(request.get("prefer", dict)))] if request.has("prefer") else []
    keys = [key for key in keys if key not in held]
    if queue == SPOT:
        keys = [key for key in keys if spot_checks.is_in_pool(store, key, _pool(request))]
        keys = keys or spot_checks.draw(store, _pool(request), person, passed)
        counts = {"checked": spot_checks.count(store, _pool(request))}
    else:
        waiting = first_tasks(store, queue, len(passed) + 1, person)
        keys = [key for key in keys if has_task(store, queue, *key, person)]
        keys += [key for key in waiting if key not in passed]
        counts = {"skipped": sum(key in skipped for key in waiting)}
        if not (keys and request.flag("uncounted")):  # in a large folder, counting costs more than the rest
            counts["left"] = count_tasks(store, queue, person)
    if not keys:
        return {"item": None, **counts}
    sheet_page, field = OpenPage(store, keys[0][0]), keys[0][1]
    if queue == STRUCK:
        return {"item": struck_item(sheet_page, field, request), **counts}
    return {"item": item_of(sheet_page, field, request, blind=TOPICS[queue] != VALUE), **counts}


def _awaited(store: Store, request: Request) -> str:
    """The queue, if the value still awaits this person in it."""
    if not has_task(store, queue := queue_of(request), *_key(request), request.operator):
        if queue != STRUCK and not request.own_queue_only:
            unchanged_sheet_page(store, request)  # it may say who was first
        raise OvertakenError("This value changed in the meantime, so your answer was not saved.")
    return queue


def answer_item(store: Store, request: Request) -> Json:
    id, field = _key(request)
    if queue_of(request) == SPOT:
        sample = spot_checks.sample_for(OpenPage(store, id), field, _pool(request), request.operator)
        return answer(store, request, SPOT, sample)
    if (queue := _awaited(store, request)) == STRUCK:
        topic = VOID if request.get("void", bool) else KEEP
        return saved(decide(store, id, topic, field, "yes", operator=request.operator))
    return answer(store, request, TOPICS[queue])


def answer_shape(store: Store, request: Request) -> Json:
    if request.own_queue_only:
        _awaited(store, request)
    return settle_shape(store, request)


def complete(store: Store, request: Request) -> Json:
    if request.own_queue_only:
        _awaited(store, request)
    id, field = _key(request)
    return {"entries": completions(OpenPage(store, id), field, request.text("text"))}
