"""Format 2 has plainer names, codes in the place of sentences, and only the blank pages of each PDF.

This describes stores that exist, so it does not follow later changes of wording.
"""

import json
import re
from functools import lru_cache
from sqlite3 import Connection

from formkit.template.files import blank_pages

RENAMES = (
    "ALTER TABLE captures RENAME TO scans",
    "ALTER TABLE leaves RENAME TO sheet_pages",
    "ALTER TABLE clues RENAME TO lookup_keys",
    "ALTER TABLE suspects RENAME TO possible_duplicates",
    "ALTER TABLE barred RENAME TO blocklist",
    "ALTER TABLE lookup_keys RENAME clue TO hash",
    *(f"ALTER TABLE {t} RENAME capture TO scan" for t in ("lookup_keys", "decisions", "submissions")),
    *(
        f"ALTER TABLE {t} RENAME leaf TO sheet_page"
        for t in ("scans", "possible_duplicates", "doubts", "tasks")
    ),
    *(f"DROP INDEX captures_by_{column}" for column in ("leaf", "home")),
    *(f"DROP INDEX IF EXISTS leaves_{name}" for name in ("by_sheet", "by_copy", "with_notes")),
    "DROP INDEX decisions_by_capture",
    "DROP TABLE IF EXISTS blocks",
    "DROP TABLE IF EXISTS memos",
    "ALTER TABLE scans ADD ink BLOB",
    "ALTER TABLE forms ADD sensitive TEXT",
    "ALTER TABLE pages RENAME TO old_pages",
    "CREATE TABLE pages (file INTEGER, page INTEGER, id TEXT, status TEXT, reason TEXT, form TEXT, "
    "batch TEXT, read_at TEXT, part INTEGER DEFAULT 0, PRIMARY KEY (file, page, part)) WITHOUT ROWID",
    "INSERT INTO pages SELECT *, 0 FROM old_pages",
    "DROP TABLE old_pages",
    "UPDATE pages SET status = 'recognised' WHERE status = 'captured'",
    "UPDATE tasks SET kind = 'duplicate' WHERE kind = 'twin'",
    "DELETE FROM settings WHERE value IS NULL OR name LIKE 'stamp of %' OR name LIKE 'published %'",
    "CREATE TABLE prefilled (fingerprint TEXT, run TEXT, first_copy INTEGER, entries TEXT, "
    "PRIMARY KEY (fingerprint, run, first_copy))",
)

SENTENCES = {
    "file_empty": "the file is empty; copy or scan it again",
    "not_a_picture": "the file is not a picture or a PDF, or its start is damaged",
    "pdf_locked": "the PDF is locked with a password; save a copy without one",
    "pdf_damaged": "the PDF is damaged or cut short; copy or scan it again",
    "archive_locked": "the archive is locked with a password; unpack it first",
    "archive_in_archive": "it is an archive inside an archive; unpack the outer one first",
    "archive_damaged": "the archive is damaged or cut short; copy it again",
    "archive_name_twice": "two files in the archive have one name; unpack it and keep both",
    "archive_empty": "the archive holds no scans",
    "no_known_form": "it is none of the forms given, or is too blurred or cut to recognise",
    "print_astray": "its print is out of place: it is blurred, crumpled, cut or jammed; scan it again",
    "other_version": "it was printed from version {version} of {form}; add that PDF with --form",
    "page_too_small": "at {width} x {height} the picture is too small; send a larger one",
    "take_again": "{cause}; scan or photograph the page again",
    "reader_crashed": "the reader crashed on this page, perhaps for lack of memory; scan it again",
    "cut_off": "it is cut off",
    "out_of_place": "the printed box is not where it should be: the paper is torn, bent or covered",
    "covered": "it is blotted or covered",
    "too_small": "the picture is too small to be sure",
    "blurred": "the picture is too blurred to be sure",
    "beside_damage": "the page is torn or covered right beside it",
    "page_damaged": "the page is damaged, and this part of it may be out of place",
    "relabelled": "its label or the title differs from the adopted form's; if this is another edition, "
    "adopt it too",
    "code_unreadable": "the QR code cannot be read",
    "sticker_unreadable": "something is there that cannot be read as one barcode",
    "other_numerals": "it looks like {script} numerals, which the form does not expect",
    "placed_by_hand": "the page was placed by hand, and its print does not confirm the place",
    "unsure": "the reading is not sure",
    "always": "the form asks for a check of it",
    "awaits_double_entry": "it awaits double entry",
    "disagree": "two people decided differently",
    "disputed": "a spot check read it differently",
    "reopened": "the decision on it was reopened",
    "box_disputed": "people read one of its boxes differently",
    "ink_changed": "the ink has changed since it was checked",
    "overwritten": "it was pre-printed, and seems to have been changed by hand",
    "copy_unknown": "it may be pre-printed, and the copy is not known",
    "changed": "it differs between two pictures of this sheet",
    "vanished": "a later picture of this sheet lacks this entry",
    "repeated": "the same value stands elsewhere in the stack, where it should be unique",
    "purged": "it was purged",
    "voided": "a person voided this sheet",
    "may_be_duplicate": "it may be a second picture of sheet {sheet}",
    "one_page": "page {page} is",
    "several_pages": "pages {pages} are",
    "missing_unnumbered": "{cause} missing: this page has no copy number, "
    "so a person must join it to the others",
    "missing_shared": "{cause} missing: several sheets have copy number {copy}, so a person must join them",
    "missing_from_copy": "{cause} missing from copy {copy}",
}
"""By code. Any other sentence, such as a plug-in's, decides nothing and stays as it is."""

