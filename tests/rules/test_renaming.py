import pytest

from formkit.rules.renaming import rename_field, rename_option


def form(rule, in_row="paid > 0"):
    columns = [{"type": "number", "name": "paid", "constraint": in_row}, {"type": "choice", "name": "sex"}]
    fields = [
        {"type": "choice", "name": "sex", "other": True},
        {"type": "table", "name": "t", "columns": columns, "totals": ["paid"]},
    ]
    return {"fields": fields, "rules": [{"check": rule}]}


@pytest.mark.parametrize(
    ("rule", "names", "wanted"),
    [
        ("not selected(a,'x') or  b", ("not", "note"), "not selected(a,'x') or  b"),
        ("count(count) = 1", ("count", "n"), "count(n) = 1"),
        (" उम्र=1 and\n(${ उम्र }>'उम्र')", ("उम्र", "or"), " ${or}=1 and\n(${or}>'उम्र')"),
        ("${a-b}+a", ("a-b", "c"), "c+a"),
        ("sex == 'f' and filled(sex_other)", ("sex", "kin"), "kin == 'f' and filled(kin_other)"),
        ("sum(t.paid) = paid_total + paid", ("paid", "a-b", "t"), "sum(t.${a-b}) = ${a-b_total} + paid"),
        ("count(t) > sum(t . paid)", ("t", "u"), "count(u) > sum(u . paid)"),
        ("count_if(t, sex == 'f') and sex", ("sex", "kin"), "count_if(t, sex == 'f') and kin"),
        ("sex == ", ("sex", "kin"), "sex == "),
    ],
)
def test_only_the_name_changes(rule, names, wanted):
    rename_field(data := form(rule), *names)
    assert data["rules"][0]["check"] == wanted


def test_a_column_is_renamed_in_its_row_its_totals_and_its_indicators():
    data = form("true", "paid>0")
    data["indicators"] = [
        {"table": "t", "sum": "paid", "by": ["paid", {"field": "paid * 2"}]},
        {"sum": "paid"},
    ]
    rename_field(data, "paid", "fee", "t")
    table = data["fields"][1]
    assert (table["totals"], table["columns"][0]["constraint"]) == (["fee"], "fee>0")
    assert data["indicators"] == [
        {"table": "t", "sum": "fee", "by": ["fee", {"field": "fee * 2"}]},
        {"sum": "paid"},
    ]


def test_an_option_is_renamed_only_where_it_is_that_choice_s():
    data = form("""sex in ["f",'m'] or 'f'=sex or selected(sex, 'f') or b == 'f'""", "sex == 'f'")
    rename_option(data, "sex", "f", "woman's")
    wanted = """sex in ["woman's",'m'] or "woman's"=sex or selected(sex, "woman's") or b == 'f'"""
    assert data == form(wanted, "sex == 'f'")
