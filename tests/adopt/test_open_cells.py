import numpy as np
import pytest

from formkit.adopt.adopt import locate
from formkit.api import SpecError

PAGE = [np.full((800, 600), 255, np.uint8)]
BOX, NEXT = [50, 50, 200, 40], [50, 100, 200, 40]


def kinds(*fields, **form):
    _, (page,) = locate(PAGE, {"fields": list(fields), **form}, "f")
    return [cell.kind for cell in page.cells]


@pytest.mark.parametrize("kind", ["digits", "number", "phone", "date", "time"])
def test_a_free_field_takes_one_box(kind):
    field = {"type": kind, "name": "a", "box": BOX} | ({"region": "IN"} if kind == "phone" else {})
    assert kinds({**field, "writing": "free"}) == kinds(field, writing="free") == ["number"]


def test_boxes_stay_boxes_on_a_form_with_free_writing():
    assert kinds({"type": "digits", "name": "a", "boxes": [BOX, NEXT]}, writing="free") == ["digit"] * 2
    with pytest.raises(SpecError, match=r"has 2 boxes\. Give 1"):
        kinds({"type": "digits", "name": "a", "writing": "free", "boxes": [BOX, NEXT]})


def test_a_table_hands_free_writing_to_its_columns():
    column = {"type": "number", "name": "a", "max": 99, "box": BOX, "below": [[NEXT]]}
    assert kinds({"type": "table", "name": "t", "writing": "free", "columns": [column]}) == ["number"] * 2


def test_letters_and_words_can_be_adopted():
    assert kinds({"type": "letters", "name": "a", "boxes": [BOX, NEXT]}) == ["letter"] * 2
    assert kinds({"type": "text", "name": "a", "box": BOX, "read": True}) == ["word"]
    assert kinds({"type": "text", "name": "a", "box": BOX, "list": "v"}, lists={"v": ["Gaya"]}) == ["word"]


def test_a_reference_can_be_turned():
    _, (page,) = locate(PAGE, {"turn": [90], "fields": [{"type": "text", "name": "a", "box": BOX}]}, "f")
    assert page.size == (800, 600)
