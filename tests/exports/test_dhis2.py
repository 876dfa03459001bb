import json

import openpyxl
import pytest

from formkit.errors import InputError
from reader.exports.dhis2.values import AWAITING, PURGED, UNMAPPED
from tests.support.clinic import CLINIC, METADATA, TYPED_IN, mapped, session
from tests.support.desk import Desk
from tests.support.office import read_csv


@pytest.fixture
def clinic(tmp_path):
    desk = Desk(tmp_path, CLINIC)
    desk.first = desk.add(session(("f", 9, 110, 5), ("f", 30, 140, 1), ("m", 3, 120)))
    desk.second = desk.add(session(("m", 9, 100, 2), centre="Atri", visit="2026-03-02"))
    return desk


def values(desk, mapping, **options):
    path, told = desk.export("dhis2", "out.json", mapping=mapping, **options)
    keys = ("orgUnit", "dataElement", "categoryOptionCombo")
    return {
        " ".join([v["period"], *(v[key].rstrip("0") for key in keys if key in v)]): v.get("value", "deleted")
        for v in json.loads(path.read_text())["dataValues"]
    }, told


def test_a_draft_fills_in_what_has_the_same_name_and_names_the_rest(clinic, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(METADATA))
    path, told = clinic.export("dhis2-mapping", "mapping.csv", metadata=[tmp_path / "m.json"])
    rows = {row["value"] or row["name"] or row["kind"]: row for row in read_csv(path)}
    assert {name: row["dhis2"] for name, row in rows.items() if row["dhis2"]} == {
        "data set": "Nutrition", "calendar": "gregorian", "Gaya": "Gaya", "sessions": "Sessions",
        "screened": "Screened", "sam": "SAM cases", "f": "Female", "m": "Male",
    }  # fmt: skip
    assert rows["Atri"]["perhaps"].startswith("Atri PHC")
    assert "place centre Atri; indicator sachets; indicator sam_rate; split age under 6" in told.notes[-1]
    found, told = values(clinic, path)
    assert list(found) == [
        "202602 Gaya SAMcases OnlyFemale",
        "202602 Gaya SAMcases OnlyMale",
        "202602 Gaya Sessions",
    ]
    assert all(name in told.notes[0] for name in ("the place Atri", "age = under 6", "the indicator sachets"))


def test_figures_become_data_values_as_json_and_csv(clinic):
    mapping = mapped(clinic)
    assert values(clinic, mapping, period="2026-02")[0] == {
        "202602 Gaya SAMcases OnlyFemale": "1",
        "202602 Gaya SAMcases OnlyMale": "0",
        "202602 Gaya SAMshare": "33.33",
        "202602 Gaya Sachetsgive": "6",
        "202602 Gaya Screened FemaleOlder": "1",
        "202602 Gaya Screened FemaleToddl": "1",
        "202602 Gaya Screened MaleInfant": "1",
        "202602 Gaya Sessions": "1",
    }
    path, _ = clinic.export("dhis2", "out.csv", mapping=mapping, only=["centre=Atri"])
    header, first, *others = path.read_text().splitlines()
    assert header.startswith("dataelement,period,orgunit,categoryoptioncombo,attributeoptioncombo,value,")
    assert (first, len(others)) == ("SAMcases000,202603,AtriPHC0000,OnlyMale000,,1,,,,,", 4)


def test_drafting_again_keeps_what_was_typed_and_adds_what_is_new(clinic):
    mapping = mapped(clinic)
    before = values(clinic, mapping)[0]
    clinic.add(session(("", 9, 100), visit="2026-04-01"), doubtful=())
    clinic.add(session(("f", 9, 100), visit="2026-04-01"))
    found, told = values(clinic, mapping)
    assert "202604 Gaya SAMcases OnlyFemale" not in found, "a part of a figure must not pass for the whole"
    assert told.counts[UNMAPPED] == 2
    assert "sex = (blank)" in told.notes[0]
    found, told = values(clinic, mapped(clinic, {"(blank)": "none"}))
    assert before.items() < found.items()
    assert (found["202604 Gaya SAMcases OnlyFemale"], told.notes) == ("1", [])


