"""Each field type, from what the reader saw or a person typed to its value."""

import pytest

from formkit.api import InputError, parse_spec
from formkit.fields import Reading, field_types
from formkit.fields.base import NOT_LISTED
from formkit.fields.conformance import check_field_type
from formkit.readings import BLANK, FILL, MARK
from formkit.reasons import worded

BUILT_IN = [kind for kind in field_types().values() if kind.__module__.startswith("formkit.")]
DATE, SOLAR = {"type": "date"}, {"type": "date", "calendar": "solar_hijri"}
WEIGHT = {"type": "number", "length": 3, "decimals": 2, "min": 1, "max": 150}
INDIA, AFGHANISTAN = {"type": "phone", "region": "IN"}, {"type": "phone", "region": "AF"}
CHOICE = {"type": "choice", "options": ["tap", {"value": "well", "label": "Open well"}, "river"]}
BALANCE = {"type": "number", "min": -500, "max": 900}
AM_PM = {"type": "time", "clock": 12}
LUHN = {"type": "digits", "length": 4, "check_digit": "luhn"}


def question(settings, **form):
    return parse_spec({"id": "f", "fields": [{"name": "q", **settings}], **form}).slots["q"].question


def read(settings, boxes, **form):
    """A box is a character, "_" if it is empty, or its odds."""
    symbols = {"_": BLANK, "/": MARK, "#": FILL}
    odds = [box if isinstance(box, dict) else {symbols.get(box, box): 1.0} for box in boxes]
    return question(settings, **form).decode([Reading(each) for each in odds])


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: kind.type_name)
def test_each_built_in_type_conforms(kind):
    check_field_type(kind)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("date", {"calendar": "solar_hijri", "year_digits": 2}),
        ("date", {"order": "mdy", "year_digits": 2}),
        ("digits", {"pattern": r"[2-9]\d{11}"}),
        ("choice", {"shape": "bubble", "multiple": True}),
        ("number", {"decimals": 0}),
        ("number", {"writing": "free", "min": -40, "max": 5000, "decimals": 3}),
        ("digits", {"writing": "free"}),
        ("phone", {"writing": "free"}),
        ("date", {"writing": "free", "calendar": "solar_hijri"}),
        ("date", {"writing": "free", "precision": "month"}),
        ("date", {"precision": "year", "calendar": "solar_hijri"}),
        ("time", {"writing": "free", "clock": 12}),
        ("letters", {"pattern": r"[A-Z]+( [A-Z]+)?", "alphabet": "ABC "}),
        ("text", {"read": True}),
        ("number", {"min": -40}),
        ("time", {"clock": 12, "min": "00:00", "max": "23:59"}),
    ],
)
def test_variants_conform(name, settings):
    check_field_type(field_types()[name], **settings)


