"""How often two pictures of one sheet are recognised, and two sheets with the same answers kept apart."""

import argparse
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from benchmarks import rosters
from formkit.checker import load_spec, parse_spec
from formkit.printing.build import build
from reader.pipeline.read_page import PageReader
from reader.pipeline.read_picture import read_picture
from reader.sheets.compare_ink import shared_writing
from reader.sheets.duplicates import compare, could_be_one, symbols_of
from reader.simulation.captures import CAPTURES
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer


def poll(questions: int, *more: dict):
    fields = [{"type": "choice", "name": f"q{n}", "options": ["a", "b", "c"]} for n in range(questions)]
    return parse_spec({"id": "poll", "fields": [*more, *fields]})


def verdicts(form, mark: str, papers: int) -> dict[bool, Counter]:
    """One writer fills in the same answers again and again, and each paper is captured in three ways."""
    printer, reader, cells = Printer(form, 200), PageReader([form]), form.template.pages[0].cells
    writer, captures = Writer(np.random.default_rng(1)), []
    writer.mark, values = mark, printer.sample(0, writer.rng)
    for number in range(papers):
        pixels = next(printer.filled(0, writer, values)).pixels
        for way in ("flatbed", "photocopy", "chat"):
            encoded = CAPTURES[way](pixels, writer.rng).encoded()
            (scan,) = read_picture(
                reader, [cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE)]
            )
            captures.append((number, (symbols_of(scan.readings, cells), scan.hand), scan.ink))
    counts = {True: Counter(), False: Counter()}
    for (first, a, ink_a), (second, b, ink_b) in combinations(captures, 2):
        writing = shared_writing(form.template, 1, ink_a, ink_b)
        counts[first == second][
            compare(cells, a, b, writing=writing) if could_be_one(a[0], b[0]) else "different"
        ] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=12)
    papers = parser.parse_args().papers
    cases = [("roster", load_spec(rosters.ROSTER), "tick")]
    cases += [(f"{n} {mark}s", poll(n), mark) for mark in ("tick", "fill") for n in (14, 6, 2)]
    cases += [("a name and 14 fills", poll(14, {"type": "text", "name": "name"}), "fill")]
    print("Pairs judged the same / unsure / different:\n\n| Sheet | One paper | Two papers |\n|---|---|---|")
    for name, spec, mark in cases:
        with tempfile.TemporaryDirectory() as work:
            counts = verdicts(build(spec, Path(work)), mark, papers)
        shown = [
            " / ".join(str(counts[one][v]) for v in ("same", "unsure", "different")) for one in (True, False)
        ]
        print(f"| {name} | {shown[0]} | {shown[1]} |")


if __name__ == "__main__":
    main()
