"""A plug-in can bring a kind of cell of its own."""

import json

import pytest

from formkit.api import InputError, build, load_plugin, load_spec
from formkit.fields import field_types
from formkit.fields.conformance import check_field_type
from reader import api
from reader.recognition.registry import register_recogniser
from tests.support.office import ROOT, read_csv, run_formkit

PLUGIN = """
from formkit.fields import Decoded, Drawing, Place, Question, Reading, register
from reader.recognition.registry import register_recogniser


@register
class Stamp(Question):
    type_name = "stamp"

    def draw(self, room):
        return Drawing(30, 20).add_box(Place("stamp", 30, 20))

    def decode(self, readings):
        return Decoded(readings[0].best, 1, readings[0].doubt)

    def encode(self, value):
        return ["ink" if value == "stamped" else ""]

    def invent(self, random):
        return random.choice(["stamped", "bare"])


def read_stamps(cells):
    windows = (cells.alignment.picture[window] for window in cells.windows(-6))
    return [Reading({"stamped" if (window < 200).sum() > 30 else "bare": 1.0}) for window in windows]


register_recogniser("stamp", read_stamps)
"""


def test_a_recogniser_from_a_loose_file_runs_in_the_workers(tmp_path):
    (tmp_path / "stamp.py").write_text(PLUGIN)
    fields = [{"type": "stamp", "name": f"s{n}"} for n in range(4)]
    (tmp_path / "spec.json").write_text(json.dumps({"id": "f", "fields": fields}))
    for line in (
        "build spec.json --out form --copies 2",
        "simulate form/f.pdf --out scans --count 2 --dpi 150",
        "read scans --form form --out out --jobs 2",
    ):
        done = run_formkit(*line.split(), "--plugin", "stamp.py", cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    written = [row["value"] for row in read_csv(tmp_path / "scans/truth.csv")]
    assert set(written) == {"stamped", "bare"}
    assert [row["value"] for row in read_csv(tmp_path / "out/values.csv")] == written


def test_a_type_that_lacks_a_method_is_refused_by_name(tmp_path):
    (tmp_path / "stamp.py").write_text(PLUGIN.replace("def invent", "def inventt"))
    done = run_formkit("schema", "--plugin", "stamp.py", cwd=tmp_path)
    assert (done.returncode, "Stamp lacks invent" in done.stderr) == (2, True)


def test_a_new_kind_of_cell_goes_from_simulation_through_review_to_export(own_plugins, tmp_path, reviewers):
    example = ROOT / "examples/pain-scale"
    load_plugin(example / "formkit_pain_scale.py")
    check_field_type(field_types()["pain_scale"])
    form = build(load_spec(example / "visit.json"), tmp_path / "form", copies=6)
    truth = api.simulate(form, tmp_path / "scans", count=6, capture="phone", dpi=150)
    api.read(tmp_path / "scans", form, tmp_path / "out", jobs=1, review_below=0.9)

    def scores(path):
        return [row["value"] for row in read_csv(path) if row["field"] != "patient"]

    assert scores(tmp_path / "out/values.csv") == scores(truth)
    assert len(set(scores(truth))) > 3
    (clerk,) = reviewers(tmp_path / "out", "clerk")
    sheet = read_csv(tmp_path / "out/pain-visit.csv")[0]["sheet"]
    assert clerk("value", sheet_page=sheet, field="resting")["editor"] == "text"
    clerk.correct(sheet, "resting", "१०")
    with api.Results(tmp_path / "out") as results:
        results.export("json", tmp_path / "visits.json")
    resting = json.loads((tmp_path / "visits.json").read_bytes())["sheets"][0]["fields"]["resting"]
    assert (resting["value"], resting["status"]) == (10, "verified")


@pytest.mark.parametrize("symbol", ["42", "yes"])
def test_a_kind_with_no_pen_of_its_own_can_be_simulated(tmp_path, symbol):
    (tmp_path / "stamp.py").write_text(PLUGIN.replace('"ink"', f'"{symbol}"').replace(', "bare"])', "])"))
    (tmp_path / "spec.json").write_text(json.dumps({"id": "f", "fields": [{"type": "stamp", "name": "s"}]}))
    for line in ("build spec.json --out form", "simulate form/f.pdf --out scans --count 1 --dpi 100"):
        done = run_formkit(*line.split(), "--plugin", "stamp.py", cwd=tmp_path)
        assert done.returncode == 0, done.stderr


def test_a_built_in_kind_cannot_be_replaced():
    with pytest.raises(InputError, match='a kind of cell "digit" of its own'):
        register_recogniser("digit", lambda cells: [])
