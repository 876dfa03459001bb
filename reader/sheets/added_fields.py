"""An adopted form that gains a field is still the same paper, so its sheets move on to the new version."""

import zlib

import numpy as np
import pypdfium2 as pdfium

from formkit.readings import BLANK, Reading
from formkit.template.model import Page, Template
from reader.outcomes import THUMBNAIL_SIDE, Scan
from reader.sheets.duplicates import symbols_of
from reader.sheets.place_scan import lookup_keys
from reader.sheets.refresh import refresh, refresh_all
from reader.store import forms, pages, scans, sheet_pages
from reader.store.database import Store
from reader.store.reasons import ADDED_LATER, PURGED
from reader.store.schema import RECOGNISED
from reader.store.settings import ADDED_FIELDS

COMPARED_DPI, UNLIKE = 50, 60
"""Two references are one picture if, at this size, no dot away from the cells differs by so many greys."""


def _cells_by_field(page: Page) -> dict[str, list[tuple[str, str | None]]]:
    return {
        path: [(page.cells[at].kind, page.cells[at].option) for at in own]
        for path, own in page.fields.items()
    }


def extends(new: Template, old: Template) -> bool:
    """Whether it is a later adoption of the form, with all of the earlier one's fields."""
    return (
        new.adopted
        and old.adopted
        and new.id == old.id
        and new.fingerprint != old.fingerprint
        and (new.edited, len(new.spec.slots)) > (old.edited, len(old.spec.slots))
        and [page.size for page in new.pages] == [page.size for page in old.pages]
        and all(
            ours.get(path) == cells
            for ours, theirs in zip(map(_cells_by_field, new.pages), old.pages, strict=True)
            for path, cells in _cells_by_field(theirs).items()
        )
    )


def same_print(template: Template, pdf: bytes, other: bytes) -> bool:
    """Otherwise they are two editions, each with sheets of its own."""
    with pdfium.PdfDocument(pdf) as first, pdfium.PdfDocument(other) as second:
        for index, page in enumerate(template.pages):
            a, b = (
                each[index].render(COMPARED_DPI / 72, grayscale=True).to_numpy().astype(int)
                for each in (first, second)
            )
            differs = np.abs(a - b) > UNLIKE
            for x, y, width, height in np.array([c.box for c in page.cells]) * COMPARED_DPI / template.dpi:
                # A filled-in reference is wiped in and around the cells that it is given.
                differs[
                    max(0, int(y - height / 2)) : int(y + 1.5 * height) + 1,
                    max(0, int(x - width / 2)) : int(x + 1.5 * width) + 1,
                ] = False
            if differs.any():
                return False
    return True


def carry_over(store: Store, old: Template, fingerprint: str) -> None:
    """The new fields are flagged until the page's scan is given again, or a person types them."""
    new = store.template(fingerprint)
    new.spec.mark_sensitive(old.spec.sensitive_columns)
    forms.update_form(store, new)
    added, lacking = (
        [path for path in new.spec.slots if path not in old.spec.slots],
        ADDED_FIELDS.of(fingerprint),
    )
    earlier = [[], *ADDED_FIELDS.of(old.fingerprint).get(store)]
    lacking.set(store, [*lacking.get(store), *([*paths, *added] for paths in earlier)])
    for id, _ in scans.scans_of_form(store, old.fingerprint):
        scan = scans.load_scan(store, id)
        before, after = old.pages[scan.number - 1], new.pages[scan.number - 1]
        thumbnails = np.frombuffer(zlib.decompress(scan.hand), np.uint8).reshape(-1, THUMBNAIL_SIDE**2)
        readings = [Reading({BLANK: 1.0}, ADDED_LATER)] * len(after.cells)
        hand = np.zeros((len(readings), THUMBNAIL_SIDE**2), np.uint8)
        for path, positions in before.fields.items():
            for source, target in zip(positions, after.fields[path], strict=True):
                readings[target], hand[target] = scan.readings[source], thumbnails[source]
        _replace(
            store,
            id,
            scan._replace(fingerprint=fingerprint, readings=readings, hand=zlib.compress(hand.tobytes(), 1)),
        )
        if all(reading.doubt != PURGED for reading in readings):  # reading it again would undo the purge
            pages.set_state(store, id, pages.State(RECOGNISED, ADDED_LATER, new.id))
    sheet_pages.change_version(store, old.fingerprint, fingerprint)
    refresh_all(store, fingerprint)


def read_afresh(store: Store, id: str, scan: Scan) -> None:
    """Its sheet and its decisions stay."""
    kept = scans.load_scan(store, id)
    if (kept.fingerprint, kept.number) == (scan.fingerprint, scan.number):
        both = zip(kept.readings, scan.readings, strict=True)
        if any(old.doubt == PURGED for old in kept.readings):
            scan = kept._replace(readings=[new if old.doubt == ADDED_LATER else old for old, new in both])
        _replace(store, id, scan)
        refresh(store, sheet_pages.page_row(store, scans.sheet_page_of(store, id) or id).sheet)


def _replace(store: Store, id: str, scan: Scan) -> None:
    def keys_of(each: Scan) -> tuple[list[int], str]:
        symbols = symbols_of(each.readings, store.template(each.fingerprint).pages[each.number - 1].cells)
        return lookup_keys(each, symbols), symbols

    number, (keys, symbols) = scans.number_of(store, id) or 0, keys_of(scan)
    scans.drop_keys(store, number, keys_of(scans.load_scan(store, id))[0])
    scans.rewrite_scan(store, id, scan, symbols)
    scans.add_keys(store, number, keys)
