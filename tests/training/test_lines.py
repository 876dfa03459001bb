"""Sets of numbers and words: simulating with them, learning from them and measuring on them."""

import json

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from formkit.cli import make_app
from formkit.errors import InputError
from reader import api
from reader.recognition.model import SHIPPED, folder_for
from reader.training.sources import open_sources
from tests.support.hands import written
from tests.support.office import Office, read_csv

AMOUNTS = {
    "id": "amounts",
    "fields": [
        {
            "type": "table",
            "name": "t",
            "rows": 4,
            "columns": [
                {"type": "number", "name": "paid", "max": 999, "writing": "free"},
                {"type": "text", "name": "name", "read": True},
                {"type": "letters", "name": "code", "length": 2},
            ],
        }
    ],
}


def numbers(path, count, split):
    digits, rng = written("pen", 3).images[:, :, 10:38], np.random.default_rng(0)
    chosen = rng.integers(30, size=(count, 3))
    images = np.array([np.hstack(digits[row]) for row in chosen])
    labels = ["".join(map(str, row % 10)) for row in chosen]
    np.savez(path, images=images, labels=labels, split=np.full(count, split))
    return labels


def run(*arguments):
    result = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_model_is_adapted_used_and_evaluated(tmp_path):
    numbers(tmp_path / "numbers-ours.npz", 40, 0)
    table = run(
        "train", tmp_path / "numbers-ours.npz", "--out", tmp_path / "m", "--samples", 256, "--epochs", 1
    )
    assert "numbers-ours" in table
    assert folder_for("number", tmp_path / "m") == tmp_path / "m/number"
    assert folder_for("digit", tmp_path / "m") == SHIPPED / "digit"
    run("evaluate", tmp_path / "numbers-ours.npz", "--model", tmp_path / "m", "--out", tmp_path / "e")
    (figures,) = json.loads((tmp_path / "e/evaluation.json").read_text())["models"][0]["lines"]
    assert figures["count"] == 40
    assert figures["accuracy"] > 0.85


def test_the_simulator_writes_with_real_numbers(tmp_path):
    office, labels = Office(tmp_path, AMOUNTS), numbers(tmp_path / "numbers-ours.npz", 5, 1)
    truth = api.simulate(
        office.form, office.scans, count=1, handwriting=tmp_path / "numbers-ours.npz", dpi=200
    )
    paid = {row["field"]: row["value"] for row in read_csv(truth) if "paid" in row["field"] and row["value"]}
    assert paid
    assert set(paid.values()) <= {str(int(label)) for label in labels}
    office.read()
    office.assert_read("sheet-00001", paid, flagged_at_most=4)


def test_too_few_lines_are_refused(tmp_path):
    numbers(tmp_path / "numbers-ours.npz", 5, 0)
    with pytest.raises(InputError, match="fewer than 20"):
        run("train", tmp_path / "numbers-ours.npz", "--out", tmp_path / "m")


def test_a_set_that_lacks_a_digit_is_named(tmp_path):
    digits = written("latin-few", 2)
    kept = digits.subset(digits.labels < 8)
    np.savez(tmp_path / "latin-few.npz", images=kept.images, labels=kept.labels, split=np.ones(16, int))
    office = Office(tmp_path)
    with pytest.raises(InputError, match=r"latin-few has no [89]"):
        api.simulate(office.form, office.scans, count=1, handwriting=tmp_path / "latin-few.npz", dpi=100)


def test_a_picture_whose_folder_and_name_disagree_is_refused(tmp_path):
    (tmp_path / "3/scans").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "3/scans/7_a.png"), written("pen", 1).images[7])
    with pytest.raises(InputError, match="may show a 3, by its folder, or a 7"):
        open_sources([tmp_path], "latin")


def test_verified_numbers_words_and_capitals_are_learnt_from(tmp_path):
    office = Office(tmp_path, AMOUNTS)
    values = {
        "t[1].paid": "250",
        "t[1].name": "KAMALA",
        "t[1].code": "GY",
        "t[2].paid": "48",
        "t[3].paid": "7",
    }
    office.scan(office.fill(values, symbols={"t[1].paid": ["250/-"], "t[2].paid": ["#48"]})[0].pixels, "a")
    office.read()
    with api.Results(office.out) as results:
        (sheet,) = results.sheets()
        for path in values.keys() - {"t[3].paid"}:
            results.correct(sheet.id, path, values[path], operator="Tester")
    learnt = {lines.kind: lines.labels for lines, _ in open_sources([office.out], None)}
    assert learnt == {"number": ["250/-"], "word": ["KAMALA"], "letter": ["G", "Y"]}
