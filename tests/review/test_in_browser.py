import shutil
import time

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from reader.outcomes import Unread
from tests.review.test_pages import suspect, uncoded
from tests.support import browser
from tests.support.bench import FILLED, PHONE, ROSTER, SECOND, TWO_PAGES, Bench
from tests.support.office import Office, read_csv


def rows(folder, name, *columns):
    """From the files as the review left them."""
    return [tuple(row[column] for column in columns) for row in read_csv(folder / f"{name}.csv")]


def test_a_queue_is_cleared_by_keyboard_with_undo_and_reload(bench, reviewing):
    bench.add(FILLED | {"members[1].name": "?"}, doubtful=[PHONE])
    bench.add(doubtful=["meets"])
    bench.add(doubtful=["members[1].consent"])
    bench.add(FILLED | {PHONE: "987654321"})
    bench.add(FILLED | {SECOND: "1"})
    with reviewing(bench.out) as person:
        page = person.page

        def reach(field, reason):
            for _ in range(9):
                if page.locator(f'.item[data-field="{field}"]').count() and reason in person.text:
                    return
                person.press("s" if page.locator(".item").count() else "a")
            raise AssertionError(person.text)

        assert "5 left" in person.text
        reach(PHONE, "not sure")
        person.press("j")
        assert "4 left" in person.text, "one key takes the other reading of the marked digit, and moves on"
        page.reload()
        person.wait()
        assert "4 left" in person.text
        person.press("z")
        assert (person.field, page.locator(".digits").text_content()) == (PHONE, "9876543210")
        person.press("8", "Enter")
        reach("meets", "not sure")
        person.press("2")
        reach("members[1].consent", "not sure")
        person.press("Enter")
        reach(SECOND, "1 of the 10")
        person.press("b")
        reach(PHONE, "9 of the 10")
        person.press(*"9123456789")
        person.press("Enter")
        assert "No doubtful value is left" in person.text
        person.press("n", "Enter")
        assert "Give the value" in person.text, "an empty box does not wipe out a name"
        page.keyboard.type("सीता زرغونه")
        person.press("Enter")
        assert "All handwriting is typed" in person.text
    assert rows(bench.out, "roster-members", "name", "phone", "consent", "needs_review") == [
        ("सीता زرغونه", "9876543218", "yes", ""),
        ("", "9876543210", "yes", ""),
        ("", "9876543210", "yes", ""),
        ("", "9123456789", "yes", ""),
        ("", "9876543210", "yes", ""),
    ]
    assert rows(bench.out, "roster", "meets")[1] == ("monthly",)


def test_a_value_typed_back_after_a_warning_is_saved_as_shown(bench, reviewing):
    bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        person.press("Home", *"0000", "Enter")
        assert "if the paper really says so" in person.text
        person.press("Home", *"9876", "Enter")
    assert bench.states() == [("9876543210", "verified")]


def test_keys_of_a_hindi_layout_work_and_the_tables_follow(bench, reviewing):
    for _ in range(3):
        bench.add(doubtful=[PHONE])
    with reviewing(bench.out) as person:
        person.page.evaluate("""async () => {
            const press = (key, code) =>
                document.body.dispatchEvent(new KeyboardEvent("keydown", {key, code, bubbles: true}));
            press("ह", "KeyU");
        }""")
        person.wait()
        person.page.keyboard.insert_text("७")
        person.press("Enter")
        person.wait()
        while ("", "verified") not in (
            rows(bench.out, "values", "value", "status") if (bench.out / "values.csv").exists() else ()
        ):
            time.sleep(0.2)  # the tables follow while the review is still open
    assert sorted(bench.states()) == [("", "verified"), ("9876543210", "review"), ("9876543217", "verified")]


def test_double_entry_a_third_look_and_a_spot_check(bench, reviewing):
    bench.add(FILLED | {SECOND: "9876543211"})
    with reviewing(bench.out) as person:
        person.go("Double entry")
        person.go("Choose fields")
        person.press("Tab", "Tab", "Space")
        person.go("Start typing")
        for name, second in (("Second", "9876543211"), ("Third", "9876543217")):
            for number in ("9876543210", second):
                assert person.page.locator(".digits").text_content() == ""
                person.press(*number, "Enter")
            assert "No value awaits your entry" in person.text
            person.go("First" if name == "Second" else "Second")
            person.sign_in(name)
        person.go("Third look")
        assert "9876543211 9876543217" in " ".join(person.text.split())
        person.press("7", "Enter")
        person.go("Spot checks")
        person.go("Check unflagged")
        for _ in range(3):
            person.press({"meets": "1", "members[1].consent": "1", "members[2].consent": "0"}[person.field])
        person.go("See the rates")
        assert "Unflagged values 3 0 0.0% 0.0% – 56.2%" in " ".join(person.text.split())
    assert rows(bench.out, "roster-members", "phone", "needs_review") == [
        ("9876543210", ""),
        ("9876543217", ""),
    ]


def test_the_grid_and_the_sheet_correct_what_was_not_flagged(bench, reviewing):
    bench.add()
    bench.add(FILLED | {PHONE: "9123456780", SECOND: "9000000001"})
    with reviewing(bench.out) as person:
        page = person.page
        page.evaluate("location.hash = 'grid?group=8&all=1'")
        person.wait()
        assert page.locator(".tile").count() == 2
        person.press("3")
        page.get_by_role("link", name="marked", exact=True).click()
        person.wait()
        page.locator('.tile[data-field="members[1].consent"]').first.click()
        person.wait()
        person.go("Sheets")
        page.keyboard.type("345678")
        person.press("Enter", "Enter")
        assert page.locator(".laid.cursor").text_content() == "9123456780"
        person.press("Enter", "Home", "9", "9", "Enter", "ArrowDown", "v")
        assert "9123456780 → 9923456780" in person.text
    assert rows(bench.out, "roster-members", "phone", "consent") == [
        ("9376543210", "no"),
        ("9923456780", "yes"),
    ]


