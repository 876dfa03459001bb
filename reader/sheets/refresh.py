"""Works out a sheet's values afresh from its scans and decisions, and keeps them for the tables."""

from collections import Counter
from collections.abc import Iterable

from formkit.fields import Question
from formkit.readings import BLANK, UNTYPED, Reading
from formkit.reasons import joined
from formkit.rules import rulebook
from formkit.template.model import Page, Template
from reader.ink.reasons import DOUBTFUL_SHAPE
from reader.sheets.combine_scans import Combined, combine
from reader.sheets.compare_ink import cells_with_new_ink
from reader.sheets.entries import EMPTY, IMAGE, REVIEW, VERIFIED, Entry, pack_entries, unpack_entries
from reader.sheets.tasks import keep_tasks
from reader.sheets.values import entries_of, policy_of
from reader.store import forms, scans, sheet_pages
from reader.store import reasons as why
from reader.store.database import Store
from reader.store.decisions import (
    ALONE,
    CELL,
    PAIR,
    SHAPE,
    TYPED,
    UNREADABLE,
    VALUE,
    VOID,
    Standing,
    shapes_everywhere,
    standing_for_page,
    standing_for_sheet_page,
)
from reader.store.sheet_pages import PageRow
from reader.store.tasks import DUPLICATE, LOOSE, set_doubts

NAMED_DUPLICATES = 3
Fresh = dict[str, list[Reading]]
"""The readings, by scan, that need not be fetched from the store."""


def combined(store: Store, sheet_page: str, fresh: Fresh | None = None) -> tuple[list[str], Combined]:
    """A sheet page's scans in order, and what they say together."""
    readings = scans.readings_of(store, sheet_page, fresh or {})
    changes = []
    if len(readings) > 1:
        row = sheet_pages.page_row(store, sheet_page)
        template, inks = store.template(row.fingerprint), scans.inks_of(store, sheet_page)
        changes = [cells_with_new_ink(template, row.page, inks[:n], inks[n]) for n in range(1, len(inks))]
    return [id for id, _ in readings], combine(readings, changes)


def unsettled_duplicates(store: Store, id: str) -> list[PageRow]:
    """The sheet pages that this one may be a second picture of, or the reverse, where no one has said."""
    return [
        other
        for other in sheet_pages.possible_duplicates(store, id)
        if other.sheet
        and (PAIR, other.id) not in standing_for_page(store, id)
        and (PAIR, id) not in standing_for_page(store, other.id)
    ]


def refresh(store: Store, sheet: str, fresh: Fresh | None = None, *, spread: bool = True) -> None:
    if not (rows := sheet_pages.rows_of_sheet(store, sheet)):
        _claim(store, sheet, set(), spread=spread)
        return
    template = store.template(rows[0].fingerprint)
    standings = [standing_for_sheet_page(store, row.id) for row in rows]
    voided = any((VOID, "") in standing for standing in standings)
    policy = policy_of(store)
    unfilled = not any(topic in (VALUE, CELL, TYPED) for standing in standings for topic, _ in standing)
    by_page: list[dict[str, Entry]] = []
    inks: dict[str, Combined] = {}
    for row, standing in zip(rows, standings, strict=True):
        ids, cells = combined(store, row.id, fresh)
        if len(ids) > 1 or row.shown != ids[0]:
            adding = {0, *cells.inks}
            for position, id in enumerate(ids):
                scans.set_adds(store, id, adds=position in adding)
            sheet_pages.update_row(store, row.id, shown=ids[max(adding)])
        inks[row.id], printed = cells, printed_on(store, row)
        shapes = _shapes(store, template, cells, standings)
        entries = {} if voided else entries_of(template, row.page, cells, printed, standing, policy, shapes)
        by_page.append(entries)
        unfilled = unfilled and _is_unfilled(template.pages[row.page - 1], cells, printed, entries)
    if unfilled:
        by_page = [{} for _ in rows]
    idle = why.VOIDED if voided else why.UNFILLED if unfilled else ""

    whole = {path: entry for entries in by_page for path, entry in entries.items()}
    if any(slot.question.unique for slot in template.spec.slots.values()):
        _claim(store, sheet, set(_claims(template, whole).values()), spread=spread)
    present = (path for row in rows for path in answerable(template, row.page, inks[row.id]))
    broken = {} if idle else broken_rules(store, sheet, template, whole, present)
    missing = "" if idle else _missing(store, template, rows)
    loose = bool(missing) and not any((ALONE, "") in standing for standing in standings)
    for row, entries, standing in zip(rows, by_page, standings, strict=True):
        for path in broken.keys() & entries.keys():
            if entries[path].status != VERIFIED:
                entries[path] = entries[path].flagged(broken[path])
        others = [] if idle else unsettled_duplicates(store, row.id)[:NAMED_DUPLICATES]
        duplicates = [why.MAY_BE_DUPLICATE(sheet=other.sheet) for other in others]
        if duplicates:
            entries |= {p: e.flagged(duplicates[0]) for p, e in entries.items() if e.status != EMPTY}
        note = idle or joined([*duplicates, missing])
        sheet_pages.update_row(store, row.id, entries=pack_entries(entries), note=note)
        set_doubts(store, row.id, {path: e.confidence for path, e in entries.items() if e.status == REVIEW})
        own_task = DUPLICATE if duplicates else LOOSE if loose and row.id == sheet else ""
        keep_tasks(store, row, entries, inks[row.id], standing, own_task)


