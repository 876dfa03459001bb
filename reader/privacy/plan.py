"""Works out what a purge would remove, so that the user can see it before anything is gone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from formkit.errors import InputError, suggest
from formkit.template.model import Template
from reader.outcomes import STORE_NAME
from reader.privacy import search
from reader.privacy.forms_folder import plan_forms
from reader.privacy.masking import SHORTEST_NUMBER
from reader.privacy.options import Plan as Plan
from reader.privacy.options import PurgeOptions as PurgeOptions
from reader.privacy.orders import batches, is_target
from reader.privacy.people import targets_in, values_of, whole_row
from reader.sheets import views
from reader.sheets.entries import IMAGE, REVIEW, Entry
from reader.sheets.names import forms_named
from reader.sheets.phones import spellings
from reader.sheets.values import row_of
from reader.store import housekeeping
from reader.store.blocklist import plain_form
from reader.store.database import Store
from reader.store.decisions import is_dismissed
from reader.store.forms import with_prefilled
from reader.store.housekeeping import ALL_BUT_SIGNATURES, PicturedPage
from reader.store.purges import EVERYTHING, PICTURE, Order, targets_of
from reader.store.sheet_pages import find_row, sheet_ids

PROJECT_SUFFIX = "-files"
"""Ends the name of the folder in which the designer keeps a form's print runs and results."""

NEARLY = (
    "Doubtful numbers that differ from a purged one by one digit: {:,}. "
    "If review shows that one is the same person's, its row goes too."
)
STILL_PRINTED = (
    "The PDFs and templates that you printed from still hold this. To purge them, run the same command with "
    "their folder in place of the results."
)


def plan_purge(store: Store, options: PurgeOptions) -> Plan:
    options.check()
    search.refuse_unknown_fields(_templates(store, options), search.fields_asked_by(options))
    plan = _plan_store(store, options)
    if project := _project_of(store.folder):
        _plan_project(project, options, plan)
    elif plan.counts.keys() & {"pre-printed batches that name them", "pre-printed values"}:
        plan.notes.append(STILL_PRINTED)
    if options.names_people and not any(each.orders or each.templates for each in (plan, *plan.beside)):
        plan.notes.append("No row holds that now. Check what you typed; it may also be purged already.")
    return plan


def _templates(store: Store, options: PurgeOptions) -> list[Template]:
    if options.form is None:
        return store.templates()
    return [template for form in forms_named(views.forms(store), options.form) for template in form.versions]


def _plan_store(store: Store, options: PurgeOptions) -> Plan:
    plan = Plan(store.folder, table_rows=options.table_rows)
    with store.snapshot():
        templates = _templates(store, options)
        if options.names_fields:
            _plan_fields(store, templates, options, plan)
        for id in options.sheet:
            _plan_sheet(store, id, options.row, plan)
        if options.names_people:
            _plan_people(store, search.people_sought(options, templates), plan)
        if options.pictures:
            _plan_pictures(store, options, plan)
        if plan.orders and (options.field or options.personal or options.sheet or options.names_people):
            _plan_unread_pictures(store, options, plan)
        for text in options.readmit:
            plan.readmitted |= search.numbers_meant(text, templates, "--readmit")
            plan.counts["numbers that may be kept and called again"] += 1
    return plan


def _project_of(folder: Path) -> Path | None:
    folder = folder.resolve()
    ours = folder.parent.name.endswith(PROJECT_SUFFIX) and re.fullmatch("results(-until-.*)?", folder.name)
    return folder.parent if ours else None


