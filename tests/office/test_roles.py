import base64
import json
import re
import time
from contextlib import closing
from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image

from reader.office import app as office_app
from reader.office.certificate import Certificate
from reader.office.people import INVITATION_SECONDS, SESSION_SECONDS, People
from reader.office.receiving import Sources
from reader.office.serving import host_app
from reader.review.crops import COVER
from reader.review.lanes import Lane
from reader.review.service import open_service
from reader.store import passes
from tests.support.bench import FILLED, PHONE, SECOND, Person, about

PUBLIC = {"index", "static", "shared", "font", "office", "words", "join-page", "sign-in"}
REACH = {
    "visitor": PUBLIC,
    "sender": PUBLIC | {"send-page", "sent", "upload"},
    "clerk": PUBLIC | {"start", "status", "leave", "next", "answer", "complete", "shape", "undo"},
}
"""Written out a second time, so that widening a role takes two edits. A supervisor has every route."""


@pytest.fixture
def served(bench, tmp_path):
    with open_service(bench.out, ()) as service, closing(Lane(bench.out)) as reading:
        people = People(service)
        app = office_app.Office(people, reading, Sources((), tmp_path), tmp_path / "photos").app
        host = Person(host_app(people, "127.0.0.1", 8443, Certificate(tmp_path, None, "", True)), "Host")

        def invite(name, role):
            return host("invite", name=name, role=role)["links"][0]["link"].partition("#")[2]

        def joined(name, role):
            person = Person(app, "Someone else")
            if role != "visitor":
                person("sign-in", invitation=invite(name, role))
            return person

        yield SimpleNamespace(app=app, host=host, invite=invite, joined=joined)


@pytest.mark.parametrize("role", ["visitor", "sender", "clerk", "supervisor"])
def test_every_route_against_every_role(served, role):
    person, reached = served.joined("A", role), set()
    for rule in served.app.url_map.iter_rules():
        method = "POST" if "POST" in rule.methods else "GET"
        status = person.client.open(re.sub("<.*?>", "x", rule.rule), method=method, json={}).status_code
        assert status < 500, rule
        if status != (401 if role == "visitor" else 403):
            reached.add(rule.endpoint)
    assert reached == REACH.get(role, set(served.app.view_functions))
    assert {person.post(name).status_code for name in ("invite", "put-out", "people")} == {404}


def test_a_route_without_a_role_stops_the_start(served, monkeypatch, tmp_path):
    monkeypatch.delitem(office_app.ROUTES, "search")
    with pytest.raises(LookupError, match="search"):
        office_app.Office(served.app.view_functions["index"].__self__.people, None, None, tmp_path)


def test_used_replaced_revoked_and_expired_invitations_are_refused(served, monkeypatch):
    used, replaced, revoked, expired = (served.invite(name, "clerk") for name in "ABCD")
    served.joined("", "visitor")("sign-in", invitation=used)
    served.invite("b", "clerk")
    served.host("put-out", name="C")

    def status(secret):
        return served.joined("", "visitor").post("sign-in", invitation=secret).status_code

    assert [status(secret) for secret in (used, replaced, revoked, "")] == [401] * 4
    monkeypatch.setattr(passes, "time", SimpleNamespace(time=lambda: time.time() + INVITATION_SECONDS))
    assert status(expired) == 401


def test_a_session_ends_when_its_holder_is_put_out_or_it_expires(served, bench, monkeypatch):
    bench.add(doubtful=[PHONE])
    a, b = served.joined("A", "clerk"), served.joined("B", "clerk")
    item = a.next()
    assert b.next() is None
    assert [(p["name"], p["here"]) for p in served.host("people")["people"]] == [("A", True), ("B", True)]
    served.host("put-out", name="A")
    assert a.post("answer", queue="check", **about(item), text="9000000001").status_code == 401
    assert b.next()["field"] == PHONE
    monkeypatch.setattr(passes, "time", SimpleNamespace(time=lambda: time.time() + SESSION_SECONDS))
    assert b.post("status").status_code == 401


def test_the_folder_holds_no_secret(served, bench):
    secret, person = served.invite("B", "clerk"), served.joined("A", "clerk")
    stored = b"".join(file.read_bytes() for file in bench.out.glob("results.sqlite*"))
    assert secret.encode() not in stored
    assert person.client.get_cookie(office_app.COOKIE).value.encode() not in stored


def test_sign_ins_and_photos_have_limits(served):
    visitor, secret = served.joined("", "visitor"), served.invite("B", "clerk")
    sender = served.joined("A", "sender")
    assert visitor.post("sign-in", invitation="x" * 3000).status_code == 413
    assert [visitor.post("sign-in", invitation="old").status_code for _ in range(11)][-2:] == [401, 429]
    assert visitor.post("sign-in", invitation=secret).status_code == 429
    assert sender.client.post("/api/upload", data=bytes(30 * 2**20 + 1)).status_code == 413
    assert [sender.client.post("/api/upload", data=b"a note").status_code for _ in range(121)][-2:] == [
        200,
        429,
    ]


def test_another_site_cannot_act_in_a_persons_name(served):
    client = served.joined("A", "supervisor").client
    statuses = [
        client.post("/api/search", json={}, headers={"Origin": origin}).status_code
        for origin in ("https://localhost", "https://other.example", "null")
    ]
    assert statuses == [200, 403, 403]


def test_decisions_carry_the_invited_name_so_one_person_cannot_type_twice(served, bench):
    sheet_page = bench.add()
    served.host("choose-double", columns=["roster-members.phone"])
    served.joined("Asha", "clerk").settle("double", "9876543210")
    assert served.joined("ASHA", "clerk").next("double") is None, "nor on a second device"
    assert [record["operator"] for record in served.host("sheet", sheet_page=sheet_page)["history"]] == [
        "Asha"
    ]


def test_a_clerk_gets_nothing_beyond_the_value_in_their_queue(served, bench):
    consent = "members[1].consent"
    sheet_page = bench.add(FILLED | {SECOND: "9123456780"}, doubtful=[consent], name="Sita Devi.pdf")
    clerk, other = served.joined("A", "clerk"), {"sheet_page": sheet_page, "field": SECOND}
    item = clerk.next(prefer=other)
    assert (item["field"], item["context"]) == (consent, None)
    assert not re.search("Sita|9876543210|9123456780", json.dumps(item))
    crop = Image.open(BytesIO(base64.b64decode(item["pictures"][0]["jpeg"])))
    assert crop.width < 80, "of a picture 210 wide"
    assert crop.getextrema()[0] <= COVER + 1, "the phone number beside it is covered"
    version = served.host("value", **other)["version"]
    assert clerk.post("answer", queue="check", **other, version=version, text="").status_code == 409
    assert clerk.post("complete", queue="check", **other, text="").status_code == 409
    assert {clerk.post("next", queue=queue, prefer=other).status_code for queue in ("spot", "void")} == {403}


def test_the_supervisor_sees_work_pace_and_errors(served, bench):
    for _ in range(3):
        bench.add(doubtful=[PHONE])
    clerk, supervisor = served.joined("A", "clerk"), served.joined("S", "supervisor")
    for _ in range(2):
        clerk.settle("check", "9000000001")
    supervisor.settle("spot", "9876543210", of="A")
    view = supervisor("overview")
    assert (view["pages"], view["work"]["check"], view["work"]["settle"]) == (3, 1, 1)
    assert view["clerks"][0].items() >= {"name": "A", "lately": 2, "checked": 1, "wrong": 1}.items()
