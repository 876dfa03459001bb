"""Each picture of a form's page with what was read on it, and the keys by which its likes are found."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from formkit.readings import Reading
from formkit.template.page_code import PageCode, parse_page_code
from reader.outcomes import Scan
from reader.store.database import Store


class Likeness(NamedTuple):
    """What tells one paper from another."""

    id: str
    number: int
    code: PageCode | None
    symbols: str
    hand: bytes
    ink: bytes


def packed(thing: object) -> str:
    """As JSON. Every read, table and export waits for this, and msgspec is several times quicker."""
    return msgspec.json.encode(
        thing, enc_hook=lambda o: str.__str__(o) if isinstance(o, str) else o.item()
    ).decode()


_unpacked = msgspec.json.Decoder(list[Reading]).decode


def _columns(scan: Scan, symbols: str) -> dict[str, object]:
    code, readings = scan.code and str(scan.code), packed(scan.readings)
    return {"code": code, "symbols": symbols, "readings": readings, "hand": scan.hand, "ink": scan.ink}


def add_scan(store: Store, id: str, scan: Scan, symbols: str, sheet_page: str, file: int, page: int) -> int:
    """Returns its number."""
    place = {"sheet_page": sheet_page, "home": sheet_page, "file": file, "page": page}
    return store.insert("scans", id=id, adds=True, **place, **_columns(scan, symbols))


def rewrite_scan(store: Store, id: str, scan: Scan, symbols: str) -> None:
    store.update("scans", id, **_columns(scan, symbols))


def set_symbols(store: Store, id: str, symbols: str) -> None:
    store.update("scans", id, symbols=symbols)


def set_adds(store: Store, id: str, *, adds: bool) -> None:
    store.update("scans", id, adds=adds)


def load_scan(store: Store, id: str) -> Scan:
    """Without its picture."""
    fingerprint, number, code, readings, hand, ink = store.row(
        "SELECT fingerprint, sheet_pages.page, code, readings, hand, ink "
        "FROM scans JOIN sheet_pages ON sheet_pages.id = home WHERE scans.id = ?",
        id,
    )
    return Scan(fingerprint, number, parse_page_code(code or ""), _unpacked(readings), hand, b"", ink or b"")


def readings_of(
    store: Store, sheet_page: str, at_hand: dict[str, list[Reading]]
) -> list[tuple[str, list[Reading]]]:
    """Each scan's id and readings, in the order of reading. Those `at_hand` need not be unpacked."""
    rows = store.rows("SELECT id, readings FROM scans WHERE sheet_page = ? ORDER BY number", sheet_page)
    return [(id, at_hand.get(id) or _unpacked(readings)) for id, readings in rows]


def likenesses_of(store: Store, sheet_page: str) -> list[Likeness]:
    query = "SELECT id, number, code, symbols, hand, coalesce(ink, x'') FROM scans WHERE sheet_page = ?"
    return [
        Likeness._make([*r[:2], parse_page_code(r[2] or ""), *r[3:]]) for r in store.rows(query, sheet_page)
    ]


def inks_of(store: Store, sheet_page: str) -> list[bytes]:
    """In the order of reading."""
    return store.column(
        "SELECT coalesce(ink, x'') FROM scans WHERE sheet_page = ? ORDER BY number", sheet_page
    )


def scans_of_form(store: Store, fingerprint: str) -> list[tuple[str, int]]:
    """Each one's id and number."""
    query = """
        SELECT scans.id, scans.number FROM sheet_pages JOIN scans ON home = sheet_pages.id
        WHERE fingerprint = ?"""
    return store.rows(query, fingerprint)


def number_of(store: Store, id: str) -> int | None:
    number: int | None = store.one("SELECT number FROM scans WHERE id = ?", id)
    return number


def scans_of_sheet(store: Store, sheet: str) -> list[tuple[str, int]]:
    """Each one's id and number."""
    query = """
        SELECT scans.id, scans.number FROM sheet_pages JOIN scans ON sheet_page = sheet_pages.id
        WHERE sheet = ?"""
    return store.rows(query, sheet)


def sheet_page_of(store: Store, scan: str | None) -> str | None:
    id: str | None = store.one("SELECT sheet_page FROM scans WHERE id = ?", scan)
    return id


def home_of(store: Store, scan: str) -> str | None:
    id: str | None = store.one("SELECT home FROM scans WHERE id = ?", scan)
    return id


def homes_within(store: Store, sheet_page: str | None) -> list[str]:
    return store.column("SELECT DISTINCT home FROM scans WHERE sheet_page = ?", sheet_page)


def move_home(store: Store, home: str, sheet_page: str) -> None:
    store.run("UPDATE scans SET sheet_page = ?, adds = 1 WHERE home = ?", sheet_page, home)


def source_of(store: Store, scan: str) -> tuple[str, int]:
    """Its file's name, and its page there."""
    name, page = store.row(
        "SELECT name, page FROM scans JOIN files ON files.number = file WHERE id = ?", scan
    )
    return name, page


def second_scans(store: Store, form: str) -> list[tuple[str, str]]:
    """For each page that adds nothing to an earlier one, its sheet and sheet page."""
    query = """
        SELECT sheet_pages.sheet, sheet_pages.id FROM pages JOIN scans ON scans.id = pages.id
        JOIN sheet_pages ON sheet_pages.id = scans.sheet_page
        WHERE form = ? AND NOT (scans.adds AND scans.file = pages.file AND scans.page = pages.page)"""
    return store.rows(query, form)


def holders_of(store: Store, key: int, most: int) -> list[int]:
    """The numbers of the latest scans with this lookup key."""
    return store.column("SELECT scan FROM lookup_keys WHERE hash = ? ORDER BY scan DESC LIMIT ?", key, most)


def symbols_by_number(store: Store, numbers: list[int]) -> list[tuple[str, str]]:
    """Each scan's sheet page and symbols."""
    query = "SELECT sheet_page, symbols FROM json_each(?) JOIN scans ON number = value ORDER BY key"
    return store.rows(query, json.dumps(numbers))


def add_keys(store: Store, number: int, keys: Iterable[int]) -> None:
    store.run_each("INSERT OR IGNORE INTO lookup_keys VALUES (?, ?)", [(key, number) for key in keys])


def drop_keys(store: Store, number: int, keys: Iterable[int]) -> None:
    store.run_each("DELETE FROM lookup_keys WHERE hash = ? AND scan = ?", [(key, number) for key in keys])
