"""What has gone out: the numbers of each call list, each sheet's submission, and the figures for DHIS2."""

import json
import uuid
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reader.store.database import Store
from reader.store.purges import EVERYTHING, PICTURE
from reader.store.reasons import VOIDED
from reader.store.settings import PURGED_FROM

NAMESPACE = uuid.UUID("6f1c0b52-8f0e-4d55-9d5b-3a7c2e91f4a8")
EITHER = "either"
"""In the place of a digest or a figure: it is not known which the server has."""

FILES = ""
"""In the place of a server: what was exported, for someone to upload."""

EVERY_SENT = """(
    SELECT server, scan, edits, digest, accepted FROM deliveries
    UNION ALL SELECT '', scan, edits, digest, 1 FROM submissions)"""


class Sent(NamedTuple):
    """How a sheet last went out as a submission."""

    scan: str
    """The sheet's id when it first did. It stays with one of the sheet's pictures, through any merge."""

    edits: int
    digest: str
    """Of the data. Empty once they are purged."""

    accepted: bool = True
    """False from just before it is sent until the server has said yes."""

    def instance_id(self, edits: int | None = None) -> str:
        return f"uuid:{uuid.uuid5(NAMESPACE, f'{self.scan} {self.edits if edits is None else edits}')}"


def last_sent(store: Store, sheet: str, server: str = FILES) -> Sent | None:
    table, own = ("deliveries", "server = ?2") if server else ("submissions", "?2 = ''")
    query = f"""
        SELECT scan, edits, digest, {"accepted" if server else "1"}
        FROM sheet_pages JOIN scans ON sheet_page = sheet_pages.id CROSS JOIN {table} ON scan = scans.id
        WHERE sheet = ?1 AND {own} ORDER BY edits DESC, scan"""
    return Sent(*row) if (row := store.row(query, sheet, server)) else None


def withdrawn(store: Store, form: str, server: str) -> list[tuple[Sent, bool]]:
    """What went out and is no sheet of its own any more, each with whether that is because of a purge."""
    query = f"""
        SELECT sent.scan, edits, digest, sheet, note = ?3,
            EXISTS (SELECT 1 FROM purges WHERE subject = sheet AND target = '{EVERYTHING}')
        FROM {EVERY_SENT} AS sent JOIN scans ON scans.id = sent.scan
        JOIN sheet_pages ON sheet_pages.id = sheet_page JOIN forms USING (fingerprint)
        WHERE server = ?1 AND forms.id = ?2 ORDER BY edits DESC, sent.scan"""
    gone, seen = [], set()
    for scan, edits, digest, sheet, voided, purged in store.stream(query, server, form, VOIDED):
        if voided or purged or sheet in seen:
            gone.append((Sent(scan, edits, digest), bool(purged and not voided)))
        seen.add(sheet)
    return gone


def record_sent(store: Store, sent: Iterable[Sent], server: str = FILES) -> None:
    if server:
        rows = ((server, *each) for each in sent)
        store.run_each("INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?)", rows)
    else:
        store.run_each("INSERT OR REPLACE INTO submissions VALUES (?, ?, ?)", (each[:3] for each in sent))


def forget_digest(store: Store, scan: str) -> None:
    store.run("UPDATE submissions SET digest = '' WHERE scan = ?", scan)
    for server in _servers(store):
        store.run("UPDATE deliveries SET digest = '' WHERE server = ? AND scan = ?", server, scan)


def _servers(store: Store) -> Iterator[str]:
    """From the index alone, since a purge asks for each sheet."""
    server = FILES
    while server := store.one("SELECT min(server) FROM deliveries WHERE server > ?", server):
        yield server


class ServerForm(NamedTuple):
    id: str
    version: str


def remembered_form(store: Store, server: str, form: str) -> ServerForm | None:
    """What a server calls a form, by its id, or one of its versions, by its fingerprint."""
    row = store.row("SELECT id, about FROM server_forms WHERE server = ? AND fingerprint = ?", server, form)
    return ServerForm(*row) if row else None


