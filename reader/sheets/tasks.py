"""The work that awaits people, kept in order so that the next piece is found at once in any store."""

from collections.abc import Iterator, Mapping
from sqlite3 import Row

from formkit.files import Json
from reader.sheets import entries as why
from reader.sheets.combine_scans import Reconciled
from reader.sheets.entries import IMAGE, REVIEW, Entry, ink_of
from reader.sheets.values import typings
from reader.store.database import Store
from reader.store.decisions import DISMISS, TYPED, Standing, standing_for_page

CHECK, WRITE, DOUBLE, SETTLE = "check", "write", "double", "settle"
"""Of one value: to check a reading, to type handwriting, to type blind, and to take a third look."""

TWIN, LOOSE = "twin", "loose"
"""Of a whole leaf: it may be there twice, and its sheet lacks pages."""

KINDS = (CHECK, WRITE, DOUBLE, SETTLE, TWIN, LOOSE)
KIND_FOR_REASON = {why.DOUBLE: DOUBLE, why.DISAGREE: SETTLE, why.DISPUTED: SETTLE}
FAULTY = 0.6
"""A value with a named fault ranks as no surer than this, however clear its digits are."""

Task = tuple[str, str, float, str]

UNREAD = "unread"


def keep_tasks(
    store: Store, leaf: Row, entries: Mapping[str, Entry], cells: Reconciled, standing: Standing, whole: str
) -> None:
    """`whole` is the task of the leaf as a whole, or empty."""
    store.run("DELETE FROM tasks WHERE leaf = ?", leaf["id"])
    # A page that may be there twice is settled first, so that no one checks its values twice.
    tasks = [] if whole == TWIN else list(_value_tasks(store, leaf, entries, cells, standing))
    if whole:
        tasks.append(("", whole, leaf["number"], ""))
    store.db.executemany("INSERT INTO tasks VALUES (?, ?, ?, ?, ?)", [(leaf["id"], *task) for task in tasks])


def _value_tasks(
    store: Store, leaf: Row, entries: Mapping[str, Entry], cells: Reconciled, standing: Standing
) -> Iterator[Task]:
    for index, (path, entry) in enumerate(entries.items()):
        in_order = leaf["number"] + index / len(entries)
        if entry.status == IMAGE and not entry.value:
            yield path, WRITE, in_order, ""
        elif entry.status != REVIEW:
            continue
        elif (kind := KIND_FOR_REASON.get(entry.reason, CHECK)) == CHECK:
            faulty = entry.reason not in (why.UNSURE, why.ALWAYS)
            yield path, CHECK, entry.confidence * (FAULTY if faulty else 1), ""
        elif kind == DOUBLE and (TYPED, path) in standing:
            positions = store.template(leaf["fingerprint"]).pages[leaf["page"] - 1].fields[path]
            typed = typings(standing, path, ink_of(cells, positions))
            yield path, DOUBLE, in_order, typed[0].operator if typed else ""
        else:
            yield path, kind, in_order, ""


def count_tasks(store: Store, kind: str) -> int:
    return int(store.one("SELECT count(*) FROM tasks WHERE kind = ?", kind))


def unread_pages(store: Store, *, dismissed: bool = False) -> list[Json]:
    query = """
        SELECT id, name AS file, page, status, reason, form, id IN (SELECT id FROM pictures) AS pictured,
            id IN (SELECT capture FROM decisions WHERE topic = ?) AS decided
        FROM pages JOIN files ON files.number = file WHERE status IN ('failed', 'foreign')
        GROUP BY id ORDER BY pages.file, page"""
    return [
        dict(row)
        for row in store.rows(query, DISMISS)
        if bool(row["decided"] and (DISMISS, "") in standing_for_page(store, row["id"])) == dismissed
    ]


def work_left(store: Store) -> dict[str, int]:
    return {kind: count_tasks(store, kind) for kind in KINDS} | {UNREAD: len(unread_pages(store))}
