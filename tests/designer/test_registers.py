"""Finding a ruled table, and which way up a page is."""

import cv2
import numpy as np
import pytest

from formkit.checker import load_spec
from formkit.designer.preview import page_pixels, pdf_of
from formkit.designer.ruled_tables import find_table
from formkit.designer.upright import right_turn
from formkit.layout.flow import lay_out
from formkit.spec.examples import EXAMPLES
from tests.designer import registers
from tests.designer.registers import ROW, ROWS, WHOLE, bent, register


def shape_of(table):
    return len(table.columns[0].rows) - table.head - table.foot, [len(c.rows[-1]) for c in table.columns]


@pytest.mark.parametrize(
    ("drawing", "camera"),
    [
        ({}, {}),
        ({"sides": False}, {"angle": -1}),
        ({"filled": True}, {"angle": 2}),
        ({"filled": True}, {"taper": 0.08, "curve": 35}),
    ],
)
def test_one_drag_finds_each_cell(drawing, camera):
    page, source = bent(register(**drawing), np.random.default_rng(0), **camera)
    table = find_table(page, WHOLE)
    assert (table.head, shape_of(table)) == (1, (ROWS, [1, 1, 1, 1, 4, 1]))
    assert drawing.get("filled") or [column.printed for column in table.columns] == [True] + [False] * 5
    for column, wanted in zip(table.columns, registers.cells().transpose(1, 0, 2), strict=True):
        middles = np.array(
            [np.mean([(x + w / 2, y + h / 2) for x, y, w, h in r], 0) for r in column.rows[1:]]
        )
        assert abs(np.array(source(*middles.T)).T - (wanted[:, :2] + wanted[:, 2:] / 2)).max() < 5


def test_a_rough_drag_over_a_part_takes_the_cells_whose_middles_it_holds():
    x, y, *_ = registers.cells()[0, 1]
    table = find_table(register(filled=True), (x + 60, y + 15, 440, 5 * ROW - 25))
    assert (table.head, shape_of(table)) == (0, (5, [1, 1, 1]))


def test_a_band_that_heads_a_section_is_no_row():
    page, levels = register(), registers.LEVELS
    for row in (1, 8):
        page[levels[row] + 1 : levels[row + 1] - 1, registers.LEFT + 2 : registers.EDGES[-1] - 2] = 255
    assert shape_of(find_table(page, WHOLE)) == (ROWS - 2, [1, 1, 1, 1, 4, 1])


@pytest.mark.parametrize(
    "drag", [(100, 60, 1000, 170), (100, 1300, 1000, 400), (0, 0, 0, 0), (5000, 0, 90, 90)]
)
def test_there_is_no_table_in_text_or_on_bare_paper(drag):
    assert find_table(register(), drag) is None


def test_a_page_is_known_to_be_on_its_side_or_upside_down():
    pages = [register(filled=True)] + [
        page_pixels(pdf_of(lay_out(load_spec(path))), 0, 1240)
        for path in (EXAMPLES / "shg-roster.json", EXAMPLES / "vaccination-register.json")
    ]
    for turns, page in enumerate(pages, 1):
        assert right_turn(np.rot90(page, turns).copy()) == 90 * turns % 360
    assert right_turn(np.full((900, 700), 255, np.uint8)) is None


def test_a_picture_that_is_upside_down_is_adopted_upright(desk):
    picture = cv2.imencode(".png", np.rot90(register(), 2))[1].tobytes()
    file = desk.ask("from-paper", upload=desk.upload("book.png", picture), blank=True)["file"]
    assert desk.ask("open", file=file)["data"]["turn"] == [180]
    assert desk.ask("boxes", file=file, page=1, turn=0)["wrong_by"] == 180
