"""A batch file prints what a person sees in it, or is refused with the cause."""

import datetime

import openpyxl
import pytest

from formkit.api import InputError, parse_spec, read_batch

PUPILS = [{"type": "text", "name": "name", "label": "نوم یې"}, {"type": "date", "name": "born"}]
SPEC = parse_spec({
    "id": "class-list",
    "fields": [
        {"type": "text", "name": "school"},
        {"type": "text", "name": "grade"},
        {"type": "table", "name": "pupils", "rows": 10, "columns": PUPILS},
    ],
})  # fmt: skip
HEADER = ["school", "grade", "name"]
BY_CLASS = [("North", "1", "A", "B"), ("North", "2", "C"), ("South", "1", "D", "E"), ("South", "2", "F")]
WRITTEN_ONCE = [
    ["North", "1", "A"], [None, "1", "B"], [None, "2", "C"],
    ["South", "1", "D"], [None, "1", "E"], [None, "2", "F"],
]  # fmt: skip


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def read(tmp_path):
    def read(content):
        if isinstance(content, str):
            (path := tmp_path / "batch.csv").write_text(content, "utf-8")
        else:
            content.save(path := tmp_path / "batch.xlsx")
        return read_batch(path, SPEC)

    return read


def forms(batch):
    return [tuple(values.values()) for values in batch.values]


def test_merged_cells_hold_for_all_their_rows(read):
    book = workbook(All=[["Pupils of 2026"], HEADER, *WRITTEN_ONCE])
    for cells in ("A1:C1", "A3:A5", "A6:A8"):
        book["All"].merge_cells(cells)
    assert forms(read(book)) == BY_CLASS


def test_the_same_list_saved_as_csv_keeps_its_schools_apart(read):
    lines = (",".join(cell or "" for cell in row) for row in (HEADER, *WRITTEN_ONCE))
    assert forms(read("\n".join(lines))) == BY_CLASS


def test_a_new_school_does_not_inherit_a_grade_nor_a_class_a_value_that_is_spelled_out(read):
    assert forms(read("school,grade,name\nNorth,1,A\nSouth,,B\n")) == [
        ("North", "1", "A"),
        ("South", "", "B"),
    ]
    assert forms(read("school,grade,name\nN,1,A\nN,1,B\n,2,C\n")) == [("N", "1", "A", "B"), ("", "2", "C")]


def test_a_pupil_whose_cells_span_two_rows_is_printed_once(read):
    book = workbook(All=[HEADER, ["North", "1", "A"], [], ["North", "1", "B"]])
    for column in "ABC":
        book["All"].merge_cells(f"{column}2:{column}3")
    assert forms(read(book)) == BY_CLASS[:1]


def test_every_tab_is_printed_on_forms_of_its_own(read):
    book = workbook(
        One=[["school", "name"], ["North", "A"]],
        Notes=[["Ask the head teacher"]],
        Two=[["Grade 2"], ["Name", "School"], ["C", "North"]],
        Old=[["school", "name"], ["North", "Left"]],
    )
    book["Old"].sheet_state = "hidden"
    batch = read(book)
    assert batch.values == [{"school": "North", "pupils[1].name": name} for name in "AC"]
    assert ['"Notes"' in note for note in batch.notes] == [True]


def test_hidden_rows_and_columns_are_not_printed_and_the_user_is_told(read):
    book = workbook(All=[HEADER, ["North", "1", "A"], ["North", "1", "Left"], ["North", "1", "B"]])
    book["All"].row_dimensions[3].hidden = book["All"].column_dimensions["B"].hidden = True
    batch = read(book)
    assert (forms(batch), batch.ignored) == ([("North", "A", "B")], ["grade"])
    assert "hidden or filtered out" in batch.notes[0]


def heading_in_the_list():
    book = workbook(All=[HEADER, ["North", "1", "A"], ["Grade 2"], ["North", "2", "C"]])
    book["All"].merge_cells("A3:C3")
    return book


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(All=[HEADER, ["North", "1", '="Pupil "&A2']]), "row 2 has a formula with no result"),
        (workbook(All=[HEADER, ["North", "1", "#N/A"]]), "row 2 shows Excel's error"),
        (workbook(One=[HEADER, ["N", "1", "A"]], Two=[HEADER[1:], ["2", "C"]]), '"Two" has the columns'),
        (workbook(One=[HEADER, ["Total", "1"]], Two=[HEADER, ["N", "2", "C"]]), '"One", row 2 looks like'),
        (heading_in_the_list(), "row 3 has one cell across several columns"),
        ("school,name\nNorth,???? ???\n", "row 2 has question marks"),
        ("born\n01/02/2019\n03/04/2019\n", "the day or the month"),
        ("born\n01/02/2019\n21/03/2019\n03/21/2019\n", "row 2.*the day or the month"),
        ("born\n2-Jan-18\n", "which century"),
        # On an American laptop, Excel has read 01/02/2019 as the second of January.
        (workbook(All=[["born"], [datetime.date(2019, 1, 2)], ["21/03/2019"]]), "may have swapped"),
    ],
)
def test_what_cannot_be_trusted_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "dates",
    [
        "01/02/2019\n21/03/2019",
        "2/1/2019\n3/21/2019",
        "१.२.२०१९\n21.3.2019 00:00",
        '1 Feb 2019\n"March 21st, 2019"',
        "01-FEB-2019\n21 मार्च 2019",
    ],
)
def test_dates_are_read_where_the_column_leaves_no_doubt(read, dates):
    assert forms(read(f"born\n{dates}\n")) == [("2019-02-01", "2019-03-21")]


@pytest.mark.parametrize("header", ["نوم يې", "\u200fنوم  یې:", "Name*"])
def test_a_header_is_known_whichever_keyboard_typed_it(read, header):
    assert forms(read(f"school,{header}\nNorth,A\n")) == [("North", "A")]
