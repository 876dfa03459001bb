"""The manual says what the product does."""

import re
import runpy
import subprocess
import sys

import pytest

from formkit import api
from tests.support.office import ROOT, read_csv

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    made = runpy.run_path(str(ROOT / "docs" / "commands.py"))
    assert made["PAGE"].read_text("utf-8") == made["reference"](), "run: python docs/commands.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_example_runs(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "example.py").write_text(code, "utf-8")
    done = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith("3 pages read")
    assert read_csv(tmp_path / "results" / "visits.csv")[0]["household"] == "0042"


def test_the_forms_api_takes_paths_as_strings(tmp_path):
    (tmp_path / "blocks.csv").write_text("block\nGaya\nNalanda\n")
    path, out = str(ROOT / "examples" / "shg-roster.json"), str(tmp_path / "forms")
    spec = api.load_spec(path)
    form = api.build(spec, out, values=api.read_batch(str(tmp_path / "blocks.csv"), spec).values)
    found = [api.check(path), api.load_form(str(form.pdf)), *api.find_forms([out])]
    assert [each.template.fingerprint for each in found] == [form.template.fingerprint] * 3
