"""Turns a rough homography into a warp that follows the paper, and checks it against the print."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import cv2
import numpy as np

from formkit.template.cell_kinds import cell_kind
from reader.alignment.anchors import Anchors, anchors_of, follow, soft
from reader.alignment.blank_page import BlankPage
from reader.alignment.rules import RULE_PLAY, rule_shifts, rules_of
from reader.alignment.warp import Warp, is_plausible, mesh_shape, project, scaling
from reader.arrays import Array, Grey, Points
from reader.pages.lighting import evened, shrunk

ALIKE = 0.55
"""The correlation from which an anchor counts as found."""

SETTLED = 1.5
"""Picture pixels. After a smaller correction than this, another round would change nothing."""

NEARLY_ALL = 0.94
"""The share of anchors in place at which the rest is put down to handwriting over the print."""

STIFFNESS = 0.3
"""What bending the mesh costs, beside an anchor that is a pixel off. Paper curls, but does not ripple."""

ROUNDS = 7
MOST = 0.88
"""The agreement that a bent page reaches when it is rightly aligned."""

BENT = 0.03
"""Paper that seems stretched by more than this, where some print is lost too, may have slipped by a row."""

STRAINS, SHARES_NEEDED = (0.08, 0.12), (MOST, 0.98)
"""From the first of these strains on, it has slipped, unless that share of its print is found."""

LEAST_FOUND = 8
"""Anchors: twice what a homography needs, so that a wrong one shows."""

EDITION_LEEWAY = 1.6
"""On an adopted form a distinctive anchor counts so much more, since another edition lacks some."""

SLID = 25
"""Picture pixels off the homography, from which an anchor has slid to a neighbouring box."""

RULES_OFF, OPEN_CELLS = 2, 0.3
"""Millimetres that rules may be off, on an adopted page of which this share of the cells are open."""

FADED = 1.2
"""How many times more contrast the blank must have for a picture's to be raised."""

BOTH_RULES = 0.78
"""The correlation that a crossing reaches only if both of its rules are there. One alone gives up to 0.71."""

ALL_BUT_A_FEW = 0.98
"""The share of a ruled table's anchors from which its rules are not followed one by one."""

LEAST_SEEDS = 4
STEP = 110
"""Picture pixels by which a ruled table is followed at a time: a book's curve changes little over 25 mm."""


@dataclass(frozen=True)
class Alignment:
    blank: BlankPage
    warp: Warp
    picture: Grey
    """The scan in the form's frame, evenly lit."""

    found: Array
    """For each anchor, whether its print is where the warp says."""

    in_view: Array
    """For each anchor, whether it is within the scan and not under a filled box."""

    filled: Array

    @cached_property
    def print_around(self) -> Array:
        """For each cell, the share of the anchors near it that are found. Filled boxes count neither way."""
        nearest = anchors_of(self.blank).nearest
        found = self.found
        if self.play and not found[nearest].all():
            tracked, alike = _track(anchors_of(self.blank), soft(self.picture), 1)
            found = found | (
                alike & (np.abs(tracked - anchors_of(self.blank).points).max(axis=1) < self.play)
            )
        return np.asarray(found[nearest].sum(axis=1) / np.maximum((~self.filled[nearest]).sum(axis=1), 1))

    @cached_property
    def play(self) -> int:
        """Picture pixels by which print may be off. The pages of a ruled register are not all alike."""
        blank = self.blank
        following = sum(len(at) for kind, at in blank.positions.items() if cell_kind(kind).follows_rules)
        is_register = blank.template.adopted and following > OPEN_CELLS * len(blank.page.cells)
        return round(RULES_OFF * blank.scale * blank.template.dpi / 25.4) if is_register else 0

    @cached_property
    def cell_corners(self) -> Array:
        """N x 4 x 2: where the page's cells lie on the scan."""
        return self.warp.locate(self.blank.cell_corners)

    @cached_property
    def agreement(self) -> float:
        """The share of the print in view that is where it should be. Print near cells counts most."""
        if self.found.sum() < LEAST_FOUND:
            return 0
        anchors = anchors_of(self.blank)
        share = (anchors.weights @ self.found) / (anchors.weights @ self.in_view)
        if share < np.interp(self.warp.strain(), STRAINS, SHARES_NEEDED, left=0):
            return 0
        if self.found.sum() >= NEARLY_ALL * self.in_view.sum() and not self.blank.template.adopted:
            return float(share)
        # With a grid one row off, hardly any of these fit. An adopted form may have other editions.
        telling = anchors.distinctive & self.in_view & (self.found | ~anchors.on_marks)  # marks get torn off
        leeway = EDITION_LEEWAY if self.blank.template.adopted else 1
        return float(min(share, (leeway * self.found[telling].sum() + 2 * share) / (telling.sum() + 2)))

    @property
    def may_have_slipped(self) -> bool:
        return self.agreement < MOST and self.warp.strain() > BENT


