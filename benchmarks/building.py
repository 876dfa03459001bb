"""CPU time and size of print runs, and the cost of loading a template. Each run is a whole command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from formkit.spec.examples import EXAMPLES, example_names
from formkit.template.files import load_form

COPIES = 5000


def build(example: str, out: Path, *options: object) -> tuple[float, Path]:
    before = os.times()
    command = [sys.executable, "-m", "formkit", "build", EXAMPLES / f"{example}.json", "--out", out, *options]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, out / f"{example}.pdf"


def report(title: str, seconds: float, pdf: Path) -> None:
    start = time.process_time()
    load_form(pdf)
    loading = time.process_time() - start
    print(
        f"{title}: {seconds:.1f} s, {pdf.stat().st_size / COPIES:.0f} bytes a page, loads in {loading:.2f} s"
    )


def main(work: Path) -> None:
    for example in example_names():
        seconds = median(build(example, work / f"{example}-{n}")[0] for n in range(3))
        print(f"{example}, one copy: {seconds:.2f} s")
    report(
        f"{COPIES} rosters", *build("shg-roster", work / "copies", "--set", "block=Gaya", "--copies", COPIES)
    )
    rows = "".join(f"School {n},{n % 10000:04},Pupil number {n}\n" for n in range(COPIES))
    (work / "batch.csv").write_text(f"school,id,name\n{rows}", "utf-8")
    report(f"{COPIES} pre-printed forms", *build("attendance", work / "batch", "--batch", work / "batch.csv"))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
