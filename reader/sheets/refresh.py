"""Works out a sheet's values afresh from its captures and decisions, and keeps them for the tables."""

from collections import Counter
from collections.abc import Iterable, Iterator
from sqlite3 import Row

from formkit.fields import Question
from formkit.readings import UNTYPED, Reading
from formkit.rules import rulebook
from formkit.template.model import Template
from reader.sheets import entries as status
from reader.sheets.combine_scans import Reconciled, reconcile, unpack_readings
from reader.sheets.entries import Entry, pack_entries, unpack_entries
from reader.sheets.tasks import LOOSE, TWIN, keep_tasks
from reader.sheets.values import entries_of, policy_of
from reader.store.database import Store
from reader.store.decisions import ALONE, PAIR, UNREADABLE, VOID, standing_for_leaf, standing_for_page
from reader.store.purges import PURGED

VOIDED = "a person voided this sheet"
REPEATED = "the same value stands elsewhere in the stack, where it should be unique"
Fresh = dict[str, list[Reading]]
"""The readings, by capture, that need not be fetched from the store."""


def reconciled(store: Store, leaf: str, fresh: Fresh | None = None) -> tuple[list[str], Reconciled]:
    """A leaf's captures in order, and what they say together."""
    rows = store.rows("SELECT id, readings FROM captures WHERE leaf = ? ORDER BY number", leaf)
    captures = [(id, (fresh or {}).get(id) or unpack_readings(readings)) for id, readings in rows]
    return [id for id, _ in captures], reconcile(captures)


def open_suspicions(store: Store, leaf: str) -> list[Row]:
    """The leaves that this one may be a second picture of, or the reverse, where no one has said."""
    query = (
        "SELECT leaves.* FROM suspects JOIN leaves ON leaves.id = other "
        "WHERE suspects.leaf = ? AND sheet IS NOT NULL ORDER BY number"
    )
    return [
        other
        for other in store.rows(query, leaf)
        if (PAIR, other["id"]) not in standing_for_page(store, leaf)
        and (PAIR, leaf) not in standing_for_page(store, other["id"])
    ]


def refresh(store: Store, sheet: str, fresh: Fresh | None = None, *, spread: bool = True) -> None:
    leaves = store.rows("SELECT * FROM leaves WHERE sheet = ? ORDER BY page", sheet)
    if not leaves:
        _claim(store, sheet, set(), spread=spread)
        return
    template = store.template(leaves[0]["fingerprint"])
    standings = [standing_for_leaf(store, leaf["id"]) for leaf in leaves]
    voided = any((VOID, "") in standing for standing in standings)
    policy = policy_of(store)
    by_leaf: list[dict[str, Entry]] = []
    inks: dict[str, Reconciled] = {}
    for leaf, standing in zip(leaves, standings, strict=True):
        captures, cells = reconciled(store, leaf["id"], fresh)
        if len(captures) > 1 or leaf["shown"] != captures[0]:
            adding = {0, *cells.inks}
            for position, capture in enumerate(captures):
                store.run("UPDATE captures SET adds = ? WHERE id = ?", position in adding, capture)
            store.run("UPDATE leaves SET shown = ? WHERE id = ?", captures[max(adding)], leaf["id"])
        inks[leaf["id"]], printed = cells, printed_on(store, leaf)
        by_leaf.append({} if voided else entries_of(template, leaf["page"], cells, printed, standing, policy))

    whole = {path: entry for entries in by_leaf for path, entry in entries.items()}
    if any(slot.question.unique for slot in template.spec.slots.values()):
        _claim(store, sheet, set(_claims(template, whole).values()), spread=spread)
    present = (path for leaf in leaves for path in answerable(template, leaf["page"], inks[leaf["id"]]))
    broken = {} if voided else broken_rules(store, sheet, template, whole, present)
    missing = [] if voided else list(_missing(store, template, leaves))
    loose = bool(missing) and not any((ALONE, "") in standing for standing in standings)
    for leaf, entries, standing in zip(leaves, by_leaf, standings, strict=True):
        for path in broken.keys() & entries.keys():
            if entries[path].status != status.VERIFIED:
                entries[path] = entries[path].flagged(broken[path])
        suspects = [] if voided else open_suspicions(store, leaf["id"])
        twins = [f"it may be a second picture of sheet {other['sheet']}" for other in suspects]
        if twins:
            entries |= {p: e.flagged(twins[0]) for p, e in entries.items() if e.status != status.EMPTY}
        _keep(store, leaf["id"], entries, VOIDED if voided else "; ".join([*twins[:3], *missing]))
        own_task = TWIN if twins else LOOSE if loose and leaf["id"] == sheet else ""
        keep_tasks(store, leaf, entries, inks[leaf["id"]], standing, own_task)


def printed_on(store: Store, leaf: Row) -> dict[str, str | None]:
    """Each field that some copies have pre-printed: its value on this one, or None if that is unknown."""
    runs = store.print_runs(leaf["fingerprint"])
    given = runs.values_on(leaf["run"], leaf["copy"])
    return {path: None if given is None else given.get(path, "") for path in runs.preprinted}


