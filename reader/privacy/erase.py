"""Erases fields of one sheet from every table that holds a trace of them."""

import zlib

import numpy as np

from formkit.readings import BLANK, Reading
from formkit.template.model import Page, Template
from reader.outcomes import ink_shape, pack_ink, unpack_ink
from reader.privacy.call_lists import unlist
from reader.privacy.orders import is_target
from reader.privacy.people import values_of
from reader.privacy.search import is_signature
from reader.sheets import views
from reader.sheets.duplicates import symbols_of
from reader.sheets.pictures import OVERHANG_MM, boxes_of, only_fields, painted_over, window
from reader.sheets.place_scan import lookup_keys
from reader.sheets.refresh import refresh
from reader.sheets.values import row_of
from reader.store import pages, scans
from reader.store.database import Store
from reader.store.decisions import SPOT, history_of_scan, path_of, rewrite_decision
from reader.store.exported import forget_digest
from reader.store.housekeeping import SIGNATURES, drop_ink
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
        pages.drop_picture(store, id + SIGNATURES)
        drop_ink(store, id)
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
    ink = b"" if whole else _without_ink_of(here, scan.ink, template, page)
    scan = scan._replace(code=code, hand=zlib.compress(hand.tobytes(), 1), ink=ink)
    symbols = symbols_of(readings, page.cells)
    scans.rewrite_scan(store, id, scan, symbols)
    scans.add_keys(store, number, lookup_keys(scan, symbols))
    for name in (id, id + SIGNATURES):
        if jpeg := pages.picture(store, name):
            pages.put_picture(store, name, painted_over(jpeg, template, scan.number, here))


def _without_ink_of(paths: list[str], ink: bytes, template: Template, page: Page) -> bytes:
    if not ink:
        return ink
    mask = unpack_ink(ink, ink_shape(page, template.dpi))
    for path in paths:
        mask[window(mask, page, boxes_of(page, path), OVERHANG_MM * template.dpi / 25.4)] = False
    return pack_ink(mask)


def keep_only_signatures(store: Store, id: str, template: Template, number: int) -> None:
    """They are the proof that cash or goods were handed over, and auditors ask for them years later."""
    paths = (path for path in template.pages[number - 1].fields if is_signature(template.spec.slots[path]))
    if jpeg := pages.picture(store, id):
        pages.put_picture(store, id + SIGNATURES, only_fields(jpeg, template, number, paths))
    pages.drop_picture(store, id)