def refine(scan: Grey, blank: BlankPage, homography: Array) -> Alignment:
    alignment = _settle(scan, blank, Warp(blank.size, homography))
    if (
        blank.template.adopted
        and alignment.found.sum() < ALL_BUT_A_FEW * alignment.in_view.sum()
        and rules_of(blank)
    ):
        along_rules = _along_rules(scan, alignment)
        return along_rules if along_rules and along_rules.agreement > alignment.agreement else alignment
    return alignment


def _straightener(scan: Grey, magnification: float) -> Callable[[Warp], Grey]:
    shrink = 1 / max(1, round(magnification - 0.2))
    source = shrunk(scan, shrink)
    return lambda warp: evened(replace(warp, homography=scaling(shrink) @ warp.homography).straighten(source))


def _along_rules(scan: Grey, start: Alignment) -> Alignment | None:
    """For a ruled table in a bound book, or one whose rules differ from page to page.

    All its crossings look alike, so they are followed step by step from the print that has no lookalike.
    """
    anchors, warp = anchors_of(start.blank), start.warp
    straightened, points = _straightener(scan, warp.magnification()), anchors.points
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    reached = start.found & anchors.distinctive
    if reached.sum() < LEAST_SEEDS:
        return None
    scanned, tried = warp.locate(points), reached.copy()
    for _ in range(2 * max(start.blank.size) // STEP):
        warp = _bent_to(warp, anchors, scanned, reached)
        near = apart[reached].min(axis=0) < STEP
        if not (near & ~tried).any():
            break
        tried |= near
        softened = soft(straightened(warp))
        tracked = follow(anchors.printed, softened, points, 24, levels=1)
        good = (
            near
            & (anchors.compare(softened, tracked)[0] > BOTH_RULES)
            & (np.abs(tracked - points).max(axis=1) < RULE_PLAY)
        )
        scanned[good], reached = warp.locate(tracked)[good], reached | good
    warp = replace(warp, rules=rule_shifts(start.blank, straightened(warp)))
    return _settle(scan, start.blank, warp)


def _bent_to(warp: Warp, anchors: Anchors, scanned: Points, usable: Array) -> Warp:
    """So stiffly that rules out of place average out, and it goes straight on beyond the anchors."""
    basis, shape = anchors.knot_weights[usable], mesh_shape(warp.size)
    if np.ptp(anchors.points[usable], axis=0).min() > 2 * STEP:  # less says too little about perspective
        homography = cv2.findHomography(anchors.points[usable], scanned[usable])[0]
        warp = replace(warp, homography=homography) if is_plausible(homography, warp.size) else warp
    shifts = project(scanned[usable], np.linalg.inv(warp.homography)) - anchors.points[usable]
    bends = np.linalg.solve(basis.T @ basis + _bending_cost(*shape), basis.T @ shifts)
    return replace(warp, bends=bends.reshape(*shape, 2))


def _settle(scan: Grey, blank: BlankPage, warp: Warp) -> Alignment:
    anchors = anchors_of(blank)
    magnification = warp.magnification()
    straightened = _straightener(scan, magnification)
    enough = NEARLY_ALL if warp.rules is None else ALL_BUT_A_FEW
    for round_number in range(ROUNDS + 1):
        picture = straightened(warp)
        softened, located = soft(picture), warp.locate(anchors.points)
        in_view: Array = np.all((located >= 0) & (located < scan.shape[::-1]), axis=1)
        likeness, offsets = anchors.compare(softened, anchors.points)
        found = in_view & (likeness > ALIKE)
        filled = in_view & ~found & anchors.filled_in(softened)
        in_view &= ~filled
        close = found & (np.abs(offsets).max(axis=1) < SETTLED)
        if close.sum() >= max(LEAST_FOUND, enough * in_view.sum()):
            # The picture is true to a pixel, so only the cells need the last correction.
            return Alignment(blank, _nudge(warp, anchors, offsets, close), picture, found, in_view, filled)
        if round_number == ROUNDS:
            break
        tracked, alike = _track(anchors, softened, round_number if warp.rules is None else ROUNDS)
        if alike.sum() < LEAST_FOUND:
            break
        better = _fit(warp, anchors, warp.locate(tracked), alike)
        moved = (
            np.linalg.norm(better.locate(anchors.points) - located, axis=1)[in_view | alike] / magnification
        )
        if round_number and moved.max() < SETTLED:
            return Alignment(blank, better, picture, found, in_view, filled)
        warp = better
    return Alignment(blank, warp, picture, found, in_view, filled)


def _track(anchors: Anchors, picture: Grey, round_number: int) -> tuple[Points, Array]:
    """Where each anchor has gone in the softened picture, and whether it looks like itself there."""
    if not len(anchors.points):
        return anchors.points, np.zeros(0, bool)
    # Lucas-Kanade takes equal contrast for granted, which a faded copy does not have.
    gain = float(np.clip(anchors.contrast / (cv2.meanStdDev(picture)[1][0, 0] + 1), 1, 4))
    matched = cv2.addWeighted(picture, gain, picture, 0, 255 * (1 - gain)) if gain > FADED else picture
    if round_number == 0:  # half the size is true enough for the next round to settle
        tracked = 2 * follow(anchors.printed_small, cv2.pyrDown(matched), anchors.points / 2, 24, levels=1)
    else:
        tracked = follow(anchors.printed, matched, anchors.points, 24, levels=2 if round_number == 1 else 1)
    return tracked, anchors.compare(picture, tracked)[0] > ALIKE


@lru_cache(maxsize=256)
def _smoother(anchors: Anchors, shape: tuple[int, int]) -> Array:
    """Knots x anchors: the stiff mesh that best follows small offsets of all anchors."""
    basis = anchors.knot_weights
    return np.linalg.solve(basis.T @ basis + 5 * _bending_cost(*shape), basis.T)


def _nudge(warp: Warp, anchors: Anchors, offsets: Points, usable: Array) -> Warp:
    shape = mesh_shape(warp.size)
    bends = (_smoother(anchors, shape) @ (offsets * usable[:, None])).reshape(*shape, 2)
    return replace(warp, bends=bends if warp.bends is None else bends + warp.bends)


@cache
def _bending_cost(rows: int, columns: int) -> Array:
    """A thin plate's: flat stretches are free, and curvature is not."""

    def slope(count: int, order: int) -> Array:
        return np.diff(np.eye(count), order, axis=0)

    terms = [np.kron(slope(rows, down), slope(columns, across)) for down, across in ((2, 0), (1, 1), (0, 2))]
    return np.asarray(STIFFNESS * sum(term.T @ term for term in terms) + 1e-4 * np.eye(rows * columns))


def _fit(warp: Warp, anchors: Anchors, scanned: Points, usable: Array) -> Warp:
    """The warp that takes the anchors to `scanned`, ignoring those that slid to a neighbouring box."""
    points, scanned, basis = anchors.points[usable], scanned[usable], anchors.knot_weights[usable]
    # Plain RANSAC ends with least squares on all that roughly fit, so far corners keep their say.
    shifted = warp.shifted(points)
    homography, _ = cv2.findHomography(shifted, scanned, cv2.RANSAC, SLID * warp.magnification())
    if not is_plausible(homography, warp.size):
        homography = warp.homography
    shifts = project(scanned, np.linalg.inv(homography)) - shifted
    shape = mesh_shape(warp.size)
    # Start from what is known: the last round's bends if there was one, else flat paper.
    expected = 0 if warp.bends is None else project(warp.locate(points), np.linalg.inv(homography)) - shifted
    for tolerance, stiffening in ((12, 3), (6, 1), (3, 0.3), (1.5, 0.15)):
        trust = 1 / (1 + ((shifts - expected) ** 2).sum(axis=1) / tolerance**2) ** 2
        weighted = basis.T * trust
        bends = np.linalg.solve(weighted @ basis + stiffening * _bending_cost(*shape), weighted @ shifts)
        expected = basis @ bends
    return replace(warp, homography=homography, bends=bends.reshape(*shape, 2))
