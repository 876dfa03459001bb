"""Finds the alignment marks of a form that formkit printed."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from formkit.template.page_code import MARK_DICTIONARY
from reader.alignment.anchors import anchors_of
from reader.alignment.blank_page import BlankPage
from reader.alignment.refine import Alignment
from reader.alignment.warp import mirroring, project, scaling
from reader.arrays import Array, Grey
from reader.pages.lighting import shrunk

Seen = dict[Any, Array]
"""The corners of each mark, by its id."""

Sighted = list[tuple[Any, Array]]
"""The same for a picture of several papers, in which an id may come twice."""

OF_THIS_PAPER = 0.45
"""Of the page's width. The same mark of a neighbouring paper is a whole width away."""

ASTRAY = 22
"""Picture pixels: 5 mm, which is more than curled paper gives and half a table row."""

ENDS = 0.125
"""On a scan the marks lie within this share of the page from its two short edges."""

DRIFT = 0.12
"""How far a mark may be off for each pixel of bare paper between it and the nearest print that was found."""

CORNERS_FOR_PERSPECTIVE = 16
"""Those of four marks. Three marks, or marks in a line, say too little about perspective."""


@cache
def _detector(*, thorough: bool) -> cv2.aruco.ArucoDetector:
    options = cv2.aruco.DetectorParameters()
    options.adaptiveThreshWinSizeMin = 15
    options.adaptiveThreshWinSizeMax, options.adaptiveThreshWinSizeStep = (55, 40) if thorough else (15, 10)
    options.minMarkerPerimeterRate = 0.03 if thorough else 0.06
    options.maxMarkerPerimeterRate = 0.6
    options.polygonalApproxAccuracyRate = 0.05
    options.minDistanceToBorder = 1
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARK_DICTIONARY))
    return cv2.aruco.ArucoDetector(dictionary, options)


def _detect(grey: Grey, *, thorough: bool) -> Sighted:
    corners, ids, _ = _detector(thorough=thorough).detectMarkers(grey)
    return (
        []
        if ids is None
        else list(zip(ids.ravel().tolist(), (c.reshape(4, 2) for c in corners), strict=True))
    )


def _detect_halved(grey: Grey, thinnest: int) -> Seen:
    """Lines under `thinnest` pixels are wiped first, or every digit box would be tried as a mark."""
    kernel = np.ones((thinnest, thinnest), np.uint8)
    bold = cv2.erode(cv2.dilate(shrunk(grey, 0.5), kernel), kernel, anchor=((thinnest - 1) // 2,) * 2)
    return {mark: project(corners, scaling(2)) for mark, corners in _detect(bold, thorough=False)}


def marks_at_ends(scan: Grey) -> Seen:
    """The quick look, which finds every mark of an ordinary scan."""
    axis = int(scan.shape[1] > scan.shape[0])
    depth = round(scan.shape[axis] * ENDS)
    first, _, last = np.split(scan, [depth, scan.shape[axis] - depth], axis)
    seen = _detect_halved(np.concatenate([first, last], axis), thinnest=3)
    for corners in seen.values():
        if corners[:, 1 - axis].mean() > depth:
            corners[:, 1 - axis] += scan.shape[axis] - 2 * depth
    return seen


def marks_anywhere(scan: Grey) -> Seen:
    return _detect_halved(scan, thinnest=2)


def every_mark(scan: Grey) -> Sighted:
    """Also small, dithered and faded ones, and those of several papers."""
    scale = min(1, 2000 / max(scan.shape))
    smooth = cv2.GaussianBlur(shrunk(scan, scale), (0, 0), 0.7)
    return [(mark, project(corners, scaling(1 / scale))) for mark, corners in _detect(smooth, thorough=True)]


def marks_thoroughly(scan: Grey) -> Seen:
    return dict(every_mark(scan))


def of_one_paper(blank: BlankPage, sighted: Sighted) -> Seen:
    """The most marks that lie together as they do on the page. Each one alone roughly says where all are."""
    printed = {mark.id: blank.corners(mark.box)[0] for mark in blank.page.marks}
    sighted, best = [(id, corners) for id, corners in sighted if id in printed], Seen()
    for id, corners in sighted:
        move = np.linalg.lstsq(np.c_[corners, np.ones(4)], printed[id], rcond=None)[0]
        off = [np.linalg.norm(np.r_[c.mean(axis=0), 1] @ move - printed[i].mean(axis=0)) for i, c in sighted]
        near = [sighted[at] for at in np.argsort(off)[::-1] if off[at] < OF_THIS_PAPER * min(blank.size)]
        best = max(best, dict(near), key=len)
    return best


def marks_mirrored(scan: Grey) -> Seen:
    """For a front camera's picture."""
    return {m: project(c, mirroring(scan)) for m, c in marks_thoroughly(cv2.flip(scan, 1)).items()}


def are_astray(alignment: Alignment, seen: Seen) -> bool:
    """Whether a mark is far from where the print puts it, as when a feeder has skipped a row."""
    printed, scanned = _corner_pairs(alignment.blank, seen)
    off = np.linalg.norm(alignment.warp.locate(printed) - scanned, axis=1) / alignment.warp.magnification()
    if not (off > ASTRAY).any():
        return False
    # Across bare paper the print says little about where a mark should be.
    found = anchors_of(alignment.blank).points[alignment.found]
    bare = np.linalg.norm(printed[:, None] - found, axis=2).min(axis=1)
    return bool((off > np.maximum(ASTRAY, DRIFT * bare)).any())


def _corner_pairs(blank: BlankPage, seen: Seen) -> tuple[Array, Array]:
    found = [mark for mark in blank.page.marks if mark.id in seen]
    printed = blank.corners([mark.box for mark in found])
    return printed.reshape(-1, 2), np.array([seen[mark.id] for mark in found]).reshape(-1, 2)


def homography_from_marks(blank: BlankPage, seen: Seen) -> Array | None:
    printed, scanned = _corner_pairs(blank, seen)
    if len(printed) >= CORNERS_FOR_PERSPECTIVE:
        return cv2.findHomography(printed, scanned)[0]
    affine, _ = cv2.estimateAffine2D(printed, scanned, ransacReprojThreshold=50)
    return None if affine is None else np.vstack([affine, (0, 0, 1)])