@pytest.mark.parametrize(
    ("settings", "boxes", "value", "doubt"),
    [
        ({"type": "digits", "length": 5}, "__007", "007", ""),
        ({"type": "digits", "length": 5}, "12xxx", "12", ""),
        ({"type": "digits", "length": 5, "groups": [2, 3]}, "1_234", "1234", "gap"),
        ({"type": "digits", "length": 3}, "1?3", "13", "not a digit"),
        ({"type": "digits", "length": 10}, "987654321_", "987654321", "9 of the 10"),
        ({"type": "digits", "length": 4, "pattern": r"07\d+"}, "0812", "0812", "form"),
        (LUHN, "1230", "1230", ""),
        (LUHN, "1234", "1234", "check digit"),
        (WEIGHT, "0075_", "7.50", ""),
        (WEIGHT, "12___", "12.00", ""),
        (WEIGHT, "12_5_", "12.50", "gap"),
        (WEIGHT, "_12_5", "12.05", "gap"),
        (WEIGHT, "___50", "0.50", "less than 1"),
        (WEIGHT, "15001", "150.01", "more than 150"),
        (INDIA, "9876543210", "9876543210", ""),
        (INDIA, "987654321_", "987654321", "9 of the 10"),
        (AFGHANISTAN, "0701234567", "0701234567", ""),
        (AFGHANISTAN, "0101234567", "0101234567", "not a phone number"),
        ({**AFGHANISTAN, "mobile": True}, "0202123456", "0202123456", "not a mobile"),
        (DATE, "_3_42025", "2025-04-03", ""),
        ({**DATE, "order": "mdy"}, "03042025", "2025-03-04", ""),
        (DATE, "29022025", "2025-02-29", "no such date"),
        (DATE, "0304__25", "??25-04-03", "not complete"),
        (DATE, "__042025", "2025-04-??", "empty"),
        ({**DATE, "year_digits": 2, "min": "1950-01-01"}, "010160", "1960-01-01", ""),
        ({**DATE, "max": "2025-12-31"}, "01012026", "2026-01-01", "after 2025-12-31"),
        (SOLAR, "14040101", "2025-03-21", ""),
        (SOLAR, "14031230", "2025-03-20", ""),
        (SOLAR, "14041230", "1404-12-30", "no such date"),
        (SOLAR, "20250321", "2025-03-21", "not a Solar Hijri"),
        ({"type": "time"}, "_830", "08:30", ""),
        ({"type": "time"}, "083_", "08:03", "two digits"),
        ({"type": "time"}, "2460", "24:60", "no such time"),
        (AM_PM, "_830_/", "20:30", ""),
        (AM_PM, "1205/_", "00:05", ""),
        (AM_PM, "1205_/", "12:05", ""),
        (AM_PM, "0830#/", "20:30", ""),
        (AM_PM, "1430__", "14:30", ""),
        (AM_PM, "1430/_", "14:30", "does not go with am"),
        (AM_PM, "0830__", "08:30", "am or pm"),
        (AM_PM, "0830//", "08:30", "several"),
        (AM_PM, "_____/", "", "no digit"),
        ({**AM_PM, "max": "18:00"}, "0830_/", "20:30", "not between"),
        (BALANCE, "/_25", "-25", ""),
        (BALANCE, "_25x", "25", ""),
        (BALANCE, "/__0", "0", ""),
        (BALANCE, "/x25", "-25", ""),
        (BALANCE, "_x25", "25", "may be a minus"),
        (BALANCE, "#_25", "-25", "blacked out"),
        (BALANCE, "/600", "-600", "less than -500"),
        ({"type": "checkbox"}, "#", "yes", "blacked out"),
        (CHOICE, "#/_", "well", ""),
        (CHOICE, "//_", "tap well", "several"),
        (CHOICE, "#__", "tap", "blacked out"),
        ({**CHOICE, "shape": "bubble"}, "#__", "tap", ""),
        ({**CHOICE, "shape": "bubble"}, "#/_", "tap well", "blacked out"),
        ({"type": "tally", "max": 6}, "###_#_", "4", ""),
        ({"type": "tally", "max": 3}, "//#", "3", "blacked out"),
        ({"type": "bubble_digits", "length": 1}, "_" + "___#______", "3", ""),
        ({"type": "bubble_digits", "length": 1}, "8" + "___#______", "3", "differ"),
        ({"type": "bubble_digits", "length": 1}, "8" + "__________", "8", "not filled"),
        ({"type": "bubble_digits", "length": 1}, "4" + "___##_____", "4", "several"),
    ],
)
def test_what_is_clearly_written_is_kept_and_flagged_if_it_is_wrong(settings, boxes, value, doubt):
    decoded = read(settings, boxes)
    assert decoded.value == value
    assert doubt in worded(decoded.doubt)
    assert bool(decoded.doubt) == bool(doubt)


def test_a_rule_settles_a_doubtful_digit():
    boxes = ["1", "2", "3", {"0": 0.85, "6": 0.15}]
    assert read({"type": "digits", "length": 4}, boxes).confidence == pytest.approx(0.85)
    assert read(LUHN, boxes).confidence == pytest.approx(0.85 / (0.85 + 0.15 * 0.05))


def test_the_likeliest_valid_value_wins_a_close_call_but_stays_doubtful():
    decoded = read(DATE, [{"7": 0.55, "1": 0.45}, *"5042025"])
    assert decoded.value == "2025-04-15"
    assert decoded.confidence < 0.95


def test_a_clear_digit_is_never_bent_to_fit():
    decoded = read(LUHN, ["1", "2", "3", {"6": 0.9, "0": 0.1}])
    assert (decoded.value, worded(decoded.doubt)) == ("1236", "its check digit does not match")


def test_two_valid_readings_stay_doubtful():
    assert read(INDIA, [*"987654321", {"0": 0.6, "6": 0.4}]).confidence == pytest.approx(0.6)


def test_a_rule_hides_neither_a_faint_digit_nor_a_scribble():
    faint = read(INDIA, [{BLANK: 0.7, "1": 0.3}, *"_________"])
    assert (faint.blank, faint.confidence) == (True, pytest.approx(0.7))
    assert read(LUHN, ["1", "2", "3", {"0": 0.7, "?": 0.3}]).confidence == pytest.approx(0.7)