PATTERNS = {code: re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", re.escape(text)) for code, text in SENTENCES.items()}
LAST_TEXT_OF_A_LIST = re.compile(r',("(?:[^"\\]|\\.)+")\]')
"""In packed readings and entries, that is where a reason stands."""


def migrate(db: Connection) -> None:
    for statement in RENAMES:
        db.execute(statement)
    db.create_function("coded", 1, _coded)
    db.create_function("coded_note", 1, lambda note: "\n".join(map(_coded, note.split("; "))))
    db.create_function("coded_within", 1, _coded_within)
    db.execute("UPDATE pages SET reason = coded(reason) WHERE reason != ''")
    db.execute("UPDATE sheet_pages SET note = coded_note(note) WHERE note != ''")
    for table, column in (("scans", "readings"), ("sheet_pages", "entries")):
        db.execute(
            f"UPDATE {table} SET {column} = coded_within({column}) WHERE {column} != coded_within({column})"
        )
    for name, value in db.execute("SELECT name, value FROM settings").fetchall():
        db.execute("UPDATE settings SET value = ? WHERE name = ?", (_as_json(name, value), name))
    for (fingerprint,) in db.execute("SELECT fingerprint FROM forms").fetchall():
        _split_form(db, fingerprint)
        _keep_lone_copies_joined(db, fingerprint)


@lru_cache(maxsize=4096)
def _coded(sentence: str) -> str:
    for code, pattern in PATTERNS.items():
        if found := re.fullmatch(pattern, sentence):
            details = {
                name: _coded(text) if name == "cause" else text for name, text in found.groupdict().items()
            }
            return f"@{code} {json.dumps(details, ensure_ascii=False)}" if details else f"@{code}"
    return sentence


def _coded_within(packed: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        sentence = json.loads(found[1])
        return found[0] if (code := _coded(sentence)) == sentence else f",{json.dumps(code)}]"

    return LAST_TEXT_OF_A_LIST.sub(replacement, packed)


def _as_json(name: str, value: object) -> object:
    if name in ("revision", "double_entry", "enforced up to"):
        return value
    return json.dumps(value.hex() if isinstance(value, bytes) else value)


def _split_form(db: Connection, fingerprint: str) -> None:
    """Pre-printed values move to a table of their own, but for those that the QR code carries."""
    text, pdf = db.execute("SELECT template, pdf FROM forms WHERE fingerprint = ?", (fingerprint,)).fetchone()
    template = json.loads(text)
    first = template["pages"][0]
    coded = {cell["field"] for cell in first["cells"] if cell["box"] == first.get("code")}
    for run in template["runs"]:
        for batch in run["batches"]:
            if own := {path: value for path, value in batch["values"].items() if path not in coded}:
                row = fingerprint, run["id"], batch["first_copy"], json.dumps(own, ensure_ascii=False)
                db.execute("INSERT INTO prefilled VALUES (?, ?, ?, ?)", row)
                batch["values"] |= dict.fromkeys(own, "")
    db.execute(
        "UPDATE forms SET template = ?, pdf = ? WHERE fingerprint = ?",
        (json.dumps(template, ensure_ascii=False), blank_pages(pdf, len(template["pages"])), fingerprint),
    )


def _keep_lone_copies_joined(db: Connection, fingerprint: str) -> None:
    """Format 1 joined pages by a number that only one printed copy has. That now takes a decision."""
    (text,) = db.execute("SELECT template FROM forms WHERE fingerprint = ?", (fingerprint,)).fetchone()
    copies = {run["id"]: sum(batch["copies"] for batch in run["batches"]) for run in json.loads(text)["runs"]}
    joined = """
        SELECT id, sheet, run, copy FROM sheet_pages WHERE fingerprint = ? AND sheet != id
            AND sheet NOT IN (SELECT sheet FROM sheet_pages JOIN decisions ON scan = sheet_pages.id
                WHERE topic = 'join' AND sheet IS NOT NULL)"""
    for id, sheet, run, copy in db.execute(joined, (fingerprint,)).fetchall():
        if copies.get(run, copy) == 1:
            db.execute(
                "INSERT INTO decisions "
                "(id, scan, topic, field, value, old, ink, note, operator, at, replaces) "
                "SELECT ?1 || ' joined', ?1, 'join', '', ?2, '', '', '', 'formkit', min(read_at), '[]' "
                "FROM pages WHERE id = ?1",
                (id, sheet),
            )
