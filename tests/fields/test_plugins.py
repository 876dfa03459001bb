"""Outside field types. They are loaded in processes of their own, because registering cannot be undone."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from tests.support.office import ROOT, read_csv, run_formkit

EXAMPLE = ROOT / "examples" / "blood-pressure"
PLUGIN, SPEC = EXAMPLE / "formkit_blood_pressure.py", EXAMPLE / "screening.json"
CONFORMANCE = """
from formkit.fields import Drawing, Place, register
from formkit.fields.conformance import check_field_type
from formkit_blood_pressure import BloodPressure

def drawn(*corners):
    def draw(self, room):
        boxes = Drawing(47, 10)
        for x, y in corners:
            boxes.add_box(Place("digit", 7, 9), x, y)
        return boxes
    return {"draw": draw}

check_field_type(BloodPressure)
for name, methods in {
    "invents": {"invent": lambda self, random: "80/120"},
    "encodes": {"split": lambda self, value: value.split("/")[::-1]},
    "overlaps": drawn(*[(6 * n, 0) for n in range(6)]),
    "strays": drawn(*[(7 * n - 5, 0) for n in range(6)]),
    "crowds": drawn((0, -48), *[(7 * n, 0) for n in range(5)]),
}.items():
    try:
        check_field_type(register(type(name, (BloodPressure,), {"type_name": name, **methods})))
    except AssertionError as error:
        print(name, " ".join(str(error).split()))
"""


def test_the_example_is_short_and_conforms_and_faulty_types_are_told_why_they_do_not():
    assert len(PLUGIN.read_text("utf-8").splitlines()) < 60
    done = subprocess.run(
        [sys.executable, "-B", "-c", CONFORMANCE],
        cwd=EXAMPLE,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    told = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    assert "is faulty" in told["invents"]
    assert "and read as" in told["encodes"]
    assert "by 1.0 mm" in told["overlaps"]
    assert "5.0 mm into the printer's margin" in told["strays"]
    assert "from an alignment mark" in told["crowds"]


def test_a_loose_file_works_from_build_to_read_and_is_asked_for_when_it_is_missing(tmp_path):
    def formkit(*arguments):
        return run_formkit(*arguments, cwd=tmp_path, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})

    assert formkit("build", SPEC, "--out", "form", "--plugin", PLUGIN, "--plugin", PLUGIN).returncode == 0
    simulate = ("simulate", "form/screening.pdf", "--out", "scans", "--count", "1", "--dpi", "200")
    assert formkit(*simulate, "--plugin", PLUGIN).returncode == 0
    read = ("read", "scans", "--form", "form", "--out", "results")
    refused = formkit(*read)
    assert (refused.returncode, "--plugin FILE" in refused.stderr) == (2, True)
    assert formkit(*read, "--plugin", PLUGIN).returncode == 0
    truth = {row["field"]: row["value"] for row in read_csv(tmp_path / "scans" / "truth.csv")}
    rows = [row for row in read_csv(tmp_path / "results" / "values.csv") if row["field"].endswith("pressure")]
    settled = [row for row in rows if row["status"] == "ok"]
    assert settled
    assert all(row["value"] == truth[row["field"]] for row in settled)


def test_an_installed_type_joins_the_schema(tmp_path):
    entries = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    ((group, points),) = entries.items()
    (metadata := tmp_path / "formkit_blood_pressure-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: formkit-blood-pressure\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items())
    )
    (tmp_path / PLUGIN.name).write_bytes(PLUGIN.read_bytes())
    schema = json.loads(run_formkit("schema", env={**os.environ, "PYTHONPATH": str(tmp_path)}).stdout)
    assert "highest" in schema["$defs"]["blood_pressure-field"]["properties"]


@pytest.mark.parametrize(("code", "cause"), [(None, "There is no plug-in"), ("1 / 0", "ZeroDivisionError")])
def test_a_broken_plugin_is_named(tmp_path, code, cause):
    if code:
        (tmp_path / "mine.py").write_text(code)
    done = run_formkit("schema", "--plugin", tmp_path / "mine.py")
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)
