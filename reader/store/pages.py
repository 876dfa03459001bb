"""The files that were given, what became of each of their pages, and the pictures that are kept."""

import hashlib
import json
from collections.abc import Collection, Iterator
from itertools import count, takewhile
from typing import NamedTuple

from reader.store.database import Store
from reader.store.purges import EVERYTHING
from reader.store.schema import RECOGNISED
from reader.store.triggers import PLACES_IN_A_FILE

SETTLED = f"status IN ('{RECOGNISED}', 'blank') AND reason = ''"
"""Failed and foreign pages are tried again, since the forms given may have changed. So is a page
whose form has gained a field."""

UNREAD = "status IN ('failed', 'foreign')"
WITH_FILES = """
    SELECT files.path, files.digest, files.stamp, files.pages, files.name, pages.page, pages.id,
        status, reason, form, batch, read_at, part
    FROM pages JOIN files ON files.number = pages.file"""


class File(NamedTuple):
    path: str
    digest: str
    stamp: str
    pages: int

    def page_id(self, page: int, part: int = 0) -> str:
        """Rests on the content alone, so that every office gives a page the same id."""
        place = f"{page}.{part}" if part else page
        return "s" + hashlib.sha256(f"{self.digest or self.path} {place}".encode()).hexdigest()[:15]


class State(NamedTuple):
    status: str
    reason: str
    form: str


class GivenPage(NamedTuple):
    file: File
    name: str
    """The file's path, made unique."""

    page: int
    id: str
    state: State
    batch: str
    read_at: str
    part: int


class ListedPage(NamedTuple):
    """A page, with all that decides its row in pages.csv."""

    name: str
    page: int
    id: str
    status: str
    reason: str
    form: str
    batch: str
    read_at: str
    sheet: str | None
    note: str | None
    counts: bool
    """Whether it shows something that no earlier picture of its paper does."""

    first_name: str
    first_page: int
    purged: str | None


def _given(store: Store, clauses: str, *values: object) -> Iterator[GivenPage]:
    for row in store.stream(f"{WITH_FILES} {clauses}", *values):
        yield GivenPage(File(*row[:4]), row[4], row[5], row[6], State(*row[7:10]), *row[10:])


def in_order_of_scans(store: Store) -> Iterator[GivenPage]:
    """Taken into another store in this order, each sheet keeps the id of its first scan."""
    return _given(
        store,
        "LEFT JOIN scans ON (scans.id, scans.file, scans.page) = (pages.id, pages.file, pages.page) "
        "ORDER BY scans.number IS NULL, scans.number, pages.file, pages.page, part",
    )


def unread(store: Store) -> list[GivenPage]:
    """Each content once, also those that a person has set aside."""
    return list(_given(store, f"WHERE {UNREAD} GROUP BY id ORDER BY pages.file, page"))


def unread_page(store: Store, id: str) -> GivenPage | None:
    return next(iter(list(_given(store, f"WHERE id = ? AND {UNREAD} LIMIT 1", id))), None)


def listed_within(store: Store, places: range) -> Iterator[ListedPage]:
    between = "(pages.file, pages.page) >= (?, ?) AND (pages.file, pages.page) < (?, ?)"
    ends = (*divmod(places.start, PLACES_IN_A_FILE), *divmod(places.stop, PLACES_IN_A_FILE))
    return _listed(store, between, *ends)


def listed_of_files(store: Store, paths: Collection[str]) -> Iterator[ListedPage]:
    given = "pages.file IN (SELECT number FROM files WHERE path IN (SELECT value FROM json_each(?)))"
    return _listed(store, given, json.dumps(list(paths), ensure_ascii=False))


def _listed(store: Store, condition: str, *values: object) -> Iterator[ListedPage]:
    query = f"""
        SELECT files.name, pages.page, pages.id, status, reason, form, batch, read_at,
            sheet_pages.sheet, sheet_pages.note,
            scans.adds AND scans.file = pages.file AND scans.page = pages.page, first_file.name, first.page,
            (SELECT min(target) FROM purges WHERE subject = sheet_pages.id
                AND (target = '{EVERYTHING}' OR target LIKE '%]'))
        FROM pages JOIN files ON files.number = pages.file
        LEFT JOIN scans ON scans.id = pages.id
        LEFT JOIN sheet_pages ON sheet_pages.id = scans.sheet_page
        LEFT JOIN scans AS first ON first.id = sheet_pages.id
        LEFT JOIN files AS first_file ON first_file.number = first.file
        WHERE {condition} ORDER BY pages.file, pages.page, part"""
    return map(ListedPage._make, store.stream(query, *values))


