"""What the command line does for Windows, as far as another system can show it."""

import os

from formkit.cli import expanded
from tests.support.office import run_formkit


def test_only_stars_and_question_marks_are_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SET", "other")
    for name in ("scan1.jpg", "scan[1].jpg", "scan[1] b.jpg"):
        (tmp_path / name).touch()
    as_given = ["scan[1].jpg", "$SET", "%SET%", "note=why?", "~lock"]
    assert expanded(as_given) == as_given
    assert expanded(["scan[1]*", "scan?.jpg"]) == ["scan[1] b.jpg", "scan[1].jpg", "scan1.jpg"]


def test_redirected_output_keeps_hindi_whatever_the_code_page(tmp_path):
    done = run_formkit("check", tmp_path / "सूची.json", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "सूची.json" in done.stderr
