"""Takes a purged person's number out of the places that mention it outside their own rows."""

from reader.privacy.masking import without
from reader.sheets.duplicates import UNSURE
from reader.sheets.refresh import refresh
from reader.store import scans
from reader.store.blocklist import Blocklist
from reader.store.database import Store
from reader.store.decisions import SPOT, decisions_after, path_of, rewrite_decision
from reader.store.pages import paths_after, rename_file
from reader.store.sheet_pages import find_row


def mask_decisions(store: Store, numbers: Blocklist, after: int) -> None:
    """Such as a note, or the misreading that a person put right: that row is someone else's, and stays."""
    for decision in list(decisions_after(store, after)):
        old = without(numbers, decision.old)
        note = decision.note if decision.topic == SPOT else without(numbers, decision.note)
        clean = decision._replace(
            value=decision.value and without(numbers, decision.value), old=old, note=note
        )
        if clean == decision:
            continue
        rewrite_decision(store, clean)
        if row := find_row(store, scans.sheet_page_of(store, decision.scan)):
            fields = store.template(row.fingerprint).pages[row.page - 1].fields
            hidden = set(fields.get(path_of(decision.field), ()) if old != decision.old else ())
            for scan in scans.likenesses_of(store, row.id):
                symbols = "".join(
                    UNSURE if at in hidden else symbol for at, symbol in enumerate(scan.symbols)
                )
                scans.set_symbols(store, scan.id, symbols)
            refresh(store, row.sheet)


def mask_file_names(store: Store, numbers: Blocklist, after: int) -> None:
    """A chat app names files and folders after the sender's number."""
    for number, path in paths_after(store, after):
        if (clean := without(numbers, path)) != path:
            rename_file(store, number, clean)
