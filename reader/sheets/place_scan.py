"""Decides which paper a scan shows, looking only at the few that it could be, however large the store."""

import hashlib
from collections import Counter

from reader.outcomes import Scan
from reader.sheets.compare_ink import shared_writing
from reader.sheets.duplicates import EMPTY, UNSURE, compare, could_be_one, symbols_of
from reader.sheets.join_pages import join_into_sheets
from reader.store import scans, sheet_pages
from reader.store.database import Store
from reader.store.settings import ADDED_FIELDS

MAX_POSSIBLE_DUPLICATES = 3
"""A person is asked about no more pairs for one page."""

STRETCHES, LEAST_STRETCH = 16, 12
"""A page's cells make up to 16 lookup keys of at least 12 cells, so a misreading spoils only a few."""

MAX_CANDIDATES = 200
"""Scans that a new one is compared with. It bounds the time that a page costs."""


def place(store: Store, id: str, scan: Scan, file: int, page: int) -> None:
    """Add a scan: as another picture of a known sheet page if it surely is one, else as a new one."""
    symbols = symbols_of(scan.readings, store.template(scan.fingerprint).pages[scan.number - 1].cells)
    keys = lookup_keys(scan, symbols)
    same, possible = _look_for_duplicates(store, scan, symbols, keys)
    sheet_page = same or id
    scans.add_keys(store, scans.add_scan(store, id, scan, symbols, sheet_page, file, page), keys)
    if not same:
        sheet_pages.add_row(store, id, scan.fingerprint, scan.number)
        sheet_pages.add_possible_duplicates(store, id, possible)
    if scan.code:
        sheet_pages.update_row(store, sheet_page, run=scan.code.run, copy=scan.code.copy)
    join_into_sheets(store, [sheet_page, *possible], {id: scan.readings})


def _look_for_duplicates(
    store: Store, scan: Scan, symbols: str, keys: list[int]
) -> tuple[str | None, list[str]]:
    """The sheet page that the scan surely shows, or else those that it may show."""
    template = store.template(scan.fingerprint)
    cells = template.pages[scan.number - 1].cells
    for added in map(set, ADDED_FIELDS.of(scan.fingerprint).get(store) if template.adopted else ()):
        as_before = "".join(
            EMPTY if cell.field in added else s for cell, s in zip(cells, symbols, strict=True)
        )
        keys = [*keys, *lookup_keys(scan, as_before)]
    found = scans.symbols_by_number(store, _candidates(store, keys))
    possible = []
    for sheet_page in dict.fromkeys(id for id, theirs in found if could_be_one(symbols, theirs)):
        others = scans.likenesses_of(store, sheet_page)
        codes = {(code.run, code.copy) for code in (scan.code, *(other.code for other in others)) if code}
        # The fullest picture: a half-filled one would match every copy made from it.
        fullest = min(others, key=lambda other: other.symbols.count(EMPTY))
        if len(codes) > 1 or not could_be_one(symbols, fullest.symbols):
            continue
        one_number = bool(scan.code and fullest.code) and store.print_runs(scan.fingerprint).numbered
        writing = shared_writing(template, scan.number, scan.ink, fullest.ink)
        hands = (symbols, scan.hand), (fullest.symbols, fullest.hand)
        verdict = compare(cells, *hands, one_number=one_number, writing=writing)
        if verdict == "same":
            return sheet_page, []
        if verdict == "unsure":
            possible.append(sheet_page)
    return None, possible[:MAX_POSSIBLE_DUPLICATES]


def lookup_keys(scan: Scan, symbols: str) -> list[int]:
    """Hashes of its printed copy number, and of what each stretch of its cells says."""
    said = "".join(
        r.best[:1] or EMPTY if s == UNSURE else s for s, r in zip(symbols, scan.readings, strict=True)
    )
    step = max(LEAST_STRETCH, -(-len(said) // STRETCHES))
    keys = [
        f"{at} {said[at : at + step]}" for at in range(0, len(said), step) if said[at : at + step].strip()
    ]
    if scan.code:
        keys.append(f"copy {scan.code.run} {scan.code.copy}")
    texts = (f"{scan.fingerprint} {scan.number} {key}".encode() for key in keys)
    return [int.from_bytes(hashlib.sha256(text).digest()[:7]) for text in texts]


def _candidates(store: Store, keys: list[int]) -> list[int]:
    """The numbers of the scans that share keys, those with the rarest first."""
    scores: Counter[int] = Counter()
    for key in keys:
        holders = scans.holders_of(store, key, MAX_CANDIDATES)
        scores.update(dict.fromkeys(holders, MAX_CANDIDATES // max(1, len(holders))))
    return [number for number, _ in scores.most_common(MAX_CANDIDATES)]
