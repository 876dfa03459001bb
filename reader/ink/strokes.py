"""Takes the print away from an aligned page, and finds the strokes that are left and whose they are."""

from functools import cached_property

import cv2
import numpy as np

from reader.arrays import Array, Grey, Ink
from reader.ink.places import Places, Role, block, darkness_of, rules_in, window

FAINTEST_INK, SURE_INK = 30, 58
"""Grey levels. The least darkness that counts as ink lies between these, and follows the page's pen."""

OF_THE_PEN = 0.3
"""Ink is at least this share as dark as the page's pen. What shows through from the back is not."""

FAINTEST_PEN = 46
"""Grey levels. A stroke that is nowhere darker is a fold, a rubbing or another page's."""

GRAINY = 0.04
"""The share of bare paper that looks inked on a dithered scan, which is smoothed first."""

RULE_SWELL = 1.25
"""How much darker than its palest stretch a printed rule gets by itself."""

SPECK_MM = 1.6
"""The longest thing that may be dirt, or a point."""

STRAYS_MM = (12, 6)
"""How far across, and how far up or down, a name or a signature may run out of its cell."""

STRAIGHT_MM = 0.3
"""The spread of a straight stroke's pixels about its line."""

WHOLE_MARK_MM = 16
"""The ink of a mark, as a line one pixel wide. Tails and tips that reach into a cell have less."""

CUT_MM = 1.6
"""How far from a rule a stroke may begin that has crossed it."""

OWNED, SHARED = 0.25, 0.3
"""A cell needs the first share of a stroke to own it, and a second cell the other to keep its part."""


def ink_of(picture: Grey, places: Places) -> tuple[Ink, Ink, float]:
    """A mask of all that is not print, the darkness without the rules, and the pen's usual darkness."""
    darkness = darkness_of(picture, places.mm)
    if (darkness.ravel()[places.bare_paper] > FAINTEST_INK).sum() > GRAINY * len(places.bare_paper):
        darkness = darkness_of(cv2.GaussianBlur(picture, (5, 5), 0), places.mm)
    # Rules are taken from the scan itself, where they have their true place and weight.
    level, upright = rules_in(darkness, places.mm)
    cv2.bitwise_and(level, places.by_rules[0], level)
    cv2.bitwise_and(upright, places.by_rules[1], upright)
    rest: Ink = cv2.addWeighted(darkness, 1, cv2.max(level, upright, level), -RULE_SWELL, 0, dst=level)
    rest &= places.visible
    some = rest[::4] & places.clear_rows
    levels = np.sort(some[some > FAINTEST_INK], kind="stable")
    pen = float(levels[int(0.85 * len(levels))]) if len(levels) else 0
    least = np.clip(OF_THE_PEN * pen, FAINTEST_INK, SURE_INK)
    mask: Ink = cv2.threshold(rest, least, 255, cv2.THRESH_BINARY, upright)[1]
    if places.over_bubbles is not None:
        mask |= cv2.compare(darkness, places.over_bubbles, cv2.CMP_GT)
    bridges: Ink = cv2.threshold(darkness, least, 255, cv2.THRESH_BINARY, darkness)[1]
    bridges &= places.by_print
    bridges &= cv2.morphologyEx(mask, cv2.MORPH_CLOSE, block(1.1 * places.mm))
    mask |= bridges
    return mask, rest, pen


def extents(groups: Array, count: int, x: Array, y: Array) -> Array:
    """The box around the pixels of each group. That of a group with none has no size."""
    boxes = np.zeros((4, count), x.dtype)
    boxes[:2] = 2**20
    firsts = np.flatnonzero((np.diff(x, prepend=-9) != 1) | (np.diff(groups, prepend=-1) != 0))
    lasts, groups = np.roll(firsts, -1) - 1, groups[firsts]
    sides = x[firsts], y[firsts], x[lasts] + 1, y[lasts] + 1
    for side, extreme, values in zip(boxes, [np.minimum] * 2 + [np.maximum] * 2, sides, strict=True):
        extreme.at(side, groups, values)
    return np.asarray(np.minimum(boxes, boxes[[2, 3, 2, 3]]).T)


