"""Numbers, capitals and words, from paper to the results."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.recognition.open_cells import LINE, MARGIN, Printed, own_writing
from reader.recognition.spelling import chances_of, likeliest_strings
from reader.simulation.stack import Printer
from tests.support.office import Office

VILLAGES = ["Rampur", "Bodh Gaya", "Belaganj", "Tikari", "Manpur", "Sherghati"]
COLUMNS = [
    {"type": "letters", "name": "house", "length": 4, "pattern": "[A-Z]{2}[0-9]{2}"},
    {"type": "text", "name": "village", "list": "villages"},
    {"type": "number", "name": "kg", "max": 90, "decimals": 1, "writing": "free"},
    {"type": "number", "name": "paid", "max": 200_000, "writing": "free"},
    {"type": "date", "name": "on", "writing": "free"},
]
REGISTER = {
    "id": "free",
    "lists": {"villages": VILLAGES},
    "fields": [
        {"type": "text", "name": "worker", "read": True},
        {"type": "digits", "name": "group", "length": 5, "writing": "free", "numerals": "devanagari"},
        {"type": "table", "name": "t", "rows": 6, "columns": COLUMNS},
    ],
}


@pytest.fixture
def register(tmp_path):
    office = Office(tmp_path, REGISTER, copies=1)
    office.printer = Printer(office.form, 200)
    return office


@pytest.mark.parametrize("capture", ["flatbed", "phone"])
def test_a_register_is_read_as_it_was_written(register, capture):
    (paper,) = register.fill(seed=3)
    register.scan(paper.pixels, "a", capture)
    register.read()
    register.assert_read("a", paper.values, flagged_at_most=sum(map(bool, paper.values.values())) // 3)


def test_signs_are_understood_and_what_is_odd_is_flagged(register):
    written = {
        "t[1].paid": ("1,25,000", "125000"),
        "t[2].paid": ("250/-", "250"),
        "t[3].paid": ("-", ""),
        "t[4].paid": ('"', None),
        "t[5].paid": ("#480", None),
        "t[1].kg": ("7,5", "7.5"),
        "t[2].village": ("DUMARIA", None),
    }
    values = {f"t[{row}].house": "AB23" for row in range(1, 6)}
    (paper,) = register.fill(values, symbols={path: [text] for path, (text, _) in written.items()})
    register.scan(paper.pixels, "a")
    register.read()
    rows = register.values("a")
    for path, (_, value) in written.items():
        assert rows[path]["status"] == "review" if value is None else rows[path]["value"] == value, path
    assert "t[6].paid" not in rows


def test_a_form_without_them_loads_no_new_network(tmp_path):
    office = Office(tmp_path, copies=1)
    office.scan(office.fill()[0].pixels, "a")
    program = (
        "import sys; from reader import api; opened = [];"
        "sys.addaudithook(lambda event, about: opened.append(str(about[0])) if event == 'open' else None);"
        "api.read(*sys.argv[1:], jobs=1); print(*(name for name in opened if name.endswith('.tflite')))"
    )
    command = [sys.executable, "-c", program, office.scans, office.form.pdf, office.out]
    opened = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "digit" in opened
    assert "line.tflite" not in opened
    assert "letter" not in opened.replace(str(tmp_path), "")


def ruled(shift=0):
    """The darkness of one cell of a table, whose rules lie `shift` pixels further right and down."""
    dark = np.zeros((LINE + 2 * MARGIN, 3 * LINE + 2 * MARGIN), np.uint8)
    dark[[MARGIN + shift, -MARGIN + shift], :] = dark[:, [MARGIN + shift, -MARGIN + shift]] = 150
    return dark


def with_text(dark, text, x, y):
    return cv2.putText(dark, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 1, 200, 1)


@pytest.mark.parametrize("shift", [0, 11, -11])
def test_rules_are_followed_and_neighbours_left_out(shift):
    printed, dark = Printed.of(ruled()), ruled(shift)
    with_text(dark, "808", 60, MARGIN + shift + 4)  # it hangs in from the row above
    with_text(dark, "8", MARGIN + shift - 20, 50 + shift)
    assert own_writing(dark, printed) is None
    found = own_writing(with_text(dark, "25", 70, MARGIN + LINE + shift + 3), printed)
    assert 25 < cv2.boundingRect(found.ink)[2] < 45
    assert not found.spills
    assert not found.struck


def test_a_digit_on_the_rule_and_a_straight_strike_are_noticed():
    printed = Printed.of(ruled())
    assert own_writing(with_text(with_text(ruled(), "25", 110, 50), "8", 151, 50), printed).spills
    assert own_writing(
        cv2.line(with_text(ruled(), "25340", 30, 50), (25, 40), (140, 40), 200, 2), printed
    ).struck


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.floats(0.2, 1), min_size=3, max_size=3), min_size=1, max_size=3))
def test_both_decoders_agree_and_account_for_all_odds(weights):
    frames = np.array(weights) / np.sum(weights, axis=1, keepdims=True)
    strings = likeliest_strings(frames, ["", "A", "B"])
    assert sum(strings.values()) == pytest.approx(1)
    texts = [text for text in strings if text]
    assert chances_of(texts, frames, ["", "A", "B"]) == pytest.approx([strings[text] for text in texts])


def test_values_that_were_printed_in_open_cells_are_kept(tmp_path):
    given = {"t[1].house": "AB12", "t[1].village": "Bodh Gaya", "t[1].kg": "7.5", "t[1].on": "2025-04-03"}
    office = Office(tmp_path, REGISTER, copies=1, given=given)
    office.scan(office.fill({"t[1].paid": "250"})[0].pixels, "a")
    office.read()
    rows = office.values("a")
    assert {path: (rows[path]["value"], rows[path]["status"]) for path in given} == {
        path: (value, "ok") for path, value in given.items()
    }
