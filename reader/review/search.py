"""Finds sheets by a value, a file's name or their id."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from formkit.errors import InputError
from formkit.files import Json
from formkit.typed_text import folded
from reader.review.request import Request
from reader.review.wording import reason_of
from reader.sheets.entries import REVIEW, unpack_entries
from reader.sheets.open_page import OpenPage
from reader.sheets.phones import spellings
from reader.store.database import Store
from reader.store.search import searchable_pages

MAX_HITS, MAX_MATCHES = 50, 3
NUMBER = re.compile(r"\+?[\d()./\u2010-\u2015-]+")
SHORTEST_PHONE = 7
"""Digits. In a shorter number, a leading zero or a point is part of what is sought."""

_folded = lru_cache(2**16)(folded)


def search(store: Store, request: Request) -> Json:
    """With no text, all pages. `after` goes on from an earlier answer."""
    text = folded(request.text("text", ""))
    wanted = _spellings(store, text)
    ids = islice(_holding(store, text, wanted, request.get("after", int, 0)), MAX_HITS + 1)
    sheet_pages = [OpenPage(store, id) for id in list(ids)]
    return {
        "hits": [_hit(sheet_page, wanted, request) for sheet_page in sheet_pages[:MAX_HITS]],
        "after": sheet_pages[MAX_HITS - 1].row.number if len(sheet_pages) > MAX_HITS else None,
    }


def _spellings(store: Store, text: str) -> set[str]:
    """A number may be typed in groups, and a phone number with its country's code or a leading zero."""
    found = {text} - {""}
    if NUMBER.fullmatch(text) and len(digits := re.sub(r"\D", "", text)) >= SHORTEST_PHONE:
        questions = {slot.question for template in store.templates() for slot in template.spec.slots.values()}
        found.add(digits)
        with suppress(InputError):
            found |= spellings(text, (q for q in questions if q.value_type == "phone"))
    return found - {""}


def _holding(store: Store, text: str, wanted: set[str], after: int) -> Iterator[str]:
    for id, sheet, files, entries in searchable_pages(store, after):
        if not text or text == sheet or text in folded(files) or _has_value(entries, wanted):
            yield id


def _has_value(entries: str, wanted: set[str]) -> bool:
    # Most pages are ruled out unpacked. Packing changes how quotes and backslashes are spelt.
    if "\\" not in entries and not any(map(folded(entries).__contains__, wanted)):
        return False
    return any(each in _folded(entry.value) for entry in unpack_entries(entries).values() for each in wanted)


def _hit(sheet_page: OpenPage, wanted: set[str], request: Request) -> Json:
    spec = sheet_page.template.spec
    matches = [
        {
            "field": path,
            "value": entry.value,
            "label": spec.style.wordings(spec.slots[path].question.label),
            "row": spec.slots[path].row,
        }
        for path, entry in sheet_page.entries.items()
        if any(each in _folded(entry.value) for each in wanted)
    ]
    return sheet_page.heading() | {
        "matches": matches[:MAX_MATCHES],
        "doubts": sum(entry.status == REVIEW for entry in sheet_page.entries.values()),
        "note": reason_of(sheet_page, sheet_page.row.note, request),
    }
