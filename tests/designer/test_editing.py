import json

from playwright.sync_api import expect

from tests.support.office import ROOT
from tests.support.xlsforms import grids, household_survey, save

HOSTILE = "<img src=x onerror=alert(1)>"
SPEC = {
    "$schema": "spec.schema.json",
    "id": "visit",
    "title": HOSTILE,
    "languages": ["en"],
    "fields": [
        {"type": "number", "name": "age", "label": {"en": "Age", "ps": "عمر"}, "max": 99},
        {"type": "checkbox", "name": "pregnant", "relevant": "age > 12 and age != 99"},
        {"type": "choice", "name": "water", "options": ["tap", "well"]},
    ],
    "xlsform": {"instance": [{"name": "age", "field": "age"}]},
}
PLUGIN = """
from formkit.fields import register
from formkit.fields.number import Number

@register
class Dose(Number):
    '''How much medicine was given.'''

    type_name = "dose"
    properties = {
        **Number.properties,
        "route": {"enum": ["by_mouth", "injected"], "description": "How it is given."},
        "schedule": {"type": "object"},
    }
    example = {"length": 2}
"""


def written(folder, spec=SPEC):
    (path := folder / "visit.json").write_text(json.dumps(spec), "utf-8-sig")
    return path


def test_editing_keeps_what_the_panels_do_not_show_and_can_be_undone(designing, tmp_path):
    path = written(tmp_path)
    with designing(path) as person:
        page = person.page

        def on_disk():
            person.saved()
            return json.loads(path.read_bytes())

        def names():
            return [field["name"] for field in on_disk()["fields"]]

        person.sees(HOSTILE)
        page.locator('.region[data-path="$.fields[0]"]').click()
        person.control("Label").fill("Years")
        person.control("Highest").fill("१२०")
        person.control("Name in the results").fill("years-old")
        person.select("Water")
        data = on_disk()
        assert data["fields"][0] == {
            "type": "number",
            "name": "years-old",
            "label": {"en": "Years", "ps": "عمر"},
            "max": 120,
        }
        assert data["fields"][1]["relevant"] == "${years-old} > 12 and ${years-old} != 99"
        assert (data["$schema"], data["xlsform"]["instance"][0]["field"]) == (SPEC["$schema"], "years-old")
        assert '    {"type": "choice", "name": "water", "options": ["tap", "well"]}\n' in path.read_text(
            "utf-8"
        )

        person.press("Duplicate")
        person.press("Move up")
        assert names() == ["years-old", "pregnant", "water_2", "water"]
        entries = page.locator(".outline .entry")
        entries.nth(4).drag_to(entries.nth(1), target_position={"x": 40, "y": 3})
        assert names() == ["water", "years-old", "pregnant", "water_2"]

        person.select("Years")
        person.press("Delete")
        person.press("1 mistake")
        expect(page.locator('[data-key="relevant"]')).to_contain_text('no field "years-old"')
        expect(page.locator(".region.faulty")).to_have_attribute("data-path", "$.fields[1]")
        person.press("Undo")
        person.sees("1 page.")

        person.select("Water 2")
        person.unfold("Rules")
        person.press("Choose: Only applies if")
        person.control("Condition").select_option(label="is “well”")
        person.press("Use it")
        expect(person.control("Only applies if")).to_have_value("water == 'well'")
        assert on_disk()["fields"][3]["relevant"] == "water == 'well'"

        while person.button("Undo").is_enabled():
            page.keyboard.press("Control+z")
        assert on_disk() == SPEC
        person.press("Redo")
        assert on_disk()["fields"][0]["label"]["en"] == "Years"

        page.get_by_role("tab", name="JSON").click()
        text = person.control("The form as JSON")
        expect(text).to_have_value(path.read_text("utf-8"))
        text.fill(text.input_value().replace('"Years"', '"Summers",'))
        person.sees("not valid JSON")
        text.fill(text.input_value().replace('"Summers",', '"Summers"'))
        expect(entries.nth(1)).to_contain_text("Summers")

        person.saved()
        theirs = written(tmp_path, {**SPEC, "title": "Theirs"}).read_bytes()
        person.select("Summers")
        page.keyboard.press("Delete")
        person.press("Save mine as a copy")
        person.sees("Saved in visit-2.json")
        assert path.read_bytes() == theirs
        assert len(json.loads((tmp_path / "visit-2.json").read_bytes())["fields"]) == 2


def test_every_type_can_be_added_and_a_plug_in_gets_its_panel(designing, tmp_path):
    (plugin := tmp_path / "dose.py").write_text(PLUGIN)
    with designing(tmp_path / "new.json", "--plugin", plugin) as person:
        person.press("+ Add a field")
        person.sees("How much medicine was given.")
        kinds = [card.get_attribute("aria-label") for card in person.page.locator(".type").all()]
        person.page.keyboard.press("Escape")
        for kind in kinds:
            person.press("+ Add a field")
            person.page.get_by_role("dialog").get_by_role("button", name=kind, exact=True).click()
        person.select("Picture")
        person.choose("choose a file", ROOT / "examples" / "household-survey.logo.png")
        person.sees("logo.png")
        person.select("Side by side")
        person.control("Type").select_option(label="Section")
        person.select("Dose")
        person.control("Route").select_option(label="By mouth")
        person.page.locator('[data-key="schedule"]').get_by_role("button", name="+ Add").click()
        person.type_in("Schedule 1: Name", "days")
        person.control("Schedule 1: kind").select_option(label="A number")
        person.type_in("Schedule 1", "3")
        person.go("Print")
        assert person.download("Download the PDF").name == "new.pdf"
    fields = json.loads((tmp_path / "new.json").read_bytes())["fields"]
    assert len(fields) == len(kinds) > 20
    assert [field["fields"][0]["name"] for field in fields if field["type"] == "group"] == [
        "name_2",
        "name_3",
    ]
    assert fields[-1] == {
        "type": "dose",
        "name": "dose",
        "length": 2,
        "route": "by_mouth",
        "schedule": {"days": 3},
    }


def test_an_xlsform_and_a_batch_file_come_in_through_the_page(designing, tmp_path):
    with designing() as person:
        person.choose("From an ODK or Kobo form", save(tmp_path / "Survey.xlsx", grids(household_survey())))
        person.press("Import it")
        person.sees("survey, row 10 (place)")
        person.press("Open the form")
        person.sees("pages. Click a field")
        person.select("उम्र")
        person.control("Name in the results").fill("age_now")
        person.select("हस्ताक्षर")
        person.saved()
        (spec,) = tmp_path.rglob("survey.json")
        assert '"sum(members.age_now)"' in spec.read_text("utf-8")
        last_page = person.page.locator(".sheet img").last
        expect(last_page).to_be_in_viewport()
        expect(last_page).not_to_have_js_property("naturalWidth", 0)
        person.go("All forms")
        person.press("Self-help group roster")
        person.go("Print")
        blocks = ROOT / "examples" / "shg-roster.blocks.csv"
        person.choose("Choose an Excel or CSV file", blocks)
        person.control("Copies").fill("2")
        person.download("Download the PDF")
        person.sees(f"copies 1 to {2 * (len(blocks.read_text('utf-8').splitlines()) - 1)}.")
