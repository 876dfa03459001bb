import pytest

from formkit.errors import InputError
from tests.support.desk import ASHA, BINA, CHAND, DEVI, ESHA, Desk, roster
from tests.support.office import read_csv


def totals(desk, **options):
    rows = read_csv(desk.export("totals", "totals.csv", **options)[0])
    return {tuple(row.values())[1:-3]: tuple(row.values())[-3:] for row in rows}


def member(phone, saved, pregnant="no"):
    return {"phone": phone, "saved": saved, "pregnant": pregnant}


def test_settled_pending_and_excluded_values_are_kept_apart(desk):
    first = roster(member(ASHA, "0.1", "yes"), member(BINA, "0.2"), member(CHAND, "40.0", "yes"))
    desk.void(desk.add(first), "members[3]")
    desk.add(first, copy=1, name="again.pdf")
    desk.add(roster(member(DEVI, "7.0", "yes"), topics="food loans"), doubtful=["members[1].saved"])
    desk.void(desk.add(roster(member(ESHA, "50.0"))))
    desk.add(roster(member(ESHA, "9.0"), met="2026-03-01"), doubtful=["met"])

    found = totals(desk, month="met")
    assert found["2026-02", "(sheets)", "", "count"] == ("2", "0", "2")
    assert found["2026-02", "members", "(rows)", "count"] == ("3", "0", "4")
    assert found["2026-02", "members.saved", "", "sum"] == ("0.3", "7.0", "90.3")
    assert found["2026-02", "members.pregnant", "yes", "count"] == ("2", "0", "2")
    assert found["2026-02", "topics", "loans", "count"] == ("1", "0", "0")
    assert found["2026-03", "members.saved", "", "sum"] == ("0", "9.0", "0")  # its month is a guess


def test_totals_are_grouped_by_month_of_reading_and_any_field(desk):
    desk.add(roster(member(ASHA, "1.0", "yes"), member(BINA, "2.0")), day="2026-03-31")
    desk.add(roster(member(CHAND, "4.0", "yes"), block="Atri"), day="2026-04-01")
    desk.add(roster(member(DEVI, "8.0", "yes")), day="2026-04-02", doubtful=["members[1].pregnant"])

    def sums(**options):
        return {key[:-3]: figures[:2] for key, figures in totals(desk, **options).items() if "sum" in key}

    assert sums(by=["block"]) == {
        ("2026-03", "Gaya"): ("3.0", "0"),
        ("2026-04", "Atri"): ("4.0", "0"),
        ("2026-04", "Gaya"): ("8.0", "0"),
    }
    assert sums(by=["pregnant"], month="none") == {("no",): ("2.0", "0"), ("yes",): ("5.0", "8.0")}


def test_a_row_with_nothing_but_a_doubtful_speck_is_pending(desk):
    desk.add({**roster(ASHA), "members[2].pregnant": "yes"}, doubtful=["members[2].pregnant"])
    found = totals(desk, month="none")
    assert found["members", "(rows)", "count"] == ("1", "1", "0")
    assert found["members.consent", "no", "count"] == ("0", "1", "0")


def test_a_wrong_field_is_explained(desk):
    with pytest.raises(InputError, match='Did you mean "block"'):
        totals(desk, by=["blok"])
    with pytest.raises(InputError, match="not a date"):
        totals(desk, month="block")
    with pytest.raises(InputError, match='no field "mobilizer"'):
        totals(desk, by=["mobilizer"], share="drop")


def test_with_several_forms_a_wrong_field_is_not_blamed_on_the_first(desk, tmp_path):
    Desk(tmp_path, {"id": "other", "fields": [{"type": "checkbox", "name": "a"}]}, copies=1)
    with pytest.raises(InputError, match=r"No form has blok.*other, roster"):
        totals(desk, by=["blok"])
