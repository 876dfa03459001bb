"""Measures free-written numbers, capitals and words on real handwriting, beside PP-OCRv6.

python -m benchmarks.free_writing DATA numbers letters words lists --ppocr PP-OCRv6_rec_small.onnx

Each picture is read as a cut-out, and again after it is pasted into a simulated page, scanned and given to
`formkit read`. PP-OCRv6 needs onnxruntime; the rapidocr wheel holds its file.
"""

import argparse
import string
import tempfile
import time
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from formkit.checker import parse_spec
from formkit.fields.free_writing import plain
from formkit.printing.build import build
from formkit.readings import Reading
from reader import api
from reader.evaluation.read_lines import comparable, judge_lines
from reader.recognition.line_model import model_for
from reader.recognition.line_view import Writing, darkness
from reader.sheets.entries import REVIEW
from reader.simulation.captures import CAPTURES
from reader.simulation.handwriting import TEST, TRAIN, load_lines
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer
from reader.store.settings import REVIEW_BELOW
from reader.training.lines import held_out

FREE = {"writing": "free"}
FIELDS = {
    "numbers-congo": {"type": "number", "min": -999, "max": 999, "decimals": 3, "width": 20, **FREE},
    "numbers-denmark": {"type": "digits", "length": 4, "width": 18, **FREE},
    "numbers-orand": {"type": "digits", "length": 8, "width": 44, **FREE},
    "numbers-drc-weather": {"type": "digits", "length": 4, "width": 26, **FREE},
    "numbers-bengali": {"type": "number", "length": 8, "width": 50, "numerals": "bengali", **FREE},
    "letters-bangladesh": {"type": "letters", "length": 1},
    "words-france": {"type": "text", "read": True, "width": 80},
    "words-prescriptions": {"type": "text", "read": True, "width": 50},
}
"""Sets that label no points are read as digits, so on pages a point in them is flagged."""

ROWS, TABLE_WIDTH = 20, 165
LIST_SIZE = 250


def lines_of(options, name):
    (path,) = options.data.glob(f"writing/*/{name}.npz")
    if not options.validation:
        return load_lines(path, TEST)
    lines = load_lines(path, TRAIN)
    return lines.subset(np.flatnonzero(held_out(lines)))


def question_of(field, lists):
    spec = parse_spec({"id": "one", "lists": lists, "fields": [{"name": "a", **field}]})
    return spec.slots["a"].question


def as_cut_outs(lines, field, lists, options):
    """Each picture's value and whether it is flagged, and the milliseconds that one takes."""
    question, numerals = question_of(field, lists), (lines.script,) * (lines.kind == "number")
    model, entries = model_for(lines.kind, options.model, numerals), list(question.expected())
    started = time.process_time()
    decoded = [
        question.decode([Reading(model.read(Writing(darkness(p), model.look), numerals, entries).odds)])
        for p in lines.pictures
    ]
    cost = 1000 * (time.process_time() - started) / len(decoded)
    return [(d.value, bool(d.doubt) or d.confidence < REVIEW_BELOW.default) for d in decoded], cost


def on_pages(lines, field, lists, options):
    count = TABLE_WIDTH // (field.get("width", 14) + 2)
    columns = [{"name": f"c{n}", "label": "A", **field} for n in range(count)]
    table = {"type": "table", "name": "t", "rows": ROWS, "columns": columns}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        form = build(parse_spec({"id": "lines", "lists": lists, "fields": [table]}), folder)
        printer, paths = Printer(form), list(form.template.pages[0].fields)
        (folder / "scans").mkdir()
        where = []
        for start in range(0, len(lines.labels), len(paths)):
            writer = Writer(np.random.default_rng(start))
            writer.pictures = dict(zip(paths, lines.pictures[start:], strict=False))
            paper = next(printer.filled(0, writer, {}, dict.fromkeys(writer.pictures, "A")))
            shot = CAPTURES[options.capture](paper.pixels, writer.rng)
            (folder / f"scans/{start}{shot.suffix}").write_bytes(shot.encoded())
            where += [(str(start), path) for path in writer.pictures]
        api.read(folder / "scans", form, folder / "out", model=options.model, jobs=1)
        with api.Results(folder / "out") as results:
            read = {Path(sheet.pages[0].file).stem: sheet.entries for sheet in results.sheets()}
    entries = [read[page].get(path) for page, path in where]
    return [(entry.value, entry.status == REVIEW) if entry else ("", False) for entry in entries]


