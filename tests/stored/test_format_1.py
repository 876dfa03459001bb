"""What users stored with the first release opens whole. Never remake format-1.zip: add another."""

import zipfile
from pathlib import Path

import pytest

from formkit.adopt.adopt import adopt
from formkit.api import build, load_form, load_spec
from formkit.files import parse_json
from reader import api
from reader.pages.documents import load_reference
from tests.support.office import read_csv

TABLES = ("values.csv", "pages.csv", "kept.csv", "kept-people.csv")
WRITTEN = {"block": "गया", "worker": "204815", "meets": "weekly", "people[1].number": "9876543210"}


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_spec_builds_with_the_same_fields(stored):
    new = build(load_spec(stored / "kept.json"), stored / "new")
    assert list(new.template.spec.slots) == list(load_form(stored / "kept.template.json").template.spec.slots)


def test_a_fields_file_is_adopted(stored):
    fields = parse_json((stored / "fields.json").read_bytes(), "fields.json")
    form = adopt(load_reference(stored / "kept.pdf"), fields, stored / "new", "adopted")
    assert [cell.box for cell in form.template.pages[0].cells] == [(100, 200, 50, 60), (150, 200, 50, 60)]


@pytest.mark.parametrize("model", [None, "model"])
def test_a_printed_sheet_is_read_with_its_pdf_and_a_stored_model(stored, model):
    api.read(stored / "sheet.jpg", stored / "kept.pdf", stored / "new", model=model and stored / model)
    assert WRITTEN.items() <= {(row["field"], row["value"]) for row in read_csv(stored / "new/values.csv")}


def assert_still_holds(table, rows):
    """Columns may be added."""
    assert [{name: row[name] for name in rows[0]} for row in read_csv(table)] == rows


def test_a_results_folder_gives_the_same_tables_and_knows_its_sheet_again(stored):
    api.merge(stored / "results", stored / "merged")
    for name in TABLES:
        assert_still_holds(stored / "merged" / name, read_csv(stored / "results" / name))
    before = read_csv(stored / "results/kept.csv")
    assert [row["worker"] for row in before] == ["000123"]  # a person's correction
    assert api.read(stored / "sheet.jpg", stored / "kept.pdf", stored / "results").pages == {"duplicate": 1}
    assert_still_holds(stored / "results/kept.csv", before)