def test_one_wrong_digit_cannot_invent_a_worker():
    worker, lists = {"type": "digits", "length": 4, "list": "staff"}, {"staff": ["1042", "2365"]}
    assert read(worker, "1047", lists=lists).doubt == NOT_LISTED(list="staff")
    assert read(worker, [*"104", {"2": 0.9, "7": 0.1}], lists=lists).confidence > 0.99


@pytest.mark.parametrize(
    ("settings", "text", "value"),
    [
        (INDIA, " ९८७६५ ४३२१० ", "9876543210"),
        (INDIA, "+91 98765-43210", "9876543210"),
        (INDIA, "09876543210", "9876543210"),
        (AFGHANISTAN, "\u200f+۹۳ ۷۰ ۱۲۳ ۴۵۶۷", "0701234567"),
        (WEIGHT, "7,5", "7.50"),
        (WEIGHT, "۷٫۵", "7.50"),
        ({"type": "number", "length": 7}, "1,23,456", "123456"),
        (DATE, "3.4.2025", "2025-04-03"),
        (DATE, "03042025", "2025-04-03"),
        (SOLAR, "۱۴۰۴/۱/۱", "2025-03-21"),
        (SOLAR, "2025-03-21", "2025-03-21"),
        ({"type": "time"}, "8.30", "08:30"),
        ({"type": "time"}, "8:30:00 PM", "20:30"),
        (AM_PM, "12.05 a.m.", "00:05"),
        (AM_PM, "1430", "14:30"),
        (BALANCE, "− २५", "-25"),
        (BALANCE, "-0", "0"),
        ({"type": "checkbox"}, "हाँ", "yes"),
        ({"type": "checkbox"}, " ", "no"),
        ({**CHOICE, "multiple": True}, "RIVER, open well", "well river"),
        ({**CHOICE, "multiple": True, "options": ["a", "b", "a_b"]}, "a b", "a b"),
        ({"type": "text"}, " =१२ x ", "=१२ x"),
    ],
)
def test_typed_text_becomes_the_value(settings, text, value):
    assert question(settings).typed(text) == value


@pytest.mark.parametrize(
    ("settings", "text", "cause"),
    [
        (INDIA, "9.87654E+09", "Excel"),
        (INDIA, "+93701234567", "digits only"),
        (LUHN, "12345", "at most 4"),
        (WEIGHT, "-3", "zero or more"),
        (WEIGHT, "1000", "does not fit"),
        (WEIGHT, "1.2345", "too many decimals"),
        ({"type": "number", "length": 5}, "1.200", "thousands or decimals"),
        (DATE, "3/4/25", "DD/MM/YYYY"),
        (CHOICE, "rivr", 'Did you mean "river"'),
        ({**CHOICE, "options": [{"value": v, "label": "Rampur"} for v in "12"]}, "rampur", "one of: 1, 2"),
        (AM_PM, "8:30", "before or after noon"),
        ({"type": "time"}, "8.3", "two digits"),
        ({"type": "checkbox"}, "maybe", "yes or no"),
        ({"type": "tally", "max": 5}, "6", "0 to 5"),
    ],
)
def test_text_that_cannot_be_a_value_is_refused(settings, text, cause):
    with pytest.raises(InputError, match=cause):
        question(settings).typed(text)


def test_a_phone_has_the_boxes_of_its_country():
    assert [len(question({"type": "phone", "region": r}).encode("")) for r in ("IN", "AF", "PK")] == [
        10,
        10,
        11,
    ]


def test_a_number_that_is_only_valid_as_a_call_abroad_is_a_fault():
    assert "not a phone number in IN" in worded(question(INDIA).fault("0068220123"))  # the Cook Islands


def test_personal_types_are_sensitive_unless_the_spec_says_otherwise():
    personal = [INDIA, {"type": "text"}, {"type": "signature"}, {"type": "digits", "length": 12}]
    assert all(question(settings).sensitive for settings in personal)
    assert not any(question({**settings, "sensitive": False}).sensitive for settings in personal)
    assert not question(WEIGHT).sensitive


@pytest.mark.parametrize("pattern", [r"(\d*)*9", r"(\d|\d|\d\d)+9", r"((\d{0,999}){0,999}){0,999}9"])
def test_a_pattern_that_would_stall_a_backtracking_matcher_is_harmless(pattern):
    digits = question({"type": "digits", "length": 16, "pattern": pattern})
    assert digits.fault("1" * 16)
    assert not digits.fault("1" * 15 + "9")
