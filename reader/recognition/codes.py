"""Reads the values that a page's own QR code carries, and the barcodes that people stick on."""

import cv2
import numpy as np
import zxingcpp

from formkit.readings import BLANK, Reading
from reader.arrays import Array, Grey
from reader.recognition.cells import Cells
from reader.recognition.crops import box_sizes
from reader.recognition.handwriting import LEAST_WRITING, ink_in
from reader.recognition.reasons import CODE_UNREADABLE, STICKER_UNREADABLE

OVERHANG = 0.12


def read_codes(cells: Cells) -> list[Reading]:
    blank = cells.alignment.blank
    carried = iter(cells.code.values if cells.code else ())
    readings = []
    for cell, corners, window in zip(cells.cells, cells.corners, cells.windows(-3), strict=True):
        if cell.box == blank.page.code:
            value = next(carried, None)
            readings.append(
                Reading({BLANK: 0.0}, CODE_UNREADABLE) if value is None else Reading({value: 1.0})
            )
        elif text := _sticker(cells.scan, corners):
            readings.append(Reading({text: 1.0}))
        elif ink_in(cells.alignment.picture[window], blank.near_print[window]) > LEAST_WRITING:
            readings.append(Reading({BLANK: 0.0}, STICKER_UNREADABLE))
        else:
            readings.append(Reading({BLANK: 1.0}))
    return readings


def _sticker(scan: Grey, corners: Array) -> str:
    for zoom in (1, 2):
        size = box_sizes(corners[None])[0] * zoom
        margin = OVERHANG * size.min()
        frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size + margin
        move = cv2.getPerspectiveTransform(corners.astype(np.float32), frame.astype(np.float32))
        crop = cv2.warpPerspective(
            scan, move, (size + 2 * margin).astype(int).tolist(), flags=cv2.INTER_CUBIC, borderValue=255
        )
        if texts := {
            symbol.text for symbol in zxingcpp.read_barcodes(crop, text_mode=zxingcpp.TextMode.Plain)
        }:
            return texts.pop() if len(texts) == 1 else ""
    return ""
