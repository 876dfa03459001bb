"""Reads one page. The outcome depends on the page and the forms alone."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from formkit.readings import BLANK, Reading
from formkit.template.cell_kinds import cell_kind
from formkit.template.files import Form
from reader.alignment.blank_page import BlankPage
from reader.alignment.find_page import Finder, Found
from reader.arrays import Grey
from reader.ink.account import accounted
from reader.outcomes import THUMBNAIL_SIDE, Scan, Unread, pack_ink
from reader.pages.reasons import TAKE_AGAIN
from reader.recognition.cells import Cells
from reader.recognition.checks import checked
from reader.recognition.damage import heeding_damage
from reader.recognition.editions import heeding_labels
from reader.recognition.lone_specks import without_lone_specks
from reader.recognition.reasons import BLURRED, TOO_SMALL
from reader.recognition.thumbnails import thumbnails

PICTURE_BYTES = 125_000


class PageReader:
    def __init__(self, forms: Sequence[Form], model: Path | None = None) -> None:
        blanks = [BlankPage(form, n + 1) for form in forms for n in range(len(form.template.pages))]
        self.finder, self.model = Finder(blanks), model

    def read_aligned(self, scan: Grey, found: Found) -> Scan | Unread:
        blank = found.alignment.blank
        readings = [Reading({})] * len(blank.page.cells)
        hand = np.zeros((len(readings), THUMBNAIL_SIDE, THUMBNAIL_SIDE), np.uint8)
        for kind, positions in blank.positions.items():
            cells = Cells(kind, scan, found.alignment, found.code, self.model)
            for position, reading in zip(positions, checked(cells, cell_kind(kind).read(cells)), strict=True):
                readings[position] = reading
            if cell_kind(kind).by_hand:
                hand[positions] = thumbnails(cells)
        for fault in (TOO_SMALL, BLURRED):
            if sum(reading.doubt == fault for reading in readings) > 0.9 * len(readings):
                return Unread("failed", TAKE_AGAIN(cause=fault), blank.template.id)
        readings = without_lone_specks(heeding_damage(found.alignment, readings), blank)
        readings = heeding_labels(found.alignment, scan, readings)
        hand[[reading.best == BLANK for reading in readings]] = 0
        readings, ink = accounted(scan, found, readings, self.model)
        packed, picture = zlib.compress(hand.tobytes(), 1), as_jpeg(found.alignment.picture)
        return Scan(
            blank.template.fingerprint, blank.number, found.code, readings, packed, picture, pack_ink(ink)
        )


def as_jpeg(picture: Grey) -> bytes:
    for quality in (40, 25, 15):
        encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        if len(encoded) <= PICTURE_BYTES:
            break
    return encoded.tobytes()
