"""Times adopted forms on real scans, beside marksense, another reader on PyPI.

For marksense, give --peer the Python of an environment that has it. It reads only the marks.
"""

import json
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks import rosters, timing
from benchmarks.real_scans import adopt_case
from reader import api

PEER = """
import json, sys, time, cv2, marksense
cv2.setNumThreads(1)
for scan in sys.argv[3:]:
    started = time.process_time()
    marksense.read_form(scan, sys.argv[1])
    print(time.process_time() - started, file=open(sys.argv[2], "a"))
"""


def peer_costs(python: Path, case: Path, scans: list[Path], work: Path) -> list[float]:
    description = json.loads((case / "fields.json").read_bytes())
    choices = [field["options"] for field in description["fields"] if "options" in field]
    questions = [
        {
            "question_num": number,
            "options": [
                {
                    "option_index": index,
                    "roi": option["box"],
                    "expected_mark": "check",
                    "value": option["value"],
                }
                for index, option in enumerate(options)
            ],
        }
        for number, options in enumerate(choices, 1)
    ]
    if not questions:
        return []
    page = {
        "canonical_size": description["size"],
        "template_image": str(case.resolve() / "reference.png"),
        "questions": questions,
    }
    (work / "peer.json").write_text(
        json.dumps({"form_type": "case", "canonical_dpi": 200, "pages": {"1": page}})
    )
    timing.run(python, "-c", PEER, work / "peer.json", work / "costs", *scans)
    return list(map(float, (work / "costs").read_text().split()))


def own_costs(form, scans: list[Path], out: Path) -> list[float]:
    """Between one page's end and the next one's; the first page is read once more, to warm up."""
    warm_up = out.with_suffix(scans[-1].suffix)
    warm_up.write_bytes(scans[-1].read_bytes() + b"\0")
    ends = []
    api.read([warm_up, *scans], form, out, jobs=1, progress=lambda *_: ends.append(time.process_time()))
    return [end - start for start, end in pairwise(ends)]


def main() -> None:
    parser = rosters.parser(__doc__, count=20)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", type=Path)
    options = parser.parse_args()
    floor = timing.cpu_each(timing.grey_decode, sorted(rosters.stack(options, "flatbed").glob("*.jpg")))
    print(f"F: {floor * 1e3:.1f} ms. Medians of CPU time:\n")
    print("| Case | Its decode, ms | formkit, ms | Beyond it, in F | marksense, ms |\n|---|---|---|---|---|")
    for case in sorted(path for path in options.folder.iterdir() if path.is_dir()):
        scans = sorted((case / "scans").iterdir())
        with tempfile.TemporaryDirectory() as name:
            own = median(own_costs(adopt_case(case, Path(name)), scans, Path(name) / "out"))
            peer = peer_costs(options.peer, case, scans, Path(name)) if options.peer else []
        decode = median(timing.cpu_each(timing.grey_decode, [scan]) for scan in scans)
        theirs = f"{median(peer) * 1e3:.0f}" if peer else ""
        beyond = (own - decode) / floor
        print(f"| {case.name} | {decode * 1e3:.0f} | {own * 1e3:.0f} | {beyond:.1f} | {theirs} |")


if __name__ == "__main__":
    main()
