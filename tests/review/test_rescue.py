import shutil

import cv2
import numpy as np
import pytest

from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from tests.support.bench import ROSTER, TWO_PAGES
from tests.support.office import Office

WHOLE = [0, 0, 1, 0, 1, 1, 0, 1]


@pytest.fixture
def office(tmp_path):
    """A roster that was read before its form was given, so that it lies there as a stranger."""
    office = Office(tmp_path, ROSTER, copies=1)
    (paper,) = office.fill({"meets": "monthly"}, mark="cross")
    office.file = office.scan(paper.pixels, "page", "clean")
    office.other = build(parse_spec(TWO_PAGES), tmp_path / "other")
    api.read(office.scans, office.other, office.out, jobs=1)
    cv2.imwrite(str(tmp_path / "back.png"), np.full((1200, 900), 255, np.uint8))
    office.read(tmp_path / "back.png")
    return office


def placing(person, form, corners=WHOLE):
    (page,) = person("pages")["unread"]
    return {"id": page["id"], "fingerprint": form.template.fingerprint, "number": 1, "corners": corners}


def test_a_page_is_never_read_as_another_form_than_its_code_names(office, reviewers):
    (a,) = reviewers(office.out, "A")
    refused = a.post("rescue", **placing(a, office.other), insist=True)
    assert "page 1 of roster" in refused.json["error"]
    assert "do not make a page" in a.post("rescue", **placing(a, office.form, [0.5] * 8)).json["error"]
    assert a.work() == {"unread": 1}


def test_a_file_that_has_changed_since_is_not_taken_for_the_page(office, reviewers):
    (paper,) = office.fill({"meets": "never"}, mark="cross")
    shutil.move(office.scan(paper.pixels, "other", "clean"), office.file)
    (a,) = reviewers(office.out, "A")
    request = placing(a, office.form)
    sheet_page = a("rescue", **request)["sheet_page"]
    assert a("value", sheet_page=sheet_page, field="meets")["value"] == "monthly"
    assert [(h["operator"], h["topic"]) for h in a("sheet", sheet_page=sheet_page)["history"]] == [
        ("A", "rescue")
    ]
    assert a.post("rescue", **request).status_code == 409


def test_a_page_that_is_read_on_insisting_has_every_value_flagged(tmp_path, reviewers):
    office = Office(tmp_path, ROSTER, copies=1)
    (paper,) = office.fill()
    scraps = paper.pixels.copy()
    scraps[: len(scraps) // 5] = scraps[-len(scraps) // 5 :] = 255
    office.scan(np.roll(scraps, 300, axis=0)[:, ::-1].copy(), "page", "clean")
    assert office.read().unread
    (a,) = reviewers(office.out, "A")
    assert "does not line up" in a("rescue", **placing(a, office.form))["warning"]
    sheet_page = a("rescue", **placing(a, office.form), insist=True)["sheet_page"]
    assert {value["status"] for value in a("sheet", sheet_page=sheet_page)["pages"][0]["values"]} == {
        "review"
    }


def test_undo_takes_back_the_placing_and_not_the_decision_before(office, reviewers):
    (a,) = reviewers(office.out, "A")
    request = placing(a, office.form)
    a("dismiss", id=request["id"])
    a("dismiss", id=request["id"], restore=True)
    before = a("pages"), a.client.get(f"/picture/{request['id']}").data
    a("rescue", **request)
    a.correct(request["id"], "meets", "never")
    assert [a("undo")["deed"] for _ in range(2)] == ["value", "rescue"]
    assert (a("pages"), a.client.get(f"/picture/{request['id']}").data) == before
    assert (a.work(), a("search")["hits"]) == ({"unread": 1}, [])
    a("rescue", **request)
    assert a("value", sheet_page=request["id"], field="meets")["value"] == "monthly"


def test_a_purge_takes_the_picture_that_was_kept_for_undo(office, reviewers):
    (a,) = reviewers(office.out, "A")
    id = a("rescue", **placing(a, office.form))["sheet_page"]
    with api.Results(office.out) as results:
        results.purge(results.plan_purge(api.PurgeOptions(pictures=True)))
    assert "refused" in a("undo")
    assert a.client.get(f"/picture/{id}").status_code == 404
