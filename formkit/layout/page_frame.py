"""What every page carries around its fields: marks, code, title, advice and footer."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import cv2
import numpy as np
import zxingcpp

from formkit.drawing.mark_samples import SIDE, meanings, sample, tip
from formkit.drawing.pictures import picture_within
from formkit.drawing.shapes import Align, Drawing, Modules, Rect, flowed, in_a_row, stacked
from formkit.drawing.style import BOLD, NUMERALS
from formkit.errors import InputError
from formkit.spec.model import Spec
from formkit.template.model import Box
from formkit.template.page_code import MARK_DICTIONARY, MAX_BYTES, PageCode

MARGIN = 13.0
"""Clear of a cheap printer's margin, and of the 12 mm that a copier may trim."""

MARK_SIDE = 8.4
MODULE = 23 / 49
"""Of the QR code, in millimetres. Finer ones do not survive a photocopier."""

BYTES_BY_MODULES = {33: 62, 37: 84, 41: 106, 45: 122, 49: MAX_BYTES}
BYTES_FOR_VALUE, BYTES_FOR_FORM = 28, 40
"""What a compact frame's code allows for each `qr` field, and for all else but the form's id."""

LOGO_BOX, LOGO_GAP = (34, 13), 3.5


@dataclass(frozen=True)
class PageFrame:
    """The full frame: marks along the top and the foot, and below the top ones the title and the code."""

    spec: Spec
    answers: frozenset[str]
    """The ways in which the form is filled in: kinds of cell, `bubble`, `lone_mark` and `strike`."""

    quiet_zone: ClassVar[float] = 3.2
    title_sizes: ClassVar[tuple[float, ...]] = (17, 14, 12)

    @property
    def width(self) -> float:
        """Of the space between the margins."""
        return self.spec.paper[0] - 2 * MARGIN

    @property
    def bottom(self) -> float:
        """Where the fields must end."""
        return self.spec.paper[1] - MARGIN - MARK_SIDE - self.quiet_zone

    def top(self, page: int) -> float:
        """Where the fields may begin."""
        return self.code_box[1] + max(self.code_box[2], self._masthead.height) + self.quiet_zone

    @property
    def mark_boxes(self) -> list[Box]:
        across = [MARGIN + share * (self.width - MARK_SIDE) for share in (0, 0.5, 1)]
        return [(x, y, MARK_SIDE, MARK_SIDE) for y in (MARGIN, self.bottom + self.quiet_zone) for x in across]

    @property
    def _modules(self) -> int:
        return max(BYTES_BY_MODULES)

    @property
    def code_box(self) -> Box:
        side = MODULE * self._modules
        x = MARGIN if self.spec.style.rtl else MARGIN + self.width - side
        return x, MARGIN + MARK_SIDE + self.quiet_zone, side, side

    @property
    def stamped_boxes(self) -> list[Box]:
        """Where a copy's own words stand, if not between the top marks."""
        return []

    @property
    def _gap_width(self) -> float:
        """Of the space between two marks."""
        return (self.width - 3 * MARK_SIDE) / 2 - 2 * self.quiet_zone

    def _gap_start(self, *, first: bool) -> float:
        return MARGIN + MARK_SIDE + self.quiet_zone + (0 if first else (self.width - MARK_SIDE) / 2)

    def _title(self, width: float) -> Drawing:
        style, logo = self.spec.style, Drawing(0, 0)
        if "logo" in self.spec.data:
            logo = picture_within(
                self.spec.folder / self.spec.data["logo"], min(LOGO_BOX[0], 0.4 * width), LOGO_BOX[1]
            )
        beside = width - logo.width - LOGO_GAP * bool(logo.width)
        for size in self.title_sizes:
            title = style.text(self.spec.title, beside, size=size, weight=BOLD, inline=not style.dense)
            if title.height <= LOGO_BOX[1] and title.width <= beside:
                break
        if title.width > beside:
            raise InputError(f"a word is {title.width - beside:.1f} mm too wide. Add a space to it.")
        return in_a_row([logo, title], LOGO_GAP, rtl=style.rtl) if logo.width else title

    @cached_property
    def _masthead(self) -> Drawing:
        width = self.width - self.code_box[2] - 2 * self.quiet_zone
        rule = Drawing(width, 0.5).add(Rect(width, 0.5, line=0, fill=0))
        return stacked([self._title(width), rule, self._advice(width, 7.5)], 1.5, rtl=self.spec.style.rtl)

    def masthead(self, page: int) -> Drawing:
        """The title and the advice, on a sheet as large as the paper."""
        return self._blank_sheet().add(self._masthead, MARGIN, self.code_box[1])

    def _advice(self, width: float, size: float, gaps: tuple[float, float] = (6, 1.2)) -> Drawing:
        style, answers = self.spec.style, self.answers
        marks = dict(style.marks) if answers & {"mark", "bubble", "strike"} else {}
        if "instructions" in self.spec.data:
            own = style.text(self.spec.data["instructions"], width, size=size + 0.5, inline=style.dense)
            return stacked(
                [own, flowed(meanings(marks, style, size), width, gaps, rtl=style.rtl)], 1, rtl=style.rtl
            )
        # Without a font for the form's numerals the boxes stay empty: people would copy Latin ones.
        digits = "".join(d for d in style.numeral("207") if d in NUMERALS.get(style.numerals[0], ""))
        samples = {}
        if "digit" in answers:
            samples["digits"] = in_a_row([self._written(d, SIDE) for d in digits or "   "], 0, rtl=False)
        if "number" in answers:
            samples["open"] = self._written(digits, 2.2 * SIDE)
        if "letter" in answers:
            samples["letters"] = in_a_row([self._written(letter, SIDE) for letter in "AB"], 0, rtl=False)
        if "bubble" in answers:
            samples["bubble"] = sample("fill", oval=True)
        if "strike" in answers:
            samples["strike"] = sample("slash", oval=True)
        if "mark" in answers and "yes" not in marks.values() and "tick" not in marks:
            samples["lone_mark" if "lone_mark" in answers else "mark"] = sample("tick")
        tips = [tip(picture, key, style, size, width) for key, picture in samples.items()]
        tips += meanings(marks, style, size)
        if "mark" in answers and style.correction == "fill" and "fill" not in marks:
            tips.append(tip(sample("fill"), "correct", style, size, width))
        return flowed(tips, width, gaps, rtl=style.rtl)

    def _written(self, text: str, width: float) -> Drawing:
        return sample(width=width).add_within(self.spec.style.text(text, size=8), 0, 0, width, SIDE)

    def _blank_sheet(self) -> Drawing:
        return Drawing(*self.spec.paper, self.spec.style.rtl)

    def _between_marks(self, sheet: Drawing, text: Drawing, *, top: bool, first: bool, align: Align) -> None:
        y = MARGIN if top else self.bottom + self.quiet_zone
        sheet.add_within(text, self._gap_start(first=first), y, self._gap_width, MARK_SIDE, align)

    def _fitted(self, text: str, size: float, weight: int = 400, share: float = 1) -> Drawing:
        """One line, made smaller if it would reach into a mark's quiet zone."""
        natural = self.spec.style.text(text, size=size, weight=weight)
        shrink = min(1, share * self._gap_width / max(natural.width, 1))
        return natural if shrink == 1 else self.spec.style.text(text, size=size * shrink, weight=weight)

    def _footer(self, sheet: Drawing, version: str, page: str) -> None:
        self._between_marks(sheet, self._fitted(version, 7), top=False, first=True, align="start")
        self._between_marks(sheet, self._fitted(page, 8), top=False, first=False, align="end")

    def fixed(self, fingerprint: str, page: int, pages: int, ids: list[int]) -> Drawing:
        """What is the same on this page of every copy."""
        sheet = self.masthead(page)
        self._footer(sheet, f"{self.spec.id} · {fingerprint}", f"{page} / {pages}")
        dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, MARK_DICTIONARY))
        for mark, (x, y, side, _) in zip(ids, self.mark_boxes, strict=True):
            sheet.add(_modules(dictionary.generateImageMarker(mark, dictionary.markerSize + 2), side), x, y)
        return sheet

    def _given(self, code: PageCode, share: float) -> Drawing:
        style = self.spec.style
        given = [
            self._fitted(f"{style.first_wording(field.label) or field.name}: {value}", 9.5, BOLD, share)
            for field, value in zip(self.spec.given_at_printing, code.values, strict=True)
            if value
        ]
        if len(given) > 2:
            given = [self._fitted(" · ".join(filter(None, code.values)), 9.5, BOLD, share)]
        return stacked(given, -0.6, rtl=style.rtl)

    def _spell_out(self, sheet: Drawing, code: PageCode, serial: Drawing) -> None:
        self._between_marks(sheet, self._given(code, 1), top=True, first=True, align="start")
        self._between_marks(sheet, serial, top=True, first=False, align="end")

    def stamp(self, code: PageCode) -> Drawing:
        """What differs from copy to copy: the QR code, and its content in print."""
        text = str(code)
        if (excess := len(text.encode()) - BYTES_BY_MODULES[self._modules]) > 0:
            larger = ' or "frame": "full",' * (BYTES_BY_MODULES[self._modules] < MAX_BYTES)
            raise InputError(
                f"The values {', '.join(code.values)} are {excess} bytes too long for the QR code. "
                f"Use shorter values{larger} or a shorter form id; a Hindi letter takes 3 bytes."
            )
        symbol = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
        picture = zxingcpp.write_barcode_to_image(symbol, add_quiet_zones=False)
        sheet = self._blank_sheet().add(_modules(np.array(picture), self.code_box[2]), *self.code_box[:2])
        serial = [self._fitted(f"№ {code.copy}", 9.5), self._fitted(code.run, 6)]
        self._spell_out(sheet, code, stacked(serial, 0, rtl=sheet.rtl, align="end"))
        return sheet


