"""Counts the wrong values that review leaves, for a script that knows the truth of simulated rosters.

python -m benchmarks.review --work DIR --hands SET.npz [--count 30] [--in-browser 60]

The first values of Check are typed whole in a real Chromium. The rest is asked as the page would ask it.
"""

import argparse
import csv
import shutil
from collections import Counter
from pathlib import Path

from benchmarks import rosters
from reader import api
from reader.review.app import review_app
from reader.simulation.handwriting import TEST, load_handwriting
from reader.simulation.stack import simulate
from tests.review.keyboard import Keyboard
from tests.support.bench import Person
from tests.support.browser import Server, chromium, tab

Truth = dict[tuple[str, str], str]
WRITING = "?"


def type_in_browser(folder: Path, truth: Truth, most: int) -> int:
    """Each value in one go, with a second Enter out of habit."""
    with Server("review", folder) as server, chromium() as browser, tab(browser, server.url) as page:
        person, item, typed = Keyboard(page, "script"), page.locator(".item"), 0
        while typed < most and item.count():
            true = truth.get((item.get_attribute("data-sheet_page"), person.field), "")
            if true == WRITING:
                person.press("Alt+s")
                continue
            person.burst(*true, "Enter", "Enter", gap=60) if true else person.press("Alt+b")
            while item.count() and page.locator(".item [role=alert]").is_visible():
                person.press("Enter")
            typed += 1
    return typed


def clear_check(person: Person, truth: Truth) -> Counter[str]:
    counts = Counter[str]()
    while item := person.next():
        true = truth.get((item["sheet_page"], item["field"]), "")
        person.answer(item, insist=True, **({"keep_picture": True} if true == WRITING else {"text": true}))
        counts["values"] += 1
        if item["editor"] == "boxes" and true not in ("", item["value"]):
            counts["misread numbers"] += 1
            counts["of them on one key"] += true in item["candidates"]
    return counts


def clear_grid(person: Person, truth: Truth, slots) -> int:
    tiles = 0
    for kind in person("grid-groups")["kinds"]:
        for symbol in (*kind["keys"], ""):
            after = 0
            while after is not None:
                found = person("cells", kind=kind["kind"], symbol=symbol, doubtful=True, after=after)
                for cell in found["cells"]:
                    true = truth.get((cell["sheet_page"], cell["field"]), "")
                    cell["symbol"] = slots[cell["field"]].question.encode(true)[cell["index"]]
                person("fix", cells=found["cells"])
                tiles, after = tiles + len(found["cells"]), found["after"]
    return tiles


def wrong_by_status(folder: Path, truth: Truth) -> dict[str, int]:
    with api.Results(folder) as results:
        entries = {(s.id, path): entry for s in results.sheets() for path, entry in s.entries.items()}
    judged = ((entry, truth.get(key, entry.value)) for key, entry in entries.items())
    return dict(Counter(entry.status for entry, true in judged if true not in (WRITING, entry.value)))


def measure(options: argparse.Namespace) -> None:
    form, work = rosters.roster(options), options.work / f"{options.hands.stem}-{options.count}"
    scans, read = work / "scans", work / "read"
    if not scans.exists():
        simulate(
            form, scans, handwriting=[load_handwriting(options.hands, TEST)], count=options.count, dpi=200
        )
    shutil.rmtree(read, ignore_errors=True)
    api.read(scans, form, read, jobs=1)
    with api.Results(read) as results, (scans / "truth.csv").open(encoding="utf-8", newline="") as file:
        sheets = {Path(page.file).name: page.sheet or page.id for page in results.pages()}
        truth = {(sheets[row["file"]], row["field"]): row["value"] for row in csv.DictReader(file)}
    print(f"{len(truth):,} values. Wrong before review: {wrong_by_status(read, truth)}")
    for with_grid in (False, True):
        shutil.rmtree(folder := work / "reviewed", ignore_errors=True)
        shutil.copytree(read, folder)
        typed = (
            type_in_browser(folder, truth, options.in_browser) if options.in_browser and not with_grid else 0
        )
        with review_app(folder) as app:
            person = Person(app, "script")
            tiles = clear_grid(person, truth, form.template.spec.slots) if with_grid else 0
            counts = dict(clear_check(person, truth))
        wrong = wrong_by_status(folder, truth)
        print(f"{tiles} tiles, {typed} values in the browser, then {counts}. Wrong: {wrong}")


if __name__ == "__main__":
    parser = rosters.parser(__doc__.splitlines()[0], count=30)
    parser.add_argument("--hands", type=Path, required=True, help="a set that the model has not seen")
    parser.add_argument("--in-browser", type=int, default=60)
    measure(parser.parse_args())
