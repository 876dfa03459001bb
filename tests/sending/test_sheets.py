import json
import multiprocessing
import os
import signal
import threading
from copy import deepcopy
from random import Random

import cv2
import numpy as np
import pytest
from flask import abort, make_response, redirect

from formkit.errors import InputError
from reader import api
from reader.sending.kobo import is_beside
from tests.support.desk import ASHA, BINA, CHAND, DEVI, ROSTER, Desk, roster
from tests.support.office import run_formkit
from tests.support.servers import SECRET, USER, Central, Kobo, StandIn, cut_connection, openrosa, refuse
from tests.support.xlsforms import save


@pytest.fixture(params=[Central, Kobo])
def server(request):
    with request.param() as running:
        yield running


@pytest.fixture
def central():
    with Central() as running:
        yield running


def options_for(server, **more):
    own = {"to": "central", "user": USER, "project": 1} if isinstance(server, Central) else {"to": "kobo"}
    return api.SendOptions(**{"url": server.url, **own, **more})


def send(desk, server, secret=SECRET, **more):
    with api.Results(desk.out) as results:
        return results.send(options_for(server, **more), secret)


def phones(server):
    return [record.text("members/phone")[-10:] for record in server.records]


def page(seed):
    noise = np.random.default_rng(seed).integers(0, 255, (70, 50), np.uint8)
    return cv2.imencode(".jpg", cv2.resize(noise, (827, 1169)))[1].tobytes()


def test_only_what_is_new_or_corrected_goes_in_order_and_with_its_pictures(desk, server):
    first = desk.add(roster(ASHA), picture=page(1))
    held = desk.add(roster(BINA), doubtful=["members[1].phone"])
    desk.add(roster(CHAND))
    assert send(desk, server).counts["new sheets sent"] == 2
    assert phones(server) == [ASHA, CHAND]
    assert server.records[0].pictures[server.records[0].text("members/name_picture")].startswith(b"\xff\xd8")

    server.requests.clear()
    assert (send(desk, server).complete, server.requests) == (True, [])
    desk.correct(first, "members[1].phone", DEVI)
    desk.correct(held, "members[1].phone", BINA)
    assert send(desk, server).counts["corrections sent"] == 1
    assert phones(server) == [DEVI, CHAND, BINA]
    assert [len(record.versions) for record in server.records] == [2, 1, 1]


def test_a_correction_arrives_after_the_pictures_are_purged_and_a_purge_wipes_nothing(desk, server):
    first, second = desk.add(roster(ASHA), picture=page(1)), desk.add(roster(BINA, CHAND))
    send(desk, server)
    desk.purge(pictures=True)
    desk.purge(person=[BINA])
    desk.correct(first, "members[1].phone", DEVI)
    desk.correct(second, "met", "2026-02-12")
    assert send(desk, server).complete
    assert phones(server) == [DEVI, BINA]
    assert list(server.records[0].pictures) == ["members.1.name.jpg"]


def test_what_was_purged_before_it_went_never_goes(desk, server):
    desk.add(roster(ASHA, BINA))
    desk.purge(person=[ASHA])
    send(desk, server)
    assert phones(server) == [BINA]
    assert ASHA.encode() not in server.records[0].versions[0]


def test_it_backs_off_and_outlasts_a_hang_and_a_cut_after_acceptance(desk, server, pauses):
    for phone in (ASHA, BINA, CHAND):
        desk.add(roster(phone))
    server.before = [lambda: refuse(429, "Slow down.", {"Retry-After": "42"}), lambda: refuse(503, "Busy.")]
    hung = threading.Event()
    server.after = [cut_connection, None, lambda: hung.wait(60)]
    assert send(desk, server, timeout=3).complete
    hung.set()
    assert pauses[:2] == [42, 3] and len(pauses) >= 4
    assert phones(server) == [ASHA, BINA, CHAND]
    assert {len(record.versions) for record in server.records} == {1}


def test_a_sheet_that_arrived_unconfirmed_and_was_then_corrected_is_there_once(desk, server):
    sheet = desk.add(roster(ASHA))
    for phone in (BINA, CHAND):
        server.after = [cut_connection] * 6
        assert "no answer" in send(desk, server).stopped
        desk.correct(sheet, "members[1].phone", phone)
    assert send(desk, server).complete
    assert phones(server) == [CHAND]


