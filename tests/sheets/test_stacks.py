"""Whole stacks: strangers, versions, shuffled pages, rescans and photocopies."""

import copy
import shutil

import cv2
import numpy as np
import pytest

from formkit.adopt.adopt import adopt
from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from tests.support.bench import Bench
from tests.support.office import REGISTER, Office

TWO_PAGES = copy.deepcopy(REGISTER)
TWO_PAGES["fields"][3]["rows"] = 22
POLL = {
    "id": "poll",
    "fields": [{"type": "choice", "name": f"q{n}", "options": ["a", "b", "c"]} for n in range(10)],
}


def statuses(office):
    return {name: row["status"] for name, row in office.pages().items()}


def full_register(office):
    rng = np.random.default_rng(5)
    values = {"worker": "204815", "meets": "weekly"}
    for row in range(1, 7):
        number = "".join(map(str, rng.integers(0, 10, 10)))
        values |= {
            f"people[{row}].name": "?",
            f"people[{row}].number": number,
            f"people[{row}].consent": "yes",
        }
    return values


def without_rows(office, paper, first):
    """The same paper before its rows from `first` on were written."""
    (unfilled,) = office.fill({})
    top = (
        next(c.box[1] for c in office.form.template.pages[0].cells if c.field == f"people[{first}].name") // 2
        - 4
    )
    return np.vstack([paper.pixels[:top], unfilled.pixels[top:]])


def correct(office, stem, field, value):
    with api.Results(office.out) as results:
        results.correct(office.pages()[stem]["sheet"], field, value, operator="test")


def test_strangers_are_foreign(office, paper, tmp_path):
    letter = np.full_like(paper.pixels, 255)
    for line in range(30):
        cv2.putText(
            letter, f"Dear colleague, this is line {line} of a letter", (120, 150 + 45 * line), 0, 1, 0, 2
        )
    office.scan(letter, "letter")
    office.scan(Office(tmp_path / "poll", POLL).fill()[0].pixels, "poll")
    office.scan(paper.pixels, "page")
    office.read()
    assert statuses(office) == {"letter": "foreign", "poll": "foreign", "page": "read"}
    assert "poll" in office.pages()["poll"]["reason"]


def test_several_forms_in_one_stack_are_sorted(office, paper, tmp_path):
    poll = Office(tmp_path / "poll", POLL)
    (answers,) = poll.fill()
    office.scan(answers.pixels, "poll")
    office.scan(paper.pixels, "page")
    api.read(office.scans, [office.form, poll.form], office.out, jobs=1)
    office.assert_read("poll", answers.values)
    office.assert_read("page", paper.values)
    assert (len(office.table("poll")), len(office.table("register"))) == (1, 1)


@pytest.mark.parametrize("code", ["whole", "torn off"])
def test_old_sheets_are_never_read_with_a_new_layout(office, paper, code):
    edited = copy.deepcopy(REGISTER)
    edited["fields"][2]["options"].reverse()
    old, pixels = office.form.template.fingerprint, paper.pixels.copy()
    if code == "torn off":
        pixels[135:290, -240:] = 255
    office.form = build(parse_spec(edited), office.form.pdf.parent, values=[{"block": "Gaya"}])
    office.scan(pixels, "page")
    (unread,) = office.read().unread
    assert code == "torn off" or old in unread.reason
    assert office.table("values") == []

    api.read(office.scans, office.form.pdf.parent, office.out, jobs=1)
    office.assert_read("page", paper.values, flagged_at_most=3)


def test_shuffled_pages_are_joined_by_copy_number_and_missing_ones_are_named(tmp_path):
    office = Office(tmp_path, TWO_PAGES)
    copies = [office.fill(copy=n, seed=n) for n in range(3)]
    for name, (number, page) in zip("abcde", [(0, 1), (1, 0), (2, 0), (1, 1), (0, 0)], strict=True):
        office.scan(copies[number][page].pixels, name)
    summary = office.read()
    sheet = {name: row["sheet"] for name, row in office.pages().items()}
    assert sheet["a"] == sheet["e"] != sheet["b"] == sheet["d"] != sheet["c"]
    assert [page.reason for page in summary.remarks] == ["page 2 is missing from copy 3"]
    assert [("people" in row["needs_review"].split()) for row in office.table("register")] == [
        False,
        False,
        True,
    ]
    assert not office.misread("a", copies[0][0].values | copies[0][1].values)[0]


