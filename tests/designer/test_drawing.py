"""Drawing fields on someone else's form, in a browser."""

import cv2
import numpy as np
from playwright.sync_api import expect

from formkit.template.model import Cell
from tests.designer import registers
from tests.designer.registers import picture_of

SIZE = (1000, 1400)
GRID = [[x, y, 24, 24] for y in (200, 260) for x in (200, 300)]


def drawn_choice(opening):
    page = np.full(SIZE[::-1], 255, np.uint8)
    for box in GRID:
        cv2.rectangle(page, box, 0, 2)
    person = opening(picture=picture_of(page))
    person.drag_over([Cell("", "", box) for box in GRID], SIZE)
    person.type_label("Water")
    return person


def places(person):
    return {option["value"]: option["box"] for option in person.on_disk()["fields"][0]["options"]}


def test_names_stay_with_their_boxes_when_the_order_or_the_type_changes(opening):
    person = drawn_choice(opening)
    lettered = places(person)
    person.press("Reverse the order")
    assert places(person)["A"] == lettered["D"], "letters that no one chose are given out anew"
    person.press("Undo")
    for number, word in enumerate(("Tap", "Well", "River", "Tank"), 1):
        person.type_in(f"Option {number}", word)
    named = places(person)
    person.press("Order by column")
    assert (places(person), list(places(person))) == (named, ["tap", "river", "well", "tank"])
    person.control("Type").select_option(label="Checkbox")
    person.control("Type").select_option(label="Choice")
    assert places(person) == named


def test_a_page_is_turned_with_its_fields(opening):
    upside_down = np.rot90(registers.register(), 2)
    boxes = [[100, 300, 40, 60], [140, 300, 40, 60]]
    person = opening([{"type": "digits", "name": "n", "boxes": boxes}], picture_of(upside_down))
    person.sees("looks upside down")
    person.press("Turn it upright")
    data, (width, height) = person.on_disk(), registers.SIZE
    assert data["turn"] == [180]
    assert data["fields"][0]["boxes"] == [[width - x, height - 360, 40, 60] for x in (180, 140)]
    expect(person.page.locator(".sheet:not(.searching)")).to_be_visible()
    expect(person.page.get_by_text("looks upside down")).to_have_count(0)
    person.press("Undo")
    person.sees("looks upside down")


def test_a_register_is_adopted_with_one_drag(opening):
    person = opening(picture=picture_of(registers.register()))
    person.page.locator(".sheets").evaluate("(it) => (it.style.width = '55%')")
    person.drag_over([Cell("", "", registers.WHOLE)], registers.SIZE, margin=0)
    person.sees("14 rows of 5 columns.")
    person.type("\nName\nAge\nWeight\nCard\nVillage\n")
    person.sees("Change the 14 rows")
    (table,) = person.on_disk()["fields"]
    assert [(c["name"], c["type"], c.get("writing"), len(c["below"])) for c in table["columns"]] == [
        ("name", "text", None, 13),
        ("age", "number", "free", 13),
        ("weight", "number", "free", 13),
        ("card", "digits", None, 13),
        ("village", "text", None, 13),
    ]
    assert np.allclose(table["columns"][2]["below"][-1][0], registers.cells()[-1, 3], atol=3)
    person.sees("1 field.")