def test_what_was_purged_is_neither_asked_nor_shown(bench, reviewing):
    bench.add(doubtful=[PHONE, "meets"])
    bench.purge(field=["members.phone"])
    with reviewing(bench.out) as person:
        assert (person.field, "1 left" in person.text) == ("meets", True)
        person.press("Alt+w")  # W alone would begin "weekly"
        assert person.page.locator('.laid[data-field$="consent"]').count() == 3
        assert person.page.locator('.laid[data-field$="phone"]').count() == 0


def test_duplicates_loose_pages_and_strangers_are_settled_side_by_side(tmp_path, reviewing):
    bench = Bench(tmp_path, TWO_PAGES)
    values = {"house": "123456", "clinic": "654321"}
    suspect(bench, *(bench.add_page(values, ink=ink, edit=uncoded) for ink in (1, 2)))
    bench.add_page(values, page=2, edit=uncoded)
    bench.take(Unread("foreign", "it is none of the forms given"), "letter.jpg")
    with reviewing(bench.out) as person:
        person.press("n", "x")
        assert person.page.locator(".duplicates canvas").count() == 2
        person.press("y", "j")
        assert "No page needs a person" in person.text
    assert rows(bench.out, "survey", "house", "clinic", "needs_review") == [("123456", "654321", "")]
    assert rows(bench.out, "pages", "status") == [("read",), ("duplicate",), ("read",), ("foreign",)]


@pytest.mark.parametrize("scans", ["in place", "moved"])
def test_a_page_without_marks_and_code_is_rescued(tmp_path, reviewing, scans):
    office = Office(tmp_path, ROSTER, copies=1)
    (paper,) = office.fill(
        {"meets": "monthly", PHONE: "9876543210", "members[1].consent": "yes"}, mark="cross"
    )
    layout, pixels = office.form.template.pages[0], paper.pixels
    for box in (layout.code, *(mark.box for mark in layout.marks)):
        x, y, width, height = (round(side * pixels.shape[1] / layout.size[0]) for side in box)
        pixels[y - 2 : y + height + 2, x - 2 : x + width + 2] = 255
    on_desk = cv2.copyMakeBorder(pixels, 0, 0, 0, pixels.shape[1] // 4, cv2.BORDER_CONSTANT, value=(150,) * 3)
    office.scan(np.ascontiguousarray(on_desk[::-1, ::-1]), "torn", "clean")
    assert office.read().pages == {"foreign": 1}
    if scans == "moved":
        shutil.rmtree(office.scans)
    with reviewing(office.out) as person:
        person.press("n", "r", "r", "2", *["Shift+ArrowRight"] * 10)
        handle, frame = (person.page.locator(it).bounding_box() for it in (".handle >> nth=2", ".placing"))
        person.page.locator(".handle").nth(2).hover()
        person.page.mouse.down()
        person.page.mouse.move(
            handle["x"] + handle["width"] / 2 + 0.17 * frame["width"], handle["y"] + handle["height"] / 2
        )
        person.page.mouse.up()
        with person.page.expect_request("**/api/rescue") as asked:
            person.press("Enter")
        assert asked.value.post_data_json["corners"] == pytest.approx([1, 1, 0.2, 1, 0.2, 0, 1, 0], abs=0.01)
        assert "No page needs a person" in person.text
        person.press("z")
        assert "Undone: Placed a page" in person.text
        person.press("r", "r", "2", *["Shift+ArrowRight"] * 10, "3", *["Shift+ArrowRight"] * 10, "Enter")
        assert "No page needs a person" in person.text
    office.assert_read("torn", paper.values, flagged_at_most=3)
    assert office.values("torn")["block"]["status"] == "review"
    assert office.values("torn")["meets"]["value"] == "monthly"


@pytest.mark.parametrize("size", [browser.LAPTOP, browser.PHONE], ids=["laptop", "phone"])
def test_labels_show_in_their_own_script_and_direction_and_only_as_text(tmp_path, reviewing, size):
    markup = "<img src=x onerror=alert(1)>"
    field = {
        "type": "digits",
        "name": "id",
        "length": 8,
        "label": {"ps": "د ټیلیفون شمېره", "hi": "फ़ोन संख्या"},
    }
    bench = Bench(tmp_path, {"id": "form", "title": markup, "fields": [field]})
    bench.add({"id": "12345678"}, doubtful=["id"], name=f"{markup}.jpg")
    with reviewing(bench.out, size) as person:
        page = person.page
        pashto, hindi = page.locator("h1 bdi").all()
        expect(pashto).to_have_css("direction", "rtl")
        expect(hindi).to_have_css("direction", "ltr")
        page.evaluate("document.fonts.ready")
        tools = page.context.new_cdp_session(page)
        tools.send("DOM.enable")
        tools.send("CSS.enable")
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        for node, family in zip(
            tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "h1 bdi"})["nodeIds"],
            ("Arabic", "Devanagari"),
            strict=True,
        ):
            fonts = tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
            assert all(font["isCustomFont"] for font in fonts), "no letter rests on the computer's own fonts"
            assert family in max(fonts, key=lambda font: font["glyphCount"])["familyName"]
        lefts = [box.bounding_box()["x"] for box in page.locator(".digit").all()]
        assert lefts == sorted(lefts)
        for key in ("w", "Escape"):
            assert markup in person.text
            assert page.locator("img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            person.press(key)