def test_pages_that_share_a_copy_number_wait_for_a_person(tmp_path):
    office = Office(tmp_path, TWO_PAGES, copies=1)
    for person in range(2):
        for paper in office.fill(office.sample(person) | {"people[22].consent": "yes"}, seed=person):
            office.scan(paper.pixels, f"{person}-{paper.number}", seed=person)
    office.read()
    assert len({row["sheet"] for row in office.table("pages")}) == 4
    assert all("a person must join" in row["reason"] for row in office.table("pages"))


def test_the_number_of_a_lone_copy_joins_no_pages(tmp_path):
    office = Office(tmp_path, TWO_PAGES, copies=1)
    for person in range(2):
        office.scan(
            office.fill(office.sample(person) | {"people[22].consent": "yes"}, seed=person)[person].pixels,
            f"p{person}",
        )
    summary = office.read()
    assert (summary.sheets, summary.pages_to_settle) == (2, 2)


def test_an_unfilled_form_is_blank_but_an_empty_page_of_a_filled_one_counts(tmp_path):
    office = Office(tmp_path, TWO_PAGES)
    for copy_number, values in enumerate(({}, {"worker": "204815"})):
        for paper in office.fill(values, copy=copy_number):
            office.scan(paper.pixels, f"{copy_number}-{paper.number}")
    summary = office.read()
    assert statuses(office) == {"0-1": "blank", "0-2": "blank", "1-1": "read", "1-2": "read"}
    assert (summary.sheets, summary.remarks, len(office.table("register"))) == (1, [], 1)


@pytest.mark.parametrize("seed", range(3))
def test_monthly_copies_of_one_list_are_never_taken_for_one_sheet(tmp_path, seed):
    office = Office(tmp_path, copies=1)
    listed = {path: value for path, value in full_register(office).items() if "consent" not in path}
    (master,) = office.fill(listed, seed=seed)
    for month, absent in ((1, 2), (2, 5 if seed else 2)):
        ticks = {f"people[{row}].consent": "yes" for row in range(1, 7) if row != absent}
        own = office.fill(ticks, seed=10 * seed + month, mark="tick")[0]
        office.scan(np.minimum(master.pixels, own.pixels), f"month{month}", seed=month)
    assert office.read().sheets == 2


