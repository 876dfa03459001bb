import json

import pytest

from formkit.readings import Reading
from reader import api
from tests.support.bench import FILLED, PHONE, SECOND, Bench

COLUMN = "roster-members.phone"


def test_a_typist_sees_neither_the_reading_nor_the_other_entry(bench, reviewers):
    sheet_page = bench.add(doubtful=[PHONE])
    a, b = reviewers(bench.out, "A", "B")
    a("choose-double", columns=[COLUMN])
    assert a.work() == {"double": 1}
    a.settle("double", "9000000001")
    assert a.next("double") is None, "one person cannot be both typists"
    item = b.next("double")
    assert not {"value", "symbols", "doubtful", "reason", "confidence", "said"} & item.keys()
    assert "9000000001" not in json.dumps(
        [item, b("sheet", sheet_page=sheet_page), b("value", sheet_page=sheet_page, field=PHONE)]
    )
    b.answer(item, "double", text="9000000001")
    assert bench.states() == [("9000000001", "verified")]


def test_entries_typed_in_two_offices_meet_in_a_merge(bench, tmp_path, reviewers):
    bench.add(FILLED | {SECOND: "9876543211"})
    api.merge(bench.out, tmp_path / "other")
    for folder, name, second in ((bench.out, "A", "9876543211"), (tmp_path / "other", "B", "9876543217")):
        (typist,) = reviewers(folder, name)
        typist("choose-double", columns=[COLUMN])
        typist("undo", decisions=typist.settle("double", "9000000001")["saved"])
        typist.settle("double", "9876543210")
        typist.settle("double", second)
    api.merge(tmp_path / "other", bench.out)
    assert bench.states() + bench.states(SECOND) == [("9876543210", "verified"), ("9876543211", "review")]
    (c,) = reviewers(bench.out, "C")
    item = c.next("settle")
    assert (item["said"], item["doubtful"]) == (["9876543211", "9876543217"], [9])


def test_a_third_look_shows_a_shorter_entry_without_gaps(tmp_path, reviewers):
    field = {"type": "digits", "name": "house", "length": 4, "review": "double"}
    bench = Bench(tmp_path, {"id": "houses", "fields": [field]})
    bench.add({"house": "1234"}, doubtful=["house"])
    bench.add_page(
        {}, copy=2, edit=lambda c: c._replace(readings=[Reading({s: 1.0}) for s in ("1", "", "", "4")])
    )
    a, b, c = reviewers(bench.out, "A", "B", "C")
    for typist, typed in ((a, "15"), (b, "16")):
        typist.settle("double", "1234")
        typist.settle("double", typed)
    item = c.next("settle")
    assert (item["symbols"], item["doubtful"]) == (["", "", "1", "6"], [3])


def test_a_form_can_ask_for_double_entry(tmp_path, reviewers):
    bench = Bench(
        tmp_path,
        {"id": "cash", "fields": [{"type": "number", "name": "paid", "max": 999, "review": "double"}]},
    )
    bench.add({"paid": "120"})
    a, b = reviewers(bench.out, "A", "B")
    a.settle("double", "120")
    assert bench.states("paid") == [("120", "review")]
    b.settle("double", "१२०")
    assert bench.states("paid") == [("120", "verified")]


def test_spot_checks_measure_the_reader_and_not_the_typist(bench, reviewers):
    for _ in range(10):
        bench.add()
    bench.add(doubtful=[PHONE])
    (a,) = reviewers(bench.out, "A")
    for typed in ["9876543210"] * 8 + ["9876543217"] * 2:
        a.settle("spot", typed, column=COLUMN)
    assert a.next("spot", column=COLUMN) is None, "each is drawn once, and the flagged one never"
    (rate,) = a("trust")["rates"]
    assert (rate["checked"], rate["wrong"], rate["unsettled"]) == (10, 2, 2)
    a.settle("settle", "9876543210")
    a.settle("settle", "9876543217")
    (rate,) = a("trust")["rates"]
    assert (rate["wrong"], rate["unsettled"]) == (1, 0)
    assert (rate["low"], rate["high"]) == pytest.approx((0.0179, 0.4042), abs=1e-4)


def test_spot_checks_favour_values_not_sheets(bench, reviewers):
    bench.add()
    full = bench.add(FILLED | {SECOND: "9876543211", "members[3].phone": "9876543212"})
    (a,) = reviewers(bench.out, "A")
    share = sum(a.next("spot", column=COLUMN)["sheet_page"] == full for _ in range(400)) / 400
    assert 0.63 < share < 0.87  # three of four, within 5.5 standard deviations


def test_a_careless_operator_is_found_out_and_reopened(bench, reviewers):
    first, second, third = bench.add(doubtful=[PHONE]), bench.add(), bench.add()
    a, b = reviewers(bench.out, "A", "B")
    a.correct(first, PHONE, "9000000001")
    a.correct(second, PHONE, "9000000001")
    a("void", sheet_page=third, row="members[1]")
    assert "own decisions" in a.post("next", queue="spot", of="A").json["error"]
    b.settle("spot", "9876543210", of="A")
    b.settle("settle", "9876543210")
    (rate,) = b("trust")["rates"]
    assert (rate["operator"], rate["checked"], rate["wrong"]) == ("A", 1, 1)
    assert b("reopen", of="A") == {"reopened": 2, "after": None}
    assert sorted(bench.states()) == [
        ("9000000001", "review"),
        ("9876543210", "ok"),
        ("9876543210", "verified"),
    ]
    b.settle("check", "9876543210")
    assert b.work() == {}
