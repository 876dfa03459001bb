"""Decides which mark cells hold a mark, in cells of any size, and finds each mark's shape."""

import cv2
import numpy as np

from formkit.readings import BLANK, FILL, MARK
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.meanings import heed_shapes
from reader.ink.places import Role, block, window
from reader.ink.shapes import OVERHANG_MM, Shape
from reader.ink.strokes import CUT_MM, Strokes

LARGE_MM, LARGE_RULED_MM = 8.5, 5.5
"""In a cell with a longer side, the strokes decide, and not the network that looks at whole boxes. A mark is
too small for it there or, in a ruled table, too near to its neighbours."""

LEAST_MARK_MM, LEAST_DOT_MM, TRACE_MM = 2.2, 0.8, 3
"""The least extent of a mark and of a dot, and the least length of a pale stroke."""

SURE_OF_INK, MAYBE_INK = 0.9, 0.3
"""The odds from which a stroke is surely a mark, and from which a person should look."""

SURE_OF_BOX = 0.98
"""The odds from which the reading of a whole box stands as it is."""

SOLID, NEAT = 0.8, 1.45
"""A fill inks this share of its box's middle, and stays within so many times its size."""

FILLS, MOSTLY_FILLS = 6, 0.6
"""So many fills, if they are this share of the marks, are the writer's way of marking."""

LETTERED = 25
"""Grey levels: the mean darkness of the print in a bubble that has a letter, which hides any shape."""

FAINT_FILL = 14
"""Grey levels by which the whole inside of a box is darker than the paper, if it was lightly shaded."""

OWN, OTHERS = 0.6, 0.8
"""The share of a mark that lies in its box, and the share of a box's ink that makes it a neighbour's tail."""


def heed_marks(found: Findings, strokes: Strokes, settled: Array) -> None:
    """`settled` are the cells that something larger runs across."""
    places, mm = found.places, found.places.mm
    is_mark = (places.roles == Role.MARK) & ~settled
    if not is_mark.any():
        return
    large, marked = (
        places.sizes.max(axis=1) > np.where(places.ruled, LARGE_RULED_MM, LARGE_MM) * mm,
        found.filled(),
    )
    entries, inked = _entries(found, strokes, large)
    cells = np.flatnonzero(is_mark & (marked | inked))
    reach = places.boxes[cells] + OVERHANG_MM * mm * np.array([-1, -1, 1, 1])
    framed = np.clip(entries[cells], reach[:, [0, 1, 0, 1]], reach[:, [2, 3, 2, 3]])
    extents = np.where(inked[cells, None], framed, places.boxes[cells])
    darkest, even, covered = _levels(found)
    shaded = (covered > SOLID) | (places.mark_samples[2].mean(axis=1) > LETTERED)
    solid = (shaded & marked & (strokes.entry_mm * mm < NEAT * places.sizes.max(axis=1)))[cells]
    found.fills_boxes = solid.sum() >= max(FILLS, MOSTLY_FILLS * marked[cells].sum())
    odds = np.tile(np.eye(len(Shape))[Shape.FILL], (len(cells), 1))
    odds[~solid] = found.shapes(extents[~solid])
    for cell, chances in zip(cells[~solid].tolist(), odds[~solid], strict=True):
        if inked[cell]:
            _heed_ink(found, strokes, cell, chances, large=large[cell])
    bare = is_mark & ~inked & ~(shaded & marked)
    _heed_tails(found, strokes, np.flatnonzero(bare), large)
    _heed_traces(
        found, strokes, np.flatnonzero(bare & large & (~found.filled() | ((darkest < found.faint) & marked)))
    )
    for cell in np.flatnonzero(is_mark & marked & (darkest < found.faint)):
        found.heed_if_faint(cell)
    _heed_shading(found, is_mark, even)
    kept = found.filled()[cells]
    heed_shapes(found, cells[kept], extents[kept], odds[kept])


def _entries(found: Findings, strokes: Strokes, large: Array) -> tuple[Array, Array]:
    """The box around each cell's ink, and whether it has any. In a large cell, a bold dot counts."""
    places, entries = found.places, strokes.entries.copy()
    inked = strokes.entry_mm > np.where(large, LEAST_MARK_MM, 0)
    inked |= (strokes.held > 0) & (np.abs(entries - places.boxes).min(axis=1) > CUT_MM * places.mm)
    bold = (strokes.area >= (LEAST_DOT_MM * places.mm) ** 2) & (strokes.peak > 0.6 * found.pen)
    for box in strokes.boxes[bold & ~strokes.written & (strokes.clear_share == 1)]:
        if (cell := places.cell_at[box[1], box[0]]) >= 0 and large[cell] and not inked[cell]:
            entries[cell], inked[cell] = box, True
    return entries, inked