def ppocr(lines, path):
    """Its share wrong when it is limited to the set's characters, and its milliseconds on one core."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, settings)
    symbols = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    wanted = {*"".join(lines.labels)} | ({*string.ascii_letters} if lines.kind != "number" else set())
    allowed = [at for at, symbol in enumerate(symbols) if not symbol or symbol in wanted]
    started, wrong = time.process_time(), []
    for picture, label in zip(lines.pictures, lines.labels, strict=True):
        grey = cv2.resize(picture, (round(picture.shape[1] * 48 / len(picture)), 48)) / np.float32(127.5) - 1
        padded = np.pad(grey, ((0, 0), (0, max(0, 320 - grey.shape[1]))))
        (scores,) = session.run(None, {session.get_inputs()[0].name: np.tile(padded, (1, 3, 1, 1))})
        text = "".join(symbols[allowed[at]] for at, _ in groupby(scores[0][:, allowed].argmax(axis=1)))
        wrong.append(comparable(text, lines) != comparable(label, lines))
    return f"{np.mean(wrong):.1%} ({1000 * (time.process_time() - started) / len(wrong):.0f} ms)"


def shares(read, truth):
    wrong = np.array([value != true for (value, _), true in zip(read, truth, strict=True)])
    flagged = np.array([flag for _, flag in read])
    return " / ".join(f"{np.mean(part):.1%}" for part in (wrong, flagged, wrong & ~flagged))


def measure_sets(kind, options):
    print("| Set | Cells | PP-OCRv6 | Ours, no rule | Cut-outs* | ms | On pages* |\n" + "|---" * 7 + "|")
    for name, field in FIELDS.items():
        if name.startswith(kind) and (lines := lines_of(options, name)).labels:
            question = question_of(field, {})
            truth = [question.decode([Reading({label.upper(): 1.0})]).value for label in lines.labels]
            judged = judge_lines(lines, options.model)
            if lines.kind == "letter":
                cut, cost = (
                    list(zip(judged.read, judged.confidence < REVIEW_BELOW.default, strict=True)),
                    np.nan,
                )
            else:
                cut, cost = as_cut_outs(lines, field, {}, options)
            theirs = ppocr(lines, options.ppocr) if options.ppocr else "not run"
            pages = shares(on_pages(lines, field, {}, options), truth)
            figures = [theirs, f"{judged.wrong.mean():.1%}", shares(cut, truth), f"{cost:.1f}", pages]
            print(f"| {name} | {len(truth):,} | {' | '.join(figures)} |", flush=True)
    print("\n*Wrong / flagged / wrong and unflagged.")


def measure_lists(options):
    """The list holds names that no training label has; so do the strangers, as far as there are any."""
    trained = {plain(word) for word in options.words.read_text().split()} if options.words else set()
    for path in options.data.glob("writing/train/words-*.npz"):
        taught = load_lines(path, TRAIN)
        trained |= {
            plain(label) for label, held in zip(taught.labels, held_out(taught), strict=True) if not held
        }
    france, medicines = lines_of(options, "words-france"), lines_of(options, "words-prescriptions")
    unseen = sorted({label for label in france.labels if plain(label) not in trained})
    names = np.random.default_rng(0).permutation(unseen)[:LIST_SIZE].tolist()
    print("| Set | Entries | Read as | On the list: wrong / flagged / wrong and unflagged | Others flagged |")
    print("|---" * 5 + "|")
    for lines, entries in ((france, names), (medicines, sorted({*medicines.labels})[::2])):
        listed = np.isin([plain(label) for label in lines.labels], [plain(entry) for entry in entries])
        field = {"type": "text", "list": "all", "width": FIELDS[lines.name]["width"]}
        cut, cost = as_cut_outs(lines, field, {"all": entries}, options)
        pages = on_pages(lines, field, {"all": entries}, options)
        for how, read in ((f"cut-outs, {cost:.1f} ms", cut), ("pages", pages)):
            on = [(plain(read[at][0]), read[at][1]) for at in np.flatnonzero(listed)]
            off = [read[at][1] for at in np.flatnonzero(~listed)]
            figures = shares(on, [plain(lines.labels[at]) for at in np.flatnonzero(listed)])
            print(
                f"| {lines.name} | {len(entries)} | {how} | {figures} of {len(on)} "
                f"| {np.mean(off):.1%} of {len(off)} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds writing/")
    parser.add_argument("parts", nargs="+", choices=["numbers", "letters", "words", "lists"])
    parser.add_argument("--ppocr", type=Path, help="its recognition network")
    parser.add_argument("--words", type=Path, help="the words that samples were composed of")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--capture", choices=CAPTURES, default="flatbed")
    parser.add_argument("--validation", action="store_true", help="use what training held out, not the tests")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for part in options.parts:
        measure_lists(options) if part == "lists" else measure_sets(part, options)
        print()


if __name__ == "__main__":
    main()
