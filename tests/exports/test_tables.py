"""The formats xlsx, csv and json, copies for sharing, and formats from outside."""

import datetime
import json
import zipfile

import cv2
import openpyxl
import pytest

from formkit.errors import InputError
from reader import api
from tests.support.desk import ASHA, BINA, MOBILIZER, Desk, as_libreoffice_shows, roster
from tests.support.office import Office, read_csv, run_formkit

URDU = "میرا نام زینب ہے"
CLINIC = {
    "id": "clinic",
    "fields": [
        {"type": "qr", "name": "site"},
        {"type": "phone", "name": "phone", "region": "AF"},
        {"type": "digits", "name": "card", "length": 16},
        {"type": "text", "name": "sum"},
        {"type": "text", "name": "name"},
        {"type": "signature", "name": "signed"},
    ],
}
VISIT = {"site": "+93701234567", "phone": "0701234567", "card": "1234567890123456", "sum": "?", "name": "?"}


def everything_in(path):
    if path.is_dir():
        return b"".join(everything_in(file) for file in path.iterdir())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return path.read_bytes()


def test_libreoffice_keeps_identifiers_formulas_and_urdu_as_they_are(tmp_path):
    desk = Desk(tmp_path, CLINIC)
    sheet = desk.add(VISIT, name="=2+2.pdf")
    desk.correct(sheet, "sum", "=1+1")
    desk.correct(sheet, "name", URDU)
    expected = ["=2+2.pdf", "1", "+93701234567", "0701234567", "1234567890123456", "=1+1", URDU]
    for book in (desk.export("xlsx", "book.xlsx")[0], desk.out / "results.xlsx"):
        assert as_libreoffice_shows(book, tmp_path)["clinic"][1][1:8] == expected
    (shown,) = as_libreoffice_shows(desk.export("csv", "csv")[0] / "clinic.csv", tmp_path).values()
    assert [shown[1][column] for column in (1, 3, 6, 7)] == ["'=2+2.pdf", "'+93701234567", "'=1+1", URDU]