class Strokes:
    """The connected parts of a mask. `x`, `y`, `stroke`, `cell` and `holder` have an entry for each pixel."""

    def __init__(self, mask: Ink, darkness: Ink, places: Places) -> None:
        self.mask, self.darkness, self.places = mask, darkness, places
        self.count, labels = cv2.connectedComponents(mask)
        self.labels: Array = labels
        self._at = at = np.flatnonzero(mask.ravel() != 0)
        self.y = at // mask.shape[1]
        self.x = at - self.y * mask.shape[1]
        self.stroke: Array = self.labels.ravel()[at].astype(np.intp)
        self.cell: Array = places.cell_at.ravel()[at].astype(np.intp)
        self.boxes = extents(self.stroke, self.count, self.x, self.y)
        self.sizes: Array = self.boxes[:, 2:] - self.boxes[:, :2]
        self.length_mm: Array = self.sizes.max(axis=1) / places.mm
        self.area = np.bincount(self.stroke, minlength=self.count)
        self.peak = np.zeros(self.count, np.uint8)
        np.maximum.at(self.peak, self.stroke, darkness.ravel()[at])
        self.clear: Array = places.off_print.ravel()[at] > 1
        """For each pixel, whether it lies clear of the print."""

        clear = np.bincount(self.stroke[self.clear], minlength=self.count)
        self.clear_share: Array = clear / np.maximum(self.area, 1)
        self.written: Array = (
            (self.length_mm > SPECK_MM)
            & (self.peak >= FAINTEST_PEN)
            & (clear >= places.mm)
            & (self.clear_share > 0.25)
        )
        """For each stroke, whether it is more than a speck, a shade or the edge of some print."""

    def total(self, values: Array) -> Array:
        """For each stroke, the sum over its pixels."""
        return np.bincount(self.stroke, values, self.count)

    def without(self, wiped: Ink) -> "Strokes":
        return Strokes(self.mask & ~wiped, self.darkness, self.places)

    def drawn(self, chosen: Array) -> Ink:
        """A mask of the chosen strokes."""
        mask = np.zeros_like(self.mask)
        mask.ravel()[self._at[chosen[self.stroke]]] = 255
        return mask

    @cached_property
    def parts(self) -> tuple[Array, Array, Array, Array]:
        """For each part of a stroke that lies in a cell: the stroke, the cell, its share, and its pixels."""
        cells, weights = len(self.places.boxes) + 1, np.ones(len(self.x))
        # A tick belongs where its corner is, however long its tail, so low pixels count more.
        ticks = np.flatnonzero(np.append(self.places.roles == Role.MARK, False)[self.cell])
        weights[ticks] += (
            2 * (self.y[ticks] - self.boxes[self.stroke[ticks], 1]) / self.sizes[self.stroke[ticks], 1]
        )
        pairs = self.stroke * cells + self.cell + 1
        runs = np.flatnonzero(np.diff(pairs, prepend=-1))
        keys, which = np.unique(pairs[runs], return_inverse=True)
        stroke, cell = np.divmod(keys, cells)
        weight = np.bincount(which, np.add.reduceat(weights, runs))
        share, pixels = (
            weight / np.bincount(stroke, weight)[stroke],
            np.bincount(which, np.diff(runs, append=len(pairs))),
        )
        kept = (cell > 0) & self.written[stroke]
        return stroke[kept], cell[kept] - 1, share[kept], pixels[kept]

    @cached_property
    def _best(self) -> tuple[Array, Array]:
        stroke, cell, share, _ = self.parts
        owner, shares, order = np.full(self.count, -1), np.zeros(self.count), np.argsort(share)
        owner[stroke[order]], shares[stroke[order]] = cell[order], share[order]
        owner[shares < OWNED] = -1
        # A tick's tail that a rule has cut off begins on that rule, and points back at its tick.
        corners = self.places.boxes[owner][:, [0, 3]] - self.boxes[:, [0, 3]]
        begins = (
            (owner >= 0)
            & (self.places.roles[owner] == Role.MARK)
            & (np.abs(corners).min(axis=1) < CUT_MM * self.places.mm)
            & (self.area < 4 * STRAIGHT_MM * self.places.mm * np.hypot(*self.sizes.T))  # a fill is no tail
        )
        for tail in np.flatnonzero(begins):
            back = self.sizes[tail] * (-1, 1) / np.hypot(*self.sizes[tail])
            points = (
                self.boxes[tail, [0, 3]] + back * CUT_MM * self.places.mm * np.array([[0], [2]])
            ).ravel()
            behind = np.unique(self.labels[window(points[[2, 1, 0, 3]], 2)])
            ticks = [owner[each] for each in behind if owner[each] not in (-1, owner[tail])]
            if ticks and self.places.roles[ticks[0]] == Role.MARK and self.is_straight(self.stroke == tail):
                owner[tail] = ticks[0]
        return owner, shares

    def is_straight(self, pixels: Array, leeway: float = 1) -> bool:
        x, y = self.x[pixels], self.y[pixels]
        return len(x) < 3 or bool(
            np.linalg.eigvalsh(np.cov(x, y))[0] < (leeway * STRAIGHT_MM * self.places.mm) ** 2
        )

    @property
    def owner(self) -> Array:
        """For each stroke, the cell that holds most of it, or -1."""
        return self._best[0]

    @property
    def owned_share(self) -> Array:
        return self._best[1]

    @cached_property
    def at_home(self) -> Array:
        """For each stroke, whether it is free writing that strays no farther from its cell than
        writing does."""
        cells = self.places.boxes[self.owner]
        beyond = (
            np.maximum(cells[:, :2] - self.boxes[:, :2], self.boxes[:, 2:] - cells[:, 2:]) / self.places.mm
        )
        return np.asarray(
            (self.owner >= 0)
            & (self.places.roles[self.owner] >= Role.OPEN)
            & (beyond < STRAYS_MM).all(axis=1)
        )

    @cached_property
    def in_cells(self) -> Array:
        """For each stroke, the share of it that lies in any cell."""
        return np.asarray(
            1 - np.bincount(self.stroke[self.cell < 0], minlength=self.count) / np.maximum(self.area, 1)
        )

    @cached_property
    def holder(self) -> Array:
        """For each pixel, the cell whose entry it is part of, or -1. Entries that touch are parted."""
        stroke, cell, share, pixels = self.parts
        holder: Array = self.owner[self.stroke]
        joined = (
            (self.owned_share[stroke] < 0.5)
            & (self.in_cells[stroke] > 0.7)
            & (share > self.owned_share[stroke] / 2)
        )
        marks = (self.places.roles[cell] == Role.MARK) & (pixels > WHOLE_MARK_MM * self.places.mm)
        keeps = (
            (share >= SHARED)
            | joined
            | (marks & (self.in_cells[stroke] > 0.7) & (self.owned_share[stroke] < 0.6))
        ) & (cell != self.owner[stroke])
        for each, part in zip(stroke[keeps], cell[keeps], strict=True):
            inside = (self.stroke == each) & (self.cell == part)
            if self.places.roles[part] != Role.MARK or not self.is_straight(inside):
                holder[inside] = part
        return holder

    @cached_property
    def unclaimed(self) -> Array:
        """For each stroke, whether it is part of no entry, or only half within a cell for words."""
        halfway = (
            (self.places.roles[self.owner] >= Role.PICTURE)
            & (self.owned_share < 0.5)
            & (self.length_mm < STRAYS_MM[0])
        )
        return np.asarray(
            (np.bincount(self.stroke[self.holder < 0], minlength=self.count) == self.area) | halfway
        )

    @cached_property
    def held(self) -> Array:
        """For each cell, the pixels of its entry."""
        return np.bincount(self.holder + 1, minlength=len(self.places.boxes) + 1)[1:]

    @cached_property
    def entries(self) -> Array:
        """For each cell, the box around its entry."""
        return extents(self.holder + 1, len(self.places.boxes) + 1, self.x, self.y)[1:]

    @cached_property
    def entry_mm(self) -> Array:
        return np.asarray((self.entries[:, 2:] - self.entries[:, :2]).max(axis=1) / self.places.mm)
