"""Who sent each page: a person who was signed in, a folder, or a name in a chat. That is personal data."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from formkit.typed_text import tidy
from reader.store.database import Store, now
from reader.store.pages import UNREAD


class Sending(NamedTuple):
    page: str
    sender: str
    upload: str
    """The phone's own name for this try, by which a repeat after a lost answer is known."""

    at: str


class SentPage(NamedTuple):
    sender: str
    id: str
    fingerprint: str
    run: str
    copy: int | None
    note: str
    flag: str


def record_sender(store: Store, page: str, sender: str, upload: str = "") -> None:
    """`page` is a page's id. The first time that someone sent it stands."""
    if sender := tidy(sender):
        store.run("INSERT OR IGNORE INTO senders VALUES (?, ?, ?, ?)", page, sender, upload, now())


def sending_of(store: Store, page: str, sender: str) -> Sending | None:
    row = store.row("SELECT * FROM senders WHERE page = ? AND sender = ?", page, sender)
    return Sending(*row) if row else None


def senders_of(store: Store, page: str) -> list[str]:
    return store.column("SELECT sender FROM senders WHERE page = ?", page)


def latest_sent_by(store: Store, sender: str, most: int) -> list[Sending]:
    rows = store.rows("SELECT * FROM senders WHERE sender = ? ORDER BY at DESC LIMIT ?", sender, most)
    return list(map(Sending._make, rows))


def count_by_sender(store: Store) -> list[tuple[str, int, str]]:
    """Each one's name, how many pages they sent, and when they last did."""
    return store.rows("SELECT sender, count(*), max(at) FROM senders GROUP BY sender")


def unread_by_sender(store: Store) -> list[tuple[str, str]]:
    """The sender and id of each page that could not be read."""
    query = f"SELECT sender, page FROM senders WHERE page IN (SELECT id FROM pages WHERE {UNREAD})"
    return store.rows(query)


def sheet_pages_sent(store: Store, flags: tuple[str, str]) -> Iterator[SentPage]:
    """`flags` are the codes of two reasons to look for among its values."""
    query = """
        SELECT DISTINCT sender, sheet_pages.id, fingerprint, run, copy, note,
            CASE WHEN instr(entries, ?1) THEN ?1 WHEN instr(entries, ?2) THEN ?2 ELSE '' END
        FROM senders JOIN scans ON scans.id = senders.page JOIN sheet_pages ON sheet_pages.id = sheet_page"""
    return map(SentPage._make, store.stream(query, *map(str, flags)))


def count_pages(store: Store, since: str) -> tuple[int, int]:
    """All that came in, from whomever, and those that came since then."""
    total, lately = store.row(
        "SELECT count(DISTINCT id), count(DISTINCT iif(read_at >= ?, id, NULL)) FROM pages", since
    )
    return total, lately


def mask_senders(store: Store, mask: Callable[[str], str]) -> None:
    """A chat names people by their phone numbers, which a purge must reach."""
    for name in store.column("SELECT DISTINCT sender FROM senders"):
        if (masked := mask(name)) != name:
            store.run("UPDATE OR REPLACE senders SET sender = ? WHERE sender = ?", masked, name)


def merge_senders(store: Store, source: Store) -> None:
    store.run_each(
        "INSERT OR IGNORE INTO senders VALUES (?, ?, ?, ?)", source.stream("SELECT * FROM senders")
    )
