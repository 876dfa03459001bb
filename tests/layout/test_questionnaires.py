import pytest
from PIL import Image

from formkit.api import SpecError, lay_out, parse_spec
from formkit.drawing.shapes import Picture
from tests.support.pages import boxes_of, layout_of, words_on

YES_NO = [{"value": "yes", "label": "Yes"}, {"value": "no", "label": "No"}]
AGE = {"type": "number", "name": "age", "max": 99}
FOODS = ("rice", "lentils", "milk", "eggs")


def asks(name, label, **keys):
    return {"type": "choice", "name": name, "label": label, "options": YES_NO, **keys}


def test_questions_are_numbered_around_those_with_their_own_number():
    inner = [{**AGE, "name": "b", "number": "2a"}, {**AGE, "name": "c", "number": ""}, {**AGE, "name": "d"}]
    fields = [
        {"type": "qr", "name": "at"},
        AGE,
        {"type": "note", "label": "Read"},
        {"type": "group", "fields": inner},
    ]
    slots = parse_spec({"id": "f", "numbered": True, "fields": fields}).slots
    assert [slot.question.number for slot in slots.values()] == ["", "1", "2a", "", "2"]


@pytest.mark.parametrize("layout", ["roomy", "dense"])
def test_a_skip_says_where_to_go(layout):
    fields = [asks("ill", "Ill?"), asks("seen", "Seen?", relevant="ill == 'yes'"), AGE]
    assert "If No, go to 3" in words_on(layout_of(*fields, numbered=True, layout=layout).drawings[0])


@pytest.mark.parametrize(
    ("language", "label", "stem"),
    [("en", "In the last week did you eat {}", "In the last week did you eat …"),
     ("hi", "क्या आपने {} पिछले सात दिनों में खाया?", "क्या आपने … पिछले सात दिनों में खाया?")],
)  # fmt: skip
def test_like_questions_share_their_words_and_options(language, label, stem):
    fields = [asks(food, label.format(food), hint="At home") for food in FOODS]
    layout = layout_of(*fields, layout="dense", languages=[language])
    words = words_on(layout.drawings[0])
    assert [words.count(text) for text in (stem, "Yes", "At home")] == [1, 1, 1]
    assert all(any(food in text for text in words) for food in FOODS)
    assert len({tuple(round(box[0]) for box in boxes_of(layout, food)[1]) for food in FOODS}) == 1


def test_a_long_form_takes_two_columns_and_a_table_spans_them():
    many = [{**AGE, "name": f"a{n}"} for n in range(36)]
    table = {"type": "table", "name": "t", "rows": 2, "columns": [{"type": "text", "name": "name"}]}
    layout = layout_of(*many, table, layout="dense")
    first, last, row = (boxes_of(layout, path)[1][0] for path in ("a0", "a35", "t[1].name"))
    assert len(layout.drawings) == 1
    assert first[0] < 105 < last[0]
    assert row[1] > last[1]
    assert row[2] > 170


def test_options_run_down_their_columns():
    choice = {"type": "choice", "name": "c", "options": list("abcdef"), "option_columns": 2}
    _, boxes = boxes_of(layout_of(choice), "c")
    assert boxes == sorted(boxes)
    assert len({box[0] for box in boxes}) == 2


def test_an_answer_can_stand_beside_its_label():
    above, beside = (boxes_of(layout_of({**AGE, "label_at": at}), "age")[1][0] for at in ("above", "beside"))
    assert beside[0] > above[0]
    assert beside[1] < above[1]


def test_a_second_language_adds_little_to_a_dense_form():
    label = {"en": "How many people sleep here?", "fr": "Combien de personnes dorment ici ?"}
    fields = [
        {"type": "checkbox", "name": f"a{n}", "label": {c: f"{n} {t} {n}" for c, t in label.items()}}
        for n in range(2)
    ]
    one, two = (layout_of(*fields, layout="dense", languages=codes) for codes in (["en"], ["en", "fr"]))
    assert two.regions[0].box[3] == one.regions[0].box[3]
    assert any("Combien" in text for text in words_on(two.drawings[0]))


def test_a_long_hint_is_printed_once():
    hint = "Count everyone who slept here last night, also guests and babies, but not those who were away."
    fields = [{**AGE, "hint": hint}, asks("x", "Else?"), {**AGE, "name": "b", "hint": hint}]
    words = words_on(layout_of(*fields, layout="dense", numbered=True).drawings[0])
    assert (words.count(hint), words.count("See the note at 1")) == (1, 1)


def test_a_dense_form_breaks_a_word_that_no_line_can_hold():
    address = "https://example.org/" + "abcdefghij" * 20
    layout = layout_of({**AGE, "hint": address}, layout="dense", title="survey_" * 9)
    assert address in "".join(words_on(layout.drawings[0]))


def test_a_note_longer_than_a_page_runs_on():
    assert len(layout_of({"type": "note", "label": "Read this.\n" * 90}, AGE).drawings) == 2


def test_pictures_are_printed_in_their_own_proportions(tmp_path):
    Image.new("L", (200, 100), 90).save(tmp_path / "curve.png")
    choice = {"type": "choice", "name": "c", "options": [{"value": "a", "picture": "curve.png"}, "b"]}
    data = {"id": "f", "fields": [{"type": "picture", "file": "curve.png", "width": 100}, choice]}
    shapes = lay_out(parse_spec(data, tmp_path)).drawings[0].shapes()
    assert [(s.width, s.height) for s, _, _ in shapes if isinstance(s, Picture)] == [(100, 50), (24, 12)]
    with pytest.raises(SpecError, match=r"(?s)fields\[0\]\.file: .*options\[0\]\.picture: "):
        parse_spec(data, tmp_path / "elsewhere")


def test_the_strip_says_what_marks_mean():
    box = {"type": "checkbox", "name": "present"}
    usual, own = layout_of(box), layout_of(box, marks={"tick": "yes", "cross": "no"})
    assert "Tick only for yes" in words_on(usual.drawings[0])
    assert {"Yes", "No"} <= set(words_on(own.drawings[0]))
    assert "No" in words_on(layout_of({**box, "marks": {"dash": "no"}}).drawings[0])
    assert usual.template.fingerprint != own.template.fingerprint
