"""Finds sheets by a value, a file's name or their id."""

from formkit.drawing.style import ascii_digits
from formkit.files import Json
from reader.review.request import Request
from reader.sheets.entries import REVIEW
from reader.sheets.open_page import OpenPage
from reader.sheets.wording import worded
from reader.store.database import Store
from reader.store.sheet_pages import find_pages

MAX_HITS = 50


def search(store: Store, request: Request) -> Json:
    """With no text, all pages. `after` goes on from an earlier answer."""
    text = request.text("text", "").strip()
    wanted = _as_stored(text)
    ids = find_pages(store, text, wanted, request.get("after", int, 0), MAX_HITS + 1)
    sheet_pages = [OpenPage(store, id) for id in ids]
    return {
        "hits": [_hit(sheet_page, wanted.casefold()) for sheet_page in sheet_pages[:MAX_HITS]],
        "after": sheet_pages[MAX_HITS - 1].row.number if len(sheet_pages) > MAX_HITS else None,
    }


def _as_stored(text: str) -> str:
    """A number may be typed in any script, and in groups."""
    digits = text.replace(" ", "")
    return ascii_digits(digits) if digits.isdecimal() else text


def _hit(sheet_page: OpenPage, wanted: str) -> Json:
    matches = [
        [path, e.value] for path, e in sheet_page.entries.items() if wanted and wanted in e.value.casefold()
    ]
    doubts = sum(entry.status == REVIEW for entry in sheet_page.entries.values())
    return sheet_page.heading() | {
        "matches": matches[:3],
        "doubts": doubts,
        "note": worded(sheet_page.row.note),
    }
