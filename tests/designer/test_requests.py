"""The designer's server, without a browser."""

import csv
import json
import shutil
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from formkit.designer.app import designer_app
from formkit.template.files import find_forms
from reader.for_designer import ReaderForDesigner
from tests.support.office import REGISTER, Office, run_formkit
from tests.support.xlsforms import grids, household_survey, save


def test_every_pdf_that_was_handed_out_is_kept(desk):
    handed, version = [], desk.ask("open")["version"]
    for change in ({}, {}, {"paper": "Letter"}, {"id": "renamed"}):
        version = desk.ask("save", data=REGISTER | change, version=version)["version"]
        pdf = desk.ask("print", copies=2, values={"block": "Gaya"})["pdf"]
        handed.append(desk.client.get(f"/printed/register.json/{pdf}").data)
    runs = desk.ask("print-runs")["runs"]
    assert [(run["numbers"], run["values"]) for run in runs[-2:]] == [([3, 4], "Gaya"), ([1, 2], "Gaya")]
    kept = [desk.client.get(f"/printed/register.json/{pdf}").data for pdf in (run["pdf"] for run in runs)]
    assert sorted(kept) == sorted(set(handed))
    assert len(find_forms([desk.folder / "register-files"])) == 3


def test_a_pdf_from_elsewhere_joins_the_print_runs(desk, tmp_path):
    pdf = Office(tmp_path, copies=1).form.pdf.read_bytes()
    assert (
        "not made by formkit"
        in desk.ask("keep-pdf", 400, uploads=[desk.upload("a.pdf", b"%PDF-1.4")])["error"]
    )
    desk.ask("keep-pdf", uploads=[desk.upload("a.pdf", pdf[:1000], pdf[1000:])])
    assert [form.pdf.read_bytes() for form in find_forms([desk.folder])] == [pdf]


@pytest.mark.parametrize("name", ["../outside.json", "/tmp/outside.json", "C:outside.json", "register.py"])
def test_only_the_folders_own_forms_are_written(desk, name):
    assert (
        "not a .json file of this folder"
        in desk.ask("save", 400, file=name, data=REGISTER, version="")["error"]
    )


def test_names_from_users_stay_inside_the_folder(desk):
    attached = desk.ask("attach", upload=desk.upload("..\\../logo?.png", b"x"))["name"]
    assert (desk.folder / attached).read_bytes() == b"x"
    made = [
        desk.ask("from-nothing", name=name, data={"fields": []})["file"]
        for name in ("../CON", "con", "", "Register")
    ]
    assert made == ["con-form.json", "con-form-2.json", "form.json", "register-2.json"]
    assert desk.client.get("/printed/register.json/..%2F..%2Fregister.json").status_code == 404


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"fields": [{"type": "digits", "name": "a"}]}, "$.fields[0].length"),
        (
            {
                "fields": [{"type": "digits", "name": "a", "length": 40}, {"type": "text", "name": "b"}],
                "paper": "A5",
            },
            "$.fields[0]",
        ),
        ({"fields": [{"type": "heading", "label": "Only this"}]}, "$.fields"),
        (
            {"fields": [{"type": "table", "name": "t", "rows": 2, "columns": [{"type": "lost"}]}]},
            "$.fields[0].columns[0].type",
        ),
        ({"fields": [{"type": "text", "name": "a", "label": "ខ្មែរ"}]}, "$.fields[0]"),
        ({"logo": "missing.png"}, "$.logo"),
        ({"rules": [{}]}, "$.rules[0].check"),
        ({"title": "ខ្មែរ"}, "$.title"),
    ],
)
def test_a_form_with_a_mistake_still_has_a_preview(desk, change, path):
    checked = desk.ask("check", data=REGISTER | change)
    assert [problem["path"] for problem in checked["problems"]] == [path]
    assert desk.client.get(f"/preview/{checked['preview']}/0/300.png").data.startswith(b"\x89PNG")


