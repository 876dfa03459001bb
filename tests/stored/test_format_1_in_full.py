"""A results folder of the first release, with everything that one can hold, stays whole.

These tests use only the command line and the documented API, as a user would.
"""

import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

PLUGIN = ("--plugin", "manual/formkit_blood_pressure.py")
WORDED = ("reason", "warning")
"""Columns whose wording may change. It counts only whether they say something."""


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1-in-full.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def python(folder, *arguments):
    """In a process of its own, so that the manual's plug-ins stay out of the other tests."""
    checkout = str(Path(__file__).parents[2])
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=os.environ | {"PYTHONPATH": checkout},
        capture_output=True, encoding="utf-8", check=False,
    )  # fmt: skip
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


def formkit(folder, *arguments):
    return python(folder, "-m", "formkit", *arguments, *PLUGIN)


def export(folder, format, out, *options):
    formkit(folder, "export", "results", "--format", format, "--out", out, *options)
    return folder / out


def rows_of(table):
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_same_table(new, old):
    """Columns may be added, and rows may come in another order."""
    before = rows_of(old)
    columns = [name for name in (before[0] if before else ()) if name != "confidence"]

    def essence(rows):
        return sorted([bool(row[name]) if name in WORDED else row[name] for name in columns] for row in rows)

    assert essence(rows_of(new)) == essence(before), old.name


def assert_same_tables(new, old):
    tables = [table for table in old.glob("*.csv") if table.name != "codebook.csv"]
    assert len(tables) >= 7
    for table in tables:
        assert_same_table(new / table.name, table)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_opens_and_writes_the_same_tables_again(stored):
    (stored / "results").rename(stored / "before")
    (stored / "results").mkdir()
    (stored / "before/results.sqlite").rename(stored / "results/results.sqlite")
    formkit(stored, "merge", "results", "--out", "results")
    assert_same_tables(stored / "results", stored / "before")


def test_two_offices_merge_as_they_did(stored):
    formkit(stored, "merge", "results", "other-office", "--out", "merged")
    # The release forgot `--review-below` and double entry in a merge. Their doubts may now stay.
    lost = {
        (row["sheet"], row["field"])
        for row in rows_of(stored / "results/values.csv")
        if row["status"] == "review"
    }

    def states(table):
        return {(row["sheet"], row["field"]): (row["value"], row["status"]) for row in rows_of(table)}

    expected, merged = states(stored / "expected/merged/values.csv"), states(stored / "merged/values.csv")
    assert merged.keys() == expected.keys()
    for key, (value, status) in expected.items():
        assert merged[key] == (value, status) or (key in lost and merged[key] == (value, "review")), key
    assert_same_table(stored / "merged/pages.csv", stored / "expected/merged/pages.csv")


def test_a_merge_leaves_its_sources_as_they_were(stored):
    before = contents(stored / "results") | contents(stored / "other-office")
    formkit(stored, "merge", "results", "other-office", "--out", "merged")
    assert contents(stored / "results") | contents(stored / "other-office") == before


def test_the_tables_export_as_they_did(stored):
    assert_same_tables(export(stored, "csv", "csv"), stored / "expected/csv")
    assert_same_table(
        export(stored, "totals", "totals.csv", "--month", "none"), stored / "expected/totals.csv"
    )


def test_json_has_the_same_values_and_statuses(stored):
    def essence(path):
        def plain(node):
            return (node["value"], node["status"]) if {"value", "status"} <= node.keys() else node

        sheets = json.loads(path.read_bytes(), object_hook=plain)["sheets"]
        return {sheet["sheet"]: [sheet[key] for key in ("fields", "tables", "missing")] for sheet in sheets}

    assert essence(export(stored, "json", "sheets.json")) == essence(stored / "expected/json.json")


