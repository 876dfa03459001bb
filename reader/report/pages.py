"""What became of the pages, and what to do about those that were not read."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from formkit.files import Json
from reader.sheets import views
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.reasons import MAY_BE_DUPLICATE, PAGES_MISSING, VOIDED
from reader.store.triggers import PAGES
from reader.tables.cache import Cache

LISTED = 200
OUTCOMES = {
    "read": "Their values are in the tables.",
    "duplicate": "Further pictures of a sheet that is counted once. Nothing to do.",
    "blank": "Empty pages, such as the backs of sheets. Nothing to do.",
    "foreign": "Not one of the forms. If one is, give its PDF with --form, or place it in the review.",
    "failed": "Not read. Scan them again and run the same command, or place them under Pages in the review.",
}


@dataclass
class Listing:
    """The first of some pages, each as its file, its page and what is the matter with it."""

    count: int = 0
    rows: list[tuple[str, int, str]] = field(default_factory=list)

    def add(self, rows: list[tuple[str, int, str]]) -> None:
        self.count += len(rows)
        self.rows += rows[: LISTED - len(self.rows)]


@dataclass
class Pages:
    counts: Counter[str] = field(default_factory=Counter)
    unread: Listing = field(default_factory=Listing)
    incomplete: Listing = field(default_factory=Listing)
    duplicates: Listing = field(default_factory=Listing)
    voided: int = 0


def _tally(store: Store, places: range) -> Json:
    counts: Counter[str] = Counter()
    matters: dict[str, list[tuple[str, int, str]]] = {"unread": [], "incomplete": [], "duplicates": []}
    voided = 0
    for page in views.pages(store, places):
        counts[page.status] += 1
        if page.status == "read" and VOIDED.within(page.why):
            voided += 1
        elif matter := _matter_with(page):
            name = "/".join(PurePosixPath(page.file).parts[-2:]).lstrip("/")
            matters[matter].append((name, page.page, page.reason))
    return {"counts": counts, "voided": voided, **matters}


def _matter_with(page: views.PageRecord) -> str:
    if page.status in ("failed", "foreign"):
        return "unread"
    if any(reason.within(page.why) for reason in PAGES_MISSING):
        return "incomplete"
    return "duplicates" if MAY_BE_DUPLICATE.within(page.why) else ""


def gather_pages(store: Store, blocks: Blocks, cache: Cache) -> Pages:
    pages = Pages()
    for tally in cache.tallies("pages", blocks[PAGES], partial(_tally, store)):
        pages.counts.update(tally["counts"])
        pages.voided += tally["voided"]
        pages.unread.add(tally["unread"])
        pages.incomplete.add(tally["incomplete"])
        pages.duplicates.add(tally["duplicates"])
    return pages