def test_the_workbook_is_typed_coloured_and_explained(desk):
    desk.add(roster({"phone": ASHA, "saved": "12.5"}, BINA), doubtful=["members[2].phone"])
    path, exported = desk.export("xlsx", "book.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["roster", "roster-members", "codebook"]
    assert book["roster"]["F2"].value == datetime.datetime(2026, 2, 11)
    members = book["roster-members"]
    assert [cell.value for cell in members[2]][3:7] == [1, None, ASHA, 12.5]
    assert [members[cell].fill.fgColor.rgb == "FFFFE699" for cell in ("F2", "F3")] == [False, True]
    codebook = list(book["codebook"].values)
    assert ("roster-members", "phone", "phone", None, "फ़ोन", "Phone", None, "yes") in codebook
    assert [row[3] for row in codebook if row[1] == "topics"] == [None, "food", "loans", "health"]
    assert exported.counts == {"sheets": 1, "values that await review": 1}


def test_json_has_typed_values_with_status_and_source(desk):
    values = roster({"phone": ASHA, "saved": "12.5", "pregnant": "yes"}, topics="food health", block="=A1")
    sheet = desk.add(values, doubtful=["met"], name="पन्ना.pdf")
    (found,) = json.loads(desk.export("json", "data.json")[0].read_bytes())["sheets"]
    assert (found["sheet"], found["pages"]) == (sheet, [{"page": 1, "file": "पन्ना.pdf", "file_page": 1}])
    assert {name: (field["value"], field["status"]) for name, field in found["fields"].items()} == {
        "block": ("=A1", "ok"),
        "mobilizer": (MOBILIZER, "ok"),
        "met": ("2026-02-11", "review"),
        "topics": (["food", "health"], "ok"),
    }
    (row,) = found["tables"]["members"]
    assert [row[name]["value"] for name in ("name", "phone", "saved", "pregnant")] == [None, ASHA, 12.5, True]
    assert (row["row"], row["name"]["status"]) == (1, "image")


def test_pictures_show_the_handwriting_of_text_and_signature_fields(tmp_path):
    office = Office(tmp_path, CLINIC)
    office.scan(office.fill({**VISIT, "sum": "", "signed": "yes"})[0].pixels, "a")
    office.read()
    with api.Results(office.out) as results:
        for format in ("csv", "json"):
            results.export(format, tmp_path / format, api.ExportOptions(pictures=True))
        results.export("csv", tmp_path / "shared", api.ExportOptions(pictures=True, share="hash"))
    named = {row["field"]: row["picture"] for row in read_csv(tmp_path / "csv/values.csv") if row["picture"]}
    assert named.keys() == {"name", "signed"}
    for name in named.values():
        inside = cv2.imread(str(tmp_path / "csv" / name), cv2.IMREAD_GRAYSCALE)[6:-6, 6:-6]
        assert inside.shape[1] > 3 * inside.shape[0] > 60
        assert 0.002 < (inside < 190).mean() < 0.3
    fields = json.loads((tmp_path / "json/sheets.json").read_bytes())["sheets"][0]["fields"]
    assert (tmp_path / "json" / fields["signed"]["picture"]).is_file()
    assert not list((tmp_path / "shared").rglob("*.jpg"))


@pytest.mark.parametrize("way", ["drop", "hash"])
def test_a_copy_for_sharing_holds_nothing_personal(tmp_path, way):
    desk = Desk(tmp_path, CLINIC)
    sheet = desk.add({**VISIT, "site": "Herat"}, name="from Zainab/1.pdf")
    desk.correct(sheet, "name", URDU)
    for format, name in (("xlsx", "a.xlsx"), ("csv", "b"), ("csv", "c.zip"), ("json", "d.json")):
        content = everything_in(desk.export(format, name, share=way)[0]).decode()
        assert "Herat" in content
        assert not [text for text in ("701234567", "1234567890123456", URDU, "Zainab") if text in content]


def test_hashes_link_equal_values_and_depend_on_the_key(desk, tmp_path):
    desk.add(roster(ASHA, BINA, ASHA, MOBILIZER))
    (tmp_path / "key").write_text("correct horse battery staple\r\n")

    def hashes(of, **options):
        folder, _ = of.export("csv", "shared", share="hash", **options)
        rows = read_csv(folder / "roster-members.csv")
        return [row["phone"] for row in rows] + [read_csv(folder / "roster.csv")[0]["mobilizer"]]

    first, second, again, own, above = hashes(desk)
    assert first == again != second
    assert own == above
    other = Desk(tmp_path / "other", form=desk.form)
    other.add(roster(ASHA))
    assert hashes(desk)[0] == first != hashes(other)[0]
    assert hashes(desk, key=tmp_path / "key")[0] == hashes(other, key=tmp_path / "key")[0] != first


def test_an_export_replaces_the_last_one_and_nothing_else(desk):
    desk.add(roster(ASHA))
    folder, _ = desk.export("csv", "out")
    (folder / "notes.txt").write_text("mine")
    desk.export("json", "out", share="drop")
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["notes.txt", "sheets.json"]
    (folder / "values.csv").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        desk.export("csv", "out")
    assert (folder / "values.csv").read_text() == "mine"
    assert (folder / "sheets.json").exists()


def test_files_that_people_put_into_an_exports_own_folders_outlast_the_next_one(desk):
    desk.add(roster(ASHA))
    folder, _ = desk.export("odk", "out")
    (folder / "forms" / "printed.pdf").write_text("mine")
    desk.export("odk", "out")
    desk.export("json", "out")
    assert sorted(path.name for path in folder.rglob("[!.]*")) == ["forms", "printed.pdf", "sheets.json"]


def test_an_export_never_replaces_a_list_that_it_was_given(desk, tmp_path):
    (given := tmp_path / "barred.csv").write_text(f"phone\n{ASHA}\n")
    with pytest.raises(InputError, match="files that this export reads"):
        desk.export("contacts", given.name, do_not_call=[given])


@pytest.mark.parametrize(
    ("format", "name", "options", "message"),
    [
        ("excel", "a", {}, "no export format"),
        ("xlsx", "results/results.sqlite", {}, "belongs to the results"),
        ("csv", "results", {}, "belongs to the results"),
        ("xlsx", "form", {}, "is a folder"),
        ("xlsx", "a", {"form": "rooster"}, 'Did you mean "roster"'),
        ("odk", "a", {"share": "drop"}, "--share means nothing"),
        ("json", "a.json", {"pictures": True}, "need a folder"),
        ("csv", "a", {"share": "yes"}, "drop, hash"),
    ],
)
def test_a_wrong_call_is_explained(desk, format, name, options, message):
    with pytest.raises(InputError, match=message):
        desk.export(format, name, **options)


def test_a_loose_file_adds_a_format_that_honours_sharing(desk, tmp_path):
    desk.add(roster(ASHA))
    (tmp_path / "lines.py").write_text("""
from reader.exports import Exported, Exporter, register

@register
class Lines(Exporter):
    name = "lines"

    def write(self, data, out):
        out.write_text(" ".join(e.value for sheet in data.sheets() for e in sheet.entries.values()))
        return Exported(notes=["All on one line."])
""")
    out = tmp_path / "lines.txt"
    done = run_formkit(
        "export", desk.out, "--format", "lines", "--out", out, "--share", "drop",
        "--plugin", tmp_path / "lines.py",
    )  # fmt: skip
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "All on one line.")
    assert out.read_text().split() == ["Gaya", "2026-02-11", "no", "yes"]


def test_a_truth_file_with_a_row_of_totals_is_refused(desk, tmp_path):
    (truth := tmp_path / "truth.csv").write_text("file,field,value\n1.pdf,block,Gaya\nTotal,,1\n")
    done = run_formkit("score", desk.out, "--truth", truth)
    assert (done.returncode, "row 3 names no field" in done.stderr) == (2, True)


def test_a_shared_export_lists_every_column_that_it_keeps(desk):
    desk.add(roster(ASHA))
    kept = "Of roster, these columns are shared as they are: block, met, topics, members.saved, "
    for way in ("drop", "hash"):
        notes = desk.export("csv", way, share=way)[1].notes
        assert f"{kept}members.pregnant, members.consent." in notes
        hashed = "Of roster, these columns are shared as hashes: mobilizer, members.name, members.phone."
        assert (hashed in notes) == (way == "hash")
