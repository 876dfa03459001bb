"""Has SQLite itself note which blocks of sheets and of pages each change touches."""

from reader.store.database import CAPTURED, Store

SHEETS, PAGES = "sheets", "pages"
"""The two kinds of block. A sheet's place is its first leaf's number, and a page's is `PLACE_OF_PAGE`."""

PLACES_IN_A_FILE = 2**32
PLACE_OF_PAGE = f"pages.file * {PLACES_IN_A_FILE} + pages.page"

TABLES = """
CREATE TABLE IF NOT EXISTS blocks (
    kind TEXT, start INTEGER, edition INTEGER, PRIMARY KEY (kind, start)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS memos (
    edition INTEGER, file TEXT, topic TEXT, memo TEXT, PRIMARY KEY (edition, file, topic));
CREATE INDEX IF NOT EXISTS blocks_by_edition ON blocks (edition);
CREATE INDEX IF NOT EXISTS leaves_with_notes ON leaves (note) WHERE note != '';
CREATE INDEX IF NOT EXISTS pages_not_read ON pages (id) WHERE status IN ('failed', 'foreign');
"""
"""The last two indexes spare the totals a walk through every sheet and page."""


def _touch(kind: str, place: str, source: str = "") -> str:
    return f"""
        UPDATE blocks SET edition = random() WHERE kind = '{kind}' AND start IN (
            SELECT (SELECT max(start) FROM blocks WHERE kind = '{kind}' AND start <= {place}) {source});"""


def _sheets(ids: str) -> str:
    return _touch(SHEETS, "leaves.number", f"FROM leaves WHERE id IN ({ids})")


def _pages(condition: str) -> str:
    return _touch(PAGES, PLACE_OF_PAGE, f"FROM pages WHERE {condition}")


def _page(row: str) -> str:
    return _touch(PAGES, PLACE_OF_PAGE.replace("pages.", f"{row}."))


def _pages_of_leaves(ids: str) -> str:
    return _pages(f"id IN (SELECT id FROM captures WHERE leaf IN ({ids}))")


def _differs(columns: str) -> str:
    return "WHEN " + " OR ".join(f"OLD.{name} IS NOT NEW.{name}" for name in columns.split())


_IN_THE_FILE = "SELECT leaf FROM pages JOIN captures USING (id) WHERE pages.file = NEW.number"

# Whatever `views.sheets`, `views.pages` and the report's tallies read has to be watched here.
# A store keeps the triggers that it has, so one that changes needs a new name.
TRIGGERS = {
    "block_changed AFTER UPDATE ON blocks": "DELETE FROM memos WHERE edition = OLD.edition;",
    "form_respecified AFTER UPDATE ON forms "
    "WHEN json_extract(OLD.template, '$.spec') != json_extract(NEW.template, '$.spec')": (
        f"UPDATE blocks SET edition = random() WHERE kind = '{SHEETS}';"
    ),
    f"file_renamed AFTER UPDATE ON files {_differs('name')}": (
        _pages("file = NEW.number")
        + _pages_of_leaves(_IN_THE_FILE)
        + _sheets(f"SELECT sheet FROM leaves WHERE id IN ({_IN_THE_FILE})")
    ),
    "page_added AFTER INSERT ON pages": _page("NEW"),
    "page_changed AFTER UPDATE ON pages": _page("NEW"),
    "page_removed AFTER DELETE ON pages": _page("OLD"),
    f"capture_changed AFTER UPDATE ON captures {_differs('leaf adds')}": _pages("id = NEW.id"),
    "leaf_added AFTER INSERT ON leaves": _sheets("NEW.id"),
    f"leaf_changed AFTER UPDATE ON leaves {_differs('sheet run copy shown note entries')}": (
        _sheets("NEW.id, OLD.sheet, NEW.sheet")
    ),
    f"leaf_placed AFTER UPDATE ON leaves {_differs('sheet note')}": _pages_of_leaves("NEW.id"),
    "decision_added AFTER INSERT ON decisions": _pages(f"id = NEW.capture AND status != '{CAPTURED}'"),
    "purge_added AFTER INSERT ON purges": _sheets("NEW.subject") + _pages_of_leaves("NEW.subject"),
}


def watch_changes(store: Store) -> None:
    """From now on a change gives its block a new edition, and takes the old one's memos with it.

    A memo may hold values or checksums of them, so it must not outlive a purge.
    """
    triggers = (f"CREATE TRIGGER IF NOT EXISTS {when} BEGIN {what} END;" for when, what in TRIGGERS.items())
    store.extend(TABLES + "\n".join(triggers))
