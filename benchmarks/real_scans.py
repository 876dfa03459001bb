"""Reads other people's really scanned forms, each scan on its own, with default settings.

python -m benchmarks.real_scans SCANS_FOLDER [CASE...] [--mistakes]
"""

import argparse
import json
import tempfile
from pathlib import Path

from formkit.adopt.adopt import adopt
from reader import api
from reader.pages.documents import load_reference
from reader.simulation import scores


def adopt_case(case: Path, out: Path):
    description = json.loads((case / "fields.json").read_bytes())
    return adopt(load_reference(case / "reference.png"), description, out, case.name)


def row(name: str, pages: str, tally: scores.Tally) -> str:
    shares = f"{tally.wrong / tally.total:.2%} | {tally.flagged / tally.total:.2%}"
    return f"| {name} | {pages} | {tally.total} | {shares} | {tally.wrong_unflagged} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--mistakes", action="store_true")
    options = parser.parse_args()
    print("| Case | Pages read | Fields | Wrong | Flagged | Wrong and unflagged |\n|---|---|---|---|---|---|")
    everything = scores.Tally()
    for name in options.cases or sorted(p.name for p in options.folder.iterdir() if p.is_dir()):
        case, tally, read = options.folder / name, scores.Tally(), 0
        truth = scores.load_truth(case / "truth.csv")
        with tempfile.TemporaryDirectory() as scratch:
            form = adopt_case(case, Path(scratch))
            for number, (key, values) in enumerate(truth.items()):
                out = Path(scratch) / str(number)
                summary = api.read(case / "scans" / Path(key[0]).name, form, out, jobs=1)
                with api.Results(out) as results:
                    score = scores.score(results.store, {key: values})
                    reasons = [e.reason for s in results.sheets() for e in s.entries.values() if e.reason]
                read += not score.lost
                tally += score.fields
                if options.mistakes:
                    print(
                        " ",
                        key[0],
                        *(page.reason for page in summary.unread),
                        {r: reasons.count(r) for r in reasons},
                    )
                    for mistake in score.mistakes:
                        print("    ", *mistake[2:])
        print(row(name, f"{read} of {len(truth)}", tally))
        everything += tally
    print(row("all", "", everything))


if __name__ == "__main__":
    main()
