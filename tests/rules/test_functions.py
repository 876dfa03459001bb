import pytest

from formkit.api import SpecError
from formkit.fields.digits import Digits
from formkit.rules.expressions import Calculation
from formkit.rules.terms import Names
from formkit.spec.model import Spec
from tests.rules.test_rules import FIELDS, LEDGER, SHEET, reasons, sheet, spec_of

ROWS = {"t[1].who": "Asha", "t[1].paid": "2.5", "t[3].who": "Rani", "t[3].came": "yes", "t[3].paid": "4"}


@pytest.fixture(scope="module")
def spec():
    calculations = [
        {"name": "days", "value": "${first-visit} - born"},
        {"name": "newborn", "value": "days <= 28"},
        {"name": "owed", "table": "t", "value": "10 - paid"},
    ]
    return spec_of(*FIELDS, LEDGER, calculations=calculations)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("int(-age / 7)", "-4"),
        ("floor(-age / 7) + ceiling(0.1)", "-4"),
        ("round(age / 8, 1) + round(2.5)", "6.8"),
        ("pow(age, 2) + abs(-1) + sqrt(16)", "905"),
        ("pow(9, pow(9, 9))", ""),
        ("log(0)", ""),
        ("round(weight)", ""),
        ("coalesce(weight, age)", "30"),
        ("max(age, 18 * 2)", "36"),
        ("born + 30", "2025-03-03"),
        ("born + 9999999", ""),
        ("date(number(born) + 1)", "2025-02-02"),
        ("year(born) * 100 + month(born)", "202502"),
        ("months_between('2024-12-02', born)", "1"),
        ("years_between('2000-02-01', born)", "25"),
        ("format_date(born, '%e %b %Y')", "1 Feb 2025"),
        ("concat(sex, '-', ward, '-', age, weight)", "f-07-30"),
        ("concat(note, '!')", ""),
        ("substr(ward, 1) == '7' and length(ward) == 2 and starts_with(crops, 'ri')", "yes"),
        ("translate(after('a-b-c', '-'), 'b-', 'x')", "xc"),
        ("selected_at(crops, 1)", "dal"),
        ("lookup(sex, {'f': 'she', 'm': 'he'})", "she"),
        ("number(sex)", ""),
        ("number(start) * 24", "8.5"),
        ("unknown() == 'a' and age > 40", "no"),
        ("unknown() == 'a' and age > 20", ""),
        ("'new' if newborn else 'old'", "new"),
        ("count(t) + count_if(t, paid > 3 and came) * 10", "12"),
        ("sum_if(t.paid, not came)", "2.5"),
        ("sum(t.owed)", "13.5"),
        ("join(', ', t.who)", "Asha, Rani"),
        ("in_row(t.owed, 3)", "6"),
        ("in_row(t.who, 7)", ""),
    ],
)
def test_what_functions_and_calculations_come_to(spec, text, result):
    assert Calculation(text, Names.of(spec)).text_on(sheet(spec, SHEET | ROWS), 0) == result


def test_a_rule_on_a_calculation_flags_the_answers_behind_it():
    married = {"type": "checkbox", "name": "married", "relevant": "not newborn"}
    newborn = {
        "name": "newborn",
        "label": "It is newborn",
        "value": "coalesce(${first-visit} - born, age) <= 28",
    }
    spec = spec_of(*FIELDS, married, calculations=[newborn])
    flagged = reasons(spec, SHEET | {"married": "yes", "age": ""})
    assert set(flagged) == {"married", "first-visit", "born"}
    assert flagged["born"].endswith("skipped unless it is not newborn")


def test_calculations_that_rest_on_each_other_many_times_are_worked_out_once():
    chain = [{"name": f"c{n + 1}", "value": f"c{n} + c{n} + c{n}"} for n in range(30)]
    spec = spec_of(
        *FIELDS, calculations=[{"name": "c0", "value": "age"}, *chain], rules=[{"check": "c30 < 9"}]
    )
    assert list(reasons(spec, SHEET)) == ["age"]


@pytest.mark.parametrize(
    ("calculations", "cause"),
    [
        ([{"name": "a", "value": "a + 1"}], 'no field "a"'),
        ([{"name": "age", "value": "1"}], "names a field"),
        ([{"name": "a", "value": "1", "table": "u"}], 'no table "u"'),
        ([{"name": f"c{n + 1}", "value": f"c{n} + 1" if n else "1"} for n in range(200)], "deep"),
    ],
)
def test_a_wrong_calculation_is_refused_once(calculations, cause):
    with pytest.raises(SpecError, match=cause) as refused:
        spec_of(*FIELDS, calculations=calculations)
    assert len(refused.value.problems) == 1


@pytest.mark.parametrize("place", ["form", "total", "tally"])
def test_an_empty_tally_is_zero(place):
    rule = "total == tally"
    total = {"type": "number", "name": "total", "max": 99} | (
        {"constraint": rule} if place == "total" else {}
    )
    tally = {"type": "tally", "name": "tally", "max": 10} | ({"constraint": rule} if place == "tally" else {})
    spec = spec_of(total, tally, rules=[{"check": rule}] * (place == "form"))
    assert set(reasons(spec, {"total": "6", "tally": ""})) == {"total", "tally"}
    assert reasons(spec, {"total": "0", "tally": ""}) == reasons(spec, {"total": "", "tally": ""}) == {}


def test_a_rule_that_takes_weeks_and_days_for_a_number_is_refused_or_flags(monkeypatch):
    monkeypatch.setattr(Digits, "invent", lambda _, random: f"{random.randint(4, 42)}+{random.randint(0, 6)}")
    monkeypatch.setattr(Digits, "check", lambda *_: "")
    field = {"type": "digits", "name": "ga", "length": 3}
    with pytest.raises(SpecError, match=r'ga has values such as "\d+\+\d", which is no number'):
        spec_of(field, rules=[{"check": "ga < 10"}])
    printed_before = Spec({"id": "f", "fields": [field], "rules": [{"check": "ga < 10"}]})
    assert "cannot be checked" in reasons(printed_before, {"ga": "36+5"})["ga"]
    mended = spec_of(field, rules=[{"check": "number(before(text(ga), '+')) < 10"}])
    assert (list(reasons(mended, {"ga": "36+5"})), reasons(mended, {"ga": "9+5"})) == (["ga"], {})