def _plan_project(project: Path, options: PurgeOptions, plan: Plan) -> None:
    """A person goes from all that the designer keeps of a form. For the rest, the user names each folder."""
    others = sorted(
        file.parent for file in project.rglob(STORE_NAME) if not file.parent.samefile(plan.folder)
    )
    if options.names_people or options.readmit:
        people = PurgeOptions(
            person=options.person,
            people=options.people,
            readmit=options.readmit,
            table_rows=options.table_rows,
        )
        for folder in others:
            with Store(folder, read_only=True) as store:
                plan.beside.append(beside := _plan_store(store, people))
            found = {what: count for what, count in beside.counts.items() if not what.startswith("numbers")}
            plan.counts.update({f"{what}, in {folder.relative_to(project)}": n for what, n in found.items()})
        if options.names_people:
            plan_forms(project, people, plan)
            plan.notes.append("If you adopted a filled-in sheet as the form's picture, see to that yourself.")
    if options.pictures or options.names_fields:
        left = [folder for folder in others if folder.parent == project]
        left += [project / "printed"] * bool(plan.counts.get("pre-printed values"))
        plan.notes += (f'Not purged here. Use the same options with: formkit purge "{each}"' for each in left)


def _read_before(options: PurgeOptions) -> str | None:
    if options.older_than is None:
        return None
    return (datetime.now(UTC) - timedelta(options.older_than)).isoformat(timespec="seconds")


def _plan_fields(store: Store, templates: list[Template], options: PurgeOptions, plan: Plan) -> None:
    """A field that is named outright goes from every sheet. Housekeeping leaves what is still worked on."""
    before = _read_before(options)
    young = housekeeping.sheets_read_after(store, before) if before else set()
    waiting = set() if options.unreviewed_too else housekeeping.sheets_awaiting_review(store) - young
    for template in templates:
        named = search.columns_named(template, options.field)
        every = set(named)
        if options.personal:
            every |= search.personal_columns(template, signatures_too=options.signatures_too)
        outright = set() if before else named
        for sheet in (id for id in sheet_ids(store, template.fingerprint) if id not in young):
            gone = targets_of(store, [sheet])
            due = set() if EVERYTHING in gone else every - gone
            columns = due & outright if sheet in waiting else due
            plan.orders += (Order(sheet, column) for column in sorted(columns))
            plan.counts.update(f"sheets of {template.id} that lose {column}" for column in sorted(columns))
            if columns != due:
                plan.counts["sheets that are spared, since they await review"] += 1
        for subject, batch in batches(template):
            slots = (template.spec.slots[path] for path in batch.values if path in template.spec.slots)
            if printed := [slot.path for slot in slots if is_target(slot, every)]:
                plan.orders += (
                    Order(subject, p) for p in printed if is_target(template.spec.slots[p], outright)
                )
                plan.counts["pre-printed values"] += len(printed)
    if not plan.counts:
        plan.notes.append("No sheet has such a field, or it is purged already or not old enough.")


def _plan_sheet(store: Store, id: str, rows: Sequence[str], plan: Plan) -> None:
    if not (first := find_row(store, id)) or first.sheet != id:
        raise InputError(f"There is no sheet {id}. Take its id from the column `sheet` of the tables.")
    template = store.template(first.fingerprint)
    known = {row_of(slot): slot for slot in template.spec.slots.values() if slot.table}
    for row in rows:
        if row not in known:
            raise InputError(f'Sheet {id} has no row "{row}". {suggest(row, known)}')
    targets = {target for row in rows for target in whole_row(template, known[row])}
    _add_targets(plan, id, template, values_of(store, id), targets or {EVERYTHING}, one_persons=not known)


def _add_targets(
    plan: Plan,
    sheet: str,
    template: Template,
    values: dict[str, str],
    targets: set[str],
    *,
    one_persons: bool,
) -> None:
    """Whoever is purged is not called either, or purging a refusal could put a number back on the list."""
    plan.orders += (Order(sheet, target) for target in sorted(targets))
    slots = template.spec.slots
    rows = targets & {row_of(slot) for slot in slots.values() if slot.table}
    if EVERYTHING in targets:
        plan.counts["whole sheets"] += 1
    else:
        plan.counts.update("rows" for row in rows & {row_of(slots[path]) for path in values})
        if targets - rows:
            plan.counts["sheets that lose the personal fields above their tables"] += 1
    theirs = targets if one_persons and EVERYTHING in targets else rows
    for path, value in values.items():
        if value and views.holds_long_numbers(slots[path].question) and is_target(slots[path], theirs):
            plan.not_to_call |= spellings(value, [slots[path].question])


