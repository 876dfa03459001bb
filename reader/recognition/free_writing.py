"""Reads open cells: numbers that are written freely, and words."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from formkit.fields.reasons import CORRECTED, NOT_UNDERSTOOD
from formkit.readings import BLANK, NOT_A_DIGIT, Reading
from reader.alignment.blank_page import BlankPage
from reader.recognition.cells import Cells
from reader.recognition.handwriting import INSET, THICK, is_overlaid, printed_readings
from reader.recognition.line_model import model_for
from reader.recognition.line_view import Writing
from reader.recognition.open_cells import LINE, Found, Printed, crop_size, cut_open, is_blotted, own_writing
from reader.recognition.reasons import COVERED, NUMERALS_UNREAD, OTHER_NUMERALS, RUBBED_OUT, SPILLS, TWO_LINES

BARE_PAPER = 240
"""Of 255, in the evenly lit picture: a cell with nothing darker, beside print, is empty."""

FAINTER, SHOW_THROUGH = 0.35, 0.14
"""Ink under this share of the page's usual darkness is flagged, or ignored if its own is under that."""

NOTICEABLE = 0.3
"""Ink that is taller than this share of a line is flagged, if nothing is read in it."""

UNSEEN = 0.3
"""The share of a cell's ink that may lie above and below the line that was read."""


@lru_cache(maxsize=512)
def prepared(blank: BlankPage, kind: str) -> list[tuple[tuple[int, int], Printed, list[str]]]:
    """For each cell: the size of its crop, what is printed there, and its list's entries."""
    stretch = np.array(blank.fine.shape[::-1]) / blank.size
    cells, lists = [], dict[int, list[str]]()
    for position in blank.positions[kind]:
        cell = blank.page.cells[position]
        size = crop_size(*(pixels * 25.4 / blank.template.dpi for pixels in cell.box[2:]))
        printed = cut_open(blank.fine, (blank.cell_corners[position] + 0.5) * stretch - 0.5, size)
        question = blank.template.spec.slots[cell.field].question
        if id(question) not in lists:
            lists[id(question)] = list(question.expected())
        cells.append((size, Printed.of(printed), lists[id(question)]))
    return cells


def _reading(cells: Cells, found: Found, numerals: tuple[str, ...], entries: Sequence[str]) -> Reading:
    if (model := model_for(cells.kind, cells.model, numerals)) is None:
        return Reading({NOT_A_DIGIT: 1.0}, NUMERALS_UNREAD(script=" or ".join(numerals)))
    writing = Writing(found.dark, model.look)
    odds, script = model.read(writing, numerals, entries)
    if next(iter(odds)) == BLANK:
        return Reading(odds, NOT_UNDERSTOOD if cv2.boundingRect(found.ink)[3] > NOTICEABLE * LINE else "")
    rows = found.ink.sum(axis=1)
    seen = rows[np.abs(np.arange(len(rows)) - writing.middle) < 1.1 * writing.reach].sum()
    doubts = {
        # Running hand fills its loops, so only among digits does a blot mean a correction.
        CORRECTED: found.struck or (bool(numerals) and is_blotted(found)),
        SPILLS: found.spills,
        TWO_LINES: seen < (1 - UNSEEN) * rows.sum(),
        OTHER_NUMERALS(script=script): bool(script),
    }
    return Reading(odds, next((doubt for doubt, holds in doubts.items() if holds), ""))


def read_free_writing(cells: Cells) -> list[Reading]:
    picture, blank = cells.alignment.picture, cells.alignment.blank
    around, printed = prepared(blank, cells.kind), printed_readings(cells)
    readings = [printed.get(at, Reading({BLANK: 1.0})) for at in range(len(around))]
    written: dict[int, Found] = {}
    for at, window in enumerate(cells.windows(-INSET)):
        if at not in printed and cv2.max(picture[window], blank.near_print[window]).min() < BARE_PAPER:
            size, its_print, _ = around[at]
            if found := own_writing(cut_open(cells.scan, cells.corners[at], size), its_print):
                written[at] = found
    usual = np.quantile([found.strength for found in written.values()] or [0], 0.8)
    for at, found in written.items():
        faint = found.strength < FAINTER * usual
        if not (faint and found.strength < SHOW_THROUGH):
            reading = _reading(cells, found, cells.cells[at].numerals, around[at][2])
            readings[at] = reading.doubted(RUBBED_OUT) if faint and reading.best != BLANK else reading
    for at, window in enumerate(cells.windows(THICK)):
        if picture[window].min() < BARE_PAPER and is_overlaid(picture[window], blank.picture[window]):
            readings[at] = readings[at]._replace(doubt=COVERED)
    return readings
