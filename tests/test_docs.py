"""The manual and the published schemas say what the code does."""

import json
import re
import runpy

import pytest

from formkit.api import lay_out, parse_spec
from formkit.fields import field_types
from tests.support.office import ROOT

DOCS = ROOT / "docs"
PAGES = [DOCS / f"{name}.md" for name in ("forms", "field-types", "rules", "printing", "plugins")]


def test_the_schemas_and_the_reference_are_current():
    for path, text in runpy.run_path(str(DOCS / "generate.py"))["texts"]().items():
        assert path.read_text("utf-8") == text, "run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_specs_in_a_page_are_valid_and_its_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    for data in map(json.loads, re.findall(r"```json\n(.*?)```", text, re.DOTALL)):
        spec = data if "id" in data else {"id": "f", "fields": [data, {"type": "checkbox", "name": "last"}]}
        assert lay_out(parse_spec(spec)).drawings
    for link in re.findall(r"\]\(([^)#]+)[^)]*\)", text):
        assert (DOCS / link).exists(), link


def test_each_type_is_shown_with_the_settings_of_its_picture():
    blocks = re.findall(r"```json\n(.*?)```", (DOCS / "field-types.md").read_text("utf-8"), re.DOTALL)
    shown = {data["type"]: data for data in map(json.loads, blocks)}
    for name, kind in field_types().items():
        assert kind.example.items() <= shown.get(name, {}).items(), name


def test_the_tutorial_quotes_the_example_plugin():
    code = (ROOT / "examples" / "blood-pressure" / "formkit_blood_pressure.py").read_text("utf-8")
    assert code in (DOCS / "plugins.md").read_text("utf-8")
