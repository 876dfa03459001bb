"""Carries out the recorded purges on whatever has come into the store since they last were."""

from formkit.template.model import Template
from reader.privacy.orders import batch_name, is_target
from reader.privacy.people import People, purged_people, targets_in, values_of
from reader.store import housekeeping, purges
from reader.store.blocklist import DO_NOT_KEEP, Blocklist
from reader.store.database import Store
from reader.store.pages import last_file
from reader.store.purges import PICTURE, Order, Progress
from reader.store.scans import scans_of_sheet
from reader.store.settings import ENFORCED_AT, ENFORCED_UP_TO, NAMES_MASKED_UP_TO, REVISION, UNCOMPACTED
from reader.store.sheet_pages import PageRow, rows_of_copy, rows_of_sheet

SHEETS_AT_ONCE = 50
"""In one transaction. Review has to wait for it."""


def enforce_purges(store: Store) -> None:
    """It may be interrupted at any point: the next call finishes the work."""
    if not purges.has_any(store):
        return
    if ENFORCED_AT.get(store) != (revision := REVISION.get(store)):
        _enforce(store)
        ENFORCED_AT.set(store, revision)
    if UNCOMPACTED.get(store):
        store.compact()
        UNCOMPACTED.set(store, False)


def note_erasure(store: Store) -> None:
    """What is deleted lingers in the file until the store is compacted."""
    UNCOMPACTED.set(store, True)


def _enforce(store: Store) -> None:
    # Imported here because they are slow to load, and most folders never need them.
    from reader.privacy import call_lists, mentions, printed

    numbers = Blocklist(store, DO_NOT_KEEP)
    people = purged_people(store, numbers) if numbers else None
    _reduce_pictures(store)
    with store.writing():
        if housekeeping.drop_purged_pictures(store):
            note_erasure(store)
        if people:
            for fingerprint in store.fingerprints():
                printed.order_for_people(store, fingerprint, people)
        now = purges.progress(store)
    before = Progress(*ENFORCED_UP_TO.get(store))
    new_people = now.people != before.people
    if new_people or purges.has_batches_after(store, before.purges):
        before = Progress(*ENFORCED_UP_TO.default)
    sheets = purges.sheets_touched_since(store, before)
    for start in range(0, len(sheets), SHEETS_AT_ONCE):
        with store.writing():
            for sheet in sheets[start : start + SHEETS_AT_ONCE]:
                _enforce_on(store, sheet, people)
    with store.writing():
        changes = store.changes
        for fingerprint in store.fingerprints():
            printed.erase_printed(store, fingerprint, numbers)
        if numbers:
            mentions.mask_decisions(store, numbers, before.decisions)
            mentions.mask_file_names(store, numbers, 0 if new_people else NAMES_MASKED_UP_TO.get(store))
        if numbers and new_people:
            call_lists.unlist_blocked(store, numbers)
        if store.changes != changes:
            note_erasure(store)
        NAMES_MASKED_UP_TO.set(store, last_file(store))
    ENFORCED_UP_TO.set(store, list(now))


def _reduce_pictures(store: Store) -> None:
    from reader.privacy.erase import keep_only_signatures

    pictures = housekeeping.pictures_to_reduce(store)
    for start in range(0, len(pictures), SHEETS_AT_ONCE):
        with store.writing():
            for id, fingerprint, number in pictures[start : start + SHEETS_AT_ONCE]:
                keep_only_signatures(store, id, store.template(fingerprint), number)
            note_erasure(store)


def _enforce_on(store: Store, sheet: str, people: People | None) -> None:
    from reader.privacy.erase import erase

    if not (rows := rows_of_sheet(store, sheet)):
        return
    first, scans = rows[0], dict(scans_of_sheet(store, sheet))
    template = store.template(first.fingerprint)
    batch = store.print_runs(first.fingerprint).batch_of(first.run, first.copy)
    targets = purges.targets_of(
        store, [*scans, *([batch_name(template, first.run or "", batch)] if batch else [])]
    )
    if people:
        targets |= targets_in(template, values_of(store, sheet), people)
    # A new picture of the sheet may show new entries, which someone has to check.
    targets -= {PICTURE, housekeeping.ALL_BUT_SIGNATURES}
    if not targets:
        return
    # On each picture of the sheet, since another office may have only one of them.
    purges.record(store, (Order(id, target) for id in scans for target in sorted(targets)))
    purges.record(store, _orders_for_own_batch(store, template, first, targets))
    if erase(store, sheet, template, scans, targets):
        note_erasure(store)


def _orders_for_own_batch(store: Store, template: Template, row: PageRow, targets: set[str]) -> list[Order]:
    """What was pre-printed about people on this sheet, and on no other."""
    batch = store.print_runs(template.fingerprint).batch_of(row.run, row.copy)
    if not batch or batch.copies > 1 or len({other.sheet for other in rows_of_copy(store, row)}) > 1:
        return []
    slots = (template.spec.slots[path] for path in batch.values if path in template.spec.slots)
    return [
        Order(batch_name(template, row.run or "", batch), slot.path)
        for slot in slots
        if is_target(slot, targets) and (slot.table or slot.question.sensitive)
    ]
