import pickle
from pathlib import Path
from random import Random

import pytest

from formkit.api import SpecError, build, load_form, load_spec, parse_spec
from formkit.reasons import worded
from formkit.rules.rulebook import broken_rules
from formkit.rules.samples import keeping_rules

EXAMPLES = Path(__file__).parents[2] / "examples"
FIELDS = [
    {"type": "number", "name": "age", "max": 99},
    {"type": "number", "name": "weight", "max": 99, "decimals": 1},
    {"type": "choice", "name": "sex", "options": ["f", "m"]},
    {"type": "choice", "name": "crops", "options": ["rice", "wheat", "dal"], "multiple": True},
    {"type": "checkbox", "name": "सहमति"},
    {"type": "date", "name": "first-visit"},
    {"type": "date", "name": "born"},
    {"type": "time", "name": "start"},
    {"type": "digits", "name": "ward", "length": 2},
    {"type": "text", "name": "note"},
]
SHEET = {
    "age": "30", "weight": "", "sex": "f", "crops": "rice dal", "सहमति": "yes", "first-visit": "2025-03-01",
    "born": "2025-02-01", "start": "08:30", "ward": "07", "note": "?",
}  # fmt: skip
LEDGER = {
    "type": "table",
    "name": "t",
    "rows": 3,
    "totals": ["paid"],
    "columns": [
        {"type": "text", "name": "who", "required": True},
        {"type": "checkbox", "name": "came"},
        {"type": "number", "name": "paid", "max": 99, "decimals": 1},
    ],
}


def spec_of(*fields, **form):
    return parse_spec({"id": "f", "fields": list(fields), **form})


def reasons(spec, values):
    return {path: worded(reason) for path, reason in broken_rules(spec, values).items()}


def sheet(spec, given):
    return {path: slot.question.typed("") for path, slot in spec.slots.items()} | given


@pytest.mark.parametrize(
    ("check", "flagged"),
    [
        ("age >= 15 and sex = 'f'", ""),
        ("15 <= age < 30", "age"),
        ("sex in ['m']", "sex"),
        ("age >= (40 if sex == 'f' else 20)", "age sex"),
        ("not सहमति or age > 40", "सहमति age"),
        ("सहमति == 'yes'", ""),
        ("selected(crops, 'wheat')", "crops"),
        ("count(crops) == 2", ""),
        ("${first-visit} - born == 28", ""),
        ("born + 30 <= ${first-visit}", "born first-visit"),
        ("born > '2025-06-01'", "born"),
        ("start < '08:00'", "start"),
        ("ward == 7 and ward == '07'", ""),
        ("weight > 3", ""),
        ("age + weight == 31", "age weight"),
        ("filled(weight)", "weight"),
        ("note != ''", ""),
        ("note == 'Rani'", ""),
        ("age / (age - 30) > 1", ""),
    ],
)
def test_a_broken_check_flags_the_fields_that_it_rests_on(check, flagged):
    spec = spec_of(*FIELDS, rules=[{"check": check, "message": "look again"}])
    assert reasons(spec, SHEET) == dict.fromkeys(flagged.split(), "look again")


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("agee > 3", 'Did you mean "age"'),
        ("sex == 'F'", 'Did you mean "f"'),
        ("age > 'old'", "no number"),
        ("born > 5", "mixes"),
        ("age", "not a condition"),
        ("age >", "cannot be understood"),
        ("summ(age) > 1", 'Did you mean "sum"'),
        ("t.paid > 1", "whole column"),
        ("sum(t.came) > 1", "count"),
        ("age.real.imag > 1", "cannot hold"),
        ("open('x')", "no function"),
        ("9 ** 9 ** 9 > age", "cannot hold"),
        ("[a for a in crops]", "cannot hold"),
        ("(" * 400 + "age" + ")" * 400, "cannot be understood"),
        ("+".join("1" * 400) + ">1", "parts"),
        ("age" * 4000, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_expression_is_refused_with_its_place(check, cause):
    with pytest.raises(SpecError, match=rf"\$\.rules\[0\]\.check: .*{cause}"):
        spec_of(*FIELDS, LEDGER, rules=[{"check": check}])


def test_an_answer_that_should_have_been_skipped_is_flagged_and_one_that_is_due_is_required():
    months = {"type": "number", "name": "months", "max": 9, "required": True}
    spec = spec_of(*FIELDS, {"type": "group", "relevant": "sex == 'f'", "fields": [months]})
    assert list(broken_rules(spec, {"sex": "f", "months": ""})) == ["months"]
    assert broken_rules(spec, {"sex": "m", "months": ""}) == {}
    assert set(broken_rules(spec, {"sex": "m", "months": "4"})) == {"sex", "months"}
    assert set(broken_rules(spec, {"sex": "", "months": "4"})) == {"sex", "months"}
    assert broken_rules(spec, {"months": "4"}) == broken_rules(spec, {"sex": "f"}) == {}


def test_the_answer_no_is_an_answer_but_an_unticked_box_is_not():
    spec = spec_of(
        {"type": "choice", "name": "a", "options": ["yes", "no"], "required": True},
        {"type": "checkbox", "name": "b", "required": "a == 'no'"},
    )
    assert list(broken_rules(spec, {"a": "no", "b": "no"})) == ["b"]
    assert broken_rules(spec, {"a": "yes", "b": "no"}) == {}


def test_other_that_is_spelled_out_must_be_marked():
    spec = spec_of({"type": "choice", "name": "a", "options": ["x"], "other": True})
    assert set(broken_rules(spec, {"a": "x", "a_other": "?"})) == {"a", "a_other"}
    assert broken_rules(spec, {"a": "other", "a_other": "?"}) == {}


def test_a_column_is_required_only_in_rows_that_are_in_use():
    spec = spec_of(LEDGER)
    assert list(broken_rules(spec, sheet(spec, {"t[2].came": "yes"}))) == ["t[2].who"]


def test_a_total_must_equal_its_column_exactly():
    spec = spec_of(LEDGER)
    values = sheet(spec, {"t[1].who": "?", "t[1].paid": "0.1", "t[3].who": "?", "t[3].paid": "0.2"})
    assert broken_rules(spec, values | {"paid_total": "0.3"}) == {}
    values["paid_total"] = "0.8"
    assert set(broken_rules(spec, values)) == {"paid_total", "t[1].paid", "t[3].paid"}
    del values["t[2].paid"]  # as if on a missing page
    assert broken_rules(spec, values) == {}


def test_a_master_list_travels_in_the_pdf_without_its_other_columns(tmp_path):
    (tmp_path / "staff.csv").write_text(
        "Staff list\n\nName;Worker;BLOCK\nSunita;0042;Gaya\nRekha;1187;Tikari\n"
    )
    worker = {
        "type": "digits",
        "name": "worker",
        "length": 4,
        "list": "staff",
        "list_match": {"block": "block"},
    }
    data = {"id": "f", "lists": {"staff": "staff.csv"}, "fields": [{"type": "qr", "name": "block"}, worker]}
    form = build(parse_spec(data, tmp_path), tmp_path / "out")
    (tmp_path / "staff.csv").unlink()
    spec = load_form(form.pdf).template.spec
    assert broken_rules(spec, {"block": "GAYA", "worker": "0042"}) == {}
    assert list(broken_rules(spec, {"block": "Gaya", "worker": "1187"})) == ["worker"]
    assert "Sunita" not in form.template_path.read_text("utf-8")
    assert pickle.loads(pickle.dumps(spec)).slots["worker"].question.fault("0043")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("worker\n42\n", "leading zeros"),
        ("wroker\n0042\n", 'Did you mean "worker"'),
        ("worker\nA1\n", "digits"),
    ],
)
def test_a_master_list_that_cannot_match_is_refused(tmp_path, content, cause):
    (tmp_path / "staff.csv").write_text(content)
    worker = {"type": "digits", "name": "worker", "length": 4, "min_length": 4, "list": "staff"}
    with pytest.raises(SpecError, match=cause):
        parse_spec({"id": "f", "lists": {"staff": "staff.csv"}, "fields": [worker]}, tmp_path)


