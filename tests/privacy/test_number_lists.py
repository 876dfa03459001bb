"""Each cell of a list that could be a phone number is used, or stops the command."""

import openpyxl
import pytest

from formkit.errors import InputError
from tests.support.desk import ASHA, BINA, CHAND, roster


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (f"phone,\n{ASHA},{BINA}\n", "row 2, column 2"),
        (f"Asked to stop: {BINA}\nphone\n{ASHA}\n", "row 1, column 1"),
        (f"phone,husband\n{ASHA},{BINA[:5]}.{BINA[5:]}\n", "row 2, column 2"),
        (f"phone,note\n{ASHA},also on {BINA[:5]}\u2011{BINA[5:]} after six\n", "row 2, column 2"),
        (f"phone,other\n{ASHA},8.21049E+09\n", "row 2, column 2"),
        (f"phone,{BINA}\n{ASHA},\n", "row 1, column 2"),
    ],
)
def test_a_number_outside_the_list_stops_a_purge_and_a_call_list(desk, tmp_path, text, place):
    desk.add(roster(ASHA, BINA))
    (file := tmp_path / "stop.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match=place) as refusal:
        desk.purge(people=[file])
    assert BINA not in str(refusal.value)
    with pytest.raises(InputError, match=place):
        desk.export("contacts", "calls.csv", do_not_call=[file])


def test_every_tab_and_hidden_row_counts_and_dates_are_no_numbers(desk, tmp_path):
    desk.add(roster(ASHA, BINA, CHAND))
    book = openpyxl.Workbook()
    for title, phone in (("May", ASHA), ("June", BINA)):
        sheet = book.create_sheet(title)
        sheet.append(["No.", "phone", "asked on"])
        sheet.append([1, int(phone), "21/03/2026 10:30"])
    sheet.row_dimensions[2].hidden = True
    book.save(file := tmp_path / "stop.xlsx")
    desk.purge(people=[file])
    assert [row["phone"] for row in desk.table("roster-members")] == [CHAND]
    sheet.sheet_state = "hidden"
    book.save(file)
    with pytest.raises(InputError, match='"June", row 2'):
        desk.purge(people=[file])
