"""The table `purges`: what has to stay out of the store, whatever is read or merged into it later."""

from collections.abc import Iterable
from typing import NamedTuple

from formkit.fields import Slot
from formkit.template.model import Batch, Template
from reader.sheets.values import row_of
from reader.store.database import Store
from reader.store.purges import EVERYTHING

BATCH = "batch "


class Order(NamedTuple):
    subject: str
    target: str


def record(store: Store, orders: Iterable[Order]) -> None:
    store.db.executemany("INSERT OR IGNORE INTO purges (subject, target) VALUES (?, ?)", orders)


def targets_of(store: Store, subjects: Iterable[str]) -> set[str]:
    query = "SELECT target FROM purges WHERE subject = ?"
    return {row[0] for subject in subjects for row in store.rows(query, subject)}


def is_target(slot: Slot, targets: set[str]) -> bool:
    if EVERYTHING in targets or slot.path in targets:
        return True
    return bool(slot.table) and (row_of(slot) in targets or f"{slot.table}.{slot.question.name}" in targets)


def batches(template: Template) -> Iterable[tuple[str, Batch]]:
    """Each batch of printed copies, after its name as a subject."""
    return ((batch_name(template, run.id, batch), batch) for run in template.runs for batch in run.batches)


def batch_name(template: Template, run: str, batch: Batch) -> str:
    return f"{BATCH}{template.fingerprint} {run} {batch.first_copy}"
