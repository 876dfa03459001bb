"""The review app: which address does what, and in which lane."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import flask
from flask import Flask, Response, abort

from formkit.errors import InputError
from formkit.files import Json
from formkit.web.app import make_app
from reader.review import answers, double_entry, grid, operators, pages, queues, search, sheet_view, steps
from reader.review.crops import Crop, shown_picture
from reader.review.languages import ENGLISH, Language, language_of, offered
from reader.review.leases import Tab
from reader.review.request import NotAllowedError, OvertakenError, Request
from reader.review.service import Service, open_service
from reader.sheets.tasks import work_left
from reader.store.database import Store
from reader.store.decisions import SPOT
from reader.store.settings import REFRESH_UP_TO

STATIC = Path(__file__).with_name("static")
LANGUAGE_COOKIE = "formkit-language"
"""A cookie, since nothing else in a browser outlasts the change of port at each launch."""

Handler = Callable[[Store, Request], Json]

LOOKING: dict[str, Handler] = {
    "complete": queues.complete,
    "double-entry": double_entry.double_entry,
    "grid-groups": grid.groups,
    "sheet": sheet_view.sheet,
    "value": sheet_view.value,
}
LOOKING_FAR: dict[str, Handler] = {
    "candidates": pages.candidates,
    "cells": grid.cells,
    "grid-helps": grid.helps,
    "names": operators.names,
    "pages": pages.listing,
    "search": search.search,
    "trust": operators.trust,
}
DECIDING: dict[str, Handler] = {
    "answer": queues.answer_item,
    "choose-double": double_entry.choose,
    "correct": answers.answer,
    "dismiss": pages.dismiss,
    "fix": grid.fix,
    "join": pages.join,
    "pair": pages.pair,
    "reopen": operators.reopen,
    "shape": queues.answer_shape,
    "shape-everywhere": answers.settle_shape_everywhere,
    "split": pages.split,
    "undo": steps.take_back,
    "void": answers.void,
}
STATUS_OF = {InputError: 400, NotAllowedError: 403, OvertakenError: 409}


@contextmanager
def review_app(folder: Path, *, plugins: Sequence[Path] = (), back: str | None = None) -> Iterator[Flask]:
    """The app, at whose end the folder's tables are brought up to date. `back` is a link for its header."""
    with open_service(folder, plugins) as service:
        yield Review(service, {"back": back}).app


def look(store: Store, handler: Callable[..., Json], *arguments: Any) -> Json:
    with store.snapshot():
        return handler(store, *arguments)


def _decide(store: Store, handler: Handler, request: Request) -> Json:
    with store.writing():
        steps.remember(store, request, result := handler(store, request))
    return result


def _progress(store: Store) -> Json:
    return {"work": work_left(store), "behind": REFRESH_UP_TO.get(store)}


def _place(store: Store, request: Request) -> Json:
    from reader.review.place_by_hand import rescue  # OpenCV and the models would slow the start

    return rescue(store, request)


class Review:
    """The routes. Each is named by its address, less `/api/`. `about` goes to the page as it starts.

    Where people sign in, `flask.g` has `signed_in` and `own_queue_only` before a route is called.
    """

    def __init__(self, service: Service, about: Json) -> None:
        self.service, self.about, self.app = service, about, make_app(STATIC)
        self.app.json.default = Crop.to_json  # type: ignore[attr-defined]
        for name, handler in LOOKING.items():
            self.post(name, partial(service.quick.do, look, handler))
        for name, handler in LOOKING_FAR.items():
            self.post(name, partial(service.slow.do, look, handler))
        for name, handler in DECIDING.items():
            self.post(name, partial(service.quick.do, _decide, handler), changes=True)
        self.post("rescue", partial(service.slow.do, _place), changes=True)
        for route in (self.start, self.status, self.leave, self.next, self.words):
            self.post(route.__name__, route)
        self.app.add_url_rule("/picture/<id>", "picture", self.picture)
        for kind, status in STATUS_OF.items():
            self.app.register_error_handler(kind, partial(self._explain, status))

    def post(self, name: str, route: Callable[[Request], Json], *, changes: bool = False) -> None:
        def view() -> Json:
            signed_in, limited = flask.g.get("signed_in", ""), flask.g.get("own_queue_only", False)
            result = route(
                Request(flask.request.get_json(), self.language(), signed_in, own_queue_only=limited)
            )
            if changes:
                self.service.notice_change()
            return result

        self.app.add_url_rule(f"/api/{name}", name, view, methods=["POST"])

    def language(self) -> Language:
        try:
            return language_of(self.service.folder, flask.request.cookies.get(LANGUAGE_COOKIE, ENGLISH.code))
        except InputError:  # the route `words` has said what is wrong with its file
            return ENGLISH

    def _explain(self, status: int, error: Exception) -> tuple[Json, int]:
        return {"error": self.language().worded(str(error))}, status

    def words(self, request: Request) -> Json:
        language = language_of(self.service.folder, request.text("language", ENGLISH.code))
        return {"code": language.code, "messages": language.messages, "offered": offered(self.service.folder)}

    def start(self, request: Request) -> Json:
        about = {"folder": self.service.folder.resolve().name, "signed_in": request.signed_in}
        return about | {"own_queue_only": request.own_queue_only} | self.about

    def _tab(self, request: Request) -> Tab:
        return self.service.leases.tab(request.signed_in, request.text("tab")[:100])

    def status(self, request: Request) -> Json:
        self._tab(request)
        trouble = "" if request.own_queue_only else request.language.worded(self.service.publisher.trouble)
        return self.service.slow.do(look, _progress) | {"trouble": trouble}

    def leave(self, request: Request) -> Json:
        self._tab(request).holds = None
        return {}

    def next(self, request: Request) -> Json:
        """`skip` passes over the tab's item, and `again` brings the skipped back."""
        tab = self._tab(request)
        if request.flag("skip") and tab.holds:
            tab.skipped.add(tab.holds)
        if request.flag("again"):
            tab.skipped.clear()

        def take(looking: Callable[..., Json]) -> Json:
            found = looking(
                queues.next_item, request, self.service.leases.held_by_others(tab), set(tab.skipped)
            )
            tab.holds = found["item"] and (found["item"]["sheet_page"], found["item"]["field"])
            return found

        if queues.queue_of(request) == SPOT:  # a draw may go through the whole folder
            return take(partial(self.service.slow.do, look))
        # Choosing and holding are one turn of the lane, so no two people get the same value.
        return self.service.quick.do(lambda store: take(partial(look, store)))

    def picture(self, id: str) -> Response:
        return Response(self.service.quick.do(shown_picture, id) or abort(404), mimetype="image/jpeg")
