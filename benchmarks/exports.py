"""Times each export, publishing and purging through the command line, on made-up rosters.

python -m benchmarks.exports 30000 [--keep DIR] [--only xlsx odk]
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXPORTS = {
    "xlsx": ["--format", "xlsx", "--out", "out.xlsx"],
    "csv": ["--format", "csv", "--out", "csv"],
    "csv, hashed": ["--format", "csv", "--out", "shared.zip", "--share", "hash"],
    "json": ["--format", "json", "--out", "out.json"],
    "odk": ["--format", "odk", "--out", "odk"],
    "odk, zipped": ["--format", "odk", "--out", "odk.zip"],
    "contacts": ["--format", "contacts", "--out", "calls.csv", "--column", "block", "--column", "pregnant"],
    "totals": ["--format", "totals", "--out", "totals.csv", "--by", "block"],
    "indicators": ["--format", "indicators", "--out", "indicators.csv", "--spec", "spec.json"],
}
ROSTER = Path(__file__).parents[1] / "examples" / "shg-roster.json"
INDICATORS = [
    {"name": "groups", "by": "block"},
    {"name": "members", "table": "members", "by": "block"},
    {"name": "pregnant", "table": "members", "where": "pregnant", "by": ["block", "consent"]},
    {"name": "mothers", "table": "members", "where": "child_under_6m or child_under_2y", "by": "block"},
    {"name": "reachable", "table": "members", "where": "consent and filled(phone)", "out_of": "members"},
]
WITH_PICTURES = {"json, pictures": ["--format", "json", "--out", "pictures.zip", "--pictures"]}


def print_head(count: int) -> None:
    print(f"| {count:,} rosters | CPU s | Clock s | Peak MB |\n|---|---|---|---|")


def print_row(name: str, cpu: float, clock: float, peak: float) -> None:
    print(f"| {name} | {cpu:.1f} | {clock:.1f} | {peak / 2**20:.0f} |", flush=True)


def await_end(process: subprocess.Popen) -> tuple[float, float]:
    """Its CPU seconds and peak bytes, with those of its children. Needs os.wait4, which Windows lacks."""
    _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{process.args} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 2**10)


def measure(name: str, arguments: list[str | Path], folder: Path) -> None:
    start, command = time.perf_counter(), [sys.executable, "-m", "formkit", *arguments]
    cpu, peak = await_end(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL))
    print_row(name, cpu, time.perf_counter() - start, peak)


def fill(*arguments: object) -> None:
    """In another process, since a command's peak memory starts at that of the one that starts it."""
    subprocess.run([sys.executable, "-m", "benchmarks.big_store", *map(str, arguments)], check=True)


def first_number(results: Path) -> str:
    with (results / "shg-roster-members.csv").open(encoding="utf-8", newline="") as file:
        return next(csv.DictReader(file))["phone"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int)
    parser.add_argument(
        "--keep", type=Path, help="a results folder to fill, or to use again; it is not purged"
    )
    parser.add_argument("--only", nargs="+", help="the names of the lines to measure")
    parser.add_argument("--pictures", action="store_true", help="give each sheet a picture")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        results = given.keep.resolve() if given.keep else scratch / "results"
        if not results.exists():
            # With no doubts every sheet goes to ODK and every number is checked, which is the most work.
            fill(results, given.count, "--doubtful", 0, *["--pictures"] * given.pictures)
        spec = json.loads(ROSTER.read_bytes()) | {"indicators": INDICATORS}
        (scratch / "spec.json").write_text(json.dumps(spec))
        print_head(given.count)
        for title, options in (EXPORTS | (WITH_PICTURES if given.pictures else {})).items():
            if title in (given.only or [title]):
                measure(title, ["export", results, *options], scratch)
        if "purge" in (given.only or ["purge"]):
            results = shutil.copytree(results, scratch / "copy") if given.keep else results
            measure("the folder's own files", ["merge", results, "--out", results], scratch)
            for option, value in (("--person", first_number(results)), ("--field", "phone")):
                measure(f"purge {option}", ["purge", results, option, value, "--yes"], scratch)


if __name__ == "__main__":
    main()
