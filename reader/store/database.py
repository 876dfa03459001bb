"""Opens `results.sqlite`. Only this package's functions run SQL on it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from formkit.errors import InputError
from formkit.template.model import Template, restore_template
from formkit.template.print_runs import PrintRuns
from reader.outcomes import STORE_NAME
from reader.store.migrations import STORE_FORMAT, upgrade

WAIT_SECONDS = 60
PAGE_BYTES = 16384


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Store:
    """A connection to a results folder, for one thread. Use it in a `with` block.

    A folder of an earlier format is brought up to date. With `read_only` nothing in the folder is touched,
    and an earlier format is brought up to date in a nameless copy.
    """

    def __init__(self, folder: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.folder, self.path = folder, folder / STORE_NAME
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise InputError(f"{folder} holds no results. Give the folder that `formkit read` wrote to.")
        self._templates: dict[str, Template] = {}
        self._print_runs: dict[str, PrintRuns] = {}
        self._seen: tuple[int, list[Any]] = 0, []
        # Only with `immutable` does SQLite leave no log beside the file, but then it would not see one.
        idle = read_only and not self.path.with_name(f"{STORE_NAME}-wal").exists()
        self._idle_since = self.path.stat().st_mtime_ns if idle else None
        mode = "immutable=1" if idle else "mode=ro" if read_only else "mode=rwc"
        with self._explaining():
            self.db = _connect(f"file:{quote(bytes(self.path.absolute()), safe='')}?{mode}")
            try:
                self._prepare(read_only=read_only)
            except BaseException:
                self.db.close()
                raise

    def _prepare(self, *, read_only: bool) -> None:
        if (version := self.one("PRAGMA user_version")) > STORE_FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this formkit reads up to format {STORE_FORMAT}. "
                "Upgrade formkit."
            )
        if version < STORE_FORMAT and read_only:
            with closing(self.db) as original:
                self.db = _connect("")
                self.run(f"PRAGMA page_size = {PAGE_BYTES}")
                original.backup(self.db)
        elif version == 0:
            self.db.executescript(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = WAL")
        if version < STORE_FORMAT:
            with self.noting():
                upgrade(self.db)
        self.sync(every_change=False)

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
        self.close()
        if self._idle_since and self._idle_since != self.path.stat().st_mtime_ns:
            raise InputError(f"{self.folder} was changed while it was read. Run the same command again.")

    def close(self) -> None:
        self.db.close()

    def sync(self, *, every_change: bool) -> None:
        """A person's work should outlast a power cut. Pages can be read again, and are quicker without."""
        if not self.db.in_transaction:
            self.run(f"PRAGMA synchronous = {'FULL' if every_change else 'NORMAL'}")

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        if self.db.in_transaction:
            yield
            return
        try:
            with self._explaining(), self.db:
                self.db.execute(f"BEGIN {mode}")
                yield
        except BaseException:
            self.forget_templates()  # they may be of the changes that were just taken back
            raise

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's changes are kept, or none."""
        with self._transaction("IMMEDIATE"):
            before = self.changes
            yield
            if self.changes != before:
                self.run("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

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

    @property
    def changes(self) -> int:
        """Grows with each row that this connection changes."""
        return self.db.total_changes

    def stream(self, query: str, *values: object) -> Iterator[Any]:
        return self.db.execute(query, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def row(self, query: str, *values: object) -> Any:
        return self.db.execute(query, values).fetchone()

    def one(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.row(query, *values)
        return found[0] if found else None

    def run(self, statement: str, *values: object) -> int:
        """Returns how many rows it changed."""
        return self.db.execute(statement, values).rowcount

    def run_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self.db.executemany(statement, rows)

    def insert(self, table: str, **columns: object) -> int:
        places = ", ".join("?" * len(columns))
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({places})"
        return self.db.execute(statement, tuple(columns.values())).lastrowid or 0

    def update(self, table: str, id: str, **columns: object) -> None:
        settings = ", ".join(f"{name} = ?" for name in columns)
        self.run(f"UPDATE {table} SET {settings} WHERE id = ?", *columns.values(), id)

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
        """The values that were printed in its boxes are left empty here: see `forms.prefilled`."""
        if fingerprint not in self._templates:
            text, sensitive = self.row(
                "SELECT template, sensitive FROM forms WHERE fingerprint = ?", fingerprint
            )
            self._templates[fingerprint] = template = restore_template(json.loads(text))
            if sensitive:
                template.spec.mark_sensitive(json.loads(sensitive))
        return self._templates[fingerprint]

    def print_runs(self, fingerprint: str) -> PrintRuns:
        if fingerprint not in self._print_runs:
            self._print_runs[fingerprint] = PrintRuns(self.template(fingerprint))
        return self._print_runs[fingerprint]

    def fingerprints(self) -> list[str]:
        return self.column("SELECT fingerprint FROM forms ORDER BY rowid")

    def templates(self) -> list[Template]:
        return [self.template(fingerprint) for fingerprint in self.fingerprints()]

    def forget_templates(self) -> None:
        self._templates.clear()
        self._print_runs.clear()

    def notice_other_writers(self) -> None:
        """Another program may have brought a reworded form, or more print runs."""
        if (version := self.one("PRAGMA data_version")) != self._seen[0]:
            forms = self.rows("SELECT template, sensitive FROM forms")
            if forms != self._seen[1]:
                self.forget_templates()
            self._seen = version, forms


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
