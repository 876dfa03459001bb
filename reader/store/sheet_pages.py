"""Each side of each paper, the sheet that it belongs to, and its current values."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from reader.store.database import Store
from reader.store.decisions import ALONE, VOID
from reader.store.purges import EVERYTHING
from reader.store.reasons import UNFILLED, VOIDED
from reader.store.tasks import LOOSE

IDLE = f"'{VOIDED}', '{UNFILLED}'"
VOIDS = f"""
    FROM sheet_pages JOIN scans ON sheet_page = sheet_pages.id JOIN decisions ON scan = scans.id
    WHERE +topic = '{VOID}'"""


class PageRow(NamedTuple):
    number: int
    id: str
    sheet: str
    """Empty once a person has said that it is another picture of another row's paper."""

    fingerprint: str
    page: int
    run: str | None
    copy: int | None
    shown: str
    """The scan whose picture stands for it."""

    note: str
    entries: str


class ShownPage(NamedTuple):
    """A sheet page, with the file that shows it."""

    sheet: str
    fingerprint: str
    run: str | None
    id: str
    number: int
    file: str
    page: int
    entries: str
    note: str


def _rows(store: Store, clauses: str, *values: object) -> list[PageRow]:
    columns = "number, id, coalesce(sheet, ''), fingerprint, page, run, copy, shown, note, entries"
    return list(map(PageRow._make, store.stream(f"SELECT {columns} FROM sheet_pages {clauses}", *values)))


def find_row(store: Store, id: str | None) -> PageRow | None:
    return next(iter(_rows(store, "WHERE id = ?", id)), None)


def page_row(store: Store, id: str) -> PageRow:
    (row,) = _rows(store, "WHERE id = ?", id)
    return row


def rows_of_sheet(store: Store, sheet: str) -> list[PageRow]:
    return _rows(store, "WHERE sheet = ? ORDER BY page", sheet)


def rows_of_copy(store: Store, row: PageRow) -> list[PageRow]:
    """The first with this one's copy number: enough of them to show whether it is shared."""
    most = len(store.template(row.fingerprint).pages) + 1
    same = "WHERE fingerprint = ? AND run = ? AND copy = ? AND sheet IS NOT NULL ORDER BY number LIMIT ?"
    return _rows(store, same, row.fingerprint, row.run, row.copy, most)


def rows_after(store: Store, number: int, most: int) -> list[PageRow]:
    return _rows(store, "WHERE number > ? AND sheet IS NOT NULL ORDER BY number LIMIT ?", number, most)


def last_number(store: Store) -> int:
    return int(store.one("SELECT coalesce(max(number), 0) FROM sheet_pages"))


def add_row(store: Store, id: str, fingerprint: str, page: int) -> None:
    store.insert("sheet_pages", id=id, sheet=id, fingerprint=fingerprint, page=page, shown=id)


def update_row(store: Store, id: str, **columns: object) -> None:
    store.update("sheet_pages", id, **columns)


def sheet_ids(store: Store, fingerprint: str | None = None, run: str | None = None) -> list[str]:
    """Of the store, of one version of a form, or of one of its print runs. In the order of reading."""
    given = {name: value for name, value in (("fingerprint", fingerprint), ("run", run)) if value}
    conditions = "".join(f" AND {name} = ?" for name in given)
    query = f"""
        SELECT sheet FROM sheet_pages
        WHERE sheet IS NOT NULL{conditions} GROUP BY sheet ORDER BY min(number)"""
    return store.column(query, *given.values())


def sheets_between(store: Store, first: int, last: int) -> list[str]:
    return store.column("SELECT id FROM sheet_pages WHERE number BETWEEN ? AND ? AND sheet = id", first, last)


def count_sheets(store: Store) -> int:
    """Without the void, the unfilled and the purged, from the indexes alone."""
    query = f"""
        SELECT (SELECT count(DISTINCT sheet) FROM sheet_pages) - count(*) FROM sheet_pages
        WHERE sheet = id AND id IN (
            SELECT id FROM sheet_pages WHERE note != '' AND note IN ({IDLE})
            UNION SELECT subject FROM purges WHERE target = ?)"""
    return int(store.one(query, EVERYTHING))


