"""Joins the results of another office into a store. Doing it again changes nothing."""

from formkit.template.page_code import parse_page_code
from reader.outcomes import Capture, Unread
from reader.sheets.combine_scans import unpack_readings
from reader.sheets.decide import record
from reader.sheets.intake import File, add_form, add_page, known_page
from reader.store.database import CAPTURED, Store
from reader.store.decisions import COLUMNS, Decision

EITHER = "either"

# Pages come in the order of their captures, so that each sheet keeps the id of its first.
PAGES = """
    SELECT files.*, pages.* FROM pages JOIN files ON files.number = pages.file
    LEFT JOIN captures ON (captures.id, captures.file, captures.page) = (pages.id, pages.file, pages.page)
    ORDER BY captures.number IS NULL, captures.number, pages.file, pages.page"""

RECORDS = {
    "SELECT subject, target FROM purges ORDER BY number": (
        "INSERT OR IGNORE INTO purges (subject, target) VALUES (?, ?)"
    ),
    "SELECT * FROM barred": """
        INSERT INTO barred VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET active = excluded.active, at = excluded.at WHERE excluded.at > at""",
    # If two offices sent different data under one id, the server has either, and needs a correction.
    "SELECT * FROM submissions": f"""
        INSERT INTO submissions VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET edits = excluded.edits, digest = CASE
            WHEN '' IN (digest, excluded.digest) THEN ''
            WHEN excluded.edits > edits THEN excluded.digest ELSE '{EITHER}' END
        WHERE excluded.edits > edits OR (excluded.edits = edits AND excluded.digest != digest
            AND digest != '' AND (digest != '{EITHER}' OR excluded.digest = ''))""",
    "SELECT * FROM settings WHERE name IN ('sharing key', 'salt', 'utc offset')": (
        "INSERT OR IGNORE INTO settings VALUES (?, ?)"
    ),
}


def merge_into(store: Store, source: Store) -> None:
    with source.snapshot():
        with store.writing():
            for template in source.templates():
                add_form(
                    store,
                    template,
                    source.one("SELECT pdf FROM forms WHERE fingerprint = ?", template.fingerprint),
                )
        for row in source.db.execute(PAGES):
            with store.writing():
                outcome: Capture | Unread | None = None
                if not known_page(store, row["id"]):
                    picture = source.one("SELECT jpeg FROM pictures WHERE id = ?", row["id"])
                    captured = row["status"] == CAPTURED
                    outcome = (
                        _capture(source, row["id"], picture)
                        if captured
                        else Unread(row["status"], row["reason"], row["form"], picture)
                    )
                file = File(*(row[column] for column in File._fields))
                add_page(store, file, row["page"], outcome, row["batch"], row["read_at"])
        with store.writing():
            for row in source.db.execute(f"SELECT {COLUMNS} FROM decisions ORDER BY number"):
                if not store.one("SELECT 1 FROM decisions WHERE id = ?", row["id"]):
                    record(store, Decision(*row))
            _merge_records(store, source)


def _merge_records(store: Store, source: Store) -> None:
    """Purges, the do-not-call list, and what went to ODK. Publishing then carries the purges out."""
    for query, statement in RECORDS.items():
        store.db.executemany(statement, source.db.execute(query))


def _capture(source: Store, id: str, picture: bytes) -> Capture:
    fingerprint, number, code, readings, hand = source.row(
        "SELECT fingerprint, leaves.page, code, readings, hand FROM captures JOIN leaves ON leaves.id = home "
        "WHERE captures.id = ?",
        id,
    )
    return Capture(fingerprint, number, parse_page_code(code or ""), unpack_readings(readings), hand, picture)