def test_after_twenty_kills_the_server_holds_each_sheet_once_as_last_corrected(tmp_path, server):
    desk, random = Desk(tmp_path, copies=30), Random(3)
    truth = {desk.add(roster(ASHA, block=f"B{number}")): [f"B{number}", ASHA] for number in range(30)}
    context = multiprocessing.get_context("fork")  # a fresh interpreter for each would take a minute
    for _ in range(20):
        process = context.Process(target=send, args=(desk, server))

        def kill(process=process, arrives=random.random() < 0.6):  # noqa: B008
            os.kill(process.pid, signal.SIGKILL)
            return arrives or abort(500)

        passing = [None] * random.randrange(3)
        server.before, server.after = (
            ([*passing, kill], []) if random.random() < 0.5 else ([], [*passing, kill])
        )
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        with api.Results(desk.out) as results:
            for sheet in random.sample(
                list(truth)[: len(server.records) + 1], min(2, len(server.records) + 1)
            ):
                truth[sheet][1] = phone = random.choice([ASHA, BINA, CHAND, DEVI])
                results.correct(sheet, "members[1].phone", phone, operator="test", insist=True)
    assert send(desk, server).complete
    found = [
        [record.text("block"), phone] for record, phone in zip(server.records, phones(server), strict=True)
    ]
    assert sorted(found) == sorted(truth.values())
    assert sum(len(record.versions) > 1 for record in server.records) > 1


def test_a_refused_sheet_is_named_and_the_others_go(desk, server):
    desk.add(roster(ASHA), name="first.pdf")
    desk.add(roster(BINA))
    server.before = [lambda: abort(openrosa(400, f"Not this one, {SECRET}."))]
    ((what, why),) = send(desk, server).refused
    assert ("first.pdf, page 1" in what, why, phones(server)) == (True, "Not this one, •••. (400)", [BINA])
    assert send(desk, server).complete
    assert phones(server) == [BINA, ASHA]


def test_an_edit_on_the_server_is_not_overwritten_unasked(desk, server):
    sheet = desk.add(roster(ASHA))
    send(desk, server)
    server.records[0].edit()
    desk.correct(sheet, "members[1].phone", BINA)
    assert "edited it on the server" in send(desk, server).refused[0][1]
    assert send(desk, server, overwrite=True).complete
    assert phones(server) == [BINA]


def test_two_offices_and_their_merge_send_each_sheet_once_to_one_form(tmp_path, server):
    ours = Desk(tmp_path / "a")
    theirs = Desk(tmp_path / "b", form=ours.form)
    for desk in (ours, theirs):
        sheet = desk.add(roster(ASHA), copy=1)
    theirs.add(roster(CHAND), copy=2)
    theirs.correct(sheet, "members[1].phone", BINA)
    assert send(ours, server).complete and send(theirs, server).complete
    api.merge(theirs.out, ours.out)
    server.requests.clear()
    assert send(ours, server).complete
    assert (phones(server), server.requests) == ([BINA, CHAND], [])


def test_a_new_version_is_published_and_old_sheets_can_still_be_corrected(desk, tmp_path, server):
    old = desk.add(roster(ASHA))
    send(desk, server)
    spec = deepcopy(ROSTER)
    spec["fields"].append({"type": "checkbox", "name": "rain"})
    Desk(tmp_path, spec).add(roster(BINA, rain="yes"))
    assert "is now published" in send(desk, server).notes[0]
    desk.correct(old, "members[1].phone", CHAND)
    report = send(desk, server)
    assert (report.complete, report.notes, phones(server)) == (True, [], [CHAND, BINA])
    assert len({record.form for record in server.records}) == 1


def test_a_voided_sheet_is_named_for_deleting(desk, central):
    sheet = desk.add(roster(ASHA))
    send(desk, central)
    desk.void(sheet)
    with api.Results(desk.out) as results:
        (note,) = results.plan_send(options_for(central)).notes
    assert note.endswith(f"Delete them on the server: {central.records[0].ids[0]}.")


