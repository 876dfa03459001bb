import pytest
from babel.messages.pofile import read_po

from formkit.readings import Reading
from reader.ink.reasons import DOUBTFUL_SHAPE
from reader.review.app import LANGUAGE_COOKIE
from reader.review.languages import SHIPPED, language_of
from reader.review.languages.__main__ import TEMPLATE, screen_words
from tests.support.bench import FILLED, PHONE, about, rereading

CODES = ["hi", "ps", "fa_AF", "ur", "ar", "fr"]
SWAHILI = """\ufeffmsgid ""\r
msgstr "Content-Type: text/plain; charset=UTF-8\\n"\r
\r
msgid "English"\r
msgstr "Kiswahili"\r
\r
msgid "the reading is not sure"\r
msgstr "usomaji hauna uhakika"\r
\r
msgid "it has {count} of the {needed} digits that it needs"\r
msgstr "ina tarakimu {idadi}"\r
"""


@pytest.fixture(scope="module")
def wanted():
    with TEMPLATE.open("rb") as file:
        return {message.id for message in read_po(file) if message.id}


def test_the_template_has_every_word_of_the_screens(wanted):
    assert {message for message, _ in screen_words()} <= wanted, "run python -m reader.review.languages"


@pytest.mark.parametrize("code", CODES)
def test_each_language_has_every_message_with_its_details(wanted, code):
    messages = language_of(SHIPPED, code).messages
    assert messages.keys() == wanted
    assert (messages["ltr"] == "rtl") == (code not in ("hi", "fr"))


def test_reasons_warnings_and_refusals_come_in_the_clerks_language(bench, reviewers):
    dash = Reading({"mark": 1.0}, DOUBTFUL_SHAPE(shape="dash"))
    sheet_page = bench.add_page(FILLED, edit=rereading(bench, "members[1].consent", {0: dash}))
    (a,) = reviewers(bench.out, "A")
    a.client.set_cookie(LANGUAGE_COOKIE, "fr")
    assert "cette marque : tiret" in a.next()["reason"]
    assert a.correct(sheet_page, PHONE, "987")["warning"] == "elle a 3 des 10 chiffres nécessaires"
    phone = about(a("value", sheet_page=sheet_page, field=PHONE))
    assert "Tapez par exemple" in a.post("correct", **phone, text="call me").json["error"]
    assert a.post("undo").json["error"] == "Il n’y a rien à défaire."


def test_a_team_adds_a_language_as_one_file_in_its_folder(bench, reviewers):
    sheet_page = bench.add(doubtful=[PHONE])
    (bench.out / "sw.po").write_bytes(SWAHILI.encode())
    (bench.out / "broken.po").write_bytes(SWAHILI.encode("utf-16"))
    (a,) = reviewers(bench.out, "A")
    assert ["sw", "Kiswahili"] in a("words")["offered"]
    assert "UTF-8" in a.post("words", language="broken").json["error"]
    a.client.set_cookie(LANGUAGE_COOKIE, "sw")
    assert a.next()["reason"] == "usomaji hauna uhakika"
    assert "3 of the 10" in a.correct(sheet_page, PHONE, "987")["warning"], "a wrong {detail} falls back"
