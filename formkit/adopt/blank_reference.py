"""Takes the entries off a filled-in sheet, so that it can serve as a form's blank."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from formkit.template.model import ALIKE_WITHIN, Cell

Picture = NDArray[np.uint8]
Look = NDArray[np.float32]
MARGIN = 0.2
"""Of a box's shorter side: how much around it is replaced with it."""

ENOUGH_ALIKE = 4
INKED, EXTRA_INK = 0.25, 0.015
"""Ink takes away this share of the light. A box with this share of ink beyond its fellows' is marked."""

RULE, RULE_PLAY = 0.7, 0.1
"""Of the smallest cell's side: the shortest straight run that is a rule, and its distance from the
outline."""

ENTRY = 0.3
"""A stroke with this share of its ink in cells is an entry, and goes with its tails."""


def without_entries(picture: Picture, cells: Sequence[Cell]) -> Picture:
    """Wipe the strokes in each cell, and give each box that is still inked the look of its empty fellows."""
    if not cells:
        return picture
    marks = [cell for cell in cells if cell.kind == "mark"]
    blank = _without_strokes(picture, cells, marks)
    for cell in cells:
        if cell.kind != "mark":
            inside = _window(blank, cell, -2.5 / min(cell.box[2:]) - 0.03)
            inside[:] = np.percentile(inside, 75)
    for group, chosen in _families(marks):
        empty = _empty_look(blank, group)
        for cell in chosen:
            window, paper = _window(blank, cell, MARGIN), np.percentile(_window(blank, cell, 2 * MARGIN), 90)
            look = cv2.resize(empty, window.shape[::-1])
            if (cv2.erode(look, np.ones((3, 3))) - window / max(paper, 1) > INKED).mean() > EXTRA_INK:
                window[:] = np.clip(look * paper, 0, 255)
    return blank


def _families(marks: list[Cell]) -> list[tuple[list[Cell], list[Cell]]]:
    """Boxes that are printed alike, each group with those of its boxes that it is the model for."""
    sizes: dict[tuple[float, float], list[Cell]] = {}
    for cell in marks:
        alike = (size for size in sizes if np.allclose(size, cell.box[2:], 0.1, ALIKE_WITHIN / 2))
        sizes.setdefault(next(alike, cell.box[2:]), []).append(cell)
    families = []
    for group in sizes.values():
        options: dict[str | None, list[Cell]] = {}
        for cell in group:  # bubbles with the same option have the same letter inside
            options.setdefault(cell.option, []).append(cell)
        families += [(own, own) for own in options.values() if len(own) >= ENOUGH_ALIKE]
        if rest := [cell for own in options.values() if len(own) < ENOUGH_ALIKE for cell in own]:
            families.append((group, rest))
    return families


def _without_strokes(picture: Picture, cells: Sequence[Cell], marks: list[Cell]) -> Picture:
    side = int(min(min(cell.box[2:]) for cell in cells))
    paper = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, np.ones((2 * side + 1,) * 2)).astype(np.uint8)
    inked = (picture < (1 - INKED / 2) * paper).astype(np.uint8)
    run, play = max(3, int(RULE * side)) | 1, np.ones((3, 3), np.uint8)
    printed = cv2.max(
        *(cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones(k)) for k in ((1, run), (run, 1)))
    ).astype(np.uint8)
    inside = np.zeros_like(inked)
    for cell in cells:
        _window(inside, cell, -RULE_PLAY * side / min(cell.box[2:]))[:] = 1
    printed[inside > 0] = 0
    for group, chosen in _families(marks):
        if len(group) >= ENOUGH_ALIKE:  # what nearly every box has is print: a round outline, or a letter
            looks = np.array([cv2.erode(look, play) for look in _looks(picture, group)], np.float32)
            common = np.asarray(np.percentile(looks, 90, axis=0), np.float32)
            for window in (_window(printed, cell, MARGIN) for cell in chosen):
                window |= cv2.resize(common, window.shape[::-1]) < 1 - INKED / 2
        else:
            for cell in chosen:
                _window(printed, cell, MARGIN)[_window(inside, cell, MARGIN) == 0] = 1
    strokes = inked & ~printed
    labels = cv2.connectedComponents(cv2.min(cv2.dilate(strokes, np.ones((side // 6 | 1,) * 2)), inked))[
        1
    ].astype(int)
    own = labels[strokes > 0]
    entries = np.bincount(own, inside[strokes > 0], labels.max() + 1) > ENTRY * np.bincount(
        own, None, labels.max() + 1
    )
    wiped = cv2.dilate((entries[labels] & (strokes > 0)).astype(np.uint8), play, iterations=2) > printed
    return np.where(wiped, cv2.blur(paper, (9, 9)) - _grain(picture, paper), picture).astype(np.uint8)


def _grain(picture: Picture, paper: Picture) -> int:
    """By how much the paper's usual level lies below its lightest."""
    return min(int(np.median((paper - picture)[::7, ::7])), int(paper.min()))


def _window(picture: Picture, cell: Cell, margin: float) -> Picture:
    x, y, width, height = map(int, cell.box)
    grow = max(round(margin * min(width, height)), 1 - min(width, height) // 2)
    return picture[max(0, y - grow) : y + height + grow, max(0, x - grow) : x + width + grow]


def _looks(picture: Picture, cells: list[Cell]) -> list[Look]:
    """The boxes at one size, with the paper at 1."""
    windows = [_window(picture, cell, MARGIN) for cell in cells]
    shape = max(window.shape for window in windows)
    return [
        np.asarray(cv2.resize(w, shape[::-1]) / max(np.percentile(w, 90), 1), np.float32) for w in windows
    ]


def _empty_look(picture: Picture, cells: list[Cell]) -> Look:
    """The median of the lighter half of the boxes."""
    looks = sorted(_looks(picture, cells), key=lambda look: -look.mean())
    return np.asarray(np.median(looks[: (len(looks) + 1) // 2], axis=0), np.float32)
