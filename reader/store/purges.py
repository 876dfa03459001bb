"""What has to stay out of the store, whatever is read or merged into it later."""

from collections.abc import Iterable
from typing import NamedTuple

from reader.store.blocklist import DO_NOT_KEEP
from reader.store.database import Store

EVERYTHING, PICTURE = "*", "(picture)"
BATCH = "batch "


class Order(NamedTuple):
    subject: str
    """A page's id or, after `BATCH`, the name of a batch of pre-printed copies."""

    target: str
    """`EVERYTHING`, `PICTURE`, a path, a row such as `members[3]`, or a column such as `members.phone`."""


class Progress(NamedTuple):
    """How much has come into the store: the last number of each table, and the state of the people."""

    scans: int
    decisions: int
    purges: int
    people: str | None


def record(store: Store, orders: Iterable[Order]) -> None:
    store.run_each("INSERT OR IGNORE INTO purges (subject, target) VALUES (?, ?)", orders)


def all_orders(store: Store) -> Iterable[Order]:
    return map(Order._make, store.stream("SELECT subject, target FROM purges ORDER BY number"))


def targets_of(store: Store, subjects: Iterable[str]) -> set[str]:
    query = "SELECT target FROM purges WHERE subject = ?"
    return {target for subject in subjects for target in store.column(query, subject)}


def has_any(store: Store) -> bool:
    return bool(
        store.one("SELECT 1 FROM purges UNION ALL SELECT 1 FROM blocklist WHERE list = ?", DO_NOT_KEEP)
    )


def progress(store: Store) -> Progress:
    last = (store.one(f"SELECT coalesce(max(number), 0) FROM {table}") for table in Progress._fields[:3])
    people = "SELECT count(*) || ' ' || coalesce(max(at), '') FROM blocklist WHERE list = ?"
    return Progress._make([*last, store.one(people, DO_NOT_KEEP)])


def has_batches_after(store: Store, number: int) -> bool:
    return bool(store.one("SELECT 1 FROM purges WHERE number > ? AND subject LIKE ?", number, f"{BATCH}%"))


def sheets_touched_since(store: Store, before: Progress) -> list[str]:
    """In the order in which they lie in the file, so that a transaction rewrites few of its pages."""
    query = """
        SELECT sheet FROM sheet_pages WHERE sheet IS NOT NULL AND id IN (
            SELECT sheet_page FROM scans WHERE number > ?
            UNION SELECT sheet_page FROM decisions JOIN scans ON scans.id = scan WHERE decisions.number > ?
            UNION SELECT sheet_page FROM purges JOIN scans ON scans.id = subject WHERE purges.number > ?)
        GROUP BY sheet ORDER BY min(number)"""
    return store.column(query, *before[:3])