def test_numbers_keep_their_hashes(stored):
    def hashes(folder):
        return {(row["sheet"], row["row"], row["phone"]) for row in rows_of(folder / "roster-members.csv")}

    assert hashes(export(stored, "csv", "hashed", "--share", "hash")) == hashes(stored / "expected/hashed")


def test_odk_submissions_keep_their_ids_and_corrections_name_the_last(stored):
    def submissions(folder):
        return {
            path.name: [(node.tag, (node.text or "").strip()) for node in ElementTree.parse(path).iter()]
            for path in folder.rglob("*.xml")
        }

    expected = submissions(stored / "expected/odk")
    assert "deprecatedID" in str(expected)
    assert submissions(export(stored, "odk", "odk")) == expected


def test_call_lists_remember_who_was_listed_and_who_must_not_be(stored):
    changes = export(stored, "contacts", "changes.csv", "--form", "roster", "--changes", "--list-name", "sms")
    assert_same_table(changes, stored / "expected/changes.csv")
    whole = export(stored, "contacts", "contacts.csv", "--form", "roster")
    assert_same_table(whole, stored / "expected/contacts.csv")


def test_old_sheets_are_read_with_their_pdfs(stored):
    formkit(stored, "read", "scans", "--form", "forms", "--out", "new", "--jobs", "1")
    read = {(row["sheet"], row["field"]): row for row in rows_of(stored / "new/values.csv")}
    expected = {(row["sheet"], row["field"]): row for row in rows_of(stored / "expected/read.csv")}
    assert {key: row["value"] for key, row in read.items()} == {
        k: row["value"] for k, row in expected.items()
    }
    flagged = {key for key, row in read.items() if row["status"] == "review"}
    assert flagged >= {key for key, row in expected.items() if row["status"] == "review"}
    assert len(flagged) < len(read) / 5


def test_reading_old_scans_again_adds_no_sheet_and_undoes_no_purge(stored):
    def values():
        return {(row["sheet"], row["field"], row["value"]) for row in rows_of(stored / "results/values.csv")}

    before = values()
    formkit(stored, "read", "scans", "--form", "forms", "--out", "results", "--jobs", "1")
    assert values() == before


def test_copy_numbers_go_on_in_an_old_forms_folder(stored):
    formkit(stored, "build", "specs/roster.json", "--out", "forms", "--set", "block=Tikari")
    runs = json.loads((stored / "forms/roster.template.json").read_bytes())["runs"]
    assert [run["batches"][0]["first_copy"] for run in runs] == [1, 3, 12]
    formkit(stored, "read", "scans/preprinted.jpg", "--form", "forms", "--out", "new", "--jobs", "1")
    names = [(row["name"], row["needs_review"]) for row in rows_of(stored / "new/roster-members.csv")]
    assert names == [("सुनीता देवी", ""), ("Rekha", "")]


def test_a_model_that_was_trained_on_a_new_script_still_reads_it(stored):
    formkit(stored, "read", "runes/sheet.jpg", "--form", "runes", "--out", "new", "--model", "model")
    assert [row["ours"] for row in rows_of(stored / "new/runes.csv")] == ["9814362057"]


def test_the_manuals_program_runs(stored):
    assert python(stored / "manual", "visits.py").startswith("3 pages read")
    first = json.loads((stored / "manual/visits.json").read_bytes())["sheets"][0]["fields"]["household"]
    assert (first["value"], first["status"]) == ("0042", "verified")


def test_the_manuals_field_type_passes_the_manuals_test(stored):
    python(stored / "manual", "-c", "import test_blood_pressure as t; t.test_blood_pressure()")


def test_the_manuals_export_format_writes_every_value(stored):
    lines = (
        export(stored, "lines", "lines.txt", "--plugin", "manual/lines.py").read_text("utf-8").splitlines()
    )
    values = rows_of(stored / "results/values.csv")
    assert set(lines) >= {
        " ".join(row[name].lstrip("'") for name in ("sheet", "field", "value", "status")) for row in values
    }
