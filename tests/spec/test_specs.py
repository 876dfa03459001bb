"""A spec as people write and save it, and what they are told when it is wrong."""

import json
import os

import pytest

from formkit.api import (
    InputError,
    SpecError,
    check,
    example_names,
    lay_out,
    load_spec,
    parse_spec,
    start_from,
)
from tests.support.office import ROOT, run_formkit

BOX = {"type": "checkbox", "name": "ok"}


def problems(*fields, **form):
    with pytest.raises(SpecError) as caught:
        lay_out(parse_spec({"id": "f", "fields": list(fields), **form}))
    return [str(problem) for problem in caught.value.problems]


def test_mistakes_of_every_kind_are_reported_at_once():
    found = problems(
        {"type": "digit", "name": "a"},
        {
            "type": "table",
            "name": "t",
            "rows": 2,
            "columns": [BOX, {"type": "text", "name": "b", "lable": "B"}],
        },
        {"type": "number", "name": "c", "min": 9, "max": 3},
        {"type": "checkbox", "name": "d", "relevant": "a > 1"},
        {"type": "checkbox", "name": "e", "relevant": "dd"},
        {"type": "checkbox", "name": "D"},
        {"type": "digits", "name": "g", "length": 40},
        {"type": "note", "label": "ஆ"},
        paper="a4",
    )
    expected = [
        ("$.paper", 'Did you mean "A4"'),
        ("$.fields[0].type", 'Did you mean "digits"'),
        ("$.fields[1].columns[1].lable", 'Did you mean "label"'),
        ("$.fields[2].min", "Lower it"),
        ("$.fields[4].relevant", 'Did you mean "d"'),
        ("$.fields[5].name", "another field"),
        ("$.fields[6]", "too wide"),
        ("$.fields[7]", "U+0B86 (TAMIL LETTER AA)"),
    ]
    assert [problem.partition(":")[0] for problem in found] == [path for path, _ in expected]
    assert all(cause in problem for problem, (_, cause) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"type": "digits"}, '"length" is missing'),
        ({"type": "digits", "length": "10"}, "without quotes"),
        ({"type": "digits", "length": 6, "groups": [3, 2]}, "add up to 5"),
        ({"type": "digits", "length": 4, "pattern": "07("}, "no regular expression"),
        ({"type": "digits", "length": 4, "pattern": r"\d{5}"}, "matches no number"),
        ({"type": "digits", "length": 40, "pattern": "(01|10|22)+"}, "too many alternatives"),
        ({"type": "digits", "length": 4, "pattern": r"(\d)\1"}, "refers back"),
        ({"type": "digits", "length": 4, "numerals": "devnagari"}, 'Did you mean "devanagari"'),
        ({"type": "number"}, "size is missing"),
        ({"type": "phone", "region": "India"}, 'Did you mean "IN"'),
        ({"type": "date", "min": "2025-02-30"}, "no date"),
        ({"type": "choice", "options": ["twice a week"]}, "no spaces"),
        ({"type": "choice", "options": ["other"], "other": True}, "option already"),
        ({"type": "qr", "sensitive": True}, "nothing personal"),
        ({"type": "checkbox", "name": "sheet"}, "of their own"),
        ({"type": "checkbox", "label": {"English": "Hello"}}, "by its code"),
        ({"type": "checkbox", "label": "\ud800"}, "half of a character"),
        ({"type": "checkbox", "list": "staff"}, 'no list "staff"'),
        ({"type": "text", "width": 5}, "too small to use"),
        ({"type": "table", "rows": 2, "columns": [{"type": "qr", "name": "b"}]}, "answered in each row"),
        ({"type": "table", "rows": 2, "columns": [BOX], "totals": ["ok"]}, "not a number column"),
        ({"type": "table", "rows": 500, "columns": [{**BOX, "name": f"c{n}"} for n in range(30)]}, "10,000"),
        ({"type": "heading", "label": "Only a heading"}, "nothing to fill in"),
    ],
)
def test_a_mistake_names_its_cause(field, cause):
    assert cause in "\n".join(problems({"name": "a", **field}))


