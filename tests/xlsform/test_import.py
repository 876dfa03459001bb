import json

import pytest

from formkit.errors import InputError
from formkit.rules.rulebook import broken_rules
from formkit.xlsform.to_spec import import_xlsform
from tests.support.office import run_formkit
from tests.support.xlsforms import Import, grids, household_survey, save


@pytest.fixture(scope="module")
def households(tmp_path_factory):
    return Import(save(tmp_path_factory.mktemp("xlsform") / "survey.xlsx", grids(household_survey())))


def test_eighty_questions_import_and_build_with_no_edit(tmp_path):
    source = save(tmp_path / "survey.xlsx", grids(household_survey()))
    done = run_formkit("import", source, "--out", tmp_path / "survey.json")
    assert done.returncode == 0, done.stderr
    assert "survey, row 10 (place): a place needs a device's GPS." in done.stdout
    assert len(done.stdout.splitlines()) < 20
    assert "survey, row 21 (goats): 6 digit boxes" in (tmp_path / "survey.notes.txt").read_text("utf-8")
    assert run_formkit("build", tmp_path / "survey.json", "--out", tmp_path).returncode == 0
    template = json.loads((tmp_path / "households.template.json").read_bytes())
    assert template["spec"]["languages"] == ["hi", "en"]
    assert template["spec"]["xlsform"]["version"] == "7"

    (tmp_path / "survey.json").write_text("edited")
    again = run_formkit("import", source, "--out", tmp_path / "survey.json")
    assert (again.returncode, (tmp_path / "survey.json").read_text()) == (2, "edited")


def test_every_row_is_on_paper_or_reported(households):
    rows = [
        row for row in household_survey()["survey"] if not row["type"].startswith(("begin", "end", "note"))
    ]
    assert len([row for row in rows if row["type"] not in ("start", "today", "calculate")]) == 80
    left_off = {row["name"] for row in rows} - set(households.fields)
    assert {name: households.said(name) for name in left_off} == {
        "start": {("left empty", 2)},
        "place": {("left off", 10)},
        "years": {("worked out", 20)},
    }


def test_sizes_come_from_constraints(households):
    fields = households.fields
    assert fields["phone"].items() >= {"length": 10, "pattern": "^[6-9][0-9]{9}$", "sensitive": True}.items()
    assert fields["water_cost"].items() >= {"length": 5, "min": 1, "max": 99999}.items()
    assert fields["water_km"].items() >= {"length": 2, "decimals": 1, "max": 50}.items()
    assert fields["age"].items() >= {"length": 3, "constraint": "age <= 110 or age == 999"}.items()
    assert fields["water_when"]["min"] == "2024-01-01"
    assert fields["members"]["rows"] == 8
    assert fields["trust"]["options"] == ["1", "2", "3", "4", "5"]
    assert fields["village"]["hint"] == {"en": "As on the map", "hi": "नक़्शे के अनुसार"}


@pytest.mark.parametrize(
    ("values", "flagged"),
    [
        ({"consent": "no"}, {"consent"}),
        ({"consent": "yes", "water_used": ""}, {"water_used"}),
        ({"water_used": "no", "water_cost": "5"}, {"water_used", "water_cost"}),
        ({"water_used": "yes", "water_cost": "5", "water_owed": "6"}, {"water_owed", "water_cost"}),
        ({"water_used": "yes", "water_cost": "5", "water_owed": "5"}, set()),
        ({"water_rating": "2", "water_why": "far"}, {"water_rating", "water_why"}),
        (
            {"members[2].sex": "f", "members[2].age": "9", "members[2].pregnant": "yes"},
            {f"members[2].{c}" for c in ("sex", "age", "pregnant")},
        ),
    ],
)
def test_the_rules_work_on_paper(households, values, flagged):
    assert set(broken_rules(households.spec, values)) == flagged


def test_the_instance_is_kept(households):
    kept = households.data["xlsform"]
    nodes = {node["name"]: node for node in kept["instance"]}
    assert (kept["root"], kept["id"], list(nodes)[:2], list(nodes)[-1]) == (
        "data",
        "households",
        ["start", "today"],
        "meta",
    )
    assert nodes["place"] == {"name": "place", "type": "geopoint"}
    assert nodes["next_visit"]["time_field"] == "next_visit_time"
    assert nodes["members"]["table"] == "members"
    assert nodes["members"]["children"][1] == {"name": "age", "type": "integer", "field": "age"}
    assert nodes["meta"]["children"] == [{"name": "instanceID"}]


