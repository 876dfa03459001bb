"""Gives each signature and thumbprint to the box that holds most of it."""

from difflib import get_close_matches

import cv2
import numpy as np

from formkit.readings import BLANK, INK
from reader.arrays import Array, Ink
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.lines import spans_the_paper
from reader.ink.places import Index, Role, block, gaps, window
from reader.ink.shapes import Shape
from reader.ink.strokes import Strokes
from reader.recognition.free_writing import prepared
from reader.recognition.line_model import model_for
from reader.recognition.line_view import Writing
from reader.recognition.open_cells import cut_open, own_writing
from reader.recognition.reasons import COVERED

THUMB_MM, THUMB_REACH_MM = 6, 16
"""No pen inks a patch this broad all over; and how far from its box a thumbprint may reach."""

RIDGES_MM, THUMB_DARKNESS = 1.2, 28
"""The gap between a print's ridges, and the grey levels by which they darken the paper."""

OWN_PRINT, OTHERS_PRINT = 0.87, 0.45
"""A print's width at a box's middle, over its greatest width nearby: centred above one, foreign below."""

SIGNED_MM = 9
"""Anything shorter may be a tick, a cross or a letter."""

MOSTLY = 0.62
"""The share of the ink in two boxes that makes it one box's own."""

LETTERS = 4
"""So many small separate letters in a line spell a word, such as Absent, more often than a signature."""

ABSENT = (
    "ABSENT",
    "ABS",
    "NIL",
    "NONE",
    "NO",
    "NA",
    "NOTPRESENT",
    "NOTPAID",
    "REFUSED",
    "LEFT",
    "DIED",
    "DEAD",
)
ALIKE, LONG_WORD = 0.75, 5
"""What people write in place of a signature, and the share of a long one's letters that must be read."""


def heed_thumbprints(found: Findings) -> tuple[Ink | None, Array]:
    """Returns a mask of the prints, and which cells they settle."""
    places, mm, picture = found.places, found.places.mm, found.page.alignment.picture
    signed, settled = np.flatnonzero(places.roles == Role.SIGNATURE), np.zeros(len(places.boxes), bool)
    if not len(signed):
        return None, settled
    prints = np.zeros_like(picture)
    for area in places.signing_areas(THUMB_REACH_MM):
        own, printed = picture[area], cv2.erode(places.blank.picture[area], block(3))
        dark = (cv2.subtract(cv2.blur(printed, (3, 3)), cv2.blur(own, (3, 3))) > THUMB_DARKNESS).view(
            np.uint8
        )
        solid = (
            cv2.blur(cv2.morphologyEx(dark * np.uint8(255), cv2.MORPH_CLOSE, block(RIDGES_MM * mm)), (5, 5))
            > 200
        )
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, block(THUMB_MM * mm / 2).shape)
        half = cv2.morphologyEx(solid[::2, ::2] * np.uint8(255), cv2.MORPH_OPEN, disc)
        prints[area] |= cv2.resize(half, own.shape[::-1], interpolation=cv2.INTER_NEAREST)
    if not prints.any():
        return None, settled
    for cell in signed:
        rows, columns = window(box := places.boxes[cell])
        if prints[rows, columns].mean() < 8:
            continue
        start = max(0, rows.start - round(RIDGES_MM * mm))
        widths = np.convolve(
            (prints[start : rows.stop + round(RIDGES_MM * mm), columns] > 0).sum(axis=1),
            np.ones(5) / 5,
            "same",
        )
        middle = (rows.start + rows.stop) // 2 - start
        centred = widths[max(0, middle - 2) : middle + 3].max() / widths.max()
        alone = (
            np.sort(np.hypot(*gaps(places.boxes[signed], box).T))[1:2].sum() > THUMB_REACH_MM * mm / 2
            or len(signed) == 1
        )
        settled[cell] = centred > OTHERS_PRINT or alone
        found.readings[cell] = found.readings[cell]._replace(
            doubt=COVERED.taken_from(found.readings[cell].doubt)
        )
        found.read_as(cell, INK if centred > (OWN_PRINT + OTHERS_PRINT) / 2 or alone else BLANK)
        if OTHERS_PRINT < centred < OWN_PRINT and not alone:
            found.flag([cell], reasons.SHARED_SIGNATURE, box + THUMB_MM * mm * np.array([0, -1, 0, 1]))
    for cell in np.flatnonzero(places.roles <= Role.OPEN):
        if prints[window(places.boxes[cell], -mm)].mean() > 40:
            found.flag([cell], reasons.CROSSED, places.boxes[cell])
    return cv2.dilate(prints, block(4 * mm)), settled


