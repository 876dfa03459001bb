"""Measures the designer: how many boxes it finds, and how soon its preview follows an edit.

python -m benchmarks.designer boxes [FOLDER_OF_CASES]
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
from formkit.printing.build import build
from formkit.spec.examples import EXAMPLES, example_names, start_from
from reader.pages.documents import load_reference
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer, sample_values
from tests.designer.boxes import share_found, worn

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
    for name in example_names():
        with tempfile.TemporaryDirectory() as folder:
            form, rng = build(load_spec(EXAMPLES / f"{name}.json"), Path(folder)), np.random.default_rng(0)
            printer = Printer(form, 150)
            for state, values in {"blank": {}, "filled": sample_values(form.template.spec, rng)}.items():
                paper = next(printer.filled(0, Writer(rng), values))
                report(f"{name}, {state} and worn", *worn(paper.pixels, form.template.pages[0], rng))


def preview():
    import browser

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
    {"boxes": boxes, "preview": preview}[sys.argv[1]](*sys.argv[2:])
