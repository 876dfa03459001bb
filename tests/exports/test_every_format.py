"""What all formats have to get right alike."""

import json
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.support.desk import ASHA, BINA, CHAND, ROSTER, Desk, roster
from tests.support.office import read_csv


@pytest.mark.parametrize(
    ("struck", "called", "rows"), [("members[2]", [ASHA, CHAND], "2"), ("", [CHAND], "1")]
)
def test_what_looks_struck_out_reaches_no_call_list_submission_or_settled_figure(
    tmp_path, struck, called, rows
):
    desk = Desk(tmp_path, ROSTER | {"indicators": [{"name": "rows", "table": "members"}, {"name": "sheets"}]})
    desk.add(roster(ASHA, BINA), struck=struck)
    desk.add(roster(CHAND))
    assert [row["phone"][-10:] for row in read_csv(desk.export("contacts", "c.csv")[0])] == called
    assert desk.export("odk", "odk")[1].counts["new submissions"] == 1
    assert [row["settled"] for row in read_csv(desk.export("indicators", "i.csv")[0])] == [rows, rows]
    totals = read_csv(desk.export("totals", "t.csv")[0])
    counted = [row["settled"] for row in totals if row["field"] == "(sheets)" or row["answer"] == "(rows)"]
    assert counted == [rows, rows]


def test_free_writing_letters_words_codes_row_labels_and_months_reach_every_format(tmp_path):
    columns = [
        {"type": "text", "name": "vaccine"},
        {"type": "number", "name": "given", "max": 99, "writing": "free"},
    ]
    fields = [
        {"type": "date", "name": "month", "precision": "month"},
        {"type": "letters", "name": "team", "length": 2},
        {"type": "text", "name": "village", "list": "villages", "sensitive": False},
        {"type": "choice", "name": "site", "options": ["clinic", "school"], "coded": True},
        {
            "type": "table",
            "name": "doses",
            "rows": 2,
            "columns": columns,
            "row_labels": {"vaccine": ["Polio", "BCG"]},
        },
    ]
    indicator = {
        "name": "doses",
        "table": "doses",
        "sum": "given",
        "by": ["vaccine", "village", "site", "team"],
    }
    desk = Desk(
        tmp_path,
        {"id": "tally", "lists": {"villages": ["Amas", "Atri"]}, "fields": fields, "indicators": [indicator]},
    )
    head = {"month": "2026-03-01", "team": "AB", "village": "Atri", "site": "school"}
    desk.add(head | {"doses[1].given": "12", "doses[2].given": "7"})

    assert [list(row.values())[1:8] for row in read_csv(desk.export("indicators", "i.csv")[0])] == [
        ["2026-03", "doses", "Polio", "Atri", "school", "AB", "12"],
        ["2026-03", "doses", "BCG", "Atri", "school", "AB", "7"],
    ]
    (sheet,) = json.loads(desk.export("json", "a.json")[0].read_text())["sheets"]
    assert {name: field["value"] for name, field in sheet["fields"].items()} == head
    folder, _ = desk.export("csv", "shared", share="drop", period="2026-03")
    assert [(r["vaccine"], r["given"]) for r in read_csv(folder / "tally-doses.csv")] == [
        ("Polio", "12"),
        ("BCG", "7"),
    ]
    assert read_csv(folder / "codebook.csv")[0]["unit"] == "month, given as its first day"
    assert list(openpyxl.load_workbook(desk.export("xlsx", "a.xlsx")[0])["tally"].values)[1][4:7] == (
        "AB",
        "Atri",
        "school",
    )
    (xml,) = desk.export("odk", "odk")[0].glob("instances/*/*.xml")
    assert {*head.values(), "Polio", "12"} <= {element.text for element in ElementTree.parse(xml).iter()}
    totals = read_csv(desk.export("totals", "t.csv", month="month", by=["vaccine"])[0])
    assert {r["vaccine"]: r["settled"] for r in totals if r["measure"] == "sum"} == {
        "BCG": "7",
        "Polio": "12",
    }
