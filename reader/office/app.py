"""The review app as the network gets it: behind a sign-in, by role, and with a page for phones."""

import hashlib
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import flask
from flask import Flask, Response, send_from_directory
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from formkit.errors import InputError
from formkit.files import Json, write_bytes
from formkit.web.guard import HEADERS
from reader.office import replies
from reader.office.overview import overview
from reader.office.people import SESSION_SECONDS, People
from reader.office.receiving import Sources, Upload, receive
from reader.office.roles import CLERK, ROUTES, SENDER, VISITOR
from reader.pages.limits import UnreadableError
from reader.pages.reasons import NOT_A_PICTURE, READER_CRASHED
from reader.review.app import Review, look
from reader.review.lanes import Lane, LaneBrokeError
from reader.review.languages import noted
from reader.review.request import NotAllowedError, Request
from reader.review.service import Service

STATIC = Path(__file__).with_name("static")
COOKIE = "__Host-formkit"
MAX_PHOTO_MB = 30
MAX_VISITOR_BYTES = 2000
PHOTOS_AT_ONCE = 8
"""More would take the threads that the clerks need. The phones that are turned away try again."""

PHOTOS, FAILED_SIGN_INS = RateLimitItemPerMinute(120), RateLimitItemPerMinute(10)
"""For each sender, and for each address."""

SUFFIXES = {b"\xff\xd8": ".jpg", b"\x89PNG": ".png", b"%PDF": ".pdf", b"RIFF": ".webp", b"\0\0\0": ".heic"}
TOO_MANY = noted("Too many tries. Wait a minute.")


def with_overview(service: Service, about: Json) -> Review:
    """Review, with what the host and the supervisors have beside it."""
    review = Review(service, about)
    review.app.add_url_rule("/office/<name>", "office", lambda name: send_from_directory(STATIC, name))
    review.post("overview", partial(service.slow.do, look, overview))
    return review


class Office:
    def __init__(self, people: People, reading: Lane, sources: Sources, photos: Path) -> None:
        self.people, self.service = people, people.service
        self.reading, self.sources, self.photos = reading, sources, photos
        self.limiter, self.places = (
            MovingWindowRateLimiter(MemoryStorage()),
            threading.Semaphore(PHOTOS_AT_ONCE),
        )
        self.review = with_overview(self.service, {"screens": ["../office/overview.js"]})
        self.app: Flask = self.review.app
        self.app.view_functions["index"] = self.index
        self.app.add_url_rule("/join", "join-page", _page("join.html"))
        self.app.add_url_rule("/send", "send-page", _page("send.html"))
        self.app.add_url_rule("/api/sign-in", "sign-in", self.sign_in, methods=["POST"])
        self.app.add_url_rule("/api/upload", "upload", self.upload, methods=["POST"])
        self.review.post("sent", partial(self.service.slow.do, look, replies.sent))
        self.app.before_request(self.admit)
        self.app.after_request(_with_headers)
        if unlisted := self.app.view_functions.keys() ^ ROUTES.keys():
            raise LookupError(f"The routes and the table of roles differ in: {', '.join(sorted(unlisted))}")

    def _refusal(self, message: str, status: int) -> tuple[Json, int]:
        return {"error": self.review.language().gettext(message)}, status

    def admit(self) -> tuple[Json, int] | None:
        request = flask.request
        holder = self.people.holder_of(request.cookies.get(COOKIE, ""))
        role = flask.g.role = holder.role if holder else VISITOR
        flask.g.signed_in, flask.g.own_queue_only = holder.name if holder else "", role == CLERK
        if not holder:
            request.max_content_length = MAX_VISITOR_BYTES
        if request.headers.get("Origin", own := f"https://{request.host}") != own:
            raise NotAllowedError("Your role does not allow that.")
        if request.endpoint is None or role in ROUTES[request.endpoint]:  # with none, Flask says "not found"
            return None
        if holder:
            raise NotAllowedError("Your role does not allow that.")
        return self._refusal(noted("You are not signed in. Ask for a new invitation."), 401)

    def index(self) -> Response:
        page = {VISITOR: "join.html", SENDER: "send.html"}.get(flask.g.role)
        return _page(page)() if page else self.app.send_static_file("index.html")

    def sign_in(self) -> Response | tuple[Json, int]:
        address = flask.request.remote_addr or ""
        if not self.limiter.test(FAILED_SIGN_INS, address):
            return self._refusal(TOO_MANY, 429)
        if (session := self.people.sign_in(Request(flask.request.get_json()).text("invitation"))) is None:
            self.limiter.hit(FAILED_SIGN_INS, address)
            return self._refusal(
                noted("This invitation has been used, or has ended. Ask for a new one."), 401
            )
        response = flask.jsonify({})
        response.set_cookie(COOKIE, session, SESSION_SECONDS, secure=True, httponly=True, samesite="Lax")
        return response

    def upload(self) -> Json | tuple[Json, int]:
        """The body is the file. The phone keeps it until this answers 200, so an error loses nothing."""
        request, sender = flask.request, flask.g.signed_in
        request.max_content_length = MAX_PHOTO_MB * 2**20
        if (request.content_length or 0) > request.max_content_length:
            return self._refusal(noted("The file is too large. Take the photo at a lower resolution."), 413)
        if not self.limiter.hit(PHOTOS, sender) or not self.places.acquire(blocking=False):
            return self._refusal(TOO_MANY, 429)
        try:
            if len(content := request.get_data(cache=False)) != request.content_length:
                raise InputError("formkit could not finish this. Try again.")
            ids = (request.args.get(name, "")[:64] for name in ("id", "replaces"))
            return {"pages": self._read(content, sender, *ids)}
        finally:
            self.places.release()

    def _read(self, content: bytes, sender: str, id: str, replaces: str) -> list[Json]:
        language = self.review.language()
        if not (
            suffix := next((each for start, each in SUFFIXES.items() if content.startswith(start)), None)
        ):
            return [replies.refusal(id, NOT_A_PICTURE, language)]
        file = self.photos / (hashlib.sha256(content).hexdigest()[:16] + suffix)
        if new := not file.exists():
            self.photos.mkdir(parents=True, exist_ok=True)
            write_bytes(file, content)
        try:
            pages = self.reading.do(receive, self.sources, Upload(file, sender, id, replaces))
        except (UnreadableError, LaneBrokeError) as error:  # sending the same again would end the same way
            if new:
                file.unlink(missing_ok=True)  # no page names it, so no purge would
            return [
                replies.refusal(id, READER_CRASHED if isinstance(error, InputError) else str(error), language)
            ]
        self.service.notice_change()
        return self.service.quick.do(replies.replies_to, pages, sender, id, language)


def _page(name: str) -> Callable[[], Response]:
    return lambda: send_from_directory(STATIC, name)


def _with_headers(response: Response) -> Response:
    kept = flask.request.endpoint == "font"
    response.headers.update({k: v for k, v in HEADERS.items() if not (kept and k == "Cache-Control")})
    return response
