"""Starts `formkit serve`: the office's app over TLS, and the host's own page on this computer alone."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from flask import Flask

from formkit.errors import InputError
from formkit.files import Json
from formkit.web.guard import LOOPBACK, Guard
from reader.office.app import Office, with_overview
from reader.office.certificate import Certificate, given_certificate, own_certificate
from reader.office.listener import EVERY_ADDRESS, addresses_of, listen_on, running
from reader.office.people import People, qr_rows
from reader.office.receiving import Sources, get_ready
from reader.review.lanes import Lane
from reader.review.request import Request
from reader.review.service import open_service
from reader.store.database import Store

PORT = 8443
"""Always the same, since a phone keeps its sign-in and its waiting photos for one address."""


class Serving(NamedTuple):
    host_url: str
    """The host's page, on which people are invited."""

    urls: list[str]
    fingerprint: str


def _url(address: str, port: int) -> str:
    return f"https://{f'[{address}]' if ':' in address else address}:{port}/"


@contextmanager
def serving(
    results: Path,
    *,
    forms: Sequence[Path] = (),
    plugins: Sequence[Path] = (),
    host: str | None = None,
    port: int = PORT,
    certificate: Path | None = None,
    key: Path | None = None,
    photos: Path | None = None,
) -> Iterator[Serving]:
    """Serves in the background until the block ends. With `forms`, the results folder may be a new one."""
    host, results = host or EVERY_ADDRESS, results.resolve()
    if key and not certificate:
        raise InputError("A key needs its certificate. Give --certificate too.")
    with ExitStack() as stack:
        outside, inside = (stack.enter_context(listen_on(*place)) for place in ((host, port), (LOOPBACK, 0)))
        port = outside.getsockname()[1]
        tls = given_certificate(certificate, key) if certificate else own_certificate(addresses_of(host))
        Store(results, create=bool(forms)).close()
        people = People(stack.enter_context(open_service(results, plugins, shared=True)))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="formkit-blank-forms-")))
        sources = Sources(tuple(path.resolve() for path in forms), scratch)
        reading = stack.enter_context(closing(Lane(results, plugins, apart=True)))
        warming = threading.Thread(target=_warm, args=[reading, sources])
        warming.start()
        stack.callback(warming.join)
        office = Office(people, reading, sources, photos or results.with_name(f"{results.name}-photos"))
        guard = Guard(host_app(people, host, port, tls), inside.getsockname()[1])
        stack.enter_context(running(office.app, outside, tls))
        stack.enter_context(running(guard, inside))
        yield Serving(guard.url, [_url(address, port) for address in addresses_of(host)], tls.fingerprint)


def _warm(reading: Lane, sources: Sources) -> None:
    with suppress(InputError, OSError):  # the first sender is told what is wrong
        reading.do(get_ready, sources)


def host_app(people: People, host: str, port: int, tls: Certificate) -> Flask:
    """Review with one more screen. No role reaches these routes, since they are not on the network."""
    screens = ["../office/overview.js", "../office/people.js"]
    review = with_overview(people.service, {"screens": screens, "first": "#people"})

    def listed(request: Request) -> Json:
        about = {"fingerprint": tls.fingerprint, "self_made": tls.self_made, "addresses": addresses_of(host)}
        return about | {"people": people.listed()}

    def invite(request: Request) -> Json:
        name, secret = people.invite(request)
        # After the #, the secret reaches no log, and no chat app's preview can use it up.
        links = (f"{_url(address, port)}join#{secret}" for address in addresses_of(host))
        return {"name": name, "links": [{"link": link, "qr": qr_rows(link)} for link in links]}

    review.post("people", listed)
    review.post("invite", invite)
    review.post("put-out", people.put_out)
    return review.app
