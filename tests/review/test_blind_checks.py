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
        typist.settle("double", "9000000001")
        typist("undo")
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
    assert len(b("reopen", of="A")["saved"]) == 2
    assert sorted(bench.states()) == [
        ("9000000001", "review"),
        ("9876543210", "ok"),
        ("9876543210", "verified"),
    ]
    b.settle("check", "9876543210")
    assert b.work() == {}


@pytest.mark.parametrize("voided", [0, 1, 2], ids=["cleared", "wrong", "right"])
def test_voiding_a_row_leaves_the_rate_of_the_spot_checks_alone(bench, reviewers, voided):
    for _ in range(3):
        bench.add()
    (a,) = reviewers(bench.out, "A")
    drawn = []
    for typed, third_look in (("9876543217", "9876543210"), ("9876543217", "9876543217"), ("9876543210", "")):
        drawn.append(item := a.next("spot", column=COLUMN))
        a.answer(item, "spot", text=typed, column=COLUMN)
        if third_look:
            a.settle("settle", third_look)
    a("void", sheet_page=drawn[voided]["sheet_page"], row="members[1]")
    (rate,) = a("trust")["rates"]
    assert (rate["checked"], rate["wrong"]) == (3, 1)


def test_values_that_one_person_decided_are_typed_twice_once_their_field_is_chosen(bench, reviewers):
    bench.add(doubtful=[PHONE])
    a, b, c = reviewers(bench.out, "A", "B", "C")
    a.settle("check", "9000000001")
    a("choose-double", columns=[COLUMN])
    assert (a.work(), bench.states()) == ({"double": 1}, [("9000000001", "review")])
    b.settle("double", "9876543210")
    c.settle("double", "9876543210")
    assert bench.states() == [("9876543210", "verified")]
    a("choose-double", columns=[])
    assert bench.states() == [("9876543210", "verified")], "two typists still outrank the one"


def test_a_correction_on_the_sheet_overrules_double_entry(bench, reviewers):
    sheet_page = bench.add()
    (a,) = reviewers(bench.out, "A")
    a("choose-double", columns=[COLUMN])
    a.correct(sheet_page, PHONE, "9000000001")
    assert (a.work(), bench.states()) == ({}, [("9000000001", "verified")])


def test_unticking_a_field_ends_the_wait_and_keeps_a_typists_dissent(bench, reviewers):
    bench.add()
    bench.add()
    (a,) = reviewers(bench.out, "A")
    a("choose-double", columns=[COLUMN])
    a.settle("double", "9876543210")
    a.settle("double", "9876543217")
    a("choose-double", columns=[])
    assert (a.work(), [status for _, status in bench.states()]) == ({"check": 1}, ["ok", "review"])
    assert a.next()["candidates"] == ["9876543217"]
    assert a("undo")["deed"] == "choose-double"
    assert a.work() == {"double": 2}


@pytest.mark.parametrize("row", ["", "members[1]"])
def test_a_void_does_not_show_the_first_typists_entry(bench, reviewers, row):
    sheet_page = bench.add()
    a, b = reviewers(bench.out, "A", "B")
    a("choose-double", columns=[COLUMN])
    a.settle("double", "9000000001")
    b("void", sheet_page=sheet_page, row=row)
    assert "9000000001" not in json.dumps(b("sheet", sheet_page=sheet_page))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("\u095bरीना", "ज\u093cरीना"),
        ("सीता  देवी ", "सीतादेवी"),
        ("लक्\u200dष्मी", "लक्ष्मी"),
        ("\u200fكريم", "کریم"),
        ("Asha", "asha"),
    ],
)
def test_text_that_looks_the_same_is_the_same_and_is_found(bench, reviewers, first, second):
    name = "members[1].name"
    bench.add(FILLED | {name: "?"})
    a, b = reviewers(bench.out, "A", "B")
    a("choose-double", columns=["roster-members.name"])
    a.settle("double", first)
    b.settle("double", second)
    assert bench.states(name) == [(second, "verified")]
    assert len(a("search", text=first)["hits"]) == 1


def test_a_capital_does_not_make_a_second_typist(bench, reviewers):
    sheet_page = bench.add()
    (a,) = reviewers(bench.out, "Asha Devi")
    a.correct(sheet_page, PHONE, "9000000001")
    assert a("names", typed=" asha  devi")["name"] == "Asha Devi"
