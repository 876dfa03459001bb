"""Decides which page of which form a scan shows. Cheap ways come first, and each is verified."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from formkit.template.page_code import PageCode
from reader.alignment import marks
from reader.alignment.blank_page import BlankPage
from reader.alignment.codes import code_anywhere, code_in_place
from reader.alignment.features import METHODS, ORB_IN_DETAIL, SIFT, find_features, homography_from_features
from reader.alignment.framed import homography_from_frame
from reader.alignment.refine import Alignment, refine
from reader.alignment.warp import is_plausible, mirroring
from reader.arrays import Array, Grey
from reader.outcomes import Unread
from reader.pages.lighting import is_blank
from reader.pages.reasons import NO_KNOWN_FORM, OTHER_VERSION, PAGE_TOO_SMALL, PRINT_ASTRAY

CONVINCING = 0.75
"""The agreement with the print at which no better alignment is looked for."""

ACCEPTABLE = 0.55
"""The agreement below which a page is not read. A wrong form, or a table one row off, stays under it."""

LEAST_SIDE = 700
"""Pixels along a picture, below which its size is the likely reason that no form is found."""

BOTH_ENDS = 4
"""So many of a page's six marks cannot all be at one end, nor be another version's by chance."""

MOST_MARKS = 0.7
"""With fewer, they must be this share of all the marks seen."""

SAME_ANCHORS = 0.8
"""Two alignments that share this much of their found print are the same one."""

HALF = 0.55
"""Of a picture's length: enough for one of two papers, with some play."""

MOSTLY_IN_VIEW = 0.8
"""Of a further paper's print. With less it is the next of the pile, and will have a picture of its own."""

Candidate = tuple[BlankPage, Array | None]


class Found(NamedTuple):
    alignment: Alignment
    code: PageCode | None = None