@dataclass(frozen=True)
class CompactFrame(PageFrame):
    """The title, the advice and the code stand between the top marks, and a copy's own words at the foot.

    The marks and the code's modules are as large as in the full frame. The code has only as many as it needs.
    """

    quiet_zone: ClassVar[float] = 2.4
    title_sizes: ClassVar[tuple[float, ...]] = (15, 13, 11, 9.5, 8)

    @property
    def _modules(self) -> int:
        needed = (
            BYTES_FOR_FORM + len(self.spec.id.encode()) + BYTES_FOR_VALUE * len(self.spec.given_at_printing)
        )
        return next(
            (count for count, held in BYTES_BY_MODULES.items() if held >= needed), max(BYTES_BY_MODULES)
        )

    @property
    def code_box(self) -> Box:
        side, inset = MODULE * self._modules, MARGIN + MARK_SIDE + PageFrame.quiet_zone
        return inset if self.spec.style.rtl else self.spec.paper[0] - inset - side, MARGIN, side, side

    @property
    def stamped_boxes(self) -> list[Box]:
        x = self._gap_start(first=not self.spec.style.rtl)
        return [(x, self.bottom + self.quiet_zone, self._gap_width, MARK_SIDE)]

    @cached_property
    def _parts(self) -> tuple[Drawing, Drawing, Drawing]:
        """The title; the advice beside it; or, if it is too long for that, below it on the first page."""
        title, side = self._title(self._gap_width), self.code_box[2]
        room = self._gap_width - side - PageFrame.quiet_zone - 1
        beside = self._advice(room, 6.8, (3.5, 0.7))
        if beside.width <= room and beside.height <= max(side, title.height):
            return title, beside, Drawing(0, 0)
        return title, Drawing(0, 0), self._advice(self.width, 7, (4, 0.7))

    def top(self, page: int) -> float:
        title, _, below = self._parts
        top = MARGIN + max(self.code_box[2], title.height) + self.quiet_zone
        return top + below.height + 1.5 if below.height and page == 1 else top

    def masthead(self, page: int) -> Drawing:
        (title, beside, below), sheet = self._parts, self._blank_sheet()
        for part, first in ((title, True), (beside, False)):
            sheet.add(part, self._gap_start(first=first), MARGIN + max(0, (MARK_SIDE - part.height) / 2))
        return sheet.add(below, MARGIN, self.top(2)) if page == 1 else sheet

    def _footer(self, sheet: Drawing, version: str, page: str) -> None:
        self._between_marks(
            sheet, self._fitted(version, 7, share=0.75), top=False, first=False, align="start"
        )
        self._between_marks(sheet, self._fitted(page, 8, share=0.22), top=False, first=False, align="end")

    def _spell_out(self, sheet: Drawing, code: PageCode, serial: Drawing) -> None:
        given = self._given(code, 1 - (serial.width + 2) / self._gap_width)
        self._between_marks(sheet, given, top=False, first=True, align="start")
        self._between_marks(sheet, serial, top=False, first=True, align="end")


def _modules(picture: np.ndarray, side: float) -> Modules:
    return Modules(tuple(map(tuple, (picture < 128).tolist())), side)
