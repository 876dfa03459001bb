"""Erases fields of one sheet from every table that holds a trace of them."""

import os
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

import numpy as np

from formkit.readings import BLANK, Reading
from formkit.template.model import Template
from reader.outcomes import ink_shape, pack_ink, unpack_ink
from reader.privacy.call_lists import unlist
from reader.privacy.orders import is_target
from reader.privacy.people import values_of
from reader.privacy.search import is_signature
from reader.sheets import views
from reader.sheets.duplicates import UNSURE
from reader.sheets.entries import IMAGE, REVIEW, Entry, pack_entries, unpack_entries
from reader.sheets.pictures import OVERHANG_MM, boxes_of, only_fields, painted_over, window
from reader.sheets.place_scan import lookup_keys
from reader.sheets.refresh import refresh
from reader.sheets.values import row_of
from reader.store import housekeeping, pages, scans
from reader.store import reasons as why
from reader.store.database import Store
from reader.store.decisions import SPOT, history_of_scan, path_of, rewrite_decision
from reader.store.exported import first_listed_after, forget_digest
from reader.store.housekeeping import SIGNATURES
from reader.store.purges import EVERYTHING
from reader.store.sheet_pages import PageRow, find_row, update_row

ERASED = Reading({BLANK: 1.0}, str(why.PURGED))  # a plain string is several times quicker to pack
"""A field with such a cell has no entry."""


class Painter:
    """Paints over pictures on the other cores, since that takes longer than all the rest of a purge."""

    def __init__(self, store: Store) -> None:
        self._store, self._threads = store, ThreadPoolExecutor(os.cpu_count())
        self._begun: dict[str, Future[bytes]] = {}

    def paint(self, name: str, change: Callable[[bytes], bytes], *, into: str | None = None) -> None:
        if jpeg := pages.picture(self._store, name):
            self._begun[into or name] = self._threads.submit(change, jpeg)

    def finish(self) -> None:
        """Call it before the transaction ends."""
        while self._begun:
            name, painting = self._begun.popitem()
            pages.put_picture(self._store, name, painting.result())

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


