"""The shipped digit model, on pages that are written with our own pen."""

import json
import shutil

import numpy as np
import pytest

from formkit.errors import InputError
from formkit.readings import BLANK, NOT_A_DIGIT, VOID
from reader.evaluation.read_sets import in_boxes, judge
from reader.recognition.digits import SYMBOLS, digit_reader
from reader.recognition.model import SHIPPED
from reader.recognition.same_hand import in_light_of_the_hand
from reader.recognition.views import show
from reader.simulation import pen
from reader.simulation.handwriting import lift, load_handwriting
from reader.simulation.pen import DIGIT_STYLES
from reader.simulation.writer import Writer
from tests.support.hands import DEVANAGARI, written
from tests.support.office import Office

PHONE = "9814362057"


def form(folder, numerals="latin"):
    fields = [{"type": "digits", "name": name, "length": 10} for name in ("first", "second")]
    fields.append({"type": "digits", "name": "short", "length": 4})
    return Office(folder, {"id": "numbers", "numerals": numerals, "fields": fields})


def read_back(office, values, *, symbols=None, hand=None):
    writer = Writer(np.random.default_rng(3), [hand] if hand else [])
    (paper,) = office.printer.filled(0, writer, values, symbols)
    office.scan(paper.pixels, "sheet")
    office.read()
    return {field: (row["value"], row["status"]) for field, row in office.values("sheet").items()}


def test_a_scribbled_digit_is_flagged_and_voided_boxes_are_not(tmp_path):
    symbols = {"second": [*PHONE[:4], NOT_A_DIGIT, *PHONE[5:]], "short": [VOID, VOID, "3", "8"]}
    read = read_back(form(tmp_path), {"first": PHONE}, symbols=symbols)
    assert (read["first"], read["short"]) == ((PHONE, "ok"), ("38", "ok"))
    assert read["second"][1] == "review"


def test_numerals_that_the_form_does_not_expect_are_flagged(tmp_path):
    read = read_back(form(tmp_path), {"first": PHONE}, hand=written("devanagari-pen", 3, DEVANAGARI))
    assert read["first"] == (PHONE, "review")


@pytest.mark.parametrize("styles", [None, DEVANAGARI])
def test_a_number_is_read_in_whichever_listed_script_it_is_written(styles):
    digits = written("pen", 1, styles, seed=1)
    odds, unexpected = digit_reader().read(
        in_boxes(digits.images), np.zeros(10, int), [["latin", "devanagari"]] * 10
    )
    assert odds.argmax(axis=1).tolist() == digits.labels.tolist()
    assert not any(unexpected)


def test_a_lone_shape_that_two_listed_scripts_read_differently_is_unsure():
    eight = in_boxes(written("pen", 1, [pen.DIGIT_STYLES[8][0]] * 10).images[:1])  # also the Bengali 4
    latin, either = (
        digit_reader().read(eight, np.zeros(1, int), [names]).odds[0]
        for names in (["latin"], ["latin", "bengali"])
    )
    assert latin[8] > 0.95
    assert either.max() < 0.95
    assert either[[4, 8]].sum() > 0.95


def test_a_doubtful_digit_leans_towards_how_its_sheet_writes_the_others():
    styles = pen.DIGIT_STYLES
    flagged_one, plain_one, plain_seven, crossed_seven = (
        styles[1][2],
        styles[1][0],
        styles[7][0],
        styles[7][1],
    )

    def odds_of_seven(*others):
        pairs = in_boxes(written("pen", 1, ["12 41 70|70 65 59", *others * 5]).images)
        odds, _ = digit_reader().read(pairs, np.zeros(10, int), [["latin"]] * 10, one_sheet=True)
        return odds[0, 7] / odds[0, 1]

    assert odds_of_seven(plain_one, plain_seven) > 1.5 * odds_of_seven(flagged_one, crossed_seven)


