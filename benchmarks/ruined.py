"""Reads pages that are not the form, or are ruined, and counts the wrong values that go unflagged."""

import copy
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks import rosters
from formkit.adopt.adopt import adopt
from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from reader.pages.documents import load_reference
from reader.simulation import scores
from reader.simulation.captures import CAPTURES
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer, sample_values

DPI = 200


def half(pixels, rng):
    cut = int(rng.uniform(0.35, 0.7) * pixels.shape[axis := int(rng.integers(2))])
    return np.split(pixels, [cut], axis)[rng.integers(2)].copy()


def covered(pixels, rng):
    corners = (rng.random(2) + rng.normal(0, 0.2, (4, 2))) * pixels.shape[1::-1]
    return cv2.fillPoly(
        pixels, [cv2.convexHull(corners.astype(np.int32))], [int(rng.choice([15, 130, 255]))] * 3
    )


def blurred(pixels, rng):
    return cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 1.5) * DPI / 25.4)


def shaken(pixels, rng):
    length = round(rng.uniform(1, 5) * DPI / 25.4)
    return cv2.blur(pixels, (length, 1) if rng.random() < 0.5 else (1, length))


def tiny(pixels, rng):
    scale = rng.uniform(250, 800) / max(pixels.shape)
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def jammed(pixels, rng):
    """The feeder slips, and a band of the page is left out."""
    top, band = (rng.uniform((0.3, 0.01), (0.7, 0.09)) * len(pixels)).astype(int)
    return np.vstack([pixels[:top], pixels[top + band :], np.full_like(pixels[:band], 255)])


def crumpled(pixels, rng):
    rows, columns = pixels.shape[:2]
    bend = cv2.resize(
        rng.normal(0, rng.uniform(0.5, 3) * DPI / 25.4, (12, 9, 2)).astype(np.float32), (columns, rows)
    )
    return cv2.remap(
        pixels, bend + np.mgrid[:rows, :columns][::-1].transpose(1, 2, 0).astype(np.float32), None, 1
    )


def near_identical(spec: dict) -> list[dict]:
    variants = [copy.deepcopy(spec) for _ in range(4)]
    tables = [next(field for field in variant["fields"] if field["type"] == "table") for variant in variants]
    tables[0]["columns"][2:] = tables[0]["columns"][:1:-1]
    tables[1]["rows"] -= 1
    tables[2]["columns"].pop()
    variants[3] |= {"id": "other-roster", "title": "Pension list"}
    return variants


def as_adopted(form, out: Path):
    """The same form, known by its picture alone."""
    fields = []
    for path, positions in (page := form.template.pages[0]).fields.items():
        name, boxes = plain(path), [list(page.cells[at].box) for at in positions]
        if (kind := page.cells[positions[0]].kind) != "code":
            shape = {
                "digit": {"type": "digits", "boxes": boxes},
                "mark": {"type": "checkbox", "box": boxes[0]},
            }
            fields.append({"name": name, **shape.get(kind, {"type": "text", "box": boxes[0]})})
    return adopt(load_reference(form.pdf), {"fields": fields}, out, "adopted")


def plain(path: str) -> str:
    return path.replace("[", "_").replace("].", "_")


def main() -> None:
    parser = rosters.parser(__doc__, count=500)
    parser.add_argument("--adopted", action="store_true", help="know the roster by its picture alone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.work) as name:
        work, spec = Path(name), json.loads(rosters.ROSTER.read_bytes())
        roster = build(parse_spec(spec), work / "form", copies=1 if options.adopted else 100)
        others = [
            *near_identical(spec),
            *(json.loads(p.read_bytes()) for p in rosters.ROSTER.parent.glob("*survey.json")),
        ]
        strangers = [
            Printer(build(parse_spec(other, rosters.ROSTER.parent), work / f"{n}"), DPI)
            for n, other in enumerate(others)
        ]
        ruins = [half, covered, blurred, shaken, tiny, jammed, crumpled, None, None, None]
        (work / "scans").mkdir()
        truth, own = {}, Printer(roster, DPI)
        for number in range(options.count):
            rng, ruin = np.random.default_rng([options.seed, number]), ruins[number % len(ruins)]
            printer = own if ruin else strangers[which := int(rng.integers(len(strangers)))]
            paper = next(printer.filled(number, Writer(rng), sample_values(printer.template.spec, rng)))
            pixels = ruin(paper.pixels, rng) if ruin else paper.pixels
            if not ruin and rng.random() < 0.5:
                pixels[: len(pixels) // 6, -len(pixels) // 7 :] = 255  # its QR code is torn off
            shot = CAPTURES[rng.choice(["flatbed", "phone"])](pixels, rng).turned(int(rng.integers(4)))
            file = f"{ruin.__name__ if ruin else f'stranger{which}'}-{number}{shot.suffix}"
            (work / "scans" / file).write_bytes(shot.encoded())
            truth[file, 1] = paper.values if ruin else None
        form = as_adopted(roster, work / "adopted") if options.adopted else roster
        api.read(work / "scans", form, work / "out")
        report(work / "out", truth, form)


def report(out: Path, truth: dict, form) -> None:
    counts, slots = defaultdict(Counter), form.template.spec.slots
    with api.Results(out) as results:
        sheets = {sheet.pages[0].file.rpartition("/")[2]: sheet for sheet in results.sheets()}
        for key, values in truth.items():
            count = counts[key[0].partition("-")[0]]
            count.update(pages=1, read=key[0] in sheets)
            if values is None:
                entries = sheets[key[0]].entries.values() if key[0] in sheets else ()
                count.update(unflagged=sum(entry.status == "ok" for entry in entries))
            elif key[0] in sheets:
                named = {
                    name: v for path, v in values.items() for name in (path, plain(path)) if name in slots
                }
                score = scores.score(results.store, {key: named})
                count.update(
                    fields=score.fields.total,
                    flagged=score.fields.flagged,
                    unflagged=score.fields.wrong_unflagged,
                )
                for mistake in score.mistakes:
                    if mistake.entry.status != "review":
                        print(mistake)
    print("| Pages | How many | Read | Their fields flagged | Wrong and unflagged |\n|---|---|---|---|---|")
    for kind, count in sorted(counts.items()):
        flagged = count["flagged"] / max(1, count["fields"])
        print(f"| {kind} | {count['pages']} | {count['read']} | {flagged:.0%} | {count['unflagged']} |")


if __name__ == "__main__":
    main()
