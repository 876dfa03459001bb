"""Finds what belongs to a person."""

import re
from collections.abc import Callable, Mapping

from formkit.fields import Slot
from formkit.fields.digits import LONG_NUMBER
from formkit.template.model import Template
from reader.sheets import views
from reader.sheets.instance_nodes import tables_with
from reader.sheets.values import row_of
from reader.store.blocklist import Blocklist, plain_form
from reader.store.database import Store
from reader.store.purges import EVERYTHING

SHORTEST_NUMBER = 7
NUMBER_IN_TEXT = re.compile(rf"\d(?:[ ()._-]{{0,2}}\d){{{SHORTEST_NUMBER - 1},}}")
LONGEST_NUMBER = 16
MASK = "(purged)"

Test = Callable[[Slot, str], bool]
"""Whether a field's value, which is not empty, names the person."""


def number_in(slot: Slot, value: str) -> str:
    """The value's plain form, if it may be someone's number. A code or a typed text can be one too."""
    digits = value.removeprefix("+")
    long = digits.isdecimal() and (len(digits) >= LONG_NUMBER or views.holds_long_numbers(slot.question))
    return plain_form(digits) if long else ""


def bearing(numbers: Blocklist) -> Test:
    return lambda slot, value: bool(number := number_in(slot, value)) and number in numbers


def whole_row(template: Template, slot: Slot) -> set[str]:
    return {row_of(slot._replace(table=table)) for table in tables_with(template.spec, slot.table or "")}


def values_of(store: Store, sheet: str) -> dict[str, str]:
    """By path. Also those that a person voided."""
    found = views.sheets_with_voided(store, only=sheet)
    return {path: entry.value for each in found for path, entry in each.sheet.entries.items()}


def targets_in(template: Template, values: Mapping[str, str], names_them: Test) -> set[str]:
    """In a table, the person is a row. Above a table, they are the personal fields there: the rows are
    other people's. On a form without tables, they are the sheet."""
    slots, targets = template.spec.slots, set()
    for slot in (slots[path] for path, value in values.items() if value and names_them(slots[path], value)):
        if slot.table:
            targets |= whole_row(template, slot)
        elif any(other.table for other in slots.values()):
            targets |= {
                slot.path,
                *(p for p, s in slots.items() if not s.table and s.question.sensitive),
            }
        else:
            targets.add(EVERYTHING)
    return targets


def masked(text: str, numbers: Blocklist) -> str:
    """A note or a file's name without the numbers, however they are spaced or prefixed."""

    def replacement(found: re.Match[str]) -> str:
        digits = "".join(str(int(digit)) for digit in re.findall(r"\d", found[0]))
        lengths = range(SHORTEST_NUMBER, LONGEST_NUMBER + 1)
        stretches = (digits[at : at + n] for n in lengths for at in range(len(digits) - n + 1))
        return MASK if any(stretch in numbers for stretch in stretches) else found[0]

    return NUMBER_IN_TEXT.sub(replacement, text)
