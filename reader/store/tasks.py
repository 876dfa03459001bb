"""The flagged values, and the work that awaits people, in an order that finds the next piece at once."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reader.store.database import Store

CHECK, WRITE, DOUBLE, SETTLE = "check", "write", "double", "settle"
"""Of one value: to check a reading, to type handwriting, to type blind, and to take a third look."""

DUPLICATE, LOOSE = "duplicate", "loose"
"""Of a whole sheet page: it may be there twice, and its sheet lacks pages."""

STRUCK = "void"
"""Of a table row, or with an empty field of the sheet page: to say whether it was struck out."""

KINDS = (CHECK, WRITE, DOUBLE, SETTLE, DUPLICATE, LOOSE, STRUCK)
OPEN_TO = "FROM tasks WHERE kind = ?1 AND typist IS NOT ?2"


class Task(NamedTuple):
    field: str
    kind: str
    rank: float
    typist: str = ""
    """Who has typed it blind already, and so may not again."""


def set_tasks(store: Store, sheet_page: str, tasks: Iterable[Task]) -> None:
    store.run("DELETE FROM tasks WHERE sheet_page = ?", sheet_page)
    store.run_each("INSERT INTO tasks VALUES (?, ?, ?, ?, ?)", [(sheet_page, *task) for task in tasks])


def count_tasks(store: Store, kind: str, person: str | None = None) -> int:
    return int(store.one(f"SELECT count(*) {OPEN_TO}", kind, person))


def first_tasks(store: Store, kind: str, most: int, person: str | None = None) -> list[tuple[str, str]]:
    """Each one's sheet page and field."""
    return store.rows(f"SELECT sheet_page, field {OPEN_TO} ORDER BY rank LIMIT ?3", kind, person, most)


def has_task(store: Store, kind: str, sheet_page: str, field: str = "", person: str | None = None) -> bool:
    return bool(
        store.one(f"SELECT 1 {OPEN_TO} AND sheet_page = ?3 AND field = ?4", kind, person, sheet_page, field)
    )


def set_doubts(store: Store, sheet_page: str, confidences: Mapping[str, float]) -> None:
    store.run("DELETE FROM doubts WHERE sheet_page = ?", sheet_page)
    store.run_each(
        "INSERT INTO doubts VALUES (?, ?, ?)", [(sheet_page, *each) for each in confidences.items()]
    )


def count_doubts(store: Store) -> int:
    return int(store.one("SELECT count(*) FROM doubts"))
