"""The outreach study in examples/, against figures worked out from the log below without its code."""

import statistics
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.desk import ASHA, BINA, CHAND, DEVI, ESHA, MOBILIZER, Desk, roster
from tests.support.office import ROOT, read_csv

STUDY = ROOT / "examples" / "outreach-study"
TRAINED, STRANGER, SECOND_MOBILIZER = "9123456780", "9012345678", "7250913846"
LOG = f"""phone,direction,started,seconds
{ASHA},pull,2026-01-20 10:00:00,300
{ASHA},push,2026-01-05 09:00:00,120
{ASHA},push,2026-01-12 09:00:00,29
{BINA},push,2026-01-05 09:00:00,30
{BINA},push,2026-01-12 09:00:00,0
{CHAND},pull,2026-01-02 18:00:00,600
{CHAND},push,2026-01-05 09:00:00,60
{DEVI},push,2026-01-05 09:00:00,210
{TRAINED},pull,2026-01-03 12:00:00,240
{TRAINED},push,2026-01-05 09:00:00,10
{TRAINED},push,2026-01-12 09:00:00,0
{TRAINED},pull,2026-02-01 12:00:00,420
{STRANGER},push,2026-01-05 09:00:00,45
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("study"))
    desk.add(roster(ASHA, BINA, CHAND))
    desk.add(roster(DEVI, ESHA, ASHA, block="अतरी", mobilizer=SECOND_MOBILIZER))
    return desk.out


@pytest.fixture
def study(results, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(STUDY)
    from study import main

    def run(log, *options):
        (tmp_path / "log.csv").write_text(log, "utf-8", newline="")
        places = [results, tmp_path / "log.csv", "--out", tmp_path]
        status = main([*map(str, places), "--mobilizer", "mobilizer", *options])
        return (
            {row.pop("group"): row for row in read_csv(tmp_path / "table-3.csv")} if status == 0 else status
        )

    return run


def spread(*seconds):
    return str(round(statistics.stdev(seconds) / 60, 2))


def test_the_figures_equal_those_worked_out_independently(study, tmp_path):
    table = study(LOG)
    # Asha, Bina and Devi were called first: 5 pushes, of which 120, 30 and 210 seconds count as answered.
    assert table["paper form"] == {
        "district": "", "users": "3", "push_calls": "5", "push_answered_percent": "60.0",
        "push_minutes_mean": "2.0", "push_minutes_sd": spread(120, 30, 210),
        "pull_calls": "1", "pull_minutes_mean": "5.0", "pull_minutes_sd": "",
        "went_on_to_call_in_percent": "33.3",
    }  # fmt: skip
    # Chand is on a form, but called in before the first push.
    assert table["call-in"] == {
        "district": "", "users": "2", "push_calls": "3", "push_answered_percent": "33.3",
        "push_minutes_mean": "1.0", "push_minutes_sd": "",
        "pull_calls": "3", "pull_minutes_mean": "7.0", "pull_minutes_sd": spread(600, 240, 420),
        "went_on_to_call_in_percent": "",
    }  # fmt: skip
    assert table["other"]["users"] == "1"

    def usage(name):
        wanted = (name, "numbers_collected", "users", "push_calls", "push_answered_percent", "pull_calls")
        return [tuple(row[key] for key in wanted) for row in read_csv(tmp_path / f"by-{name}.csv")]

    first, second = ("3", "3", "5", "60.0", "2"), ("2", "1", "1", "100.0", "0")
    assert usage("mobilizer") == [(SECOND_MOBILIZER, *second), (MOBILIZER, *first)]
    assert usage("sub-district") == [("Gaya", *first), ("अतरी", *second)]
    assert {"60.0%", "7.0 min", "अतरी"} <= set(
        map(str.strip, ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    )


def test_a_period_limits_the_calls_but_not_who_came_first(study):
    table = study(LOG, "--start", "2026-01-12", "--end", "2026-01-20")
    assert [table["paper form"][key] for key in ("users", "push_calls", "pull_calls")] == ["3", "2", "1"]
    assert [table["call-in"][key] for key in ("users", "push_calls", "pull_calls")] == ["2", "1", "0"]


def test_a_log_as_excel_saves_it_gives_the_same_figures(study):
    clean = study(LOG)
    saved = LOG.replace(",", ";").replace("push", "Outbound").replace(f"\n{ASHA}", f"\n\n+91 {ASHA}")
    saved = (
        saved.replace("phone;", "\ufeffJanuary;;;\nCaller ID;")
        .replace(";120", ";0:02:00")
        .replace("\n", "\r\n")
    )
    assert study(saved) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2026-01-20 10:00:00", "01/02/2026 10:00", "row 2, started"),
        (",300", ",1.300", "row 2, seconds"),
        (",300", ",", "row 2: a pull call has no length"),
        (STRANGER, "9.01235E+09", "row 14, phone: Excel has rounded"),
        ("direction", "way", 'no column "direction"'),
    ],
)
def test_what_is_unclear_in_a_log_is_named(study, capsys, old, new, message):
    assert study(LOG.replace(old, new)) == 2
    assert message in capsys.readouterr().err


def test_the_sample_log_says_that_it_is_synthetic(study, results, tmp_path):
    subprocess.run([sys.executable, STUDY / "synthetic_log.py", results, tmp_path / "sample.csv"], check=True)
    log = (tmp_path / "sample.csv").read_text("utf-8")
    assert log.startswith("SYNTHETIC")
    assert sum(int(row["push_calls"]) for row in study(log).values()) == log.count(",push,") > 0
