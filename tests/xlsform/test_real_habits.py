"""What XLSForms that are in use hold, each in a small form of our own."""

from random import Random

import pytest

from formkit.errors import InputError
from formkit.rules.expressions import Calculation
from formkit.rules.rulebook import broken_rules
from formkit.rules.samples import keeping_rules
from formkit.rules.terms import Names
from formkit.xlsform.to_spec import import_xlsform, offers_of
from reader.sheets.instance_nodes import nodes_in
from tests.support.xlsforms import Import, grids, save


def listed(name, *values, **columns):
    return [{"list_name": name, "name": value, "label": value.title(), **columns} for value in values]


def exported(form, values):
    """What the calculations outside the repeats come to."""
    values, names = dict.fromkeys(form.spec.slots, "") | values, Names.of(form.spec)
    nodes = (node for table, node in nodes_in(form.data["xlsform"]["instance"]) if not table)
    return {
        node["name"]: node["calculation"] and Calculation(node["calculation"], names).text_on(values, 0)
        for node in nodes
        if "calculation" in node
    }


def flag(name, label, by_days, group):
    text = f"if(string-length(${{days}}) = 0, if(${{group}} = '{group}', '1', '0'), if({by_days}, '1', '0'))"
    return "calculate", name, {"calculation": text, "label": label}


DEATHS = [
    ("date", "born"),
    ("date", "died", {"constraint": ". >= ${born} and . <= today()"}),
    ("calculate", "days", {"calculation": "${died} - ${born}"}),
    ("select_one ages", "group", {"relevant": "${days} = 'NaN'"}),
    flag("isBaby", "It was a newborn", "${days} <= 27", "baby"),
    flag("isAdult", "It was an adult", "${days} >= 12*365.25", "adult"),
    ("select_one status", "status", {"relevant": "selected(${isAdult}, '1')"}),
    ("integer", "years_alone", {"relevant": "${status} = 'widowed'"}),
    *(("select_one yn", f"cried{n}", {"relevant": "${isBaby} = '1'", "required": "yes"}) for n in range(10)),
]
DEATH_LISTS = listed("ages", "baby", "adult") + listed("status", "married", "widowed")
NEWBORN = {"born": "2025-01-01", "died": "2025-01-09", "group": ""}


@pytest.mark.parametrize("age", [NEWBORN, {"born": "", "died": "", "group": "baby"}])
def test_a_widowed_newborn_is_flagged(imported, age):
    form = imported(*DEATHS, choices=DEATH_LISTS)
    assert "status" in broken_rules(form.spec, age | {"status": "widowed"})
    assert broken_rules(form.spec, age | {"status": ""}) == {}
    assert exported(form, age).items() >= {"isBaby": "1", "isAdult": "0"}.items()
    assert form.skips["status"] == "Only if it was an adult"
    assert not [remark for remark in form.remarks if remark.kind == "not checked"]


def test_paper_asks_for_the_day_that_a_tablet_knows(imported):
    form = imported(*DEATHS, choices=DEATH_LISTS)
    assert next(iter(form.spec.slots)) == "today"
    assert set(broken_rules(form.spec, NEWBORN | {"today": "2025-01-08"})) == {"today", "born", "died"}
    own = imported(("today", "day"), ("date", "visit", {"default": "today()"}), ("date", "born"))
    assert (list(own.spec.slots), exported(own, {"visit": "2025-03-01"})) == (
        ["visit", "born"],
        {"day": "2025-03-01"},
    )


@pytest.mark.parametrize("wish", ["isBaby=1", "newborn"])
def test_a_branch_leaves_out_what_it_rules_out_and_flags_a_stranger(imported, tmp_path, wish):
    form = imported(*DEATHS, choices=DEATH_LISTS, only=[wish])
    assert offers_of(tmp_path / "form.xlsx").branches == [("isBaby=1", "It was a newborn")]
    assert (form.said("status"), form.said("years_alone")) == ({("other branch", 8)}, {("other branch", 9)})
    assert "relevant" not in form.fields["cried0"]
    assert (form.spec.id, form.data["xlsform"]["id"]) == ("form-isBaby-1", "form")
    assert broken_rules(form.spec, NEWBORN) == {}
    assert "born" in broken_rules(form.spec, NEWBORN | {"born": "1980-01-01"})


@pytest.mark.parametrize(
    ("wish", "fix"), [("isbaby=1", '"isBaby"'), ("group=child", "baby, adult"), ("old", "isBaby=1")]
)
def test_a_branch_that_the_form_lacks_is_refused(imported, wish, fix):
    with pytest.raises(InputError, match=fix):
        imported(*DEATHS, choices=DEATH_LISTS, only=[wish])