def heed_signatures(found: Findings, strokes: Strokes, settled: Array, thumbs: Array) -> None:
    """`settled` cells have a line through them, and `thumbs` a thumbprint."""
    places, (stroke, holder, _, pixels) = found.places, strokes.parts
    boxes = places.roles == Role.SIGNATURE
    inside = np.bincount(stroke, pixels * boxes[holder], strokes.count)
    for cell in np.flatnonzero(boxes & ~settled & ~thumbs):
        here = (holder == cell) & (strokes.length_mm[stroke] > 2)
        streaks = [each for each in stroke[here] if spans_the_paper(strokes.boxes[each], strokes)]
        here &= ~np.isin(stroke, streaks) if streaks else True
        shares, parts = pixels[here] / inside[stroke[here]], stroke[here]
        own = parts[(shares >= MOSTLY) & (pixels[here] > 0.25 * strokes.area[parts])]
        shared = parts[(shares > 1 - MOSTLY) & (shares < MOSTLY) & (strokes.length_mm[parts] > SIGNED_MM)]
        box = (
            np.hstack([strokes.boxes[own, :2].min(axis=0), strokes.boxes[own, 2:].max(axis=0)])
            if len(own)
            else np.zeros(4)
        )
        width, height = (box[2:] - box[:2]) / places.mm
        if len(shared) and width < SIGNED_MM:
            found.flag([cell], reasons.SHARED_SIGNATURE, strokes.boxes[shared[0]])
        elif not len(own):
            if len(parts) or streaks:  # all of it hangs in from elsewhere
                found.read_as(cell, BLANK)
            elif found.filled(cell):
                found.heed_if_faint(cell)
                found.flag([cell] if found.filled(cell) else [], reasons.NO_SIGNATURE, places.boxes[cell])
        elif _is_dash(strokes, own, width, height):
            found.read_as(cell, BLANK)
        elif (
            _is_doubtful(found, strokes, own, box) or thumbs[boxes].sum() > 0.5 * found.filled()[boxes].sum()
        ):
            found.flag([cell], reasons.NO_SIGNATURE, box)
        elif _says_absent(found, cell):
            found.read_as(cell, BLANK)
            found.flag([cell], reasons.NO_SIGNATURE, box)
        else:
            found.read_as(cell, INK)


def _is_dash(strokes: Strokes, own: Array, width: float, height: float) -> bool:
    chosen = np.isin(strokes.stroke, own)
    x, y = strokes.x[chosen], strokes.y[chosen]
    if width < 2.5 * height or np.ptp(x) < 4:
        return False
    return bool(
        np.std(y - np.polyval(np.polyfit(x - x.mean(), y, 2), x - x.mean())) < 0.3 * strokes.places.mm
    )


def _says_absent(found: Findings, cell: Index) -> bool:
    blank, model = found.places.blank, model_for("word", None)
    kind = blank.page.cells[cell].kind
    size, printed, _ = prepared(blank, kind)[blank.positions[kind].index(int(cell))]
    writing = own_writing(cut_open(found.scan, found.page.alignment.cell_corners[cell], size), printed)
    if model is None or writing is None:
        return False
    (text, odds), *_ = model.read(Writing(writing.dark, model.look), ("latin",), ())[0].items()
    word = "".join(filter(str.isalpha, text.upper()))
    if len(word) < LONG_WORD:  # any scrawl is near to a short one
        return word in ABSENT and odds > 0.5
    return bool(get_close_matches(word, ABSENT, 1, ALIKE))


def _is_doubtful(found: Findings, strokes: Strokes, own: Array, box: Array) -> bool:
    width, height = (box[2:] - box[:2]) / found.places.mm
    plain = [Shape.TICK, Shape.CROSS, Shape.RING, Shape.SLASH]
    if max(width, height) < SIGNED_MM or (
        width < 2 * height and found.shapes(box[None])[0, plain].sum() > 0.9
    ):
        return True
    sizes = strokes.sizes[own]
    return bool(
        (sizes[:, 0] < 1.5 * sizes[:, 1]).sum() >= (LETTERS if width > 2 * SIGNED_MM else 2)
        and sizes[:, 0].max() < SIGNED_MM * found.places.mm
    )
