"""Somebody else's ruled register, whose cells are of any size and share their rules."""

import cv2
import numpy as np
import pytest

from formkit.adopt.adopt import adopt
from reader.simulation import pen
from reader.simulation.mark_shapes import MAKERS
from tests.support.office import Office

MM = 150 / 25.4
ROWS, COLUMNS = 12, 6


def register(width, height):
    """A blank page, and its cells."""
    page, boxes = np.full((1754, 1240), 255, np.uint8), {}
    cv2.putText(page, "Attendance register of class 4", (110, 150), 0, 1.3, 0, 3)
    for row in range(ROWS):
        y = round(260 + row * height * MM)
        cv2.putText(
            page,
            f"{row + 1} {['Asha', 'Binod', 'Chanda', 'Dev', 'Esha'][row * 3 % 5]}",
            (70, y + 28),
            0,
            0.7,
            0,
            2,
        )
        for column in range(COLUMNS):
            x = round(260 + column * width * MM)
            boxes[f"r{row}c{column}"] = [x, y, round(width * MM), round(height * MM)]
            cv2.rectangle(page, (x, y), (round(x + width * MM), round(y + height * MM)), 60, 1)
    cv2.putText(page, "Checked by the head teacher, on the last day", (110, 1650), 0, 1, 0, 2)
    return page, boxes


def ticked(page, boxes, seed, shape="tick"):
    rng, ink, truth = np.random.default_rng(seed), np.zeros_like(page), {}
    for name, (x, y, width, height) in boxes.items():
        truth[name] = "yes" if rng.random() < 0.6 else "no"
        if truth[name] == "yes":
            side = rng.uniform(3.5, 5.5) * MM
            corner = np.array([x, y]) + rng.uniform(0.1, 0.9, 2) * (np.array([width, height]) - side)
            pen.draw(ink, MAKERS[shape](rng), (*corner, side, side), 2, 200)
    return cv2.subtract(page, ink), truth


def read(tmp_path, reference, boxes, scan, **keys):
    fields = [{"name": name, "type": "checkbox", "box": box} for name, box in boxes.items()]
    office = Office(tmp_path, given={}, form=adopt([reference], {"fields": fields, **keys}, tmp_path, "a"))
    office.scan(cv2.cvtColor(scan, cv2.COLOR_GRAY2BGR), "page")
    office.read()
    return office


@pytest.mark.parametrize(("size", "shape"), [((7, 7), "cross"), ((19, 10), "tick"), ((25, 18), "tick")])
def test_marks_are_read_in_cells_of_any_size(tmp_path, size, shape):
    page, boxes = register(*size)
    scan, truth = ticked(page, boxes, 1, shape)
    read(tmp_path, page, boxes, scan).assert_read("page", truth, flagged_at_most=1)


@pytest.mark.parametrize("size", [(7, 7), (19, 10)])
def test_a_filled_in_register_serves_as_the_reference(tmp_path, size):
    page, boxes = register(*size)
    scan, truth = ticked(page, boxes, 1)
    office = read(tmp_path, ticked(page, boxes, 2)[0], boxes, scan, reference_is_blank=False)
    office.assert_read("page", truth, flagged_at_most=1)


def test_a_guide_that_is_printed_darker_than_the_references_is_not_read(tmp_path):
    def form(level):
        page, boxes = register(14, 16)
        for x, y, width, height in boxes.values():
            for top in (0.2, 0.5):
                corner = np.array([x + 0.3 * width, y + top * height])
                cv2.rectangle(
                    page,
                    corner.astype(int),
                    (corner + np.array([0.4 * width, 0.3 * height])).astype(int),
                    level,
                    1,
                )
        return page, list(boxes.values())

    (reference, boxes), (scan, _), rng = form(232), form(150), np.random.default_rng(0)
    ink, truth = np.zeros_like(scan), {f"n{row}": str(rng.choice([1, 14, 31, 611])) for row in range(ROWS)}
    for row, number in enumerate(truth.values()):
        for digit, (x, y, width, height) in zip(number[::-1], boxes[row * COLUMNS :][:3][::-1], strict=False):
            strokes = pen.trace(pen.DIGIT_STYLES[int(digit)][0], rng)
            pen.draw(
                ink,
                strokes,
                (x + (0.45 if digit == "1" else 0.3) * width, y + 0.2 * height, 0.4 * width, 0.6 * height),
                3,
                230,
            )
    fields = [
        {"name": f"n{row}", "type": "digits", "boxes": boxes[row * COLUMNS :][:3]} for row in range(ROWS)
    ]
    office = Office(tmp_path, given={}, form=adopt([reference], {"fields": fields}, tmp_path, "a"))
    office.scan(cv2.cvtColor(cv2.subtract(scan, ink), cv2.COLOR_GRAY2BGR), "page")
    office.read()
    office.assert_read("page", truth, flagged_at_most=1)
