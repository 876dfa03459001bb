"""The queries of a purge: what is old enough, and what goes or stays of a scan's pictures and work."""

import json
from collections.abc import Collection
from typing import NamedTuple

from reader.store.database import Store
from reader.store.purges import PICTURE
from reader.store.tasks import WRITE

ALL_BUT_SIGNATURES = "(picture but signatures)"
"""An order's target: the picture goes, and one that shows only its signatures takes its place."""

SIGNATURES = " signatures"
"""After a page's id in `pictures`. Under an id of its own, nothing takes it for a picture of the page."""

FIRST_READ = "(SELECT min(read_at) FROM pages AS same WHERE same.id = {}.id)"


class PicturedPage(NamedTuple):
    id: str
    sheet: str | None
    """None if it could not be read."""

    fingerprint: str | None
    number: int | None
    only_signatures: bool


def sheets_read_after(store: Store, time: str) -> set[str]:
    """Those with any such page. The same file, read again, does not count."""
    query = f"""
        SELECT sheet FROM scans JOIN sheet_pages ON sheet_pages.id = sheet_page
        WHERE {FIRST_READ.format("scans")} > ?"""
    return set(store.column(query, time))


def sheets_awaiting_review(store: Store) -> set[str]:
    """Typing handwriting is optional, and so does not count."""
    query = """
        SELECT sheet FROM sheet_pages WHERE id IN (
            SELECT sheet_page FROM doubts UNION SELECT sheet_page FROM tasks WHERE kind != ?)"""
    return set(store.column(query, WRITE))


def pictured_pages(store: Store, form: str | None, read_before: str | None) -> list[PicturedPage]:
    query = f"""
        SELECT DISTINCT pages.id, sheet, fingerprint, sheet_pages.page,
            pages.id NOT IN (SELECT id FROM pictures)
        FROM pages LEFT JOIN scans ON scans.id = pages.id LEFT JOIN sheet_pages ON sheet_pages.id = sheet_page
        WHERE EXISTS (SELECT 1 FROM pictures WHERE pictures.id IN (pages.id, pages.id || '{SIGNATURES}'))
            AND form = coalesce(?1, form) AND (?2 IS NULL OR {FIRST_READ.format("pages")} <= ?2)"""
    return list(map(PicturedPage._make, store.stream(query, form, read_before)))


def pictures_to_reduce(store: Store) -> list[tuple[str, str, int]]:
    """Those of which only the signatures are to stay: each one's id, form and page number."""
    query = """
        SELECT subject, fingerprint, sheet_pages.page FROM purges JOIN scans ON scans.id = subject
        JOIN sheet_pages ON sheet_pages.id = home WHERE target = ? AND subject IN (SELECT id FROM pictures)"""
    return store.rows(query, ALL_BUT_SIGNATURES)


def drop_purged_pictures(store: Store) -> int:
    """The map of a page's handwriting can be read too, and so goes with its picture.

    It stays where a later scan has changed the page, since the flags and decisions on that rest on it.
    """
    pictures = "DELETE FROM pictures WHERE id IN (SELECT subject || ? FROM purges WHERE target = ?)"
    maps = """
        UPDATE scans SET ink = NULL
        WHERE id IN (SELECT subject FROM purges WHERE target IN (?, ?)) AND length(ink) > 0
            AND (SELECT sum(adds) FROM scans AS same WHERE same.sheet_page = scans.sheet_page) = 1"""
    return (
        store.run(pictures, "", PICTURE)
        + store.run(pictures, SIGNATURES, PICTURE)
        + store.run(maps, PICTURE, ALL_BUT_SIGNATURES)
    )


def symbols_of_scan(store: Store, scan: str) -> str:
    return str(store.one("SELECT symbols FROM scans WHERE id = ?", scan))


def drop_work(store: Store, sheet_page: str, paths: Collection[str]) -> None:
    """The doubts and tasks of these fields."""
    for table in ("doubts", "tasks"):
        statement = f"DELETE FROM {table} WHERE sheet_page = ? AND field IN (SELECT value FROM json_each(?))"
        store.run(statement, sheet_page, json.dumps(list(paths)))


def drop_all_pictures(store: Store, scan: str) -> None:
    store.run("DELETE FROM pictures WHERE id IN (?, ?)", scan, scan + SIGNATURES)
    store.run("UPDATE scans SET ink = NULL WHERE id = ? AND length(ink) > 0", scan)


def signatures_picture(store: Store, id: str) -> bytes | None:
    """A JPEG of the whole page, grey but for its signatures, if that is what a purge has left of it."""
    jpeg: bytes | None = store.one("SELECT jpeg FROM pictures WHERE id = ?", id + SIGNATURES)
    return jpeg


def merge_signatures(store: Store, source: Store) -> None:
    """Call it before the source's orders are taken in: what was purged here already must not come back."""
    query = "SELECT id, jpeg FROM pictures WHERE id IN (SELECT subject || ? FROM purges WHERE target = ?)"
    statement = """
        INSERT OR IGNORE INTO pictures
        SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM purges WHERE subject = ?3)"""
    for id, jpeg in source.stream(query, SIGNATURES, ALL_BUT_SIGNATURES):
        store.run(statement, id, jpeg, id.removesuffix(SIGNATURES))
