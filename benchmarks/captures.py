"""Reads simulated rosters from each kind of capture, and measures accuracy and alignment."""

import tempfile
from pathlib import Path

import numpy as np
import shapely

from benchmarks import rosters
from reader import api
from reader.alignment.find_page import Found
from reader.pages.documents import Opener
from reader.pages.sources import Source
from reader.pipeline.read_page import PageReader
from reader.simulation import scores

KINDS = ("flatbed", "feeder", "photocopy", "phone", "chat")


def scored(form, folder: Path) -> tuple[scores.Score, api.Summary]:
    with tempfile.TemporaryDirectory() as out:
        summary = api.read(folder, form, out)
        with api.Results(out) as results:
            return scores.score(results.store, scores.load_truth(folder / "truth.csv")), summary


def mean_iou(form, folder: Path) -> float:
    finder, overlaps = PageReader([form]).finder, []
    for name, true in np.load(folder.with_suffix(".npz")).items():
        scan = next(Opener().views(Source(folder / name, None, ""), 0))
        if isinstance(found := finder.find(scan), Found):
            corners = found.alignment.warp.locate(found.alignment.blank.cell_corners) + 0.5
            a, b = shapely.polygons(true), shapely.polygons(corners / max(scan.shape))
            overlaps.append(
                np.mean(shapely.area(shapely.intersection(a, b)) / shapely.area(shapely.union(a, b)))
            )
    return float(np.mean(overlaps))


def figures(tally: scores.Tally) -> str:
    return f"{1 - tally.wrong / tally.total:.2%}, {tally.flagged / tally.total:.2%}, {tally.wrong_unflagged}"


def main() -> None:
    parser = rosters.parser(__doc__, count=100)
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--blank", action="store_true", help="read unfilled forms, and count invented values")
    parser.add_argument("--mistakes", action="store_true")
    options = parser.parse_args()
    form = rosters.roster(options)
    if not options.blank:
        print("Right, flagged, and how many are wrong and unflagged:\n")
        print("| Scan | Pages read | Cell IoU | Digits right | Phones | Checkboxes | From empty rows |")
        print("|---|---|---|---|---|---|---|")
    for kind in options.kinds:
        folder = rosters.stack(options, kind, blank=options.blank)
        score, summary = scored(form, folder)
        read = f"{summary.pages['read']} of {score.pages}"
        if options.blank:
            print(
                f"{kind}: {read} read; {score.fields.wrong} values invented, {score.fields.flagged} flagged"
            )
        else:
            boxes = score.by_type["checkbox"]
            iou, digits = mean_iou(form, folder), 1 - score.digits.wrong / score.digits.total
            fields = f"{figures(score.by_type['phone'])} | {figures(boxes)} of {boxes.total:,}"
            print(f"| {kind} | {read} | {iou:.3f} | {digits:.2%} | {fields} | {score.invented} |")
        if options.mistakes:
            print(*summary.unread, *summary.remarks, *score.mistakes, sep="\n")


if __name__ == "__main__":
    main()
