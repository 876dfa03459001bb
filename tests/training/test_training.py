"""Where training data comes from, and what `formkit train` and `formkit evaluate` make of it."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from formkit.cli import make_app
from formkit.drawing.text import bundled_fonts
from formkit.errors import InputError
from reader import api
from reader.evaluation.read_sets import in_boxes, judge
from reader.recognition.digits import digit_reader
from reader.recognition.model import SHIPPED, Network, load_model, softmax
from reader.simulation.handwriting import HandwritingSet, save_handwriting
from reader.simulation.pen import DIGIT_STYLES
from reader.simulation.writer import Writer
from reader.training import networks, papers, weights
from reader.training.fonts import digits_in
from reader.training.hands import train_hands
from reader.training.sources import open_sources, with_held_out
from tests.support.hands import INVENTED, written
from tests.support.office import ROOT, Office

PHONE = "9814362057"


def formkit(*arguments):
    return CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False).output


def scan_in_hand(office, name, values, hand, seed):
    (paper,) = office.printer.filled(seed, Writer(np.random.default_rng(seed), [hand]), values)
    office.scan(paper.pixels, name)


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    """A results folder of one collection sheet, in a script that no model knows, with a row left empty."""
    spec = json.loads((ROOT / "examples/collection-sheet.json").read_bytes())
    office = Office(tmp_path_factory.mktemp("collected"), spec)
    values = {f"digits[{row}].write_{digit}": str(digit) for row in range(1, 10) for digit in range(10)}
    scan_in_hand(office, "sheet", values, written("runic-pen", 9, INVENTED), 0)
    office.read()
    return office.out


@pytest.fixture(scope="module")
def runic(collected, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "runic"
    said = formkit(
        "train", collected, "--numerals", "runic", "--out", folder, "--samples", 3000, "--epochs", 2
    )
    assert "runic-verified | 70" in said
    return folder


def test_a_collection_sheet_needs_no_labelling(collected):
    ((digits, _),) = open_sources([collected], "runic")
    assert np.bincount(digits.labels).tolist() == [9] * 10


def test_a_new_script_is_read_and_latin_fields_still_are(runic, tmp_path):
    field = {"type": "digits", "length": 10}
    fields = [field | {"name": "ours", "numerals": "runic"}, field | {"name": "usual"}]
    office = Office(tmp_path, {"id": "mixed", "fields": fields})
    scan_in_hand(office, "runic", {"ours": PHONE}, written("runic-pen", 2, INVENTED, seed=5), 1)
    scan_in_hand(office, "latin", {"usual": PHONE}, written("latin-pen", 2, seed=5), 2)
    office.read(model=runic)
    assert office.values("runic")["ours"]["value"] == office.values("latin")["usual"]["value"] == PHONE


def test_only_verified_values_are_learnt_from_and_not_in_their_order(office):
    values = office.sample() | {"people[1].number": PHONE, "people[2].number": PHONE[::-1], "worker": "25"}
    symbols = {"worker": ["2", "5", "", "", "", ""]}
    office.scan(office.fill(values, symbols=symbols)[0].pixels, "sheet")
    office.read()
    with pytest.raises(InputError, match="no digits to learn from"):
        open_sources([office.out], None)
    with api.Results(office.out) as results:
        (sheet,) = results.sheets()
        for path in ("people[1].number", "worker"):
            results.correct(sheet.id, path, values[path], operator="Tester")
    ((digits, _),) = open_sources([office.out], None)
    labels = "".join(map(str, digits.labels))
    assert sorted(labels) == sorted(PHONE + "25")
    assert PHONE[:5] not in labels
    assert set(digits.writers) == {-1}
    assert not judge(digit_reader(), digits).wrong.any()


def test_pictures_are_labelled_by_their_folder_or_name(tmp_path):
    images = written("pen", 1).images
    (tmp_path / "3").mkdir()
    cv2.imwrite(str(tmp_path / "3/1.png"), images[3])
    cv2.imwrite(str(tmp_path / "7_white on black.jpg"), ~images[7, :, 5:-5])
    ((digits, _),) = open_sources([tmp_path], "Pashto")
    assert (digits.script, digits.labels.tolist()) == ("persian", [3, 7])
    assert not judge(digit_reader(), replace(digits, name="latin")).wrong.any()
    cv2.imwrite(str(tmp_path / "2024.png"), images[0])
    with pytest.raises(InputError, match=r"which digit .*2024\.png"):
        open_sources([tmp_path], "latin")


@pytest.mark.parametrize("name", ["3/Anna/1.png", "digit_3/1.png", "Anna/03/7.PNG", "३/1.png"])
def test_a_digits_folder_counts_before_the_pictures_name(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_bytes(cv2.imencode(".png", written("pen", 1).images[3])[1])
    assert open_sources([tmp_path], "latin")[0].train.labels.tolist() == [3]


def test_a_picture_in_the_folders_of_two_digits_is_refused(tmp_path):
    (tmp_path / "1/3").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "1/3/a.png"), written("pen", 1).images[3])
    with pytest.raises(InputError, match="two digits"):
        open_sources([tmp_path], "latin")


def test_a_set_in_the_shapes_of_keras_is_the_same_set(tmp_path):
    digits = written("pen", 1)
    np.savez(tmp_path / "latin-keras.npz", images=~digits.images[..., None], labels=digits.labels[:, None])
    ((opened, _),) = open_sources([tmp_path / "latin-keras.npz"], None)
    assert (opened.images == digits.images).all()
    assert opened.labels.tolist() == list(range(10))


def test_a_font_gives_the_digits_of_the_scripts_that_it_has(tmp_path):
    shutil.copy(bundled_fonts()[1], tmp_path)
    sets = digits_in(tmp_path)
    assert [digits.name for digits in sets] == ["latin-fonts", "devanagari-fonts"]
    assert not any(judge(digit_reader(), digits).wrong.any() for digits in sets)


def test_the_style_network_tells_writers_apart(tmp_path):
    hands = [written("latin-pen", 4, [styles[n] for styles in DIGIT_STYLES.values()], n) for n in range(3)]
    parts = (np.concatenate([getattr(hand, part) for hand in hands]) for part in ("images", "labels"))
    train_hands([HandwritingSet("latin-pen", *parts, np.arange(120) // 40)], tmp_path / "hands.npz", 1500, 1)
    with np.load(tmp_path / "hands.npz") as saved, np.load(SHIPPED / "digit/hands.npz") as shipped:
        assert all(saved[name].shape == shipped[name].shape for name in saved.files)
        sevens = saved["latin"][7].astype(float)
    alike = (sevens @ sevens.T)[np.triu_indices(len(sevens), 1)]
    assert np.percentile(alike, 85) - np.percentile(alike, 30) > 0.4  # a third of the pairs share a writer


def test_whole_writers_are_held_out(tmp_path):
    digits = written("pen", 10)
    save_handwriting(tmp_path / "latin-team.npz", replace(digits, writers=np.arange(100) // 10))
    train, test = with_held_out(*open_sources([tmp_path / "latin-team.npz"], None), seed=1)
    assert (len(train.labels), len(test.labels)) == (80, 20)
    assert not set(train.writers) & set(test.writers)


@pytest.mark.parametrize(
    ("name", "count", "options", "complaint"),
    [
        ("ours", 5, [], "--numerals"),
        ("latin-ours", 2, [], "fewer than 3"),
        ("latin-ours", 5, ["--network", "bihar-tripplet"], 'Did you mean "bihar-triplet"'),
        ("latin-ours", 5, ["--model", "nowhere"], "not a model"),
    ],
)
def test_a_wrong_call_is_explained_and_writes_nothing(tmp_path, name, count, options, complaint):
    save_handwriting(tmp_path / f"{name}.npz", written(name, count))
    with pytest.raises(InputError, match=complaint):
        formkit("train", tmp_path / f"{name}.npz", "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_a_model_is_never_overwritten(runic, collected):
    with pytest.raises(InputError, match="not an empty folder"):
        formkit("train", collected, "--out", runic)


def assert_agree(network, converted, views):
    expected = network.predict_on_batch(views)
    odds, embedding = converted(views)
    # Networks that compute in bytes waver between scripts that share a shape.
    assert np.abs(odds - softmax(expected["scores"])).max(axis=1).mean() < 0.04
    likeness = (embedding * expected["embedding"]).sum(axis=1) / np.linalg.norm(expected["embedding"], axis=1)
    assert likeness.min() > 0.98


@pytest.mark.parametrize("size", ["quick", "careful"])
@pytest.mark.parametrize("kind", ["digit", "mark"])
def test_keras_and_litert_agree_on_the_shipped_weights(kind, size):
    model, pairs = load_model(SHIPPED / kind), in_boxes(written("pen", 2).images)
    network = networks.build_network(kind, size, len(model.classes))
    weights.load_weights(network, model.folder / f"{size}.npz")
    assert_agree(
        network, getattr(model, size), model.show(pairs if kind == "digit" else pairs[:, 8:-8, 8:-8])
    )


def test_the_lstm_converts_for_litert(tmp_path):
    network = papers.build_paper_network("pashto-cnn-lstm", 14)
    weights.convert_to_litert(network, tmp_path / "net.tflite")
    views = np.random.default_rng(0).random((3, 32, 32, 1), np.float32)
    assert_agree(network, Network(tmp_path / "net.tflite", 14), views)


def test_the_triplet_loss_counts_only_semi_hard_rivals_of_the_same_script():
    loss = networks.semi_hard_triplet_loss(["a:0", "a:1", "b:1"], margin=0.2)

    def with_third(label, angle):
        angles = np.array([0, 0.3, angle], np.float32)
        return float(loss(np.array([0, 0, label]), np.column_stack([np.cos(angles), np.sin(angles)]))[0])

    assert with_third(1, 0.4) == pytest.approx(0.2 - 2 * (np.cos(0.3) - np.cos(0.4)), abs=1e-5)
    assert with_third(1, 0.1) == with_third(1, 2) == with_third(2, 0.4) == 0


def test_a_papers_model_is_trained_and_evaluated_beside_ours(tmp_path):
    digits, data, theirs = written("pen", 50), tmp_path / "latin-a&b.npz", tmp_path / "paper"
    digits.labels[0] = 8  # a clear 0, so the worst mistake
    save_handwriting(data, digits)
    formkit("train", data, "--out", theirs, "--network", "bihar-triplet", "--as-cut", "--epochs", 5)
    formkit("evaluate", data, "--out", tmp_path, "--model", "shipped", "--model", theirs)
    ours, paper = json.loads((tmp_path / "evaluation.json").read_bytes())["models"]
    assert paper["accuracy"] > 0.5
    assert ours["confusion"][8][0] == 1
    assert ours["accuracy"] == pytest.approx(np.trace(ours["confusion"]) / 500)
    assert ours["per_class"][0]["precision"] == pytest.approx(49 / 50)
    strictest = ours["review"][-1]
    assert strictest["cost_per_10000_forms"] == pytest.approx(strictest["reviewed"] * 750_000, abs=5)
    page = (tmp_path / "evaluation.html").read_text(encoding="utf-8")
    assert page.count('alt="UMAP plot') == 2
    assert "8 as 0" in page
    assert "latin-a&amp;b" in page
    assert "://" not in page
