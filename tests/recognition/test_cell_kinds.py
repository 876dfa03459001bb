"""A plug-in can bring a kind of cell of its own."""

import json

from tests.support.office import read_csv, run_formkit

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
