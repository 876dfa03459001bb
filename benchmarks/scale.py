"""Reads a small and a large stack of distinct pages, and kills a run again and again.

The pages are pasted together from a pool of written cells, at 150 dpi, all with one copy number:
the worst case for finding duplicates.
"""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks import rosters, timing
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer, sample_values

POOL = 40
TABLES = ("values.csv", "pages.csv", "shg-roster.csv", "shg-roster-members.csv")


def pasted_stack(form, folder: Path, count: int) -> list[Path]:
    printer, rng = Printer(form, 150), np.random.default_rng(0)
    papers = [
        next(printer.filled(0, Writer(rng), sample_values(form.template.spec, rng))) for _ in range(POOL)
    ]
    pool = [cv2.cvtColor(paper.pixels, cv2.COLOR_BGR2GRAY) for paper in papers]
    page = form.template.pages[0]
    windows = [
        np.s_[y // 2 : (y + h) // 2, x // 2 : (x + w) // 2] for x, y, w, h in (c.box for c in page.cells)
    ]
    written = {
        path: [n for n, paper in enumerate(papers) if paper.values[path.split(".")[0] + ".name"]]
        for path in page.fields
        if "." in path
    }
    folder.mkdir(exist_ok=True)
    files = [folder / f"{number:05}.jpg" for number in range(count)]
    for number, file in enumerate(files):
        if not file.exists():
            choice, sheet = random.Random(number).choice, pool[number % POOL].copy()
            for path, hands in written.items():
                for position in page.fields[path] if number % POOL in hands else ():
                    sheet[windows[position]] = pool[choice(hands)][windows[position]]
            cv2.imwrite(str(file), sheet, [cv2.IMWRITE_JPEG_QUALITY, 60])
    return files


def command(form, scans: Path, out: Path) -> list[str]:
    return [sys.executable, "-m", "formkit", "read", str(scans), "--form", str(form.pdf), "--out", str(out)]


def measure(form, work: Path, count: int) -> None:
    scans, out = work / f"pasted-{count}", work / "scale"
    pasted_stack(form, scans, count)
    shutil.rmtree(out, ignore_errors=True)
    before, started, peak = psutil.Process().cpu_times(), time.perf_counter(), 0
    run = psutil.Popen(command(form, scans, out), stdout=subprocess.PIPE, text=True)
    while run.poll() is None:
        for process in (run, *run.children()):
            peak = (
                max(peak, process.as_dict(["memory_info"], ad_value=None)["memory_info"].rss)
                if process.is_running()
                else peak
            )
        time.sleep(0.25)
    wall, cpu = time.perf_counter() - started, sum(psutil.Process().cpu_times()[2:4]) - sum(before[2:4])
    again = timing.run(*command(form, scans, out)).wall
    stored = (out / "results.sqlite").stat().st_size / count
    print(
        f"{run.stdout.readline().strip()} {cpu / count * 1e3:.1f} ms of CPU a page; "
        f"{peak / 1e6:.0f} MB a process; "
        f"{stored / 1e3:.0f} kB of store a page; again in {again / wall:.1%} of the time"
    )
    shutil.rmtree(out)


def kill_repeatedly(form, work: Path, count: int = 500, kills: int = 20) -> None:
    scans, whole, broken = work / f"pasted-{count}", work / "unbroken", work / "broken"
    pasted_stack(form, scans, count)
    for out in (whole, broken):
        shutil.rmtree(out, ignore_errors=True)
    start_up = timing.read([scans / "00000.jpg", scans / "00001.jpg"], form.pdf, jobs=2).wall
    seconds, moments, hits = timing.run(*command(form, scans, whole)).wall, random.Random(0), 0
    for _ in range(kills):
        run = subprocess.Popen(
            command(form, scans, broken), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        time.sleep(moments.uniform(0.5 * start_up, start_up + 1.2 * seconds / kills))
        hits += run.poll() is None
        run.kill()
        run.wait()
    timing.run(*command(form, scans, broken))
    same = all((whole / name).read_bytes() == (broken / name).read_bytes() for name in TABLES)
    print(f"Killed {hits} times in {count} pages: the tables are {'the same' if same else 'DIFFERENT'}")


def main() -> None:
    parser = rosters.parser(__doc__, count=3000)
    parser.add_argument("--kill", action="store_true")
    options = parser.parse_args()
    form = rosters.roster(options)
    kill_repeatedly(form, options.work) if options.kill else measure(form, options.work, options.count)


if __name__ == "__main__":
    main()