class Eraser:
    """Erases the same targets from any number of sheets of one layout."""

    def __init__(self, store: Store, template: Template, targets: frozenset[str], painter: Painter) -> None:
        self._painter = painter
        self._store, self._template, self._whole = store, template, EVERYTHING in targets
        slots = [slot for slot in template.spec.slots.values() if is_target(slot, targets)]
        self._paths = {slot.path for slot in slots}
        self._numbers = {slot.path for slot in slots if views.holds_long_numbers(slot.question)}
        self._voidable = ({""} if self._whole else set()) | {row_of(slot) for slot in slots if slot.table}
        self._whole_columns = all(slot.column in targets and not slot.question.unique for slot in slots)

    def erase(self, rows: list[PageRow], numbered: Mapping[str, int]) -> bool:
        """`numbered` has the number of each of the sheet's scans. Returns whether anything was left."""
        store, sheet, before = self._store, rows[0].sheet, self._store.changes
        if self._numbers and first_listed_after(store, "", ""):
            unlist(store, (value for path, value in values_of(store, sheet).items() if path in self._numbers))
        for id, number in numbered.items():
            self._erase_scan(id, number)
            self._erase_decisions(id)
        if store.changes == before:
            return False
        for id in numbered:
            forget_digest(store, id)
        for id in numbered.keys() - {row.id for row in rows}:
            if (row := find_row(store, id)) and not row.sheet:  # folded into another, it keeps its values
                update_row(store, id, entries="{}")
        if not (self._whole_columns and len(numbered) == len(rows) and self._drop_entries(rows)):
            refresh(store, sheet)
        return True

    def _erase_decisions(self, scan: str) -> None:
        for decision in history_of_scan(self._store, scan):
            if (path := path_of(decision.field)) in self._numbers:
                unlist(self._store, (decision.value or "", decision.old))
            erased = decision._replace(note="") if path in self._voidable else decision
            if path in self._paths:  # its id stays, so that a merge does not take the decision in again
                note = decision.note if decision.topic == SPOT else ""
                erased = decision._replace(value=None, old="", ink="", note=note)
            if erased != decision:
                rewrite_decision(self._store, erased)

    def _erase_scan(self, id: str, number: int) -> None:
        store, template = self._store, self._template
        scan = scans.load_scan(store, id)
        page, readings, code = template.pages[scan.number - 1], scan.readings, scan.code
        if self._whole:  # the margins too may be written on
            housekeeping.drop_all_pictures(store, id)
        here = [path for path in self._paths & page.fields.keys() if readings[page.fields[path][0]] != ERASED]
        if not here:
            return
        symbols = list(housekeeping.symbols_of_scan(store, id))
        old_keys = set(lookup_keys(scan, "".join(symbols)))
        positions = [position for path in here for position in page.fields[path]]
        for position in positions:
            readings[position], symbols[position] = ERASED, UNSURE
        hand = np.frombuffer(zlib.decompress(scan.hand), np.uint8).reshape(len(readings), -1).copy()
        hand[positions] = 0
        if code:
            carried = zip(template.spec.given_at_printing, code.values, strict=False)
            code = code._replace(values=tuple("" if f.name in self._paths else value for f, value in carried))
        ink = b"" if self._whole else self._without_ink(scan.ink, scan.number, here)
        scan = scan._replace(code=code, hand=zlib.compress(hand.tobytes(), 1), ink=ink)
        scans.rewrite_scan(store, id, scan, "".join(symbols))
        keys = set(lookup_keys(scan, "".join(symbols)))
        scans.drop_keys(store, number, old_keys - keys)
        scans.add_keys(store, number, keys - old_keys)
        for name in (id, id + SIGNATURES):
            self._painter.paint(name, lambda jpeg: painted_over(jpeg, template, scan.number, here))

    def _without_ink(self, ink: bytes, number: int, paths: list[str]) -> bytes:
        if not ink:
            return ink
        page, dpi = self._template.pages[number - 1], self._template.dpi
        mask = unpack_ink(ink, ink_shape(page, dpi))
        for path in paths:
            mask[window(mask, page, boxes_of(page, path), OVERHANG_MM * dpi / 25.4)] = False
        return pack_ink(mask)

    @cached_property
    def _rows(self) -> dict[str, str]:
        return {path: row_of(slot) for path, slot in self._template.spec.slots.items()}

    def _drop_entries(self, rows: list[PageRow]) -> bool:
        """The short cut past working the sheet out afresh, which takes as long as all the rest.

        It gives up where a flag may rest on an erased value, as that of a rule does.
        """
        before = [unpack_entries(row.entries) for row in rows]
        rest = [{path: e for path, e in entries.items() if path not in self._paths} for entries in before]
        if any(row.note for row in rows) or any(
            entry.status == REVIEW and entry.why != why.UNSURE for each in rest for entry in each.values()
        ):
            return False
        for row, old, entries in zip(rows, before, rest, strict=True):
            in_use = {""}
            for path, entry in entries.items():
                if self._rows[path] not in in_use and self._is_filled(path, entry):
                    in_use.add(self._rows[path])
            kept = {path: entry for path, entry in entries.items() if self._rows[path] in in_use}
            update_row(self._store, row.id, entries=pack_entries(kept))
            housekeeping.drop_work(self._store, row.id, old.keys() - kept.keys())
        return True

    def _is_filled(self, path: str, entry: Entry) -> bool:
        question = self._template.spec.slots[path].question
        return entry.status in (REVIEW, IMAGE) or bool(entry.why) or any(question.encode(entry.value))


def keep_only_signatures(store: Store, painter: Painter, id: str, template: Template, number: int) -> None:
    """They are the proof that cash or goods were handed over, and auditors ask for them years later."""
    paths = [path for path in template.pages[number - 1].fields if is_signature(template.spec.slots[path])]
    painter.paint(id, lambda jpeg: only_fields(jpeg, template, number, paths), into=id + SIGNATURES)
    pages.drop_picture(store, id)
