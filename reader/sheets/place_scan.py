"""Decides which leaf a capture shows."""

import hashlib
import json
from collections import Counter

from formkit.template.page_code import parse_page_code
from reader.outcomes import Capture
from reader.sheets.combine_scans import pack_readings
from reader.sheets.duplicates import EMPTY, UNSURE, compare, could_be_one, symbols_of
from reader.sheets.join_pages import bind
from reader.store.database import Store

MAX_SUSPECTS = 3

STRETCHES = 16
LEAST_STRETCH = 12
MAX_CANDIDATES = 200


def place(store: Store, id: str, capture: Capture, file: int, page: int) -> None:
    """Add a capture: as another picture of a known leaf if it surely is one, else as a new leaf."""
    symbols = symbols_of(
        capture.readings, store.template(capture.fingerprint).pages[capture.number - 1].cells
    )
    clues = clues_of(capture, symbols)
    same, suspects = _look_for_twins(store, capture, symbols, clues)
    leaf = same or id
    number = store.insert(
        "captures", id=id, leaf=leaf, home=leaf, file=file, page=page, adds=True, symbols=symbols,
        code=capture.code and str(capture.code), readings=pack_readings(capture.readings), hand=capture.hand,
    )  # fmt: skip
    keep_clues(store, number, clues)
    if not same:
        store.insert(
            "leaves", id=id, sheet=id, fingerprint=capture.fingerprint, page=capture.number, shown=id
        )
        for other in suspects:
            store.insert("suspects", leaf=id, other=other)
            store.insert("suspects", leaf=other, other=id)
    if capture.code:
        store.run(
            "UPDATE leaves SET run = ?, copy = ? WHERE id = ?", capture.code.run, capture.code.copy, leaf
        )
    bind(store, [leaf, *suspects], {id: capture.readings})


def _look_for_twins(
    store: Store, capture: Capture, symbols: str, clues: list[int]
) -> tuple[str | None, list[str]]:
    """The leaf that the capture surely shows, or else those that it may show."""
    cells = store.template(capture.fingerprint).pages[capture.number - 1].cells
    query = "SELECT leaf, symbols FROM json_each(?) JOIN captures ON number = value ORDER BY key"
    alike = [
        row[0]
        for row in store.rows(query, json.dumps(candidates(store, clues)))
        if could_be_one(symbols, row[1])
    ]
    suspects = []
    for leaf in dict.fromkeys(alike):
        others = store.rows("SELECT code, symbols, hand FROM captures WHERE leaf = ?", leaf)
        codes = {(c.run, c.copy) for c in (capture.code, *(parse_page_code(o[0] or "") for o in others)) if c}
        # The fullest picture: a half-filled one would match every copy made from it.
        fullest = min(others, key=lambda other: other["symbols"].count(EMPTY))
        if len(codes) > 1 or not could_be_one(symbols, fullest["symbols"]):
            continue
        one_number = bool(capture.code and fullest["code"]) and store.print_runs(capture.fingerprint).numbered
        known = fullest["symbols"], fullest["hand"]
        verdict = compare(cells, (symbols, capture.hand), known, one_number=one_number)
        if verdict == "same":
            return leaf, []
        if verdict == "unsure":
            suspects.append(leaf)
    return None, suspects[:MAX_SUSPECTS]


def clues_of(capture: Capture, symbols: str) -> list[int]:
    """Its printed copy number, and what each stretch of its cells says."""
    said = "".join(
        r.best[:1] or EMPTY if s == UNSURE else s for s, r in zip(symbols, capture.readings, strict=True)
    )
    step = max(LEAST_STRETCH, -(-len(said) // STRETCHES))
    clues = [
        f"{at} {said[at : at + step]}" for at in range(0, len(said), step) if said[at : at + step].strip()
    ]
    if capture.code:
        clues.append(f"copy {capture.code.run} {capture.code.copy}")
    texts = (f"{capture.fingerprint} {capture.number} {clue}".encode() for clue in clues)
    return [int.from_bytes(hashlib.sha256(text).digest()[:7]) for text in texts]


def candidates(store: Store, clues: list[int]) -> list[int]:
    """The numbers of the captures that share clues, those with the rarest first."""
    scores: Counter[int] = Counter()
    for clue in clues:
        query = "SELECT capture FROM clues WHERE clue = ? ORDER BY capture DESC LIMIT ?"
        holders = store.rows(query, clue, MAX_CANDIDATES)
        scores.update(dict.fromkeys((row[0] for row in holders), MAX_CANDIDATES // max(1, len(holders))))
    return [number for number, _ in scores.most_common(MAX_CANDIDATES)]


def keep_clues(store: Store, number: int, clues: list[int]) -> None:
    store.db.executemany("INSERT OR IGNORE INTO clues VALUES (?, ?)", [(clue, number) for clue in clues])
