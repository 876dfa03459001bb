"""Times everyday commands on a large results folder: made-up rosters without pictures, 22 kB each.

python -m benchmarks.big_folder --work DIR --count 3000 30000 300000
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks.exports import await_end, fill, measure, print_head, print_row
from tests.support.browser import Server

ROSTER = Path(__file__).parent.parent / "examples" / "shg-roster.json"
DECISIONS = 5


def ask(server: Server, name: str, **body: object) -> dict:
    data = json.dumps({"operator": "script", "tab": "script", "queue": "check", **body}).encode()
    request = Request(f"{server.url}api/{name}", data, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.load(response)


def measure_review(folder: Path) -> None:
    """Asks what the page asks up to its first value, then decides a few values and closes the review."""
    start = time.perf_counter()
    with Server("review", folder) as server:
        item = [ask(server, name) for name in ("start", "status", "next")][-1]["item"]
        opened, process = time.perf_counter(), psutil.Process(server.process.pid)
        opening = sum(process.cpu_times()[:2])
        print_row("review, to its first value", opening, opened - start, process.memory_info().rss)
        for _ in range(DECISIONS):
            ask(
                server,
                "answer",
                unreadable=True,
                **{key: item[key] for key in ("sheet_page", "field", "version")},
            )
            item = ask(server, "next")["item"]
        server.process.terminate()
        cpu, peak = await_end(server.process)
        print_row(f"{DECISIONS} decisions, and the files", cpu - opening, time.perf_counter() - opened, peak)


def measure_all(work: Path, count: int) -> None:
    folder, start = work / "big-folder", time.perf_counter()
    shutil.rmtree(folder, ignore_errors=True)
    fill(folder, count, "--quickly")
    print(f"\nFilled in {time.perf_counter() - start:.0f} s.\n")
    print_head(count)
    measure("all files, written whole", ["merge", folder, "--out", folder], work)
    for title in ("read ten more pages", "read them again"):
        measure(title, ["read", "ten-pages", "--form", "ten-forms", "--out", folder], work)
    measure_review(folder)
    measure("export xlsx", ["export", folder, "--format", "xlsx", "--out", folder / "export.xlsx"], work)
    shutil.rmtree(folder)


def scan_ten_pages(work: Path) -> None:
    for command in (
        ["build", ROSTER, "--out", "ten-forms", "--set", "block=Gaya", "--copies", "10"],
        ["simulate", "ten-forms/shg-roster.pdf", "--out", "ten-pages", "--count", "10"],
    ):
        subprocess.run([sys.executable, "-m", "formkit", *command], cwd=work, capture_output=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, required=True, help="a folder with 12 GB free for 300,000")
    parser.add_argument("--count", type=int, nargs="+", default=[3000, 30_000])
    options = parser.parse_args()
    (work := options.work.resolve()).mkdir(parents=True, exist_ok=True)
    if not (work / "ten-pages").exists():
        scan_ten_pages(work)
    for count in options.count:
        measure_all(work, count)


if __name__ == "__main__":
    main()
