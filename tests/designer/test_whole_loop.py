"""From an empty page, or someone's paper form, to a workbook: in a browser, with no JSON or terminal."""

import json

import cv2
import numpy as np
from openpyxl import load_workbook

from formkit.template.files import load_form
from formkit.template.model import Cell
from reader.pages.documents import load_reference
from tests.review.keyboard import Keyboard
from tests.support.office import Office, run_formkit

TICKS = {"Pregnant": "गर्भवती", "Child under 2": "बच्चा 2 साल से छोटा", "Agrees to calls": "कॉल की सहमति"}
CLINIC = {
    "id": "clinic",
    "fields": [
        {"type": "digits", "name": "clinic", "length": 4},
        {"type": "choice", "name": "shift", "options": ["day", "night"], "shape": "bubble"},
        {
            "type": "table",
            "name": "visits",
            "rows": 6,
            "columns": [
                {"type": "text", "name": "patient"},
                {"type": "number", "name": "age", "max": 99},
                {"type": "number", "name": "days", "max": 9999},
                {"type": "checkbox", "name": "fever"},
            ],
            "totals": ["age", "days"],
        },
        {"type": "page_break"},
        {"type": "matrix", "name": "q", "questions": 5, "options": ["A", "B", "C"], "shape": "bubble"},
    ],
}


