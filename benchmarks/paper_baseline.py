"""Reads a page as the Bihar paper does: full-size SIFT, one homography, and `Model.predict`.

Only its time is measured, so its networks are left untrained.
"""

from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium

from benchmarks.timing import grey_decode
from formkit.template.files import Form
from reader.pages.pdfs import render


class PaperBaseline:
    def __init__(self, form: Form) -> None:
        from reader.training.papers import build_paper_network

        self.page, self.sift = form.template.pages[0], cv2.SIFT.create()
        self.points, self.descriptors = self.sift.detectAndCompute(
            render(pdfium.PdfDocument(form.pdf)[0], form.template.dpi / 72), None
        )
        self.networks = build_paper_network("bihar-blank", 2), build_paper_network("bihar-triplet", 10)

    def __call__(self, file: Path) -> None:
        scan = grey_decode(file)
        points, descriptors = self.sift.detectAndCompute(scan, None)
        pairs = cv2.FlannBasedMatcher({"algorithm": 1, "trees": 5}, {}).knnMatch(
            self.descriptors, descriptors, 2
        )
        matches = [best for best, second in pairs if best.distance < 0.75 * second.distance]
        source = np.float32([points[match.trainIdx].pt for match in matches])
        target = np.float32([self.points[match.queryIdx].pt for match in matches])
        page = cv2.warpPerspective(scan, cv2.findHomography(source, target, cv2.RANSAC, 5)[0], self.page.size)
        boxes = [cell.box for cell in self.page.cells if cell.kind == "digit"]
        crops = np.array([cv2.resize(page[y : y + h, x : x + w], (32, 32)) for x, y, w, h in boxes])
        for network in self.networks:
            network.predict(crops[..., None] / 255, verbose=0)
