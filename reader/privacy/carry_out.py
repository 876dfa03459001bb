"""Applies the recorded orders to the sheets, pictures, names and forms that they have not reached yet."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import TypeVar

from formkit.template.model import Template
from reader.privacy import call_lists, mentions, printed
from reader.privacy.erase import Eraser, Painter, keep_only_signatures
from reader.privacy.masking import without
from reader.privacy.orders import batch_name, is_target
from reader.privacy.people import People, purged_people, targets_in, values_of
from reader.store import housekeeping, purges
from reader.store.blocklist import DO_NOT_KEEP, Blocklist
from reader.store.database import Store
from reader.store.pages import last_file
from reader.store.purges import PICTURE, Order, Progress
from reader.store.scans import scans_of_sheet
from reader.store.senders import mask_senders
from reader.store.settings import ENFORCED_UP_TO, NAMES_MASKED_UP_TO, UNCOMPACTED
from reader.store.sheet_pages import PageRow, rows_of_copy, rows_of_sheet

Item = TypeVar("Item")
SHEETS_AT_ONCE = 200
"""In one transaction. Review has to wait for it."""


def carry_out(store: Store) -> None:
    numbers = Blocklist(store, DO_NOT_KEEP)
    people = purged_people(store, numbers) if numbers else None
    with closing(Painter(store)) as painter:

        def reduce(picture: tuple[str, str, int]) -> bool:
            id, fingerprint, number = picture
            keep_only_signatures(store, painter, id, store.template(fingerprint), number)
            return True

        _in_turns(store, painter, housekeeping.pictures_to_reduce(store), reduce)
        with store.writing():
            if housekeeping.drop_purged_pictures(store):
                UNCOMPACTED.set(store, True)
            if people:
                for fingerprint in store.fingerprints():
                    printed.order_for_people(store, fingerprint, people)
            now = purges.progress(store)
        before = Progress(*ENFORCED_UP_TO.get(store))
        new_people = now.people != before.people
        if new_people or purges.has_batches_after(store, before.purges):
            before = Progress(*ENFORCED_UP_TO.default)
        erasers = lru_cache(lambda layout, targets: Eraser(store, store.template(layout), targets, painter))
        sheets = purges.sheets_touched_since(store, before)
        _in_turns(store, painter, sheets, partial(_erase_from, store, people, erasers))
    with store.writing():
        changes = store.changes
        for fingerprint in store.fingerprints():
            printed.erase_printed(store, fingerprint, numbers)
        if numbers:
            mentions.mask_decisions(store, numbers, before.decisions)
            mentions.mask_file_names(store, numbers, 0 if new_people else NAMES_MASKED_UP_TO.get(store))
            mask_senders(store, partial(without, numbers))
        if numbers and new_people:
            call_lists.unlist_blocked(store, numbers)
        if store.changes != changes:
            UNCOMPACTED.set(store, True)
        NAMES_MASKED_UP_TO.set(store, last_file(store))
    ENFORCED_UP_TO.set(store, list(now))


def _in_turns(store: Store, painter: Painter, items: Sequence[Item], erase: Callable[[Item], bool]) -> None:
    """`erase` says whether it found anything."""
    for start in range(0, len(items), SHEETS_AT_ONCE):
        with store.writing():
            if sum(map(erase, items[start : start + SHEETS_AT_ONCE])):
                UNCOMPACTED.set(store, True)
            painter.finish()


def _erase_from(
    store: Store, people: People | None, erasers: Callable[[str, frozenset[str]], Eraser], sheet: str
) -> bool:
    if not (rows := rows_of_sheet(store, sheet)):
        return False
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
        return False
    # On each picture of the sheet, since another office may have only one of them.
    purges.record(store, (Order(id, target) for id in scans for target in sorted(targets)))
    purges.record(store, _orders_for_own_batch(store, template, first, targets))
    return erasers(first.fingerprint, frozenset(targets)).erase(rows, scans)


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
