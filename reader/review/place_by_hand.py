"""Reads a page again, once a person has said which form it is and where its corners lie."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np

from formkit.errors import InputError
from formkit.files import Json
from formkit.template.files import Form
from reader.alignment.blank_page import BlankPage
from reader.alignment.codes import code_anywhere, code_in_place
from reader.alignment.features import METHODS, find_features, homography_from_features
from reader.alignment.find_page import ACCEPTABLE, CONVINCING, Found
from reader.alignment.refine import Alignment, refine
from reader.alignment.warp import is_plausible
from reader.arrays import Grey
from reader.outcomes import Scan, Unread
from reader.pages.documents import Opener
from reader.pages.limits import UnreadableError
from reader.pages.sources import list_sources
from reader.pipeline.read_page import PageReader
from reader.recognition.reasons import PLACED_BY_HAND
from reader.review.answers import saved
from reader.review.request import OvertakenError, Request
from reader.review.steps import remember
from reader.sheets import intake
from reader.sheets.decide import decide
from reader.store import placings
from reader.store.database import Store, now
from reader.store.decisions import RESCUE
from reader.store.forms import blank_pdf
from reader.store.pages import GivenPage, picture, unread_page
from reader.store.settings import MODEL

SAME_PLACE = 2
"""Picture pixels between two alignments' cells."""


def rescue(store: Store, request: Request) -> Json:
    """`corners` are x and y of the paper's, clockwise from its top left, as shares of the picture."""
    id, operator = request.text("id"), request.operator
    page = _unread_page(store, id)
    fingerprint, number = request.text("fingerprint"), request.get("number", int)
    pdf = blank_pdf(store, fingerprint)
    if not pdf or not 1 <= number <= len(store.template(fingerprint).pages):
        raise InputError(f"This folder does not hold page {number} of that form. Reload the page.")
    corners = request.get("corners", list)
    if len(corners) != 8 or not all(isinstance(c, int | float) and -1 <= c <= 2 for c in corners):
        raise InputError("These corners do not make a page. Drag each to its corner of the paper.")
    scan = _original(page)
    scan = _kept_picture(store, id) if scan is None else scan
    with tempfile.TemporaryDirectory(prefix=".rescue-", dir=store.folder) as scratch:
        form = Form(store.template(fingerprint), Path(scratch, "form.pdf"))
        form.pdf.write_bytes(pdf)
        outcome = _read(store, scan, BlankPage(form, number), corners, request)
    if outcome is None:
        return {
            "warning": request.language.say(
                "The print does not line up with the form. Check the form and the corners."
            )
        }
    with store.writing():
        given = _unread_page(store, id).state, picture(store, id)
        intake.add_page(store, page.file, page.page, outcome, page.batch, now(), page.part)
        placings.keep(store, id, *given)
        placing = decide(store, id, RESCUE, "", f"{form.template.id}, page {number}", operator=operator)
        remember(store, request, result := saved(placing))
    return result | {"sheet_page": id}


def _unread_page(store: Store, id: str) -> GivenPage:
    if (page := unread_page(store, id)) is None:
        raise OvertakenError("Someone has settled this page in the meantime.")
    return page


def _original(page: GivenPage) -> Grey | None:
    """The scan in full detail, if its file is still on this computer and unchanged."""
    if page.file.path.startswith("//"):  # looking there would call another computer
        return None
    with suppress(OSError, UnreadableError, InputError), closing(Opener()) as opener:
        path = Path(page.file.path)
        holders = [place for place in (path, *path.parents) if place.is_file()]  # itself, or its archive
        for source in list_sources(holders[:1]):
            if source.name == page.file.path and opener.digest(source) == page.file.digest:
                return list(opener.views(source, page.page - 1))[-1]
    return None


def _kept_picture(store: Store, id: str) -> Grey:
    if not (jpeg := picture(store, id)):
        raise InputError("No picture is kept")
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)


def _read(store: Store, scan: Grey, blank: BlankPage, corners: list[float], request: Request) -> Scan | None:
    placed = np.reshape(corners, (4, 2)) * scan.shape[::-1] - 0.5
    frame = blank.corners((0, 0, *blank.page.size))[0]
    homography = cv2.getPerspectiveTransform(frame.astype(np.float32), placed.astype(np.float32))
    if not is_plausible(homography, blank.size):
        raise InputError("These corners do not make a page. Drag each to its corner of the paper.")
    alignment, confirmed = _aligned(scan, refine(scan, blank, homography))
    code = (code_in_place(scan, blank, alignment.warp) if blank.page.code else None) or code_anywhere(scan)
    if code and (code.fingerprint, code.page) != (blank.template.fingerprint, blank.number):
        raise InputError(
            request.language.say(
                "Its QR code says that it is page {page} of {form}, version {version}. Choose that.",
                page=code.page,
                form=code.form,
                version=code.fingerprint,
            )
        )
    if not confirmed and not request.flag("insist"):
        return None
    model = Path(chosen) if (chosen := MODEL.get(store)) else None
    outcome = PageReader([], model if model and model.exists() else None).read_aligned(
        scan, Found(alignment, code)
    )
    if isinstance(outcome, Unread):
        raise InputError(request.language.worded(outcome.reason))
    if confirmed:
        return outcome
    return outcome._replace(readings=[reading._replace(doubt=PLACED_BY_HAND) for reading in outcome.readings])


def _aligned(scan: Grey, by_hand: Alignment) -> tuple[Alignment, bool]:
    """The alignment to use, and whether it can be trusted.

    With marks torn off, less of the print agrees; then the page's features must lead to the same place.
    """
    if by_hand.agreement >= CONVINCING:
        return by_hand, True
    for method in METHODS:
        homography = homography_from_features(by_hand.blank, find_features(scan, method))
        if homography is not None and is_plausible(homography, by_hand.blank.size):
            found = refine(scan, by_hand.blank, homography)
            apart = (
                np.abs(found.cell_corners - by_hand.cell_corners).max(initial=0) / found.warp.magnification()
            )
            if found.agreement >= (ACCEPTABLE if apart < SAME_PLACE else CONVINCING):
                return found, True
    return by_hand, False
