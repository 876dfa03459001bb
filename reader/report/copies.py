"""Which of a form's printed copies have come back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from formkit.template.model import Template
from reader.arrays import Array
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.sheet_pages import copies_within
from reader.store.triggers import SHEETS
from reader.tables.cache import Cache

UNKNOWN = -1
MAX_RANGES = 12


@dataclass
class Delivery:
    """The copies that were printed with the same `qr` values."""

    printed: int = 0
    back: int = 0
    photocopies: int = 0
    """Further sheets with the number of a copy that is back."""

    missing: list[str] = field(default_factory=list)


@dataclass
class Copies:
    deliveries: dict[tuple[str, ...], Delivery]
    unnumbered: int
    """Sheets whose copy is not known."""


def _tally(store: Store, fingerprint: str, places: range) -> list[tuple[str | None, int, list[int]]]:
    """For each run and page, the copy number of each sheet page."""
    copies = defaultdict(list)
    for run, page, copy in copies_within(store, fingerprint, places):
        copies[run, page].append(UNKNOWN if copy is None else copy)
    return [(run, page, numbers) for (run, page), numbers in copies.items()]


def _sheets_by_copy(pages: Collection[list[int]]) -> tuple[Array, Array]:
    """The copy numbers in order, and how often each has come back: as often as its commonest page."""
    numbers = np.unique(np.concatenate([*pages, np.zeros(0, int)]))
    counts = np.zeros(len(numbers), int)
    for copies in pages:
        counts = np.maximum(counts, np.bincount(np.searchsorted(numbers, copies), minlength=len(numbers)))
    return numbers, counts


def gather_copies(store: Store, versions: list[Template], blocks: Blocks, cache: Cache) -> Copies:
    deliveries: dict[tuple[str, ...], Delivery] = {}
    sheets = 0
    for template in versions:
        by_run: dict[str | None, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        tally = partial(_tally, store, template.fingerprint)
        for of_block in cache.tallies(f"copies {template.fingerprint}", blocks[SHEETS], tally):
            for run_id, page, copies in of_block:
                by_run[run_id][page] += copies
        returned = {run_id: _sheets_by_copy(pages.values()) for run_id, pages in by_run.items()}
        sheets += sum(int(counts.sum()) for _, counts in returned.values())
        names = [question.name for question in template.spec.given_at_printing if not question.sensitive]
        for run in (run for run in template.runs if run.id in returned):  # others may be of other versions
            numbers, counts = returned[run.id]
            for batch in run.batches:
                delivery = deliveries.setdefault(tuple(batch.values.get(n, "") for n in names), Delivery())
                first, last = np.searchsorted(numbers, [batch.numbers.start, batch.numbers.stop]).tolist()
                delivery.printed += batch.copies
                delivery.back += last - first
                delivery.photocopies += int(counts[first:last].sum()) - (last - first)
                if len(delivery.missing) <= MAX_RANGES:
                    delivery.missing += _first_gaps(numbers[first:last], batch.numbers)
    for delivery in deliveries.values():
        if len(delivery.missing) > MAX_RANGES:
            delivery.missing[MAX_RANGES:] = ["…"]
    return Copies(deliveries, sheets - sum(each.back + each.photocopies for each in deliveries.values()))


def _first_gaps(back: Array, printed: range) -> list[str]:
    edges = np.concatenate([[printed.start - 1], back, [printed.stop]])
    before = np.flatnonzero(np.diff(edges) > 1)[: MAX_RANGES + 1]
    gaps = zip((edges[before] + 1).tolist(), (edges[before + 1] - 1).tolist(), strict=True)
    return [str(first) if first == last else f"{first}–{last}" for first, last in gaps]
