"""Finds writing that is struck out within its own cell, and words that cancel a whole page."""

from functools import cache

import cv2
import numpy as np

from formkit.readings import ALTERED, BLANK
from reader.arrays import Array, Ink
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.places import Role, around, clusters, window
from reader.ink.strikes import is_name
from reader.ink.strokes import Strokes
from reader.recognition.model import SHIPPED, Network

VIEW = (32, 128)
"""The rows and columns to which writing is stretched for the network."""

LEAST_WRITING_MM, LINE_OF_WRITING_MM = 8, (2.2, 13)
"""The least width that is judged, and its heights: less is a dash, and more is several lines."""

STRUCK, STRUCK_IN_A_PLAIN_HAND, PLAIN_HAND = 0.998, 0.97, 0.01
"""The odds from which writing counts as struck out. Some people's looks a little like it, so the second
holds only where most other writing on the page has less than the third."""

LETTER_MM, LETTERS, WORD_MM = 5.5, 5, 34
"""A word across a page has at least so many letters of this height, and this width; one fewer if
they are tall."""

LETTER_GAP = 0.35
"""Of a letter's height: half of the widest gap within a word."""

LARGE_WORD_MM = (60, 14)
"""Or, in joined writing, this width and height, which few signatures reach."""

MARGIN_MM = 18
"""Notes nearer than this to the paper's edge cancel nothing."""


def shown(darkness: Ink) -> Array:
    """The network's input for the box around some writing."""
    if darkness.shape[1] > 2 * VIEW[1]:
        darkness = cv2.blur(darkness, (darkness.shape[1] // VIEW[1], 1))
    view = cv2.resize(darkness, VIEW[::-1])
    return np.asarray(view[..., None] / np.float32(max(view.max(), 1)))


@cache
def _network() -> Network:
    return Network(SHIPPED / "ink" / "strikes.tflite", 2)


def heed_struck_writing(found: Findings, strokes: Strokes) -> None:
    places, views = found.places, {}
    for cell in np.flatnonzero(
        (places.roles == Role.PICTURE) & (strokes.entry_mm >= LEAST_WRITING_MM)
    ).tolist():
        is_printed = places.blank.page.cells[cell].field in found.printed
        inner = places.boxes[cell].round().astype(int)
        box = np.clip(strokes.entries[cell], inner[[0, 1, 0, 1]], inner[[2, 3, 2, 3]])
        width, height = (box[2:] - box[:2]) / places.mm
        if places.questions[cell].fixed:  # the print is taken away, so a strike is all that is left
            if (
                width > LEAST_WRITING_MM > height
                and places.row_of[cell] >= 0
                and found.filled(places.rows[places.row_of[cell]]).sum() > 1
            ):
                found.flag(places.rows[places.row_of[cell]], reasons.STRUCK_ROW, box)
        elif (
            (found.readings[cell].best == ALTERED or not is_printed)
            and width >= LEAST_WRITING_MM
            and LINE_OF_WRITING_MM[0] < height < LINE_OF_WRITING_MM[1]
        ):
            views[cell] = box, shown(strokes.darkness[window(box)])
    chances = _network()(np.array([view for _, view in views.values()])).odds[:, 1]
    judged = {cell: (box, odds) for (cell, (box, _)), odds in zip(views.items(), chances, strict=True)}
    for cell, (box, odds) in judged.items():
        if odds < STRUCK_IN_A_PLAIN_HAND:
            continue
        others = sorted(each for other, (_, each) in judged.items() if other != cell and each < STRUCK)
        if odds > STRUCK or not others or others[len(others) * 3 // 4] < PLAIN_HAND:
            own = np.flatnonzero(strokes.owner == cell)
            if (
                len(own) <= 2
                and all(strokes.is_straight(strokes.stroke == each, 2) for each in own)
                and len(own)
            ):
                found.read_as(cell, BLANK)  # a line through a cell that was not used
            elif is_name(places, np.array([cell]))[0]:
                found.flag(places.rows[places.row_of[cell]], reasons.STRUCK_ROW, box)
            else:
                found.flag([cell], reasons.STRUCK, box)


def heed_large_words(found: Findings, boxes: Array) -> None:
    """`boxes` hold the strokes that are no entry. Large writing among them may say CANCELLED."""
    places, size = found.places, np.array(found.places.blank.size) / found.places.mm
    boxes = boxes / places.mm
    middles = boxes.reshape(-1, 2, 2).mean(axis=1)
    large = (boxes[:, 3] - boxes[:, 1] >= LETTER_MM) & (
        (middles > MARGIN_MM) & (middles < size - MARGIN_MM)
    ).all(axis=1)
    boxes = boxes[large]
    for word in clusters(boxes, 1 + LETTER_GAP * np.minimum(boxes[:, 3] - boxes[:, 1], 25), 1):
        letters = boxes[word]
        box = around(letters)
        width, height = box[2:] - box[:2]
        # A stamp is about as high as it is wide, but so is a word that slants.
        spelt = len(letters) >= LETTERS - (height > 2 * LETTER_MM) and width >= (
            WORD_MM if width > 2.5 * height else LARGE_WORD_MM[0]
        )
        if not (spelt or (width >= LARGE_WORD_MM[0] and height >= LARGE_WORD_MM[1])):
            continue
        # Somebody else's form has places to write that are not among its fields.
        over_cells = (places.cell_at[window(box * places.mm)] >= 0).mean() > 0.25
        if not places.blank.template.adopted or (
            over_cells and height >= LARGE_WORD_MM[1] and not found.fills_boxes
        ):
            found.flag(range(len(places.boxes)), reasons.STRUCK_PAGE, box * places.mm)