def test_a_faulty_column_is_not_blamed_on_the_rules_that_use_its_table():
    columns = [{"type": "number", "name": "paid", "max": 9}, {**BOX, "lable": "OK"}]
    table = {"type": "table", "name": "t", "rows": 2, "totals": ["paid"], "columns": columns}
    found = problems(table, rules=[{"check": "paid_total > 1"}, {"check": "zzz_took > 1"}])
    assert [problem.partition(":")[0] for problem in found] == [
        "$.fields[0].columns[1].lable",
        "$.rules[1].check",
    ]
    assert "set aside" not in found[1]


def test_a_form_past_the_limits_is_refused_before_it_is_laid_out():
    options = [str(n) for n in range(200)]
    assert (
        "30,000 boxes" in problems({"type": "matrix", "name": "q", "questions": 500, "options": options})[0]
    )
    assert "characters" in problems(BOX, *[{"type": "note", "label": "word " * 400}] * 100)[0]


def test_names_that_fields_derive_cannot_collide():
    matrix = {"type": "matrix", "name": "q", "questions": 2, "options": ["a"]}
    assert "q_2" in problems({"type": "row", "fields": [{**BOX, "name": "q_2"}]}, matrix)[0]


def test_endless_nesting_is_refused():
    field = BOX
    for _ in range(200):
        field = {"type": "group", "fields": [field]}
    assert "levels deep" in problems(field)[0]


def test_missing_fonts_and_logos_are_named():
    found = problems(BOX, fonts=[__file__], logo="seal.png")
    assert "not a font" in found[1]
    assert "seal.png" in found[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_saved_by_notepad_is_the_same_spec(tmp_path, encoding):
    original = ROOT / "examples" / "shg-roster.json"
    (tmp_path / "f.json").write_text(original.read_text("utf-8"), encoding, newline="\r\n")
    assert load_spec(tmp_path / "f.json").data == load_spec(original).data


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"id": "f",\n "fields": [],}', "line 2"),
        ('{"id": "f", "id": "g"}', "twice"),
        ('{"id": "f", "box_width": NaN}', "NaN"),
        ('{"format": 2}', "Upgrade"),
        ("[]", "an object"),
    ],
)
def test_a_file_that_is_no_spec_says_why(tmp_path, text, cause):
    (tmp_path / "f.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_spec(tmp_path / "f.json")


@pytest.mark.parametrize("example", example_names())
def test_a_new_spec_works_at_once_and_overwrites_nothing(tmp_path, example):
    start_from(example, tmp_path / "मेरा फ़ॉर्म.json")
    assert check(tmp_path / "मेरा फ़ॉर्म.json").template.id == "मेरा_फ़ॉर्म"
    with pytest.raises(InputError, match="exists already"):
        start_from(example, tmp_path / "मेरा फ़ॉर्म.json")


def test_the_commands_go_from_nothing_to_a_pdf(tmp_path):
    here = {"cwd": tmp_path, "env": {**os.environ, "PYTHONUTF8": "1"}}
    assert run_formkit("new", "week.json", "--from", "attendance", **here).returncode == 0
    batch = ("--batch", "attendance.pupils.csv", "--set", "week=2026-01-05", "--copies", "2")
    assert "with 4 form(s)" in run_formkit("build", "week.json", "--out", "forms", *batch, **here).stdout
    runs = json.loads((tmp_path / "forms" / "week.template.json").read_text("utf-8"))["runs"]
    assert [batch["values"]["week"] for batch in runs[0]["batches"]] == ["2026-01-05"] * 2
    (tmp_path / "week.json").write_text('{"id": "f", "fields": [{"type": "tabel"}]}')
    refused = run_formkit("check", "week.json", **here)
    assert (refused.returncode, 'Did you mean "table"' in refused.stderr) == (2, True)
