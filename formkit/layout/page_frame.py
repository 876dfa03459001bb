"""What every page carries around its fields: marks, code, title, advice and footer."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import zxingcpp

from formkit.drawing.logo import load_logo
from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import Drawing, Modules, Picture, Rect, Stroke, flowed, in_a_row, stacked
from formkit.drawing.style import BOLD, NUMERALS
from formkit.errors import InputError
from formkit.spec.model import Spec
from formkit.template.model import Box
from formkit.template.page_code import MARK_DICTIONARY, MAX_BYTES, PageCode

MARGIN = 13.0
"""Clear of a cheap printer's margin, and of the 12 mm that a copier may trim."""

MARK_SIDE = 8.4
CODE_SIDE = 23.0
QUIET_ZONE = 3.2
SAMPLE_BOX = 4.4
LOGO_BOX, LOGO_GAP = (34, 13), 3.5
TITLE_SIZES = (17, 14, 12)
TICK = Stroke(((0.9, 2.4), (1.8, 3.5), (3.6, 0.9)), 0.4)


@dataclass(frozen=True)
class PageFrame:
    spec: Spec
    answers: frozenset[str]
    """The ways in which the form is filled in: `digit`, `mark`, `bubble`."""

    @property
    def width(self) -> float:
        """Of the space between the margins."""
        return self.spec.paper[0] - 2 * MARGIN

    @property
    def bottom(self) -> float:
        """Where the fields must end."""
        return self.spec.paper[1] - MARGIN - MARK_SIDE - QUIET_ZONE

    @property
    def top(self) -> float:
        """Where the fields may begin."""
        return self.code_box[1] + max(CODE_SIDE, self.masthead.height) + QUIET_ZONE

    @property
    def mark_boxes(self) -> list[Box]:
        across = [MARGIN + share * (self.width - MARK_SIDE) for share in (0, 0.5, 1)]
        return [(x, y, MARK_SIDE, MARK_SIDE) for y in (MARGIN, self.bottom + QUIET_ZONE) for x in across]

    @property
    def code_box(self) -> Box:
        x = MARGIN if self.spec.style.rtl else MARGIN + self.width - CODE_SIDE
        return x, MARGIN + MARK_SIDE + QUIET_ZONE, CODE_SIDE, CODE_SIDE

    @property
    def _gap_width(self) -> float:
        """Of the space between two marks."""
        return (self.width - 3 * MARK_SIDE) / 2 - 2 * QUIET_ZONE

    @cached_property
    def masthead(self) -> Drawing:
        style, width = self.spec.style, self.width - CODE_SIDE - 2 * QUIET_ZONE
        logo = self._logo()
        beside = width - logo.width - LOGO_GAP * bool(logo.width)
        for size in TITLE_SIZES:
            title = style.text(self.spec.title, beside, size=size, weight=BOLD, inline=True)
            if title.height <= LOGO_BOX[1] and title.width <= beside:
                break
        if title.width > beside:
            raise InputError(f"a word is {title.width - beside:.1f} mm too wide. Add a space to it.")
        rule = Drawing(width, 0.5).add(Rect(width, 0.5, line=0, fill=0))
        top = in_a_row([logo, title], LOGO_GAP, rtl=style.rtl) if logo.width else title
        return stacked([top, rule, self._advice(width)], 1.5, rtl=style.rtl)

    def _logo(self) -> Drawing:
        if "logo" not in self.spec.data:
            return Drawing(0, 0)
        path = str(self.spec.folder / self.spec.data["logo"])
        pixels = load_logo(path).size
        scale = min(most / have for most, have in zip(LOGO_BOX, pixels, strict=True))
        width, height = (scale * side for side in pixels)
        return Drawing(width, height).add(Picture(path, width, height))

    def _advice(self, width: float) -> Drawing:
        style = self.spec.style
        if "instructions" in self.spec.data:
            return style.text(self.spec.data["instructions"], width, size=8)
        samples = {}
        if "digit" in self.answers:
            # Without a font for the form's numerals the boxes stay empty: people would copy Latin ones.
            digits = [style.numeral(digit) for digit in "207"]
            shown = [digit if digit in NUMERALS.get(style.numerals[0], "") else "" for digit in digits]
            boxes = [
                _sample_box().add_within(style.text(d, size=8), 0, 0, SAMPLE_BOX, SAMPLE_BOX) for d in shown
            ]
            samples["digits"] = in_a_row(boxes, 0, rtl=False)
        if "bubble" in self.answers:
            samples["bubble"] = _sample_box(fill=0, oval=True)
        if "mark" in self.answers:
            samples["mark"] = _sample_box().add(TICK)
            if style.correction == "fill":
                samples["correct"] = _sample_box(fill=0)
        tips = [
            in_a_row([sample, style.text(phrase(key, style.languages), size=7.5)], 1.6, rtl=style.rtl)
            for key, sample in samples.items()
        ]
        return flowed(tips, width, (6, 1.2), rtl=style.rtl)

    def _blank_sheet(self) -> Drawing:
        return Drawing(*self.spec.paper, self.spec.style.rtl)

    def _between_marks(self, sheet: Drawing, text: Drawing, *, top: bool, first: bool) -> None:
        x = MARGIN + MARK_SIDE + QUIET_ZONE + (0 if first else (self.width - MARK_SIDE) / 2)
        y = MARGIN if top else self.bottom + QUIET_ZONE
        sheet.add_within(text, x, y, self._gap_width, MARK_SIDE, "start" if first else "end")

    def _fitted(self, text: str, size: float, weight: int = 400) -> Drawing:
        """One line, made smaller if it would reach into a mark's quiet zone."""
        natural = self.spec.style.text(text, size=size, weight=weight)
        shrink = min(1, self._gap_width / max(natural.width, 1))
        return natural if shrink == 1 else self.spec.style.text(text, size=size * shrink, weight=weight)

    def fixed(self, fingerprint: str, page: int, pages: int, ids: list[int]) -> Drawing:
        """What is the same on this page of every copy."""
        sheet = self._blank_sheet().add(self.masthead, MARGIN, self.code_box[1])
        self._between_marks(sheet, self._fitted(f"{self.spec.id} · {fingerprint}", 7), top=False, first=True)
        self._between_marks(sheet, self._fitted(f"{page} / {pages}", 8), top=False, first=False)
        dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARK_DICTIONARY))
        for mark, (x, y, side, _) in zip(ids, self.mark_boxes, strict=True):
            sheet.add(_modules(dictionary.generateImageMarker(mark, dictionary.markerSize + 2), side), x, y)
        return sheet

    def stamp(self, code: PageCode) -> Drawing:
        """What differs from copy to copy: the QR code, and its content in print."""
        text = str(code)
        if (excess := len(text.encode()) - MAX_BYTES) > 0:
            raise InputError(
                f"The values {', '.join(code.values)} are {excess} bytes too long for the QR code. "
                "Use shorter values or a shorter form id; a Hindi letter takes 3 bytes."
            )
        symbol = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
        picture = zxingcpp.write_barcode_to_image(symbol, add_quiet_zones=False)
        sheet = self._blank_sheet().add(_modules(np.array(picture), CODE_SIDE), *self.code_box[:2])
        given = [
            self._fitted(f"{self.spec.style.first_wording(field.label) or field.name}: {value}", 9.5, BOLD)
            for field, value in zip(self.spec.given_at_printing, code.values, strict=True)
            if value
        ]
        if len(given) > 2:
            given = [self._fitted(" · ".join(filter(None, code.values)), 9.5, BOLD)]
        self._between_marks(sheet, stacked(given, -0.6, rtl=sheet.rtl), top=True, first=True)
        serial = [self._fitted(f"№ {code.copy}", 9.5), self._fitted(code.run, 6)]
        self._between_marks(sheet, stacked(serial, 0, rtl=sheet.rtl, align="end"), top=True, first=False)
        return sheet


def _sample_box(fill: float | None = None, *, oval: bool = False) -> Drawing:
    return Drawing(SAMPLE_BOX, SAMPLE_BOX).add(Rect(SAMPLE_BOX, SAMPLE_BOX, 0.2, fill, oval))


def _modules(picture: np.ndarray, side: float) -> Modules:
    return Modules(tuple(map(tuple, (picture < 128).tolist())), side)
