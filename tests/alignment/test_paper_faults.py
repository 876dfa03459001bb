"""Printers, copiers, feeders and phones bend the page. It is read all the same, or flagged."""

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.support.office import DPI

MM = DPI / 25.4
WHITE = (255, 255, 255)


def shrunk(pixels, scale, *, centred=True, size=None):
    rows, columns = pixels.shape[:2]
    width, height = size or (columns, rows)
    shift = np.array([width - columns * scale, height - rows * scale]) / 2 * centred
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.warpAffine(
        small, np.column_stack([np.eye(2), shift.round()]), (width, height), borderValue=WHITE
    )


def boxes_of(office, field):
    template = office.form.template
    cells = [cell for cell in template.pages[0].cells if cell.field == field]
    return (np.array([cell.box for cell in cells]) * DPI / template.dpi).round().astype(int).tolist()


def torn(pixels, *corners, shade=255):
    pixels, (rows, columns) = pixels.copy(), pixels.shape[:2]
    for x, y in corners:
        cv2.circle(pixels, (x * columns, y * rows), round(31 * MM), (shade,) * 3, -1)
    return pixels


def stretched(pixels):
    rows, columns = pixels.shape[:2]
    x, y = np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32))
    return cv2.remap(
        pixels, x, y + 0.02 * rows / (2 * np.pi) * np.sin(2 * np.pi * y / rows), cv2.INTER_LINEAR
    )


def folded(pixels):
    rows, columns = pixels.shape[:2]
    x, y = np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32))
    away = np.abs(y - 0.47 * rows)
    bent = cv2.remap(pixels, x + 0.012 * away * (x / columns - 0.5) * 2, y + 0.01 * away, cv2.INTER_LINEAR)
    return (bent * (1 - 0.35 * np.exp(-away / 2) - 0.08 * (y > 0.47 * rows))[..., None]).astype(np.uint8)


def curled(pixels):
    """Up to 5 mm off, which is half a row."""
    rows, columns = pixels.shape[:2]
    x, y = np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32))
    across, down = np.sin(4.5 * y / rows + 1.5 * x / columns), np.sin(3 * x / columns - 3.5 * y / rows)
    return cv2.remap(pixels, x + 4 * MM * across, y + 3 * MM * down, cv2.INTER_LINEAR, borderValue=WHITE)


