"""From the strings that an open cell or a row of letter boxes may hold, to a value."""

import datetime

import pytest

from formkit.api import InputError
from formkit.fields import Reading
from formkit.reasons import worded
from tests.fields.test_field_types import question, read

AMOUNT = {"type": "number", "max": 500_000}
WEIGHT = {"type": "number", "min": 1, "max": 30, "decimals": 1}
PRICE = {"type": "number", "max": 5000, "decimals": 2}
COLD = {"type": "number", "min": -20, "max": 45}
PHONE, CODE = {"type": "phone", "region": "IN"}, {"type": "digits", "length": 4}
DATE, TIME = {"type": "date"}, {"type": "time"}
VILLAGES = {"villages": ["Rampur", "Bodh Gaya", "Sītāpur", "Manpur", "Mānpur"]}
VILLAGE = {"type": "text", "list": "villages"}
HOUSEHOLD = {"type": "letters", "length": 5, "pattern": "[A-Z]{2}[0-9]{3}"}


def written(settings, odds):
    return read({**settings, "writing": "free"}, [odds if isinstance(odds, dict) else {odds: 1.0}])


@pytest.mark.parametrize(
    ("settings", "text", "value", "doubt"),
    [
        (AMOUNT, "1,25,000", "125000", ""),
        (AMOUNT, "125.000/-", "125000", ""),
        (AMOUNT, "1,000", "1000", ""),
        (AMOUNT, "250/=", "250", ""),
        (AMOUNT, "250.00", "250", ""),
        (AMOUNT, "007", "7", ""),
        (AMOUNT, "12.5", "12.5", "more decimals"),
        (AMOUNT, "1/2", "12", "does not fit"),
        (AMOUNT, "-40", "-40", "less than 0"),
        (AMOUNT, "-", "", ""),
        (AMOUNT, '-"-', "", "ditto"),
        (AMOUNT, "#250", "250", "struck out"),
        (AMOUNT, "#", "", "struck out"),
        (AMOUNT, "25?", "25", "does not fit"),
        (AMOUNT, ".", "", "does not fit"),
        (WEIGHT, "7,5", "7.5", ""),
        (WEIGHT, "7,700", "7.7", ""),
        (WEIGHT, "12", "12.0", ""),
        (WEIGHT, "287", "287.0", "more than 30"),
        (WEIGHT | {"numerals": "pashto"}, "7/5", "7.5", ""),
        (PRICE, "1,250", "1.25", "may mean 1.25 or 1250.00"),
        (PRICE, "1,255", "1255.00", ""),
        (PRICE, "1,250.50", "1250.50", ""),
        (PRICE, "1.250,50", "1250.50", ""),
        (COLD, "-5", "-5", ""),
        (PHONE, "98765-43210", "9876543210", ""),
        (PHONE, "919876543210", "9876543210", ""),
        (PHONE, "987654321", "987654321", "9 of the 10"),
        (CODE, "0042", "0042", ""),
        (CODE, "12345", "12345", "only 4"),
        (CODE, "1.5", "15", "does not fit"),
        (DATE, "3/4/2025", "2025-04-03", ""),
        (DATE, "03.04.25", "2025-04-03", ""),
        (DATE, "2025-04-03", "2025-04-03", ""),
        (DATE, "03042025", "2025-04-03", ""),
        (DATE, "3/4/85", "1985-04-03", "may mean"),
        (DATE | {"max": "2026-12-31"}, "3/4/85", "1985-04-03", ""),
        (DATE | {"order": "mdy"}, "3-4-2025", "2025-03-04", ""),
        (DATE, "31/4/2025", "2025-04-31", "no such date"),
        (DATE, "3/4", "????-04-03", "not written like a date"),
        (DATE | {"calendar": "solar_hijri"}, "1404/1/1", "2025-03-21", ""),
        (DATE | {"calendar": "solar_hijri"}, "1/1/1404", "2025-03-21", ""),
        (DATE | {"precision": "month"}, "4/2025", "2025-04-01", ""),
        (DATE | {"precision": "year", "min": "1987-06-01"}, "1987", "1987-01-01", ""),
        (TIME, "8.30", "08:30", ""),
        (TIME, "1745", "17:45", ""),
        (TIME, "8", "08:??", "not written like a time"),
    ],
)
def test_what_is_written_freely_is_understood_or_flagged(settings, text, value, doubt):
    decoded = written(settings, text)
    assert decoded.value == value
    assert doubt in worded(decoded.doubt)
    assert bool(decoded.doubt) == bool(doubt)


def test_this_year_needs_no_century():
    year = datetime.date.today().year
    assert written(DATE, f"1/2/{year % 100}")[:3] == (f"{year}-02-01", 1, "")