def test_a_figure_that_falls_to_zero_or_vanishes_is_corrected(clinic):
    values(clinic, mapping := mapped(clinic))
    clinic.correct(clinic.first, "children[1].muac", "130")
    clinic.void(clinic.second)
    for _ in range(2):  # the file before may never have been uploaded
        found = values(clinic, mapping)[0]
        assert found["202602 Gaya SAMcases OnlyFemale"] == found["202603 AtriPHC Sessions"] == "0"
        assert found["202603 AtriPHC SAMshare"] == found["202603 AtriPHC Screened MaleToddler"] == "deleted"


def test_clearing_the_laptop_wipes_nothing_in_dhis2(clinic):
    values(clinic, mapping := mapped(clinic))
    clinic.purge(sheet=[clinic.second])
    clinic.purge(field=["sachets"])
    found, told = values(clinic, mapping)
    assert not [key for key in found if "Atri" in key or "Sachets" in key]
    assert told.counts[PURGED] == 5


@pytest.mark.parametrize(("field", "sessions"), [("children", None), ("name", "2")])
def test_only_a_purge_that_takes_rows_away_stops_later_corrections(clinic, field, sessions):
    values(clinic, mapping := mapped(clinic))
    clinic.purge(field=[field])
    clinic.add(session(("f", 9, 100)))
    assert values(clinic, mapping)[0].get("202602 Gaya Sessions") == sessions


def test_a_figure_waits_for_its_review_unless_its_settled_part_is_asked_for(clinic):
    clinic.add(session(("f", 9, 100), ("f", 9, 100)), doubtful=["children[1].muac"])
    found, told = values(clinic, mapping := mapped(clinic))
    assert not [key for key in found if "Gaya SAM" in key]
    assert (found["202602 Gaya Sessions"], told.counts[AWAITING]) == ("2", 3)
    assert values(clinic, mapping, provisional=True)[0]["202602 Gaya SAMcases OnlyFemale"] == "2"


def test_splits_are_added_up_or_given_as_the_data_element_needs(clinic):
    typed = {
        "sam": "Sachets given",
        "sachets": "none",
        "sessions": "SAM cases + Male",
        "6 to under 24": "Older",
    }
    found = values(clinic, mapped(clinic, TYPED_IN | typed))[0]
    assert found["202602 Gaya Sachetsgive"] == found["202602 Gaya SAMcases OnlyMale"] == "1"
    assert found["202602 Gaya Screened FemaleOlder"] == "2"


@pytest.mark.parametrize(
    ("typed", "options", "message"),
    [
        ({"sam": "SAM case"}, {}, r'row \d+: the metadata have no "SAM case".*Did you mean "SAM cases"'),
        ({"Atri": "Patna"}, {}, 'no "Patna" for this data set'),
        ({}, {"batch": "last"}, "a whole period and place"),
    ],
)
def test_mistakes_are_named(clinic, typed, options, message):
    with pytest.raises(InputError, match=message):
        values(clinic, mapped(clinic, typed), **options)


def test_without_a_mapping_or_metadata_the_way_to_them_is_shown(clinic, tmp_path):
    with pytest.raises(InputError, match="--format dhis2-mapping"):
        values(clinic, None)
    (tmp_path / "list.json").write_text("[1]")
    with pytest.raises(InputError, match="Metadata dependency export"):
        clinic.export("dhis2-mapping", "m.csv", metadata=[tmp_path / "list.json"])


def test_a_form_is_known_in_any_case_and_a_misspelt_one_is_named(clinic):
    book = openpyxl.load_workbook(mapping := mapped(clinic))
    before = values(clinic, mapping)[0]
    book.active["A4"] = "CLINIC "
    book.save(mapping)
    assert values(clinic, mapping)[0] == before
    book.active["A8"] = "clnic"
    book.save(mapping)
    with pytest.raises(InputError, match=r'row 8: the form "clnic".*Did you mean "clinic"'):
        values(clinic, mapping)
