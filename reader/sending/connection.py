"""Talks to one server: over TLS, patiently, and without ever taking the secret anywhere else."""

from contextlib import suppress
from importlib.metadata import version
from ipaddress import ip_address
from time import sleep
from typing import Any, Self
from urllib.parse import urlsplit
from xml.etree import ElementTree

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from formkit.errors import InputError

PAUSES = (1.0, 3.0, 10.0, 30.0, 60.0)
"""Seconds before each further try. Together they outlast a phone's hotspot that drops and comes back."""

LONGEST_PAUSE = 600
"""Seconds. A server that asks for more is better tried again by a person."""

BUSY = frozenset({423, 429, 503})
"""The server did nothing with the request."""

CUT_OFF = frozenset({408, 502, 504})
"""Something between here and the server gave up, so it may have been carried out."""

LONGEST_MESSAGE = 400


class StoppedError(Exception):
    """The server cannot be reached, or takes nothing more for now."""


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def checked_address(url: str) -> str:
    """Without a query, a fragment or a final slash, so that one server has one address."""
    try:
        parts = urlsplit(text if "://" in (text := url.strip()) else f"https://{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or any(map(str.isspace, host)):
        raise InputError(
            "That is not a server's address. Copy it from your browser: it starts with https://."
        )
    if "@" in parts.netloc:
        raise InputError("The address holds a user name or a password. Take them out; you will be asked.")
    if parts.scheme == "http" and not is_loopback(host):
        raise InputError(f"With http://, anyone on the way could read the data. Use https://{host}.")
    netloc = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" and port else "")
    return f"{parts.scheme}://{netloc}{parts.path.rstrip('/')}"


class Connection:
    """Use it in a `with` block."""

    def __init__(self, address: str, secret: str, timeout: float) -> None:
        self.address, self._timeout, self._secrets = address, timeout, [secret]
        self._session, self._authorization = requests.Session(), ""
        self._session.headers["User-Agent"] = f"formkit/{version('formkit')}"
        self._session.auth = self._sign  # which also keeps a .netrc file out of it
        # A proxy would see plain HTTP, and loopback needs none.
        self._session.trust_env = not is_loopback(urlsplit(address).hostname or "")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def authorize(self, scheme: str, credential: str) -> None:
        if not (credential.isascii() and credential.isprintable()) or " " in credential:
            raise InputError("The token holds a space or a letter that no token has. Copy it again.")
        self._authorization = f"{scheme} {credential}"
        self._secrets.append(credential)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._authorization:
            request.headers["Authorization"] = self._authorization
        return request

    def call(
        self, method: str, path: str, *, at: str = "", repeatable: bool = True, **given: Any
    ) -> requests.Response:
        """`at` is another checked address. What is not `repeatable` is never sent on a guess."""
        address = at or self.address
        for pause in (*PAUSES, None):
            try:
                response = self._session.request(
                    method, address + path, timeout=self._timeout, allow_redirects=False, **given
                )
            except requests.exceptions.SSLError as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise InputError(
                        f"{address} cannot prove that it is that server. Check the address and this "
                        "computer's date, and log in to the Wi-Fi if it asks for that."
                    ) from None
                trouble, asked, untouched = "The connection broke", 0.0, False
            except requests.RequestException:
                trouble, asked, untouched = "There is no answer", 0.0, False
            else:
                if (status := response.status_code) not in BUSY | CUT_OFF:
                    return self._checked(response, address)
                trouble, asked, untouched = (
                    f"The server is busy ({status})",
                    _pause_asked(response),
                    status in BUSY,
                )
            if pause is None or asked > LONGEST_PAUSE or not (repeatable or untouched):
                break
            sleep(max(pause, asked))
        when = f"in {asked / 60:.0f} minutes" if asked > LONGEST_PAUSE else "later"
        raise StoppedError(
            f"{trouble} at {address}. Check the address and the internet, and send again {when}."
        )

    def _checked(self, response: requests.Response, address: str) -> requests.Response:
        if 300 <= response.status_code < 400:
            target = self.harmless(response.headers.get("Location", "").partition("?")[0])
            raise InputError(
                f"{address} points to {target or 'another place'}, where formkit does not follow with your "
                "login. If the server has moved, give its new address. If that is a login page, check yours."
            )
        if response.status_code == 401:
            raise InputError(
                f"{address} did not accept the login, or it may not do this. Check it, and try again."
            )
        return response

    def json(self, method: str, path: str, doing: str, **given: Any) -> Any:
        """For a call that nothing can go on without."""
        return self.parsed(self.call(method, path, **given), doing)

    def parsed(self, response: requests.Response, doing: str) -> Any:
        if not response.ok:
            raise InputError(f"{self.address} refused {doing}: {self.message(response)}")
        try:
            return response.json()
        except ValueError:
            raise self.stranger() from None

    def stranger(self) -> InputError:
        return InputError(
            f"{self.address} does not answer as that kind of server does. Check the address, and log in "
            "to the Wi-Fi if it asks for that."
        )

    def message(self, response: requests.Response) -> str:
        """The server's own words, from JSON or from an OpenRosa answer."""
        words = openrosa_message(response)
        with suppress(ValueError, AttributeError):
            body = response.json()
            words = " ".join(
                str(body[key]) for key in ("message", "detail", "details", "error") if body.get(key)
            )
        return f"{self.harmless(words or response.reason or '')} ({response.status_code})"

    def harmless(self, text: str) -> str:
        """A server's words, short and without any secret that they repeat."""
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "•••")
        return " ".join(text.split())[:LONGEST_MESSAGE]


def _pause_asked(response: requests.Response) -> float:
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def openrosa_message(response: requests.Response) -> str | None:
    """None if it is no OpenRosa answer, as a Wi-Fi's login page is not."""
    with suppress(ElementTree.ParseError):
        if (root := ElementTree.fromstring(response.content)).tag.endswith("OpenRosaResponse"):
            return root.findtext("{*}message") or ""
    return None
