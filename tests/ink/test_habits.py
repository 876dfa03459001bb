"""Whatever a pen does, no value is wrong and unflagged; and what is harmless flags nothing."""

import cv2
import numpy as np
import pytest

from formkit.reasons import details_of
from reader import api
from reader.ink import reasons
from reader.simulation import pen
from reader.simulation.habits import HABITS, HARMLESS, STRUCK_OUT, invented
from reader.simulation.mark_shapes import LETTERS, letter
from reader.simulation.writer import PEN_COLOURS, Writer
from tests.support.office import Office

COLUMNS = [
    {"type": "text", "name": "name"},
    {"type": "number", "name": "amount", "length": 4},
    {"type": "checkbox", "name": "paid"},
    {"type": "signature", "name": "signed", "width": 28},
]
BOOK = {
    "id": "book",
    "fields": [
        {"type": "choice", "name": "place", "options": ["clinic", "school", "market"]},
        {"type": "checkbox", "name": "consent"},
        {"type": "tally", "name": "doses", "max": 5},
        {"type": "table", "name": "t", "rows": 9, "columns": COLUMNS},
    ],
}
VALUES = {"place": "school", "consent": "yes", "doses": "5"} | {
    f"t[{row}].{name}": value
    for row, amount in enumerate(("250", "3754", "68", "4203", "975", "7326"), 1)
    for name, value in (
        ("name", "?"),
        ("amount", amount),
        ("paid", "yes" if row % 2 else "no"),
        ("signed", "yes" if row in (1, 3, 4) else "no"),
    )
}


class Book(Office):
    def entries(self, *habits, values=VALUES, seed=0, capture="flatbed", mark="tick"):
        """Reads one page into a folder of its own, and keeps its truth."""
        writer = Writer(np.random.default_rng(seed))
        vars(writer).update(colour=PEN_COLOURS["blue"], pen_mm=0.4, mark=mark)
        (self.paper,) = self.printer.filled(0, writer, values, habits=habits)
        name = f"page{len(list(self.scans.iterdir()))}"
        self.out = self.scans.parent / name
        self.read(self.scan(self.paper.pixels, name, capture, seed))
        with api.Results(self.out) as results:
            return next(results.sheets()).entries

    def silently_wrong(self, entries):
        read = {path: e.value or "?" * (e.status == "image") for path, e in entries.items()}
        return {
            path: (read.get(path), true)
            for path, true in self.paper.values.items()
            if read.get(path, "") not in (("", "no") if true in ("", "no", STRUCK_OUT) else (true,))
            and path not in flagged(entries)
        }


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return Book(tmp_path_factory.mktemp("book"), BOOK, copies=1)


def flagged(entries, reason=None):
    return {p for p, e in entries.items() if e.status == "review" and (not reason or reason.within(e.why))}


def cell(scene, path, index=0):
    return scene.places.blank.page.fields[path][index]


def marked(**shapes):
    """A habit: the boxes `paid` of rows such as r2 get these shapes."""

    def habit(scene):
        for row, shape in shapes.items():
            at = cell(scene, "consent" if row == "consent" else f"t[{row[1:]}].paid")
            scene.symbols[at] = ""
            scene.mark(shape, at)

    return habit


@pytest.mark.parametrize("name", [name for name in HABITS if name not in HARMLESS])
def test_no_habit_leaves_a_wrong_value_unflagged(book, name):
    entries = book.entries(HABITS[name])
    assert book.paper.touched
    assert not book.silently_wrong(entries)
    assert len(flagged(entries) - book.paper.touched) <= 1


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_ink_flags_nothing(book, name):
    entries = book.entries(HABITS[name])
    assert not book.silently_wrong(entries)
    assert flagged(entries) == flagged(entries, reasons.FAINT)
    assert len(flagged(entries)) <= (name == "show_through")
    assert not any(path.startswith(("t[7]", "t[8]", "t[9]")) for path in entries)


@pytest.mark.parametrize(
    ("seed", "capture"), list(enumerate(["flatbed", "feeder", "photocopy", "phone", "chat"]))
)
def test_new_combinations_of_habits(book, seed, capture):
    entries = book.entries(*invented(np.random.default_rng(seed), 3), seed=seed, capture=capture)
    assert not book.silently_wrong(entries)


def test_the_likely_value_is_proposed(book):
    for name in ("same_as_above", "slash_and_dash", "slash_in_spare_box", "label_marked", "wide_ring"):
        entries = book.entries(HABITS[name])
        assert {p: entries[p].value for p in book.paper.touched} == {
            p: book.paper.values[p] for p in book.paper.touched
        }


