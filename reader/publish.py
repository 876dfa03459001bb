"""Brings the files of a results folder up to date with its store."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from formkit.errors import InputError
from formkit.files import scratch_for
from reader.outcomes import STORE_NAME
from reader.privacy.enforce import enforce_purges
from reader.report.report import REPORT, update_report
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.settings import PUBLISHED, REVISION
from reader.tables.cache import Cache, snapshot_in_blocks
from reader.tables.rows import folder_tables
from reader.tables.update import update_csv, update_workbook

WORKBOOK = "results.xlsx"
RELEASE = version("formkit")
Update = Callable[[Path, Blocks, Cache], None]


class HeldOpenError(InputError):
    """Some files of the folder still show an earlier state. The store and all other files are current."""

    def __init__(self, store: Store, names: list[str]) -> None:
        self.names = names
        them = "it" if len(names) == 1 else "them"
        super().__init__(
            f"Cannot bring {', '.join(names)} in {store.folder} up to date. If Excel or another program has "
            f"{them} open, close {them} there, then run the same command again. Nothing is lost, and the "
            "other files are written."
        )


def publish(store: Store) -> None:
    """Write each file that is older than the store, or is not as it was last written."""
    held = []
    with FileLock(store.folder / ".publishing.lock"):
        enforce_purges(store)
        # A snapshot cannot be written to, so a second connection notes each file as soon as it is done.
        with snapshot_in_blocks(store) as blocks, Store(store.folder) as notes:
            for name, update in _updaters(store).items():
                try:
                    _bring_up_to_date(store, name, update, blocks, notes)
                except InputError as error:
                    if not isinstance(error.__cause__, PermissionError):
                        raise
                    held.append(name)
    if held:
        raise HeldOpenError(store, held)


def _bring_up_to_date(store: Store, name: str, update: Update, blocks: Blocks, notes: Store) -> None:
    """If it is killed before the end, the file's stamp is not the noted one, and so it is written whole."""
    path, revision, published = store.folder / name, REVISION.get(store), PUBLISHED.of(name)
    scratch_for(path).unlink(missing_ok=True)  # what a kill left may hold values that are purged since
    stamp, shown = published.get(store)
    untouched = stamp == _stamp(path)
    if untouched and shown == revision:
        return
    cache = Cache(store, name, recalling=untouched)
    update(path, blocks, cache)
    with notes.noting():
        cache.save(notes)
        published.set(notes, [_stamp(path), revision])


def _stamp(path: Path) -> str | None:
    """Differs once anyone has written or replaced the file. Another release may write other rows."""
    if not path.exists():
        return None
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {RELEASE}"


def own_files(store: Store) -> list[str]:
    """The names of the files that formkit keeps in the folder."""
    return [*_updaters(store), *(STORE_NAME + ending for ending in ("", "-wal", "-shm"))]


def _updaters(store: Store) -> dict[str, Update]:
    tables = folder_tables(store)
    return {
        **{f"{table.name}.csv": partial(update_csv, table) for table in tables},
        WORKBOOK: partial(update_workbook, tables),
        REPORT: partial(update_report, store),
    }
