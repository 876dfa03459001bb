"""Each example from its spec to its results."""

import json
from random import Random

import pytest

from formkit.api import build, example_names, load_spec, parse_spec, read_batch
from formkit.rules.samples import keeping_rules
from tests.support.office import ROOT, Office

EXAMPLES = ROOT / "examples"
PAGES = {"household-survey": 2, "antenatal-register": 2, "cash-list": 2}
BATCHES = {"attendance": "attendance.pupils.csv", "shg-roster": "shg-roster.blocks.csv"}


def office_for(example, folder):
    spec = load_spec(EXAMPLES / f"{example}.json")
    if example == "vaccination-register":  # the simulator's own pen writes only Latin digits
        spec = type(spec)({**spec.data, "numerals": ["pashto", "latin"]}, spec.folder)
    given = [{question.name: "کامه" for question in spec.given_at_printing}]
    values = read_batch(EXAMPLES / BATCHES[example], spec).values if example in BATCHES else given
    return Office(
        folder, given={}, form=build(spec, folder / "form", values=values, copies=2, run="test")
    ), values[0]


def read_back(office, values):
    """The truth and the rows of values.csv, by field."""
    papers = office.fill(values, seed=1)
    for paper in papers:
        office.scan(paper.pixels, f"page{paper.number}")
    office.read()
    assert [row["status"] for row in office.pages().values()] == ["read"] * len(papers)
    return {path: value for paper in papers for path, value in paper.values.items()}, office.values("page1")


def sound_values(office, printed):
    return keeping_rules(office.form.template.spec, office.sample(seed=3), Random(0), printed)


@pytest.mark.parametrize("example", example_names())
def test_an_example_is_built_filled_in_and_read(tmp_path, example):
    office, printed = office_for(example, tmp_path)
    assert len(office.form.template.pages) == PAGES.get(example, 1)
    truth, rows = read_back(office, sound_values(office, printed))
    written = {path: value for path, value in truth.items() if value not in ("", "no")}
    assert written.keys() <= rows.keys()
    settled = {
        p: row["value"] or "?" * (row["status"] == "image")
        for p, row in rows.items()
        if row["status"] != "review"
    }
    assert settled == {path: truth[path] for path in settled}
    assert len(settled) > 0.7 * len(rows)
    assert printed.items() <= settled.items()


def test_a_ledger_that_does_not_add_up_is_flagged_and_kept_as_written(tmp_path):
    office, _ = office_for("savings-ledger", tmp_path)
    _, rows = read_back(office, {"entries[1].member": "?", "entries[1].saved": "20", "saved_total": "30"})
    flagged = {path: row["value"] for path, row in rows.items() if row["status"] == "review"}
    assert {"entries[1].saved": "20", "saved_total": "30"}.items() <= flagged.items()


def test_sheets_in_the_field_are_still_read_after_a_label_is_reworded(tmp_path):
    office, printed = office_for("attendance", tmp_path)
    (paper,) = office.fill({"pupils[1].present": "mon fri"})
    office.scan(paper.pixels, "old")
    reworded = (EXAMPLES / "attendance.json").read_text("utf-8").replace("Present on", "Came to school on")
    office.form = build(parse_spec(json.loads(reworded)), tmp_path / "form")
    office.read()
    rows = office.values("old")
    assert rows["pupils[1].present"]["value"] == "mon fri"
    assert rows["pupils[2].name"]["value"] == printed["pupils[2].name"]
