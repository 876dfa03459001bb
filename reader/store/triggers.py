"""Has SQLite itself note which blocks of sheets and of pages each change touches."""

from reader.store.schema import RECOGNISED

SHEETS, PAGES = "sheets", "pages"
"""The kinds of block. A sheet's place is its first page's number, and a page's is `PLACE_OF_PAGE`."""

PLACES_IN_A_FILE = 2**32
PLACE_OF_PAGE = f"pages.file * {PLACES_IN_A_FILE} + pages.page"


def _touch(kind: str, place: str, source: str = "") -> str:
    return f"""
        UPDATE blocks SET version = random() WHERE kind = '{kind}' AND start IN (
            SELECT (SELECT max(start) FROM blocks WHERE kind = '{kind}' AND start <= {place}) {source});"""


def _sheets(ids: str) -> str:
    return _touch(SHEETS, "sheet_pages.number", f"FROM sheet_pages WHERE id IN ({ids})")


def _pages(condition: str) -> str:
    return _touch(PAGES, PLACE_OF_PAGE, f"FROM pages WHERE {condition}")


def _page(row: str) -> str:
    return _touch(PAGES, PLACE_OF_PAGE.replace("pages.", f"{row}."))


def _pages_of_sheet_pages(ids: str) -> str:
    return _pages(f"id IN (SELECT id FROM scans WHERE sheet_page IN ({ids}))")


def _differs(columns: str) -> str:
    return "WHEN " + " OR ".join(f"OLD.{name} IS NOT NEW.{name}" for name in columns.split())


_IN_THE_FILE = "SELECT sheet_page FROM pages JOIN scans USING (id) WHERE pages.file = NEW.number"

# Whatever `views.sheets`, `views.pages` and the report's tallies read has to be watched here.
# A cache entry may hold values or checksums of them, so it goes with the change, and never outlives a purge.
# Each migration makes all triggers afresh.
TRIGGERS = {
    "block_changed AFTER UPDATE ON blocks": "DELETE FROM cache WHERE version = OLD.version;",
    "form_respecified AFTER UPDATE ON forms WHEN OLD.sensitive != NEW.sensitive "
    "OR (OLD.template != NEW.template AND instr(NEW.template, '\"wording\"')) "
    "OR json_extract(OLD.template, '$.spec') != json_extract(NEW.template, '$.spec')": (
        f"UPDATE blocks SET version = random() WHERE kind = '{SHEETS}';"
    ),
    f"file_renamed AFTER UPDATE ON files {_differs('name')}": (
        _pages("file = NEW.number")
        + _pages_of_sheet_pages(_IN_THE_FILE)
        + _sheets(f"SELECT sheet FROM sheet_pages WHERE id IN ({_IN_THE_FILE})")
    ),
    "page_added AFTER INSERT ON pages": _page("NEW"),
    "page_changed AFTER UPDATE ON pages": _page("NEW"),
    "page_removed AFTER DELETE ON pages": _page("OLD"),
    f"capture_changed AFTER UPDATE ON scans {_differs('sheet_page adds')}": _pages("id = NEW.id"),
    "sheet_page_added AFTER INSERT ON sheet_pages": _sheets("NEW.id"),
    f"sheet_page_changed AFTER UPDATE ON sheet_pages {_differs('sheet run copy shown note entries')}": (
        _sheets("NEW.id, OLD.sheet, NEW.sheet")
    ),
    f"sheet_page_placed AFTER UPDATE ON sheet_pages {_differs('sheet note')}": _pages_of_sheet_pages(
        "NEW.id"
    ),
    "decision_added AFTER INSERT ON decisions": _pages(f"id = NEW.scan AND status != '{RECOGNISED}'"),
    "purge_added AFTER INSERT ON purges": _sheets("NEW.subject") + _pages_of_sheet_pages("NEW.subject"),
    # The picture that is kept for Undo must not outlive a purge either.
    "picture_replaced AFTER INSERT ON pictures": "DELETE FROM placings WHERE id = NEW.id;",
    "picture_removed AFTER DELETE ON pictures": "DELETE FROM placings WHERE id = OLD.id;",
    "placing_purged AFTER INSERT ON purges": "DELETE FROM placings WHERE id = NEW.subject;",
}