@pytest.mark.parametrize("seed", range(2))
def test_a_name_tells_that_solid_fills_are_of_one_paper(tmp_path, seed):
    spec = {"id": "test", "fields": [{"type": "text", "name": "name"}, *POLL["fields"]]}
    office = Office(tmp_path, spec, copies=1)
    (paper,) = office.fill(office.sample(seed) | {"name": "?"}, seed=seed, mark="fill", colour=(20, 20, 20))
    for capture in ("flatbed", "photocopy"):
        office.scan(paper.pixels, capture, capture, seed)
    summary = office.read()
    assert summary.sheets == 1 or len(summary.remarks) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_that_was_struck_out_between_two_scans_is_not_called(office, order):
    (paper,) = office.fill(full_register(office))
    boxes = [c.box for c in office.form.template.pages[0].cells if c.field.startswith("people[3].")]
    y = (boxes[1][1] + boxes[1][3] // 2) // 2
    struck = cv2.line(
        paper.pixels.copy(), (boxes[0][0] // 2, y + 4), (boxes[-1][0] // 2 + 20, y - 3), (90, 40, 30), 3
    )
    for name, pixels in zip("ab", [paper.pixels, struck][::order], strict=True):
        office.scan(pixels, name, seed=ord(name))
    assert office.read().sheets == 1
    rows = office.values("a")
    assert [rows[f"people[{row}].consent"]["status"] for row in (2, 3, 4)] == ["ok", "review", "ok"]
    assert rows["people[3].number"]["status"] == "review"


def test_an_id_that_is_shorter_than_its_neighbours_is_flagged(tmp_path):
    table = {
        "type": "table",
        "name": "t",
        "rows": 5,
        "columns": [{"type": "digits", "name": "id", "length": 6}],
    }
    bench = Bench(tmp_path, {"id": "ids", "fields": [table]})
    for ids in (["204815", "20481", "771203", "118092"], ["12", "345", "204815", "771203"]):
        bench.add({f"t[{row}].id": id for row, id in enumerate(ids, 1)})
    assert [row["id"] for row in bench.table("ids-t") if row["needs_review"]] == ["20481"]


def test_an_adopted_form_that_gains_a_field_keeps_its_sheets_and_corrections(office, tmp_path):
    blank, cells = office.fill({})[0].pixels[..., 0].copy(), office.form.template.pages[0].cells

    def adopted(*paths):
        boxes = {path: [[v / 2 for v in cell.box] for cell in cells if cell.field == path] for path in paths}
        fields = [{"type": "digits", "name": f"n{n}", "boxes": each} for n, each in enumerate(boxes.values())]
        return adopt([blank], {"fields": fields}, tmp_path / "adopted", "theirs")

    theirs = Office(tmp_path / "theirs", form=adopted("people[1].number"))
    (paper,) = office.fill(full_register(office))
    theirs.scan(paper.pixels, "page")
    theirs.read()
    sheet = theirs.pages()["page"]["sheet"]
    correct(theirs, "page", "n0", "0000000001")
    adopted("people[1].number", "worker")
    theirs.scan(office.fill(seed=1)[0].pixels, "other")
    api.read(theirs.scans / "other.jpg", tmp_path / "adopted", theirs.out, jobs=1)
    assert theirs.values("page")["n1"]["status"] == "review"
    theirs.scan(paper.pixels, "again", seed=1)
    assert api.read(theirs.scans, tmp_path / "adopted", theirs.out, jobs=1).sheets == 2
    row = theirs.table("theirs")[0]
    assert (row["sheet"], row["n0"], row["n1"]) == (sheet, "0000000001", "204815")
    assert api.read(theirs.scans, tmp_path / "adopted", theirs.out, jobs=1).new_pages == 0


def test_reading_twice_and_scanning_twice_count_once_and_keep_corrections(office, paper):
    first = office.scan(paper.pixels, "a")
    office.read()
    correct(office, "a", "worker", "000123")
    assert office.read().new_pages == 0
    shutil.copy(first, office.scans / "copy.jpg")
    office.scan(cv2.rotate(paper.pixels, cv2.ROTATE_180), "rescan", "photocopy", seed=1)
    office.read()
    assert statuses(office) == {"a": "read", "copy": "duplicate", "rescan": "duplicate"}
    assert [row["worker"] for row in office.table("register")] == ["000123"]
    assert office.values("rescan")["worker"]["status"] == "verified"


@pytest.mark.parametrize(
    ("spec", "mark"), [(REGISTER, "tick"), (POLL, "tick"), (POLL, "cross"), (POLL, "fill")]
)
def test_people_who_say_the_same_on_photocopies_are_different_sheets(tmp_path, spec, mark):
    office = Office(tmp_path, spec, copies=1)
    for person in range(4):
        office.scan(office.fill(office.sample(), seed=person, mark=mark)[0].pixels, f"p{person}", seed=person)
    summary = office.read()
    assert (summary.pages, summary.sheets, summary.remarks) == ({"read": 4}, 4, [])


def test_a_rescan_with_too_little_ink_to_be_sure_is_kept_and_flagged(tmp_path):
    office = Office(tmp_path, POLL, copies=1)
    (paper,) = office.fill({"q1": "a"}, mark="tick")
    for seed in range(2):
        office.scan(paper.pixels, f"scan{seed}", seed=seed)
    summary = office.read()
    assert (summary.sheets, len(summary.remarks)) == (2, 2)
    assert [row["needs_review"] for row in office.table("poll")] == ["q1", "q1"]


def test_copies_of_a_half_filled_master_are_different_sheets(tmp_path):
    office = Office(tmp_path, copies=1)
    (master,) = office.fill({"worker": "204815", "meets": "weekly"})
    for person in (1, 2):
        (own,) = office.fill({"people[1].number": str(person) * 10}, seed=person)
        office.scan(np.minimum(master.pixels, own.pixels), f"p{person}", seed=person)
    assert office.read().sheets == 2


def test_a_register_that_grew_stays_one_sheet(office):
    (paper,) = office.fill(full_register(office))
    office.scan(without_rows(office, paper, 4), "march", "chat")
    office.read()
    sheet = office.pages()["march"]["sheet"]
    correct(office, "march", "people[2].number", "0000000001")
    office.scan(paper.pixels, "april")
    office.read()
    assert {(row["status"], row["sheet"]) for row in office.table("pages")} == {("read", sheet)}
    assert [row["row"] for row in office.table("register-people")] == list("123456")
    assert not office.misread("april", paper.values | {"people[2].number": "0000000001"})[0]
    assert office.values("april")["people[2].number"]["status"] == "verified"


def test_ink_that_vanished_or_changed_is_flagged(office):
    values = full_register(office)
    (paper,) = office.fill(values)
    office.scan(paper.pixels, "march")
    office.read()
    correct(office, "march", "worker", "204815")
    (rewritten,) = office.fill(values | {"worker": "204816"})
    later = without_rows(office, paper, 6)
    x, y, width, height = (
        v // 2 for v in [c.box for c in office.form.template.pages[0].cells if c.field == "worker"][-1]
    )
    later[y : y + height, x : x + width] = rewritten.pixels[y : y + height, x : x + width]
    office.scan(later, "april", seed=1)
    assert office.read().sheets == 1
    rows = office.values("april")
    assert (rows["worker"]["value"], rows["worker"]["status"]) == ("204815", "review")
    assert (rows["people[6].number"]["value"], rows["people[6].number"]["status"]) == (
        values["people[6].number"],
        "review",
    )


def test_merging_finds_shared_sheets_carries_decisions_and_flags_conflicts(tmp_path):
    north = Office(tmp_path / "north")
    south = Office(tmp_path / "south", form=north.form)
    (shared,) = north.fill()
    for seed, office in enumerate((north, south), 1):
        office.scan(shared.pixels, f"shared{seed}", seed=seed)
        office.scan(office.fill(copy=seed, seed=seed)[0].pixels, f"own{seed}")
        office.read()
        correct(office, f"shared{seed}", "worker", str(seed))
        correct(office, f"own{seed}", "worker", "77")
    correct(south, "shared2", "meets", "never")
    sheets = {south.pages()["own2"]["sheet"], *(row["sheet"] for row in north.table("pages"))}

    head = Office(tmp_path / "head", form=north.form)
    api.merge([north.out, south.out], head.out)
    once = head.table("values")
    api.merge([south.out, north.out], head.out)
    assert head.table("values") == once
    assert {row["sheet"] for row in head.table("register")} == sheets
    assert statuses(head)["shared2"] == "duplicate"
    assert head.values("own2")["worker"]["status"] == "verified"
    assert (head.values("shared1")["meets"]["value"], head.values("shared1")["worker"]["status"]) == (
        "never",
        "review",
    )

    correct(head, "shared1", "worker", "3")
    api.merge(south.out, head.out)
    assert head.values("shared1")["worker"]["status"] == "verified"


@pytest.mark.parametrize("seed", range(3))
def test_solid_fills_on_one_numbered_copy_are_never_counted_twice_unawares(tmp_path, seed):
    office = Office(tmp_path, POLL, copies=20)
    (paper,) = office.fill(seed=seed, mark="fill", colour=(20, 20, 20))
    for capture in ("flatbed", "photocopy"):
        office.scan(paper.pixels, capture, capture, seed)
    summary = office.read()
    assert summary.sheets == 1 or len(summary.remarks) == 2
