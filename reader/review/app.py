"""The review app: which address does what."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import flask
from flask import Flask, Response, abort

from formkit.files import Json
from formkit.web.app import make_app
from reader.review import answers, double_entry, grid, operators, pages, queues, search, sheet_view
from reader.review.leases import Leases
from reader.review.publisher import Publisher
from reader.review.request import OvertakenError, Request
from reader.review.store_thread import StoreThread
from reader.sheets.tasks import work_left
from reader.store.database import Store
from reader.store.decisions import count_by_operator
from reader.store.pages import picture as stored_picture
from reader.store.settings import REFRESH_UP_TO

Handler = Callable[[Store, Request], Json]

LOOKING: dict[str, Handler] = {
    "candidates": pages.candidates,
    "cells": grid.cells,
    "double-entry": double_entry.double_entry,
    "pages": pages.listing,
    "search": search.search,
    "sheet": sheet_view.sheet,
    "trust": operators.trust,
    "value": sheet_view.value,
}
DECIDING: dict[str, Handler] = {
    "answer": queues.answer_item,
    "catch-up": double_entry.catch_up,
    "choose-double": double_entry.choose,
    "correct": answers.answer,
    "dismiss": pages.dismiss,
    "fix": grid.fix,
    "join": pages.join,
    "pair": pages.pair,
    "reopen": operators.reopen,
    "split": pages.split,
    "undo": answers.take_back,
    "void": answers.void,
}


@contextmanager
def review_app(folder: Path, *, plugins: Sequence[Path] = (), back: str | None = None) -> Iterator[Flask]:
    """The app, at whose end the folder's tables are brought up to date. `back` is a link for its header."""
    with closing(StoreThread(folder)) as thread:
        # A missing plug-in is named now, and not on some later screen.
        thread.do(lambda store: [template.spec.slots for template in store.templates()])
        with closing(Publisher(folder, plugins)) as publisher:
            publisher.notice_change()  # the last review may have been killed
            yield _routed(thread, publisher, back)
        from reader.publish import publish

        with Store(folder) as store:
            publish(store)


def _routed(thread: StoreThread, publisher: Publisher, back: str | None) -> Flask:
    app, leases = make_app(Path(__file__).with_name("static")), Leases()

    def start(store: Store, request: Request) -> Json:
        names = list(count_by_operator(store))
        return {"folder": store.folder.resolve().name, "operators": names, "back": back}

    def status(store: Store, request: Request) -> Json:
        leases.tab(request.text("tab"))
        return {
            "work": work_left(store),
            "trouble": publisher.trouble,
            "behind": REFRESH_UP_TO.get(store),
        }

    def leave(store: Store, request: Request) -> Json:
        leases.tab(request.text("tab")).holds = None
        return {}

    looking = LOOKING | {
        "start": start,
        "status": status,
        "leave": leave,
        "next": lambda store, request: queues.next_item(store, leases, request),
    }

    @app.post("/api/<name>")
    def call(name: str) -> Json:
        request, handler = (
            Request(flask.request.get_json()),
            looking.get(name) or DECIDING.get(name) or abort(404),
        )

        def job(store: Store) -> Json:
            with store.snapshot() if name in looking else store.writing():
                return handler(store, request)

        result = thread.do(job)
        if name in DECIDING:
            publisher.notice_change()
        return result

    @app.post("/api/rescue")
    def rescue() -> Json:
        from reader.review import place_by_hand  # OpenCV and the models would slow the start

        request = Request(flask.request.get_json())
        result = thread.do(lambda store: place_by_hand.rescue(store, request))
        publisher.notice_change()
        return result

    app.register_error_handler(OvertakenError, lambda error: ({"error": str(error)}, 409))

    @app.get("/picture/<id>")
    def picture(id: str) -> Response:
        jpeg = thread.do(lambda store: stored_picture(store, id))
        return Response(jpeg or abort(404), mimetype="image/jpeg")

    return app