def test_calculations_come_to_what_a_tablet_s_would(imported):
    wanted = {
        "int((today() - ${born}) div 365.25)": "24",
        "format-date(${born}, '%d/%m/%Y')": "29/02/2000",
        "date(decimal-date-time(${born}) + 280)": "2000-12-05",
        "if(${n} > 1, ${born}, '')": "2000-02-29",
        "concat(${place}, '-', round(${n} div 3, 1))": "old town-2.3",
        "jr:choice-name(${place}, '${place}')": "Old Town",
        "instance('places')/root/item[name = ${place}]/zone": "east",
        "count(${kids}) + count(${kids}[age < 5]) * 10": "12",
        "sum(${age}[. > 4]) + max(${age}) + sum(${months})": "162",
        "indexed-repeat(${months}, ${kids}, 2)": "108",
        "join(' ', ${index})": "1 2",
        "if(${n} > 1, ${n}, 'none')": "7",
        "if(selected(${liked}, 'yes'), 1, 0) + count-selected(${liked})": "3",
        "${n} + ${inner}": "",
        "if(${spare} = ${spare}, 'same', 'other')": "same",
        "pulldata('people', 'age', 'id', ${n})": "",
        "decimal-date-time(now())": "",
    }
    form = imported(
        ("date", "born"),
        ("integer", "n"),
        ("text", "spare"),
        ("select_one places", "place"),
        ("select_multiple yn", "liked"),
        ("begin_group", "skipped", {"relevant": "${n} < 0"}),
        ("calculate", "inner", {"calculation": "1"}),
        ("end_group", ""),
        ("begin_repeat", "kids", {"repeat_count": "${n} - 5"}),
        ("integer", "age"),
        ("calculate", "months", {"calculation": "${age} * 12"}),
        ("calculate", "index", {"calculation": "position(..)"}),
        ("end_repeat", ""),
        *(("calculate", f"c{n}", {"calculation": text}) for n, text in enumerate(wanted)),
        choices=listed("places", "old town", "port", zone="east"),
    )
    values = {"today": "2025-02-01", "born": "2000-02-29", "n": "7", "place": "old_town", "liked": "yes no"}
    values |= {"kids[1].age": "3", "kids[2].age": "9"}
    results = exported(form, values)
    assert {text: results[f"c{n}"] for n, text in enumerate(wanted)} == wanted
    blank = dict.fromkeys(form.spec.slots, "")
    assert broken_rules(form.spec, blank | values) == {}
    assert set(broken_rules(form.spec, blank | values | {"kids[2].age": ""})) == {"n", "kids[1].age"}


def test_a_cascade_is_a_written_code_even_where_names_repeat(imported):
    provinces = [f"p{n}" for n in range(30)]
    districts = [
        row | {"label": f"{p} {row['name']}"} for p in provinces for row in listed("d", *"123456789", prov=p)
    ]
    form = imported(
        ("select_one p", "province"),
        ("select_one d", "district", {"choice_filter": "prov = ${province}", "required": "yes"}),
        ("text", "why", {"relevant": "${district} = '2'"}),
        ("calculate", "code", {"calculation": "concat(${province}, '/', ${district})"}),
        choices=listed("p", *provinces) + districts,
    )
    assert len(form.fields["district"]["options"]) == 270
    assert {cell.kind for page in form.pages for cell in page.cells if cell.field == "district"} == {"digit"}
    assert broken_rules(form.spec, values := {"province": "p1", "district": "2_2", "why": "?"}) == {}
    assert set(broken_rules(form.spec, values | {"province": "p0"})) == {"province", "district"}
    assert exported(form, values) == {"code": "p1/2"}
    for seed in range(3):
        sampled = {path: slot.question.sample(Random(seed)) for path, slot in form.spec.slots.items()}
        assert broken_rules(form.spec, keeping_rules(form.spec, sampled, Random(seed), {})) == {}


def test_a_choice_that_a_tablet_would_not_have_offered_is_flagged(imported):
    form = imported(
        ("select_multiple aid", "got"),
        ("select_multiple aid", "sold", {"choice_filter": "selected(${got}, name)"}),
        choices=listed("aid", "tent", "stove", "quilt"),
    )
    assert broken_rules(form.spec, {"got": "tent stove", "sold": "stove"}) == {}
    assert set(broken_rules(form.spec, {"got": "tent stove", "sold": "stove quilt"})) == {"got", "sold"}


