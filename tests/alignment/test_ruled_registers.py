"""A ministry's register: its rules differ a little from page to page, and it curves into its binding."""

import cv2
import numpy as np
import pytest

from formkit.adopt.adopt import adopt
from reader.pipeline.read_page import PageReader
from reader.simulation import pen

WIDTH, HEIGHT = 1240, 1754
MM = WIDTH / 210
XS, YS = np.array([15, 25, 70, 95, 120, 140, 165, 195]) * MM, (45 + 9 * np.arange(26)) * MM


def ruled(xs, ys):
    page = np.full((HEIGHT, WIDTH), 255, np.uint8)
    cv2.putText(page, "DISTRICT HEALTH REGISTER", (300, 110), 0, 1.2, 0, 3)
    cv2.putText(page, "Village ........  Month ......", (100, 170), 0, 0.8, 0, 2)
    xs, ys = xs.round().astype(int).tolist(), [round(33 * MM), *ys.round().astype(int).tolist()]
    for x, heading in zip(xs, ["No", "Name", "Age", "Weight", "MUAC", "Dose", "Paid", ""], strict=True):
        cv2.line(page, (x, ys[0]), (x, ys[-1]), 40, 2)
        cv2.putText(page, heading, (x + 8, round(41 * MM)), 0, 0.7, 0, 2)
    for y in ys:
        cv2.line(page, (xs[0], y), (xs[-1], y), 40, 2)
    return page


def boxes(xs, ys):
    """Column by column."""
    rows = range(len(ys) - 1)
    return np.array([[(xs[c], ys[r], xs[c + 1] - xs[c], ys[r + 1] - ys[r]) for r in rows] for c in range(7)])


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    columns = [
        {"type": "text", "name": f"c{n}", "box": first, "below": [[box] for box in rest]}
        for n, (first, *rest) in enumerate(boxes(XS, YS).tolist())
    ]
    fields = {"fields": [{"type": "table", "name": "t", "columns": columns}]}
    return PageReader([adopt([ruled(XS, YS)], fields, tmp_path_factory.mktemp("form"), "register")])


@pytest.mark.parametrize(("stray_mm", "curve_mm"), [(0.7, 0), (0, 8), (0.5, 5)])
def test_every_cell_is_found_between_its_own_rules(reader, stray_mm, curve_mm):
    rng = np.random.default_rng(4)
    xs, ys = (rules + rng.uniform(-stray_mm, stray_mm, len(rules)) * MM for rules in (XS, YS))
    ink, true = np.zeros((HEIGHT, WIDTH), np.uint8), boxes(xs, ys)
    for x, y, width, _ in true[:, :18].reshape(-1, 4):
        pen.draw(ink, pen.scrawl(rng, 3), (x + 9, y + 8, 0.6 * width, 38), 2)

    def flattened(x, y):
        sunk = curve_mm * MM * np.exp(-np.maximum(x, 0) / (35 * MM))
        return (x - 1.5 * sunk).astype(np.float32), (y + sunk * (2 * y / HEIGHT - 1)).astype(np.float32)

    maps = flattened(*np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
    book = cv2.remap(np.minimum(ruled(xs, ys), ~ink), *maps, cv2.INTER_LINEAR, borderValue=255)
    alignment = reader.finder.find(np.pad(book, 90, constant_values=120)).alignment
    corners = np.column_stack(flattened(*(alignment.cell_corners[:, 0] - 90).T))
    assert np.abs(corners - true.reshape(-1, 4)[:, :2]).max() < 0.7 * MM
