import openpyxl
import pytest

from formkit.errors import InputError
from reader import api
from tests.support.desk import ASHA, BINA, CHAND, DEVI, ESHA, MOBILIZER, Desk, roster
from tests.support.office import read_csv, run_formkit

CARD = {"id": "card", "fields": [{"type": "digits", "name": "phone", "length": 10}]}


def numbers(desk, **options):
    return [
        row["phone"].removeprefix("+91") for row in read_csv(desk.export("contacts", "a.csv", **options)[0])
    ]


def test_each_number_is_listed_once_with_its_people_and_the_columns_asked_for(desk):
    desk.add(roster({"phone": ASHA, "pregnant": "yes"}, ASHA, BINA), doubtful=["members[3].pregnant"])
    desk.add(roster(ASHA, CHAND, block="Atri"))
    path, exported = desk.export("contacts", "calls.csv", column=["block", "mobilizer", "pregnant"])
    assert [list(row.values()) for row in read_csv(path)] == [
        [f"+91{ASHA}", "3", "Gaya; Atri", MOBILIZER, "yes", ""],
        [f"+91{BINA}", "1", "Gaya", MOBILIZER, "", ""],
        [f"+91{CHAND}", "1", "Atri", MOBILIZER, "no", ""],
    ]
    assert (exported.counts["numbers"], exported.counts["people"]) == (3, 5)


def test_no_number_goes_out_in_doubt_and_a_refusal_wins(desk):
    refusing = {"phone": ASHA, "consent": "no"}
    sheet = desk.add(roster(ASHA, BINA, CHAND, DEVI, ESHA), doubtful=["members[2].phone"])
    desk.correct(sheet, "members[5].phone", "1234")
    desk.add(roster(refusing, CHAND), doubtful=["members[2].consent"])
    path, exported = desk.export("contacts", "calls.csv")
    assert [row["phone"] for row in read_csv(path)] == [f"+91{DEVI}"]
    assert +exported.counts == {
        "numbers": 1,
        "people": 1,
        "people left out: the number awaits review": 1,
        "people left out: the number is not valid": 1,
        "numbers left out: someone did not agree": 1,
        "numbers left out: the consent awaits review": 1,
    }
    assert numbers(desk, waive_consent=True) == [DEVI]
    desk.correct(sheet, "members[2].phone", BINA)
    assert numbers(desk) == [BINA, DEVI]


def test_a_refusal_beside_a_doubtful_number_holds_that_number_back(desk):
    desk.add(roster(ASHA, {"phone": ASHA, "consent": "no"}, BINA), doubtful=["members[2].phone"])
    assert numbers(desk) == [BINA]


def test_a_form_without_consent_needs_a_waiver_and_heeds_refusals_on_other_forms(desk, tmp_path):
    desk.add(roster({"phone": ASHA, "consent": "no"}))
    cards = Desk(tmp_path, CARD)
    for phone in (ASHA, BINA):
        cards.add({"phone": phone})
    with pytest.raises(InputError, match="--region"):
        numbers(cards, form="card")
    with pytest.raises(InputError, match="--waive-consent"):
        numbers(cards, form="card", region="in")
    assert numbers(cards, form="card", region="in", waive_consent=True) == [BINA]


def test_consent_may_be_one_option_of_a_choice(tmp_path):
    calls = {"type": "choice", "name": "calls", "options": ["ho", "na"]}
    desk = Desk(tmp_path, {"id": "card", "fields": [{"type": "phone", "name": "n", "region": "AF"}, calls]})
    for phone, answer in (("0701234561", "ho"), ("0701234561", ""), ("0701234562", "na"), ("0701234563", "")):
        desk.add({"n": phone, "calls": answer})
    with pytest.raises(InputError, match="calls=OPTION"):
        numbers(desk, consent="calls")
    assert numbers(desk, consent="calls=ho") == ["+93701234561"]


