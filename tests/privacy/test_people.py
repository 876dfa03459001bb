"""All that is a person's goes with them, and nothing that is someone else's."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from formkit.api import InputError, build, parse_spec
from reader import api
from tests.privacy.traces import traces
from tests.support.desk import ASHA, BINA, CHAND, ROSTER, Desk, roster
from tests.support.office import Office, read_csv, run_formkit

CHILDREN = [{"type": "text", "name": "name"}, {"type": "number", "name": "age", "max": 17}]
CHILD = {"children[1].name": "?", "children[1].age": "4"}


def survey(*others, **about):
    fields = [
        {"type": "phone", "name": "phone", "region": "IN"},
        {"type": "number", "name": "people", "max": 30},
        {"type": "table", "name": "children", "rows": 2, "columns": CHILDREN, **about},
    ]
    return {"id": "survey", "fields": [*fields, *others]}


@pytest.mark.parametrize(
    "written",
    [
        f"+91\u00a0{ASHA[:5]}\u00a0{ASHA[5:]}",
        f"\u202a+91\u202f{ASHA[:5]}\u2011{ASHA[5:]}\u202c",
        f"({ASHA[:3]})\u200e \u2013 \u200e{ASHA[3:]}",
        f"%2B91%20{ASHA[:5]}%20{ASHA[5:]}",
        "९४३१० ५७२०८",
    ],
)
def test_a_number_leaves_a_files_name_however_a_chat_app_wrote_it(desk, written):
    desk.add(roster(BINA), name=f"Chat with {written}/IMG-0001.jpg")
    desk.publish()
    assert traces(desk.out, written) == [written]
    desk.purge(person=[ASHA])
    assert traces(desk.out, written) == []
    assert re.fullmatch(r"Chat with (%2B|\D*)\(purged\)\D*/IMG-0001.jpg", desk.table("pages")[0]["file"])


def test_a_respondents_children_go_with_her_also_on_a_later_sheet(tmp_path):
    desk = Desk(tmp_path, survey(rows_of="respondent"))
    desk.correct(desk.add({"phone": ASHA, **CHILD}), "children[1].name", "Munni")
    other = desk.add({"phone": BINA, **CHILD})
    desk.purge(person=[ASHA])
    desk.add({"phone": ASHA, **CHILD})
    assert [row["sheet"] for row in desk.table("survey-children")] == [other]
    assert traces(desk.out, "Munni", ASHA) == []


def test_only_her_own_tables_go_with_her(tmp_path):
    neighbours = {"type": "table", "name": "guests", "rows": 1, "columns": CHILDREN, "rows_of": "others"}
    desk = Desk(tmp_path, survey(neighbours, rows_of="respondent"))
    desk.add({"phone": ASHA, "people": "5", "guests[1].age": "9", **CHILD})
    assert desk.purge(person=[ASHA]).counts["rows"] == 1
    assert (desk.table("survey-children"), len(desk.table("survey-guests"))) == ([], 1)
    assert [(row["phone"], row["people"]) for row in desk.table("survey")] == [("", "5")]


@pytest.mark.parametrize(("choice", "rows"), [("purge", 0), ("keep", 2)])
def test_where_the_spec_does_not_say_a_script_must_choose_and_the_choice_lasts(tmp_path, choice, rows):
    desk = Desk(tmp_path, survey())
    desk.add({"phone": ASHA, **CHILD})
    with pytest.raises(InputError, match="--table-rows purge"):
        desk.purge(person=[ASHA])
    assert traces(desk.out, ASHA) == [ASHA]
    desk.purge(person=[ASHA], table_rows=choice)
    elsewhere = Desk(tmp_path / "elsewhere", form=desk.form)
    elsewhere.add({"phone": ASHA, "people": "7", **CHILD}, copy=5)
    api.merge(desk.out, elsewhere.out)
    assert (len(elsewhere.table("survey-children")), traces(elsewhere.out, ASHA)) == (rows, [])


def test_at_a_terminal_the_command_asks(tmp_path):
    pty = pytest.importorskip("pty")
    desk = Desk(tmp_path, survey())
    desk.add({"phone": ASHA, **CHILD})
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(b"\ny\ny\n")  # Enter alone decides nothing
        done = run_formkit("purge", desk.out, "--person", ASHA, stdin=stdin)
    assert ("Are its rows theirs" in done.stdout, desk.table("survey-children")) == (True, [])


LISTED = {
    **ROSTER,
    "lists": {"known": [ASHA, BINA]},
    "fields": [*ROSTER["fields"], {"type": "phone", "name": "kin", "region": "IN", "list": "known"}],
}
PRINTED = {
    "members[1].name": "Asha",
    "members[1].phone": ASHA,
    "members[2].name": "Bina",
    "members[2].phone": BINA,
}


def test_a_person_goes_from_all_that_the_designer_keeps_of_a_form(tmp_path):
    project = tmp_path / "roster-files"
    form = build(parse_spec(LISTED), project / "printed", values=[{"block": "Gaya"}, PRINTED], run="named")
    office = Office(tmp_path, form=form)
    office.scan(office.fill({}, copy=1)[0].pixels, "printed-before")
    build(parse_spec(LISTED), project / "printed", copies=2)
    desk = Desk(project, form=form)
    desk.add(roster(ASHA, CHAND))
    desk.publish()
    aside = shutil.copytree(desk.out, project / "results-until-2026-03-01-120000")

    done = run_formkit("purge", desk.out, "--person", ASHA, "--yes")
    assert "rows, in results-until-2026-03-01" in done.stdout, done.stderr
    assert traces(project, ASHA, "Asha", BINA, "Bina") == [BINA, "Bina"]
    assert [row["phone"] for row in read_csv(aside / "roster-members.csv")] == [CHAND]
    # The sheet was in the field meanwhile, and the others on it are still read.
    api.read(office.scans, project / "printed", desk.out, jobs=1)
    last = desk.table("roster-members")[-1]
    assert (last["name"], last["phone"], last["needs_review"]) == ("Bina", BINA, "")

    notes = " ".join(desk.purge(field=["phone"]).notes)
    assert f'formkit purge "{aside}"' in notes
    assert f'formkit purge "{project / "printed"}"' in notes


def test_a_folder_of_forms_of_the_first_release_can_be_purged(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored/format-1-in-full.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith("forms/")])
    for name in tmp_path.glob("forms/screening*"):
        name.unlink()  # it needs a plug-in
    forms, meena = tmp_path / "forms", "9431088532"
    refused = run_formkit("purge", forms, "--person", meena, stdin=subprocess.DEVNULL)
    assert (refused.returncode, traces(forms, meena)) == (2, [meena])
    run_formkit("purge", forms, "--person", meena, "--yes")
    assert traces(forms, meena, "Meena", "Rekha", "Tikari") == ["Rekha", "Tikari"]
    run_formkit("purge", forms, "--field", "name", "--yes")
    assert traces(forms, "Rekha", "सुनीता", ASHA) == [ASHA]
