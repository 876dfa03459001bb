"""Serves an app to this computer alone, until the user stops it."""

import logging
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from wsgiref.types import WSGIApplication

import waitress

from formkit.errors import InputError
from formkit.web.guard import LOOPBACK, Guard

SPOOL_ABOVE = 2**26
"""Waitress puts larger bodies into temporary files, where people's values should not lie."""


def serve(app: WSGIApplication, title: str, *, port: int = 0, open_browser: bool = True) -> None:
    """Print the app's address, and return after Ctrl+C. Port 0 takes any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot use port {port}: another program has it, or it is reserved. "
            "Leave out --port to take a free one."
        ) from error
    guard = Guard(app, listener.getsockname()[1])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        guard, sockets=[listener], ident=None, inbuf_overflow=SPOOL_ABOVE, outbuf_overflow=SPOOL_ABOVE
    )
    with closing(server):
        until_stopped(server.run, title, guard.url, open_browser=open_browser)


def until_stopped(run: Callable[[], None], title: str, url: str, *, open_browser: bool) -> None:
    """Tells the user where the page is, and runs. Ctrl+C ends that quietly, however early it comes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"{title} is at {url}\nKeep this window open. Press Ctrl+C here to stop.", flush=True)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        run()