def test_an_xlsform_is_imported_in_the_languages_that_were_chosen(desk, tmp_path):
    workbook = save(tmp_path / "Survey.xlsx", grids(household_survey())).read_bytes()
    offers = desk.ask("xlsform-offers", upload=desk.upload("Survey.xlsx", workbook))
    assert {code for code, _ in offers["languages"]} >= {"hi", "en"}
    made = desk.ask("from-xlsform", upload=desk.upload("Survey.xlsx", workbook), languages=["en"], only=[])
    assert desk.ask("open", file=made["file"])["data"]["languages"] == ["en"]
    assert "--" not in json.dumps(made["remarks"])


def test_a_file_that_is_no_picture_begins_no_form(desk):
    error = desk.ask("from-paper", 400, upload=desk.upload("form.docx", b"words"), blank=True)["error"]
    assert error.startswith("form.docx")
    assert [form["file"] for form in desk.ask("gallery")["forms"]] == ["register.json"]


def test_what_a_killed_designer_left_goes_but_not_what_a_living_one_holds(desk):
    def waiting():
        with designer_app(desk.folder, ReaderForDesigner([])):
            return sorted(path.name for path in desk.folder.rglob("*.jpg"))

    for left in (".formkit-old/in-use.lock", ".formkit-old/1/a.jpg", "register-files/.dropped/b.jpg"):
        (desk.folder / left).parent.mkdir(parents=True, exist_ok=True)
        (desk.folder / left).touch()
    assert waiting() == []
    desk.upload("c.jpg", b"x")
    assert waiting() == ["c.jpg"]


def test_a_reading_can_be_stopped_and_carried_on(desk):
    def read(*, stop):
        desk.ask("read", uploads=[desk.upload("stack.pdf", blank_sheets)])
        if stop:
            assert "still being read" in desk.ask("read", 400, uploads=[])["error"]
            desk.ask("stop")
        return desk.finished()

    blank_sheets = desk.client.get(f"/printed/register.json/{desk.ask('print', copies=3)['pdf']}").data
    assert read(stop=True)["error"].startswith("Stopped")
    outcome = read(stop=False)["outcome"]
    assert (sum(outcome["pages"].values()), outcome["notes"]) == (3, [])


def test_a_pdf_from_elsewhere_asks_for_the_template_that_holds_its_lists(desk, tmp_path):
    listed = {"type": "digits", "name": "worker", "length": 2, "list": "staff"}
    office = Office(tmp_path, {"id": "visit", "lists": {"staff": ["11"]}, "fields": [listed]}, copies=1)
    (note,) = desk.ask("keep-pdf", uploads=[desk.upload("v.pdf", office.form.pdf.read_bytes())])["notes"]
    assert "Add visit.template.json" in note
    scan = office.scan(office.fill({"worker": "11"})[0].pixels, "scan").read_bytes()
    desk.ask("read", uploads=[desk.upload("scan.png", scan)])
    (note,) = desk.finished()["results"]["notes"]
    assert ("staff" in note, "--" in note) == (True, False)
    template = desk.upload("visit.template.json", office.form.template_path.read_bytes())
    assert desk.ask("keep-pdf", uploads=[template])["notes"] == []
    assert find_forms([desk.folder])[0].template.spec.lists == {"staff": ["11"]}


