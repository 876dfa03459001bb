"""Measures the review in a real Chromium.

python -m benchmarks.review keys --work DIR [--digits DIR]     a scripted operator on simulated rosters
python -m benchmarks.review speed --work DIR [--count 30000]    waiting times in a large made-up store
"""

import csv
import os
import shutil
import statistics
import time
from pathlib import Path

from benchmarks import big_store, rosters
from reader import api
from reader.publish import publish
from reader.report.report import write_report
from reader.store.database import Store
from tests.review.keyboard import Keyboard
from tests.support.browser import Server, chromium, tab

SHOWN = """() => {
    const item = document.querySelector(".item");
    const boxes = [...item?.querySelectorAll(".digit") ?? []];
    return item && {
        ...item.dataset, digits: boxes.map((box) => box.textContent),
        doubtful: boxes.flatMap((box, at) => box.matches(".doubt") ? [at] : []),
        guided: item.textContent.includes("marked digit"),
        chosen: item.querySelector("[aria-pressed=true]")?.firstChild.textContent,
        warned: !item.querySelector("[role=alert]").hidden,
    };
}"""
TIMED_KEY = """(key) => new Promise((done) => {
    const before = document.querySelector(".item"), started = performance.now();
    const watch = new MutationObserver(() => {
        if (document.querySelector(".item") === before) return;
        watch.disconnect();
        requestAnimationFrame(() => done(performance.now() - started));
    });
    watch.observe(document.body, {childList: true, subtree: true});
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, code: key, bubbles: true}));
})"""


def keys_for(item, true):
    """What a person presses who sees the truth in the picture."""
    if not item["digits"]:
        if item.get("chosen"):
            return ["Enter"] if item["chosen"] == true else [true[0]]
        return ["Enter"] if true else ["Alt+b"]  # handwriting stays a picture
    if not true:
        return ["b"]
    wrong = [at for at, (shown, digit) in enumerate(zip(item["digits"], true, strict=True)) if shown != digit]
    if not wrong:
        return ["Enter"]
    if item["guided"] and set(wrong) <= set(item["doubtful"]):
        typed = [true[at] for at in item["doubtful"] if at <= wrong[-1]]
        return typed if wrong[-1] == item["doubtful"][-1] else [*typed, "Enter"]
    return ["Home", *true[: wrong[-1] + 1], "Enter"] if item["guided"] else [*true[: wrong[-1] + 1], "Enter"]


def clear_queue(person, truth):
    looked, last = 0, ""
    person.go("Check")
    while item := person.page.evaluate(SHOWN):
        looked += 1
        for key in ["Enter"] if item["warned"] else keys_for(item, truth[item["sheet_page"], item["field"]]):
            person.enter() if key == "Enter" != last else person.press(key)
            last = key
    return looked


def clear_grid(person, truth):
    """The doubtful boxes of each digit. A click counts as a key."""
    looked, page = 0, person.page
    person.go("Grid")
    while (digit := page.locator(".chip[aria-current]").first.inner_text()).isdigit():
        tiles = page.locator(".tile")
        for at, tile in enumerate(tiles.evaluate_all("(tiles) => tiles.map((tile) => ({...tile.dataset}))")):
            looked += 1
            if (true := truth[tile["sheet_page"], tile["field"]][int(tile["index"]) :][:1]) != digit:
                tiles.nth(at).dispatch_event("click")
                person.strokes += 1
                person.press(true or "Space")
        person.enter() if tiles.count() else person.press("n")
    return looked


def phones_right(folder, phones):
    with api.Results(folder) as results:
        values = {
            (sheet.id, path): e.value for sheet in results.sheets() for path, e in sheet.entries.items()
        }
    right = sum(values.get(key) == number for key, number in phones.items())
    return f"{right:,} of {len(phones):,} right ({right / len(phones):.2%})"


