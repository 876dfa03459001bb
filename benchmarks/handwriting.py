"""Measures the digit model on real handwriting: as cut-out pictures, and on simulated pages.

python -m benchmarks.handwriting DATA sets pages strangers new-script
"""

import argparse
import csv
import os
import string
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks import rosters
from reader import api
from reader.evaluation.read_sets import NUMBER_LENGTH, in_boxes, judge
from reader.recognition.digits import digit_reader
from reader.review.items import SURE_CELL, sureness
from reader.sheets.entries import REVIEW
from reader.sheets.open_page import OpenPage
from reader.simulation import pen, scores
from reader.simulation.captures import CAPTURES
from reader.simulation.handwriting import TEST, lift, load_handwriting, set_down
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer, sample_values
from reader.store.settings import REVIEW_BELOW

TEST_SPLITS = (
    "latin-mnist", "latin-swiss", "latin-kensanata", "devanagari-dhcd", "bengali-numtadb", "persian-hoda",
    "urdu-uhat", "arabic-madbase",
)  # fmt: skip
UNSEEN = (
    "latin-kerala", "latin-congo", "latin-vietnam", "latin-kenya", "devanagari-nhcd", "bengali-cmaterdb",
    "persian-jahantab",
)  # fmt: skip
LOOK_ALIKES = "OoDQIilJjZzSsGbgq"
"""Letters that a person could not tell from a digit either, with no word around them."""


def held_out(data: Path, name: str):
    (path,) = data.glob(f"digits/*/{name}.npz")
    digits = load_handwriting(path, TEST)
    return reframed(digits) if name == "urdu-uhat" else digits


def reframed(digits):
    """UHaT stretches 2 to 9 and not 0 and 1, so each digit gets a size and a place of its own."""
    rng, inks = np.random.default_rng(0), np.zeros((len(digits.labels), 48, 48), np.uint8)
    for ink, image, label in zip(inks, digits.images, digits.labels, strict=True):
        glyph = lift(image)
        extent = 48 * (rng.uniform(0.15, 0.35) if label == 0 else rng.uniform(0.5, 0.9))
        size = np.array(glyph.shape[::-1]) * extent / max(glyph.shape) * (rng.uniform(0.7, 1), 1)
        set_down(ink, glyph, 24 + rng.uniform(-0.4, 0.4, 2) * (48 - size), size)
    return replace(digits, images=~inks)


def measure_sets(options) -> None:
    print("| Set | Digits | Wrong | Flagged | Wrong and unflagged |\n|---|---|---|---|---|")
    for name in (*TEST_SPLITS, *UNSEEN):
        judged = judge(digit_reader(options.model), held_out(options.data, name))
        flagged = judged.confidence < REVIEW_BELOW.default
        shares = (f"{np.mean(part):.2%}" for part in (judged.wrong, flagged, judged.wrong & ~flagged))
        print(f"| {name} | {len(flagged):,} | {' | '.join(shares)} |")


