"""A restless person presses whatever comes to hand, and what must hold is checked after each step."""

import re
from random import Random

import pytest

from reader.sheets.entries import unpack_entries
from reader.store.database import Store
from reader.store.decisions import UNDO, decisions_after, path_of
from reader.store.sheet_pages import rows_after
from tests.support.bench import FILLED, PHONE, SECOND

NAME, CONSENT = "members[1].name", "members[1].consent"
STEPS = 45
PLACES = ["queue?queue=check"] * 3 + ["queue?queue=write", "queue?queue=spot", "grid"]
ON_SCREEN = """() => [...document.querySelectorAll(".item, .tile")].map(
    ({dataset}) => [dataset.sheet_page, dataset.field])"""


def values(folder):
    with Store(folder) as store:
        rows = rows_after(store, 0, 100)
    return {(row.id, path): entry for row in rows for path, entry in unpack_entries(row.entries).items()}


def decisions(folder):
    with Store(folder) as store:
        return [decision for decision in decisions_after(store) if decision.topic != UNDO]


def act(person, random):
    number = "9" + "".join(random.choices("0123456789", k=9))
    keys = random.choice(
        [["Enter"], ["Enter", "Enter"], [*number, "Enter"], [*number, "Enter", "Enter"], ["7", "Enter"],
         ["1", "1"], ["0", "Enter"], ["u", "u"], ["j", "Enter"], ["s"], [*"yes", "Enter"],
         ["Home", "8", "Enter"]]
    )  # fmt: skip
    if not person.page.locator(".item").count():  # in the Grid each digit is a step of its own
        keys = ["Enter", "Enter"] if len(keys) > 2 else keys[:1]
    person.burst(*keys, gap=random.choice([20, 60, 150]))


@pytest.mark.parametrize("seed", [1])
def test_no_key_decides_the_unseen_and_undo_restores_all(bench, reviewing, seed):
    random, filled = Random(seed), FILLED | {SECOND: "9876543211", NAME: "?"}
    for _ in range(8):
        bench.add(filled, doubtful=random.sample([PHONE, SECOND, CONSENT, "meets"], 3))
    earlier, undone = [], 0
    with reviewing(bench.out) as person:
        for _ in range(STEPS):
            before, count = values(bench.out), len(decisions(bench.out))
            shown, dice = set(map(tuple, person.page.evaluate(ON_SCREEN))), random.random()
            if dice < 0.15 and earlier:
                person.page.evaluate("document.querySelector('[data-keys=\",z,\"]').click()")
                person.wait()
                assert values(bench.out) == earlier.pop()
                undone += 1
            elif dice < 0.3:
                person.open(random.choice(PLACES))
            elif dice < 0.35:
                person.page.reload()
                person.wait()
            else:
                act(person, random)
                decided = {(d.scan, path_of(d.field)) for d in decisions(bench.out)[count:]}
                after = values(bench.out)
                assert decided <= shown
                assert {key for key in before | after if before.get(key) != after.get(key)} <= decided
                earlier += [before] * bool(decided)
        person.open("queue?queue=check")
        left = int(person.page.inner_text(".progress b").split()[0])
    assert undone > 2 and len(earlier) > 5, "the walk did something"
    table = {(row["sheet"], row["field"]): (row["value"], row["status"]) for row in bench.table("values")}
    assert table == {key: entry[:2] for key, entry in values(bench.out).items()}
    disputed = sum(entry.why == "@disputed" for entry in values(bench.out).values())
    flagged = sum(status == "review" for _, status in table.values())
    assert left + disputed == flagged
    report = re.sub(r"(<[^>]*>|\s)+", " ", (bench.out / "report.html").read_text("utf-8"))
    assert f"Doubtful values to check {left} " in report