def test_a_workbook_as_people_keep_it_imports_alike(households, tmp_path):
    untidy = {"Notes": [["To do"], ["translate"]]}
    for title, (header, *rows) in grids(household_survey()).items():
        header = [
            " " + cell.replace("::", " :: ").replace("list_", "List ").replace("label", "LABEL")
            for cell in header
        ]
        header = [cell.upper() for cell in header] if title == "choices" else header
        cells = [
            ["Draft 3"],
            [],
            [None, *(cell[:2].upper() + cell[2:] for cell in header), "children", "Note: why"],
        ]
        for line in rows:
            if title == "survey":
                keyword, _, choices = line[0].partition(" ")
                line[0] = f"{keyword.replace('_', ' ').title()}  {choices.upper()}"
            cells += [[None, *(f" {c}\xa0" if isinstance(c, str) else c for c in line), "x", "y"], ["  "]]
        untidy[f"{title.title()} "] = cells[:9] + [[]] * 80 + cells[9:]
    data, remarks = import_xlsform(save(tmp_path / "survey.xlsx", untidy))
    assert data == households.data
    assert [(r.name, r.message) for r in remarks] == [(r.name, r.message) for r in households.remarks]
    assert next(r.row for r in remarks if r.name == "place") == 100


def test_what_paper_cannot_check_is_reported_and_flags_nothing(imported):
    form = imported(
        ("calculate", "lot", {"calculation": "once(random())", "label": ""}),
        ("text", "why", {"relevant": "${lot} < 0.1", "required": "yes"}),
        ("text", "mail", {"constraint": "regex(., '.+@.+')"}),
        ("select_one_from_file places.csv", "place"),
        ("geopoint", "order"),
        ("text", "old", {"disabled": "yes"}),
        ("integer", "change", {"constraint": ". >= -10 and . <= 10", "default": "0"}),
    )
    assert form.skips["why"] == "Only if “a random number from 0 to 1” < 0.1"
    assert broken_rules(form.spec, {"why": ""}) == broken_rules(form.spec, {"why": "?", "mail": "no"}) == {}
    kinds = ["left empty", "not checked", "not checked", "changed", "left off", "left off", "changed"]
    for row, name in enumerate(["lot", "why", "mail", "place", "order", "old", "change"], 2):
        assert form.said(name) == {(kinds[row - 2], row)}
    assert form.fields["place"]["type"] == "text"


@pytest.mark.parametrize(
    ("xpath", "rule"),
    [
        ("${first-visit}!='no'", "${first-visit} != 'no'"),
        (
            "not(selected(${first-visit}, 'yes'))or(${n} mod 2=0)",
            "${first-visit} != 'yes' or n % 2 == 0",
        ),
        ("${n}", "filled(n)"),
        ("string-length(${page}) > 0", "filled(page_2)"),
        ("coalesce(${n}, 0) + 01 > ${n} div 2", "coalesce(n, 0) + 1 > n / 2"),
        ("if(${n} > 1, ${n} < 5, true())", "n < 5 if n > 1 else True"),
        ("${twice} > 4", "twice > 4"),
        ("../n > 1 and /data/n < 5", "n > 1 and n < 5"),
        ("${n} > 12*1.5 or ${first-visit} = 'maybe'", "n > 18"),
        ("${twice} != 'NaN' and string-length(${twice}) > 0", "filled(twice)"),
        ("starts-with(${page}, 'A') and ${page} > 3", "starts_with(page_2, 'A') and number(page_2) > 3"),
        ("${first-visit} = ‘yes’", "${first-visit} == 'yes'"),
    ],
)
def test_expressions_become_rules(imported, xpath, rule):
    form = imported(
        ("select_one yn", "first-visit"),
        ("integer", "n"),
        ("text", "page"),
        ("calculate", "twice", {"calculation": "(${n} + 1) * 2"}),
        ("text", "last", {"relevant": xpath}),
    )
    assert form.fields["last"]["relevant"] == rule


def test_a_wide_repeat_stays_one_table_and_an_inner_one_is_reported(imported):
    form = imported(
        ("begin repeat", "kids", {"paper_rows": 4}),
        *(("date", f"dose{number}", {"constraint": ". >= ${dose0}"}) for number in range(7)),
        ("begin repeat", "illnesses"),
        ("text", "illness"),
        ("end repeat", ""),
        ("end repeat", ""),
    )
    assert "kids[4].dose6" in broken_rules(
        form.spec, {"kids[4].dose0": "2025-02-01", "kids[4].dose6": "2025-01-01"}
    )
    assert (form.said("illnesses"), form.said("illness")) == ({("left off", 10)}, {("left off", 11)})


