from collections import Counter
from copy import deepcopy
from datetime import date, timedelta
from json import dumps
from random import Random

import openpyxl
import pytest

from formkit.checker import parse_spec
from formkit.errors import InputError, SpecError
from reader import api
from reader.indicators.periods import period_of, span_named, span_of
from tests.support.clinic import CLINIC, session
from tests.support.desk import Desk
from tests.support.office import read_csv, run_formkit


@pytest.fixture
def clinic(tmp_path):
    return Desk(tmp_path, CLINIC)


def with_indicators(*indicators):
    return deepcopy(CLINIC) | {"indicators": list(indicators)}


def figures(desk, columns=("settled", "pending"), **options):
    """By period, indicator and the answers that split it."""
    found = {}
    for row in read_csv(desk.export("indicators", "figures.csv", **options)[0]):
        naming = list(row.values())[1 : list(row).index("settled")]
        found[naming[0], *filter(None, naming[1:])] = tuple(row[column] for column in columns)
    return found


def test_a_quarter_with_corrections_voids_and_a_merge_equals_a_count_from_the_truth(tmp_path):
    random, truth = Random(7), Counter()
    first = Desk(tmp_path / "a", CLINIC, copies=60)
    second = Desk(tmp_path / "b", form=first.form)
    for copy in range(1, 41):
        desk, day = random.choice([first, second]), date(2026, 1, 1) + timedelta(random.randrange(90))
        children = [
            (random.choice("fm"), random.randrange(60), random.randint(105, 130), random.randrange(30))
            for _ in range(random.randint(2, 6))
        ]
        values, fate = session(*children, visit=str(day)), copy % 5
        if fate == 0:  # misread, flagged and put right
            sheet = desk.add(values | {"children[1].muac": "199"}, copy=copy, doubtful=["children[1].muac"])
            desk.correct(sheet, "children[1].muac", str(children[0][2]))
        else:
            sheet = desk.add(values, copy=copy)
        if fate == 1:
            desk.void(sheet, "children[2]")
            del children[1]
        if fate == 2:  # the other office scanned it too
            (second if desk is first else first).add(values, copy=copy, name=f"again-{copy}.pdf")
        if copy % 10 == 3:
            desk.void(sheet)
            continue
        month = f"{day:%Y-%m}"
        truth[month, "sessions"] += 1
        for sex, age, muac, sachets in children:
            band = "under 6" if age < 6 else "6 to under 24" if age < 24 else "24 and over"
            truth[month, "screened", sex, band] += 1
            truth[month, "sam", sex] += muac < 115
            truth[month, "sachets"] += sachets
    api.merge(second.out, first.out)
    found = figures(first)
    for month in ("2026-01", "2026-02", "2026-03"):
        sam, screened = (sum(n for k, n in truth.items() if k[:2] == (month, i)) for i in ("sam", "screened"))
        assert float(found.pop((month, "sam_rate"))[0]) == pytest.approx(100 * sam / screened, abs=0.0051)
    assert found == {key: (str(count), "0") for key, count in truth.items()}
    sessions = sum(count for key, count in truth.items() if key[1] == "sessions")
    assert figures(first, every="quarter")["2026-Q1", "sessions"] == (str(sessions), "0")


def test_a_doubtful_value_is_pending_whatever_its_best_reading(clinic):
    doubts = ["children[2].muac", "children[3].muac", "children[3].sachets", "children[4].sex"]
    clinic.add(session(("f", 9, 110, 5), ("f", 9, 111), ("f", 9, 170, 7), ("m", 9, 140)), doubtful=doubts)
    clinic.add(session(("m", 9, 100), visit="2026-03-01"), doubtful=["visit"])
    found = figures(clinic)
    assert found["2026-02", "sam", "f"] == ("1", "2")
    assert ("2026-02", "sam", "m") not in found, "with an arm of 140, the sex does not matter"
    assert found["2026-02", "sachets"] == ("5", "7")
    assert found["2026-02", "screened", "m", "6 to under 24"] == ("0", "1")
    assert found["2026-03", "sam", "m"] == found["2026-03", "sessions"] == ("0", "1")


def test_one_settled_side_decides_a_condition(tmp_path):
    where = "sex == 'f' and not (muac >= 115 or age < 6)"
    desk = Desk(tmp_path, with_indicators({"name": "girls", "table": "children", "where": where}))
    doubts = [f"children[{row}].muac" for row in (1, 2, 3)]
    desk.add(session(("m", 9, 100), ("f", 2, 100), ("f", 9, 100), ("f", 9, 100)), doubtful=doubts)
    assert figures(desk) == {("2026-02", "girls"): ("1", "1")}


def test_a_sheet_can_be_counted_by_its_columns_and_a_table_by_its_rows(tmp_path):
    spec = with_indicators(
        {"name": "busy", "where": "count(children.muac) >= 2"},
        {"name": "given", "sum": "sum(children.sachets)", "period": "week"},
        {"name": "rows", "table": "children", "sum": "sachets", "by": "row"},
    )
    desk = Desk(tmp_path, spec)
    desk.add(session(("m", 9, 100, 3), ("f", 2, 100, 4)))
    desk.add(session(("m", 9, 100, 10)))
    assert {key[1:]: value[0] for key, value in figures(desk).items()} == {
        ("busy",): "1", ("given",): "17", ("rows", "1"): "13", ("rows", "2"): "4",
    }  # fmt: skip


