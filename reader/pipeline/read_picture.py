"""Reads every paper that one picture shows. The outcome depends on the picture and the forms alone."""

from collections.abc import Iterable

import cv2
import numpy as np

from formkit.template.cell_kinds import cell_kind
from reader.alignment.find_page import Finder, Found
from reader.arrays import Array, Grey
from reader.outcomes import Scan, Unread
from reader.pages.lighting import shrunk
from reader.pipeline.read_page import PageReader
from reader.recognition.crops import box_sizes

UNREAD_SIDE = 1400
"""Pixels along the picture that is kept of a page that was not read."""

MAX_PAPERS = 8
ROOM_FOR_ANOTHER = 0.55
"""The share of a picture that papers may cover for it to be searched for one more."""

NEGATIVE = 100
"""A picture whose median grey is darker than this may be white print on black."""

Papers = list[Found | Unread]


def read_picture(reader: PageReader, views: Iterable[Grey]) -> list[Scan | Unread]:
    """`views` show one picture in growing detail. The finer ones are decoded only if needed."""
    best: tuple[Grey, Papers] | None = None
    for view in views:
        scan, papers = view, _papers_in(reader.finder, view)
        dark = not _count(papers) and np.median(view[::8, ::8]) < NEGATIVE
        if dark and _count(inverted := _papers_in(reader.finder, ~view)):
            scan, papers = ~view, inverted
        if best is None or _count(papers) >= _count(best[1]):
            best = scan, papers
        if all(_is_enough(paper) for paper in papers):
            break
    assert best is not None
    scan, papers = best
    outcomes = [reader.read_aligned(scan, paper) if isinstance(paper, Found) else paper for paper in papers]
    return [_with_picture(outcome, scan) for outcome in outcomes]


def _count(papers: Papers) -> int:
    return sum(isinstance(paper, Found) for paper in papers)


def _outline(found: Found) -> Array:
    blank = found.alignment.blank
    return found.alignment.warp.locate(blank.corners((0, 0, *blank.page.size))[0]).astype(np.float32)


def _papers_in(finder: Finder, scan: Grey) -> Papers:
    """From the top left on, and then any that could not be read."""
    if not isinstance(paper := finder.find(scan), Found):
        return [paper]
    found, rest = [paper], scan
    while len(found) < MAX_PAPERS and sum(map(cv2.contourArea, map(_outline, found))) < scan.size * (
        1 - (1 - ROOM_FOR_ANOTHER) / len(found)
    ):
        rest = cv2.fillConvexPoly(rest.copy(), _outline(found[-1]).round().astype(np.int32), (255,))
        if (other := finder.find_another(rest)) is None:
            break
        if isinstance(other, Unread):
            return [*sorted(found, key=_place), other]
        found.append(other)
    return [*sorted(found, key=_place)]


def _place(found: Found) -> float:
    return float(_outline(found).sum())


def _is_enough(paper: Found | Unread) -> bool:
    """Whether a finer view would tell no more."""
    if isinstance(paper, Unread):
        return paper.status == "blank"
    blank, heights = paper.alignment.blank, box_sizes(paper.alignment.cell_corners)[:, 1]
    if blank.page.code and paper.code is None:
        return False
    return all(
        np.median(heights[at]) >= cell_kind(kind).enough_pixels for kind, at in blank.positions.items()
    )


def _with_picture(outcome: Scan | Unread, scan: Grey) -> Scan | Unread:
    if isinstance(outcome, Scan) or outcome.status == "blank":
        return outcome
    small = shrunk(scan, UNREAD_SIDE / max(scan.shape))
    return outcome._replace(picture=cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 35])[1].tobytes())