def shown_pages(
    store: Store, form: str | None, places: range, only: str | None, *, hidden_too: bool
) -> Iterator[ShownPage]:
    """Sheet by sheet, in the order of reading. The hidden are the void, the unfilled and the purged."""
    query = f"""
        SELECT own.sheet, own.fingerprint, own.run, own.id, own.page, files.name, scans.page,
            own.entries, own.note
        FROM sheet_pages AS first CROSS JOIN sheet_pages AS own ON own.sheet = first.id
        JOIN scans ON scans.id = own.shown JOIN files ON files.number = scans.file
        WHERE first.id {"=" if only else "IS NOT"} ? AND first.number >= ? AND first.number < ?
            AND +first.fingerprint IN (SELECT fingerprint FROM forms WHERE id = coalesce(?, id))
            AND (? OR own.note NOT IN ({IDLE})
                AND NOT EXISTS (SELECT 1 FROM purges WHERE subject = first.id AND target = '{EVERYTHING}'))
        ORDER BY first.number"""
    return map(ShownPage._make, store.stream(query, only, places.start, places.stop, form, hidden_too))


def was_ever_voided(store: Store, sheet: str) -> bool:
    return bool(store.one(f"SELECT 1 {VOIDS} AND sheet = ?", sheet))


def sheets_ever_voided(store: Store) -> list[str]:
    """Whole or in part."""
    return store.column(f"SELECT DISTINCT sheet {VOIDS} AND sheet IS NOT NULL")


def copies_within(store: Store, fingerprint: str, places: range) -> list[tuple[str | None, int, int | None]]:
    """The run, page and copy number of each."""
    query = """
        SELECT run, page, copy FROM sheet_pages
        WHERE number >= ? AND number < ? AND +fingerprint = ? AND sheet IS NOT NULL"""
    return store.rows(query, places.start, places.stop, fingerprint)


def add_possible_duplicates(store: Store, id: str, others: Iterable[str]) -> None:
    pairs = [pair for other in others for pair in ((id, other), (other, id))]
    store.run_each("INSERT OR IGNORE INTO possible_duplicates VALUES (?, ?)", pairs)


def possible_duplicates(store: Store, id: str) -> list[PageRow]:
    others = "SELECT other FROM possible_duplicates WHERE sheet_page = ?"
    return _rows(store, f"WHERE id IN ({others}) ORDER BY number", id)


def loose_partners(store: Store, row: PageRow, most: int) -> list[str]:
    """The sheets that lack this one's pages: those of its copy number first, then the nearest."""
    query = f"""
        SELECT id FROM sheet_pages WHERE fingerprint = ?1 AND sheet = id AND sheet != ?2
            AND (id IN (SELECT sheet_page FROM tasks WHERE kind = ?3)
                OR id IN (SELECT scan FROM decisions WHERE topic = ?4) OR note = '{UNFILLED}')
            AND NOT EXISTS (SELECT 1 FROM sheet_pages AS theirs JOIN sheet_pages AS ours USING (page)
                WHERE theirs.sheet = sheet_pages.id AND ours.sheet = ?2)
        ORDER BY (run, copy) IS NOT (?5, ?6), copy IS NOT NULL, abs(number - page - ?7) LIMIT ?8"""
    return store.column(
        query, row.fingerprint, row.sheet, LOOSE, ALONE, row.run, row.copy, row.number - row.page, most
    )


def set_claims(store: Store, sheet: str, claims: Collection[str]) -> set[str]:
    """A claim is a value that should be unique. Returns those that the sheet has gained or lost."""
    before = set(store.column("SELECT claim FROM claims WHERE sheet = ?", sheet))
    lost, gained = before.difference(claims), set(claims) - before
    store.run_each("DELETE FROM claims WHERE claim = ? AND sheet = ?", [(claim, sheet) for claim in lost])
    store.run_each("INSERT INTO claims VALUES (?, ?)", [(claim, sheet) for claim in gained])
    return lost | gained


def other_claimants(store: Store, claim: str, sheet: str) -> list[str]:
    """Two at most."""
    return store.column("SELECT sheet FROM claims WHERE claim = ? AND sheet != ? LIMIT 2", claim, sheet)


def change_version(store: Store, old: str, new: str) -> None:
    store.run("UPDATE sheet_pages SET fingerprint = ? WHERE fingerprint = ?", new, old)
    store.run("DELETE FROM forms WHERE fingerprint = ?", old)
    store.forget_templates()