def test_grids_other_and_markup(imported):
    form = imported(
        ("begin_group", "has", {"appearance": "table-list", "label": "## Do you <b>own</b> a… 🐐"}),
        ("select_one yn", "radio"),
        ("select_one yn", "goat"),
        ("end_group", ""),
        (
            "select_one yn or_other",
            "sold",
            {"relevant": "${goat} = 'yes'", "label": "Sold the ${goat}, _all_ of a_b_c?"},
        ),
    )
    assert form.data["fields"][0]["label"] == "Do you own a…"
    assert any("no font prints 🐐" in remark.message and remark.row == 2 for remark in form.remarks)
    assert form.fields["sold"]["label"] == "Sold the [goat], all of a_b_c?"
    assert form.fields["sold"]["relevant"] == "goat == 'yes'"
    assert form.fields["sold_other"]["relevant"] == "sold == 'other'"


def test_the_tightest_limits_count_and_lost_headings_are_reported(imported):
    form = imported(
        ("integer", "age", {"constraint": ". < 50 and . < 100 and . > 9 and . > 0"}),
        ("begin_group", "photos"),
        ("image", "front"),
        ("end_group", ""),
        ("select_one yn", "head", {"appearance": "label"}),
    )
    assert (form.fields["age"]["min"], form.fields["age"]["max"]) == (10, 49)
    assert (form.said("photos"), form.said("head")) == ({("left off", 3)}, {("left off", 6)})


def test_negative_numbers_get_a_sign_and_times_may_have_twelve_hours(imported):
    fields = imported(
        ("integer", "change", {"constraint": ". >= -100 and . <= 10"}),
        ("integer", "age", {"constraint": "(. >= 0 and . <= 9) or . = -99"}),
        ("range", "cold", {"parameters": "start=-20 end=40"}),
        ("dateTime", "seen", {"paper_clock": 12}),
    ).fields
    assert fields["change"].items() >= {"length": 3, "min": -100, "max": 10}.items()
    assert fields["age"].items() >= {"length": 2, "min": -99}.items()
    assert (fields["cold"]["min"], fields["seen_time"]["clock"]) == (-20, 12)


def test_two_languages_are_printed_and_the_others_kept(tmp_path):
    labels = {"Amharic": "ስምዎ", "English": "Name", "Pashto": "ستاسو نوم", "دری (fa)": "نام شما"}
    survey = [{"type": "text", "name": "name", **{f"label::{name}": text for name, text in labels.items()}}]
    form = Import(
        save(tmp_path / "form.xlsx", grids({"survey": survey, "settings": [{"default_language": "pashto"}]}))
    )
    assert (form.data["languages"], form.spec.style.rtl) == (["ps", "en"], True)
    assert form.fields["name"]["label"] == dict(zip(["am", "en", "ps", "fa"], labels.values(), strict=True))
    assert [remark.kind for remark in form.remarks] == ["assumed", "choice", "left off"]
    assert '"pashto latin"' in form.remarks[0].message
    assert import_xlsform(tmp_path / "form.xlsx", ["fa"]).spec["languages"] == ["fa"]
    assert import_xlsform(tmp_path / "form.xlsx", ["english", "Pashto"]).spec["languages"] == ["en", "ps"]
    with pytest.raises(InputError, match="Use one of: ps, en"):
        import_xlsform(tmp_path / "form.xlsx", ["pashot"])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"a": [["x"]], "b": [["y"]]}, 'no sheet "survey"'),
        ({"survey": [["name", "age"], ["Rani", 3]]}, 'no column "type"'),
        ({"survey": [["type", "name", "Name "], ["text", "a", "b"]]}, 'two columns "name"'),
        ({"survey": [["type", "name", "label"], [], ["select_one lost", "a", "A"]]}, "choices"),
        ({"survey": [["type", "name", "label"], [], ["text", "a b", "A"]]}, "row : 3"),
        (
            {"survey": [["type", "name", "label"], [], ["texts", "a", "A"]]},
            "survey, row 3: Unknown question type",
        ),
        ({"survey": [["type", "name", "label"]]}, "has no questions"),
        ({"survey": [["type", "name", "label"], ["geopoint", "a", "A"]]}, "no question that can go on paper"),
    ],
)
def test_a_wrong_workbook_is_refused_with_its_cause(tmp_path, cells, cause):
    with pytest.raises(InputError, match=cause):
        import_xlsform(save(tmp_path / "form.xlsx", cells))
