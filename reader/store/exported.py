"""What has gone out: the numbers of each call list, and each sheet's submission."""

import uuid
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reader.store.database import Store
from reader.store.settings import PURGED_FROM

NAMESPACE = uuid.UUID("6f1c0b52-8f0e-4d55-9d5b-3a7c2e91f4a8")
EITHER = "either"


class Sent(NamedTuple):
    """How a sheet last went out as a submission."""

    scan: str
    """The sheet's id at its first export. It stays with one of the sheet's pictures, through any merge."""

    edits: int
    digest: str
    """Of the data. Empty once they are purged."""

    def instance_id(self, edits: int | None = None) -> str:
        return f"uuid:{uuid.uuid5(NAMESPACE, f'{self.scan} {self.edits if edits is None else edits}')}"


def last_sent(store: Store, sheet: str) -> Sent | None:
    query = """
        SELECT submissions.* FROM sheet_pages JOIN scans ON sheet_page = sheet_pages.id
        JOIN submissions ON scan = scans.id WHERE sheet = ? ORDER BY edits DESC, scan"""
    return Sent(*row) if (row := store.row(query, sheet)) else None


def sent_of_form(store: Store, form: str) -> Iterator[Sent]:
    query = "SELECT DISTINCT submissions.* FROM submissions JOIN pages ON id = scan WHERE form = ?"
    return map(Sent._make, store.stream(query, form))


def record_sent(store: Store, sent: Iterable[Sent]) -> None:
    store.run_each("INSERT OR REPLACE INTO submissions VALUES (?, ?, ?)", sent)


def forget_digest(store: Store, scan: str) -> None:
    store.run("UPDATE submissions SET digest = '' WHERE scan = ?", scan)


def merge_sent(store: Store, source: Store) -> None:
    """If two offices sent different data under one id, the server has either, and needs a correction."""
    statement = f"""
        INSERT INTO submissions VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET edits = excluded.edits, digest = CASE
            WHEN '' IN (digest, excluded.digest) THEN ''
            WHEN excluded.edits > edits THEN excluded.digest ELSE '{EITHER}' END
        WHERE excluded.edits > edits OR (excluded.edits = edits AND excluded.digest != digest
            AND digest != '' AND (digest != '{EITHER}' OR excluded.digest = ''))"""
    store.run_each(statement, source.stream("SELECT * FROM submissions"))


def listed(store: Store, name: str) -> set[str]:
    return set(store.column("SELECT phone FROM listed WHERE list = ?", name))


def all_listed(store: Store) -> Iterator[tuple[str, str]]:
    """Each list's name with each of its numbers."""
    return store.stream("SELECT list, phone FROM listed")


def first_listed_after(store: Store, name: str, phone: str) -> tuple[str, str] | None:
    query = "SELECT list, phone FROM listed WHERE (list, phone) > (?, ?) LIMIT 1"
    found: tuple[str, str] | None = store.row(query, name, phone)
    return found


def listed_starting(store: Store, name: str, start: str, most: int) -> list[str]:
    query = "SELECT phone FROM listed WHERE list = ? AND phone BETWEEN ? AND ? LIMIT ?"
    return store.column(query, name, start, f"{start}~", most)


def replace_list(store: Store, name: str, phones: Iterable[str]) -> None:
    store.run("DELETE FROM listed WHERE list = ?", name)
    store.run_each("INSERT INTO listed VALUES (?, ?)", ((name, phone) for phone in sorted(phones)))
    PURGED_FROM.of(name).set(store, 0)


def purge_listed(store: Store, name: str, phone: str) -> None:
    if store.run("DELETE FROM listed WHERE list = ? AND phone = ?", name, phone):
        PURGED_FROM.of(name).set(store, PURGED_FROM.of(name).get(store) + 1)
