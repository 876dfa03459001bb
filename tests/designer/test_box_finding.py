import cv2
import numpy as np
import pytest

from formkit.designer.find_boxes import find_boxes
from tests.designer.boxes import share_found, worn
from tests.support.office import REGISTER, Office

BUBBLES = {
    "id": "test",
    "fields": [{"type": "matrix", "name": "q", "questions": 20, "options": list("ABCD"), "shape": "bubble"}],
}


def page():
    return np.full((1754, 1240), 255, np.uint8)


@pytest.mark.parametrize("spec", [REGISTER, BUBBLES])
@pytest.mark.parametrize("filled", [False, True])
def test_boxes_and_bubbles_are_found_on_a_poor_scan(tmp_path, spec, filled):
    office = Office(tmp_path, spec, copies=1)
    paper = office.fill(None if filled else {})[0]
    picture, wanted = worn(paper.pixels, office.form.template.pages[0], np.random.default_rng(0))
    assert share_found(wanted, find_boxes(picture)) >= 0.95


def test_letters_and_frames_are_not_proposed():
    picture, wanted = page(), [(200 + 60 * index, 700, 30, 30) for index in range(4)]
    for line in range(8):
        cv2.putText(picture, "DOOR TO DOOR 2008 food good", (100, 100 + 50 * line), 0, 0.9, 0, 2, cv2.LINE_AA)
    for box in [*wanted, (150, 650, 400, 130)]:
        cv2.rectangle(picture, box, 0, 2)
    found = find_boxes(picture)
    assert (share_found(wanted, found), len(found)) == (1, 4)


def test_dotted_and_pale_boxes_with_a_printed_hint_are_found_whole():
    picture, wanted = page(), [(200 + 44 * index, y, 44, 54) for index in range(4) for y in (300, 500)]
    for x, y, width, height in wanted:
        cv2.rectangle(picture, (x, y), (x + width, y + height), 0 if y == 300 else 205, 2)
        cv2.putText(picture, "M", (x + 12, y + 36), 0, 0.8, 150, 1)
    picture[290:370:6], picture[290:370, ::6] = 255, 255
    found = find_boxes(picture)
    assert (share_found(wanted, found), len(found)) == (1, 8)


@pytest.mark.parametrize("picture", [page(), page() * 0, page()[:1], page()[:3, :3]])
def test_a_picture_without_print_has_no_boxes(picture):
    assert find_boxes(picture) == []