def _plan_people(store: Store, sought: search.Sought, plan: Plan) -> None:
    nearly = 0
    for sheet, voided, _ in views.sheets_with_voided(store):
        values = {path: entry.value for path, entry in sheet.entries.items()}
        if targets := targets_in(sheet.template, values, sought.people):
            _add_targets(plan, sheet.id, sheet.template, values, targets, one_persons=True)
        entries = (entry for path, entry in sheet.entries.items() if path not in voided)
        nearly += _near_misses(entries, sought.numbers)
    for template in (with_prefilled(store, fingerprint) for fingerprint in store.fingerprints()):
        for subject, batch in batches(template):
            if targets := targets_in(template, batch.values, sought.people):
                plan.orders += (Order(subject, target) for target in sorted(targets))
                plan.counts["pre-printed batches that name them"] += 1
    plan.not_to_keep |= sought.numbers
    plan.not_to_call |= sought.numbers
    if sought.given:
        plan.counts["numbers that will be neither kept nor called"] = sought.given
    if nearly:
        plan.notes.append(NEARLY.format(nearly))


def _near_misses(entries: Iterable[Entry], numbers: set[str]) -> int:
    doubtful = (plain_form(entry.value) for entry in entries if entry.status == REVIEW)
    return sum(
        any(
            value[:at] + digit + value[at + 1 :] in numbers
            for at in range(len(value))
            for digit in "0123456789"
        )
        for value in doubtful
        if re.fullmatch(rf"\d{{{SHORTEST_NUMBER},}}", value) and value not in numbers
    )


def _awaits_a_person(store: Store, page: PicturedPage, sheets: set[str]) -> bool:
    return page.sheet in sheets if page.sheet else not is_dismissed(store, page.id)


def _plan_unread_pictures(store: Store, options: PurgeOptions, plan: Plan) -> None:
    """No one can say where on such a page a field is, or whose it is."""
    outright = options.older_than is None and bool(options.field or options.sheet or options.names_people)
    ordered = {order.subject for order in plan.orders if order.target == PICTURE}
    for page in housekeeping.pictured_pages(store, None, _read_before(options)):
        goes = not page.sheet and (outright or options.unreviewed_too or is_dismissed(store, page.id))
        if goes and page.id not in ordered:
            plan.orders.append(Order(page.id, PICTURE))
            plan.counts["pictures of pages that could not be read"] += 1


def _plan_pictures(store: Store, options: PurgeOptions, plan: Plan) -> None:
    waiting, sheets = housekeeping.sheets_awaiting_review(store), set()
    signed = {
        (template.fingerprint, number)
        for template in store.templates()
        for number, page in enumerate(template.pages, 1)
        if not options.signatures_too
        and any(search.is_signature(template.spec.slots[p]) for p in page.fields)
    }
    plan.counts["pictures of pages"] = 0
    for page in housekeeping.pictured_pages(store, options.form, _read_before(options)):
        if page.only_signatures and not options.signatures_too:
            continue
        if not options.unreviewed_too and _awaits_a_person(store, page, waiting):
            plan.counts["pictures that are spared, since they await review"] += 1
            continue
        keeps = (page.fingerprint, page.number) in signed
        plan.orders.append(Order(page.id, ALL_BUT_SIGNATURES if keeps else PICTURE))
        plan.counts.update(["pictures of pages", *["of them, pictures whose signatures are kept"] * keeps])
        sheets.add(page.sheet)
    statuses = Counter(
        entry.status
        for sheet in views.sheets(store, options.form)
        if sheet.id in sheets
        for path, entry in sheet.entries.items()
        if options.signatures_too or not search.is_signature(sheet.template.spec.slots[path])
    )
    if statuses[REVIEW]:
        plan.notes.append(f"Values whose review will then need the paper: {statuses[REVIEW]:,}.")
    if statuses[IMAGE]:
        plan.notes.append(
            f"Handwritten fields that no one typed, and that go with them: {statuses[IMAGE]:,}."
        )
