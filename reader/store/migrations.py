"""Brings a store to the current format, all the way or not at all."""

from sqlite3 import Connection

from reader.store import from_format_1
from reader.store.schema import SCHEMA
from reader.store.triggers import TRIGGERS

MIGRATIONS = {1: from_format_1.migrate}
"""By the format that each starts from. What is merely new needs none: `SCHEMA` adds it afterwards."""

STORE_FORMAT = max(MIGRATIONS) + 1


def upgrade(db: Connection) -> None:
    """Call it in a transaction. A new, empty store has format 0."""
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found == STORE_FORMAT:  # another program did it while this one waited
        return
    for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
        db.execute(f"DROP TRIGGER {name}")
    for number in range(found or STORE_FORMAT, STORE_FORMAT):
        MIGRATIONS[number](db)
    for statement in SCHEMA.split(";\n"):  # `executescript` would end the transaction
        db.execute(statement)
    for when, what in TRIGGERS.items():
        db.execute(f"CREATE TRIGGER {when} BEGIN {what} END")
    db.execute(f"PRAGMA user_version = {STORE_FORMAT}")
