"""Carries out the recorded purges on whatever has come into the store since they last were."""

import json
from sqlite3 import Row

from formkit.template.model import Template
from reader.privacy.orders import BATCH, Order, batch_name, is_target, record, targets_of
from reader.privacy.people import bearing, targets_in, values_of
from reader.store.blocklist import DO_NOT_KEEP, Barred
from reader.store.database import Store
from reader.store.purges import PICTURE

SHEETS_AT_ONCE = 50
"""In one transaction. Review has to wait for it."""

MASKED = "file names masked up to"
PROGRESS = f"""
    SELECT (SELECT coalesce(max(number), 0) FROM captures),
        (SELECT coalesce(max(number), 0) FROM decisions), (SELECT coalesce(max(number), 0) FROM purges),
        (SELECT count(*) || ' ' || coalesce(max(at), '') FROM barred WHERE list = '{DO_NOT_KEEP}')"""
TOUCHED = """
    SELECT DISTINCT sheet FROM leaves WHERE sheet IS NOT NULL AND id IN (
        SELECT leaf FROM captures WHERE number > ?
        UNION SELECT leaf FROM decisions JOIN captures ON captures.id = capture WHERE decisions.number > ?
        UNION SELECT leaf FROM purges JOIN captures ON captures.id = subject WHERE purges.number > ?)"""
CAPTURES = """
    SELECT captures.*, fingerprint, run, copy, leaves.page AS leaf_page
    FROM leaves JOIN captures ON leaf = leaves.id WHERE sheet = ?"""


def enforce_purges(store: Store) -> None:
    """It may be interrupted at any point: the next call finishes the work."""
    if not store.one("SELECT 1 FROM purges UNION ALL SELECT 1 FROM barred WHERE list = ?", DO_NOT_KEEP):
        return
    if store.setting("enforced at") != (revision := store.setting("revision")):
        _enforce(store)
        store.insert("settings", name="enforced at", value=revision)
    if store.setting("uncompacted"):
        store.compact()
        store.run("DELETE FROM settings WHERE name = 'uncompacted'")


def note_erasure(store: Store) -> None:
    """What is deleted lingers in the file until the store is compacted."""
    store.insert("settings", name="uncompacted", value=True)


def _enforce(store: Store) -> None:
    # Imported here because they are slow to load, and most folders never need them.
    from reader.privacy import call_lists, mentions, printed

    numbers = Barred(store, DO_NOT_KEEP)
    with store.writing():
        query = "DELETE FROM pictures WHERE id IN (SELECT subject FROM purges WHERE target = ?)"
        if store.db.execute(query, (PICTURE,)).rowcount:
            note_erasure(store)
        for template in store.templates() if numbers else ():
            printed.order_for_people(store, template, numbers)
        *now, people = store.row(PROGRESS)
    *before, people_before = json.loads(store.setting("enforced up to", "[0, 0, 0, null]"))
    new_batches = store.one(
        "SELECT 1 FROM purges WHERE number > ? AND subject LIKE ?", before[2], f"{BATCH}%"
    )
    captures, decisions, purges = [0] * 3 if new_batches or people != people_before else before
    sheets = store.rows(TOUCHED, captures, decisions, purges)
    for start in range(0, len(sheets), SHEETS_AT_ONCE):
        with store.writing():
            for (sheet,) in sheets[start : start + SHEETS_AT_ONCE]:
                _enforce_on(store, sheet, numbers)
    with store.writing():
        changes = store.db.total_changes
        for template in store.templates():
            printed.erase_printed(store, template, numbers)
        if numbers:
            mentions.mask_decisions(store, numbers, decisions)
            mentions.mask_file_names(
                store, numbers, 0 if people != people_before else store.setting(MASKED, 0)
            )
        if numbers and people != people_before:
            call_lists.unlist_barred(store, numbers)
        if store.db.total_changes != changes:
            note_erasure(store)
        if (last := store.one("SELECT max(number) FROM files")) != store.setting(MASKED):
            store.insert("settings", name=MASKED, value=last)
    store.insert("settings", name="enforced up to", value=json.dumps([*now, people]))


def _enforce_on(store: Store, sheet: str, numbers: Barred) -> None:
    from reader.privacy.erase import erase

    if not (captures := store.rows(CAPTURES, sheet)):
        return
    template = store.template(captures[0]["fingerprint"])
    batch = _batch_of(store, template, captures[0])
    targets = targets_of(store, [*(capture["id"] for capture in captures), *filter(None, [batch])])
    if numbers:
        targets |= targets_in(template, values_of(store, sheet), bearing(numbers))
    targets.discard(PICTURE)  # a new picture of the sheet may show new entries, which someone has to check
    if not targets:
        return
    # On each picture of the sheet, since another office may have only one of them.
    record(store, (Order(capture["id"], target) for capture in captures for target in sorted(targets)))
    record(store, _orders_for_own_batch(store, template, captures[0], targets))
    if erase(store, sheet, template, captures, targets):
        note_erasure(store)


def _batch_of(store: Store, template: Template, capture: Row) -> str | None:
    batch = store.print_runs(template.fingerprint).batch_of(capture["run"], capture["copy"])
    return batch_name(template, capture["run"], batch) if batch else None


def _orders_for_own_batch(store: Store, template: Template, capture: Row, targets: set[str]) -> list[Order]:
    """What was pre-printed about people on this sheet, and on no other."""
    batch = store.print_runs(template.fingerprint).batch_of(capture["run"], capture["copy"])
    query = "SELECT count(DISTINCT sheet) FROM leaves WHERE fingerprint = ? AND run = ? AND copy = ?"
    if (
        not batch
        or batch.copies > 1
        or store.one(query, template.fingerprint, capture["run"], capture["copy"]) > 1
    ):
        return []
    slots = (template.spec.slots[path] for path in batch.values)
    return [
        Order(batch_name(template, capture["run"], batch), slot.path)
        for slot in slots
        if is_target(slot, targets) and (slot.table or slot.question.sensitive)
    ]
