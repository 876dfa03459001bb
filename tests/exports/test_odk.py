import re
import zipfile
from itertools import groupby
from random import Random
from xml.etree import ElementTree

import cv2
import numpy as np
import openpyxl
import pytest
from pyxform.xls2xform import convert

from formkit.checker import load_spec
from formkit.printing.build import build
from formkit.rules.samples import keeping_rules
from formkit.xlsform.to_spec import import_xlsform
from reader import api
from reader.sheets.decide import decide
from reader.simulation.writer import sample_values
from reader.store.database import Store
from reader.store.decisions import UNREADABLE, VALUE
from tests.support.desk import ASHA, BINA, CHAND, DEVI, MOBILIZER, Desk, roster
from tests.support.office import ROOT, Office, read_csv, run_formkit
from tests.support.xlsforms import grids, household_survey, row, save

XFORMS = "{http://www.w3.org/2002/xforms}"
TEMPLATE = "{http://openrosa.org/javarosa}template"
TIME = r"\d\d:\d\d:\d\d\.\d{3}[+-]\d\d:\d\d"
FORMATS = {
    "int": r"-?(0|[1-9]\d{0,8})",
    "decimal": r"-?(0|[1-9]\d*)(\.\d+)?",
    "date": r"\d{4}-\d\d-\d\d",
    "time": TIME,
    "dateTime": rf"\d{{4}}-\d\d-\d\dT{TIME}",
    "binary": r".+\.jpg",
}


class XForm:
    """What pyxform makes of an XLSForm."""

    def __init__(self, xlsform):
        self.root = ElementTree.fromstring(convert(xlsform).xform)
        model = self.root.find(f".//{XFORMS}model")
        self.instance = model.find(f"{XFORMS}instance")[0]
        self.binds = {bind.get("nodeset"): bind.attrib for bind in model.iter(f"{XFORMS}bind")}
        lists = {
            i.get("id"): {n.text for n in i.iter(f"{XFORMS}name")} for i in model.iter(f"{XFORMS}instance")
        }
        self.choices = {
            select.get("ref"): lists[re.search("'(.*?)'", select.find(f"{XFORMS}itemset").get("nodeset"))[1]]
            for select in self.root.iter()
            if select.tag in (f"{XFORMS}select", f"{XFORMS}select1")
        }

    def assert_matches(self, element, model=None, path=""):
        if model is None:
            model = self.instance
            assert element.attrib == model.attrib
        path += "/" + element.tag
        assert XFORMS + element.tag == model.tag
        children = list(element)
        for child, *_ in (list(same) for _, same in groupby(model, lambda child: child.tag)):
            if TEMPLATE not in child.attrib:
                self.assert_matches(children.pop(0), child, path)
            while TEMPLATE in child.attrib and children and XFORMS + children[0].tag == child.tag:
                self.assert_matches(children.pop(0), child, path)
        assert not children
        if element.text:
            assert re.fullmatch(FORMATS.get(self.binds[path]["type"], "(?s).+"), element.text), path
            options = self.choices.get(path, {element.text})
            assert element.text in options or set(element.text.split()) <= options, path


def submissions(folder):
    return {path.stem.rpartition("_")[2]: ElementTree.parse(path).getroot() for path in folder.rglob("*.xml")}


def ids(submission):
    return submission.findtext("meta/instanceID"), submission.findtext("meta/deprecatedID")


def settle(out, truth):
    """Does what review would: puts every doubtful value right."""
    with api.Results(out) as results:
        for sheet in list(results.sheets()):
            for path, entry in sheet.entries.items():
                if entry.status == "review" or entry.value != truth.get(path, entry.value).replace("?", ""):
                    results.correct(sheet.id, path, truth.get(path, ""), operator="test", insist=True)


