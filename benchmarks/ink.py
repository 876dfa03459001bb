"""Reads pages that each show a habit of real writers, and counts the values that are wrong and unflagged.

python -m benchmarks.ink FOLDER          # with forms/, scans/ and expected.csv (file,field,value)
python -m benchmarks.ink [--pages N]     # the simulator's habits, in every kind of capture
python -m benchmarks.ink --ordinary      # what the ink map adds in flags and time where there is no habit
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from reader.pipeline import read_page
from reader.simulation import scores
from reader.simulation.captures import CAPTURES
from reader.simulation.habits import HABITS, HARMLESS, STRUCK_OUT
from reader.simulation.handwriting import TEST, load_set
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer

KINDS = ("flatbed", "feeder", "photocopy", "phone", "chat")
DAY_BOOK = {
    "id": "day-book",
    "title": "Day book",
    "fields": [
        {"type": "choice", "name": "place", "options": ["clinic", "school", "market", "home"]},
        {"type": "choice", "name": "stock", "options": ["soap", "salts", "nets"], "multiple": True},
        {
            "type": "table",
            "name": "people",
            "rows": 14,
            "columns": [
                {"type": "text", "name": "name"},
                {"type": "number", "name": "amount", "length": 4},
                {"type": "checkbox", "name": "paid"},
                {"type": "checkbox", "name": "referred"},
                {"type": "signature", "name": "signed", "width": 28},
            ],
        },
    ],
}


def judged(scan: Path, forms, truth: dict[str, str]) -> dict[str, tuple[bool, bool, str]]:
    """By field: whether it is wrong, whether it is flagged, and what was read."""
    with tempfile.TemporaryDirectory() as out:
        api.read(scan, forms, out, jobs=1)
        with api.Results(out) as results:
            entries = {path: e for sheet in results.sheets() for path, e in sheet.entries.items()}
    verdicts = {}
    for path, true in truth.items():
        entry = entries.get(path)
        read = (entry.value or "?" * (entry.status == "image")) if entry else ""
        flagged = bool(entry) and entry.status == "review"
        absent = true in (STRUCK_OUT, "", "no") and read in ("", "no")
        wrong = not absent and read != true and not (true == "?" and flagged)
        verdicts[path] = wrong, flagged, f"{read!r} for {true!r} {entry.reason if entry else ''}"
    return verdicts


def report(pages, *, mistakes: bool) -> None:
    """Each page is a name, its verdicts, and the fields that its habit touched."""
    touched, others = defaultdict(scores.Tally), defaultdict(scores.Tally)
    for name, verdicts, paths in pages:
        for path, (wrong, flagged, words) in verdicts.items():
            for row in (name, "~all"):
                (touched if path in paths else others)[row].add(wrong=wrong, flagged=flagged)
            if mistakes and wrong and not flagged:
                print(f"  {name} {path}: {words}")
    print(
        "| Habit | Values touched | Flagged | Wrong and unflagged | Others | Flagged | Wrong and unflagged |"
    )
    print("|---" * 7 + "|")
    for name in sorted(touched.keys() | others.keys()):
        cells = (f"{t.total} | {t.flagged} | {t.wrong_unflagged}" for t in (touched[name], others[name]))
        print(f"| {name.strip('~')} | {' | '.join(cells)} |")


def from_folder(folder: Path):
    for (file, _), truth in scores.load_truth(folder / "expected.csv").items():
        yield file, judged(folder / "scans" / file, folder / "forms", truth), truth


def drawn(habits: dict, options, scratch: Path):
    """The name of each page's habit, its capture, its file, its form and its paper."""
    form = build(parse_spec(DAY_BOOK), scratch / "form")
    printer, sets = Printer(form, options.dpi), [load_set(path, TEST) for path in options.handwriting]
    for number, (name, chosen) in enumerate(habits.items()):
        for page in range(options.pages):
            rng, kind = (
                np.random.default_rng([options.seed, number, page]),
                KINDS[(number + page) % len(KINDS)],
            )
            (paper,) = printer.filled(0, Writer(rng, sets), printer.sample(0, rng), habits=chosen)
            shot = CAPTURES[kind](paper.pixels, rng)
            (scan := scratch / f"{name}-{page}{shot.suffix}").write_bytes(shot.encoded())
            yield name, kind, scan, form, paper


def simulated(habits: dict, options):
    with tempfile.TemporaryDirectory() as scratch:
        for name, _, scan, form, paper in drawn(habits, options, Path(scratch)):
            yield name, judged(scan, form, _in_use(paper)), paper.touched


def _in_use(paper) -> dict[str, str]:
    """Unused rows would only water the shares down."""
    rows = {path.partition(".")[0] for path, value in paper.values.items() if value not in ("", "no")}
    return {p: v for p, v in paper.values.items() if p.partition(".")[0] in rows or p in paper.touched}


def ordinary(options) -> None:
    accounted, spent, counts = read_page.accounted, defaultdict(list), defaultdict(lambda: np.zeros(5, int))

    def timed(*arguments):
        accounted(*arguments)  # the first call also prepares the blank
        start, result = time.process_time(), accounted(*arguments)
        spent["map"].append(time.process_time() - start)
        return result

    habits = {"plain": [], "sloppy": [HABITS[name] for name in HARMLESS]}
    with tempfile.TemporaryDirectory() as scratch:
        for name, kind, scan, form, paper in drawn(habits, options, Path(scratch)):
            with patch.object(read_page, "accounted", timed if name == "plain" else accounted):
                after = judged(scan, form, _in_use(paper))
            with patch.object(
                read_page, "accounted", lambda _, __, readings, ___: (readings, np.zeros(0, bool))
            ):
                before = judged(scan, form, _in_use(paper))
            if name == "plain" and kind == "flatbed":
                data, start = np.fromfile(scan, np.uint8), time.process_time()
                cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
                spent["decode"].append(time.process_time() - start)
            slots = form.template.spec.slots
            marks = [path for path in after if slots[path].question.type_name in ("checkbox", "choice")]
            added = sum(after[path][1] and not before[path][1] for path in after)
            silent = sum(wrong and not flagged for wrong, flagged, _ in after.values())
            for row in (f"{name}, {kind}", f"{name}, ~all"):
                counts[row] += len(after), added, len(marks), sum(after[path][1] for path in marks), silent
    print(
        "| Pages | Values | Flags added | Fields of marks | Flagged | Wrong and unflagged |\n"
        + "|---" * 6
        + "|"
    )
    for row in sorted(counts):
        print(f"| {row.replace('~', '')} | {' | '.join(map(str, counts[row]))} |")
    cost, decode = (1000 * np.median(spent[part]) for part in ("map", "decode"))
    print(f"\nThe ink map takes {cost:.1f} ms of CPU, and decoding a flatbed's JPEG in grey {decode:.1f} ms.")


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    made.add_argument("--pages", type=int, default=5, help="for each habit")
    made.add_argument("--dpi", type=int, default=200)
    made.add_argument("--seed", type=int, default=0)
    made.add_argument("--handwriting", type=Path, action="append", default=[])
    made.add_argument("--mistakes", action="store_true")
    return made


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("folder", type=Path, nargs="?")
    arguments.add_argument("--ordinary", action="store_true")
    options = arguments.parse_args()
    if options.ordinary:
        ordinary(options)
    elif options.folder:
        report(from_folder(options.folder), mistakes=options.mistakes)
    else:
        report(simulated({name: [each] for name, each in HABITS.items()}, options), mistakes=options.mistakes)


if __name__ == "__main__":
    main()
