import re

import pytest

from reader.outcomes import Unread
from reader.pages.reasons import FILE_DAMAGED, NO_KNOWN_FORM
from reader.privacy.masking import masked
from reader.sheets.decide import decide
from reader.sheets.tasks import unread_pages
from reader.store.database import Store
from reader.store.decisions import DISMISS
from tests.support.bench import FILLED, PHONE, TWO_PAGES, Bench
from tests.support.clinic import CLINIC, session
from tests.support.desk import Desk
from tests.support.office import run_formkit


def report_of(bench):
    """The report's source, and its text with one space between words."""
    done = run_formkit("report", bench.out)
    assert done.returncode == 0, done.stderr
    html = (bench.out / "report.html").read_text(encoding="utf-8")
    return html, " ".join(re.sub(r"<[^>]*>", " ", html.partition("</style>")[2]).split())


def test_the_report_tells_what_happened_and_nothing_personal(tmp_path, reviewers):
    bench = Bench(tmp_path, values=[{"block": "Gaya"}, {"block": "Atri"}], copies=3)
    first = bench.add()
    bench.add(FILLED | {"meets": "monthly"}, doubtful=[PHONE], copy=3)
    bench.add(FILLED | {"block": "Atri"}, copy=4)
    bench.take(
        Unread("failed", "the file is empty; copy or scan it again"), "<img src=x> +91 91234 56789.jpg"
    )
    (a,) = reviewers(bench.out, "A")
    a.correct(first, "members[1].name", "Written Name")
    a.settle("spot", "9876543210", column="roster-members.phone")
    html, text = report_of(bench)
    for expected in (
        "3 sheets in the tables",
        "failed 1 Not read. Scan them again",
        "5 &lt;img •••=•••&gt; +•• ••••• •••89.jpg 1 the file is empty",
        "Gaya 3 2 2 Atri 3 1 5–6",
        "फ़ोन Phone 3 0 1 33.3%",
        "Atri sheets: 1 5 0 0 0.0%",
        "weekly 2 monthly 1 never 0",
        "Doubtful values to check 1",
        "Unflagged values: फ़ोन Phone 1 0 0.0% 0.0% to 79.3%",
    ):
        assert expected in text
    assert not re.search(r"98765|91234|Written Name", text)
    assert not re.search(r"<img|<script|<link|https?:", html)
    assert html.count("@font-face") == 1, "it brings its own Hindi letters"


def test_sensitive_answers_and_ids_are_left_out(tmp_path):
    fields = [
        {"type": "choice", "name": "result", "options": ["positive", "negative"], "sensitive": True},
        {"type": "digits", "name": "card", "length": 5, "sensitive": False},
        {"type": "number", "name": "mobile", "length": 10},
        {"type": "number", "name": "age", "max": 120},
    ]
    bench = Bench(tmp_path, {"id": "clinic", "fields": fields})
    for age in ("100", "9", "9", "35"):
        bench.add({"result": "positive", "card": "73519", "mobile": "9876543210", "age": age})
    _, text = report_of(bench)
    assert "Age 9 2 35 1 100 1" in text
    assert not re.search("positive|73519|98765", text)


def test_no_word_of_a_file_name_that_may_be_a_person_is_shown(tmp_path):
    bench = Bench(tmp_path)
    bench.take(Unread("failed", FILE_DAMAGED(error="cannot read 'Sunita Devi.jpg'")), "Gaya/Sunita Devi.jpg")
    bench.take(Unread("foreign", NO_KNOWN_FORM), "scans/सुनीता_زینب-2.pdf")
    bench.take(Unread("foreign", NO_KNOWN_FORM), "scans/IMG-20260305-WA0012.jpg")
    html, text = report_of(bench)
    assert not re.search("Sunita|Devi|Gaya|सुनीता|زینب", html)
    assert "2 •••/••• •••.jpg 1 the file is damaged" in text
    assert "3 scans/•••_•••-2.pdf" in text
    assert "4 scans/IMG-20260305-WA0012.jpg" in text


def test_the_headline_and_the_list_count_the_same_unread_pages(tmp_path):
    bench = Bench(tmp_path)
    for name in ("1.jpg", "2.jpg", "3.jpg"):
        bench.take(Unread("foreign", NO_KNOWN_FORM), name)
    with Store(bench.out) as store:
        decide(store, unread_pages(store)[0].id, DISMISS, "", "yes", operator="A")
    text = report_of(bench)[1]
    assert "2 of 3 pages not read" in text
    assert "Not read (2)" in text
    assert "need nothing more: 1" in text


def test_missing_pages_are_named(tmp_path):
    bench = Bench(tmp_path, TWO_PAGES)
    bench.add_page({"house": "123456"}, copy=2, name="front.jpg")
    assert "front.jpg 1 page 2 is missing from copy 2" in report_of(bench)[1]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("9876543210.jpg", "••••••••10.jpg"),
        ("from_(070) 123-4567_a.jpg", "from_(•••) •••-••67_a.jpg"),
        ("۰۷۰۱۲۳۴۵۶۷.pdf", "••••••••۶۷.pdf"),
        ("2012031234.jpg", "••••••••34.jpg"),
        ("s9876543210/1.jpg", "s••••••••10/1.jpg"),
        ("IMG_20260305_101522.jpg", "IMG_20260305_101522.jpg"),
        ("2026-03-05 9876543210.jpg", "••••-••-•• ••••••••10.jpg"),
        ("IMG-20260305-WA0012.jpg", "IMG-20260305-WA0012.jpg"),
        ("scan-000123.jpg", "scan-000123.jpg"),
    ],
)
def test_phone_numbers_in_names_are_masked_and_dates_are_not(name, shown):
    assert masked(name) == shown


def test_indicators_are_drawn_over_time_and_follow_corrections(tmp_path):
    spec = CLINIC | {
        "indicators": [*CLINIC["indicators"], {"name": "named", "table": "children", "by": "name"}]
    }
    desk = Desk(tmp_path, spec)
    desk.add(session(("f", 9, 110), ("m", 9, 100), visit="2026-01-05"))
    sheet = desk.add(session(("f", 9, 110), ("f", 9, 120), visit="2026-03-05"), doubtful=["children[2].muac"])
    desk.add(session(("f", 9, 110), visit="2062-03-05"))
    desk.correct(sheet, "children[1].name", "Sunita")
    html, text = report_of(desk)
    assert "SAM cases 2026-01 2026-02 2026-03 All 2 – 1 +1 Female 1 – 1 +1 Male 1 – –" in text
    assert "sam_rate per 100 2026-01 2026-02 2026-03 All 100 – 50 ?" in text
    assert "of another unit: 1." in text
    assert "Sunita" not in html
    desk.correct(sheet, "children[2].muac", "112")
    assert "All 2 – 2 Female 1 – 2 Male" in report_of(desk)[1]
