"""Fills a results folder with made-up rosters through the intake, without printing or scanning anything.

python -m benchmarks.big_store DIR 30000 [--first N] [--pictures] [--spec FILE] [--publish] [--quickly]
"""

import argparse
from pathlib import Path

from reader.publish import publish
from reader.store.database import Store
from tests.support.made_up import DOUBTFUL_SHARE, ROSTER, fill

POOL = 250
NAME = "printf('scans/roster-%06d.pdf', n)"
COPIES = {
    "files": (f"n, {NAME}, {NAME}, 'made up ' || n, stamp, pages", "number = model"),
    "pages": ("n, page, new, status, reason, form, batch, read_at, part", "file = model"),
    "scans": ("n, new, new, new, n, page, adds, code, symbols, readings, hand, ink", "number = model"),
    "lookup_keys": ("(n << 36) + (hash >> 20), n", "scan = model"),
    "sheet_pages": ("n, new, new, fingerprint, page, run, n, new, note, entries", "number = model"),
    "doubts": ("new, field, confidence", "sheet_page = old"),
    "tasks": ("new, field, kind, rank + (kind != 'check') * (n - model), typist", "sheet_page = old"),
}
"""By table, how the rows of sheet `model`, with the id `old`, become those of sheet `n`, with `new`."""


def fill_quickly(folder: Path, count: int) -> None:
    """Only the first sheets go through the intake. The others repeat their values, under ids of their own."""
    fill(folder, pool := min(count, POOL))
    with Store(folder) as store:
        for table in COPIES:
            store.run(f"CREATE TEMP TABLE pool_{table} AS SELECT * FROM {table}")
        store.db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        store.db.executescript(f"""
            CREATE TEMP VIEW copies AS WITH RECURSIVE later (n) AS (
                SELECT {pool + 1} WHERE {count} > {pool} UNION ALL SELECT n + 1 FROM later WHERE n < {count})
            SELECT n, printf('s%015x', n * {16**15 // (count + 1)}) AS new, number AS model, id AS old
            FROM later CROSS JOIN sheet_pages ON number = (n - 1) % {pool} + 1""")
        for table, (columns, link) in COPIES.items():
            store.run(f"INSERT INTO {table} SELECT {columns} FROM copies CROSS JOIN pool_{table} ON {link}")
        store.run("PRAGMA journal_mode = WAL")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=1, help="the number of the first sheet to add")
    parser.add_argument("--spec", type=Path, default=ROSTER)
    parser.add_argument("--pictures", action="store_true", help="keep the blank page as each one's picture")
    parser.add_argument("--publish", action="store_true", help="also write the folder's tables")
    parser.add_argument("--doubtful", type=float, default=DOUBTFUL_SHARE, help="the share of unsure values")
    parser.add_argument("--quickly", action="store_true", help="repeat a few rosters; takes no other option")
    given = parser.parse_args()
    if given.quickly:
        fill_quickly(given.folder, given.count)
    else:
        fill(
            given.folder,
            given.count,
            first=given.first,
            spec=given.spec,
            pictures=given.pictures,
            doubtful_share=given.doubtful,
        )
    if given.publish:
        with Store(given.folder) as filled:
            publish(filled)
