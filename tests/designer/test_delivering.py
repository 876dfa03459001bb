"""Indicators, sending and sharing, in a browser and against stand-in servers on this computer."""

import json
import socket
from urllib.parse import urlsplit

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.support import desk
from tests.support.clinic import CLINIC, METADATA, TYPED_IN, session
from tests.support.servers import SECRET, USER, Central, Dhis2


@pytest.fixture
def person(opening):
    """At the results of a form that got its indicators only after it was printed and read."""
    person = opening(**CLINIC)
    printed = {key: value for key, value in CLINIC.items() if key != "indicators"}
    results = desk.Desk(person.path.with_name(f"{person.path.stem}-files"), printed)
    results.add(session(("f", 9, 110, 5), ("f", 30, 140, 1)))
    results.add(session(("m", 9, 100, 2), visit="2026-03-02"), doubtful=["children[1].muac"])
    person.go("Read scans")
    return person


def plan(person, server, url, user):
    person.control("Send to").select_option(label=server)
    person.control("Address of the server").fill(url)
    person.control("User name or e-mail").fill(user)
    person.press("Show what would go")


def test_indicators_count_the_sheets_that_are_read_already(person):
    book = load_workbook(person.download("Indicators"))
    assert any("SAM cases" in row for sheet in book for row in sheet.values)


def test_results_go_to_central_after_a_dry_run_and_the_password_is_not_kept(person):
    with Central() as server:
        person.press("Send to a server")
        plan(person, "ODK Central", server.url, USER)
        person.sees("Under “Project number”, give")
        person.type_in("Project number", "1\n")
        person.sees("This would go to")
        person.type_in("Project number", "1")
        expect(person.button("Send it")).to_have_count(0)
        person.press("Show what would go")
        person.sees("This would go to")
        assert server.requests == []
        person.type_in("Password", f"{SECRET}\n\n")
        person.sees("The server took all")
        assert len(server.records) == 1, "the sheet with a doubt waits"
    person.page.reload()
    person.press("Send to a server")
    expect(person.control("Address of the server")).to_have_value(server.url)
    person.press("Show what would go")
    person.sees("There is nothing new")
    kept = [path for path in person.path.parent.rglob("*") if path.is_file()]
    assert not [path for path in kept if SECRET.encode() in path.read_bytes()]


def test_a_mapping_is_made_filled_in_and_used_for_dhis2(person, tmp_path):
    (metadata := tmp_path / "metadata.json").write_text(json.dumps(METADATA))
    with Dhis2() as server:
        person.press("Send to a server")
        plan(person, "DHIS2", f"{server.url}/dhis", USER)
        person.sees("Press “Make the mapping” first")
        with person.page.expect_download() as started:
            person.choose("Make the mapping", metadata)
        started.value.save_as(mapping := tmp_path / "mapping.xlsx")
        book = load_workbook(mapping)
        for _, _, name, value, dhis2, _ in book.active.iter_rows():
            dhis2.value = TYPED_IN.get(value.value or name.value, dhis2.value)
        book.save(mapping)
        person.choose("Choose the filled-in one", mapping)
        person.sees("is now the mapping")
        person.press("Show what would go")
        person.type_in("Password, or token", f"{SECRET}\n")
        person.sees("The server took all")
        assert server.values["202602 Gaya SAMcases OnlyFemale"] == "1"


def test_others_can_join_until_sharing_is_stopped(opening):
    person = opening([{"type": "checkbox", "name": "seen"}])
    person.go("Print")
    person.download("Download the PDF")
    person.go("Read scans")
    person.press("Let others join")
    person.page.get_by_role("dialog").get_by_text("More").click()
    person.type_in("Address of this computer", "127.0.0.1")
    person.type_in("Port", "0\n")
    person.sees("Others can join")
    person.page.reload()
    url = person.page.get_by_role("link", name="Invite people").get_attribute("href")
    with person.page.context.new_page() as review:
        review.goto(
            f"{person.page.url.partition('#')[0].partition('?')[0]}results/{person.path.name}/review/"
        )
        assert urlsplit(review.url).port == urlsplit(url).port
        expect(review.get_by_label("Your name")).to_be_visible()
    person.press("Stop sharing")
    person.sees("Work with others")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(url).port))