def measure_keys(options):
    scans, read = rosters.stack(options, options.capture), options.work / "review-read"
    for leftover in (read, options.work / "review-done"):
        shutil.rmtree(leftover, ignore_errors=True)
    summary = api.read(scans, rosters.roster(options), read, jobs=1, review_below=options.review_below)
    with api.Results(read) as results, (scans / "truth.csv").open(encoding="utf-8", newline="") as file:
        sheets = {Path(page.file).name: page.sheet or page.id for page in results.pages()}
        truth = {(sheets[row["file"]], row["field"]): row["value"] for row in csv.DictReader(file)}
    phones = {key: value for key, value in truth.items() if key[1].endswith("phone") and value}
    typing = sum(map(len, phones.values()))
    print(f"{dict(summary.pages)}; {summary.doubts} values flagged; typing the phones takes {typing:,} keys")
    print(f"before review: {phones_right(read, phones)}")
    for with_grid in (True, False):
        folder = shutil.copytree(read, options.work / "review-done")
        with Server("review", folder) as server, chromium() as browser, tab(browser, server.url) as page:
            person = Keyboard(page, "script")
            person.strokes = 0
            boxes = clear_grid(person, truth) if with_grid else 0
            values = clear_queue(person, truth)
        print(
            f"{'grid, then queue' if with_grid else 'queue alone'}: {phones_right(folder, phones)} with "
            f"{person.strokes} keys ({person.strokes / typing:.2%}), on {boxes} boxes and {values} values"
        )
        shutil.rmtree(folder)
    shutil.rmtree(read)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_queue(person, server, queue, key):
    page = person.page
    person.go(queue)
    left, cpu, waits = page.inner_text(".progress b"), cpu_seconds(server.process), []
    for _ in range(100):
        if key == "Enter":
            page.keyboard.insert_text("name")
        waits.append(page.evaluate(TIMED_KEY, key))
        page.wait_for_timeout(200)
    each = (cpu_seconds(server.process) - cpu) / len(waits)
    print(
        f"{queue}, {left}: key to next value {statistics.median(waits):.0f} ms, 95% within "
        f"{statistics.quantiles(waits, n=20)[-1]:.0f} ms; the server's CPU {1000 * each:.0f} ms"
    )


def time_request(page, server, name, **body):
    cpu, started = cpu_seconds(server.process), time.perf_counter()
    assert page.request.post(f"{server.url}api/{name}", data={"operator": "script", "tab": "", **body}).ok
    waited, cpu = time.perf_counter() - started, cpu_seconds(server.process) - cpu
    print(f"{name}: {waited:.2f} s; the server's CPU {cpu:.2f} s")


def measure_speed(options):
    folder = options.work / f"review-{options.count}"
    if not folder.exists():
        big_store.fill(folder, options.count, pictures=True)
    with Store(folder) as store:
        publish(store)
        started = time.process_time()
        write_report(store)
        print(f"report: {1000 * (time.process_time() - started) / options.count:.2f} ms of CPU a page")
    with chromium() as browser:
        for launch in range(3):
            started = time.perf_counter()
            with Server("review", folder) as server, tab(browser, server.url) as page:
                person = Keyboard(page, "script")
                page.locator(".item canvas").first.wait_for()
                opening, cpu = time.perf_counter() - started, cpu_seconds(server.process)
                print(f"command to first value: {opening:.2f} s; the server's CPU {cpu:.2f} s")
                if launch == 2:
                    time_request(page, server, "search", text="9999999999")
                    time_request(page, server, "cells", kind="digit", symbol="7", doubtful=True)
                    time_request(page, server, "next", queue="spot")
                    time_queue(person, server, "Check", "u")
                    time_queue(person, server, "Handwriting", "Enter")
                    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    parser = rosters.parser(__doc__.splitlines()[0], count=0)
    parser.add_argument("what", choices=["keys", "speed"])
    parser.add_argument("--capture", default="flatbed")
    parser.add_argument("--review-below", type=float)
    given = parser.parse_args()
    given.count = given.count or (200 if given.what == "keys" else 30_000)
    (measure_keys if given.what == "keys" else measure_speed)(given)
