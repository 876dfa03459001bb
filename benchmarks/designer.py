"""Measures the designer: what it finds on a picture, and how soon its preview follows an edit.

python -m benchmarks.designer boxes [FOLDER_OF_CASES]
python -m benchmarks.designer tables
python -m benchmarks.designer upright [FOLDER_OF_CASES]
python -m benchmarks.designer preview
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from formkit.checker import load_spec
from formkit.designer.find_boxes import find_boxes
from formkit.designer.preview import regions_of
from formkit.designer.ruled_tables import find_table
from formkit.designer.upright import right_turn
from formkit.fields.nesting import walk
from formkit.layout.flow import lay_out
from formkit.printing.build import build
from formkit.spec.examples import EXAMPLES, example_names, start_from
from reader.pages.documents import load_reference
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer, sample_values
from tests.designer.boxes import share_found, worn
from tests.support import browser

EDITS = 30
FOLLOWED = """async ([input, text]) => {
    const picture = document.querySelector(".sheet img"), before = picture.src, start = performance.now();
    input.value = text;
    input.dispatchEvent(new Event("input"));
    await new Promise((loaded) => (picture.onload = () => picture.src !== before && loaded()));
    await picture.decode();
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def report(name, page, wanted):
    start = time.process_time()
    found = find_boxes(page)
    seconds = time.process_time() - start
    print(f"{name:44}{len(wanted):7}{share_found(wanted, found):9.1%}{len(found):10}{seconds:8.2f}")


def boxes(cases=None):
    cv2.setNumThreads(1)
    print(f"{'':44}{'boxes':>7}{'found':>9}{'proposed':>10}{'CPU s':>8}")
    for path in sorted(Path(cases).glob("*/fields.json")) if cases else ():
        described = json.loads(path.read_bytes())
        wanted = [
            box
            for field in described["fields"]
            for box in field.get("boxes") or [option["box"] for option in field["options"]]
        ]
        state = "blank" if described["reference_is_blank"] else "filled"
        report(f"{path.parent.name}, {state}", load_reference(path.with_name("reference.png"))[0], wanted)
    for name, _, page, wanted in example_pages():
        report(name, page, wanted)


def example_pages():
    """Each example's first page, blank and filled in, as a poor scan."""
    for name in example_names():
        with tempfile.TemporaryDirectory() as folder:
            form, rng = build(load_spec(EXAMPLES / f"{name}.json"), Path(folder)), np.random.default_rng(0)
            printer = Printer(form, 150)
            for state, values in {"blank": {}, "filled": sample_values(form.template.spec, rng)}.items():
                paper = next(printer.filled(0, Writer(rng), values))
                yield f"{name}, {state} and worn", form, *worn(paper.pixels, form.template.pages[0], rng)


def tables():
    cv2.setNumThreads(1)
    print(f"{'':48}{'rows':>5}{'found':>7}{'columns':>9}{'found':>7}{'CPU s':>8}")
    for name, form, page, _ in example_pages():
        spec, first = form.template.spec, form.template.pages[0]
        regions = {region.source: region.box for region in regions_of(lay_out(spec)) if region.page == 1}
        for path, field in walk(spec.children):
            if field.type_name == "table" and path in regions:
                start = time.process_time()
                table = find_table(page, tuple(np.array(regions[path]) * page.shape[1] / first.size[0]))
                seconds = time.process_time() - start
                slots = [spec.slots[cell.field] for cell in first.cells]
                rows = len({slot.row for slot in slots if slot.table == field.name})
                columns = sum(f"{path}{column}" in regions for column in field.children())
                columns += field.settings.get("row_numbers", True) + len(field.settings.get("row_labels", ()))
                body = len(table.columns[0].rows) - table.head - table.foot if table else 0
                across = len(table.columns) if table else 0
                print(f"{name:48}{rows:5}{body:7}{columns:9}{across:7}{seconds:8.2f}")


def upright(cases=None):
    cv2.setNumThreads(1)
    real = [load_reference(path)[0] for path in Path(cases).glob("*/reference.png")] if cases else []
    for name, pages in {"real forms": real, "worn examples": [each[2] for each in example_pages()]}.items():
        told = [(right_turn(np.rot90(page, n).copy()), 90 * n) for page in pages for n in range(4)]
        right, silent = sum(a == b for a, b in told), sum(a is None for a, _ in told)
        print(f"{name}, at 4 turns: {right} right, {silent} not told, {len(told) - right - silent} wrong")


def preview():
    with tempfile.TemporaryDirectory() as folder:
        start_from("household-survey", spec := Path(folder, "survey.json"))
        with (
            browser.Server("design", spec) as server,
            browser.chromium() as chromium,
            browser.tab(chromium, server.url) as page,
        ):
            page.get_by_text("2 pages.").wait_for()
            page.locator(".entry", has_text="Date of visit").click()
            label = page.get_by_label("Label", exact=True).element_handle()
            times = []
            for number in range(EDITS):
                page.wait_for_timeout(700)
                times.append(page.evaluate(FOLLOWED, [label, f"Date of visit {number}"]))
    times.sort()
    print(
        f"From an edit to the new picture on screen, {EDITS} edits of a two-page form: "
        f"median {statistics.median(times):.0f} ms, nine in ten under {times[EDITS * 9 // 10 - 1]:.0f} ms, "
        f"slowest {times[-1]:.0f} ms."
    )


if __name__ == "__main__":
    {"boxes": boxes, "tables": tables, "upright": upright, "preview": preview}[sys.argv[1]](*sys.argv[2:])