def _shapes(store: Store, template: Template, cells: Combined, standings: list[Standing]) -> dict[str, str]:
    """What was settled for this sheet goes before what was settled for all."""
    if not any(DOUBTFUL_SHAPE.within(reading.doubt) for reading in cells.readings if reading.doubt):
        return {}
    own = {shape: found[-1] for each in standings for (topic, shape), found in each.items() if topic == SHAPE}
    return {shape: said.value or "" for shape, said in (shapes_everywhere(store, template.id) | own).items()}


def _is_unfilled(
    page: Page, cells: Combined, printed: dict[str, str | None], entries: dict[str, Entry]
) -> bool:
    """Whether no pen has surely been in any of its fields."""
    return all(
        reading.best == BLANK or cell.box == page.code or printed.get(cell.field)
        for cell, reading in zip(page.cells, cells.readings, strict=True)
    ) and not (
        any(reading.doubt == why.PURGED for reading in cells.readings)
        or any(entry.why not in ("", why.ALWAYS, why.AWAITS_DOUBLE_ENTRY) for entry in entries.values())
    )


def printed_on(store: Store, row: PageRow) -> dict[str, str | None]:
    """Each field that some copies have pre-printed: its value on this one, or None if that is unknown."""
    runs = store.print_runs(row.fingerprint)
    if not runs.preprinted or not (batch := runs.batch_of(row.run, row.copy)):
        return dict.fromkeys(runs.preprinted)
    given = forms.prefilled(store, row.fingerprint, row.run or "", batch)
    return {path: given[path] or None if path in given else "" for path in runs.preprinted}


def voided_entries(store: Store, id: str) -> dict[str, Entry]:
    """The values that a sheet page would have as well, if no one had voided its sheet or its rows."""
    row = sheet_pages.page_row(store, id)
    standing = {key: found for key, found in standing_for_sheet_page(store, id).items() if key[0] != VOID}
    template, cells = store.template(row.fingerprint), combined(store, id)[1]
    every = entries_of(
        template,
        row.page,
        cells,
        printed_on(store, row),
        standing,
        policy_of(store),
        _shapes(store, template, cells, [standing]),
    )
    kept = unpack_entries(row.entries)
    return {path: entry for path, entry in every.items() if path not in kept}


def answerable(template: Template, page: int, cells: Combined) -> list[str]:
    """The paths of a page's fields, but for those that were purged."""
    fields = template.pages[page - 1].fields
    return [path for path, positions in fields.items() if cells.readings[positions[0]].doubt != why.PURGED]


def broken_rules(
    store: Store, sheet: str, template: Template, entries: dict[str, Entry], present: Iterable[str]
) -> dict[str, str]:
    """By path, the rules across fields and across the stack that a sheet's values break.

    Paths that are `present` and have no entry are blank. What is absent or unreadable breaks no rule.
    """
    slots, values = template.spec.slots, dict.fromkeys(present, "")
    for path, entry in entries.items():
        values[path] = entry.value or (UNTYPED if _holds_writing(entry, slots[path].question) else "")
        if entry.why == UNREADABLE:
            del values[path]
    claims = _claims(template, entries)
    here = Counter(claims.values())
    repeated = [
        path
        for path, claim in claims.items()
        if here[claim] > 1 or sheet_pages.other_claimants(store, claim, sheet)
    ]
    return rulebook.broken_rules(template.spec, values) | dict.fromkeys(repeated, why.REPEATED)


def _holds_writing(entry: Entry, question: Question) -> bool:
    return question.value_type == "picture" and (entry.status == IMAGE or bool(entry.why))


def _missing(store: Store, template: Template, rows: list[PageRow]) -> str:
    present, first = {row.page for row in rows}, rows[0]
    absent = [str(n) for n, page in enumerate(template.pages, 1) if n not in present and page.cells]
    if not absent:
        return ""
    pages = why.ONE_PAGE(page=absent[0]) if len(absent) == 1 else why.SEVERAL_PAGES(pages=", ".join(absent))
    if first.copy is None:
        return why.MISSING_UNNUMBERED(cause=pages)
    if is_lone_copy(store, first):
        return why.MISSING_LONE(cause=pages)
    shared = is_shared(sheet_pages.rows_of_copy(store, first))
    return (why.MISSING_SHARED if shared else why.MISSING_FROM_COPY)(cause=pages, copy=first.copy)


def is_lone_copy(store: Store, row: PageRow) -> bool:
    """A PDF of one copy is printed or photocopied many times, so its number says nothing."""
    runs = store.template(row.fingerprint).runs
    counts = (sum(batch.copies for batch in run.batches) for run in runs if run.id == row.run)
    return next(counts, row.copy) == 1


def is_shared(rows: list[PageRow]) -> bool:
    return len({row.page for row in rows}) < len(rows)


def _claims(template: Template, entries: dict[str, Entry]) -> dict[str, str]:
    """By path, the values that should be unique in the stack."""
    slots = ((template.spec.slots[path], entry.value) for path, entry in entries.items() if entry.value)
    return {s.path: f"{template.id} {s.table} {s.question.name} {v}" for s, v in slots if s.question.unique}


def _claim(store: Store, sheet: str, claims: set[str], *, spread: bool) -> None:
    changed = sheet_pages.set_claims(store, sheet, claims)
    for claim in sorted(changed) if spread else ():
        # With more than one, they have flagged each other already.
        if len(others := sheet_pages.other_claimants(store, claim, sheet)) == 1:
            refresh(store, others[0], spread=False)


def refresh_all(store: Store, fingerprint: str | None = None, run: str | None = None) -> None:
    """The sheets of the store, of one version of a form, or of one of its print runs."""
    for sheet in sheet_pages.sheet_ids(store, fingerprint, run):
        refresh(store, sheet)
