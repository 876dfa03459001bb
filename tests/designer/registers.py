"""Draws the page of a ruled register, as a ministry prints it and a nurse fills it in."""

from itertools import pairwise

import cv2
import numpy as np

HEADINGS = {"No.": 70, "Name of the child": 330, "Age": 90, "Weight": 120, "Card": 160, "Village": 250}
SIZE, LEFT, TOP, HEAD, ROW, ROWS = (1240, 1754), 110, 260, 90, 62, 14
EDGES = np.cumsum([LEFT, *HEADINGS.values()])
LEVELS = np.r_[TOP, TOP + HEAD + ROW * np.arange(ROWS + 1)]
WHOLE = (LEFT - 20, TOP - 20, int(EDGES[-1]) - LEFT + 40, int(LEVELS[-1]) - TOP + 40)


def register(*, filled=False, sides=True, seed=0):
    """The column "Card" is ruled into four digit boxes."""
    page, rng = np.full(SIZE[::-1], 255, np.uint8), np.random.default_rng(seed)

    def write(text, x, y, size=0.75, font=cv2.FONT_HERSHEY_DUPLEX, width=1):
        cv2.putText(page, text, (int(x), int(y)), font, size, 30, width, cv2.LINE_AA)

    write("Register of children weighed at the health post", LEFT, 130, 1.1)
    write("Please fill in one row for each child, and bring the book to the meeting.", LEFT, 215)
    page[150:152, LEFT : EDGES[-1]] = 0
    for y in LEVELS:
        page[y - 1 : y + 1, LEFT : EDGES[-1]] = 60
    for x in EDGES if sides else EDGES[1:-1]:
        page[TOP : LEVELS[-1], x - 1 : x + 1] = 60
    for x in EDGES[4] + 40 * np.arange(1, 4):
        page[LEVELS[1] : LEVELS[-1], x] = 60
    for heading, x in zip(HEADINGS, EDGES, strict=False):
        write(heading, x + 12, TOP + 55)
    for number, y in enumerate(LEVELS[1:-1], 1):
        write(str(number), LEFT + 18, y + 40)
        for x, text in zip(EDGES[1:], ("Amina Bello Musa", "11", "17.1", "1171", "Tillaberi"), strict=False):
            if filled and number < ROWS - 2:
                dx, dy = rng.integers(-8, 16, 2)
                write(text, x + 12 + dx, y + 45 + dy, 1.5, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 2)
    return page


def cells():
    """By row and column, without the headings."""
    return np.array([[(a, y, b - a, ROW) for a, b in pairwise(EDGES)] for y in LEVELS[1:-1]], float)


def bent(page, rng, *, angle=0.0, taper=0.0, curve=0.0):
    """The page as a camera shows it, and a function that says where a point has gone."""
    width, height = SIZE

    def source(x, y):
        u, v, turn = x - width / 2, y - height / 2, np.radians(angle)
        u, v = u * np.cos(turn) - v * np.sin(turn), u * np.sin(turn) + v * np.cos(turn)
        u = u * (1 + taper * v / height)
        return u + width / 2, v + height / 2 + curve * (1 - x / width) ** 3

    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    maps = [each.astype(np.float32) for each in source(x, y)]
    soft = cv2.GaussianBlur(cv2.remap(page, *maps, cv2.INTER_LINEAR, borderValue=255), (0, 0), 0.7)
    lit = soft * np.linspace(0.65, 0.95, width) + rng.normal(0, 4, page.shape)
    return lit.clip(0, 255).astype(np.uint8), source


def picture_of(page):
    return cv2.imencode(".png", page)[1].tobytes()
