import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formkit.typed_text import folded, same, tidy


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("\u095b", "ज\u093c"),
        ("\ufeff  Asha\u00a0 Devi\u200e\t", "Asha Devi"),
        ("one \r\n\r\n two", "one\ntwo"),
        ("می\u200cروم\u200c", "می\u200cروم"),
        ("\ufeb3\ufefc\ufee1", "سلام"),
        ("m² ३", "m² ३"),
    ],
)
def test_text_is_stored_in_one_form_and_keeps_what_can_be_seen(typed, stored):
    assert tidy(typed) == stored


@pytest.mark.parametrize(("one", "other"), [("سړي", "سړی"), ("ज़", "ज"), ("ward 1 2", "ward 12"), ("é", "e")])
def test_what_looks_different_is_different(one, other):
    assert not same(one, other)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aA1१ \n\u200c\u200d\u200f\u093cजज़يیكـ\ufefc"))
def test_tidying_is_final_and_never_changes_what_a_text_equals(text):
    assert tidy(tidy(text)) == tidy(text)
    assert folded(tidy(text)) == folded(text)
