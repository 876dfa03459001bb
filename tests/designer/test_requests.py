"""The designer's server, without a browser."""

import json
import shutil
import time
from io import BytesIO
from zipfile import ZipFile

import pytest
from werkzeug.test import Client

from formkit.designer.app import designer_app
from formkit.template.files import find_forms
from reader.for_designer import ReaderForDesigner
from tests.support.office import REGISTER, Office, run_formkit


class Desk:
    def __init__(self, app, folder):
        self.client, self.folder = Client(app), folder

    def ask(self, request, status=200, **body):
        answer = self.client.post(f"/api/{request}", json={"file": "register.json", **body})
        assert answer.status_code == status, answer.text
        return answer.json

    def upload(self, name, *pieces):
        offset = 0
        for piece in pieces:
            assert (
                self.client.post(f"/upload/id/{offset}", query_string={"name": name}, data=piece).status_code
                == 200
            )
            offset += len(piece)
        return "id"


@pytest.fixture
def desk(tmp_path):
    (folder := tmp_path / "forms").mkdir()
    (folder / "register.json").write_text(json.dumps(REGISTER))
    with designer_app(folder, ReaderForDesigner([])) as app:
        yield Desk(app, folder)


def test_every_pdf_that_was_handed_out_is_kept(desk):
    handed, version = [], desk.ask("open")["version"]
    for change in ({}, {}, {"paper": "Letter"}, {"id": "renamed"}):
        version = desk.ask("save", data=REGISTER | change, version=version)["version"]
        pdf = desk.ask("print", copies=2, values={"block": "Gaya"})["pdf"]
        handed.append(desk.client.get(f"/printed/register.json/{pdf}").data)
    kept = [desk.client.get(f"/printed/register.json/{pdf}").data for pdf in desk.ask("print-runs")["pdfs"]]
    assert sorted(kept) == sorted(set(handed))
    assert len(find_forms([desk.folder / "register-files"])) == 3


def test_a_pdf_from_elsewhere_joins_the_print_runs(desk, tmp_path):
    pdf = Office(tmp_path, copies=1).form.pdf.read_bytes()
    assert (
        "not made by formkit" in desk.ask("keep-pdf", 400, upload=desk.upload("a.pdf", b"%PDF-1.4"))["error"]
    )
    desk.ask("keep-pdf", upload=desk.upload("a.pdf", pdf[:1000], pdf[1000:]))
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
        ({"fields": [{"type": "digits", "name": "a"}]}, "$.fields[0]"),
        (
            {"fields": [{"type": "digits", "name": "a", "length": 40}, {"type": "text", "name": "b"}]},
            "$.fields[0]",
        ),
        ({"fields": [{"type": "heading", "label": "Only this"}]}, "$.fields"),
        (
            {"fields": [{"type": "table", "name": "t", "rows": 2, "columns": [{"type": "lost"}]}]},
            "$.fields[0].columns[0].type",
        ),
        ({"fields": [{"type": "text", "name": "a", "label": "বাংলা"}]}, "$.fields[0]"),
        ({"logo": "missing.png"}, "$.logo"),
        ({"rules": [{}]}, "$.rules[0]"),
        ({"title": "বাংলা"}, "$.title"),
    ],
)
def test_a_form_with_a_mistake_still_has_a_preview(desk, change, path):
    checked = desk.ask("check", data=REGISTER | change)
    assert [problem["path"] for problem in checked["problems"]] == [path]
    assert desk.client.get(f"/preview/{checked['preview']}/0/300.png").data.startswith(b"\x89PNG")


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
        while (state := desk.ask("status"))["running"]:
            time.sleep(0.1)
        return state

    blank_sheets = desk.client.get(f"/printed/register.json/{desk.ask('print', copies=3)['pdf']}").data
    assert read(stop=True)["error"].startswith("Stopped")
    outcome = read(stop=False)["outcome"]
    assert (sum(outcome["pages"].values()), outcome["notes"]) == (3, [])


def test_results_are_exported_and_set_aside(desk, office):
    office.scan(office.fill()[0].pixels, "scan")
    office.read()
    shutil.copytree(office.out, desk.folder / "register-files" / "results")
    assert desk.ask("status")["results"]["sheets"] == 1
    export = desk.ask("export-odk")
    assert (
        "forms/register.xlsx" in ZipFile(BytesIO(desk.client.get(f"/export/{export['id']}").data)).namelist()
    )
    assert not list(desk.folder.rglob("*.zip"))
    desk.ask("set-aside")
    assert desk.ask("status")["results"] is None
    assert len(list(desk.folder.glob("register-files/results-until-*/results.sqlite"))) == 1


@pytest.mark.parametrize(("name", "cause"), [("a.json", "line 1, column 2"), ("a.xlsx", "is not a spec")])
def test_the_command_refuses_what_it_cannot_open(tmp_path, name, cause):
    (tmp_path / name).write_text("{oops")
    done = run_formkit("design", tmp_path / name, "--no-open")
    assert (done.returncode, cause in done.stderr) == (2, True)
