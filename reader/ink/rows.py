"""Rows that are taken back by many small strokes, none of which would strike a row out alone."""

import numpy as np

from formkit.readings import NOT_A_DIGIT
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.lines import WHOLE_ROW, is_name
from reader.ink.places import Role, around
from reader.ink.strokes import Strokes

DASH_MM, DASHES = (3.5, 1.9), 3
"""A dash is longer and flatter than this. So many, where none can mean "nothing", are a broken line."""

LETTERS, FROM_RULES_MM = 2, 1.2
"""So many separate letters that fill a cell's height, to within this, are larger than any entry."""

CROSSINGS = 4
"""Letters that cross both rules of a name's cell, in so many places, are written over the name."""

SPOILT_FIELDS, RARE = 2, 0.35
"""A row with so many spoilt fields is in doubt as a whole, unless more than this share of the rows
are like it."""

SPOILING = {reasons.CROSSED: 1, reasons.STRUCK: 1, reasons.TAKEN_BACK: 1} | dict.fromkeys(
    (reasons.SIGN, reasons.CROWDED, reasons.NO_SIGNATURE, reasons.BESIDE_BOX, reasons.OUTSIDE_BOXES), 0.5
)
"""How much a field counts as spoilt for each reason."""


def heed_rows(found: Findings, strokes: Strokes) -> None:
    places, filled = found.places, found.filled()
    used = [number for number, row in enumerate(places.rows) if filled[row].any()]
    if not used:
        return
    dashes = _dashes(strokes)
    for suspect in (
        {number for number in used if _is_spoilt(found, places.rows[number])},
        {number for number in used if _is_written_over(strokes, places.rows[number])},
    ):
        for number in suspect if len(suspect) <= max(1, RARE * len(used)) else ():
            found.flag(places.rows[number], reasons.STRUCK_ROW, places.row_boxes[number])
    for number in used if len(dashes) >= DASHES - 1 else ():
        left, top, right, bottom = places.row_boxes[number]
        own = dashes[
            (dashes[:, 1] > top) & (dashes[:, 3] < bottom) & (dashes[:, 0] < right) & (dashes[:, 2] > left)
        ]
        broken_line = len(own) >= DASHES and np.ptp(own[:, ::2]) > WHOLE_ROW * (right - left)
        if broken_line or (
            len(own) >= DASHES - 1 and any(found.readings[cell].doubt for cell in places.rows[number])
        ):
            found.flag(places.rows[number], reasons.STRUCK_ROW, around(own))


def _dashes(strokes: Strokes) -> Array:
    """The boxes of those that lie between the cells, or in a cell that has more in it."""
    (width, height), owner = strokes.sizes.T / strokes.places.mm, strokes.owner
    alone = (owner >= 0) & (strokes.held[owner] < 1.5 * strokes.area)
    return np.asarray(
        strokes.boxes[
            strokes.written
            & (width > DASH_MM[0])
            & (height < DASH_MM[1])
            & ~alone
            & (strokes.clear_share > 0.6)
        ]
    )


def _is_spoilt(found: Findings, row: Array) -> bool:
    weights: dict[int, float] = {}
    for cell in row.tolist():
        reading, field = found.readings[cell], found.places.field_of[cell]
        if reading.doubt or reading.best == NOT_A_DIGIT:
            own = [weight for reason, weight in SPOILING.items() if reason.within(reading.doubt)]
            weights[field] = max(weights.get(field, 0), float(reading.best == NOT_A_DIGIT), *own)
    return sum(weights.values()) >= max(SPOILT_FIELDS, RARE * len(set(found.places.field_of[row].tolist())))


def _is_written_over(strokes: Strokes, row: Array) -> bool:
    places = strokes.places
    names = row[places.roles[row] == Role.PICTURE]
    width, height = strokes.sizes.T
    letters = (
        np.isin(strokes.owner, names)
        & (height > places.sizes[row[0], 1] - FROM_RULES_MM * places.mm)
        & (width < 1.3 * height)
    )
    if letters.sum() >= LETTERS and not places.ruled[row].any():
        return True
    tall = row[np.ptp(strokes.entries[row, 1::2], axis=1) > places.sizes[row, 1]]
    for cell in tall[is_name(places, tall)]:
        own = strokes.holder == cell
        x, y, (top, bottom) = strokes.x[own], strokes.y[own], places.boxes[cell, 1::2]
        crossings = [np.unique(x[side]) for side in (y < top, y >= bottom)]
        counts = [(np.diff(each, prepend=-99) > 2 * places.mm).sum() for each in crossings]
        if min(counts) and sum(counts) >= CROSSINGS:
            return True
    return False