def voided_entries(store: Store, leaf: str) -> dict[str, Entry]:
    """The values that a leaf would have as well, if no one had voided its sheet or its rows."""
    row = store.row("SELECT * FROM leaves WHERE id = ?", leaf)
    standing = {key: found for key, found in standing_for_leaf(store, leaf).items() if key[0] != VOID}
    template, cells = store.template(row["fingerprint"]), reconciled(store, leaf)[1]
    every = entries_of(template, row["page"], cells, printed_on(store, row), standing, policy_of(store))
    kept = unpack_entries(row["entries"])
    return {path: entry for path, entry in every.items() if path not in kept}


def answerable(template: Template, page: int, cells: Reconciled) -> list[str]:
    """The paths of a leaf's fields, but for those that were purged."""
    fields = template.pages[page - 1].fields
    return [path for path, positions in fields.items() if cells.readings[positions[0]].doubt != PURGED]


def broken_rules(
    store: Store, sheet: str, template: Template, entries: dict[str, Entry], present: Iterable[str]
) -> dict[str, str]:
    """By path, the rules across fields and across the stack that a sheet's values break.

    Paths that are `present` and have no entry are blank. What is absent or unreadable breaks no rule.
    """
    slots, values = template.spec.slots, dict.fromkeys(present, "")
    for path, entry in entries.items():
        values[path] = entry.value or (UNTYPED if _holds_writing(entry, slots[path].question) else "")
        if entry.reason == UNREADABLE:
            del values[path]
    claims = _claims(template, entries)
    here = Counter(claims.values())
    elsewhere = "SELECT sheet FROM claims WHERE claim = ? AND sheet != ?"
    repeated = [
        path for path, claim in claims.items() if here[claim] > 1 or store.one(elsewhere, claim, sheet)
    ]
    return rulebook.broken_rules(template.spec, values) | dict.fromkeys(repeated, REPEATED)


def _holds_writing(entry: Entry, question: Question) -> bool:
    return question.value_type == "picture" and (entry.status == status.IMAGE or bool(entry.reason))


def _keep(store: Store, leaf: str, entries: dict[str, Entry], note: str) -> None:
    store.run("UPDATE leaves SET entries = ?, note = ? WHERE id = ?", pack_entries(entries), note, leaf)
    store.run("DELETE FROM doubts WHERE leaf = ?", leaf)
    doubts = [(leaf, path, e.confidence) for path, e in entries.items() if e.status == status.REVIEW]
    store.db.executemany("INSERT INTO doubts VALUES (?, ?, ?)", doubts)


def _missing(store: Store, template: Template, leaves: list[Row]) -> Iterator[str]:
    present = {leaf["page"] for leaf in leaves}
    absent = [str(n) for n, page in enumerate(template.pages, 1) if n not in present and page.cells]
    if not absent:
        return
    pages = f"page {absent[0]} is" if len(absent) == 1 else f"pages {', '.join(absent)} are"
    first = leaves[0]
    if first["copy"] is None:
        yield f"{pages} missing: this page has no copy number, so a person must join it to the others"
    elif is_shared(leaves_of_copy(store, first)):
        yield f"{pages} missing: several sheets have copy number {first['copy']}, so a person must join them"
    else:
        yield f"{pages} missing from copy {first['copy']}"


def leaves_of_copy(store: Store, leaf: Row) -> list[Row]:
    """The first leaves with this one's copy number: enough of them to show whether it is shared."""
    return store.rows(
        "SELECT id, sheet, page FROM leaves WHERE fingerprint = ? AND run = ? AND copy = ? "
        "AND sheet IS NOT NULL ORDER BY number LIMIT ?",
        *(leaf[column] for column in ("fingerprint", "run", "copy")),
        len(store.template(leaf["fingerprint"]).pages) + 1,
    )


def is_shared(leaves: list[Row]) -> bool:
    return len({leaf["page"] for leaf in leaves}) < len(leaves)


def _claims(template: Template, entries: dict[str, Entry]) -> dict[str, str]:
    """By path, the values that should be unique in the stack."""
    slots = ((template.spec.slots[path], entry.value) for path, entry in entries.items() if entry.value)
    return {s.path: f"{template.id} {s.table} {s.question.name} {v}" for s, v in slots if s.question.unique}


def _claim(store: Store, sheet: str, claims: set[str], *, spread: bool) -> None:
    before = {row[0] for row in store.rows("SELECT claim FROM claims WHERE sheet = ?", sheet)}
    store.db.executemany(
        "DELETE FROM claims WHERE claim = ? AND sheet = ?", [(c, sheet) for c in before - claims]
    )
    store.db.executemany("INSERT INTO claims VALUES (?, ?)", [(c, sheet) for c in claims - before])
    for claim in sorted(claims ^ before) if spread else ():
        others = store.rows("SELECT sheet FROM claims WHERE claim = ? AND sheet != ? LIMIT 2", claim, sheet)
        if len(others) == 1:  # with more, they have flagged each other already
            refresh(store, others[0][0], spread=False)


def refresh_all(store: Store, fingerprint: str | None = None, run: str | None = None) -> None:
    """The sheets of the store, of one layout, or of one of its print runs."""
    given = {name: value for name, value in (("fingerprint", fingerprint), ("run", run)) if value}
    conditions = "".join(f" AND {name} = ?" for name in given)
    query = (
        f"SELECT sheet FROM leaves WHERE sheet IS NOT NULL{conditions} GROUP BY sheet ORDER BY min(number)"
    )
    for (sheet,) in store.rows(query, *given.values()):
        refresh(store, sheet)