def is_finished(store: Store, path: str, stamp: str) -> bool:
    """Whether the file is unchanged, and each of its pages is settled."""
    query = f"""
        SELECT 1 FROM files WHERE path = ? AND stamp = ?
            AND pages = (SELECT count(*) FROM pages WHERE file = number AND part = 0)
            AND NOT EXISTS (SELECT 1 FROM pages WHERE file = number AND NOT ({SETTLED}))"""
    return bool(store.one(query, path, stamp))


def settled_parts(store: Store, file: File, page: int) -> int:
    """How many papers a picture with this content is known to show, or 0 if it has to be read."""
    ids = (file.page_id(page, part) for part in count())
    known = list(takewhile(lambda id: store.one("SELECT 1 FROM pages WHERE id = ?", id), ids))
    return len(known) * all(settled_state(store, id) for id in known)


def settled_state(store: Store, id: str) -> State | None:
    """Of a settled page with this content, from any file."""
    row = store.row(f"SELECT status, reason, form FROM pages WHERE id = ? AND {SETTLED}", id)
    return State(*row) if row else None


def state_of(store: Store, file: int, page: int, part: int) -> State | None:
    query = "SELECT status, reason, form FROM pages WHERE file = ? AND page = ? AND part = ?"
    return State(*row) if (row := store.row(query, file, page, part)) else None


def set_state(store: Store, id: str, state: State) -> None:
    """Of every page with this content."""
    store.update("pages", id, **state._asdict())


def put_page(
    store: Store, file: int, page: int, part: int, id: str, state: State, batch: str, read_at: str
) -> None:
    place = {"file": file, "page": page, "part": part}
    store.insert("pages", **place, id=id, **state._asdict(), batch=batch, read_at=read_at)


def read_at(store: Store, scan: str) -> str:
    return str(store.one("SELECT read_at FROM scans JOIN pages USING (file, page) WHERE scans.id = ?", scan))


def file_number(store: Store, file: File) -> int:
    """A scanner reuses its file names, so new content at a known path is a new file."""
    # Taken before any file is dropped: a purge looks only at the names of files with higher numbers.
    new = last_file(store) + 1
    for number, digest, *rest in store.rows(
        "SELECT number, digest, stamp, pages FROM files WHERE path = ?", file.path
    ):
        if digest == file.digest:
            if rest != [file.stamp, file.pages]:
                store.run("UPDATE files SET stamp = ?, pages = ? WHERE number = ?", *file[2:], number)
            return int(number)
        decoded = (
            "SELECT 1 FROM pages WHERE file = ? AND (status != 'failed' OR id IN (SELECT id FROM pictures))"
        )
        if not store.one(decoded, number):  # nothing of it could be, and now it has been copied again
            _drop_file(store, number)
    names = (file.path if n == 1 else f"{file.path} ({n})" for n in count(1))
    name = next(name for name in names if not _is_taken(store, name))
    return store.insert("files", number=new, name=name, **file._asdict())


def last_file(store: Store) -> int:
    return int(store.one("SELECT coalesce(max(number), 0) FROM files"))


def paths_after(store: Store, number: int) -> list[tuple[int, str]]:
    return store.rows("SELECT number, path FROM files WHERE number > ?", number)


def rename_file(store: Store, number: int, path: str) -> None:
    """One that adds nothing to a file that has this path already is dropped."""
    same = "SELECT 1 FROM files WHERE path = ? AND digest = (SELECT digest FROM files WHERE number = ?)"
    if store.one(same, path, number) and not store.one("SELECT 1 FROM scans WHERE file = ?", number):
        _drop_file(store, number)
    else:
        name = f"{path} ({number})" if _is_taken(store, path) else path
        store.run("UPDATE files SET name = ?, path = ? WHERE number = ?", name, path, number)


def _is_taken(store: Store, name: str) -> bool:
    return bool(store.one("SELECT 1 FROM files WHERE name = ?", name))


def _drop_file(store: Store, number: int) -> None:
    store.run("DELETE FROM pages WHERE file = ?", number)
    store.run("DELETE FROM files WHERE number = ?", number)


def picture(store: Store, id: str) -> bytes | None:
    """A page's JPEG. None once it is purged."""
    jpeg: bytes | None = store.one("SELECT jpeg FROM pictures WHERE id = ?", id)
    return jpeg


def has_picture(store: Store, id: str) -> bool:
    return bool(store.one("SELECT 1 FROM pictures WHERE id = ?", id))


def put_picture(store: Store, id: str, jpeg: bytes) -> None:
    store.insert("pictures", id=id, jpeg=jpeg)


def drop_picture(store: Store, id: str) -> None:
    store.run("DELETE FROM pictures WHERE id = ?", id)


def pictured(store: Store, form: str | None = None, *, unread_only: bool = False) -> list[str]:
    """The ids of the pages that have a picture."""
    query = """
        SELECT DISTINCT id FROM pages JOIN pictures USING (id)
        WHERE form = coalesce(?, form) AND status != ?"""
    return store.column(query, form, RECOGNISED if unread_only else "")
