import threading
from contextlib import contextmanager

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

from formkit.web.guard import LOOPBACK, Guard
from reader.review.app import review_app
from tests.review.keyboard import Keyboard
from tests.support import browser


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as opened:
        yield opened


@pytest.fixture
def reviewing(chromium):
    """A person at the review of a folder. It is served from this process, which saves starting one."""

    @contextmanager
    def start(folder, size=browser.LAPTOP):
        with review_app(folder) as app:
            server = make_server(LOOPBACK, 0, app, threaded=True, request_handler=Quiet)
            server.app = guard = Guard(app, server.port)
            threading.Thread(target=server.serve_forever, args=[0.05]).start()
            try:
                with browser.tab(chromium, guard.url, size) as page:
                    yield Keyboard(page, "First")
            finally:
                server.shutdown()

    return start
