import pytest

from formkit.errors import InputError
from tests.support.desk import ASHA, BINA, CHAND, DEVI, Desk, roster
from tests.support.office import read_csv


@pytest.fixture
def filled(desk):
    desk.add(roster(ASHA, met="2026-01-31"), day="2026-02-02")
    desk.add(roster(BINA, met="2026-02-01", block="Atri"), day="2026-02-02")
    desk.add(roster(CHAND, met="2026-02-28"), day="2026-03-01")
    return desk


def phones(desk, **limits):
    folder, _ = desk.export("csv", "csv", **limits)
    return [row["phone"][-10:] for row in read_csv(folder / "roster-members.csv")]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"period": "2026-02"}, [BINA, CHAND]),
        ({"period": "2026-01-15..2026-02-01"}, [ASHA, BINA]),
        ({"period": "१४०४-१२"}, [CHAND]),
        ({"period": "2026-02", "date": "read"}, [ASHA, BINA]),
        ({"batch": "last"}, [CHAND]),
        ({"batch": "1"}, [ASHA, BINA]),
        ({"batch": "2026-03-01"}, [CHAND]),
        ({"only": ["Block = atri"]}, [BINA]),
        ({"only": ["block=Gaya"], "period": "2026-02"}, [CHAND]),
    ],
)
def test_an_export_is_limited(filled, limits, expected):
    assert phones(filled, **limits) == expected


def test_what_may_belong_is_counted_and_mistakes_are_named(filled):
    filled.add(roster(DEVI, met=""))
    filled.add(roster(DEVI, met="2026-07-01"), doubtful=["met"])
    told = filled.export("json", "a.json", period="2026-02")[1]
    assert told.counts["sheets left out: they have no date"] == 1
    assert told.counts["sheets left out: what would place them awaits review"] == 1
    told = filled.export("json", "a.json", only=["block=Gya"])[1]
    assert told.notes == ['No sheet has the block "gya". Did you mean "Gaya"?']
    with pytest.raises(InputError, match=r"2 \(read on 2026-03-01\)"):
        phones(filled, batch="9")
    with pytest.raises(InputError, match='Did you mean "block"'):
        phones(filled, only=["blok=Gaya"])


def test_rows_with_their_own_dates_are_limited_but_a_submission_is_whole(tmp_path):
    columns = [{"type": "date", "name": "born"}, {"type": "date", "name": "seen"}]
    desk = Desk(
        tmp_path, {"id": "log", "fields": [{"type": "table", "name": "v", "rows": 3, "columns": columns}]}
    )
    desk.add({"v[1].born": "2026-02-01", "v[1].seen": "2026-01-30", "v[2].seen": "2026-02-02"})
    assert [row["row"] for row in read_csv(desk.export("csv", "c", period="2026-02")[0] / "log-v.csv")] == [
        "2"
    ]
    (xml,) = desk.export("odk", "odk", period="2026-02")[0].glob("instances/*/*.xml")
    assert "2026-01-30" in xml.read_text()


def test_a_refusal_outside_the_limits_counts_and_no_one_is_withdrawn_for_being_outside(filled):
    def listed(name, **options):
        return [tuple(row.values())[:2] for row in read_csv(filled.export("contacts", name, **options)[0])]

    assert listed("1.csv", period="2026-01", changes=True) == [("add", f"+91{ASHA}")]
    filled.add(roster({"phone": BINA, "consent": "no"}, met="2026-05-01"))
    assert listed("2.csv", period="2026-02", changes=True) == [("add", f"+91{CHAND}")]
    filled.add(roster({"phone": ASHA, "consent": "no"}, met="2026-05-01"))
    assert listed("3.csv", period="2026-02", changes=True) == [("withdraw", f"+91{ASHA}")]


def test_a_submission_outside_the_limits_is_not_called_withdrawn(filled):
    filled.export("odk", "all")
    assert not any("Delete" in note for note in filled.export("odk", "some", period="2026-01")[1].notes)
