import datetime
import os
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

from formkit.errors import InputError
from reader.sheets.views import Column
from reader.tables.csv import write_csv
from reader.tables.rows import Row, Table
from reader.tables.xlsx.workbook import write_workbook
from tests.support.desk import Desk, as_libreoffice_shows
from tests.support.office import REGISTER, read_csv

TEXTS = [
    "0701234567", "1234567890123456", "+93701234567", "=1+1", "@SUM(1,1)", "-2+3", "میرا نام زینب ہے",
    "सीता देवी", "<b>&amp;\"'", "  spaced ", "two\nlines", "bell\x07", "_x0041_", "_x005F_x0041_", "😀", "1e5",
]  # fmt: skip


def table(name, rows, kinds=("text",)):
    columns = [Column(f"{kind}{number}", kind) for number, kind in enumerate(kinds)]
    return Table(name, columns, lambda: (row if isinstance(row, Row) else Row(row) for row in rows))


def test_libreoffice_shows_every_text_as_it_was(tmp_path):
    typed = table("typed", [["12", "3.50", "2026-02-28", "08:05"]], ("integer", "decimal", "date", "time"))
    write_workbook([table("texts", [[text] for text in TEXTS]), typed], tmp_path / "book.xlsx")
    shown = as_libreoffice_shows(tmp_path / "book.xlsx", tmp_path)
    assert [cell for (cell,) in shown["texts"][1:]] == TEXTS
    assert shown["typed"][1][:3] == ["12", "3.5", "2026-02-28"]
    assert shown["typed"][1][3].lstrip("0") == "8:05"


def test_libreoffice_runs_no_formula_of_a_csv_file(tmp_path):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1,1)", "\t=1+1"]
    write_csv(table("t", [[text] for text in formulas]), tmp_path / "guarded.csv")
    with (tmp_path / "guarded.csv").open("a") as file:
        file.write("=2+2\r\n")  # shows that a formula would run
    (shown,) = as_libreoffice_shows(tmp_path / "guarded.csv", tmp_path).values()
    assert [cell for (cell,) in shown[1:]] == [*(f"'{text}" for text in formulas), "4"]


def test_only_a_real_number_keeps_its_sign_in_csv(tmp_path):
    rows = [Row([text], signed=[0]) for text in ("+93701234567", "-1.5", "-1+1")] + [Row(["+93701234567"])]
    write_csv(table("t", rows), tmp_path / "t.csv")
    written = [row["text0"] for row in read_csv(tmp_path / "t.csv")]
    assert written == ["+93701234567", "-1.5", "'-1+1", "'+93701234567"]


def test_quantities_and_dates_are_typed_and_what_does_not_fit_stays_text(tmp_path):
    kinds = ("integer", "decimal", "date", "time", "identifier")
    rows = [
        ["12", "3.50", "2026-02-28", "23:59", "007"],
        Row(["1234567890123456", "3.?", "2026-02-30", "25:00", ""], doubtful=[2, 4]),
        ["", "", "1899-01-01", "", "x" * 40_000],
    ]
    write_workbook([table("t", rows, kinds)], tmp_path / "book.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "book.xlsx")["t"]
    _, good, bad, extreme = sheet.values
    assert good == (12, 3.5, datetime.datetime(2026, 2, 28), datetime.time(23, 59), "007")
    assert bad == ("1234567890123456", "3.?", "2026-02-30", "25:00", None)
    assert (extreme[2], len(extreme[4])) == ("1899-01-01", 32_767)
    assert [cell.fill.fgColor.rgb == "FFFFE699" for cell in sheet[3]] == [False, False, True, False, True]
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["A"].width >= 16


def test_a_long_table_is_split_and_names_are_valid_and_distinct(tmp_path, monkeypatch):
    monkeypatch.setattr("reader.tables.xlsx.workbook.MAX_ROWS", 3)
    long = "household-survey-of-the-northern-districts"
    tables = [
        table("rows", [[str(n)] for n in range(7)]),
        table("exact", [["a"]] * 3),
        *(table(name, []) for name in (f"{long}-members", f"{long}-2-members", "History", "a/b:[c]", "ROWS")),
    ]
    sheets = write_workbook(tables, tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert (sheets["rows"], sheets["exact"]) == (["rows", "rows (2)", "rows (3)"], ["exact"])
    assert [row[0] for name in sheets["rows"] for row in list(book[name].values)[1:]] == list("0123456")
    assert book.sheetnames == [name for names in sheets.values() for name in names]
    assert len({name.casefold() for name in book.sheetnames}) == 9
    assert all(len(name) <= 31 and not set(name) & set("[]:/") for name in book.sheetnames)
    assert "History" not in book.sheetnames


def test_a_file_that_excel_holds_is_named_and_the_others_are_written(tmp_path, monkeypatch):
    desk = Desk(tmp_path, REGISTER)
    desk.publish()
    desk.add({"worker": "001234"})

    def replace_as_windows_does(scratch, target):
        if target.name == "register.csv":
            raise PermissionError(13, "Access is denied")
        os.replace(scratch, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"register\.csv .* Excel"):
        patch.setattr(Path, "replace", replace_as_windows_does)
        desk.publish()
    assert read_csv(desk.out / "register.csv") == []
    assert openpyxl.load_workbook(desk.out / "results.xlsx")["register"]["E2"].value == "001234"
    assert not list(desk.out.glob("*.partial"))
    assert [row["worker"] for row in desk.table("register")] == ["001234"]


def test_each_filter_has_its_name_and_a_name_is_short_in_excels_units(tmp_path):
    write_workbook([table("a&b", [["1", "2"]], ("text", "text")), table("😀" * 20, [])], tmp_path / "b.xlsx")
    with zipfile.ZipFile(tmp_path / "b.xlsx") as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    _, long = (sheet.get("name") for sheet in book.findall(".//{*}sheet"))
    assert len(long.encode("utf-16-le")) <= 62
    assert [(n.get("name"), n.get("localSheetId"), n.text) for n in book.findall(".//{*}definedName")] == [
        ("_xlnm._FilterDatabase", "0", "'a&b'!$A$1:$B$2"),
        ("_xlnm._FilterDatabase", "1", f"'{long}'!$A$1:$A$1"),
    ]
