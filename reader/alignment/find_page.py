"""Decides which page of which form a scan shows. Cheap ways come first, and each is verified."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import cv2

from formkit.template.page_code import PageCode
from reader.alignment import marks
from reader.alignment.blank_page import BlankPage
from reader.alignment.codes import code_anywhere, code_in_place
from reader.alignment.features import METHODS, SIFT, find_features, homography_from_features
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
LEAST_SIDE = 700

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
            if self._owner(seen, at_least=4):  # so both ends of the page have one
                break
        if owner := self._owner(seen):
            return self._align_designed(scan, owner, seen)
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
        if max(scan.shape) < LEAST_SIDE:
            return _too_small(scan)
        return Unread("foreign", NO_KNOWN_FORM)

    def _owner(self, seen: marks.Seen, at_least: int = 2) -> BlankPage | None:
        """The page that most of the marks belong to. Another version shares one or two by chance."""
        for blank in self._designed.values():
            count = sum(mark.id in seen for mark in blank.page.marks)
            if count >= at_least and (count >= 4 or count > len(seen) * 0.7):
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
                    confirmed |= (alignment.found & best.found).sum() > 0.8 * best.found.sum()
                if best is None or alignment.agreement > best.agreement:
                    best = alignment
        if best and (confirmed or (best.agreement >= CONVINCING and not best.may_have_slipped)):
            break
    return best
