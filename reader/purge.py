"""Carries out a planned purge, and brings every file of the folder into line with it."""

from formkit.errors import InputError
from reader.privacy.forms_folder import purge_forms
from reader.privacy.options import Plan
from reader.privacy.people import ROWS_LISTS
from reader.publish import HeldOpenError, own_files, publish
from reader.store.blocklist import DO_NOT_CALL, DO_NOT_KEEP, Blocklist
from reader.store.database import Store
from reader.store.purges import record
from reader.store.settings import UNCOMPACTED, total_purged_from_lists

LISTED = 5


def purge(store: Store, plan: Plan) -> list[str]:
    """Returns what is left for the user to do."""
    listed = _purge_store(store, plan)
    for other in plan.beside:
        with Store(other.folder) as beside:
            listed += _purge_store(beside, other)
    notes = [
        "The scans, the paper, earlier exports and backups are not in this folder's care. See to them too.",
        *purge_forms(plan),
    ]
    if listed:
        notes.append(f"Take those that were on a call list out of the calling system: {listed:,} in all.")
    if (photos := store.folder.resolve().with_name(f"{store.folder.resolve().name}-photos")).is_dir():
        notes.append(f"The photos that field workers sent are scans too. They are in {photos}.")
    return notes + _strangers(store)


def _purge_store(store: Store, plan: Plan) -> int:
    """Returns how many numbers it took off the record of the last call lists."""
    listed_before = total_purged_from_lists(store)
    store.sync(every_change=True)
    with store.writing():
        record(store, plan.orders)
        UNCOMPACTED.set(store, True)  # also when no row matches, since an earlier value may
        for name, numbers in ((DO_NOT_KEEP, plan.not_to_keep), (DO_NOT_CALL, plan.not_to_call)):
            blocklist = Blocklist(store, name)
            blocklist.set((number for number in plan.readmitted if number in blocklist), active=False)
            blocklist.set(numbers)
        for choice, name in ROWS_LISTS.items():
            blocklist = Blocklist(store, name)
            blocklist.set([n for n in plan.not_to_keep | plan.readmitted if n in blocklist], active=False)
            blocklist.set(plan.not_to_keep if choice == plan.table_rows else ())
    store.sync(every_change=False)
    try:
        publish(store)
    except HeldOpenError as error:
        raise InputError(
            f"The purge is not finished: {', '.join(error.names)} in {store.folder} still shows the data. "
            "Close it in Excel, or whichever program has it open, then run the same command again."
        ) from error
    return total_purged_from_lists(store) - listed_before


def _strangers(store: Store) -> list[str]:
    own = own_files(store)
    others = sorted(p.name for p in store.folder.iterdir() if p.name not in own and p.suffix != ".lock")
    more = f" and {len(others) - LISTED:,} more" if len(others) > LISTED else ""
    return [
        f"Left as they are, since formkit does not keep them: {', '.join(others[:LISTED])}{more}."
    ] * bool(others)