def remember_form(store: Store, server: str, form: str, id: str, version: str = "") -> None:
    store.insert("server_forms", server=server, fingerprint=form, id=id, about=version)


class Reported(NamedTuple):
    """What DHIS2 was given for one period and one organisation unit."""

    figures: dict[str, str]
    sheets: dict[str, list[int]]
    """Those that were counted, each with how many purges it had had by then, and how many rows."""

    def joined(self, other: "Reported") -> "Reported":
        both = other.figures | self.figures
        figures = {
            cell: value if value == other.figures.get(cell, value) else EITHER for cell, value in both.items()
        }
        return Reported(figures, other.sheets | self.sheets)


def reported(store: Store, data_set: str) -> dict[tuple[str, str, str], Reported]:
    """By server, period and organisation unit."""
    rows = store.stream("SELECT server, period, unit, figures, sheets FROM reported WHERE form = ?", data_set)
    return {row[:3]: Reported(json.loads(row[3]), json.loads(row[4])) for row in rows}


def record_reported(store: Store, data_set: str, server: str, period: str, unit: str, what: Reported) -> None:
    figures, sheets = map(json.dumps, what)
    store.insert(
        "reported", server=server, form=data_set, period=period, unit=unit, figures=figures, sheets=sheets
    )


def purges_by_sheet(store: Store) -> dict[str, int]:
    """How many it has had, of anything but its picture."""
    query = f"""
        SELECT sheet, count(DISTINCT target) FROM purges JOIN scans ON scans.id = subject
        JOIN sheet_pages ON sheet_pages.id = sheet_page
        WHERE target != '{PICTURE}' GROUP BY sheet"""
    return dict(store.stream(query))


def merge_sent(store: Store, source: Store) -> None:
    """If two offices sent different data under one id, the server has either, and needs a correction."""
    newer = f"""
        edits = excluded.edits, digest = CASE
            WHEN '' IN (digest, excluded.digest) THEN ''
            WHEN excluded.edits > edits THEN excluded.digest ELSE '{EITHER}' END
        WHERE excluded.edits > edits OR (excluded.edits = edits AND excluded.digest != digest
            AND digest != '' AND (digest != '{EITHER}' OR excluded.digest = ''))"""
    store.run_each(
        f"INSERT INTO submissions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET {newer}",
        source.stream("SELECT * FROM submissions"),
    )
    store.run_each(
        f"""INSERT INTO deliveries VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET accepted = excluded.accepted, {newer}""",
        source.stream("SELECT * FROM deliveries"),
    )
    store.run_each(
        "INSERT OR IGNORE INTO server_forms VALUES (?, ?, ?, ?)", source.stream("SELECT * FROM server_forms")
    )
    for data_set in source.column("SELECT DISTINCT form FROM reported"):
        ours = reported(store, data_set)
        for key, theirs in reported(source, data_set).items():
            if (both := ours[key].joined(theirs) if key in ours else theirs) != ours.get(key):
                record_reported(store, data_set, *key, both)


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


FIRST_PAGES = """
    FROM sheet_pages JOIN scans ON scans.id = sheet_pages.id
    JOIN pages ON (pages.file, pages.page) = (scans.file, scans.page) WHERE sheet IS NOT NULL"""


def batches(store: Store) -> list[str]:
    """The runs of reading that brought a new page, from the first on."""
    return store.column(f"SELECT batch {FIRST_PAGES} GROUP BY batch ORDER BY min(read_at), min(scans.number)")


def sheets_of_batches(store: Store, names: list[str]) -> set[str]:
    query = f"SELECT sheet {FIRST_PAGES} AND batch IN (SELECT value FROM json_each(?))"
    return set(store.column(query, json.dumps(names)))


def tasks_of_page(store: Store, sheet_page: str, kinds: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each one's kind and field. They keep a sheet from going out."""
    query = f"SELECT kind, field FROM tasks WHERE sheet_page = ? AND +kind IN ({', '.join('?' * len(kinds))})"
    return store.rows(query, sheet_page, *kinds)
