"""Pictures that show several papers, and files as feeders, copiers and chat apps really write them."""

import io
import threading
import time
import zipfile

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, TiffImagePlugin
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from formkit.adopt.adopt import adopt
from reader import api
from reader.pages import arrivals
from reader.pages.documents import load_reference
from tests.support.office import Office


def grey(paper):
    return cv2.cvtColor(paper.pixels, cv2.COLOR_BGR2GRAY)


def workers(office):
    return sorted(row["worker"] for row in office.table("register"))


@pytest.fixture
def two(office):
    papers = [office.fill(office.sample(n) | {"worker": f"{n + 1}" * 6}, copy=n, seed=n)[0] for n in range(2)]
    return [grey(paper) for paper in papers]


@pytest.mark.parametrize("way", ["side by side", "stacked", "one upside down"])
def test_two_sheets_in_one_picture_are_both_read_once(office, two, tmp_path, way):
    two[1] = two[1][::-1, ::-1] if way == "one upside down" else two[1]
    desk = [np.pad(page, 40, constant_values=90) for page in two]
    cv2.imwrite(office.scans / "both.png", np.vstack(desk) if way == "stacked" else np.hstack(desk))
    assert office.read().pages == {"read": 2}
    (office.scans / "copy.png").write_bytes((office.scans / "both.png").read_bytes())
    assert office.read().pages == {"read": 2, "duplicate": 2}
    assert workers(office) == ["111111", "222222"]
    assert api.merge(office.out, tmp_path / "merged").sheets == 2


def test_two_sheets_of_an_adopted_form_on_one_scan(office, two, tmp_path):
    boxes = [[v / 2 for v in c.box] for c in office.form.template.pages[0].cells if c.field == "worker"]
    fields = {"id": "register", "fields": [{"type": "digits", "name": "worker", "boxes": boxes}]}
    theirs = Office(
        tmp_path / "theirs", form=adopt([grey(office.fill({})[0])], fields, tmp_path / "form2", "x")
    )
    cv2.imwrite(theirs.scans / "a3.png", np.hstack(two))
    theirs.read()
    assert workers(theirs) == ["111111", "222222"]


@pytest.mark.parametrize("name", ["two.heic", "two.gif"])
def test_each_picture_of_a_file_is_a_page(office, two, name):
    first, second = map(Image.fromarray, two)
    if name.endswith("heic"):
        (file := pillow_heif.from_pillow(first)).add_from_pillow(second)
        file.save(office.scans / name, quality=60, enc_params={"preset": "ultrafast"})
    else:
        first.save(office.scans / name, save_all=True, append_images=[second])
    office.read()
    assert workers(office) == ["111111", "222222"]


def test_files_of_feeders_and_copiers_are_read_as_they_were_meant(office, two):
    page = two[0]
    cv2.imwrite(office.scans / "inverted.png", 255 - page)
    jpeg = cv2.imencode(".jpg", page)[1].tobytes()
    at = jpeg.index(b"\xff\xc0") + 5
    endless = jpeg[:at] + b"\xff\xff" + jpeg[at + 2 :]
    (office.scans / "endless.jpg").write_bytes(endless)
    (office.scans / "lines.jpg").write_bytes(endless[:-2] + b"\xff\xdc\0\4" + jpeg[at : at + 2] + jpeg[-2:])
    Image.fromarray((255 - page).astype(np.uint16) * 257).save(deep := io.BytesIO(), "TIFF")
    photometric = b"\x06\x01\x03\0\x01\0\0\0"
    (office.scans / "deep.tif").write_bytes(
        deep.getvalue().replace(photometric + b"\1", photometric + b"\0", 1)
    )
    with TiffImagePlugin.AppendingTiffWriter(office.scans / "thumbnail.tif", new=True) as tiff:
        for image, kind in ((page, 0), (page[::16, ::16], 1)):
            Image.fromarray(image).save(tiff, "TIFF", tiffinfo={254: kind})
            tiff.newFrame()
    summary = office.read()
    assert (summary.pages, workers(office)) == ({"read": 1, "duplicate": 4}, ["111111"])
    assert np.median(load_reference(office.scans / "deep.tif")[0]) == 255


def test_what_a_pdf_clips_away_is_not_read(office, two):
    canvas = Canvas(str(office.scans / "clipped.pdf"), (595, 842))
    _, top, _, height = next(c.box for c in office.form.template.pages[0].cells if c.field == "worker")
    path = canvas.beginPath()
    path.rect(0, 842 - top * 0.24 + 2, 595, 842)
    path.rect(0, 0, 595, 842 - (top + height) * 0.24 - 2)
    canvas.clipPath(path, stroke=0)
    canvas.drawImage(ImageReader(io.BytesIO(cv2.imencode(".jpg", two[0])[1].tobytes())), 0, 0, 595, 842)
    canvas.save()
    office.read()
    assert (office.values("clipped")["worker"]["value"], office.values("clipped")["worker"]["status"]) == (
        "",
        "review",
    )


def test_voice_notes_and_contact_cards_are_listed_but_are_no_fault(office, two):
    with zipfile.ZipFile(office.scans / "chat.zip", "w") as chat:
        chat.writestr("PTT-1.opus", b"OggS" + bytes(99))
        chat.writestr("Asha.vcf", "BEGIN:VCARD")
        chat.writestr("IMG-1.jpg", cv2.imencode(".jpg", two[0])[1].tobytes())
    summary = office.read()
    assert (summary.pages, summary.unread) == ({"read": 1, "foreign": 2}, [])
    assert "not a picture" in office.pages()["Asha"]["reason"]


def test_a_watched_file_is_left_until_it_is_whole(office, two, monkeypatch):
    monkeypatch.setattr(arrivals, "PAUSE_SECONDS", 0.02)
    first, second = (cv2.imencode(".jpg", page)[1].tobytes() for page in two)
    (office.scans / "a.jpg").write_bytes(first)
    (office.scans / "b.jpg").write_bytes(second[:50_000])
    (office.scans / "c.jpg.part").write_bytes(second)
    news = api.watch(office.scans, office.form, office.out, jobs=1)
    assert next(news).pages == {"read": 1}

    def finish():
        time.sleep(0.2)
        (office.scans / "b.jpg").write_bytes(second)

    threading.Thread(target=finish).start()
    assert next(news).pages == {"read": 1}
    assert (list(office.pages()), workers(office)) == (["a", "b"], ["111111", "222222"])