class Finder:
    def __init__(self, blanks: Sequence[BlankPage]) -> None:
        self._designed = {(b.template.fingerprint, b.number): b for b in blanks if not b.template.adopted}
        self._adopted = [blank for blank in blanks if blank.template.adopted]

    def find(self, scan: Grey) -> Found | Unread:
        if min(scan.shape) < 64:
            return _too_small(scan)
        seen: marks.Seen = {}
        for look in (
            (marks.marks_at_ends, marks.marks_anywhere, marks.marks_thoroughly) if self._designed else ()
        ):
            seen = look(scan) | seen
            if self._owner(seen, at_least=BOTH_ENDS):
                break
        if owner := self._owner(seen):
            first = self._align_designed(scan, owner, seen)
            # The marks may have been those of two papers.
            return (
                other
                if isinstance(first, Unread) and isinstance(other := self._by_marks(scan), Found)
                else first
            )
        if is_blank(scan):  # before the mirror is tried, since a back shows the front mirrored
            faded = _best(scan, _by_print(scan, self._adopted, mirrored=False))
            return Found(faded) if faded and faded.agreement >= CONVINCING else Unread("blank")
        if self._designed:
            if owner := self._owner(seen := marks.marks_mirrored(scan)):
                return self._align_designed(scan, owner, seen)
            if code := code_anywhere(scan):
                owner = self._designed.get((code.fingerprint, code.page))
                return self._align_designed(scan, owner, {}) if owner else self._stranger(code)
        best = _best(scan, _by_print(scan, self._adopted))
        if best and best.agreement >= ACCEPTABLE:
            return Found(best)
        if beside := self._in_a_half(scan):
            return beside
        if max(scan.shape) < LEAST_SIDE:
            return _too_small(scan)
        return Unread("foreign", NO_KNOWN_FORM)

    def find_another(self, rest: Grey) -> Found | Unread | None:
        """In a picture from which the papers found so far are wiped. Most hold nothing more."""
        if is_blank(rest):
            return None
        if self._designed and (len(marks.marks_anywhere(rest)) > 1 or marks.marks_thoroughly(rest)):
            if other := self._by_marks(rest):
                return other
            if code := code_anywhere(rest):
                owner = self._designed.get((code.fingerprint, code.page))
                return None if owner else self._stranger(code)
        return self._quickly(rest)

    def _by_marks(self, scan: Grey) -> Found | Unread | None:
        """A paper that merely reaches into the picture has too few marks in it to count."""
        sighted = marks.every_mark(scan)
        groups = [(blank, marks.of_one_paper(blank, sighted)) for blank in self._designed.values()]
        blank, seen = max(groups, key=lambda group: len(group[1]))
        return self._align_designed(scan, blank, seen) if len(seen) >= BOTH_ENDS else None

    def _quickly(self, scan: Grey) -> Found | None:
        if not self._adopted:
            return None
        features = find_features(scan, ORB_IN_DETAIL)
        best = _best(scan, [[(blank, homography_from_features(blank, features)) for blank in self._adopted]])
        whole = best and best.agreement >= ACCEPTABLE and best.in_view.mean() >= MOSTLY_IN_VIEW
        return Found(best) if best and whole else None

    def _in_a_half(self, scan: Grey) -> Found | None:
        """Of two like papers side by side no feature is unique, so one of them is covered."""
        axis = int(scan.shape[1] > scan.shape[0])
        for part in (np.s_[round(scan.shape[axis] * HALF) :], np.s_[: round(scan.shape[axis] * (1 - HALF))]):
            covered = scan.copy()
            covered.swapaxes(0, axis)[part] = 255
            if found := self._quickly(covered):
                alignment = found.alignment
                return Found(refine(scan, alignment.blank, alignment.warp.homography))
        return None

    def _owner(self, seen: marks.Seen, at_least: int = 2) -> BlankPage | None:
        """The page that most of the marks belong to. Another version shares one or two by chance."""
        for blank in self._designed.values():
            count = sum(mark.id in seen for mark in blank.page.marks)
            if count >= at_least and (count >= BOTH_ENDS or count > len(seen) * MOST_MARKS):
                return blank
        return None

    def _align_designed(self, scan: Grey, blank: BlankPage, seen: marks.Seen) -> Found | Unread:
        by_marks = [(blank, marks.homography_from_marks(blank, seen))] if seen else []
        best = _best(scan, chain([by_marks], _by_print(scan, [blank])))
        if best is None or best.agreement < ACCEPTABLE or marks.are_astray(best, seen):
            return Unread("failed", PRINT_ASTRAY, blank.template.id)
        code = code_in_place(scan, blank, best.warp)
        if code and (code.fingerprint, code.page) != (blank.template.fingerprint, blank.number):
            return self._stranger(code)
        return Found(best, code)

    def _stranger(self, code: PageCode) -> Unread:
        known = any(blank.template.id == code.form for blank in self._designed.values())
        reason = OTHER_VERSION(version=code.fingerprint, form=code.form)
        return Unread("failed" if known else "foreign", reason, code.form)


def _too_small(scan: Grey) -> Unread:
    return Unread("failed", PAGE_TOO_SMALL(width=scan.shape[1], height=scan.shape[0]))


def _by_print(scan: Grey, blanks: Sequence[BlankPage], *, mirrored: bool = True) -> Iterator[list[Candidate]]:
    if not blanks:
        return
    yield [(blank, homography_from_frame(blank, scan)) for blank in blanks]
    for method in METHODS:
        features = find_features(scan, method)
        yield [(blank, homography_from_features(blank, features)) for blank in blanks]
    if mirrored:
        features = find_features(cv2.flip(scan, 1), SIFT)
        found = [(blank, homography_from_features(blank, features)) for blank in blanks]
        yield [(blank, mirroring(scan) @ homography) for blank, homography in found if homography is not None]


def _best(scan: Grey, rounds: Iterable[list[Candidate]]) -> Alignment | None:
    """The best alignment, from as few rounds as it takes to be convinced or to find the same one twice."""
    best, confirmed = None, False
    for candidates in rounds:
        for blank, homography in candidates:
            if homography is not None and is_plausible(homography, blank.size):
                alignment = refine(scan, blank, homography)
                if best and best.blank is blank and best.agreement >= ACCEPTABLE:
                    confirmed |= (alignment.found & best.found).sum() > SAME_ANCHORS * best.found.sum()
                if best is None or alignment.agreement > best.agreement:
                    best = alignment
        if best and (confirmed or (best.agreement >= CONVINCING and not best.may_have_slipped)):
            break
    return best
