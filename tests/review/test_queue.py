import pytest

from tests.support.bench import FILLED, PHONE, ROSTER, SECOND, Bench, about, rereading


def test_the_likeliest_errors_come_first_with_their_doubtful_cell(bench, reviewers):
    for copy, chance in enumerate((0.9, 0.52, 0.7), 1):
        bench.add_page(FILLED, copy=copy, edit=rereading(bench, PHONE, {4: {"5": chance, "6": 1 - chance}}))
    (a,) = reviewers(bench.out, "A")
    order = []
    while item := a.next():
        assert (item["doubtful"], "".join(item["symbols"])) == ([4], "9876543210")
        order.append(item["copy"])
        a.answer(item, symbols=item["symbols"])
    assert order == [2, 3, 1]
    assert bench.states() == [("9876543210", "verified")] * 3


def test_a_short_number_stands_under_the_boxes_it_was_written_in(bench, reviewers):
    bench.add_page(FILLED, edit=rereading(bench, PHONE, {9: {"": 1.0}}))
    (a,) = reviewers(bench.out, "A")
    item = a.next()
    assert item["symbols"] == [*"987654321", ""]
    assert "saved" in a.answer(item, symbols=item["symbols"]), "the fault was shown, so one key accepts it"


def test_a_value_that_breaks_a_rule_is_saved_only_on_insisting(bench, reviewers):
    bench.add(doubtful=[PHONE])
    (a,) = reviewers(bench.out, "A")
    item = a.next()
    assert "9 of the 10" in a.answer(item, text="987654321")["warning"]
    assert bench.states() == [("9876543210", "review")]
    a.answer(item, text="987654321", insist=True)
    assert bench.states() == [("987654321", "verified")]


def test_a_correction_clears_the_flags_of_a_total_also_with_empty_rows(tmp_path, reviewers):
    amount = {"type": "number", "name": "amount", "max": 99}
    total = {"type": "number", "name": "total", "max": 999, "total_of": "loans.amount"}
    table = {"type": "table", "name": "loans", "rows": 4, "columns": [amount]}
    bench = Bench(tmp_path, {"id": "ledger", "fields": [table, total]})
    sheet_page = bench.add({"loans[1].amount": "10", "loans[2].amount": "70", "total": "30"})
    (a,) = reviewers(bench.out, "A")
    assert a.work() == {"check": 3}
    assert "add up" in a.correct(sheet_page, "loans[2].amount", "21")["warning"]
    a.correct(sheet_page, "loans[2].amount", "20")
    assert a.work() == {}


def test_two_tabs_get_different_items_and_never_overwrite_each_other(bench, reviewers):
    bench.add(FILLED | {SECOND: "9876543211"}, doubtful=[PHONE, SECOND])
    a, b, c = reviewers(bench.out, "A", "B", "C")
    first, second = a.next(), b.next()
    assert {first["field"], second["field"]} == {PHONE, SECOND}
    assert c.next() is None
    b.correct(first["sheet_page"], first["field"], "9000000001")
    late = a.post("answer", queue="check", **about(first), text="9000000002")
    assert (late.status_code, late.json["error"][:9]) == (409, "B decided")
    assert bench.states(first["field"]) == [("9000000001", "verified")]
    b("leave")
    assert c.next()["field"] == second["field"]


def test_undo_brings_back_the_decision_before_and_keeps_the_record(bench, reviewers):
    sheet_page = bench.add(doubtful=[PHONE])
    a, b = reviewers(bench.out, "A", "B")
    a.correct(sheet_page, PHONE, "9000000001")
    b.correct(sheet_page, PHONE, "9000000002")
    assert b("undo").items() >= {"deed": "value", "label": ["फ़ोन", "Phone"], "row": 1}.items()
    assert bench.states() == [("9000000001", "verified")]
    a("undo")
    assert bench.states() == [("9876543210", "review")]
    assert "nothing to undo" in a.post("undo").json["error"]
    history = a("sheet", sheet_page=sheet_page)["history"][::-1]
    assert [(h["operator"], h["topic"], h["old"], h["value"]) for h in history] == [
        ("A", "value", "9876543210", "9000000001"),
        ("B", "value", "9000000001", "9000000002"),
        ("B", "undo", "", None),
        ("A", "undo", "", None),
    ]


