"""ODK Validate, which Central runs on each form that is published, on the XLSForms that formkit writes."""

import json
from pathlib import Path

import pytest
from pyxform.xls2xform import convert

from formkit.api import load_spec, parse_spec
from formkit.fields import field_types
from formkit.rules.expressions import USAGES
from formkit.xlsform.from_spec import XlsForm
from tests.support.xlsforms import Import

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.json"))
CALCULATIONS = [
    "int(उम्र / 2) + floor(عمر) + ceiling(عمر) + abs(-عمر) + round(عمر, 1) + round(عمر)",
    "sqrt(عمر) + exp(عمر) + log(عمر) + log10(عمر) + pow(عمر, 2) + length(text(उम्र)) + 0.00001",
    "year(born) + month(born) + day(born) + months_between(born, '2026-01-01') + years_between(born, born)",
    "concat(format_date(born, '%Y'), substr(umr, 1), before(umr, 'a'), after(umr, 'a'), trim(umr))",
    "contains(umr, 'a') or starts_with(umr, 'a') or ends_with(translate(umr, 'a', 'b'), 'b')",
    "concat(label(ज़िला), lookup(ज़िला, {'गया': 'x'}), selected_at(ज़िला, 0), join(', ', बच्चे.नाम))",
    "count(बच्चे) + count_if(बच्चे, उम्र < عمر and filled(नाम)) + sum_if(बच्चे.उम्र, ${or}) + in_row(बच्चे.उम्र, 1)",
    "sum(बच्चे.महीने) + min(बच्चे.उम्र) + max(बच्चे.उम्र) + coalesce(عمر, number(umr)) + count(ज़िला)",
    "date(umr) if selected(ज़िला, 'गया') else born + 30",
]
AWKWARD = {
    "id": "सर्वे",
    "languages": ["hi", "ps"],
    "numbered": True,
    "calculations": [
        {"name": "महीने", "table": "बच्चे", "value": "उम्र * 12 + row()"},
        *({"name": f"c{number}", "value": text} for number, text in enumerate(CALCULATIONS)),
        {"name": "lot", "value": "unknown()"},
    ],
    "fields": [
        {"type": "number", "name": "उम्र", "max": 99, "label": {"hi": "उम्र ${x}", "ps": "instance('a')"}},
        {"type": "number", "name": "عمر", "max": 99, "relevant": "उम्र > 1", "constraint": "عمر < c0"},
        {"type": "text", "name": "umr", "relevant": "c4", "required": "lot == 'a'"},
        {"type": "letters", "name": "۱د_کلي_نوم", "length": 4, "pattern": "[A-Z]{2}[0-9]{2}"},
        {"type": "date", "name": "born", "precision": "year", "min": "2000-06-01"},
        {"type": "choice", "name": "राज्य", "options": ["बिहार", "up"], "relevant": "filled(ज़िला)"},
        {
            "type": "choice",
            "name": "ज़िला",
            "within": "राज्य",
            "relevant": "filled(राज्य)",
            "options": [{"value": "गया", "within": "बिहार"}, {"value": "agra", "within": "up"}],
        },
        {
            "type": "table",
            "name": "बच्चे",
            "rows": 2,
            "row_labels": {"नाम": ["पहला", "it's"]},
            "totals": ["doses"],
            "page_totals": ["उम्र"],
            "columns": [
                {"type": "text", "name": "नाम"},
                {"type": "number", "name": "उम्र", "max": 9, "constraint": "महीने < sum(बच्चे.उम्र)"},
                {"type": "checkbox", "name": "or", "under": "टीका", "relevant": "महीने > 6"},
                {"type": "tally", "name": "doses", "max": 5},
            ],
        },
        *(
            {"type": "checkbox", "name": name}
            for name in ("and", "div", "text", "1st", "a.b", "été", "१", "(a)")
        ),
    ],
}


def validated(spec, folder):
    xlsform = XlsForm(spec, "1")
    (path := folder / "form.xlsx").write_bytes(xlsform.workbook())
    convert(path, validate=True)  # raises if ODK Validate refuses the form, or if there is no Java
    return xlsform


def test_names_in_any_script_and_every_function_are_accepted(tmp_path):
    assert {name for name in USAGES if f"{name}(" not in json.dumps(AWKWARD)} == set()
    xlsform = validated(parse_spec(AWKWARD), tmp_path)
    nodes = {node.get("field"): node["name"] for node in reversed(xlsform.structure["instance"])}
    assert (nodes["umr"], nodes["उम्र"], nodes["عمر"], nodes["été"]) == ("umr", "umr_2", "mr", "été")
    assert xlsform.left_out == [
        "the calculation lot",
        '"relevant" of umr',
        '"required" of umr',
        '"relevant" of ज़िला',
        '"constraint" of उम्र',
        '"total_rows" of उम्र_total_1',
    ]
    back = Import(tmp_path / "form.xlsx").fields
    assert (back["born"]["precision"], back["jila"]["within"], back["_1d_kly_nwm"]["type"]) == (
        "year",
        "rajy",
        "letters",
    )


def test_each_field_type_is_accepted(tmp_path):
    kinds = {name: kind for name, kind in field_types().items() if kind.__module__.startswith("formkit.")}
    fields = [{"type": name, "name": f"प्रश्न_{name}", **kind.example} for name, kind in kinds.items()]
    assert validated(parse_spec({"id": "every", "fields": fields}), tmp_path).left_out == [
        '"check_digit" of प्रश्न_digits'
    ]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_is_accepted(path, tmp_path):
    assert validated(load_spec(path), tmp_path).structure["instance"]
