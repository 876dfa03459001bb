"""`results.sqlite`: the one truth of a results folder. docs/architecture.md explains its tables."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from formkit.errors import InputError
from formkit.template.model import Template, restore_template
from formkit.template.print_runs import PrintRuns
from reader.outcomes import STORE_NAME

STORE_FORMAT = 1
WAIT_SECONDS = 60

CAPTURED = "captured"
"""In the table `pages`. Whether such a page counts as read or as a duplicate follows from its capture."""

SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value);
CREATE TABLE forms (fingerprint TEXT PRIMARY KEY, id TEXT, template TEXT, pdf BLOB);
CREATE TABLE files (
    number INTEGER PRIMARY KEY, name TEXT UNIQUE, path TEXT, digest TEXT, stamp TEXT, pages INTEGER);
CREATE INDEX files_by_path ON files (path);
CREATE TABLE pages (
    file INTEGER, page INTEGER, id TEXT, status TEXT, reason TEXT, form TEXT, batch TEXT, read_at TEXT,
    PRIMARY KEY (file, page)) WITHOUT ROWID;
CREATE INDEX pages_by_id ON pages (id);
CREATE TABLE pictures (id TEXT PRIMARY KEY, jpeg BLOB);
CREATE TABLE captures (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, leaf TEXT, home TEXT, file INTEGER, page INTEGER,
    adds INTEGER, code TEXT, symbols TEXT, readings TEXT, hand BLOB);
CREATE INDEX captures_by_leaf ON captures (leaf);
CREATE INDEX captures_by_home ON captures (home);
CREATE TABLE clues (clue INTEGER, capture INTEGER, PRIMARY KEY (clue, capture)) WITHOUT ROWID;
CREATE TABLE leaves (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, sheet TEXT, fingerprint TEXT, page INTEGER,
    run TEXT, copy INTEGER, shown TEXT, note TEXT, entries TEXT);
CREATE INDEX leaves_by_sheet ON leaves (sheet);
CREATE INDEX leaves_by_copy ON leaves (fingerprint, run, copy);
CREATE TABLE suspects (leaf TEXT, other TEXT, PRIMARY KEY (leaf, other)) WITHOUT ROWID;
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, capture TEXT, topic TEXT, field TEXT, value TEXT,
    old TEXT, ink TEXT, note TEXT, operator TEXT, at TEXT, replaces TEXT);
CREATE INDEX decisions_by_capture ON decisions (capture);
CREATE INDEX decisions_by_topic ON decisions (topic, operator);
CREATE TABLE doubts (leaf TEXT, field TEXT, confidence REAL, PRIMARY KEY (leaf, field)) WITHOUT ROWID;
CREATE TABLE tasks (
    leaf TEXT, field TEXT, kind TEXT, rank REAL, typist TEXT, PRIMARY KEY (leaf, field)) WITHOUT ROWID;
CREATE INDEX tasks_in_order ON tasks (kind, rank, typist);
CREATE TABLE claims (claim TEXT, sheet TEXT, PRIMARY KEY (claim, sheet)) WITHOUT ROWID;
CREATE INDEX claims_by_sheet ON claims (sheet);
CREATE TABLE purges (number INTEGER PRIMARY KEY, subject TEXT, target TEXT, UNIQUE (subject, target));
CREATE TABLE barred (
    list TEXT, salt BLOB, digest BLOB, active INTEGER, at TEXT,
    PRIMARY KEY (list, salt, digest)) WITHOUT ROWID;
CREATE TABLE listed (list TEXT, phone TEXT, PRIMARY KEY (list, phone)) WITHOUT ROWID;
CREATE TABLE submissions (capture TEXT PRIMARY KEY, edits INTEGER, digest TEXT) WITHOUT ROWID;
INSERT INTO settings VALUES ('revision', 0);
"""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Store:
    """A connection to a results folder, for one thread. Use it in a `with` block."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder, self.path = folder, folder / STORE_NAME
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise InputError(f"{folder} holds no results. Give the folder that `formkit read` wrote to.")
        self._templates: dict[str, Template] = {}
        self._print_runs: dict[str, PrintRuns] = {}
        with self._explaining():
            self.db = sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def _prepare(self) -> None:
        self.db.row_factory = sqlite3.Row
        if (version := self.one("PRAGMA user_version")) > STORE_FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this formkit reads up to format {STORE_FORMAT}. "
                "Upgrade formkit."
            )
        self.db.execute("PRAGMA synchronous = NORMAL")
        if version == 0:
            self.db.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; "
                f"BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {STORE_FORMAT}; COMMIT;"
            )

    def extend(self, script: str) -> None:
        """Add tables, indexes or triggers that the format does not need, and that a store may lack."""
        with self._explaining(), self.db:
            self.db.executescript(f"BEGIN IMMEDIATE; {script}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if cause in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                fix = "Free some space on the disk, then run the same command again: it carries on."
            elif cause in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                fix = "Restore it from a backup, or read the scans into a new folder."
            elif cause in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                fix = "Check that you may write there and that no other program holds it, then try again."
            else:
                raise
            raise InputError(f"Cannot use {self.path}: {error}. {fix}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        if self.db.in_transaction:
            yield
            return
        with self._explaining(), self.db:
            self.db.execute(f"BEGIN {mode}")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's changes are kept, or none."""
        with self._transaction("IMMEDIATE"):
            before = self.db.total_changes
            yield
            if self.db.total_changes != before:
                self.db.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

    @contextmanager
    def noting(self) -> Iterator[None]:
        """As `writing`, for changes that none of the folder's files show, so that those stay as they are."""
        with self._transaction("IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The block sees one state of the store, whoever else writes to it."""
        with self._transaction("DEFERRED"):
            yield

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self.db.execute(query, values).fetchall()

    def row(self, query: str, *values: object) -> Any:
        return self.db.execute(query, values).fetchone()

    def one(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.row(query, *values)
        return found[0] if found else None

    def run(self, statement: str, *values: object) -> None:
        self.db.execute(statement, values)

    def insert(self, table: str, **columns: object) -> int:
        places = ", ".join("?" * len(columns))
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({places})"
        return self.db.execute(statement, tuple(columns.values())).lastrowid or 0

    def setting(self, name: str, default: Any = None) -> Any:
        value = self.one("SELECT value FROM settings WHERE name = ?", name)
        return default if value is None else value

    def secret(self, name: str) -> bytes:
        """Random bytes, made at the first call and the same from then on."""
        if self.setting(name) is None:
            self.run("INSERT OR IGNORE INTO settings VALUES (?, ?)", name, secrets.token_bytes(32))
        return bytes(self.setting(name))

    def compact(self) -> None:
        """Write the file afresh, so that nothing that was deleted lingers in it or in its log."""
        folder = str(self.folder.resolve()).replace("'", "''")
        with self._explaining():
            self.run(f"PRAGMA temp_store_directory = '{folder}'")  # the working copy is as personal
            try:
                self.run("VACUUM")
            finally:
                self.run("PRAGMA temp_store_directory = ''")
            busy = self.one("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise InputError(
                f"Another program is reading {self.path}, so what was purged still lingers in it. "
                "Close that program, then run the same command again."
            )

    def template(self, fingerprint: str) -> Template:
        if fingerprint not in self._templates:
            document = self.one("SELECT template FROM forms WHERE fingerprint = ?", fingerprint)
            self._templates[fingerprint] = restore_template(json.loads(document))
        return self._templates[fingerprint]

    def print_runs(self, fingerprint: str) -> PrintRuns:
        if fingerprint not in self._print_runs:
            self._print_runs[fingerprint] = PrintRuns(self.template(fingerprint))
        return self._print_runs[fingerprint]

    def templates(self) -> list[Template]:
        return [self.template(row[0]) for row in self.rows("SELECT fingerprint FROM forms ORDER BY rowid")]

    def forget_templates(self) -> None:
        self._templates.clear()
        self._print_runs.clear()
