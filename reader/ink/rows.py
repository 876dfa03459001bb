"""Rows that are taken back by many small strokes, none of which would strike a row out alone."""

import numpy as np

from formkit.readings import NOT_A_DIGIT
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.places import Role, around
from reader.ink.strikes import WHOLE_ROW
from reader.ink.strokes import Strokes

DASH_MM, DASHES = (3.5, 1.9), 3
"""A dash is longer and flatter than this. So many, where none can mean "nothing", are a broken line."""

LETTERS = 2
"""So many letters that are taller than a row are written over it."""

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
        {number for number in used if _is_written_over(found, strokes, number)},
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


def _is_written_over(found: Findings, strokes: Strokes, number: int) -> bool:
    """Whether several letters, each taller than the row, stand over its entries."""
    places, (left, top, right, bottom) = found.places, found.places.row_boxes[number]
    if np.count_nonzero(strokes.sizes[:, 1] > bottom - top) < LETTERS:
        return False
    (width, height), (x, y) = strokes.sizes.T, strokes.boxes.reshape(-1, 2, 2).mean(axis=1).T
    letters = (
        (height > bottom - top) & (width < 2 * height) & (x > left) & (x < right) & (y > top) & (y < bottom)
    )
    letters &= ~np.isin(np.append(places.roles, -1)[strokes.owner], (Role.MARK, Role.SIGNATURE))
    row = places.rows[number]
    unsure = any(
        each.doubt or each.chance(each.best) < 0.9 for each in (found.readings[cell] for cell in row)
    )
    return bool(letters.sum() >= LETTERS and unsure and not places.ruled[row].any())
