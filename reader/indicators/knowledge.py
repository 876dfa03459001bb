"""What is known of a sheet: which values are settled, and whether a row or the sheet counts at all."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple, TypeAlias

from formkit.fields import Slot
from formkit.readings import UNTYPED
from formkit.rules.terms import is_answered
from reader.sheets.entries import IMAGE, REVIEW, Entry
from reader.sheets.views import Sheet
from reader.store.database import Store
from reader.store.exported import tasks_of_page
from reader.store.tasks import DUPLICATE, LOOSE, STRUCK


class Absent(Enum):
    AWAITED = "on a page that people have yet to look for"
    UNREADABLE = "unreadable, or on a page that was given up"
    LOST = "purged, printed with another unit, or not asked on this version of the form"


class Doubtful(NamedTuple):
    best: str


Known: TypeAlias = str | Doubtful | Absent
"""A settled value, a flagged one's best reading, or why there is none."""


def known(entry: Entry) -> Known:
    value, status = entry[:2]
    if status == REVIEW:
        return Doubtful(value)
    if value:
        return value
    return UNTYPED if status == IMAGE else Absent.UNREADABLE if entry.unreadable else ""


def is_open(value: Known) -> bool:
    """Whether work in review may still change it."""
    return isinstance(value, Doubtful) or value in (Absent.AWAITED, UNTYPED)


def open_questions(store: Store, sheet: Sheet) -> set[str]:
    """What people have yet to say of it: rows such as `members[3]` that look struck out, "" if a whole
    page does or may be there twice, and `LOOSE` if it lacks pages."""
    tasks = (
        task for page in sheet.pages for task in tasks_of_page(store, page.id, (STRUCK, DUPLICATE, LOOSE))
    )
    return {LOOSE if kind == LOOSE else row for kind, row in tasks}


def surely_in_use(row: Iterable[Slot], entries: Mapping[str, Entry]) -> bool:
    """A row that holds nothing but a doubtful speck may be an empty one."""
    doubtful = False
    for slot in row:
        if (entry := entries.get(slot.path)) is None:
            continue
        if entry.status == REVIEW:
            doubtful = True
        elif not slot.question.fixed and (entry.status == IMAGE or is_answered(slot.question, entry.value)):
            return True
    return not doubtful
