"""Reads checkboxes and bubbles, in the light of how the rest of the page is marked."""

import numpy as np

from formkit.readings import BLANK, FILL, MARK, Reading
from reader.arrays import Array
from reader.recognition.cells import Cells
from reader.recognition.coverage import bubbles, coverage, untouched
from reader.recognition.model import SHIPPED, load_model
from reader.recognition.odds import readings_of
from reader.recognition.own_blank import with_own_blank

SYMBOLS = (BLANK, MARK, FILL)
SURE = 0.995
"""Below these odds, the careful network is asked too."""

SOLID = 0.9
"""The inked share of a box from which it is a fill, with no network asked."""

SHADED_BUBBLE, SHADED_BOX = (0.15, 0.4), (0.3, 0.6)
"""Over these inked shares, what the networks call empty turns into a fill."""

FILLED_BUBBLE, SCRIBBLED_BOX, SCRIBBLE_RAMP = (0.55, 0.75), (0.55, 0.8), 0.1
"""The same for a mark in a bubble. In a box it starts at twice the writer's usual mark, within
these shares."""

LIKELY, USUAL_FROM = 0.9, 4
"""The odds from which a box counts towards the writer's habit, and how many boxes make one."""

MANY_FILLS, SLIGHT, TRACE = 10, (0.35, 0.55), 0.1
"""Among so many fills, a mark is slight below these shares of the usual one; a trace inks less of its box."""

SLIGHT_AMONG_FILLS = 0.45
"""The most that a slight mark counts for, from someone who has filled many boxes and ticked hardly any."""

SURELY_EMPTY, MAYBE_EMPTY, EMPTY_BOXES, CLEARLY_EMPTY = 0.97, 0.1, 0.2, 0.8
"""A blank fits if, by these odds, a share of all boxes and of those that may be empty are surely so."""


def read_marks(cells: Cells) -> list[Reading]:
    model, covered = load_model(SHIPPED / "mark"), coverage(cells)
    solid = covered > SOLID
    odds = np.eye(len(SYMBOLS))[np.where(solid, SYMBOLS.index(FILL), SYMBOLS.index(BLANK))]
    if (asked := ~solid & ~untouched(cells)).any():
        pairs = cells.pairs
        odds[asked] = model.quick(pairs[asked]).odds
        if cells.alignment.blank.template.adopted and _blank_fits_badly(odds):
            pairs = with_own_blank(cells, model.careful)
            odds[asked] = model.quick(pairs[asked]).odds
        unsure = asked & (_weighed(odds, covered, cells).max(axis=1) < SURE)
        odds[unsure] = model.second_opinion(pairs[unsure], odds[unsure])
    return readings_of(_weighed(odds, covered, cells), SYMBOLS)


def _blank_fits_badly(odds: Array) -> bool:
    sure, possible = ((odds[:, 0] > least).sum() for least in (SURELY_EMPTY, MAYBE_EMPTY))
    # Who fills boxes in does not also put a thin mark into most of the others.
    _, thin, filled = (odds > 0.5).sum(axis=0)
    return bool(thin > filled >= MANY_FILLS or sure < max(EMPTY_BOXES * len(odds), CLEARLY_EMPTY * possible))


def _rising(values: Array, start: float, end: float) -> Array:
    return np.asarray(np.clip((values - start) / (end - start), 0, 1))


def _weighed(odds: Array, covered: Array, cells: Cells) -> Array:
    """The networks judge strokes. Even shading they take for tint too easily, so coverage has a say."""
    blank = cells.alignment.blank
    rounded = bubbles(blank)
    shaded = odds[:, 0] * np.where(rounded, _rising(covered, *SHADED_BUBBLE), _rising(covered, *SHADED_BOX))
    # A scribble over a mark covers far more than the same pen's other marks.
    ticks, (least, most) = np.sort(covered[odds[:, 1] > LIKELY]), SCRIBBLED_BOX
    heavy = np.clip(2 * ticks[len(ticks) // 2], least, most) if len(ticks) >= USUAL_FROM else most
    scribbled = most * _rising(covered, heavy, heavy + SCRIBBLE_RAMP)
    blacked = odds[:, 1] * np.where(rounded, _rising(covered, *FILLED_BUBBLE), scribbled)
    odds = odds + np.column_stack([-shaded, -blacked, shaded + blacked])
    for alike in (rounded, ~rounded):  # a form may ask for bubbles to be filled and boxes to be ticked
        odds[alike] = _by_habit(odds[alike], covered[alike], blank.template.spec.style.correction)
    return np.asarray(odds)


def _by_habit(odds: Array, covered: Array, correction: str) -> Array:
    """If the writer fills boxes in to mark them, and not to cancel a mark, a fill is just a mark."""
    _, thin, full = odds.T
    marked = thin + full
    ticked, filled = (thin > LIKELY).sum(), (full > 0.5).sum()
    if filled < USUAL_FROM * max(1, ticked) and (correction == "fill" or filled <= ticked):
        return odds
    if filled >= max(MANY_FILLS, 2 * ticked):
        # A stray line or a rubbed-out mark covers much less than this writer's marks do.
        slight = 1 - _rising(covered / max(np.median(covered[full > 0.5]), TRACE), *SLIGHT)
        marked = marked * (1 - slight) + slight * SLIGHT_AMONG_FILLS * marked ** np.where(
            covered < TRACE, 3, 1
        )
    return np.column_stack([1 - marked, marked, 0 * marked])
