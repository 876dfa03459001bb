"""Which fields and which printed copies an order to purge names."""

from collections.abc import Iterable, Set

from formkit.fields import Slot
from formkit.template.model import Batch, Template
from reader.sheets.values import row_of
from reader.store.purges import BATCH, EVERYTHING


def is_target(slot: Slot, targets: Set[str]) -> bool:
    if EVERYTHING in targets or slot.path in targets:
        return True
    return bool(slot.table) and (row_of(slot) in targets or slot.column in targets)


def batches(template: Template) -> Iterable[tuple[str, Batch]]:
    """Each batch of printed copies, after its name as a subject."""
    return ((batch_name(template, run.id, batch), batch) for run in template.runs for batch in run.batches)


def batch_name(template: Template, run: str, batch: Batch) -> str:
    return f"{BATCH}{template.fingerprint} {run} {batch.first_copy}"