def test_a_page_total_covers_the_rows_of_its_page():
    spec = spec_of({**LEDGER, "totals": [], "page_totals": ["paid"], "rows_per_page": 2})
    values = sheet(
        spec, {f"t[{row}].{name}": v for row in (1, 3) for name, v in (("who", "?"), ("paid", "2.0"))}
    )
    assert broken_rules(spec, values | {"paid_total_1": "2.0", "paid_total_2": "2.0"}) == {}
    first_page = {path: value for path, value in values.items() if "[3]" not in path}
    assert set(broken_rules(spec, first_page | {"paid_total_1": "4.0"})) == {"paid_total_1", "t[1].paid"}


def test_made_up_ledgers_can_be_made_to_balance():
    spec = load_spec(EXAMPLES / "savings-ledger.json")
    for seed in range(5):
        random = Random(seed)
        values = {path: slot.question.sample(random) for path, slot in spec.slots.items()}
        assert broken_rules(spec, values)
        assert broken_rules(spec, keeping_rules(spec, values, random, {})) == {}


def test_lists_that_are_typed_into_the_spec_also_lose_what_no_rule_uses(tmp_path):
    lists = {"staff": [{"worker": "0042", "name": "Sunita"}], "spare": ["Rekha"]}
    worker = {"type": "digits", "name": "worker", "length": 4, "list": "staff"}
    kept = load_form(build(spec_of(worker, lists=lists), tmp_path).pdf).template.spec.lists
    assert kept == {"staff": [{"worker": "0042"}], "spare": []}


def test_a_column_that_can_be_negative_has_a_total_that_can():
    column = {"type": "number", "name": "gain", "min": -50, "max": 9}
    spec = spec_of({"type": "table", "name": "t", "rows": 2, "columns": [column], "totals": ["gain"]})
    total = spec.slots["gain_total"].question
    assert not total.fault(total.typed("-100"))
    assert broken_rules(spec, {"t[1].gain": "-7", "t[2].gain": "2", "gain_total": "-5"}) == {}