def test_unreadable_is_told_from_blank_and_a_blanked_speck_leaves_no_row(bench, reviewers):
    sheet_page = bench.add(FILLED | {SECOND: "1"})
    (a,) = reviewers(bench.out, "A")
    a.answer(a.next(), text="")
    a.correct(sheet_page, "members[1].consent", "", unreadable=True)
    (row,) = bench.table("roster-members")
    assert (row["row"], row["consent"], row["unreadable"]) == ("1", "", "consent")
    confidences = {row["field"]: float(row["confidence"]) for row in bench.table("values")}
    assert confidences["members[1].consent"] == 0


def test_doubtful_handwriting_can_stay_a_picture_and_be_typed_later(bench, reviewers):
    name = "members[1].name"
    bench.add(FILLED | {name: "?"}, doubtful=[name])
    (a,) = reviewers(bench.out, "A")
    a.answer(a.next(), keep_picture=True)
    assert bench.states(name) == [("", "image")]
    a.settle("write", "زرغونه")
    assert bench.states(name) == [("زرغونه", "verified")]


def test_rows_and_sheets_are_voided_and_restored(bench, reviewers):
    sheet_page = bench.add(FILLED | {SECOND: "9876543211"}, doubtful=[SECOND])
    (a,) = reviewers(bench.out, "A")
    a("void", sheet_page=sheet_page, row="members[2]")
    assert ([row["row"] for row in bench.table("roster-members")], a.work()) == (["1"], {})
    a("void", sheet_page=sheet_page, row="")
    assert bench.table("roster") == []
    a("void", sheet_page=sheet_page, row="", restore=True)
    a("void", sheet_page=sheet_page, row="members[2]", restore=True)
    assert bench.states(SECOND) == [("9876543211", "review")]
    a("undo")
    assert bench.states(SECOND) == []


def test_pages_and_a_reworded_form_arrive_during_review(bench, tmp_path, reviewers):
    bench.add()
    (a,) = reviewers(bench.out, "A")
    assert a.next() is None
    asking = {**ROSTER["fields"][1], "review": "always", "label": "Meeting days"}
    later = Bench(tmp_path, ROSTER | {"fields": [ROSTER["fields"][0], asking, ROSTER["fields"][2]]})
    later.add(copy=2)
    assert (a.work(), a.next()["label"]) == ({"check": 2}, ["Meeting days"])


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        ("54321", [1]),
        ("९८७६५ ४३२१०", [1]),
        ("98765-43210", [1]),
        ("+919876543210", [1]),
        ("+91 98765\u00a043210", [1]),
        ("09876543210", [1]),
        ("MONTHLY", [2]),
        ("गया", [2]),
        ("monthly", [2]),
        ("%", []),
        ("phone", []),
        ("", [1, 2]),
    ],
)
def test_search_finds_values_and_files(bench, reviewers, text, copies):
    bench.add()
    bench.add({"meets": "monthly"}, name="गया/scan.pdf")
    (a,) = reviewers(bench.out, "A")
    assert [hit["copy"] for hit in a("search", text=text)["hits"]] == copies


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"text": "call me"}, "digits"),
        ({"text": 7}, 'valid "text"'),
        ({"text": "\ud800"}, "damaged"),
        ({"symbols": ["12"] * 10}, "does not fit"),
        ({"symbols": ["1"]}, "does not fit"),
        ({"text": "9876543210", "operator": " "}, "name"),
        ({"text": "1", "field": "members[9].phone"}, "no field"),
        ({"text": "1", "sheet_page": "' OR 1 --"}, "no longer"),
        ({"text": "1", "queue": "other"}, "no queue"),
    ],
)
def test_a_bad_answer_is_refused_in_plain_words(bench, reviewers, change, words):
    bench.add(doubtful=[PHONE])
    (a,) = reviewers(bench.out, "A")
    response = a.post("answer", **{"queue": "check", **about(a.next()), **change})
    assert response.status_code == 400
    assert words in response.json["error"]
    assert a.work() == {"check": 1}