def test_scans_keep_the_users_names_and_every_unread_page_stays_listed(desk):
    def drop(*names):
        desk.ask("read", uploads=[desk.upload(name, b"\xff\xd8" + name.encode()) for name in names])
        return [page["file"] for page in desk.finished()["results"]["unread"]]

    desk.ask("print", copies=1)
    first, later = ["A/scan2.png", "B/scan2.png"], [f"{number}.jpg" for number in range(120)]
    assert drop(*first) == first
    assert sorted(drop(*later)) == sorted(first + later)
    assert "--form" not in desk.client.get("/results/register.json/download/report.html").text
    with (desk.folder / "register-files/results/pages.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["file"] for row in csv.DictReader(file)) == sorted(first + later)


def test_each_trial_has_other_answers_and_goes_when_the_form_changes(desk):
    def answers():
        desk.ask("try-out", trial=True)
        assert desk.finished(trial=True)["results"]["sheets"] == 3
        book = load_workbook(BytesIO(desk.client.get("/trial/register.json/download/results.xlsx").data))
        return {
            v for sheet in book for row in sheet.values for v in row if str(v).isdigit() and len(str(v)) == 9
        }

    desk.save(spec := {"id": "a", "fields": [{"type": "digits", "name": "n", "length": 9}]})
    assert answers() != answers()
    desk.save(spec | {"title": "Changed"})
    assert desk.ask("status", trial=True) == {"running": False, "outdated": True}


def test_a_blank_list_can_be_filled_in_and_printed(desk):
    offered = desk.ask("batch-columns")["columns"]
    assert [each["column"] for each in offered if each["likely"]] == ["block", "people.name"]
    made = desk.ask("blank-batch", columns=["block", "people.name", "people.number"])
    book = load_workbook(BytesIO(desk.client.get(f"/export/{made['id']}").data))
    assert book.active.column_dimensions["C"].number_format == "@"
    book.active.append(["Gaya", "Asha", "0012345678"])
    book.save(filled := BytesIO())
    assert desk.ask("print", copies=1, batch=desk.upload("list.xlsx", filled.getvalue()))["notes"] == []
    assert desk.ask("print-runs")["runs"][0]["values"] == "Gaya, values from a list"


def test_a_form_is_copied_renamed_deleted_and_brought_back(desk):
    def forms(kind="forms"):
        return {form["file"]: form["title"] for form in desk.ask("gallery")[kind]}

    desk.ask("print", copies=1)
    desk.ask("copy", title="Second", name="second")
    desk.ask("rename-form", title="Ward book", name="ward-book")
    assert forms() == {"second.json": "Second", "ward-book.json": "Ward book"}
    assert [desk.ask("open", file=file)["data"]["id"] for file in sorted(forms())] == ["second", "register"]
    desk.ask("delete", file="ward-book.json")
    assert (list(forms()), list(forms("deleted"))) == (["second.json"], ["ward-book.json"])
    assert desk.ask("from-nothing", name="ward-book", data={"fields": []})["file"] == "ward-book-2.json"
    desk.ask("restore", file="ward-book.json")
    assert len(desk.ask("print-runs", file="ward-book.json")["runs"]) == 1


def test_a_form_with_broken_json_stays_listed_and_can_be_mended(desk):
    (desk.folder / "register.json").write_text(json.dumps(REGISTER)[:-1])
    (desk.folder / "settings.json").write_text("[1, 2]")
    assert desk.ask("gallery")["forms"] == [{"file": "register.json", "title": "register", "damaged": True}]
    damaged = desk.ask("text")
    assert "line 1" in damaged["message"]
    desk.ask("save", data=desk.ask("parse", text=damaged["text"] + "}")["data"], version=damaged["version"])
    assert desk.ask("open")["data"] == REGISTER


def test_results_are_exported_and_set_aside(desk, office):
    office.scan(office.fill()[0].pixels, "scan")
    office.read()
    shutil.copytree(office.out, desk.folder / "register-files" / "results")
    assert desk.ask("status")["results"]["sheets"] == 1
    export = desk.ask("export", format="odk")
    assert (
        "forms/register.xlsx" in ZipFile(BytesIO(desk.client.get(f"/export/{export['id']}").data)).namelist()
    )
    assert not list(desk.folder.rglob("*.zip"))
    assert "--" not in " ".join(export["notes"])
    desk.ask("set-aside")
    assert desk.ask("status")["results"] is None
    assert len(list(desk.folder.glob("register-files/results-until-*/results.sqlite"))) == 1


@pytest.mark.parametrize(("name", "cause"), [("a.json", "line 1, column 2"), ("a.xlsx", "is not a spec")])
def test_the_command_refuses_what_it_cannot_open(tmp_path, name, cause):
    (tmp_path / name).write_text("{oops")
    done = run_formkit("design", tmp_path / name, "--no-open")
    assert (done.returncode, cause in done.stderr) == (2, True)