def test_a_persian_zero_is_not_blank():
    images = np.full((2, 48, 48), 230, np.uint8)
    pen.draw(images[0], pen.ring(np.random.default_rng(0), 0.3), (21, 21, 6, 6), 4, 40)
    odds, _ = digit_reader().read(in_boxes(images), np.arange(2), [["persian"]] * 2)
    assert [SYMBOLS[best] for best in odds.argmax(axis=1)] == ["0", BLANK]


def test_small_faint_digits_are_read_and_never_taken_for_empty_boxes():
    digits = written("latin-pen", 60)  # more than one strip of crops
    faint = 200 - (~np.pad(digits.images, ((0, 0), (8, 22), (22, 8)), constant_values=255) // 5)
    judged = judge(digit_reader(), type(digits)(digits.name, faint, digits.labels, digits.writers))
    assert judged.wrong.mean() < 0.03


def test_lifting_leaves_the_old_box_and_specks_behind():
    clean = written("pen", 1).images[3]
    dirty = clean.copy()
    dirty[:, 44:46] = dirty[45, 2] = 0
    assert lift(dirty).shape == lift(clean).shape


def test_a_script_that_no_model_knows_is_refused_before_reading(tmp_path):
    office = form(tmp_path, "kannada")
    office.scan(office.fill()[0].pixels, "sheet")
    with pytest.raises(InputError, match=r"kannada.*formkit train"):
        office.read()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 99}, "Upgrade formkit"),
        ({"shares": [1]}, "is damaged"),
        ({"view": "sideways"}, "is damaged"),
        ({"classes": ["a"], "shares": [1], "reads": []}, "not a model of digits"),
    ],
)
def test_a_wrong_model_folder_is_explained(tmp_path, change, complaint):
    description = json.loads((SHIPPED / "digit/model.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(description | change))
    with pytest.raises(InputError, match=complaint):
        digit_reader(tmp_path)


def test_a_cut_short_network_is_explained(tmp_path):
    shutil.copy(SHIPPED / "digit/model.json", tmp_path)
    (tmp_path / "quick.tflite").write_bytes((SHIPPED / "digit/quick.tflite").read_bytes()[:1000])
    with pytest.raises(InputError, match=r"quick\.tflite is damaged"):
        digit_reader(tmp_path)


@pytest.mark.parametrize(
    ("arrays", "complaint"),
    [
        ({"labels": np.arange(10) + 1}, "other than 0 to 9"),
        ({"labels": np.arange(9)}, "one whole number for each image"),
        ({"images": np.zeros((10, 28, 28))}, "bytes"),
        ({"labels": np.array([{}] * 10)}, "allow_pickle"),
    ],
)
def test_a_wrong_handwriting_set_is_explained(tmp_path, arrays, complaint):
    digits = written("pen", 1)
    np.savez(tmp_path / "set.npz", **{"images": digits.images, "labels": digits.labels} | arrays)
    with pytest.raises(InputError, match=complaint):
        load_handwriting(tmp_path / "set.npz", 0)


def test_all_weights_stay_under_20_mb():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 20e6


def test_a_hand_does_not_confirm_its_own_mistake():
    """Four looped 2s that look like 9s to the network: the surest must not vouch for the others."""
    own = written("pen", 6, [styles[0] for styles in DIGIT_STYLES.values()])
    looped = written("pen", 4, ["35 13 21 50 72 65 38 19 17 36 68 89"] * 10).images[:4]
    others = own.subset(own.labels != 2)
    odds = np.eye(13)[[*others.labels, 9, 9, 9, 9]] * (1 - 13e-5) + 1e-5
    odds[-4:, 2] = 0.005, 0.08, 0.1, 0.12
    odds[-4:, 9] -= odds[-4:, 2]
    views = show("zoomed", in_boxes(np.concatenate([others.images, looped])))
    assert in_light_of_the_hand(odds, views, "latin")[-3:, 9].max() < 0.97
