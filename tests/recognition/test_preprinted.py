"""Values that were printed in their boxes, and then changed by hand."""

import cv2
import numpy as np
import pytest

from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from tests.support.office import DPI, REGISTER, Office

NAMES = ["Rani Devi", "सुनीता कुमारी", "زرمينه", "Mohammed Rahman"]
GIVEN = {"block": "Gaya", "worker": "104101"} | {f"people[{n}].name": v for n, v in enumerate(NAMES, 1)}
BLUE = (140, 50, 25)


def box_of(office, path):
    page = office.form.template.pages[0]
    return (np.array(page.cells[page.fields[path][0]].box) * DPI / office.form.template.dpi).astype(int)


@pytest.mark.parametrize("capture", ["flatbed", "feeder", "phone"])
def test_a_name_that_is_struck_out_added_to_or_wiped_is_flagged(tmp_path, capture):
    office = Office(tmp_path, given=GIVEN)
    (paper,) = office.fill(copy=2)
    x, y, _, height = box_of(office, "people[1].name")
    cv2.line(paper.pixels, (x + 6, y + height // 2), (x + 130, y + height // 2 - 3), BLUE, 2)
    x, y, _, height = box_of(office, "people[2].name")
    cv2.putText(paper.pixels, "Gita", (x + 160, y + height - 16), 6, 1, BLUE, 2)
    x, y, _, height = box_of(office, "people[3].name")
    paper.pixels[y + 6 : y + height - 6, x + 6 : x + 120] = 255
    office.scan(paper.pixels, "page", capture)
    # A later run puts this one's PDF aside.
    build(parse_spec(REGISTER), tmp_path / "form", values=[{**GIVEN, "people[4].name": "Om"}])
    api.read(office.scans, tmp_path / "form", office.out, jobs=1)
    rows = [office.values("page")[f"people[{n}].name"] for n in (1, 2, 3, 4)]
    assert [row["status"] for row in rows] == ["review", "review", "review", "ok"]
    assert [row["value"] for row in rows] == NAMES


def test_a_printed_digit_that_is_changed_between_two_scans_is_flagged(tmp_path):
    office = Office(tmp_path, given=GIVEN)
    (paper,) = office.fill()
    office.scan(paper.pixels, "first")
    office.read()
    assert office.values("first")["worker"]["status"] == "ok"
    x, y, width, height = box_of(office, "worker")
    paper.pixels[y + 5 : y + height - 5, x + 5 : x + width - 5] = 255
    cv2.putText(paper.pixels, "8", (x + 10, y + height - 14), 0, 1.3, BLUE, 2)
    office.scan(paper.pixels, "second", seed=1)
    office.read()
    assert office.pages()["second"]["sheet"] == office.pages()["first"]["sheet"]
    assert office.values("first")["worker"]["status"] == "review"