LETTER = (round(215.9 * MM), round(279.4 * MM))
FAULTS = {
    "shrunk to 94%": lambda p: shrunk(p, 0.94),
    "shrunk to 85% in a corner": lambda p: shrunk(p, 0.85, centred=False),
    "shrunk to 70%": lambda p: shrunk(p, 0.7),
    "shrunk to 70% in a corner": lambda p: shrunk(p, 0.7, centred=False),
    "fitted to Letter": lambda p: shrunk(p, 279.4 / 297, size=LETTER),
    "cropped to Letter": lambda p: shrunk(p, 1, centred=False, size=LETTER),
    "squeezed onto Letter": lambda p: cv2.resize(p, LETTER, interpolation=cv2.INTER_AREA),
    "turned by 90": lambda p: cv2.rotate(p, cv2.ROTATE_90_CLOCKWISE),
    "turned by 180": lambda p: cv2.rotate(p, cv2.ROTATE_180),
    "turned by 270": lambda p: cv2.rotate(p, cv2.ROTATE_90_COUNTERCLOCKWISE),
    "turned by 37": lambda p: np.array(Image.fromarray(p).rotate(37, Image.BICUBIC, True, fillcolor=WHITE)),
    "mirrored": lambda p: cv2.flip(p, 1),
    "trimmed at the top": lambda p: p[round(12 * MM) :],
    "trimmed at the side": lambda p: np.pad(p[:, round(12 * MM) :], ((0, 0), (0, 40), (0, 0)), mode="edge"),
    "two corners torn": lambda p: torn(p, (0, 0), (1, 1)),
    "two corners black": lambda p: torn(p, (0, 1), (1, 1), shade=20),
    "stretched unevenly": stretched,
    "folded": folded,
    "curled": curled,
    "faded": lambda p: 255 - (255 - p) // 3,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_page_is_read_whatever_the_printer_and_scanner_did(office, paper, fault):
    office.scan(FAULTS[fault](paper.pixels), "page", "clean")
    office.read()
    office.assert_read("page", paper.values)


@pytest.mark.parametrize("capture", ["flatbed", "feeder", "photocopy", "phone", "chat"])
def test_each_kind_of_capture_is_read(office, capture):
    office.printer.dpi = 240
    (paper,) = office.fill(seed=3)
    office.scan(paper.pixels, "page", capture, seed=3)
    office.read()
    office.assert_read("page", paper.values)


def test_a_dithered_scan_is_read(office):
    office.printer.dpi = 300
    (paper,) = office.fill()
    Image.fromarray(paper.pixels).convert("L").point(lambda level: level * 0.88).convert("1").save(
        office.scans / "page.png"
    )
    office.read()
    office.assert_read("page", paper.values)


def test_a_page_without_any_marks_is_found_by_its_code_and_print(office, paper):
    pixels = paper.pixels.copy()
    pixels[: round(22.5 * MM)] = pixels[-round(23 * MM) :] = 255
    office.scan(pixels, "page")
    office.read()
    office.assert_read("page", paper.values)


@pytest.mark.parametrize("way", ["cropped", "white", "black"])
def test_fields_that_are_cut_off_are_flagged_and_not_blank(office, paper, way):
    edge = boxes_of(office, "people[1].consent")[0][0] - 4
    pixels = paper.pixels.copy()
    pixels[boxes_of(office, "people[1].name")[0][1] - 4 :, edge:] = 255 if way == "white" else 15
    office.scan(pixels[:, :edge] if way == "cropped" else pixels, "page", "clean")
    office.read()
    wrong, flagged = office.misread("page", paper.values)
    assert not wrong
    assert flagged >= {f"people[{row}].consent" for row in range(1, 9)}
    assert "worker" not in flagged


def test_a_ruined_code_flags_only_what_it_carried(office, paper):
    ((x, y, side, _),) = boxes_of(office, "block")
    pixels = paper.pixels.copy()
    for step in range(0, side, 9):
        cv2.line(pixels, (x, y + step), (x + side, y + side - step), (90, 30, 20), 4)
    office.scan(pixels, "page")
    office.read()
    wrong, flagged = office.misread("page", paper.values)
    assert not wrong
    assert "block" in flagged
    assert len(flagged) <= 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda p: cv2.resize(p, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA), "small"),
        (lambda p: cv2.GaussianBlur(p, (0, 0), 0.6 * MM), "blurred"),
        (lambda p: cv2.GaussianBlur(p, (0, 0), 1.5 * MM), "blurred"),
    ],
)
def test_a_picture_that_is_too_poor_says_so(office, paper, spoil, cause):
    office.scan(spoil(paper.pixels), "page", "clean")
    summary = office.read()
    assert [cause in page.reason for page in summary.unread] == [True]
    assert office.table("values") == []


@pytest.mark.parametrize("show_through", [0, 0.12, 0.22])
def test_the_back_of_a_sheet_is_blank(office, paper, show_through):
    back = 255 - (255 - cv2.GaussianBlur(cv2.flip(paper.pixels, 1), (0, 0), 1.2)) * show_through
    office.scan(back.astype(np.uint8), "back")
    assert not office.read().unread
    assert office.pages()["back"]["status"] == "blank"
    assert office.table("values") == []


@pytest.mark.parametrize("light", [1, 0.3])
@pytest.mark.parametrize("capture", ["flatbed", "photocopy"])
def test_an_unfilled_form_gives_no_values_however_dark(office, light, capture):
    (paper,) = office.fill({})
    path = office.scan(paper.pixels, "page", capture)
    Image.open(path).point(lambda level: level * light).save(path)
    office.read()
    assert ([row["status"] for row in office.table("pages")], office.table("values")) == (["blank"], [])


@pytest.mark.parametrize("field", ["people[1].consent", "people[1].number", "people[1].name"])
def test_a_line_from_dirty_glass_is_neither_marks_nor_ones(office, field):
    (paper,) = office.fill({})
    x, _, width, _ = boxes_of(office, field)[0]
    paper.pixels[:, x + width // 2 : x + width // 2 + 2] = 50
    office.scan(paper.pixels, "page")
    office.read()
    assert office.table("register-people") == []
