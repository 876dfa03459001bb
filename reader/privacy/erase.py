"""Erases fields of one sheet from every table that holds a trace of them."""

import zlib
from sqlite3 import Row

import numpy as np

from formkit.template.model import Template
from formkit.template.page_code import parse_page_code
from reader.outcomes import Capture
from reader.privacy.call_lists import unlist
from reader.privacy.orders import is_target
from reader.privacy.people import values_of
from reader.sheets import views
from reader.sheets.combine_scans import pack_readings, unpack_readings
from reader.sheets.duplicates import symbols_of
from reader.sheets.pictures import painted_over
from reader.sheets.place_scan import clues_of, keep_clues
from reader.sheets.refresh import refresh
from reader.sheets.values import row_of
from reader.store.database import Store
from reader.store.decisions import SPOT, path_of
from reader.store.purges import ERASED, EVERYTHING


def erase(store: Store, sheet: str, template: Template, captures: list[Row], targets: set[str]) -> bool:
    """Returns whether there was anything left to erase."""
    slots = [slot for slot in template.spec.slots.values() if is_target(slot, targets)]
    paths, before = {slot.path for slot in slots}, store.db.total_changes
    numbers = {slot.path for slot in slots if views.holds_long_numbers(slot.question)}
    voidable = ({""} if EVERYTHING in targets else set()) | {row_of(slot) for slot in slots if slot.table}
    if numbers:
        unlist(store, (value for path, value in values_of(store, sheet).items() if path in numbers))
    for capture in captures:
        _erase_ink(store, template, capture, paths, whole=EVERYTHING in targets)
        for decision in store.rows("SELECT * FROM decisions WHERE capture = ?", capture["id"]):
            if (path := path_of(decision["field"])) in numbers:
                unlist(store, (decision["value"] or "", decision["old"]))
            if path in paths:
                _erase_decision(store, decision)
            elif path in voidable and decision["note"]:
                store.run("UPDATE decisions SET note = '' WHERE id = ?", decision["id"])
    if store.db.total_changes == before:
        return False
    for capture in captures:
        # A leaf that was folded into another keeps its last values, unseen.
        store.run("UPDATE leaves SET entries = '{}' WHERE id = ? AND sheet IS NULL", capture["id"])
        store.run("UPDATE submissions SET digest = '' WHERE capture = ?", capture["id"])
    refresh(store, sheet)
    return True


def _erase_decision(store: Store, decision: Row) -> None:
    """Its id stays, so that a merge does not take the decision in again."""
    note = decision["note"] if decision["topic"] == SPOT else ""
    if (decision["value"], decision["old"], decision["ink"], decision["note"]) != (None, "", "", note):
        query = "UPDATE decisions SET value = NULL, old = '', ink = '', note = ? WHERE id = ?"
        store.run(query, note, decision["id"])


def _erase_ink(store: Store, template: Template, row: Row, paths: set[str], *, whole: bool) -> None:
    number, code, readings = (
        row["leaf_page"],
        parse_page_code(row["code"] or ""),
        unpack_readings(row["readings"]),
    )
    page = template.pages[number - 1]
    if whole:  # the margins too may be written on
        store.run("DELETE FROM pictures WHERE id = ?", row["id"])
    here = [path for path in paths & page.fields.keys() if readings[page.fields[path][0]] != ERASED]
    if not here:
        return
    capture = Capture(template.fingerprint, number, code, readings, b"", b"")
    clues = [(clue, row["number"]) for clue in clues_of(capture, symbols_of(readings, page.cells))]
    store.db.executemany("DELETE FROM clues WHERE clue = ? AND capture = ?", clues)

    positions = [position for path in here for position in page.fields[path]]
    for position in positions:
        readings[position] = ERASED
    hand = np.frombuffer(zlib.decompress(row["hand"]), np.uint8).reshape(len(readings), -1).copy()
    hand[positions] = 0
    if code:
        carried = zip(template.spec.given_at_printing, code.values, strict=False)
        code = code._replace(values=tuple("" if field.name in paths else value for field, value in carried))
    symbols = symbols_of(readings, page.cells)
    store.run(
        "UPDATE captures SET readings = ?, symbols = ?, hand = ?, code = ? WHERE id = ?",
        *(pack_readings(readings), symbols, zlib.compress(hand.tobytes(), 1), code and str(code), row["id"]),
    )
    keep_clues(store, row["number"], clues_of(capture, symbols))
    if jpeg := store.one("SELECT jpeg FROM pictures WHERE id = ?", row["id"]):
        store.insert("pictures", id=row["id"], jpeg=painted_over(jpeg, template, number, here))