def test_a_rule_settles_a_slash_that_looks_like_a_one():
    decoded = written(DATE, {"314/2025": 0.5, "3/4/2025": 0.5})
    assert (decoded.value, decoded.doubt) == ("2025-04-03", "")
    assert decoded.confidence > 0.99


def test_spellings_of_one_value_add_up_and_rivals_are_offered():
    decoded = written(WEIGHT, {"7.5": 0.5, "7,5": 0.3, "1.5": 0.2})
    assert decoded.confidence == pytest.approx(0.8)
    assert decoded.candidates == ("7.5", "1.5")
    assert "28.7" in written(WEIGHT, "287").candidates


def test_something_illegible_is_not_outweighed_by_a_blank():
    assert written(AMOUNT, {"": 0.7, "?": 0.3}).confidence < 0.75


def test_a_month_or_year_is_typed_as_it_is_written():
    month, year = (question(DATE | {"precision": unit}) for unit in ("month", "year"))
    assert {month.typed(text) for text in ("4/2025", "2025-04", "042025", "2025-04-17")} == {"2025-04-01"}
    assert year.typed("2025") == "2025-01-01"
    assert year.encode("2025-01-01") == [*"2025"]


@pytest.mark.parametrize(
    ("odds", "value", "doubt"),
    [
        ({"BODHGAYA": 0.6, "BODHGAVA": 0.4}, "Bodh Gaya", ""),
        ({"GITAPUR": 0.99, "SITAPUR": 0.01}, "Sītāpur", "more like GITAPUR"),
        ({"#": 0.6, "RAMPUR": 0.01}, "Rampur", "struck out"),
        ({"SITAPUR": 1.0}, "Sītāpur", ""),
        ({"TIKARI": 1.0, "RAMPUR": 1e-12}, "TIKARI", "anything on the list"),
        ({"#RAMPUR": 1.0}, "RAMPUR", "struck out"),
        ({"?": 1.0}, "", "Latin letters"),
    ],
)
def test_a_word_is_given_as_its_list_spells_it(odds, value, doubt):
    decoded = read(VILLAGE, [odds], lists=VILLAGES)
    assert (decoded.value, bool(decoded.doubt)) == (value, bool(doubt))
    assert doubt in worded(decoded.doubt)
    assert doubt or decoded.confidence > 0.97


def test_entries_that_are_written_alike_are_left_to_a_person():
    decoded = read(VILLAGE, [{"MANPUR": 1.0}], lists=VILLAGES)
    assert decoded.confidence < 0.6
    assert set(decoded.candidates) == {"Manpur", "Mānpur"}


@pytest.mark.parametrize(
    ("settings", "entries", "kind"),
    [({}, ["Rampur"], "word"), ({}, ["रामपुर"], "image"), ({"read": False}, ["Rampur"], "image")],
)
def test_only_latin_lists_are_read(settings, entries, kind):
    (place,) = question(VILLAGE | settings, lists={"villages": entries}).places()
    assert place.kind == kind


def test_a_sheet_that_was_printed_to_keep_pictures_still_does():
    assert question(VILLAGE, lists=VILLAGES).decode([Reading({"ink": 1.0})]).picture


@pytest.mark.parametrize(
    ("settings", "boxes", "value", "doubt"),
    [
        (HOUSEHOLD, "0SO1S", "OS015", ""),
        (HOUSEHOLD, "AB12K", "AB12K", "does not have the form"),
        (HOUSEHOLD, "A?123", "A 123", "not a capital"),
        ({"type": "letters", "length": 8}, "RAM__LAL", "RAM LAL", ""),
        ({"type": "letters", "length": 3, "alphabet": "abc"}, "ABK", "ABK", '"K"'),
    ],
)
def test_a_letter_is_read_by_its_place(settings, boxes, value, doubt):
    decoded = read(settings, boxes)
    assert (decoded.value, bool(decoded.doubt)) == (value, bool(doubt))
    assert doubt in worded(decoded.doubt)


def test_a_ring_stays_doubtful_where_both_a_letter_and_a_digit_fit():
    assert read({"type": "letters", "length": 1, "pattern": r"\w"}, [{"O": 0.6, "0": 0.4}]).confidence < 0.7


def test_letters_are_typed_in_any_case():
    assert question(HOUSEHOLD).typed("ab-123") == "AB123"
    with pytest.raises(InputError, match="Latin letters"):
        question(HOUSEHOLD).typed("राम")
    with pytest.raises(InputError, match="groups"):
        question(HOUSEHOLD | {"pattern": "[A-Z]-[0-9]+"})


def test_a_typists_spelling_becomes_the_lists():
    assert question(VILLAGE, lists=VILLAGES).typed("bodhgaya ") == "Bodh Gaya"