def test_what_waits_for_a_place_or_a_photo_is_asked_anyway(imported):
    form = imported(
        ("geopoint", "gps"),
        ("begin_group", "all", {"relevant": "${gps} != ''"}),
        ("integer", "n"),
        ("calculate", "twice", {"calculation": "${n} * 2"}),
        ("text", "landmark", {"relevant": "string-length(${gps}) = 0 and ${n} > 1"}),
        ("end_group", ""),
    )
    assert (form.fields["landmark"]["relevant"], exported(form, {"n": "4"})) == ("n > 1", {"twice": "8"})


def test_a_ranking_is_asked_place_by_place(imported):
    form = imported(("rank needs", "needs"), choices=listed("needs", "food", "water", "cash"))
    values = {"needs_1": "cash", "needs_2": "food", "needs_3": "water"}
    assert (broken_rules(form.spec, values), exported(form, values)) == ({}, {"needs": "cash food water"})
    assert "needs_3" in broken_rules(form.spec, values | {"needs_3": "cash"})


def test_limits_that_leave_no_answer_do_not_stop_the_printing(imported):
    form = imported(("integer", "n", {"constraint": ". > 10 and . < 5"}), ("text", "t", {"paper_lines": 99}))
    assert (list(broken_rules(form.spec, {"n": "7"})), form.said("t")) == (["n"], {("assumed", 3)})


def test_choices_in_a_file_beside_the_form_are_printed(imported, tmp_path):
    (tmp_path / "wards.csv").write_text("code;title\nw1;Purani Basti\nw2;Naya Tola\n")
    form = imported(("select_one_from_file wards.csv", "ward", {"parameters": "value=code label=title"}))
    assert form.fields["ward"]["options"][1] == {"value": "w2", "label": "Naya Tola"}


def test_the_habits_of_other_tools_are_understood(imported):
    form = imported(
        ("begin group", "inputs", {"label": "NO_LABEL", "relevant": "./source = 'user'"}),
        ("hidden", "source", {"default": "user", "instance::tag": "hidden"}),
        ("tel", "phone"),
        ("string", "_id", {"appearance": "hidden"}),
        ("end group", ""),
        ("begin_score", "grid", {"kobo--score-choices": "yn"}),
        ("score__row", "clean"),
        ("end_score", ""),
        ("text audit", "trail"),
        ("date", "year", {"appearance": "year", "relevant": "../grid/clean != 'no'"}),
        ("text", "card", {"constraint": "regex(., '^[A-Z]{2}\\d{4}$')"}),
        ("begin group", "data", {"label": "NO_LABEL"}),
        ("begin group", "meta", {"label": "NO_LABEL"}),
        ("calculate", "__phone", {"calculation": "../../../inputs/phone"}),
        ("end group", ""),
        ("end group", ""),
    )
    assert "NO_LABEL" not in str(form.data)
    types = {path: slot.question.type_name for path, slot in form.spec.slots.items()}
    assert types == {"phone": "digits", "clean": "choice", "year": "date", "card": "letters"}
    assert (form.fields["year"]["precision"], form.skips["clean"]) == ("year", "If No, go to 4")
    assert [node["name"] for node in form.data["xlsform"]["instance"][-2]["children"]] == ["meta"]
    assert exported(form, {"phone": "0700"}) == {"__phone": "0700"}


def test_labels_keep_their_own_numbers(imported):
    form = imported(
        ("select_one yn", "ill", {"label": "B1. Ill?"}),
        ("select_one yn", "seen", {"label": "B1a) Seen?", "relevant": "${ill} != 'no'"}),
        ("integer", "days", {"label": "B2: 7 days or more?"}),
    )
    assert (form.fields["days"]["label"], form.skips["ill"]) == ("7 days or more?", "If No, go to B2")


def test_a_language_of_the_choices_alone_is_not_printed_nor_a_second_one_on_a_long_form(tmp_path):
    choices = [{"list_name": "yn", "name": "y", "label::English": "Yes", "label::Français": "Oui"}]
    survey = [{"type": "select_one yn", "name": f"q{n}", "label::English": "Why? " * 30} for n in range(40)]
    short = Import(save(tmp_path / "a.xlsx", grids({"survey": survey[:2], "choices": choices})))
    both = [row | {"label::Français": "Pourquoi ?"} for row in survey]
    long, _ = import_xlsform(save(tmp_path / "b.xlsx", grids({"survey": both, "choices": choices})))
    assert short.data["languages"] == long["languages"] == ["en"]
    assert long["fields"][0]["label"]["fr"] == "Pourquoi ?"
