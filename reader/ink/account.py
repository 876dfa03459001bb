"""Goes through a page's strokes from the largest to the smallest, until each is accounted for."""

from pathlib import Path

import cv2
import numpy as np

from formkit.readings import Reading
from reader.alignment.find_page import Found
from reader.arrays import Array, Grey, Ink
from reader.ink.beside import LEAST_MM, heed_joined, heed_labels, heed_rings, heed_strays
from reader.ink.findings import Findings
from reader.ink.lines import spans_the_paper, without_lines
from reader.ink.marks import heed_marks
from reader.ink.places import EDGE_MM, Role, places_of, window
from reader.ink.rows import heed_rows
from reader.ink.signatures import heed_signatures, heed_thumbprints
from reader.ink.signs import heed_signs
from reader.ink.strikes import heed_foreign, heed_lines
from reader.ink.strokes import Strokes, ink_of
from reader.ink.struck_words import heed_large_words, heed_struck_writing
from reader.outcomes import ink_shape


def accounted(
    scan: Grey, page: Found, readings: list[Reading], model: Path | None
) -> tuple[list[Reading], Array]:
    """The readings in the light of all the page's ink, and a small mask of its handwriting."""
    blank = page.alignment.blank
    if not readings:
        return readings, np.zeros(ink_shape(blank.page, blank.template.dpi), bool)
    places = places_of(blank)
    mask, darkness, pen = ink_of(page.alignment.picture, places)
    found = Findings(scan, page, places, list(readings), darkness, pen, model)
    prints, thumbs = heed_thumbprints(found)
    strokes = Strokes(mask if prints is None else mask & ~prints, darkness, places)
    strokes, lines, drawn, stems = without_lines(strokes, found.sure)
    _heed_ghosts(found, strokes)
    crossed = heed_lines(found, strokes, lines)
    heed_struck_writing(found, strokes)
    rings, ringed = heed_rings(found, strokes)
    foreign, touched = heed_foreign(found, strokes)
    heed_signatures(found, strokes, crossed, thumbs)
    heed_marks(found, strokes, crossed | touched | ringed)
    heed_signs(found, strokes, crossed | touched)
    loose = strokes.written & ~rings & strokes.unclaimed
    if drawn is not None:  # the ends and bends of the lines
        loose &= strokes.total(cv2.dilate(drawn, np.ones((11, 11), np.uint8))[strokes.y, strokes.x]) == 0
    heed_large_words(found, np.vstack([strokes.boxes[loose | foreign], stems]))
    heed_strays(found, strokes, loose & ~foreign)
    heed_joined(found, strokes)
    heed_labels(found)
    heed_rows(found, strokes)
    return found.readings, _handwriting(found, strokes, [drawn, None if prints is None else prints & mask])


def _heed_ghosts(found: Findings, strokes: Strokes) -> None:
    """What is read where there is no stroke may show through from another page. It must not make a
    row used."""
    places = found.places
    written = np.isin(places.roles, (Role.BOXED, Role.PICTURE)) & ~places.guided & (strokes.held == 0)
    for cell in np.flatnonzero(written & (found.filled() | bool(found.ghosts))):
        if not places.questions[cell].fixed and places.blank.page.cells[cell].field not in found.printed:
            found.heed_if_faint(cell)


def _handwriting(found: Findings, strokes: Strokes, others: list[Ink | None]) -> Array:
    places, edge = found.places, (EDGE_MM + 1) * found.places.mm
    inner = (strokes.boxes[:, :2] > edge) & (strokes.boxes[:, 2:] < np.array(places.blank.size) - edge)
    kept = strokes.written & inner.all(axis=1)
    for stroke in np.flatnonzero(kept & ~np.append(found.filled(), False)[strokes.owner]):
        bold = strokes.length_mm[stroke] >= LEAST_MM and strokes.clear_share[stroke] > 0.5
        kept[stroke] = bold and not spans_the_paper(strokes.boxes[stroke], strokes)
    chosen = kept[strokes.stroke]
    pixels = [
        (strokes.y[chosen], strokes.x[chosen]),
        *(np.nonzero(each) for each in others if each is not None),
    ]
    small = np.zeros(ink_shape(places.blank.page, places.blank.template.dpi), bool)
    down, across = np.array(small.shape) / strokes.mask.shape
    for y, x in pixels:
        small[((y + 0.5) * down).astype(int), ((x + 0.5) * across).astype(int)] = True
    for path in found.printed & places.blank.page.fields.keys():
        for box in places.boxes[places.blank.page.fields[path]]:
            small[window(box * across)] = False
    return small
