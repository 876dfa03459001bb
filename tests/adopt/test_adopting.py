import numpy as np
import pytest

from formkit.adopt.adopt import adopt, locate
from formkit.api import SpecError, load_form
from formkit.rules.rulebook import broken_rules

PAPER = [np.full((1100, 800), 255, np.uint8)]


def boxes(count, y):
    return [[20 + 40 * n, y, 36, 44] for n in range(count)]


def test_adopted_fields_have_the_types_and_rules_of_designed_ones(tmp_path):
    paid = {"type": "number", "name": "paid", "decimals": 1, "boxes": boxes(3, 300), "below": [boxes(3, 350)]}
    fields = [
        {"type": "date", "name": "day", "year_digits": 2, "numerals": "pashto", "boxes": boxes(6, 20)},
        {"type": "phone", "name": "phone", "region": "AF", "boxes": boxes(10, 80)},
        {"type": "tally", "name": "doses", "boxes": boxes(7, 140)},
        {"type": "signature", "name": "signed", "box": [20, 200, 300, 60]},
        {"type": "table", "name": "t", "columns": [paid]},
        {"type": "number", "name": "total", "decimals": 1, "total_of": "t.paid", "boxes": boxes(4, 400)},
    ]
    template = load_form(adopt(PAPER, {"fields": fields}, tmp_path, "theirs").pdf).template
    cells = {cell.field: cell for cell in template.pages[0].cells}
    assert [cell.kind for cell in cells.values()] == [
        "digit",
        "digit",
        "mark",
        "image",
        "digit",
        "digit",
        "digit",
    ]
    assert (cells["day"].numerals, cells["t[2].paid"].box) == (("persian",), (100, 350, 36, 44))
    assert len(broken_rules(template.spec, {"t[1].paid": "1.5", "t[2].paid": "2.0", "total": "3.0"})) == 3


def test_an_adopted_number_may_begin_with_a_box_for_minus():
    _, (page,) = locate(
        PAPER, {"fields": [{"type": "number", "name": "n", "min": -9, "boxes": boxes(3, 20)}]}, "f"
    )
    assert [cell.kind for cell in page.cells] == ["mark", "digit", "digit"]


def test_boxes_that_do_not_suit_their_field_are_all_reported():
    column = {"type": "checkbox", "name": "a", "box": [20, 300, 20, 20], "below": [[[790, 340, 20, 20]]]}
    fields = [
        {"type": "date", "name": "day", "boxes": boxes(6, 20)},
        {"type": "table", "name": "t", "columns": [column, {**column, "name": "b", "below": []}]},
    ]
    with pytest.raises(SpecError) as caught:
        locate(PAPER, {"fields": fields}, "theirs")
    assert sorted(problem.path for problem in caught.value.problems) == [
        "$.fields[0].boxes",
        "$.fields[1].columns[0].below[0][0]",
        "$.fields[1].columns[1].below",
    ]