def field_stack(options, name: str) -> Path:
    """Rosters in one field set's hands. Kerala has no 8 or 9, so its numbers do without."""
    form, digits = rosters.roster(options), held_out(options.data, name)
    folder = options.work / f"{form.template.fingerprint}-{name}-{options.count}"
    if (folder / "truth.csv").exists():
        return folder
    folder.mkdir(exist_ok=True)
    printer, rows = Printer(form), [("file", "field", "value")]
    lacking = {} if 9 in digits.labels else str.maketrans("89", "67")
    for sheet in range(options.count // 2):
        rng = np.random.default_rng([options.seed, sheet])
        values = {
            path: value.translate(lacking) for path, value in sample_values(form.template.spec, rng).items()
        }
        (paper,) = printer.filled(sheet, Writer(rng, [digits]), values)
        shot = CAPTURES["flatbed"](paper.pixels, rng)
        (folder / f"{sheet}{shot.suffix}").write_bytes(shot.encoded())
        rows += [(f"{sheet}{shot.suffix}", *item) for item in paper.values.items()]
    with (folder / "truth.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder


def tally_pages(form, folder: Path, model: Path | None, review_below: float) -> Counter:
    """Box by box. A digit is pointed at if its number is flagged and the review screen marks its box."""
    truth, tally = scores.load_truth(folder / "truth.csv"), Counter()
    with tempfile.TemporaryDirectory() as out:
        api.read(folder, form, out, model=model, review_below=review_below, jobs=1)
        with api.Results(out) as results:
            for sheet in results.sheets():
                tally["pages"] += 1
                (sheet_page,) = sheet.pages
                opened = OpenPage(results.store, sheet_page.id)
                for path, true in truth[Path(sheet_page.file).name, 1].items():
                    if true and sheet.template.spec.slots[path].question.value_type == "phone":
                        tally += tally_number(opened, path, true)
    return tally


def tally_number(sheet_page: OpenPage, path: str, true: str) -> Counter:
    question, entry = sheet_page.slot(path).question, sheet_page.entries[path]
    readings = [sheet_page.cells.readings[at] for at in sheet_page.page.fields[path]]
    whole = all(read := question.encode(entry.value))
    read = read if whole else [reading.best for reading in readings]
    wrong = sum(a != b for a, b in zip(question.encode(true), read, strict=True))
    flagged = entry.status == REVIEW
    marked = sum(bool(reading.doubt) or sureness(reading) < SURE_CELL for reading in readings)
    return Counter(
        digits=len(readings), wrong=wrong, left=wrong * (not flagged), pointed=flagged * max(1, marked),
        numbers=1, numbers_right=int(entry.value == true), numbers_flagged=int(flagged),
    )  # fmt: skip


def measure_pages(options) -> None:
    print("| Stack | Threshold | Pages | Digits | Wrong | Numbers right | Digits pointed at "
          "| Numbers flagged | Digits wrong and unflagged |\n" + "|---" * 9 + "|")  # fmt: skip
    stacks = {
        name: rosters.stack(options, name) if name in CAPTURES else field_stack(options, name)
        for name in options.stacks
    }
    for name, folder in stacks.items():
        for threshold in options.thresholds:
            t = tally_pages(rosters.roster(options), folder, options.model, threshold)
            digits, numbers = t["digits"], t["numbers"]
            print(
                f"| {name} | {threshold} | {t['pages']} | {digits:,} | {t['wrong'] / digits:.2%} "
                f"| {t['numbers_right'] / numbers:.1%} | {t['pointed'] / digits:.2%} "
                f"| {t['numbers_flagged'] / numbers:.1%} | {t['left'] / digits:.3%} |"
            )


def crossed_out(images, rng):
    inks = ~np.array([cv2.resize(image, (48, 48)) for image in images])
    for index, ink in enumerate(inks):
        cross, twice = (
            pen.trace(pen.MARK_STYLES["cross"][0], rng, 0.08),
            pen.trace("07 44 91|09 56 93", rng, 0.06),
        )
        strokes = [cross, twice, pen.shading(rng, int(rng.integers(5, 12)))][index % 3]
        pen.draw(ink, strokes, (*rng.normal(9, 2, 2), *rng.normal(30, 3, 2)), 2, int(ink.max()))
    return ~inks


def lettered(letters: str, fonts: list[Path]):
    images = []
    for font in fonts:
        for letter in letters:
            canvas = Image.new("L", (200, 200), 255)
            ImageDraw.Draw(canvas).text((100, 100), letter, 0, ImageFont.truetype(font, 90), "mm")
            glyph, ink = lift(np.asarray(canvas)), np.zeros((48, 48), np.uint8)
            set_down(ink, glyph, (24, 24), np.array(glyph.shape[::-1]) * 32 / max(glyph.shape))
            images.append(~ink)
    return np.array(images)


def share_flagged(reader, images, company) -> float:
    """Each picture is read as the last box of a number, whose other boxes settle the script."""
    pairs = np.concatenate([np.concatenate([company, pair[None]]) for pair in in_boxes(images)])
    length = len(company) + 1
    odds, unexpected = reader.read(pairs, np.arange(len(pairs)) // length, [["latin"]] * len(pairs))
    flagged = (odds[:, :10].max(axis=1) < REVIEW_BELOW.default) | (np.array(unexpected) != "")
    return float(flagged[length - 1 :: length].mean())


def measure_strangers(options) -> None:
    reader, rng = digit_reader(options.model), np.random.default_rng(0)
    swiss, others = held_out(options.data, "latin-swiss"), np.load(options.data / "marks/not-digits.npz")
    company = in_boxes(swiss.images[[np.flatnonzero(swiss.labels == digit)[0] for digit in (3, 5, 7, 2)]])
    kinds = {
        "crossed-out digits": crossed_out(rng.permutation(swiss.images)[:900], rng),
        "fractions": others["images"][others["labels"] == "fraction"],
    }
    if options.fonts:
        kinds["letters"] = lettered(string.ascii_letters, options.fonts)
        kinds["letters unlike any digit"] = lettered(
            sorted({*string.ascii_letters} - {*LOOK_ALIKES}), options.fonts
        )
    for kind, images in kinds.items():
        print(f"{kind}: {share_flagged(reader, images, company):.1%} of {len(images)} flagged")
    empty = in_boxes(others["images"][others["labels"] == "empty"])
    odds, _ = reader.read(empty, np.arange(len(empty)), [["latin"]] * len(empty))
    invented = (odds[:, :10].max(axis=1) >= REVIEW_BELOW.default).sum()
    print(f"empty boxes: {invented} of {len(empty)} read as a sure digit")
    sets = [held_out(options.data, name) for name in TEST_SPLITS[2:]]
    print("\nNumbers flagged (and wrong but unflagged), by the script expected:\n")
    print(f"| Written in | {' | '.join(s.script for s in sets)} |\n" + "|---" * (len(sets) + 1) + "|")
    for digits in sets:
        rows = rng.integers(len(digits.labels), size=200 * NUMBER_LENGTH)
        pairs, cells = in_boxes(digits.images[rows]), []
        for expected in sets:
            odds, unexpected = reader.read(
                pairs, np.arange(len(rows)) // NUMBER_LENGTH, [[expected.script]] * len(rows)
            )
            sure = odds[:, :10].max(axis=1).reshape(-1, NUMBER_LENGTH).prod(axis=1) >= REVIEW_BELOW.default
            passed = sure & (np.array(unexpected[::NUMBER_LENGTH]) == "")
            wrong = (
                (odds[:, :10].argmax(axis=1) != digits.labels[rows]).reshape(-1, NUMBER_LENGTH).any(axis=1)
            )
            cells.append(f"{1 - passed.mean():.1%} ({(passed & wrong).mean():.1%})")
        print(f"| {digits.script} | {' | '.join(cells)} |")


def measure_new_script(options) -> None:
    from reader.training import train
    from reader.training.job import Job
    from reader.training.sources import open_sources

    with tempfile.TemporaryDirectory() as out:
        started, spent = time.perf_counter(), sum(os.times()[:4])
        sources = open_sources([options.digits / "kannada-kmnist.npz"], "kannada")
        comparisons = train.train(sources, Job(Path(out), options.model, per_digit=50))
        print(f"{time.perf_counter() - started:.0f} s, and {sum(os.times()[:4]) - spent:.0f} s of CPU")
        print(*train.comparison_lines(comparisons), sep="\n")
        unseen = judge(digit_reader(Path(out)), held_out(options.data, "kannada-dig"))
        print(f"kannada-dig: {unseen.wrong.mean():.2%} wrong")


PARTS = {
    "sets": measure_sets,
    "pages": measure_pages,
    "strangers": measure_strangers,
    "new-script": measure_new_script,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds digits/ and marks/")
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--work", type=Path, default=Path("build/stacks"), help="where the stacks are kept")
    parser.add_argument("--model", type=Path)
    parser.add_argument(
        "--count", type=int, default=100, help="pages in a stack; half as many of field hands"
    )
    parser.add_argument("--stacks", nargs="+", default=["flatbed", "phone", "latin-kerala", "latin-congo"])
    parser.add_argument("--thresholds", type=float, nargs="+", default=[REVIEW_BELOW.default])
    parser.add_argument("--fonts", type=Path, nargs="+", help="handwriting fonts, to write letters with")
    options = parser.parse_args()
    options.digits, options.seed = options.data / "digits/train", 0
    for part in options.parts:
        PARTS[part](options)
        print()


if __name__ == "__main__":
    main()
