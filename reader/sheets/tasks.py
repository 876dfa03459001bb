"""Says what work each sheet page gives people, and how much of each kind is left."""

from collections.abc import Iterator, Mapping

from reader.ink.reasons import STRUCK_PAGE, STRUCK_ROW
from reader.pages.reasons import NOT_A_SCAN
from reader.sheets.combine_scans import Combined
from reader.sheets.entries import IMAGE, REVIEW, Entry, ink_of
from reader.sheets.people import typings
from reader.sheets.values import row_of
from reader.store import pages
from reader.store import reasons as why
from reader.store.database import Store
from reader.store.decisions import TYPED, Standing, set_aside_as
from reader.store.sheet_pages import PageRow
from reader.store.tasks import (
    CHECK,
    DOUBLE,
    DUPLICATE,
    KINDS,
    SETTLE,
    STRUCK,
    WRITE,
    Task,
    count_tasks,
    set_tasks,
)

KIND_FOR_REASON: dict[str, str] = {
    why.AWAITS_DOUBLE_ENTRY: DOUBLE,
    why.DISAGREE: SETTLE,
    why.DISPUTED: SETTLE,
}
FAULTY = 0.6
"""A value with a named fault ranks as no surer than this, however clear its digits are."""

UNREAD = "unread"


def keep_tasks(
    store: Store, row: PageRow, entries: Mapping[str, Entry], cells: Combined, standing: Standing, whole: str
) -> None:
    """`whole` is the task of the sheet page as a whole, or empty."""
    # A page that may be there twice is settled first, so that no one checks its values twice.
    tasks = [] if whole == DUPLICATE else list(_value_tasks(store, row, entries, cells, standing))
    if whole != DUPLICATE and any(entry.why == STRUCK_PAGE for entry in entries.values()):
        whole = STRUCK
    set_tasks(store, row.id, dict.fromkeys([*tasks, Task("", whole, row.number)] if whole else tasks))


def _value_tasks(
    store: Store, row: PageRow, entries: Mapping[str, Entry], cells: Combined, standing: Standing
) -> Iterator[Task]:
    for index, (path, entry) in enumerate(entries.items()):
        in_order = row.number + index / len(entries)
        if entry.status == IMAGE and not entry.value:
            yield Task(path, WRITE, in_order)
        elif entry.status != REVIEW or entry.why == STRUCK_PAGE:
            continue
        elif entry.why == STRUCK_ROW and (struck := row_of(store.template(row.fingerprint).spec.slots[path])):
            yield Task(struck, STRUCK, row.number)
        elif (kind := KIND_FOR_REASON.get(entry.why, CHECK)) == CHECK:
            faulty = entry.why not in (why.UNSURE, why.ALWAYS)
            yield Task(path, CHECK, entry.confidence * (FAULTY if faulty else 1))
        elif kind == DOUBLE and (TYPED, path) in standing:
            positions = store.template(row.fingerprint).pages[row.page - 1].fields[path]
            typed = typings(standing, path, ink_of(cells, positions))
            yield Task(path, DOUBLE, in_order, typed[0].operator if typed else "")
        else:
            yield Task(path, kind, in_order)


def unread_pages(store: Store, *, dismissed: bool = False) -> list[pages.GivenPage]:
    return [
        page
        for page in pages.unread(store)
        if page.state.reason != NOT_A_SCAN and bool(set_aside_as(store, page.id)) == dismissed
    ]


def work_left(store: Store) -> dict[str, int]:
    return {kind: count_tasks(store, kind) for kind in KINDS} | {UNREAD: len(unread_pages(store))}
