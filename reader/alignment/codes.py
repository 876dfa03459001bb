"""Reads a page's QR code."""

import cv2
import numpy as np
import zxingcpp

from formkit.template.page_code import PageCode, parse_page_code
from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import Warp
from reader.arrays import Grey

SIDE, BORDER = 200, 24


def code_anywhere(
    grey: Grey, binarizer: zxingcpp.Binarizer = zxingcpp.Binarizer.LocalAverage
) -> PageCode | None:
    symbols = zxingcpp.read_barcodes(
        grey,
        zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2),
        try_invert=False,
        text_mode=zxingcpp.TextMode.Plain,
        binarizer=binarizer,
    )
    return next(filter(None, (parse_page_code(symbol.text) for symbol in symbols)), None)


def code_in_place(scan: Grey, blank: BlankPage, warp: Warp) -> PageCode | None:
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * SIDE + BORDER
    corners = warp.locate(blank.corners(blank.page.code)[0]).astype(np.float32)
    crop = cv2.warpPerspective(
        scan, cv2.getPerspectiveTransform(corners, square), (SIDE + 2 * BORDER,) * 2, borderValue=255
    )
    if code := code_anywhere(crop):
        return code
    # Smoothing helps a dithered code, and sharpening a blurred one.
    for softness, sharpening in ((1.2, -1), (2, 1.5), (3, 3)):
        softer = cv2.GaussianBlur(crop, (0, 0), softness)
        treated = cv2.addWeighted(crop, 1 + sharpening, softer, -sharpening, 0)
        treated = cv2.normalize(treated, treated, 0, 255, cv2.NORM_MINMAX)
        if code := code_anywhere(treated) or code_anywhere(treated, zxingcpp.Binarizer.GlobalHistogram):
            return code
    return None
