"""Strokes that no cell holds: rings and ticks beside a box, and writing outside a number's boxes."""

import numpy as np

from formkit.readings import BLANK, MARK
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.lines import spans_the_paper
from reader.ink.places import PRINTED, Index, Role, around, clusters, gaps, ink_in, window
from reader.ink.shapes import Shape
from reader.ink.strokes import Strokes
from reader.recognition.reasons import OF_THE_PICTURE

LEAST_MM = 2.3
"""Shorter strokes are dirt, or the dots and hooks of other strokes."""

REACH_MM, ADOPTED_REACH_MM = 7, 3.5
"""How far from a field a stroke may bear on it. Somebody else's form has other places to write."""

TAIL_GAP_MM, TAIL_MM = 1.3, 7
"""A stroke up to the second length, within the first of an entry, is that entry's tail."""

OF_THE_PEN = 0.45
"""A stroke that is paler than this share of the pen's darkness shows through, or is a smudge."""

TIE_MM = 0.8
"""Fields whose distances from a stroke differ by less are equally near."""

WIDEST_RING = 3.2
"""Times its box. A wider ring takes in the label or a neighbour."""

SURE = 0.9
"""The odds from which a loose stroke has a shape."""

NOTE_MM = 6
"""The least width of a word."""

STRUCK_LABEL = 1.12
"""Times the ink that the page's other labels have, for their print."""

HOLE_MM, HOLE_INKED = (4, 9), 0.55
MOST_STROKES = 200