def test_numbers_that_recur_or_look_made_up_are_pointed_out(desk):
    for others in ([MOBILIZER, MOBILIZER], [BINA, BINA], ["9999999999"]):
        desk.add(roster(ASHA, *others))
    warnings = {row["phone"][3:]: row["warning"] for row in read_csv(desk.export("contacts", "a.csv")[0])}
    assert warnings.pop(ASHA) == "given for 3 people on 3 sheets"
    assert {phone for phone, warning in warnings.items() if warning} == {MOBILIZER, "9999999999"}


@pytest.mark.parametrize(
    "text",
    [
        f"phone\n{ASHA}\n{BINA}\n",
        f"{ASHA}\r\n\r\n+91 {BINA[:5]}-{BINA[5:]}\r\n",
        f"\ufeffDo not call;\n;\nName;Mobile No\nसीता;0{ASHA}\nगीता;91{BINA}.0\n",
        f"फ़ोन\n९४३१०५७२०८\n'0091{BINA}\n",
    ],
)
def test_the_do_not_call_list_is_read_as_people_keep_it_and_remembered(desk, tmp_path, text):
    desk.add(roster(ASHA, BINA, CHAND))
    (tmp_path / "stop.csv").write_text(text, "utf-8", newline="")
    assert numbers(desk, do_not_call=[tmp_path / "stop.csv"]) == numbers(desk) == [CHAND]


def test_a_workbook_serves_as_a_list_and_a_number_can_be_allowed_again(desk, tmp_path):
    desk.add(roster(ASHA, BINA))
    book = openpyxl.Workbook()
    for row in (["Phone number"], [int(ASHA)]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert numbers(desk, do_not_call=[tmp_path / "list.xlsx"]) == [BINA]
    assert numbers(desk, may_call=[tmp_path / "list.xlsx"]) == numbers(desk) == [ASHA, BINA]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("9.43106E+09", "Excel has rounded"),
        (BINA[:-1], "not one valid"),
        (f"{ASHA} / {BINA}", "not one valid"),
    ],
)
def test_a_number_on_the_list_that_cannot_be_read_stops_the_export(desk, tmp_path, entry, cause):
    desk.add(roster(ASHA))
    (tmp_path / "stop.csv").write_text(f"phone\n{CHAND}\n{entry}\n")
    done = run_formkit(
        "export", desk.out, "--format", "contacts", "--out", tmp_path / "a.csv",
        "--do-not-call", tmp_path / "stop.csv",
    )  # fmt: skip
    assert (done.returncode, "row 3" in done.stderr, cause in done.stderr) == (2, True, True)
    assert entry not in done.stderr
    assert not (tmp_path / "a.csv").exists()


def test_changes_are_the_additions_and_withdrawals_since_the_last_export(desk):
    def changes(name):
        rows = read_csv(desk.export("contacts", name, changes=True)[0])
        return [(row["change"], row["phone"][3:]) for row in rows]

    sheet = desk.add(roster(ASHA, BINA, CHAND))
    assert numbers(desk) == [ASHA, BINA, CHAND]
    desk.correct(sheet, "members[1].phone", DEVI)
    desk.add(roster({"phone": BINA, "consent": "no"}, CHAND))
    numbers(desk, list_name="another system")
    assert changes("1.csv") == [("add", DEVI), ("withdraw", BINA), ("withdraw", ASHA)]
    with pytest.raises(InputError, match="not loaded yet"):
        changes("1.csv")
    assert changes("2.csv") == []


def test_merging_carries_the_do_not_call_list_and_the_latest_word_counts(desk, tmp_path):
    other, stop = Desk(tmp_path / "other", form=desk.form), tmp_path / "stop.csv"
    desk.add(roster(ASHA, BINA))
    stop.write_text(f"phone\n{CHAND}\n")
    numbers(desk, do_not_call=[stop])
    stop.write_text(f"phone\n{ASHA}\n")
    numbers(other, do_not_call=[stop])
    api.merge(other.out, desk.out)
    assert numbers(desk) == [BINA]
    numbers(desk, may_call=[stop])
    api.merge(other.out, desk.out)
    assert numbers(desk) == [ASHA, BINA]
