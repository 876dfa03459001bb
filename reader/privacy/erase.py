"""Erases fields of one sheet from every table that holds a trace of them."""

import zlib

import numpy as np

from formkit.readings import BLANK, Reading
from formkit.template.model import Template
from reader.privacy.call_lists import unlist
from reader.privacy.orders import is_target
from reader.privacy.people import values_of
from reader.sheets import views
from reader.sheets.duplicates import symbols_of
from reader.sheets.pictures import painted_over
from reader.sheets.place_scan import lookup_keys
from reader.sheets.refresh import refresh
from reader.sheets.values import row_of
from reader.store import pages, scans
from reader.store.database import Store
from reader.store.decisions import SPOT, history_of_scan, path_of, rewrite_decision
from reader.store.exported import forget_digest
from reader.store.purges import EVERYTHING
from reader.store.reasons import PURGED
from reader.store.sheet_pages import find_row, update_row

ERASED = Reading({BLANK: 1.0}, PURGED)
"""A field with such a cell has no entry."""


def erase(store: Store, sheet: str, template: Template, numbered: dict[str, int], targets: set[str]) -> bool:
    """`numbered` has the number of each of the sheet's scans. Returns whether anything was left to erase."""
    slots = [slot for slot in template.spec.slots.values() if is_target(slot, targets)]
    paths, before = {slot.path for slot in slots}, store.changes
    numbers = {slot.path for slot in slots if views.holds_long_numbers(slot.question)}
    voidable = ({""} if EVERYTHING in targets else set()) | {row_of(slot) for slot in slots if slot.table}
    if numbers:
        unlist(store, (value for path, value in values_of(store, sheet).items() if path in numbers))
    for id, number in numbered.items():
        _erase_ink(store, template, id, number, paths, whole=EVERYTHING in targets)
        for decision in history_of_scan(store, id):
            if (path := path_of(decision.field)) in numbers:
                unlist(store, (decision.value or "", decision.old))
            erased = decision._replace(note="") if path in voidable else decision
            if path in paths:  # its id stays, so that a merge does not take the decision in again
                erased = decision._replace(
                    value=None, old="", ink="", note=decision.note * (decision.topic == SPOT)
                )
            if erased != decision:
                rewrite_decision(store, erased)
    if store.changes == before:
        return False
    for id in numbered:
        if (row := find_row(store, id)) and not row.sheet:  # folded into another, it keeps its last values
            update_row(store, id, entries="{}")
        forget_digest(store, id)
    refresh(store, sheet)
    return True


def _erase_ink(
    store: Store, template: Template, id: str, number: int, paths: set[str], *, whole: bool
) -> None:
    scan = scans.load_scan(store, id)
    page, readings, code = template.pages[scan.number - 1], scan.readings, scan.code
    if whole:  # the margins too may be written on
        pages.drop_picture(store, id)
    here = [path for path in paths & page.fields.keys() if readings[page.fields[path][0]] != ERASED]
    if not here:
        return
    scans.drop_keys(store, number, lookup_keys(scan, symbols_of(readings, page.cells)))

    positions = [position for path in here for position in page.fields[path]]
    for position in positions:
        readings[position] = ERASED
    hand = np.frombuffer(zlib.decompress(scan.hand), np.uint8).reshape(len(readings), -1).copy()
    hand[positions] = 0
    if code:
        carried = zip(template.spec.given_at_printing, code.values, strict=False)
        code = code._replace(values=tuple("" if field.name in paths else value for field, value in carried))
    symbols, scan = (
        symbols_of(readings, page.cells),
        scan._replace(code=code, hand=zlib.compress(hand.tobytes(), 1)),
    )
    scans.rewrite_scan(store, id, scan, symbols)
    scans.add_keys(store, number, lookup_keys(scan, symbols))
    if jpeg := pages.picture(store, id):
        pages.put_picture(store, id, painted_over(jpeg, template, scan.number, here))
