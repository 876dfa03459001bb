"""Decides what each mark means, from its shape, from the spec, and from the other shapes on the sheet."""

from collections import Counter, defaultdict

import numpy as np

from formkit.readings import BLANK, FILL, MARK
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.shapes import Shape

CLEARLY_YES = {Shape.TICK, Shape.FILL}
PLAIN = CLEARLY_YES | {Shape.CROSS, Shape.RING, Shape.SLASH}
"""Any of these chooses an option, and says yes on a sheet that has no other shape."""

RIVALS = {Shape.TICK: 1, Shape.CROSS: 2, Shape.RING: 2, Shape.SLASH: 2, Shape.LETTER: 2, Shape.FILL: 3}
"""So many marks of a shape may be the sheet's yes, and another shape its no. One odd mark is no habit."""

NO_CODE = 6
"""Who marks options in so many shapes marks them anyhow. A code for yes and no has two or three."""

HABIT_ODDS = 6
"""How much likelier a mark is to have the shape that the whole sheet has than any other."""

CLEAR_CHOICE, CLEAR, CLEAR_CONSENT = 0.3, 0.6, 0.8
"""The odds that a mark needs of having a shape that means yes: for an option, a box alone, and consent."""

SURE_OF_SHAPE = 0.95
"""The odds from which one mark shows that the writer uses its shape."""

STROKES_TO_A_FILL = 4
"""On a sheet with more fills than this to each tick or cross, a fill cancels nothing."""


def heed_shapes(found: Findings, cells: Array, extents: Array, odds: Array) -> None:
    """For each of the marked cells: the box around its mark, and the odds of each shape."""
    if not len(cells):
        return
    places, odds = found.places, _by_habit(found, cells, odds)
    shapes, sure = odds.argmax(axis=1), odds.max(axis=1) > SURE_OF_SHAPE
    thin, fills = (sure & np.isin(shapes, (Shape.TICK, Shape.CROSS))).sum(), (shapes == Shape.FILL)
    if thin * STROKES_TO_A_FILL >= fills.sum() and not found.fills_boxes:
        for cell in cells[fills & ~places.bubbles[cells]]:
            if "fill" not in places.questions[cell].marks:
                found.read_as(cell, FILL)
    fresh = np.array([found.readings[c].best != FILL or "fill" in places.questions[c].marks for c in cells])
    on_sheet, in_field = Counter(shapes[sure & fresh].tolist()), defaultdict(list)
    for cell, shape in zip(cells[fresh], shapes[fresh].tolist(), strict=True):
        in_field[places.field_of[cell]].append(shape)
    plain = sure & ((shapes == Shape.TICK) | (fills & places.bubbles[cells]))
    for at in np.flatnonzero(fresh & (~plain | places.names_shapes[cells])):
        cell = int(cells[at])
        _heed_shape(found, cell, extents[at], odds[at], on_sheet, in_field[places.field_of[cell]])


def _by_habit(found: Findings, cells: Array, odds: Array) -> Array:
    odds = odds + 1e-9
    odds[:, Shape.NOTHING] = 0
    hasty = found.places.bubbles[cells] | found.fills_boxes
    odds[hasty, Shape.FILL] += odds[hasty, Shape.SCRIBBLE]
    odds[hasty, Shape.SCRIBBLE] = 0
    odds /= odds.sum(axis=1, keepdims=True)
    odds *= 1 + (HABIT_ODDS - 1) * odds.mean(axis=0) * np.isin(np.arange(len(Shape)), list(PLAIN))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _heed_shape(
    found: Findings, cell: int, extent: Array, odds: Array, on_sheet: Counter[int], in_field: list[int]
) -> None:
    question = found.places.questions[cell]
    named = {Shape[name.upper()]: meaning for name, meaning in question.marks.items()}
    alone, consent = question.value_type == "boolean", found.places.consent[cell]
    yes = CLEARLY_YES if consent else _plain_here(found, cell, on_sheet, in_field, named)
    yes = {shape for shape in {*yes, *named} if named.get(shape) != "no"}
    if odds[list(yes)].sum() >= (CLEAR_CONSENT if consent else CLEAR if alone else CLEAR_CHOICE):
        if named.get(Shape.FILL) == "yes" and found.readings[cell].best == FILL:
            found.read_as(cell, MARK)
        return
    shape = max(set(Shape) - yes - {Shape.NOTHING}, key=odds.__getitem__)
    if odds[[each for each in named if each not in yes]].sum() >= CLEAR_CONSENT:
        found.read_as(cell, BLANK)
        if alone or len(in_field) > 1 or shape not in PLAIN or getattr(question, "multiple", False):
            return  # else it is the only mark of a question that needs one
    if shape in (Shape.STRUCK, Shape.SCRIBBLE):
        found.flag([cell], reasons.TAKEN_BACK, extent)
    else:
        found.flag([cell], reasons.DOUBTFUL_SHAPE, extent, shape=shape.name.lower())
    plainer = any(on_sheet[other] for other in {Shape.TICK, Shape.SLASH} - {shape})
    if alone and shape != Shape.SLASH and odds[shape] > 0.5 and (plainer or shape not in PLAIN):
        found.read_as(cell, BLANK)


def _plain_here(
    found: Findings, cell: int, on_sheet: Counter[int], in_field: list[int], named: dict[Shape, str]
) -> set[Shape]:
    """The shapes that say yes in this cell without anyone's being asked."""
    places, question = found.places, found.places.questions[cell]
    if question.value_type != "boolean":
        several, in_table = getattr(question, "multiple", False), places.row_of[cell] >= 0
        # Whoever leaves an option blank for no, and ticks none of the others, has no sign for no.
        no_code = len(in_field) < len(places.fellows(cell)) and Shape.TICK not in in_field and not in_table
        if several and not in_table and len(on_sheet) >= NO_CODE:
            return set(Shape) - {Shape.NOTHING, Shape.STRUCK}
        if (
            several
            and no_code
            and len(in_field) > 1
            and len(set(in_field) - PLAIN) == (not set(in_field) & PLAIN)
        ):
            return {*PLAIN, *map(Shape, in_field)} - {Shape.STRUCK}
        if not several or (len(in_field) == 1 and (no_code or places.blank.template.adopted)):
            return PLAIN if on_sheet[Shape.TICK] or on_sheet[Shape.CROSS] else PLAIN | {Shape.DASH, Shape.DOT}
    used = {shape for shape, least in RIVALS.items() if on_sheet[shape] >= least and named.get(shape) != "no"}
    return CLEARLY_YES | {shape for shape in PLAIN if not used - {shape}}
