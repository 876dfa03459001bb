"""What became of the pages, and what to do about those that were not read."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from formkit.files import Json
from reader.pages.reasons import NOT_A_SCAN
from reader.sheets import views
from reader.sheets.wording import worded
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.decisions import NOT_A_FORM, TAKEN_AGAIN, set_aside_as
from reader.store.reasons import MAY_BE_DUPLICATE, PAGES_MISSING, VOIDED
from reader.store.triggers import PAGES
from reader.tables.cache import Cache

LISTED = 200
UNREAD = ("failed", "foreign")
OUTCOMES = {
    "read": "Their values are in the tables.",
    "duplicate": "Further pictures of a sheet that is counted once. Nothing to do.",
    "blank": "Empty pages, such as the backs of sheets. Nothing to do.",
    "foreign": "Not one of the forms. If one is, add the PDF that was printed, or place it in the review.",
    "failed": "Not read. Scan them again and read the new scans, or place them under Pages in the review.",
}
WORD = re.compile(r"[^\x00-\x40\x5b-\x60\x7b-\x7f\d\s•]+")
"""Letters of any script with their marks, and so also emoji."""

MACHINE_WORD = re.compile(
    "adobe|am|at|back|bmp|cam|camera|camscanner|copy|dcim|doc|documents?|downloads?|dscn?|file|forms?|front"
    "|gif|hei[cf]|images?|img|jpe?g|p|pages?|pdf|photos?|pic|pictures?|pm|png|pxl|scan(ned|ner|s)?|screenshot"
    "|sheets?|signal|telegram|tiff?|untitled|wa|webp|whatsapp|zip",
    re.IGNORECASE,
)
"""What scanners, cameras and chat apps call their files. Any other word may be a person's name."""

HIDDEN = "•••"
QUOTED_ERROR = re.compile(r'("error": )("(?:[^"\\]|\\.)*")')
Listed = tuple[int, str, int, str]
"""A page's row in pages.csv, its file, its page, and what is the matter with it."""


@dataclass
class Listing:
    """The first of some pages."""

    count: int = 0
    rows: list[Listed] = field(default_factory=list)

    def add(self, rows: list[Listed], rows_above: int) -> None:
        self.count += len(rows)
        self.rows += [(rows_above + row[0], *row[1:]) for row in rows[: LISTED - len(self.rows)]]


@dataclass
class Pages:
    counts: Counter[str] = field(default_factory=Counter)
    unread: Listing = field(default_factory=Listing)
    incomplete: Listing = field(default_factory=Listing)
    duplicates: Listing = field(default_factory=Listing)
    voided: int = 0
    dismissed: int = 0


def _listed(row: int, page: views.PageRecord) -> Listed:
    """A library's words for a damaged file may quote its name, too."""
    name = "/".join(PurePosixPath(page.file).parts[-2:]).lstrip("/")
    own = {word for word in WORD.findall(page.file) if not MACHINE_WORD.fullmatch(word)}

    def hidden(text: str) -> str:
        return WORD.sub(lambda word: HIDDEN if word[0] in own else word[0], text)

    why = QUOTED_ERROR.sub(
        lambda error: error[1] + json.dumps(hidden(json.loads(error[2])), ensure_ascii=False), page.why
    )
    return row, hidden(name), page.page, worded(why)


def _tally(store: Store, places: range) -> Json:
    counts: Counter[str] = Counter()
    matters: dict[str, list[Listed]] = {"unread": [], "incomplete": [], "duplicates": []}
    voided = dismissed = 0
    for row, page in enumerate(views.pages(store, places), 1):
        counts[page.status] += 1
        if page.status == "read" and VOIDED.within(page.why):
            voided += 1
        elif page.status in UNREAD and _needs_nothing(store, page):
            dismissed += 1
        elif matter := _matter_with(page):
            matters[matter].append(_listed(row, page))
    return {"counts": counts, "voided": voided, "dismissed": dismissed, **matters}


def _needs_nothing(store: Store, page: views.PageRecord) -> bool:
    return NOT_A_SCAN.within(page.why) or set_aside_as(store, page.id) in (NOT_A_FORM, TAKEN_AGAIN)


def _matter_with(page: views.PageRecord) -> str:
    if page.status in UNREAD:
        return "unread"
    if any(reason.within(page.why) for reason in PAGES_MISSING):
        return "incomplete"
    return "duplicates" if MAY_BE_DUPLICATE.within(page.why) else ""


def gather_pages(store: Store, blocks: Blocks, cache: Cache) -> Pages:
    pages = Pages()
    for tally in cache.tallies("listed pages", blocks[PAGES], partial(_tally, store)):
        above = 1 + pages.counts.total()  # the header is a row, too
        pages.unread.add(tally["unread"], above)
        pages.incomplete.add(tally["incomplete"], above)
        pages.duplicates.add(tally["duplicates"], above)
        pages.counts.update(tally["counts"])
        pages.voided += tally["voided"]
        pages.dismissed += tally["dismissed"]
    return pages
