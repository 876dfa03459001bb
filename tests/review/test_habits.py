"""What people really do at a keyboard, in a browser."""

import pytest

from formkit.readings import Reading
from reader.ink.reasons import DOUBTFUL_SHAPE, STRUCK_ROW
from tests.review.keyboard import Keyboard
from tests.support import browser
from tests.support.bench import FILLED, PHONE, SECOND, Bench, rereading

NAME, CONSENT = "members[1].name", "members[1].consent"
UNTOUCHED = ("9876543210", "review")


def test_a_whole_number_typed_in_one_go_stays_with_its_value(bench, reviewing):
    for _ in range(4):
        bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        person.burst(*"9123456780", "Enter", "Enter")
        person.press(*"98765", "NumpadSubtract", *"11111", "Enter")
        person.press("NumpadAdd", *"91 90000 00001", "Enter")
        assert "1 left" in person.text
    done = [(number, "verified") for number in ("9000000001", "9123456780", "9876511111")]
    assert sorted(bench.states()) == sorted([*done, UNTOUCHED])


def test_more_digits_than_boxes_save_nothing_and_fewer_are_asked_about(tmp_path, reviewing):
    fields = [{"type": "number", "name": "one", "max": 9}, {"type": "number", "name": "three", "max": 999}]
    bench = Bench(tmp_path, {"id": "form", "fields": fields})
    bench.add({"one": "5", "three": "145"}, doubtful=["one"])
    with reviewing(bench.out) as person:
        person.burst(*"63", "Enter")
        assert ("1 left" in person.text, bench.states("one")) == (True, [("5", "review")])
        person.press("6", "Enter")
        for keys in (["7", "Enter", "Enter"], ["ArrowLeft", "7", "Enter"]):
            bench.add({"one": "5", "three": "145"}, doubtful=["three"])
            person.page.reload()
            person.wait()
            person.press(*keys[:-1])
            assert "1 left" in person.text
            person.press("Enter")
    assert bench.states("one")[0] == ("6", "verified")
    assert bench.states("three")[1:] == [("7", "verified"), ("147", "verified")]


def test_a_second_enter_or_click_decides_nothing(bench, reviewing):
    for _ in range(5):
        bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        person.burst("Enter", "Enter", gap=250)
        assert "4 left" in person.text
        person.page.get_by_role("button", name="Accept").hover()
        for count in (1, 2):  # however slowly the two clicks follow each other
            person.page.mouse.down(click_count=count)
            person.page.mouse.up(click_count=count)
            person.wait()
        assert "3 left" in person.text
        person.burst(*"12345", "Enter", "Enter")
        assert "if the paper really says so" in person.text, "nor does it wave a warning through"
        assert "3 left" in person.text


def test_an_option_is_typed_by_its_name_or_its_own_number(tmp_path, reviewing):
    choices = {"child": ["girl", "boy", "unknown"], "doses": ["2", "4", "6"], "age": ["0-9", "10-19"]}
    fields = [{"type": "choice", "name": name, "options": options} for name, options in choices.items()]
    bench = Bench(tmp_path, {"id": "form", "fields": fields})
    bench.add({"child": "girl", "doses": "6", "age": "0-9"}, doubtful=choices)
    truth = {"child": "boy", "doses": "2", "age": "10-19"}
    with reviewing(bench.out) as person:
        for _ in truth:
            person.burst(*truth[person.field], "Enter")
    assert {name: bench.states(name) for name in truth} == {n: [(v, "verified")] for n, v in truth.items()}


def test_an_input_method_types_a_name_and_undo_brings_it_back_after_a_restart(bench, reviewing):
    bench.add(FILLED | {NAME: "?"})
    with reviewing(bench.out) as person:
        person.open("queue?queue=write")
        person.compose("s", "si", "सीता")
        assert "1 left" in person.text, "the Enter that ends the word does not save it"
        person.press("Enter")
    assert bench.states(NAME) == [("सीता", "verified")]
    with reviewing(bench.out) as person:
        person.press("z")
        assert "Undone: Set a value · Name · row 1" in person.text
        assert person.page.locator(".typing").input_value() == "सीता"
    assert bench.states(NAME) == [("", "image")]


def test_undo_in_the_grid_keeps_the_other_corrections_and_the_place(bench, reviewing):
    for _ in range(3):
        bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        person.open("grid")
        person.press("7", "ArrowRight", "8", "z")
        assert person.page.locator(".tile b").all_inner_texts() == ["7", "", ""]
        assert person.page.locator(".tile:nth-child(2).cursor").count() == 1
        person.burst("Enter", "Enter", gap=200)
        assert "Read as: 1" in person.text
        person.press("z")
        assert person.page.locator(".tile b").all_inner_texts() == ["7", "", ""]


