"""Times `formkit serve` on the loopback address, with clerks in real browsers and senders at once.

python -m benchmarks.office --work DIR [--count 30000] [--clerks 8] [--keys 40] [--photos 5]
"""

import os
import re
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks import rosters
from reader.publish import publish
from reader.simulation.stack import simulate
from reader.store.database import Store
from reader.store.decisions import decisions_after
from tests.support import made_up
from tests.support.browser import Server, chromium, tab
from tests.support.network import Caller, invitation

SENDERS = 2
WORKING = """(keys) => { window.worked = (async () => {
    const item = () => document.querySelector(".item"), done = [];
    const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));
    while (done.length < keys) {
        do await pause(400 + 800 * Math.random());
        while (!item() || document.body.ariaBusy === "true");
        const before = item(), started = performance.now();
        const shown = new Promise((wake) => new MutationObserver((changes, watch) => {
            if (item() !== before) watch.disconnect(), requestAnimationFrame(wake);
        }).observe(document.body, {childList: true, subtree: true}));
        const key = {key: "u", code: "KeyU", altKey: true, bubbles: true};
        document.body.dispatchEvent(new KeyboardEvent("keydown", key));
        await shown;
        done.push([before.dataset.sheet_page, before.dataset.field, performance.now() - started]);
    }
    return done;
})(); }"""


def photos_of(form, folder: Path, count: int) -> list[bytes]:
    if not folder.exists():
        simulate(form, folder, count=count, capture="phone")
    pictures = (
        cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR) for file in sorted(folder.glob("*.jpg"))
    )
    enlarged = (
        cv2.resize(it, None, fx=(scale := (12e6 / it[..., 0].size) ** 0.5), fy=scale) for it in pictures
    )
    return [cv2.imencode(".jpg", picture)[1].tobytes() for picture in enlarged]


def send(caller: Caller, photos: list[bytes]) -> list[tuple[float, str]]:
    timed = []
    for number, photo in enumerate(photos):
        time.sleep(3)
        started = time.perf_counter()
        (reply,) = caller.upload(photo, str(number))
        timed.append((time.perf_counter() - started, reply["id"]))
    return timed


def cpu_seconds(server: Server) -> dict[int, float]:
    process = psutil.Process(server.process.pid)
    return {each.pid: sum(each.cpu_times()[:2]) for each in (process, *process.children())}


def measure(options) -> None:
    full, folder, form = (
        options.work / f"office-{options.count}",
        options.work / "served",
        rosters.roster(options),
    )
    if not full.exists():
        made_up.fill(full, options.count, pictures=True)
        with Store(full) as store:
            publish(store)
    for leftover in (folder, options.work / "served-photos"):
        shutil.rmtree(leftover, ignore_errors=True)
    shutil.copytree(full, folder)
    photos = photos_of(form, options.work / f"photos-{options.photos}", SENDERS * options.photos + 1)
    command = "serve", folder, "--host", "127.0.0.1", "--port", 0, "--form", form.pdf.parent
    with Server(*command) as server, chromium() as browser, ExitStack() as tabs:
        url, fingerprint = re.search(
            r"(https://\S+).*fingerprint ([^\n]*)", server.output, re.DOTALL
        ).groups()
        pages = [
            tabs.enter_context(tab(browser, url, ignore_https_errors=True)) for _ in range(options.clerks)
        ]
        for number, page in enumerate(pages):
            page.goto(invitation(server.url, f"clerk {number}", "clerk"))
            page.get_by_role("button", name="Join").click()
            page.locator(".item").wait_for(timeout=120_000)
        callers = [Caller(url, fingerprint) for _ in range(SENDERS)]
        for number, caller in enumerate(callers):
            caller.sign_in(invitation(server.url, f"sender {number}", "sender"))
        callers[0].upload(photos.pop(), "first")
        before = cpu_seconds(server)
        with ThreadPoolExecutor(SENDERS) as phones:
            sending = phones.map(send, callers, [photos[start::SENDERS] for start in range(SENDERS)])
            for page in pages:
                page.evaluate(WORKING, options.keys)
            keys = [key for page in pages for key in page.evaluate("window.worked")]
            sent = [each for timed in sending for each in timed]
        used = {pid: seconds - before.get(pid, 0) for pid, seconds in cpu_seconds(server).items()}
        server.stop(kill=True)
    with Store(folder) as store:
        kept = {(decision.scan, decision.field) for decision in decisions_after(store)}
        lost = sum(tuple(key[:2]) not in kept for key in keys)
        lost += sum(not store.one("SELECT 1 FROM pages WHERE id = ?", id) for _, id in sent)
    waits, seconds = [key[2] for key in keys], [each[0] for each in sent]
    median, most = np.percentile(waits, [50, 95])
    twice = len(keys) - len({tuple(key[:2]) for key in keys})
    each_key = 1000 * used.pop(server.process.pid) / len(keys)
    print(f"{len(keys)} keys: median {median:.0f} ms, 95% within {most:.0f} ms")
    print(f"values shown to two people: {twice}; lost to a kill: {lost}")
    print(f"{len(sent)} photos: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")
    print(f"the server's CPU for a key, with all else that it did: {each_key:.0f} ms")
    print(f"CPU of its other processes, oldest first: {[round(used[pid], 1) for pid in sorted(used)]} s")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    parser = rosters.parser(__doc__.splitlines()[0], count=30_000)
    for name, default in (("clerks", 8), ("keys", 40), ("photos", 5)):
        parser.add_argument(f"--{name}", type=int, default=default)
    measure(parser.parse_args())
