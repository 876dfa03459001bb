"""Forms in other numerals, from the simulator's pen to ASCII digits."""

import pytest

from tests.support.office import Office

SCRIPTS = ["devanagari", "bengali", "pashto", "urdu", "arabic"]
VALUES = {"first": "1023456789", "second": "9876543201"}


def form_in(numerals):
    return {
        "id": "f",
        "numerals": numerals,
        "fields": [{"type": "digits", "name": n, "length": 10} for n in VALUES],
    }


@pytest.mark.parametrize("numerals", SCRIPTS)
def test_each_script_is_read_as_ascii_digits(tmp_path, numerals):
    office = Office(tmp_path, form_in(numerals), copies=1)
    office.scan(office.fill(VALUES)[0].pixels, "page")
    office.read()
    assert not office.misread("page", VALUES)[0]
    read = "".join(row["value"] for row in office.values("page").values())
    assert sum(a == b for a, b in zip(read, "".join(VALUES.values()), strict=True)) >= 19