def test_the_grid_vouches_for_no_tile_below_the_window(bench, reviewing):
    phones = {f"members[{row}].phone": "9000000000" for row in (1, 2, 3)}
    bench.add(FILLED | phones, doubtful=phones)
    with reviewing(bench.out, {"width": 400, "height": 500}) as person:
        person.open("grid")
        person.press("Enter")
        assert "Read as: 0" in person.text
        assert person.page.evaluate("scrollY") > 0


def test_two_tabs_never_show_one_value_and_a_reload_lets_go_of_it(bench, reviewing, chromium):
    bench.add(FILLED | {SECOND: "9876543211"}, doubtful=[PHONE, SECOND])
    with reviewing(bench.out) as first, browser.tab(chromium, first.page.url) as page:
        second = Keyboard(page, "Second")
        first.page.reload()
        first.page.locator(".item").wait_for()
        assert {first.field, second.field} == {PHONE, SECOND}


def test_a_listed_word_is_completed_in_any_spelling(tmp_path, reviewing):
    field = {"type": "text", "name": "village", "list": "villages"}
    lists = {"villages": [{"village": name} for name in ("Amas", "Atri", "Belaganj")]}
    bench = Bench(tmp_path, {"id": "form", "fields": [field], "lists": lists})
    bench.add_page({}, edit=rereading(bench, "village", {0: {"Amas": 0.5, "Atri": 0.4}}))
    with reviewing(bench.out) as person:
        person.press("1")
        assert bench.states("village") == [("Atri", "verified")]
        person.press("z", *"BEL")
        person.page.locator(".completions :only-child").wait_for()
        person.press("ArrowDown", "Enter")
    assert bench.states("village") == [("Belaganj", "verified")]


@pytest.mark.parametrize(("key", "rows"), [("v", []), ("k", ["1"])])
def test_a_struck_row_is_voided_or_kept(bench, reviewing, key, rows):
    bench.add_page(FILLED, edit=rereading(bench, PHONE, {0: Reading({"9": 1.0}, STRUCK_ROW)}))
    with reviewing(bench.out) as person:
        person.press("n", "Enter")
        assert "Void this row?" in person.text
        person.press(key)
        assert "Nothing is left here" in person.text
    assert [row["row"] for row in bench.table("roster-members")] == rows


def test_a_shape_is_settled_for_the_sheet_or_for_the_stack(bench, reviewing):
    dash = Reading({"mark": 1.0}, DOUBTFUL_SHAPE(shape="dash", box=[100, 900, 60, 10]))
    for copy in (1, 2, 3):
        bench.add_page(FILLED, copy=copy, edit=rereading(bench, CONSENT, {0: dash}))
    with reviewing(bench.out) as person:
        assert person.page.locator(".stroke").count() == 1
        person.press("g", "1")
        assert "2 left" in person.text
        person.press("g", "n")
        assert sorted(value for value, _ in bench.states(CONSENT)) == ["no", "no", "yes"]
        person.press("z")
        assert "2 left" in person.text


def test_pashto_runs_right_to_left_and_its_numbers_do_not(bench, reviewing):
    bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        page = person.page
        with page.expect_navigation():
            page.get_by_label("Language").select_option("ps")
        page.locator(".item").wait_for()
        person.wait()
        lefts = [box.bounding_box()["x"] for box in page.locator(".digit").all()]
        assert (page.evaluate("document.dir"), lefts) == ("rtl", sorted(lefts))
        assert "ماشین په لوستلو ډاډه نه دی" in person.text
        page.keyboard.insert_text("۹۱۲۳۴۵۶۷۸۰")
        person.press("Enter")
    assert bench.states() == [("9123456780", "verified")]


def test_letters_that_are_also_the_screens_keys_are_typed_as_letters(tmp_path, reviewing):
    bench = Bench(tmp_path, {"id": "form", "fields": [{"type": "letters", "name": "code", "length": 4}]})
    bench.add_page({"code": "ABCD"}, edit=rereading(bench, "code", {0: {"A": 0.6, "H": 0.4}}))
    with reviewing(bench.out) as person:
        person.burst(*"busz", "Enter")
    assert bench.states("code") == [("BUSZ", "verified")]