def test_someone_elses_form_is_not_replaced(desk, central):
    desk.add(roster(ASHA))
    central.forms["roster"] = {"all": ["2026-a"]}
    with pytest.raises(InputError, match="--odk-version: 2026-a"):
        send(desk, central)
    assert send(desk, central, odk_version="2026-a").complete
    assert (central.forms, phones(central)) == ({"roster": {"all": ["2026-a"]}}, [ASHA])


def test_the_secret_follows_no_redirect_and_a_login_page_is_no_acceptance(desk, server):
    desk.add(roster(ASHA))
    with StandIn() as other:
        server.before = [lambda: abort(redirect(f"{other.url}/submission", 307))]
        with pytest.raises(InputError, match="does not follow"):
            send(desk, server)
    assert other.requests == []
    server.before = [lambda: abort(make_response("<html>Log in to the Wi-Fi</html>"))]
    assert "Wi-Fi" in send(desk, server).stopped
    with pytest.raises(InputError, match="did not accept the login"):
        send(desk, server, "wrong")
    assert send(desk, server).complete
    assert phones(server) == [ASHA]


def test_kobos_token_goes_to_no_host_but_its_own_and_the_usual_one_beside_it(desk):
    desk.add(roster(ASHA))
    with Kobo() as kobo:
        kobo.submission_host = kobo.url.replace("127.0.0.1", "localhost")
        with pytest.raises(InputError, match="--submission-url"):
            send(desk, kobo)
        assert send(desk, kobo, submission_url=kobo.url).complete
    assert is_beside("kc.kobo.invalid", "kf.kobo.invalid") and is_beside(
        "kc-eu.kobo.invalid", "eu.kobo.invalid"
    )
    assert not is_beside("kc.other.invalid", "kf.kobo.invalid") and not is_beside(
        "kc.invalid", "kobo.invalid"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"url": "http://central.invalid"}, "Use https://central.invalid"),
        ({"url": "http://127.0.0.1.invalid"}, "anyone on the way"),
        ({"url": "https://asha:word@central.invalid"}, "holds a user name"),
        ({"url": "ftp://central.invalid"}, "not a server's address"),
        ({"project": None}, "Which project"),
        ({"to": "centrl"}, 'Did you mean "central"'),
        ({"provisional": True}, "--provisional means nothing to central"),
    ],
)
def test_a_wrong_call_is_refused_by_the_plan_which_connects_to_nothing(desk, given, message):
    options = api.SendOptions(**{"to": "central", "url": "http://127.0.0.1", "project": 1, **given})
    with api.Results(desk.out) as results, pytest.raises(InputError, match=message):
        results.plan_send(options)


def test_the_command_shows_what_will_go_and_keeps_the_secret_nowhere(desk, central, monkeypatch):
    desk.add(roster(ASHA))
    desk.add(roster(BINA), doubtful=["met"])
    call = ["send", desk.out, "--to", "central", "--url", f"{central.url}/#/projects/1", "--user", USER]
    dry = run_formkit(*call, "--dry-run")
    assert f"For ODK Central at {central.url}/projects/1:\n        1  new sheets" in dry.stdout, dry.stderr
    assert ("1  sheets held back" in dry.stdout, central.requests) == (True, [])
    monkeypatch.setenv("FORMKIT_SECRET", SECRET)
    done = run_formkit(*call, "--yes")
    assert (done.returncode, phones(central), central.logins) == (0, [ASHA], set())
    kept = b"".join(path.read_bytes() for path in desk.out.iterdir()) + (done.stdout + done.stderr).encode()
    assert SECRET.encode() not in kept and b"session!token" not in kept


def test_an_imported_form_is_found_but_never_published(tmp_path, central):
    survey = [["type", "name", "label"], ["integer", "age", "Age"]]
    save(tmp_path / "ages.xlsx", {"survey": survey, "settings": [["form_id", "version"], ["ages", "3"]]})
    assert run_formkit("import", "ages.xlsx", "--out", "ages.json", cwd=tmp_path).returncode == 0
    desk = Desk(tmp_path, json.loads((tmp_path / "ages.json").read_bytes()))
    desk.add({"age": "7"})
    with pytest.raises(InputError, match="Publish it there yourself"):
        send(desk, central)
    central.forms["ages"] = {"all": ["3", "4"]}
    assert send(desk, central).complete
    assert [record.text("age") for record in central.records] == ["7"]
