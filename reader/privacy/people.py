"""Finds what belongs to a person."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from formkit.fields import Slot
from formkit.fields.digits import LONG_NUMBER
from formkit.fields.nesting import walk
from formkit.spec.model import Spec
from formkit.template.model import Template
from reader.sheets import views
from reader.sheets.instance_nodes import tables_with
from reader.sheets.values import row_of
from reader.store.blocklist import Blocklist, plain_form
from reader.store.database import Store
from reader.store.purges import EVERYTHING

PURGE_ROWS, KEEP_ROWS = "purge", "keep"
ROWS_LISTS = {PURGE_ROWS: "keep, nor their rows", KEEP_ROWS: "keep, but their rows"}
"""The blocklists that remember what the user chose for the tables below a number, for its later sheets."""


class People(NamedTuple):
    """Whom to purge."""

    named_by: Callable[[Slot, str], bool]
    """Whether a field's value, which is not empty, names one of them."""

    rows_go: Callable[[Spec, str, str], bool]
    """Whether a table's rows go with the person whom a value above it names."""


def number_in(slot: Slot, value: str) -> str:
    """The value's plain form, if it may be someone's number. A code or a typed text can be one too."""
    digits = value.removeprefix("+")
    long = digits.isdecimal() and (len(digits) >= LONG_NUMBER or views.holds_long_numbers(slot.question))
    return plain_form(digits) if long else ""


def rows_are_respondents(spec: Spec, table: str) -> bool | None:
    """None if the spec does not say."""
    tables = (field.settings for _, field in walk(spec.children) if "columns" in field.settings)
    about = next((settings.get("rows_of") for settings in tables if settings.get("name") == table), None)
    return None if about is None else bool(about == "respondent")


def purged_people(store: Store, numbers: Container[str]) -> People:
    """Those whose numbers must not be kept. No one can be asked here, so in doubt the rows stay."""
    purge, keep = (Blocklist(store, ROWS_LISTS[choice]) for choice in (PURGE_ROWS, KEEP_ROWS))

    def rows_go(spec: Spec, table: str, value: str) -> bool:
        number = value.removeprefix("+")
        return number in purge or (number not in keep and bool(rows_are_respondents(spec, table)))

    return People(lambda slot, value: bool(number := number_in(slot, value)) and number in numbers, rows_go)


def whole_row(template: Template, slot: Slot) -> set[str]:
    return {row_of(slot._replace(table=table)) for table in tables_with(template.spec, slot.table or "")}


def values_of(store: Store, sheet: str) -> dict[str, str]:
    """By path. Also those that a person voided."""
    found = views.sheets_with_voided(store, only=sheet)
    return {path: entry.value for each in found for path, entry in each.sheet.entries.items()}


def targets_in(template: Template, values: Mapping[str, str], people: People) -> set[str]:
    """In a table, a person is a row. Above the tables, they are the personal fields there and the tables that
    are theirs. If no table is anyone else's, they are the sheet."""
    slots, targets = template.spec.slots, set()
    for path, value in values.items():
        # A run of the first release may name fields of another version of its form.
        if not (value and (slot := slots.get(path)) and people.named_by(slot, value)):
            continue
        if slot.table:
            targets |= whole_row(template, slot)
            continue
        tables = dict.fromkeys(other.table for other in slots.values() if other.table)
        theirs = {table for table in tables if people.rows_go(template.spec, table, value)}
        if len(theirs) == len(tables):
            targets.add(EVERYTHING)
        else:
            above = (s.path for s in slots.values() if not s.table and s.question.sensitive)
            targets |= {path, *above, *(row_of(s) for s in slots.values() if s.table in theirs)}
    return targets
