"""Runs an app on uvicorn, where a phone that drops off the Wi-Fi in mid-handshake holds up no one."""

import asyncio
import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any
from wsgiref.types import WSGIApplication

import psutil
import uvicorn
from a2wsgi import WSGIMiddleware

from formkit.errors import InputError
from formkit.web.guard import LOOPBACK
from reader.office.certificate import Certificate

EVERY_ADDRESS = "0.0.0.0"
THREADS = 48
SILENT_SECONDS = 30
"""A request whose body stops coming for this long is dropped, and frees its thread."""

IDLE_SECONDS = 120
"""A connection stays open this long, since a new one costs a clerk a handshake."""

MAX_CONNECTIONS = 500


def addresses_of(host: str) -> list[str]:
    """Those by which others may reach this computer, the likeliest first. Nothing is sent to find them."""
    if host not in (EVERY_ADDRESS, "::"):
        return [host]
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ip_address(each.address)
        for name, own in psutil.net_if_addrs().items()
        for each in own
        if name in up and each.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: not address.startswith("192.168.")) or [LOOPBACK]


def listen_on(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"Cannot use port {port}: another program has it, perhaps another formkit. "
                "Stop that, or give another with --port."
            ) from error
        raise InputError(f"{host} is not an address of this computer. Leave out --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer waits 40 ms
    return listener


def _with_patience(app: WSGIApplication) -> Any:
    inner = WSGIMiddleware(app, workers=THREADS)  # type: ignore[arg-type]

    async def outer(scope: Any, receive: Any, send: Any) -> None:
        async def received() -> Any:
            try:
                return await asyncio.wait_for(receive(), SILENT_SECONDS)
            except TimeoutError:
                return {"type": "http.disconnect"}

        await inner(scope, received, send)

    return outer


@contextmanager
def running(app: WSGIApplication, listener: socket.socket, tls: Certificate | None = None) -> Iterator[None]:
    config = uvicorn.Config(
        _with_patience(app), interface="asgi3", http="h11", ws="none", loop="asyncio", lifespan="off",
        ssl_certfile=tls and tls.file, ssl_keyfile=tls and tls.key,
        proxy_headers=False, server_header=False, access_log=False, log_config=None, log_level="error",
        limit_concurrency=MAX_CONNECTIONS, timeout_keep_alive=IDLE_SECONDS, timeout_graceful_shutdown=5,
    )  # fmt: skip
    config.load()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        yield
    finally:
        # Browsers keep idle connections open. A request in flight is finished or was never confirmed.
        server.should_exit = server.force_exit = True
        thread.join()