def test_a_struck_row_and_a_struck_page_say_so(book):
    assert flagged(book.entries(HABITS["name_struck"]), reasons.STRUCK_ROW) == book.paper.touched
    assert flagged(book.entries(HABITS["page_struck"]), reasons.STRUCK_PAGE) >= VALUES.keys()


def test_a_cross_in_the_margin_takes_its_row_back_and_a_tick_does_not(book):
    def habit(scene):
        for row, shape in ((2, "cross"), (4, "tick")):
            at = cell(scene, f"t[{row}].signed")
            scene.mark(shape, at, np.array([np.ptp(scene.boxes[at, ::2]) / 2 + 6, 0]))

    assert flagged(book.entries(habit)) == {f"t[2].{column['name']}" for column in COLUMNS}


def test_only_the_doubtful_shape_is_flagged_and_its_stroke_is_named(book):
    entries = book.entries(marked(r2="cross", r4="dash"))
    assert flagged(entries) == {"t[2].paid", "t[4].paid"}
    assert [
        (entries[path].value, details_of(entries[path].why)["shape"]) for path in sorted(flagged(entries))
    ] == [
        ("no", "cross"),
        ("no", "dash"),
    ]
    x, y, _, _ = next(c.box for c in book.form.template.pages[0].cells if c.field == "t[2].paid")
    assert details_of(entries["t[2].paid"].why)["box"][:2] == pytest.approx([x, y], abs=30)


def test_a_sheet_of_crosses_is_read_but_a_cross_gives_no_consent_unasked(book):
    entries = book.entries(mark="cross")
    assert not book.silently_wrong(entries)
    assert flagged(entries) == {"consent"}
    assert entries["consent"].value == "yes"


def test_shapes_mean_what_the_spec_says(tmp_path):
    book = Book(tmp_path, BOOK | {"marks": {"cross": "no", "ring": "yes"}}, copies=1)
    entries = book.entries(marked(r2="cross", r4="ring", consent="ring"))
    assert [entries[path].value for path in ("t[1].paid", "t[2].paid", "t[4].paid", "consent")] == [
        "yes",
        "no",
        "yes",
        "yes",
    ]
    assert not flagged(entries)


def test_an_option_whose_words_are_struck_out_is_flagged(book):
    def habit(scene):
        at = cell(scene, "place")
        _, top, right, bottom = scene.places.labelled[at] / scene.places.mm
        scene.line((scene.boxes[at, 2] + 2, (top + bottom) / 2), (right, (top + bottom) / 2))

    assert flagged(book.entries(habit)) == {"place"}


def test_strokes_after_a_full_tally_are_flagged(book):
    def habit(scene):
        for step in (6, 8):
            scene.mark("slash", cell(scene, "doses", -1), np.array([step, 0]))

    assert flagged(book.entries(habit)) == {"doses"}


def test_a_word_or_a_dash_is_no_signature(book):
    def habit(scene):
        word = [
            s + np.array([at - 2, 0])
            for at, name in enumerate("ANPLH")
            for s in letter(scene.rng, LETTERS[name][0])
        ]
        scene.draw(word, scene.middle(cell(scene, "t[2].signed")), 4)
        scene.draw(
            pen.trace(pen.DASH, scene.rng), scene.middle(cell(scene, "t[5].signed")), np.array([12, 3])
        )

    entries = book.entries(habit)
    assert flagged(entries) == flagged(entries, reasons.NO_SIGNATURE) == {"t[2].signed"}
    assert entries["t[5].signed"].value == "no"


def test_absent_in_joined_writing_is_no_signature(book):
    def habit(scene):
        def stain(paper, mm):
            ink, (x, y) = (
                np.zeros(paper.shape[:2], np.uint8),
                scene.boxes[cell(scene, "t[2].signed"), [0, 3]] * mm,
            )
            cv2.putText(
                ink, "absent", (int(x + 3 * mm), int(y - 3 * mm)), cv2.FONT_HERSHEY_SIMPLEX, 1.2, 255, 1
            )
            cv2.line(ink, (int(x + 3 * mm), int(y - 3 * mm)), (int(x + 20 * mm), int(y - 3 * mm)), 255, 2)
            return cv2.subtract(paper, cv2.merge([ink] * 3))

        scene.stains.append(stain)

    assert flagged(book.entries(habit), reasons.NO_SIGNATURE) == {"t[2].signed"}


def test_a_very_faint_fill_is_flagged(book):
    def habit(scene):
        def stain(paper, mm):
            left, top, right, bottom = (
                (scene.boxes[cell(scene, "t[2].paid")] + (0.5, 0.5, -0.5, -0.5)) * mm
            ).astype(int)
            paper[top:bottom, left:right] = 225
            return paper

        scene.stains.append(stain)

    assert flagged(book.entries(habit), reasons.FAINT) == {"t[2].paid"}
