"""Other people's forms, known only by a picture and a fields file."""

import json

import cv2
import numpy as np
import pytest

from formkit.readings import FILL, MARK
from formkit.template.files import load_form
from reader.simulation.writer import Writer
from tests.support.office import Office, run_formkit

WORDS = ["water", "school", "clinic", "harvest", "road", "loan", "seeds", "market", "cattle", "well"]
BUBBLES = [[(560 + 70 * option, 420 + 64 * row, 34, 34) for option in range(4)] for row in range(14)]
BOXES = [(560 + 50 * index, 250, 50, 62) for index in range(5)]
FIELDS = [
    {"name": "household", "type": "digits", "boxes": BOXES},
    *(
        {
            "name": f"q{row}",
            "type": "choice",
            "options": [{"value": v, "box": b} for v, b in zip("ABCD", boxes, strict=True)],
        }
        for row, boxes in enumerate(BUBBLES)
    ),
]
ANSWERS = {"household": "40723", **{f"q{row}": "ABCD"[row * 7 % 4] for row in range(13)}, "q13": ""}


def someone_elses_form(*, letters=True, seed=0):
    page, rng = np.full((1754, 1240), 255, np.uint8), np.random.default_rng(seed)

    def words(count, x, y, scale):
        cv2.putText(page, " ".join(rng.choice(WORDS, count)), (x, y), 0, scale, 0, 2, cv2.LINE_AA)

    words(4, 110, 150, 1.6)
    words(2, 110, 290, 1)
    for x, y, width, height in BOXES:
        cv2.rectangle(page, (x, y), (x + width, y + height), 0, 2)
    for boxes in BUBBLES:
        words(3, 110, boxes[0][1] + 26, 0.8)
        for letter, (x, y, side, _) in zip("ABCD", boxes, strict=True):
            cv2.circle(page, (x + side // 2, y + side // 2), side // 2, 0, 2, cv2.LINE_AA)
            if letters:
                cv2.putText(page, letter, (x + 10, y + 24), 0, 0.6, 60, 1, cv2.LINE_AA)
    for line in range(5):
        words(9, 110, 1420 + 45 * line, 0.9)
    return page


def adopted(folder, reference, **description):
    folder.mkdir(exist_ok=True)
    cv2.imwrite(str(folder / "survey.png"), reference)
    (folder / "fields.json").write_text(json.dumps({"fields": FIELDS, **description}))
    done = run_formkit("adopt", folder / "survey.png", "--fields", folder / "fields.json", "--out", folder)
    assert done.returncode == 0, done.stderr
    return load_form(folder / "survey.template.json")


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("adopted"), someone_elses_form())


def filled(form, answers=ANSWERS, *, mark="fill", seed=0, extra=None):
    page, spec = form.template.pages[0], form.template.spec
    symbols = {}
    for path, positions in page.fields.items():
        cells = (extra or {}).get(path) or spec.slots[path].question.encode(answers[path])
        symbols |= zip(positions, cells, strict=True)
    writer = Writer(np.random.default_rng(seed))
    writer.mark, writer.colour = mark, (60, 40, 30)
    return writer.fill(someone_elses_form(), page, symbols, 150)


@pytest.mark.parametrize(
    ("capture", "turn"),
    [
        ("flatbed", lambda p: p),
        ("photocopy", np.rot90),
        ("phone", lambda p: p[::-1, ::-1]),
        ("flatbed", np.fliplr),
    ],
)
def test_an_adopted_form_is_found_however_it_lies(tmp_path, form, capture, turn):
    office = Office(tmp_path, given={}, form=form)
    office.scan(np.ascontiguousarray(turn(filled(form))), "page", capture)
    office.read()
    office.assert_read("page", ANSWERS)


@pytest.mark.parametrize("reference", ["filled in", "without letters"])
def test_the_reference_need_not_be_the_very_blank(tmp_path, form, reference):
    if reference == "filled in":
        others = {"household": "99999", **{f"q{row}": "ABCD"[row % 3] for row in range(14)}}
        own = adopted(tmp_path / "form", filled(form, others, seed=4), reference_is_blank=False)
    else:
        own = adopted(tmp_path / "form", someone_elses_form(letters=False))
    office = Office(tmp_path, given={}, form=own)
    office.scan(filled(form), "page")
    office.read()
    office.assert_read("page", ANSWERS)


def test_soft_pencil_counts_and_a_stray_line_among_fills_is_flagged(tmp_path, form):
    page = someone_elses_form()
    for row, boxes in enumerate(BUBBLES[:13]):
        x, y, side, _ = boxes[row * 7 % 4]
        shading = cv2.circle(np.full_like(page, 255), (x + side // 2, y + side // 2), side // 2 - 2, 170, -1)
        page = np.minimum(page, shading)
    x, y, side, _ = BUBBLES[13][1]
    cv2.line(page, (x - 8, y + side + 8), (x + side + 8, y - 8), 110, 2, cv2.LINE_AA)
    office = Office(tmp_path, given={}, form=form)
    office.scan(cv2.cvtColor(page, cv2.COLOR_GRAY2BGR), "page")
    office.read()
    assert office.misread("page", ANSWERS | {"household": ""}) == (set(), {"q13"})


def test_an_adopted_form_can_name_its_way_to_correct(tmp_path, form):
    statuses = []
    for own in (form, adopted(tmp_path / "form", someone_elses_form(), correction="fill")):
        office = Office(tmp_path / str(len(statuses)), given={}, form=own)
        office.scan(filled(form, mark="cross", extra={"q0": [FILL, "", MARK, ""]}), "page")
        office.read()
        statuses.append((office.values("page")["q0"]["value"], office.values("page")["q0"]["status"]))
    assert statuses == [("C", "review"), ("C", "ok")]


def test_the_same_boxes_under_other_words_are_another_form(tmp_path, form):
    office = Office(tmp_path, given={}, form=form)
    office.scan(cv2.cvtColor(someone_elses_form(seed=1), cv2.COLOR_GRAY2BGR), "page")
    office.read()
    assert office.pages()["page"]["status"] == "foreign"


def test_a_box_off_the_page_is_refused_with_its_place(tmp_path):
    cv2.imwrite(str(tmp_path / "survey.png"), someone_elses_form())
    fields = [{"name": "id", "type": "digits", "boxes": [[10, 10, 40, 40], [1230, 10, 40, 40]]}]
    (tmp_path / "fields.json").write_text(json.dumps({"fields": fields}))
    done = run_formkit(
        "adopt", tmp_path / "survey.png", "--fields", tmp_path / "fields.json", "--out", tmp_path
    )
    assert (done.returncode, "$.fields[0].boxes[1]: lies outside" in done.stderr) == (2, True)


def reworded(page, text, x, y, width, scale):
    page = page.copy()
    page[y - round(30 * scale) : y + round(12 * scale), x : x + width] = 255
    return cv2.putText(page, text, (x, y), 0, scale, (0, 0, 0), 2, cv2.LINE_AA)


@pytest.mark.parametrize("capture", ["flatbed", "phone"])
def test_on_another_edition_the_fields_with_other_labels_are_flagged(tmp_path, form, capture):
    office, page, row = Office(tmp_path, given={}, form=form), filled(form), BUBBLES[4][0][1] + 26
    office.scan(reworded(page, "goats owned today", 110, row, 420, 0.8), "question", capture)
    office.scan(reworded(filled(form, seed=1), "Pension list of 2019", 110, 150, 900, 1.6), "title", capture)
    noted = cv2.putText(filled(form, seed=2), "asked twice", (120, row + 6), 6, 0.9, (140, 50, 25), 1)
    office.scan(noted, "noted", capture)
    office.read()
    assert "q4" in office.misread("question", ANSWERS)[1]
    office.assert_read("question", ANSWERS)
    assert office.misread("title", ANSWERS)[1] == ANSWERS.keys()
    assert "q4" not in office.misread("noted", ANSWERS)[1]
