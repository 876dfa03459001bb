import json

import numpy as np
import pytest

from formkit.checker import load_spec
from formkit.printing.build import build
from reader.simulation.writer import sample_values
from tests.support import made_up
from tests.support.bench import Bench, about
from tests.support.office import ROOT


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.json")), ids=lambda path: path.stem)
def test_accepting_what_is_shown_keeps_the_value_of_every_kind_of_field(tmp_path, reviewers, path):
    spec = load_spec(path)
    values = sample_values(spec, np.random.default_rng(0))
    coded = {question.name: values[question.name] for question in spec.given_at_printing}
    form = build(spec, tmp_path / "form", values=[coded], run=made_up.RUN)
    bench = Bench(tmp_path, json.loads(path.read_bytes()), form=form)
    sheet = bench.add(values)
    (a,) = reviewers(bench.out, "A")
    kinds = {}
    for page in a("sheet", sheet_page=sheet)["pages"]:
        for value in page["values"]:
            if value["value"]:
                kinds.setdefault(
                    spec.slots[value["field"]].question.type_name, (page["sheet_page"], value["field"])
                )
    assert kinds
    for sheet_page, field in kinds.values():
        item = a("value", sheet_page=sheet_page, field=field)
        shown = {"symbols": item["symbols"]} if item["editor"] == "boxes" else {"text": item["value"]}
        assert a("correct", **about(item), **shown).get("value") == values[field], field
