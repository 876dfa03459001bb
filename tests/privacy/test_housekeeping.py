"""The monthly purge of what is old spares what people still need."""

from datetime import date, timedelta

import cv2
import numpy as np
import pytest

from formkit.errors import InputError
from reader import api
from reader.outcomes import Unread, ink_shape, pack_ink, unpack_ink
from reader.store.database import Store
from reader.store.scans import load_scan, rewrite_scan
from tests.privacy.traces import stored, traces
from tests.support.bench import Bench
from tests.support.desk import ASHA, BINA, CHAND, Desk
from tests.support.office import read_csv

CASH = {
    "id": "cash",
    "fields": [
        {"type": "text", "name": "name"},
        {"type": "phone", "name": "phone", "region": "IN"},
        {"type": "number", "name": "paid", "max": 999},
        {"type": "signature", "name": "signed"},
    ],
}
NOISE = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 256, (891, 630), np.uint8))[1].tobytes()


def ago(days):
    return str(date.today() - timedelta(days))


@pytest.fixture
def cash(tmp_path):
    """An old sheet, an old one that awaits review, and a young one."""
    desk = Desk(tmp_path, CASH)
    desk.old, desk.waiting, desk.young = (
        desk.add(
            {"name": "?", "phone": phone, "paid": "120", "signed": "yes"},
            doubtful=doubtful, day=ago(days), picture=NOISE,
        )
        for phone, days, doubtful in ((ASHA, 100, ()), (BINA, 100, ["paid"]), (CHAND, 80, ()))
    )  # fmt: skip
    return desk


def pictures(folder):
    """By sheet, the fields whose pictures an export still has."""
    with api.Results(folder) as results:
        results.export("csv", out := folder.with_name(f"{folder.name}-csv"), api.ExportOptions(pictures=True))
    shown = {}
    for row in read_csv(out / "values.csv"):
        shown.setdefault(row["sheet"], []).extend([row["field"]] * bool(row["picture"]))
    return list(shown.values())


def test_old_pictures_go_but_for_their_signatures_and_those_that_await_review(cash, tmp_path):
    assert cash.purge(pictures=True, older_than=90).counts["pictures of pages"] == 1
    both = ["name", "signed"]
    assert pictures(cash.out) == [["signed"], both, both]
    (jpeg,) = stored(cash.out, "SELECT jpeg FROM pictures WHERE id LIKE '% signatures'")
    assert np.mean(abs(cv2.imdecode(np.frombuffer(jpeg, np.uint8), 0).astype(int) - 200) > 9) < 0.06
    api.merge(cash.out, tmp_path / "backup")
    assert pictures(tmp_path / "backup") == [["signed"], both, both]
    assert cash.purge(pictures=True, older_than=90).counts["pictures of pages"] == 0

    cash.purge(pictures=True, older_than=90, unreviewed_too=True, signatures_too=True)
    api.merge(tmp_path / "backup", cash.out)
    assert pictures(cash.out) == [[], [], both]


@pytest.mark.parametrize("options", [{"field": ["signed"]}, {"person": [ASHA]}])
def test_a_kept_signature_goes_with_its_field_or_its_person(cash, options):
    cash.purge(pictures=True, older_than=90)
    cash.purge(**options)
    for jpeg in stored(cash.out, "SELECT jpeg FROM pictures WHERE id LIKE '% signatures'"):
        assert np.ptp(cv2.imdecode(np.frombuffer(jpeg, np.uint8), 0)) < 25


def test_old_personal_fields_go_and_the_figures_stay(cash):
    cash.purge(personal=True, older_than=90)
    assert [(row["phone"], row["paid"], row["signed"]) for row in cash.table("cash")] == [
        (phone, "120", "yes") for phone in ("", BINA, CHAND)
    ]
    cash.correct(cash.waiting, "paid", "120")
    assert cash.purge(field=["phone"], older_than=90).counts == {"sheets of cash that lose phone": 1}
    assert traces(cash.out, ASHA, BINA, CHAND) == [CHAND]


def test_a_field_that_is_named_outright_goes_from_every_sheet(cash):
    cash.purge(field=["phone"])
    assert traces(cash.out, ASHA, BINA, CHAND) == []


def test_a_page_that_could_not_be_read_waits_for_a_person(tmp_path):
    bench = Bench(tmp_path)
    bench.take(Unread("failed", "it is blurred", "", NOISE))
    bench.purge(pictures=True)
    assert stored(bench.out, "SELECT count(*) FROM pictures") == [1]
    bench.purge(pictures=True, unreviewed_too=True)
    assert stored(bench.out, "SELECT count(*) FROM pictures") == [0]


def test_the_map_of_handwriting_goes_with_the_field_and_with_the_picture(cash):
    template = cash.form.template
    page, shape = template.pages[0], ink_shape(template.pages[0], template.dpi)
    with Store(cash.out) as store, store.writing():
        symbols = store.one("SELECT symbols FROM scans WHERE id = ?", cash.old)
        inked = load_scan(store, cash.old)._replace(ink=pack_ink(np.ones(shape, bool)))
        rewrite_scan(store, cash.old, inked, symbols)

    def ink():
        with Store(cash.out) as store:
            return load_scan(store, cash.old).ink

    def inked_in(path):
        x, y, width, height = (
            round(n * shape[1] / page.size[0]) for n in page.cells[page.fields[path][0]].box
        )
        return unpack_ink(ink(), shape)[y : y + height, x : x + width].any()

    cash.purge(field=["name"])
    assert (inked_in("name"), inked_in("paid")) == (False, True)
    cash.purge(pictures=True)
    assert not ink()


def test_age_does_not_limit_the_purge_of_a_person(cash):
    with pytest.raises(InputError, match="--older-than limits"):
        cash.purge(person=[ASHA], older_than=90)
