"""What became of the pages, and what to do about those that were not read."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from formkit.files import Json
from reader.sheets import views
from reader.sheets.refresh import VOIDED
from reader.store.blocks import PAGES
from reader.store.database import Store
from reader.tables.cache import Blocks, Memos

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
    twins: Listing = field(default_factory=Listing)
    voided: int = 0


def _tally(store: Store, places: range) -> Json:
    counts: Counter[str] = Counter()
    matters: dict[str, list[tuple[str, int, str]]] = {"unread": [], "incomplete": [], "twins": []}
    voided = 0
    for page in views.pages(store, places):
        counts[page.status] += 1
        if page.status == "read" and page.reason == VOIDED:
            voided += 1
        elif matter := _matter_with(page):
            name = "/".join(PurePosixPath(page.file).parts[-2:]).lstrip("/")
            matters[matter].append((name, page.page, page.reason))
    return {"counts": counts, "voided": voided, **matters}


def _matter_with(page: views.PageRecord) -> str:
    if page.status in ("failed", "foreign"):
        return "unread"
    if page.status == "read" and page.reason:
        return "incomplete" if " missing" in page.reason else "twins"
    return ""


def gather_pages(store: Store, blocks: Blocks, memos: Memos) -> Pages:
    pages = Pages()
    for tally in memos.tallies("pages", blocks[PAGES], partial(_tally, store)):
        pages.counts.update(tally["counts"])
        pages.voided += tally["voided"]
        pages.unread.add(tally["unread"])
        pages.incomplete.add(tally["incomplete"])
        pages.twins.add(tally["twins"])
    return pages
