"""Whether dense pages read as surely as the roster: simulates, photographs and reads each spec given.

python -m benchmarks.layouts --work DIR [--digits FOLDER] [--count 2] [--capture phone] [SPEC]...
"""

import shutil
from pathlib import Path

from benchmarks.rosters import HANDS, ROSTER, parser
from formkit.api import build, load_spec
from reader.api import Results, read
from reader.simulation.handwriting import TEST, load_handwriting
from reader.simulation.scores import load_truth, score
from reader.simulation.stack import simulate

EXAMPLES = ("shg-roster", "antenatal-register", "immunisation-tally", "cash-list")


def main() -> None:
    options = parser(__doc__, count=2)
    options.add_argument("--capture", default="phone")
    options.add_argument("specs", nargs="*", type=Path, default=[ROSTER.with_stem(name) for name in EXAMPLES])
    options = options.parse_args()
    hands = [load_handwriting(options.digits / f"{name}.npz", TEST) for name in HANDS if options.digits]
    for path in options.specs:
        spec, work = load_spec(path), options.work / path.stem
        shutil.rmtree(work, ignore_errors=True)
        given = {question.name: "Gaya" for question in spec.given_at_printing}
        form = build(spec, work / "form", values=[given], copies=options.count, run="bench")
        how = {"count": options.count, "capture": options.capture, "seed": options.seed}
        simulate(form, work / "scans", handwriting=hands, **how)
        read([work / "scans"], [form.pdf], work / "results", jobs=1)
        with Results(work / "results") as results:
            found = score(results.store, load_truth(work / "scans" / "truth.csv"))
        print(f"{path.stem}: {found.pages} pages, {len(found.lost)} lost; {found.fields}")
        for kind, tally in found.by_type.items():
            print(f"  {kind}: {tally}")


if __name__ == "__main__":
    main()
