"""Forms of several pages, and of several versions."""

import json
import shutil

import pytest

from reader import api
from tests.support.desk import ASHA, BINA, CHAND, Desk
from tests.support.office import read_csv

PHONE = {"type": "phone", "name": "phone", "region": "IN"}
CONSENT = {"type": "checkbox", "name": "consent"}
SIZE = {"type": "number", "name": "size", "max": 99}
SURVEY = {"id": "survey", "fields": [PHONE, SIZE, {"type": "page_break"}, CONSENT, {**PHONE, "name": "kin"}]}


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, SURVEY)


def test_a_sheet_that_lacks_a_page_is_pending_everywhere_until_the_page_comes(desk):
    values = {"phone": ASHA, "size": "5", "consent": "yes"}

    def state():
        calls = read_csv(desk.export("contacts", "a.csv", phone="phone", waive_consent=True)[0])
        odk, totals = desk.export("odk", "odk")[1].counts, desk.export("totals", "b.csv")[1].counts
        return len(calls), odk["new submissions"], totals["sheets settled"], totals["sheets pending"]

    desk.add(values, pages=[1])
    assert state() == (0, 0, 0, 1)
    assert desk.table("survey")[0]["needs_review"] == "consent kin"
    assert json.loads(desk.export("json", "a.json")[0].read_bytes())["sheets"][0]["missing"] == [
        "consent",
        "kin",
    ]
    desk.add(values, pages=[2], copy=1, name="back.pdf")
    assert state() == (1, 1, 1, 0)


def test_a_person_takes_all_their_pages_with_them_even_one_that_comes_later(desk):
    values = {"phone": ASHA, "size": "5", "kin": BINA}
    desk.add(values, pages=[1])
    desk.add({"phone": CHAND})
    desk.purge(person=[ASHA])
    desk.add(values, pages=[2], copy=1, name="back.pdf")
    assert [row["phone"] for row in desk.table("survey")] == [CHAND]
    content = b"".join(file.read_bytes() for file in desk.out.iterdir())
    assert (ASHA.encode() in content, BINA.encode() in content) == (False, False)


def test_versions_share_their_tables_and_a_field_is_personal_if_any_version_says_so(tmp_path):
    kind = {"type": "choice", "name": "kind", "options": ["a", "b"]}
    first = Desk(tmp_path, {"id": "survey", "fields": [PHONE, SIZE, kind]})
    first.add({"phone": ASHA, "size": "5", "kind": "b"})
    fields = [CONSENT, PHONE, {**SIZE, "sensitive": True}, {**kind, "options": ["a", "c"]}]
    second = Desk(tmp_path, {"id": "survey", "fields": fields})
    second.add({"phone": BINA, "size": "7", "consent": "yes", "kind": "c"}, name="new.pdf")

    assert [(row["size"], row["consent"]) for row in second.table("survey")] == [("5", ""), ("7", "yes")]
    shared = second.export("csv", "shared", share="drop")[0]
    assert {row["field"] for row in read_csv(shared / "values.csv")} == {"kind", "consent"}
    assert [row["phone"] for row in read_csv(second.export("contacts", "a.csv")[0])] == [f"+91{BINA}"]
    totals = read_csv(second.export("totals", "b.csv")[0])
    assert [(row["answer"], row["settled"]) for row in totals if row["field"] == "kind"] == [
        ("a", "0"),
        ("b", "1"),
        ("c", "1"),
    ]
    assert len(list(second.export("odk", "odk")[0].glob("forms/*.xlsx"))) == 2


def test_the_store_alone_restores_a_folder(desk, tmp_path):
    desk.correct(desk.add({"phone": ASHA}), "size", "4")
    (restored := tmp_path / "restored").mkdir()
    shutil.copy(desk.out / "results.sqlite", restored)
    api.merge(restored, restored)
    assert read_csv(restored / "values.csv") == desk.table("values") != []
    assert (restored / "results.xlsx").exists()
