"""A ruined page may fail or be flagged, but gives no wrong value unflagged."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reader.api import Results
from reader.simulation.captures import CAPTURES
from reader.simulation.writer import Writer
from tests.support.office import DPI, ROOT, Office


def assert_safe(office, truth):
    office.read()
    if office.pages()["page"]["status"] == "read":
        assert not office.misread("page", truth)[0]
    else:
        assert office.pages()["page"]["reason"]


def scan_skipping(office, paper, table, rows):
    tops = {cell.field: cell.box[1] * DPI / 300 for cell in office.form.template.pages[0].cells}
    start = round(tops[f"{table}[2].name"]) - 3
    band = round(rows * (tops[f"{table}[2].name"] - tops[f"{table}[1].name"]))
    rest = np.delete(paper.pixels, np.s_[start : start + band], 0)
    office.scan(np.pad(rest, ((0, band), (0, 0), (0, 0)), "edge"), "page")


@pytest.mark.parametrize("rows", [0.5, 1, 2])
def test_a_feeder_that_skips_rows_shifts_no_value(office, paper, rows):
    scan_skipping(office, paper, "people", rows)
    assert_safe(office, paper.values)


def test_nor_does_it_in_a_short_table_far_from_the_lower_marks(tmp_path):
    spec = json.loads((ROOT / "examples" / "shg-roster.json").read_bytes())
    next(field for field in spec["fields"] if field["type"] == "table")["rows"] = 6
    (paper,) = (office := Office(tmp_path, spec)).fill()
    scan_skipping(office, paper, "members", 1)
    assert_safe(office, paper.values)


@pytest.mark.parametrize("part", [np.s_[:700], np.s_[560:], np.s_[:, :700], np.s_[:, 500:]], ids=str)
@pytest.mark.parametrize("capture", ["flatbed", "phone"])
def test_half_a_page_invents_nothing(office, paper, part, capture):
    office.scan(paper.pixels[part].copy(), "page", capture)
    assert_safe(office, paper.values)


def test_an_eight_whose_top_is_covered_is_not_a_sure_zero(office):
    (paper,) = office.printer.filled(0, Writer(np.random.default_rng(1)), {"worker": "123458"})
    cell = [cell for cell in office.form.template.pages[0].cells if cell.field == "worker"][-1]
    x, y, width, height = np.array(cell.box) * DPI / 300
    edge = np.array(
        [(x - width, y - 0.6 * height), (x + 3 * width, y + 2 * height), (x + 3 * width, y - height)]
    )
    office.scan(cv2.fillPoly(paper.pixels.copy(), [edge.astype(np.int32)], (15, 15, 15)), "page")
    office.read()
    with Results(office.out) as results:
        entry = next(results.sheets()).entries["worker"]
    assert entry.status == "review"
    assert "covered" in entry.reason


@pytest.mark.parametrize("shade", [15, 130, 255])
@pytest.mark.parametrize("seed", range(3))
def test_the_edge_of_something_on_the_page_is_no_entry(office, paper, shade, seed):
    corners = np.random.default_rng(seed).uniform((300, 450), (1240, 1000), (3, 2)).astype(np.int32)
    office.scan(cv2.fillPoly(paper.pixels.copy(), [corners], (shade,) * 3), "page")
    assert_safe(office, paper.values)


questions = st.one_of(
    st.builds(lambda length: {"type": "digits", "length": length}, st.integers(1, 6)),
    st.builds(
        lambda n, many: {"type": "choice", "options": list("abc"[:n]), "multiple": many},
        st.integers(2, 3),
        st.booleans(),
    ),
    st.sampled_from([{"type": "checkbox"}, {"type": "text"}]),
)


def named(fields):
    return [{**field, "name": f"f{index}"} for index, field in enumerate(fields)]


tables = st.builds(
    lambda rows, columns: {"type": "table", "rows": rows, "columns": named(columns)},
    st.integers(1, 5),
    st.lists(questions, min_size=1, max_size=2),
)


@settings(
    max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(
    fields=st.lists(questions | tables, min_size=1, max_size=3),
    paper=st.sampled_from(["A4", "A5", "Letter"]),
    orientation=st.sampled_from(["portrait", "landscape"]),
    capture=st.sampled_from(list(CAPTURES)),
    seed=st.integers(0, 1000),
)
def test_any_form_from_any_capture_is_read(tmp_path_factory, fields, paper, orientation, capture, seed):
    spec = {"id": "any", "paper": paper, "orientation": orientation, "fields": named(fields)}
    office = Office(tmp_path_factory.mktemp("any"), spec, copies=1)
    office.printer.dpi = 200
    pages = office.fill(seed=seed)
    for page in pages:
        office.scan(np.ascontiguousarray(np.rot90(page.pixels, seed)), f"page{page.number}", capture, seed)
    office.read()
    for page in pages:
        office.assert_read(f"page{page.number}", page.values)
