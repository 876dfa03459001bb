import json
import socket
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

import pytest

from reader import api
from tests.support.bench import PHONE, Bench, about
from tests.support.browser import Server
from tests.support.office import read_csv, run_formkit


def request(server, path, body=None, **headers):
    """A path that starts with a slash lacks the secret."""
    address = urlsplit(server.url)
    with closing(HTTPConnection(address.netloc)) as connection:
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else address.path + path,
            None if body is None else json.dumps({"operator": "A", "tab": "1", "queue": "check", **body}),
            {"Content-Type": "application/json", **headers},
        )
        response = connection.getresponse()
        return response, response.read()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("served"))
    sheet_page = bench.add(doubtful=[PHONE])
    with Server("review", bench.out) as server:
        yield server, sheet_page


def test_only_its_own_page_gets_an_answer(served):
    server, sheet_page = served
    own = server.url.rsplit("/", 2)[0]
    assert own.startswith("http://127.0.0.1:")
    assert request(server, "api/next", {}, Origin=own)[0].status == 200
    for path, body, headers in [
        ("/", None, {}),
        (f"/picture/{sheet_page}", None, {}),
        ("/wrong-secret/api/next", {}, {}),
        (f"picture/{sheet_page}", None, {"Host": "other.example"}),
        ("api/next", {}, {"Origin": "http://other.example"}),
        ("api/next", {}, {"Origin": "null"}),
    ]:
        response, text = request(server, path, body, **headers)
        assert response.status == 403
        assert urlsplit(server.url).path.encode() not in text


def test_it_serves_no_other_file_and_lets_nothing_be_cached(served):
    server, sheet_page = served
    for path in (
        "static/../app.py",
        "static/..%2Fapp.py",
        "shared/..%2Fguard.py",
        "picture/..",
        "results.sqlite",
    ):
        assert request(server, path)[0].status == 404
    picture, _ = request(server, f"picture/{sheet_page}")
    assert (picture.status, picture.headers["Cache-Control"]) == (200, "no-store")
    assert "default-src 'none'" in request(server, "")[0].headers["Content-Security-Policy"]


def test_killing_the_server_loses_no_confirmed_decision(bench):
    for _ in range(60):
        bench.add(doubtful=[PHONE])
    confirmed, addresses = {}, set()
    for pause in (0.001, 0.004, 0.009):
        with Server("review", bench.out) as server, suppress(OSError, HTTPException):
            addresses.add(urlsplit(server.url).path)
            for count in range(20):
                if count == 5:  # in the midst of the requests that follow
                    killing = threading.Timer(pause, server.process.kill)
                    killing.start()
                item = json.loads(request(server, "api/next", {})[1])["item"]
                number = f"90000000{len(confirmed):02}"
                if "saved" in json.loads(request(server, "api/answer", about(item) | {"text": number})[1]):
                    confirmed[item["sheet"]] = number
            killing.join()
        assert server.process.returncode != 0
        assert "90000000" not in server.output
    assert len(confirmed) >= 15
    assert len(addresses) == 3, "each launch has its own secret"
    with api.Results(bench.out) as results:
        assert {
            sheet.id: sheet.entries[PHONE].value for sheet in results.sheets()
        }.items() >= confirmed.items()
    with Server("review", bench.out):
        pass
    published = {row["sheet"]: row["phone"] for row in read_csv(bench.out / "roster-members.csv")}
    assert published.items() >= confirmed.items()


def test_a_wrong_folder_or_a_taken_port_is_explained(bench, tmp_path):
    wrong = run_formkit("review", tmp_path / "nowhere", "--no-open")
    assert (wrong.returncode, "holds no results" in wrong.stderr) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run_formkit("review", bench.out, "--no-open", "--port", taken.getsockname()[1])
    assert (busy.returncode, "Leave out --port" in busy.stderr) == (2, True)