def rows_of(workbook, column):
    """The rows of the worksheet that has a column."""
    tables = (list(sheet.values) for sheet in load_workbook(workbook))
    header, *rows = next(table for table in tables if column in table[0])
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_roster_goes_from_nothing_to_a_corrected_workbook(designing, tmp_path):
    with designing() as person:
        page = person.page
        person.press("From nothing")
        person.control("Title").fill("SHG roster")
        person.control("Language").select_option(label="Hindi")
        person.control("Second language").select_option(label="English")
        person.press("Create")
        person.sees("The form is empty")
        person.add("Set when printing", "प्रखंड", "Block")
        person.add("Phone number", "प्रेरक का फ़ोन", "Mobilizer's phone")
        person.add("Table", "सदस्य", "Members")
        person.control("Rows").fill("16")
        person.add("Phone number", "फ़ोन", "Phone", to="+ Add a column")
        for english, hindi in TICKS.items():
            person.add("Checkbox", hindi, english, to="+ Add a column")
        person.sees("1 page.")

        person.go("Print")
        person.control("Copies").fill("2")
        person.control("Block").fill("Bodh Gaya")
        form = load_form(person.download("Download the PDF"))
        columns = [slot.question.name for slot in form.template.spec.slots.values() if slot.row == 16]
        assert columns == ["name", "phone", "pregnant", "child_under_2", "agrees_to_calls"]

        # The form changes, and is printed again, while the first sheets are out.
        person.go("Design")
        person.select("सदस्य")
        person.control("Rows").fill("12")
        person.go("Print")
        with page.expect_download():
            person.press("Download the PDF")

        office = Office(tmp_path, form=form, given={})
        written = {
            "mobilizers_phone": "9876543210",
            "members[1].phone": "9123456780",
            "members[1].pregnant": "yes",
        }
        scans = [
            office.scan(office.fill(written, copy=n, seed=n)[0].pixels, f"<b>स्कैन {n}", seed=n) for n in (0, 1)
        ]
        (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8 not a picture")
        person.go("Read scans")
        person.drop([*scans, tmp_path / "broken.jpg"])
        person.sees("2 sheets in the results")
        person.sees("broken.jpg, page 1:")

        person.go("Review")
        keyboard = Keyboard(page, "Checker")
        person.go("Sheets")
        person.go("स्कैन 0")
        (phone := page.locator('[data-field="members[1].phone"]')).wait_for()
        keyboard.wait()
        phone.click()
        page.get_by_role("dialog").wait_for()
        keyboard.wait()
        keyboard.press("Home", *"9000011111")
        if page.get_by_role("dialog").count():
            keyboard.press("Enter")
        person.sees("9000011111")
        person.go("Back to the form")
        workbook = person.download("Download the workbook")

    corrected = [row for row in rows_of(workbook, "pregnant") if row["phone"] == "9000011111"]
    assert [row["row"] for row in corrected] == [1]
    assert [row["block"] for row in rows_of(workbook, "mobilizers_phone")] == ["Bodh Gaya"] * 2
    left = {
        path.name
        for path in (tmp_path / "forms").glob("**/")
        if path.parent.name in ("forms", "shg-roster-files")
    }
    assert left == {"shg-roster-files", "printed", "results"}, "no copy of the scans stays behind"


def test_a_paper_form_is_adopted_by_drawing(designing, tmp_path):
    office = Office(tmp_path, CLINIC)
    theirs = office.form.template.pages
    reference = tmp_path / "Clinic sheet.tif"
    cv2.imwritemulti(str(reference), load_reference(office.form.pdf)[:2])

    with designing() as person:

        def draw(label, *paths, page=1):
            cells = [cell for cell in theirs[page - 1].cells if cell.field in paths]
            person.drag_over(cells, theirs[page - 1].size, page)
            person.type_label(label)

        person.choose("From a paper form", reference)
        person.press("It is blank")
        draw("Clinic", "clinic")
        draw("Shift", "shift")
        person.control("Option 1").fill("Day")
        person.control("Option 2").fill("Night")
        draw("Patient", "visits[1].patient")
        draw("Age", "visits[1].age")
        person.control("Type").select_option(label="Number")
        person.control("Highest").fill("99")
        draw("Days", "visits[1].days")
        person.press("Repeat down")
        assert person.control("Rows in all").input_value() == "6", "the row of totals is not one of them"
        person.page.get_by_role("button", name="Repeat", exact=True).click()
        person.control("Label").fill("Visits")
        draw("Fever", "visits[1].fever")
        draw("Age total", "age_total")
        draw("Days total", "days_total")
        draw("q_1", *(f"q_{number}" for number in range(1, 6)), page=2)
        person.press("A question for each row")
        person.sees("10 fields.")

        values = {"clinic": "2471", "shift": "night", "visits[6].age": "34", "visits[6].fever": "yes"}
        person.go("Read scans")
        person.drop([office.scan(office.fill(values)[0].pixels, "scan")])
        person.sees("1 sheet in the results")
        workbook = person.download("Download the workbook")

    assert [row["shift"] for row in rows_of(workbook, "shift")] == ["night"]
    assert [(row["row"], row["fever"] in (True, "yes")) for row in rows_of(workbook, "fever")] == [(6, True)]

    fields = tmp_path / "forms" / "clinic-sheet.fields.json"
    assert [field["type"] for field in json.loads(fields.read_bytes())["fields"][:3]] == [
        "digits",
        "choice",
        "table",
    ]
    assert json.loads(fields.read_bytes())["fields"][1]["shape"] == "bubble"
    assert run_formkit("adopt", reference, "--fields", fields, "--out", tmp_path / "out").returncode == 0
    for ours, printed in zip(
        load_form(tmp_path / "out" / "clinic-sheet.pdf").template.pages, theirs, strict=True
    ):
        scale = printed.size[0] / ours.size[0]
        for drawn, cell in zip(
            *(sorted(p.cells, key=lambda c: c.field) for p in (ours, printed)), strict=True
        ):
            assert (drawn.field, drawn.kind, drawn.option) == (cell.field, cell.kind, cell.option)
            assert max(abs(a * scale - b) for a, b in zip(drawn.box, cell.box, strict=True)) <= 5, cell


def test_boxes_can_be_drawn_divided_moved_and_taken_out_where_none_are_found(designing, tmp_path):
    size, picture = (1000, 1400), np.full((1400, 1000), 255, np.uint8)
    cv2.imwrite(str(tmp_path / "lines.png"), cv2.line(picture, (100, 260), (500, 260), 0, 2))
    with designing() as person:
        person.choose("From a paper form", tmp_path / "lines.png")
        person.press("It is blank")
        person.drag_over([Cell("", "", (100, 200, 400, 60))], size, margin=0)
        person.control("Type").select_option(label="ID or code")
        person.control("How it is written").select_option(label="One digit to a box")
        person.control("Boxes").fill("4")
        person.page.keyboard.press("Tab")
        person.drag_over([Cell("", "", (450, 230, 50, 0))], size, margin=0)
        person.page.keyboard.down("Shift")
        person.drag_over([Cell("", "", (150, 230, 0, 0))], size, margin=0)
        person.page.keyboard.up("Shift")
        person.press("Repeat down")
        person.control("Rows in all").fill("3")
        person.control("From one row to the next, in mm").fill("21.2")
        person.page.get_by_role("button", name="Repeat", exact=True).click()
        person.sees("Change the 3 rows")
        person.saved()
    (column,) = json.loads((tmp_path / "forms" / "lines.fields.json").read_bytes())["fields"][0]["columns"]
    wanted = [[[x, y, 100, 60] for x in (200, 300, 450)] for y in (200, 300, 400)]
    assert np.allclose([column["boxes"], *column["below"]], wanted, atol=3)


def test_a_trial_stays_out_of_the_real_results(designing, tmp_path):
    with designing() as person:
        person.press("Weekly attendance")
        person.go("Try it")
        person.press("Fill in and read")
        person.sees("3 sheets in the results")
        assert len(rows_of(person.download("Download the workbook"), "sheet")) == 3
        person.go("Read scans")
        person.drop([tmp_path / "results.xlsx"])
        person.sees("has not been printed")
    assert not [path for path in (tmp_path / "forms").iterdir() if path.is_dir()]
