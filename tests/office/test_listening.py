import socket
from types import SimpleNamespace

import psutil

from reader.office.certificate import given_certificate, own_certificate
from reader.office.listener import EVERY_ADDRESS, addresses_of, listen_on, running
from tests.support.network import Caller


def test_links_name_the_addresses_that_another_device_can_reach(monkeypatch):
    own = {
        "lo": "127.0.0.1",
        "vpn": "10.8.0.2",
        "cable": "169.254.3.4",
        "off": "10.0.0.9",
        "hot": "192.168.137.1",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in own.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "off") for n in own})
    assert addresses_of(EVERY_ADDRESS) == ["192.168.137.1", "10.8.0.2"]


def test_a_given_certificate_is_the_one_that_browsers_see(tmp_path):
    certificate, _, key = (
        own_certificate(["127.0.0.1"]).file.read_text().partition("-----END CERTIFICATE-----\n")
    )
    (tmp_path / "office.crt").write_text(f"{certificate}-----END CERTIFICATE-----\n")
    (tmp_path / "office.key").write_text(key)
    tls = given_certificate(tmp_path / "office.crt", tmp_path / "office.key")

    def app(environ, start_response):
        start_response("200 OK", [("Content-Type", "text/plain")])
        return [environ["wsgi.url_scheme"].encode()]

    with listen_on("127.0.0.1", 0) as listener, running(app, listener, tls):
        caller = Caller(f"https://127.0.0.1:{listener.getsockname()[1]}/", tls.fingerprint)
        assert caller.request("GET", "/") == (200, b"https")
