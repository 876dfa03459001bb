"""Keeps a page as it was before a person placed it by hand, and puts it back so."""

from reader.store.database import Store
from reader.store.pages import State, put_picture, set_state
from reader.store.scans import sheet_page_of
from reader.store.sheet_pages import update_row


def keep(store: Store, id: str, state: State, jpeg: bytes | None) -> None:
    """Call it once the page is read: any later change of its picture, as by a purge, drops what is kept."""
    store.insert("placings", id=id, **state._asdict(), jpeg=jpeg)


def is_kept(store: Store, id: str) -> bool:
    return bool(store.one("SELECT 1 FROM placings WHERE id = ?", id))


def unplace(store: Store, id: str) -> list[str]:
    """Forgets the page's scan, and the sheet page that it began. Returns the sheet pages that it touched."""
    *state, jpeg = store.row("SELECT status, reason, form, jpeg FROM placings WHERE id = ?", id)
    sheet_page = sheet_page_of(store, id)
    sheet = store.one("SELECT sheet FROM sheet_pages WHERE id = ?", sheet_page)
    touched = store.column(
        """SELECT other FROM possible_duplicates WHERE sheet_page = ?1
        UNION SELECT id FROM sheet_pages WHERE sheet = ?2
        UNION SELECT id FROM sheet_pages WHERE (fingerprint, run, copy) = (
            SELECT fingerprint, run, copy FROM sheet_pages WHERE id = ?1)
        EXCEPT SELECT ?3""",
        sheet_page, sheet, id,
    )  # fmt: skip
    if sheet_page == id:
        update_row(store, id, sheet=None)  # so that the tables notice
        store.run("DELETE FROM sheet_pages WHERE id = ?", id)
        store.run("DELETE FROM possible_duplicates WHERE ? IN (sheet_page, other)", id)
        for table in ("doubts", "tasks"):
            store.run(f"DELETE FROM {table} WHERE sheet_page = ?", id)
    store.run("DELETE FROM scans WHERE id = ?", id)
    set_state(store, id, State(*state))
    store.run("DELETE FROM pictures WHERE id = ?", id)
    if jpeg:
        put_picture(store, id, jpeg)
    return touched