def heed_rings(found: Findings, strokes: Strokes) -> tuple[Array, Array]:
    """Rings drawn round a mark's box. Returns which strokes they are, and which cells."""
    places, boxes = found.places, found.places.boxes
    rings, ringed = np.zeros(strokes.count, bool), np.zeros(len(boxes), bool)
    middles, filled = boxes.reshape(-1, 2, 2).mean(axis=1), found.filled()
    for stroke in np.flatnonzero(
        strokes.written & (strokes.in_cells < 0.3) & (strokes.sizes.min(axis=1) > 4 * places.mm)
    )[:MOST_STROKES]:
        box = strokes.boxes[stroke]
        within = np.flatnonzero(((middles > box[:2]) & (middles < box[2:])).all(axis=1))
        if len(within) != 1 or places.roles[cell := int(within[0])] != Role.MARK:
            continue
        own = strokes.stroke == stroke
        turns = np.arctan2(strokes.y[own] - middles[cell, 1], strokes.x[own] - middles[cell, 0])
        if (
            len(np.unique((turns + np.pi) * 6 // np.pi)) < 10
            or (strokes.sizes[stroke] > WIDEST_RING * places.sizes[cell]).any()
        ):
            continue
        rings[stroke] = ringed[cell] = True
        found.read_as(cell, MARK)
        others = np.setdiff1d(places.fellows(cell), [cell])
        holds_more = ((strokes.holder == cell) & ~own).sum() > 2 * places.mm
        named = places.questions[cell].marks.get("ring")
        if holds_more or named == "no" or not (named or (len(others) and not filled[others].any())):
            found.flag([cell], reasons.BESIDE_BOX, box)
    return rings, ringed


def heed_strays(found: Findings, strokes: Strokes, loose: Array) -> None:
    """`loose` are the strokes that nothing has explained so far."""
    places, mm = found.places, found.places.mm
    adopted = places.blank.template.adopted
    loose = (
        loose
        & (strokes.length_mm >= LEAST_MM)
        & (strokes.peak >= OF_THE_PEN * found.pen)
        & (strokes.clear_share > (0.7 if adopted else 0.35))
    )
    filled, reach = found.filled(), (ADOPTED_REACH_MM if adopted else REACH_MM) * mm
    strays = [
        stroke
        for stroke in sorted(np.flatnonzero(loose), key=lambda each: -strokes.area[each])[:MOST_STROKES]
        if np.hypot(*gaps(places.labelled, strokes.boxes[stroke]).T).min() < 2 * reach
        and not (
            _is_tail(strokes, stroke, filled)
            or _is_hole(strokes, stroke)
            or spans_the_paper(strokes.boxes[stroke], strokes)
        )
    ]
    for group in clusters(strokes.boxes[strays], mm, mm):
        _heed_beside_row(found, around(strokes.boxes[strays][group]))
    middles = places.boxes.reshape(-1, 2, 2).mean(axis=1)
    for box in strokes.boxes[strays]:
        apart = np.hypot(*gaps(places.labelled, box).T)
        if apart.min() > reach:
            continue
        touched = apart < TAIL_GAP_MM * mm
        # Among the cells that it touches, its middle decides which is meant.
        apart += 0.3 * np.hypot(*gaps(places.labelled, np.tile((box[:2] + box[2:]) / 2, 2)).T)
        # A ring or a bracket bears on every cell that it spans.
        column = np.abs(middles[:, 0] - middles[apart.argmin(), 0]) < mm
        spanned = (middles > box[:2] - (0, mm)) & (middles < box[2:] + np.array([0, mm]))
        enclosed = (spanned[:, 0] | column) & spanned[:, 1]
        nearest = np.flatnonzero((apart <= apart.min() + TIE_MM * mm) | enclosed | touched)
        for rank, cell in enumerate(nearest[np.argsort(apart[nearest])].tolist()):
            if places.roles[cell] == Role.MARK:
                _beside_mark(found, cell, box, filled, propose=rank == 0)
            elif places.roles[cell] <= Role.OPEN:
                _beside_number(found, cell, box, filled)


def heed_joined(found: Findings, strokes: Strokes) -> None:
    """A tick beside its box may touch a name or a signature, and so pass for a part of it."""
    places = found.places
    at = np.flatnonzero((strokes.cell < 0) & strokes.clear & (strokes.holder >= 0))
    at = at[places.roles[strokes.holder[at]] != Role.MARK]
    near = places.mark_near[strokes.y[at], strokes.x[at]]
    for cell in np.flatnonzero(np.bincount(near + 1, minlength=1)[1:] > LEAST_MM * places.mm).tolist():
        if not found.filled(places.fellows(cell)).any():
            found.flag(
                [cell],
                reasons.BESIDE_BOX,
                places.boxes[cell] + LEAST_MM * places.mm * np.array([-1, -1, 1, 1]),
            )


def heed_labels(found: Findings) -> None:
    """A line through an option's words hides among the letters, but it adds to their ink."""
    places, picture = found.places, found.page.alignment.picture
    if len(places.labels) < 2:
        return
    gains = np.array([ink_in(picture[area]) / max(printed, 1) for _, area, printed in places.labels])
    for (cell, area, _), gain in zip(places.labels, gains / max(np.percentile(gains, 35), 0.1), strict=True):
        if gain < STRUCK_LABEL or (
            places.blank.template.adopted and found.filled(places.fellows(cell)).any()
        ):
            continue
        # It also closes the gaps between them, as a shadow or bold print does not.
        printed, columns = places.blank.picture[area].min(axis=0), picture[area].min(axis=0)
        lettered = np.flatnonzero(printed < printed.max() - PRINTED)
        between = np.arange(lettered[0], lettered[-1] + 1) if len(lettered) else np.arange(len(printed))
        between = between[printed[between] >= np.percentile(printed[between], 90)]
        if (
            np.percentile(picture[area], 80) - np.median(columns[between])
            > 255 - printed[between].mean() + OF_THE_PEN * found.pen
        ):
            found.flag([cell], reasons.BESIDE_BOX, places.labelled[cell])


def _is_tail(strokes: Strokes, stroke: Index, filled: Array) -> bool:
    places, box, length = strokes.places, strokes.boxes[stroke], strokes.length_mm[stroke]
    owners = strokes.owner[np.setdiff1d(strokes.labels[window(box, TAIL_GAP_MM * places.mm)], [stroke])]
    roles = places.roles[owners[owners >= 0]]
    touched = (places.roles == Role.MARK) & (gaps(places.boxes, box).max(axis=1) < TAIL_GAP_MM * places.mm)
    if (roles >= Role.PICTURE).any() and filled[touched].all():
        return True  # words run on beyond their box
    # A whole digit beside a number is no tail.
    longest = TAIL_MM if (roles == Role.MARK).all() else TAIL_MM / 2
    thin = strokes.area[stroke] < length * places.mm**2 and strokes.is_straight(strokes.stroke == stroke, 1.5)
    return bool((len(roles) or filled[touched].any()) and thin and length <= longest)


def _is_hole(strokes: Strokes, stroke: Index) -> bool:
    """A punched hole is round and solid, and lies in the margin."""
    (width, height), box, places = strokes.sizes[stroke], strokes.boxes[stroke], strokes.places
    margin = min(*box[:2], *(np.array(places.blank.size) - box[2:])) < 15 * places.mm
    is_round = HOLE_MM[0] < strokes.length_mm[stroke] < HOLE_MM[1] and 0.7 < width / height < 1.4
    return bool(margin and is_round and strokes.area[stroke] > HOLE_INKED * width * height)


def _heed_beside_row(found: Findings, box: Array) -> None:
    """A cross or a word before or after a row may take it back. A tick there only says that it was
    checked."""
    places, rows, (x, y) = found.places, found.places.row_boxes, (box[:2] + box[2:]) / 2
    width, height = (box[2:] - box[:2]) / places.mm
    for number in np.flatnonzero((rows[:, 1] < y) & (y < rows[:, 3]) & ((x < rows[:, 0]) | (x > rows[:, 2]))):
        if found.filled(places.rows[number]).any():
            odds = found.shapes(box[None])[0]
            word = width > max(NOTE_MM, 1.5 * height) and height > LEAST_MM and odds[Shape.TICK] < 0.5
            if odds[[Shape.CROSS, Shape.STRUCK, Shape.SCRIBBLE]].sum() > 0.6 or (
                word and not places.blank.template.adopted
            ):
                found.flag(places.rows[number], reasons.STRUCK_ROW, box)


def _beside_mark(found: Findings, cell: int, box: Array, filled: Array, *, propose: bool) -> None:
    places = found.places
    odds = found.shapes(box[None])[0]
    if odds[Shape.NOTHING] > SURE and (box[2:] - box[:2]).max() < 2 * TAIL_MM * places.mm:
        return
    answers = (
        not filled[places.fellows(cell)].any() and odds[[Shape.TICK, Shape.RING, Shape.FILL]].max() > SURE
    )
    if found.fills_boxes and places.bubbles[cell] and not answers:
        return  # a doodle, or a slip of the pencil
    top, bottom = places.labelled[cell, 1::2]
    flat = box[2] - box[0] > 4 * (box[3] - box[1])
    strikes_label = flat and top + 0.25 * (bottom - top) < (box[1] + box[3]) / 2 < bottom - 0.25 * (
        bottom - top
    )
    several = getattr(places.questions[cell], "multiple", False)
    if propose and not strikes_label and (several or not found.filled()[places.fellows(cell)].any()):
        found.read_as(cell, MARK)
    found.flag([cell], reasons.BESIDE_BOX, box)


def _beside_number(found: Findings, cell: int, box: Array, filled: Array) -> None:
    places = found.places
    cells = places.fellows(cell)
    field, (width, height) = around(places.boxes[cells]), box[2:] - box[:2]
    in_line = field[1] < (box[1] + box[3]) / 2 < field[3]
    if (not in_line and width > 4 * height) or any(
        found.readings[each].doubt in OF_THE_PICTURE for each in cells
    ):  # underlined, or covered
        return
    if places.blank.template.adopted and not (
        in_line and (found.readings[cell].best.isdecimal() or not filled[cells].any())
    ):
        return
    written = "".join(found.readings[each].best for each in cells if found.readings[each].best != BLANK)
    if in_line and written.isdecimal() and box[0] < field[0] and found.shapes(box[None])[0, Shape.DASH] > 0.5:
        found.flag([cell], reasons.SIGN, box, **found.proposal(cell, f"-{found.value_of(cell)}"))
    else:
        found.flag([cell], reasons.OUTSIDE_BOXES, box, **found.with_digit(cell, box) if in_line else {})
