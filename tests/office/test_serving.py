"""The real command, over TLS on the loopback address."""

import json
import re
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import cv2
import psutil
import pytest
from playwright.sync_api import Expect

from formkit.checker import parse_spec
from formkit.errors import InputError
from formkit.printing.build import build
from reader.office.serving import serving
from tests.review.keyboard import Keyboard
from tests.support import browser
from tests.support.bench import TWO_PAGES
from tests.support.network import Caller, as_host, invitation
from tests.support.office import Office, read_csv, run_formkit

VALUES = {"house": "123456", "clinic": "654321"}
expect = Expect()
expect.set_options(timeout=120_000)  # reading takes long on a busy computer


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels)[1].tobytes()


def serve(office, *options, port=0):
    server = browser.Server("serve", office.out, "--host", "127.0.0.1", "--port", port, *options)
    server.outside = re.search(r"https://\S+", server.output)[0]
    server.fingerprint = re.search(r"fingerprint (.*)", server.output)[1]
    return server


def listening(server):
    sockets = psutil.Process(server.process.pid).net_connections("inet")
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    """A served folder that has no sheet yet, and both pages of the first of four copies."""
    office = Office(tmp_path_factory.mktemp("day"), TWO_PAGES, copies=4)
    office.pages = [paper.pixels for paper in office.fill(VALUES)]
    with serve(office, "--form", office.form.pdf.parent) as office.server:
        yield office


def test_a_phone_learns_what_to_do_and_its_photos_wait_for_the_connection(day):
    front, back = day.pages
    link = invitation(day.server.url, "Sita", "sender")

    def photo(pixels):
        return {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": jpeg(pixels)}

    with (
        browser.chromium() as chromium,
        browser.tab(chromium, day.server.outside, browser.PHONE, ignore_https_errors=True) as page,
    ):
        page.context.set_default_timeout(120_000)
        newest, camera = page.locator(".reply").first, page.locator(".foot [capture]")
        page.goto(link)
        page.get_by_role("button", name="Join").click()
        camera.set_input_files(photo(cv2.GaussianBlur(front, (0, 0), 14)))
        expect(newest).to_contain_text("Not read")
        (sender,) = as_host(day.server.url, "overview")["senders"]
        assert (sender["name"], len(sender["again"])) == ("Sita", 1)

        newest.locator("input").set_input_files(photo(front))
        expect(newest).to_contain_text(re.compile("Copy 1, page 1: read.*Page 2 is missing"))
        assert page.locator(".reply").count() == 1

        page.route("**/api/upload*", lambda route: (route.fetch(), route.abort()))  # the answer is lost
        camera.set_input_files(photo(back))
        expect(page.get_by_role("status")).to_contain_text("Photos waiting: 1")
        page.unroute_all(behavior="wait")
        page.reload()
        expect(newest).to_have_text("Copy 1, page 2: read")
        expect(page.get_by_role("status")).to_be_hidden()

        camera.set_input_files(photo(back))
        expect(newest).to_contain_text("You sent this already")
        assert page.evaluate("document.documentElement.scrollWidth") <= browser.PHONE["width"]

        with browser.tab(chromium, day.server.url) as host_page:
            host = Keyboard(host_page, "Host")
            assert day.server.fingerprint in host.text
            host_page.get_by_role("button", name="Put out").click()
            expect(host_page.locator("body")).to_contain_text("No one is invited yet")
        page.reload()
        expect(page.locator("main")).to_contain_text("You are not signed in")
    view = as_host(day.server.url, "overview")
    (sender,) = view["senders"]
    assert (view["sheets"], sender["pages"], sender["again"]) == (1, 3, [])
    assert [each["copies"] for each in sender["out"]] == ["2–4"]


def test_a_kill_loses_nothing_and_no_one_signs_in_again(day):
    server = day.server
    caller = Caller(server.outside, server.fingerprint)
    assert caller.sign_in(invitation(server.url, "Ravi", "sender")) == 200
    assert listening(server) == {"127.0.0.1"}
    front, back = (jpeg(paper.pixels) for paper in day.fill({"house": "777777", "clinic": "111111"}, copy=2))
    first = caller.upload(front, "1")
    assert "not a picture" in caller.upload(b"PK\3\4 an archive", "2")[0]["lines"][0]
    with socket.create_connection(
        ("127.0.0.1", port := urlsplit(server.outside).port)
    ):  # a phone fell silent
        assert len(Caller(server.outside, server.fingerprint, caller.cookie)("sent")["pages"]) == 1
    caller.connection.request("POST", "/api/upload?id=3", back, {"Cookie": caller.cookie})
    server.stop(kill=True)
    with suppress(OSError):
        caller.connection.close()
    with serve(day, port=port) as again:  # the folder now knows the form
        caller = Caller(again.outside, server.fingerprint, caller.cookie)
        assert caller.upload(front, "1")[0]["title"] == first[0]["title"] == "Copy 3, page 1: read"
        assert caller.upload(back, "3")[0]["lines"] == []
    assert again.process.returncode == 0
    assert [row["clinic"] for row in read_csv(day.out / "survey.csv") if row["house"] == "777777"] == [
        "111111"
    ]
    assert "Ravi" not in (day.out / "report.html").read_text("utf-8")


@pytest.mark.parametrize("command", ["review", "design"])
def test_review_and_design_listen_on_this_computer_alone(bench, command):
    with browser.Server(command, bench.out) as server:
        assert listening(server) == {"127.0.0.1"}


def test_a_taken_port_and_a_wrong_certificate_are_explained(bench):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serving(bench.out, host="127.0.0.1", port=taken.getsockname()[1]).__enter__()
    with pytest.raises(InputError, match="PEM"):
        serving(bench.out, host="127.0.0.1", port=0, certificate=bench.form.pdf).__enter__()


def test_a_designers_folder_is_served_with_its_printed_forms(tmp_path):
    for name in ("survey", "other"):
        (tmp_path / f"{name}.json").write_text(json.dumps(TWO_PAGES | {"id": name}))
    build(parse_spec(TWO_PAGES), tmp_path / "survey-files" / "printed")
    with browser.Server("serve", tmp_path, "--host", "127.0.0.1", "--port", 0) as server:
        assert as_host(server.url, "overview")["pages"] == 0
    assert (tmp_path / "survey-files" / "results" / "results.sqlite").exists()
    (tmp_path / "other-files" / "printed").mkdir(parents=True)
    assert "several forms" in run_formkit("serve", tmp_path, "--host", "127.0.0.1", "--port", 0).stderr