def _levels(found: Findings) -> tuple[Array, Array, Array]:
    """Of each cell's middle: the greatest darkness, that which most of it reaches, and the inked share."""
    picture, (inside, around, printed) = found.page.alignment.picture.ravel(), found.places.mark_samples
    papers = np.sort(picture[around], axis=1).astype(np.int16)
    paper, shade = (
        papers[:, -3, None],
        papers[:, -3] - papers[:, -7],
    )  # a shadow darkens the paper on one side too
    ranked = np.sort(paper - picture[inside] - printed, axis=1)
    inked = ranked > np.maximum(0.5 * ranked[:, -1:], 2 * FAINT_FILL)
    return ranked[:, -1], ranked[:, ranked.shape[1] // 4] - shade, inked.mean(axis=1)


def _heed_ink(found: Findings, strokes: Strokes, cell: int, odds: Array, *, large: bool) -> None:
    """Settles whether a cell with a stroke of its own is marked, where the reading of its box is not sure."""
    reading, some = found.readings[cell], 1 - odds[Shape.NOTHING] - (0 if large else odds[Shape.DOT])
    if reading.chance(MARK, FILL) > SURE_OF_BOX or (found.fills_boxes and not large):
        return
    if some < MAYBE_INK or (not large and strokes.entry_mm[cell] < LEAST_MARK_MM):
        if large and (strokes.clear & (strokes.holder == cell)).sum() > 2 * TRACE_MM * found.places.mm:
            found.flag([cell], reasons.CROSSED, strokes.entries[cell])
        elif large and reading.best == BLANK:
            found.read_as(cell, BLANK)
        return
    within = strokes.cell[strokes.holder == cell] == cell
    plain = some if large else odds[[Shape.TICK, Shape.CROSS, Shape.DASH, Shape.LETTER]].max()
    if plain > SURE_OF_INK and within.sum() >= OWN * len(within):
        found.read_as(cell, FILL if reading.best == FILL else MARK)
    elif reading.best == BLANK:
        found.read_as(cell, MARK if some > 0.5 else BLANK)
        found.flag(
            [cell], reasons.BESIDE_BOX, strokes.entries[cell] if len(within) else found.places.boxes[cell]
        )


def _heed_tails(found: Findings, strokes: Strokes, cells: Array, large: Array) -> None:
    """For cells with no stroke of their own: what reaches in from a neighbour marks nothing."""
    count, foreign = len(large) + 1, strokes.holder >= 0
    others, loose = (
        np.bincount(strokes.cell[strokes.clear & part] + 1, minlength=count)[1:]
        for part in (foreign, ~foreign)
    )
    stroke, part, share, pixels = strokes.parts
    for cell in cells[others[cells] > OTHERS * (others + loose)[cells]].tolist():
        box, size, here = found.places.boxes[cell], found.places.sizes[cell], part == cell
        central = np.count_nonzero(strokes.mask[window(box, -size.min() / 4)]) > found.places.mm
        long = stroke[here & (pixels > TRACE_MM * found.places.mm)] if central else []
        bent = not all(
            strokes.is_straight((strokes.stroke == each) & (strokes.cell == cell)) for each in long
        )
        halved = (share[here] > 0.4).any() and (strokes.owned_share[stroke[here]] < OWN).any()
        # A mark of its own may have run into the neighbour's.
        doubtful = central and (
            bent or halved or (found.filled(cell) and size.max() < LARGE_MM * found.places.mm)
        )
        if doubtful or (
            central and not large[cell] and found.darkest_in(cell, -size.min() / 3) > found.faint
        ):
            found.flag([cell], reasons.CROSSED, box)
        found.read_as(cell, MARK if doubtful and (bent or found.filled(cell)) else BLANK)


def _heed_traces(found: Findings, strokes: Strokes, cells: Array) -> None:
    """For large cells that seem empty: a pencil may be too pale to count as a stroke."""
    places, least = found.places, max(FAINT_FILL, found.grain, found.ghosts)
    for cell in cells.tolist():
        found.read_as(cell, BLANK)
        rows, columns = area = window(places.boxes[cell], -1.2 * places.mm)
        if np.count_nonzero(pale := found.darkness[area] > least) < TRACE_MM * places.mm:
            continue
        tails = cv2.dilate((strokes.owner[strokes.labels[area]] >= 0).view(np.uint8), block(7))
        y, x = np.nonzero(pale & (tails == 0) & (places.off_print[area] > 2))
        if len(x) >= TRACE_MM * places.mm:
            box = np.percentile([x + columns.start, y + rows.start], (3, 97), axis=1).ravel()
            if found.shapes(box[None])[0, [Shape.NOTHING, Shape.DOT]].sum() < 0.5:
                found.read_as(cell, MARK)
                found.flag([cell], reasons.FAINT, box)


def _heed_shading(found: Findings, is_mark: Array, even: Array) -> None:
    places, marked = found.places, found.filled()
    empty = is_mark & ~marked
    usual = np.clip(np.percentile(even[empty], 25), 0, FAINT_FILL) if empty.any() else 0
    for cell in np.flatnonzero(empty & (even - usual >= max(FAINT_FILL, found.ghosts))):
        # Beside a firm mark, it is one that was rubbed out.
        if not marked[places.fellows(cell)].any():
            found.read_as(cell, MARK)
            found.flag([cell], reasons.FAINT, places.boxes[cell])