def test_what_was_purged_is_unknown_and_not_zero(clinic):
    clinic.add(session(("f", 9, 110)))
    clinic.purge(field=["muac"])
    assert figures(clinic, ("settled", "rows_unknown"))["2026-02", "sam", "f"] == ("0", "1")


def test_units_are_never_pooled(clinic, tmp_path):
    clinic.add(session(("f", 9, 110, 5)))
    spec = deepcopy(CLINIC)
    spec["fields"][2]["columns"][3]["unit"], spec["fields"][2]["columns"][4]["unit"] = "cm", "large"
    (tmp_path / "new.json").write_text(dumps(spec))
    found = figures(clinic, ("settled", "rows_unknown"), spec=tmp_path / "new.json")
    assert found["2026-02", "sachets", "small"] == ("5", "0")
    assert found["2026-02", "sam", "f"] == ("0", "1")


def test_sheets_of_an_older_version_count_as_far_as_they_can(clinic, tmp_path):
    clinic.add(session(*[("f", 9, 110)] * 6))
    spec = with_indicators(
        {"name": "swollen", "table": "children", "where": "oedema"}, {"name": "all", "table": "children"}
    )
    spec["fields"][2]["columns"].append({"type": "checkbox", "name": "oedema"})
    spec["fields"][2]["rows"] = 3
    Desk(tmp_path, spec).add(session(("f", 9, 110)) | {"children[1].oedema": "yes"})
    assert figures(clinic, ("settled", "rows_unknown")) == {
        ("2026-02", "swollen"): ("1", "6"), ("2026-02", "all"): ("7", "0"),
    }  # fmt: skip


def test_periods_are_in_the_forms_own_calendar(tmp_path):
    spec = with_indicators({"name": "sessions"})
    spec["fields"][1]["calendar"] = "solar_hijri"
    desk = Desk(tmp_path, spec)
    for visit in ("2026-03-20", "2026-03-21", "2026-04-20", ""):
        desk.add(session(("f", 9, 110), visit=visit))
    assert {key[0]: value[0] for key, value in figures(desk).items()} == {
        "1404-12": "1",
        "1405-01": "2",
        "": "1",
    }
    assert list(figures(desk, period="1405-Q1")) == [("1405-01", "sessions")]


@pytest.mark.parametrize("solar", [False, True])
@pytest.mark.parametrize("length", ["week", "month", "quarter", "year"])
def test_every_day_lies_in_its_period(length, solar):
    for day in (date(2024, 12, 20) + timedelta(days) for days in range(0, 800, 3)):
        span = span_of(period := period_of(day, length, solar=solar))
        assert span.first <= day <= span.last
        assert period_of(span.last + timedelta(1), length, solar=solar) > period
        if length == "week" and not solar:
            assert period == f"{day:%G-W%V}"


@pytest.mark.parametrize("text", ["March", "2026-13", "2026-W54", "2026-00", "2026-04..2026-03", "0000"])
def test_what_is_no_period_is_refused(text):
    with pytest.raises(InputError, match="is not a period"):
        span_named(text)


def test_the_workbook_has_a_summary_and_each_figure_leads_to_its_rows(clinic):
    sheet = clinic.add(session(("f", 9, 140), ("f", 9, 110)), name="feb.pdf")
    clinic.add(session(("f", 9, 100), visit="2026-03-02"), doubtful=["children[1].muac"])
    out = clinic.out.parent / "report.xlsx"
    done = run_formkit("export", clinic.out, "--format", "indicators", "--out", out, "--trace")
    assert "go by visit" in done.stdout, done.stderr
    book = openpyxl.load_workbook(out)
    assert ("clinic", "sam", "SAM cases", "f", None, 1, 0) in book["summary"].values
    behind = [row[-6:] for row in book["sheets"].values if row[1:3] == ("2026-02", "sam")]
    assert behind == [(sheet, "feb.pdf", 1, "children[2]", "settled", 1)]


@pytest.mark.parametrize(
    ("indicator", "message"),
    [
        ({"table": "child"}, r'\.table: .*Did you mean "children"'),
        ({"table": "children", "where": "muak < 115"}, r'\.where: .*Did you mean "muac"'),
        ({"table": "children", "sum": "sex"}, r"\.sum: it gives text"),
        ({"by": "children.sex"}, r'\.by: .*Give "table": "children"'),
        ({"table": "children", "by": [{"field": "age", "bands": [9, 5]}]}, "out of order"),
        ({"table": "children", "date": "age"}, r"\.date: age is not a date"),
        ({"out_of": "al"}, r'\.out_of: .*Did you mean "all"'),
        ({"table": "children", "by": "sex", "out_of": "all"}, "cannot be counted with"),
        ({"name": "ALL"}, "names another indicator"),
    ],
)
def test_a_mistake_is_named(indicator, message):
    with pytest.raises(SpecError, match=message):
        parse_spec(with_indicators({"name": "all"}, {"name": "x"} | indicator))


def test_a_form_without_indicators_is_told_how_to_get_them(desk):
    with pytest.raises(InputError, match="--spec"):
        figures(desk)
