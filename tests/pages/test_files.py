"""Files as scanners, phones and people really save them."""

import os
import zipfile
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from formkit.errors import InputError
from reader.pages.sources import list_sources

A4 = (595, 842)


@pytest.fixture
def image(paper):
    return Image.fromarray(paper.pixels[..., ::-1])


def saved(image, format, **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def pdf(draw, **options):
    file = BytesIO()
    canvas = Canvas(file, A4, **options)
    draw(canvas)
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def draw_jpeg(canvas, image):
    canvas.drawImage(ImageReader(BytesIO(saved(image, "JPEG", quality=85))), 0, 0, *A4)


def turned_by_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


def transparent(image):
    ink = Image.new("RGBA", image.size, "black")
    ink.putalpha(image.convert("L").point(lambda level: 255 - level))
    return ink


def heic(image):
    file = BytesIO()
    pillow_heif.from_pillow(image).save(file, quality=60, enc_params={"preset": "ultrafast"})
    return file.getvalue()


def rotated_pdf(canvas, image):
    draw_jpeg(canvas, image)
    canvas.setPageRotation(180)


def layered_pdf(canvas, image):
    """A copier's compact PDF: a pale background, and the ink in a mask."""
    draw_jpeg(canvas, Image.new("RGB", (100, 141), (250, 248, 240)))
    canvas.drawImage(ImageReader(transparent(image)), 0, 0, *A4, mask="auto")


def annotated_pdf(canvas, image):
    draw_jpeg(canvas, image)
    canvas.drawString(380, 12, "Scanned with an app")
    hidden = canvas.beginText(60, 500)
    hidden.setTextRenderMode(3)
    hidden.textOut("recognised text " * 5)
    canvas.drawText(hidden)


FILES = {
    "grey.png": lambda i: saved(i.convert("L"), "PNG"),
    "palette.png": lambda i: saved(i.quantize(16), "PNG"),
    "deep.png": lambda i: saved(Image.fromarray(np.array(i.convert("L"), np.uint16) * 257), "PNG"),
    "deep.tif": lambda i: saved(Image.fromarray(np.array(i.convert("L"), np.uint16) * 16), "TIFF"),
    "transparent.png": lambda i: saved(transparent(i), "PNG"),
    "cmyk.jpg": lambda i: saved(i.convert("CMYK"), "JPEG"),
    "progressive.JPEG": lambda i: saved(i, "JPEG", progressive=True),
    "exif.jpg": turned_by_exif,
    "photo.webp": lambda i: saved(i, "WEBP", method=0),
    "photo.heic": heic,
    "really-png.jpg": lambda i: saved(i, "PNG"),
    "really-jpeg.txt": lambda i: saved(i, "JPEG"),
    "no-ending": lambda i: saved(i, "JPEG"),
    "scan.PDF": lambda i: pdf(lambda canvas: draw_jpeg(canvas, i)),
    "rotated.pdf": lambda i: pdf(lambda canvas: rotated_pdf(canvas, i)),
    "layered.pdf": lambda i: pdf(lambda canvas: layered_pdf(canvas, i)),
    "annotated.pdf": lambda i: pdf(lambda canvas: annotated_pdf(canvas, i)),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_is_read(office, paper, image, name):
    (office.scans / name).write_bytes(FILES[name](image))
    office.read()
    office.assert_read(name.partition(".")[0], paper.values)


@pytest.mark.parametrize("format", ["TIFF", "PDF"])
def test_each_page_of_a_file_has_its_row(office, image, format):
    other = Image.fromarray(office.fill(copy=1, seed=1)[0].pixels)
    image.save(
        office.scans / "stack",
        format,
        save_all=True,
        append_images=[Image.new("RGB", image.size, "white"), other],
    )
    office.read()
    assert [(row["page"], row["status"]) for row in office.table("pages")] == [
        ("1", "read"),
        ("2", "blank"),
        ("3", "read"),
    ]
    assert [row["page"] for row in office.table("register")] == ["1", "3"]


def test_an_archive_is_read_and_litter_is_passed_over(office, paper, image):
    with zipfile.ZipFile(office.scans / "गाँव.zip", "w") as archive:
        archive.writestr("../day 1/page.jpg", saved(image, "JPEG"))
        archive.writestr("__MACOSX/._page.jpg", b"junk")
    for litter in ("Thumbs.db", ".DS_Store", "._page.jpg", "notes.txt"):
        (office.scans / litter).write_bytes(b"junk")
    assert not office.read().unread
    assert list(office.pages()) == ["page"]
    office.assert_read("page", paper.values)


def test_names_in_any_script_and_equal_names_in_two_folders_are_kept_apart(office):
    for copy, folder in enumerate(["बिहार गाँव", "کابل ۲"]):
        office.scan(office.fill(copy=copy, seed=copy)[0].pixels, f"{folder}/scan001")
    office.read()
    files = [row["file"].split("/")[-2:] for row in office.table("register")]
    assert sorted(files) == [["کابل ۲", "scan001.jpg"], ["बिहार गाँव", "scan001.jpg"]]


def test_bad_files_are_listed_with_their_cause_and_the_rest_is_read(office, paper, image, capfd):
    jpeg = saved(image, "JPEG")
    huge = saved(Image.new("1", (20_000, 20_000)), "PNG")
    bad = {
        "truncated.jpg": (jpeg[: len(jpeg) // 2], "cut short"),
        "cut.png": (saved(image, "PNG")[:50_000], "cut short"),
        "stub.webp": (saved(image, "WEBP", method=0)[:20_000], "cut short"),
        "empty.jpg": (b"", "empty"),
        "locked.pdf": (pdf(lambda canvas: draw_jpeg(canvas, image), encrypt="secret"), "password"),
        "half.pdf": (pdf(lambda canvas: draw_jpeg(canvas, image))[:3000], "cut short"),
        "letter.doc": (b"Dear colleague", "not a picture"),
        "broken.zip": (b"PK\3\4 and no more", "damaged"),
        "huge.png": (huge, "megapixels"),
    }
    for name, (data, _) in bad.items():
        (office.scans / name).write_bytes(data)
    (office.scans / "page.jpg").write_bytes(jpeg)
    assert len(office.read().unread) == len(bad)
    for name, (_, cause) in bad.items():
        row = office.pages()[name.partition(".")[0]]
        assert (row["status"], cause in row["reason"]) == ("failed", True), row
    assert not capfd.readouterr().err
    office.assert_read("page", paper.values)


def test_a_file_that_is_copied_again_replaces_its_failure(office, paper, image):
    jpeg = saved(image, "JPEG")
    for data in (jpeg[:5000], jpeg):
        (office.scans / "page.jpg").write_bytes(data)
        summary = office.read()
    assert summary.pages == {"read": 1}
    assert len(office.table("pages")) == 1


def test_a_scanner_that_reuses_a_name_loses_no_sheet(office):
    for copy in range(2):
        path = office.scan(office.fill(copy=copy, seed=copy)[0].pixels, "scan001")
        os.utime(path, (copy, copy))
        office.read()
    assert len({row["file"] for row in office.table("register")}) == 2


def test_a_wrong_path_is_refused_before_anything_is_written(office):
    for scans, cause in ((office.scans / "nowhere", "no file or folder"), (office.scans, "no scans")):
        with pytest.raises(InputError, match=cause):
            office.read(scans)
    assert not office.out.exists()


def test_a_page_knows_its_folder_or_who_posted_it(tmp_path):
    (tmp_path / "Asha/March").mkdir(parents=True)
    for name in ("Asha/March/1.jpg", "loose.jpg"):
        (tmp_path / name).write_bytes(b"\xff\xd8")
    chats = {
        "WhatsApp Chat with Gaya.txt": "12/01/26, 10:15\u202fam - सीता: IMG-20260112-WA0001.jpg (अटैच)\n",
        "_chat.txt": "\u200e[12.01.26, 10:15:01] +93 70 123 4567: \u200e<attached: 00000012-PHOTO.jpg>\r\n",
    }
    for number, (name, line) in enumerate(chats.items()):
        with zipfile.ZipFile(tmp_path / f"{number}.zip", "w") as chat:
            chat.writestr(name, "12/01/26, 10:14 - Messages are encrypted.\n" + line)
            chat.writestr(("IMG-20260112-WA0001.jpg", "00000012-PHOTO.jpg")[number], b"\xff\xd8")
    assert [source.sender for source in list_sources([tmp_path])] == ["सीता", "+93 70 123 4567", "Asha", ""]
