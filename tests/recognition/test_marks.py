"""Marks and digits as people make them."""

import cv2
import numpy as np
import pytest

from formkit.readings import BLANK, FILL, MARK, NOT_A_DIGIT, VOID
from reader.simulation.writer import PEN_COLOURS
from tests.support.office import DPI, REGISTER, Office


def box_of(office, field, index=0):
    cells = [cell for cell in office.form.template.pages[0].cells if cell.field == field]
    return np.array(cells[index].box) * DPI / office.form.template.dpi


def read_with(office, symbols, **habits):
    (paper,) = office.fill(symbols=symbols, **{"mark": "tick", **habits})
    office.scan(paper.pixels, "page")
    office.read()
    return {field: (row["value"], row["status"]) for field, row in office.values("page").items()}


@pytest.mark.parametrize(
    "habits",
    [
        *({"colour": colour} for colour in PEN_COLOURS.values()),
        {"colour": (175, 175, 175), "pen_mm": 0.3},
        *({"mark": mark} for mark in ("tick", "cross", "stroke", "ring", "fill")),
        {"mark": "cross", "pen_mm": 0.9},
    ],
    ids=str,
)
def test_any_pen_and_any_mark_is_read(office, habits):
    (paper,) = office.fill(
        office.sample(1) | {f"people[{row}].consent": "yes" for row in (1, 2, 3)}, seed=1, **habits
    )
    office.scan(paper.pixels, "page")
    office.read()
    wrong, flagged = office.misread("page", paper.values)
    assert not wrong
    asked = ("number", "worker", *["consent"] * (habits.get("mark") in ("cross", "stroke", "ring")))
    assert {path for path in flagged if not path.endswith(asked)} == set()


def test_a_tail_that_runs_into_the_next_box_marks_nothing(office):
    values = {"people[1].name": "?", "people[2].name": "?", "people[2].consent": "yes"}
    (paper,) = office.fill(values, mark="tick")
    (x, y, width, height), above = box_of(office, "people[2].consent"), box_of(office, "people[1].consent")
    tail = np.array([(x + width * 0.6, y + height * 0.4), (x + width * 0.95, above[1] + height * 0.85)])
    cv2.polylines(paper.pixels, [tail.astype(np.int32)], False, (120, 40, 20), 2, cv2.LINE_AA)
    office.scan(paper.pixels, "page")
    office.read()
    office.assert_read("page", paper.values, flagged_at_most=0)


def test_a_blacked_out_box_beside_a_fresh_mark_is_cancelled_as_the_form_says(office):
    assert read_with(office, {"meets": [FILL, MARK, BLANK]})["meets"] == ("monthly", "ok")


def test_it_is_flagged_where_the_form_names_no_way_to_correct(tmp_path):
    office = Office(tmp_path, {**REGISTER, "correction": "none"})
    assert read_with(office, {"meets": [FILL, MARK, BLANK]})["meets"][1] == "review"


def test_a_cross_that_is_loosely_scribbled_out_is_no_plain_mark(office):
    values = {f"people[{row}].pregnant": "yes" for row in range(1, 7)}
    (paper,) = office.fill(values, mark="cross", pen_mm=0.35)
    x, y, side, _ = box_of(office, "people[3].pregnant")
    zigzag = [(x + side * (0.15 + 0.08 * step), y + side * (0.15, 0.85)[step % 2]) for step in range(10)]
    cv2.polylines(paper.pixels, [np.array(zigzag, np.int32)], False, (30, 30, 30), 2, cv2.LINE_AA)
    office.scan(paper.pixels, "page")
    office.read()
    assert office.misread("page", paper.values)[1] == {"people[3].pregnant"}


def test_corrections_that_cannot_be_settled_are_flagged(office):
    values = read_with(office, {"meets": [MARK, MARK, BLANK], "people[1].consent": [FILL]})
    assert values["meets"] == ("weekly monthly", "review")
    assert values["people[1].consent"][1] == "review"


@pytest.mark.parametrize(
    "cells", [[*"407", BLANK, BLANK, BLANK], [BLANK, BLANK, BLANK, *"407"], [VOID, VOID, VOID, *"407"]]
)
def test_a_short_number_may_sit_anywhere(office, cells):
    assert read_with(office, {"worker": cells})["worker"] == ("407", "ok")


def test_gaps_scribbles_and_short_phones_are_flagged(office):
    values = read_with(
        office,
        {
            "worker": [*"40", BLANK, *"723"],
            "people[1].number": [*"98765", NOT_A_DIGIT, *"3210"],
            "people[2].number": [*"987654321", BLANK],
        },
    )
    assert values["worker"] == ("40723", "review")
    assert values["people[1].number"][1] == "review"
    assert values["people[2].number"] == ("987654321", "review")


def test_a_speck_in_an_empty_row_is_dropped_but_a_lone_digit_is_not(office):
    (paper,) = office.fill({}, symbols={"people[3].number": [BLANK] * 4 + ["1"] + [BLANK] * 5})
    for field in ("people[6].number", "people[7].consent", "people[8].name"):
        x, y, width, height = box_of(office, field)
        cv2.circle(paper.pixels, (int(x + width * 0.35), int(y + height * 0.7)), 1, (40, 40, 40), -1)
    office.scan(paper.pixels, "page")
    office.read()
    assert [(row["row"], row["number"], row["needs_review"]) for row in office.table("register-people")] == [
        ("3", "1", "number")
    ]


def test_a_pre_printed_number_that_is_scribbled_over_is_flagged(tmp_path):
    office = Office(tmp_path, given={"block": "Gaya", "worker": "204815", "people[1].name": "Asha"})
    for copy in range(2):
        (paper,) = office.fill({"meets": ("weekly", "never")[copy]}, copy=copy)
        x, y, width, height = box_of(office, "worker", 2)
        zigzag = [(x + width * (0.15 + 0.1 * step), y + height * (0.2, 0.8)[step % 2]) for step in range(8)]
        cv2.polylines(paper.pixels, [np.array(zigzag, np.int32)] * copy, False, (120, 40, 20), 2, cv2.LINE_AA)
        office.scan(paper.pixels, f"copy{copy}")
    office.read()
    assert [(row["worker"], row["needs_review"]) for row in office.table("register")] == [
        ("204815", ""),
        ("204815", "worker"),
    ]