@pytest.mark.parametrize("example", sorted(path.name for path in (ROOT / "examples").glob("*.json")))
def test_each_example_gets_an_xlsform_that_its_submissions_match(tmp_path, example):
    spec = load_spec(ROOT / "examples" / example)
    desk = Desk(tmp_path, form=build(spec, tmp_path / "form", run="madeup", copies=2))
    values = keeping_rules(spec, sample_values(spec, np.random.default_rng(1)), Random(1), {})
    desk.add(values)
    settle(desk.out, values)
    folder, exported = desk.export("odk", "odk")
    assert exported.counts["new submissions"] == 1
    (submission,) = submissions(folder).values()
    XForm(folder / "forms" / f"{spec.id}.xlsx").assert_matches(submission)
    texts = {element.text for element in submission.iter()}
    plain = (
        v
        for p, v in values.items()
        if v and spec.slots[p].question.value_type in ("phone", "options", "date")
    )
    assert set(plain) <= texts


def test_an_xlsform_goes_to_paper_and_comes_back_as_its_own_submissions(tmp_path):
    xlsform = tmp_path / "survey.xlsx"
    save(xlsform, grids(household_survey()))
    for command in (
        "import survey.xlsx --out survey.json",
        "build survey.json --out form --copies 2",
        "simulate {pdf} --out scans --count 1 --dpi 150",
        "read scans --form form --out results --jobs 1",
    ):
        pdf = next(tmp_path.glob("form/*.pdf"), "")
        done = run_formkit(*(word.format(pdf=pdf) for word in command.split()), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    truth = {row["field"]: row["value"] for row in read_csv(tmp_path / "scans/truth.csv")}
    settle(tmp_path / "results", truth)
    assert run_formkit("export", "results", "--format", "odk", "--out", "odk", cwd=tmp_path).returncode == 0

    (submission,) = submissions(tmp_path / "odk").values()
    XForm(xlsform).assert_matches(submission)
    slots = load_spec(tmp_path / "survey.json").slots
    compared = 0
    for path, value in truth.items():
        slot, found = slots[path], list(submission.iter(slots[path].question.name))
        if (
            found
            and value
            and slot.question.value_type in ("phone", "identifier", "options", "integer", "date")
        ):
            assert found[max(0, slot.row - 1)].text.startswith(value), path
            compared += 1
    assert compared > 40
    assert max(slots[path].row for path, value in truth.items() if value not in ("", "no")) > 1


def test_values_take_odks_formats_and_a_wide_repeat_is_put_together_again(tmp_path):
    survey = [
        ("dateTime", "seen", "Seen"), ("acknowledge", "agreed", "Agreed"), ("time", "at", "At"),
        ("integer", "page", "Page"), ("select_one place", "place", "Place"), ("image", "signed", "Signed"),
        ("begin_repeat", "visits", "Visits"), *(("date", f"day{n}", f"Day {n}") for n in range(6)),
        ("end_repeat",),
    ]  # fmt: skip
    book = openpyxl.Workbook()
    book.active.title = "survey"
    for cells in [("type", "name", "label", "appearance"), *survey]:
        book.active.append([*cells, "signature"] if cells[0] == "image" else cells)
    choices = book.create_sheet("choices")
    for cells in [
        ("list_name", "name", "label"),
        ("place", "at home", "Home"),
        ("place", "clinic", "Clinic"),
    ]:
        choices.append(cells)
    book.save(xlsform := tmp_path / "visit.xlsx")
    spec = import_xlsform(xlsform).spec  # the first release split a wide repeat, and such specs are stored
    table = spec["fields"][-1]
    spec["fields"].append(table | {"name": "visits_part2", "columns": [table["columns"].pop()]})
    spec["xlsform"]["instance"][-2]["children"][-1]["table"] = "visits_part2"
    desk = Desk(tmp_path, spec, copies=2)
    slots = desk.form.template.spec.slots
    last = next(path for path, slot in slots.items() if slot.question.name == "day5" and slot.row == 3)
    assert slots[last].table != "visits"
    values = {"seen": "2026-02-11", "seen_time": "08:05", "agreed": "yes", "at": "23:00", "page_2": "7"}
    values |= {"place": "at_home", "signed": "yes", "visits[1].day0": "2026-01-01", last: "2026-01-05"}
    desk.add(values, picture=cv2.imencode(".jpg", np.full((1200, 1200), 255, np.uint8))[1].tobytes())

    folder, _ = desk.export("odk", "odk")
    (submission,) = submissions(folder).values()
    XForm(xlsform).assert_matches(submission)
    texts = [re.sub(r"[+-]\d\d:\d\d$", "", element.text) for element in submission if element.text]
    assert texts == ["2026-02-11T08:05:00.000", "OK", "23:00:00.000", "7", "at home", "signed.jpg"]
    days = [(visit.findtext("day0"), visit.findtext("day5")) for visit in submission.iter("visits")]
    assert days == [("2026-01-01", ""), ("", "2026-01-05")]
    assert [path.name for path in folder.glob("instances/*/*.jpg")] == ["signed.jpg"]

    sheet = desk.add({"visits[1].day0": "2026-02-01", last.replace("[3]", "[1]"): "2026-02-05"})
    assert "2026-02-05" in {row["value"] for row in desk.table("values")}
    desk.purge(sheet=[sheet], row=["visits[1]"])  # a person's row runs through all of the tables
    assert not {"2026-02-01", "2026-02-05"} & {row["value"] for row in desk.table("values")}


def test_signs_and_twelve_hour_times_go_from_paper_to_odk_and_its_form_back_to_paper(tmp_path):
    columns = [
        {"type": "number", "name": "gain", "min": -99, "max": 99, "decimals": 1},
        {"type": "time", "name": "at", "clock": 12},
    ]
    office = Office(
        tmp_path, {"id": "f", "fields": [{"type": "table", "name": "t", "rows": 2, "columns": columns}]}
    )
    values = {"t[1].gain": "-12.5", "t[1].at": "20:30", "t[2].gain": "3.0", "t[2].at": "00:15"}
    office.scan(office.fill(values)[0].pixels, "scan")
    office.read()
    office.assert_read("scan", values, flagged_at_most=1)
    settle(office.out, values)
    assert [row["gain"] for row in office.table("f-t")] == ["-12.5", "3.0"]
    with api.Results(office.out) as results:
        results.export("odk", tmp_path / "odk")
    (submission,) = submissions(tmp_path / "odk").values()
    XForm(tmp_path / "odk/forms/f.xlsx").assert_matches(submission)
    assert (submission.findtext("t/gain"), submission.findtext("t/at")[:5]) == ("-12.5", "20:30")
    (table,) = import_xlsform(tmp_path / "odk/forms/f.xlsx").spec["fields"]
    assert all(own.items() <= back.items() for own, back in zip(columns, table["columns"], strict=True))


def test_calculations_are_filled_as_a_tablet_would_fill_them_or_else_left_empty(tmp_path):
    wanted = {
        "${a} + 2 * ${a}": "21", "${a} + ${blank}": "", "coalesce(${blank}, 0) + ${a}": "7",
        "${a} div 3": "2.3333333333333335", "${a} div 0": "", "0 * -${a}": "0", "sum(${age}) * 10": "500",
        "if(${a} > 5, 'many', 'few')": "many", "${c0} + 1": "22", "${skipped} + 1": "", "${smudged} + 1": "",
        "number(${id})": "42", "${id}": "0042", "${note}": "", "${due} - ${seen}": "28",
        "date(${seen} + 1)": "2026-02-02", "${seen} + 1": "20486", "today() - ${seen}": "2",
    }  # fmt: skip
    beyond = ["random()", "${a} > 5", "${at} - ${at}"]
    survey = [
        *(row("integer", name, name) for name in ("a", "blank", "smudged")),
        *(row("date", name, name) for name in ("seen", "due")),
        row("time", "at", "At"),
        row("text", "id", "Id", paper_boxes=4),
        row("text", "note", "Note"),
        row("calculate", "skipped", calculation="1", relevant="${a} = 1"),
        row("begin_repeat", "people", "People", paper_rows=3),
        row("integer", "age", "Age"),
        row("calculate", "months", calculation="${age} * 12 + ${a}"),
        row("end_repeat"),
        *(row("calculate", f"c{n}", calculation=text) for n, text in enumerate([*wanted, *beyond])),
    ]
    xlsform = save(tmp_path / "f.xlsx", grids({"survey": survey}))
    desk = Desk(tmp_path, import_xlsform(xlsform).spec, copies=1)
    values = {"a": "7", "smudged": "1", "id": "0042", "note": "?", "seen": "2026-02-01", "due": "2026-03-01"}
    sheet = desk.add(
        values | {"today": "2026-02-03", "at": "08:00", "people[1].age": "20", "people[3].age": "30"}
    )
    with Store(desk.out) as store:
        decide(store, sheet, VALUE, "smudged", "", operator="test", note=UNREADABLE)
    folder, exported = desk.export("odk", "odk")
    (submission,) = submissions(folder).values()
    XForm(xlsform).assert_matches(submission)
    assert {text: submission.findtext(f"c{n}") for n, text in enumerate(wanted)} == wanted
    assert [months.text for months in submission.iter("months")] == ["247", "367"]
    assert "These calculations of f are left empty: c18, c19, c20." in exported.notes


def test_the_xlsform_keeps_labels_skip_logic_and_checks(tmp_path):
    people = [
        {"type": "number", "name": "age", "max": 99},
        {"type": "checkbox", "name": "ill", "relevant": "age < 5"},
    ]
    fields = [
        {
            "type": "choice",
            "name": "sex",
            "label": {"ps": "جنس", "en": "=Sex ${x}"},
            "options": ["f", "m"],
            "required": True,
        },
        {"type": "number", "name": "age", "min": 10, "max": 99},
        {"type": "checkbox", "name": "meta", "relevant": "sex == 'f' and 15 <= age < 50"},
        {"type": "date", "name": "due", "relevant": "meta", "constraint": "due > seen + 30"},
        {"type": "date", "name": "seen", "relevant": "count(people.ill) > 0"},
        {"type": "time", "name": "at", "constraint": "at > '08:00'"},
        {"type": "table", "name": "people", "rows": 2, "columns": people},
    ]
    folder, exported = Desk(tmp_path, {"id": "visit", "fields": fields}).export("odk", "odk")
    xform = XForm(folder / "forms/visit.xlsx")

    def rule(name, key):
        return "".join(xform.binds[f"/data/{name}"][key].split()).replace("/data/", "")

    assert {"جنس", "=Sex $ {x}"} <= {value.text for value in xform.root.iter(f"{XFORMS}value")}
    assert (rule("sex", "required"), rule("age", "constraint")) == ("true()", ".>=10and.<=99")
    assert rule("meta_2", "relevant") == "(sex='f'and15<=ageandage<50)"
    assert rule("due", "relevant") == "meta_2='yes'"
    assert rule("due", "constraint") == "seen=''ordue>(seen+30)"
    assert rule("seen", "relevant") == "count(people/ill[.='yes'])>0"
    assert rule("people/ill", "relevant") == "../people_age<5"
    assert 'does not check "constraint" of at' in " ".join(exported.notes)


def test_ids_are_stable_and_a_correction_deprecates_the_last(desk):
    first, second = desk.add(roster(ASHA, BINA)), desk.add(roster(CHAND))
    held = desk.add(roster(DEVI), doubtful=["members[1].phone"])
    archive, exported = desk.export("odk", "a.zip")
    assert (exported.counts["new submissions"], exported.counts["sheets held back: they await review"]) == (
        2,
        1,
    )
    folder, _ = desk.export("odk", "b")
    with zipfile.ZipFile(archive) as zipped:
        name = f"instances/roster_{first}/roster_{first}.xml"
        assert zipped.read(name) == (folder / name).read_bytes()
    original = submissions(folder)
    assert [member.findtext("phone") for member in original[first].iter("members")] == [ASHA, BINA]
    assert re.fullmatch("uuid:[0-9a-f-]{36}", ids(original[first])[0])
    assert ids(original[first])[1] is None

    last = ids(original[first])[0]
    desk.correct(held, "members[1].phone", DEVI)
    desk.correct(second, "members[1].phone", CHAND)  # confirms it, and so changes nothing
    for name, new in (("<Asha> & B", {held}), ("आशा", set())):
        desk.correct(first, "members[1].name", name)
        changed = submissions(desk.export("odk", f"changes {len(name)}", changes=True)[0])
        assert changed.keys() == {first, *new}
        assert changed[first].findtext("members/name") == name
        assert ids(changed[first])[1] == last != ids(changed[first])[0]
        last = ids(changed[first])[0]
    assert ids(submissions(desk.export("odk", "c")[0])[first]) == ids(changed[first])
    assert ids(submissions(desk.export("odk", "d", afresh=True)[0])[first]) == ids(original[first])


def test_a_sheets_id_survives_a_merge_with_another_scan_of_it(desk, tmp_path):
    other, values = Desk(tmp_path / "other", form=desk.form), roster(ASHA, BINA, CHAND)
    theirs, ours = other.add(values, name="theirs.pdf"), desk.add(values, name="ours.pdf")
    (sent,) = submissions(other.export("odk", "odk")[0]).values()
    assert theirs != ours
    for _ in range(2):
        api.merge(other.out, desk.out)
        assert [ids(found) for found in submissions(desk.export("odk", "odk")[0]).values()] == [ids(sent)]
    desk.correct(ours, "mobilizer", DEVI)
    (corrected,) = submissions(desk.export("odk", "odk")[0]).values()
    assert ids(corrected)[1] == ids(sent)[0]


def test_purging_the_laptop_does_not_wipe_the_server_and_voided_sheets_are_named(desk):
    _, voided = desk.add(roster(ASHA)), desk.add(roster(BINA))
    sent = submissions(desk.export("odk", "odk")[0])
    desk.void(voided)
    desk.purge(field=["phone"])
    folder, exported = desk.export("odk", "odk")
    assert submissions(folder) == {}
    assert exported.counts["sheets left out: they were exported, and purged since"] == 1
    assert exported.notes[-1].endswith(f"Delete them on the server: {ids(sent[voided])[0]}.")


def test_what_odk_cannot_hold_is_left_empty_and_counted(desk):
    desk.correct(desk.add(roster(ASHA)), "met", "31/02/2026")
    folder, exported = desk.export("odk", "odk", odk_id="aXy7", odk_version="v2")
    (submission,) = submissions(folder).values()
    assert submission.attrib == {"id": "aXy7", "version": "v2"}
    assert (submission.findtext("met"), submission.findtext("mobilizer")) == ("", MOBILIZER)
    assert exported.counts["values left empty: a person confirmed them, but ODK cannot hold them"] == 1
    assert exported.counts["handwritten fields left empty: no one has typed them"] == 1


def test_under_the_id_that_kobo_gave_it_everything_is_new_again(desk):
    sheet = desk.add(roster(ASHA))
    desk.export("odk", "first")
    (again,) = submissions(desk.export("odk", "a", changes=True, odk_id="aUid")[0]).values()
    assert (again.get("id"), ids(again)[1]) == ("aUid", None)
    assert not submissions(desk.export("odk", "b", changes=True, odk_id="aUid")[0])
    desk.correct(sheet, "members[1].phone", BINA)
    folder, exported = desk.export("odk", "c", changes=True, odk_id="aUid")
    assert ids(submissions(folder)[sheet])[1] == ids(again)[0]
    assert "Kobo's ZIP upload takes no correction" in exported.notes[-1]
