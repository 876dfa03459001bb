"""Works out what a purge would remove, so that the user can see it before anything is gone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from formkit.errors import InputError, suggest
from formkit.fields import Slot
from formkit.template.model import Template
from reader.privacy.orders import batches, is_target
from reader.privacy.people import SHORTEST_NUMBER, Test, number_in, targets_in, values_of, whole_row
from reader.sheets import views
from reader.sheets.entries import IMAGE, REVIEW, Entry
from reader.sheets.names import field_named, fields_named, fields_of, forms_named
from reader.sheets.number_lists import texts_in
from reader.sheets.phones import spellings
from reader.sheets.values import row_of
from reader.sheets.views import FormRecord
from reader.store.blocklist import plain_form
from reader.store.database import Store
from reader.store.forms import with_prefilled
from reader.store.pages import pictured
from reader.store.purges import EVERYTHING, PICTURE, Order
from reader.store.sheet_pages import find_row, sheet_ids

NEARLY = (
    "Doubtful numbers that differ from a purged one by one digit: {:,}. "
    "If review shows that one is the same person's, its row goes too."
)


@dataclass(frozen=True)
class PurgeOptions:
    """The options of `formkit purge`, under the same names. docs/privacy.md explains them."""

    pictures: bool = False
    field: Sequence[str] = ()
    person: Sequence[str] = ()
    people: Sequence[Path] = ()
    sheet: Sequence[str] = ()
    row: Sequence[str] = ()
    form: str | None = None
    readmit: Sequence[str] = ()


@dataclass
class Plan:
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    """They are printed, so they hold no field's value."""

    orders: list[Order] = field(default_factory=list, repr=False)
    not_to_keep: set[str] = field(default_factory=set, repr=False)
    not_to_call: set[str] = field(default_factory=set, repr=False)
    readmitted: set[str] = field(default_factory=set, repr=False)


def plan_purge(store: Store, options: PurgeOptions) -> Plan:
    if options.row and len(options.sheet) != 1:
        raise InputError("--row is a row of one sheet. Give that sheet's id with one --sheet.")
    if not any(
        (options.pictures, options.field, options.person, options.people, options.sheet, options.readmit)
    ):
        raise InputError("Say what to purge: --pictures, --field, --person, --people or --sheet.")
    if options.form and (options.person or options.people):
        raise InputError("A person is purged from every form. Leave --form out.")
    plan = Plan()
    with store.snapshot():
        forms = forms_named(views.forms(store), options.form)
        for name in options.field:
            _plan_field(store, forms, name, plan)
        for id in options.sheet:
            _plan_sheet(store, id, options.row, plan)
        if options.person or options.people:
            _plan_people(store, forms, options, plan)
        if plan.orders:
            _plan_unread_pictures(store, plan)
        if options.pictures:
            _plan_pictures(store, options.form, plan)
        for text in options.readmit:
            plan.readmitted |= _numbers(text, forms, "--readmit")
            plan.counts["numbers that may be kept and called again"] += 1
    return plan


def _plan_field(store: Store, forms: list[FormRecord], name: str, plan: Plan) -> None:
    """`phone` means every field of that name, and a table's name all its columns."""
    known = [str(each) for form in forms for each in (*fields_of(form), *filter(None, form.tables))]
    found = False
    for form in forms:
        fields = fields_named(form, name) or [each for each in fields_of(form) if each.table == name]
        targets = set(map(str, fields))
        if not targets:
            continue
        found = True
        for template in form.versions:
            ids = sheet_ids(store, template.fingerprint)
            plan.orders += (Order(id, target) for id in ids for target in targets)
            plan.counts.update({f"sheets of {form.id} that lose {target}": len(ids) for target in targets})
            for subject, batch in batches(template):
                printed = (path for path in batch.values if is_target(template.spec.slots[path], targets))
                plan.orders += (Order(subject, path) for path in printed)
    if not found:
        raise InputError(f'No form here has a field "{name}". {suggest(name, known)}')


def _plan_sheet(store: Store, id: str, rows: Sequence[str], plan: Plan) -> None:
    if not (first := find_row(store, id)) or first.sheet != id:
        raise InputError(f"There is no sheet {id}. Take its id from the column `sheet` of the tables.")
    template = store.template(first.fingerprint)
    known = {row_of(slot): slot for slot in template.spec.slots.values() if slot.table}
    for row in rows:
        if row not in known:
            raise InputError(f'Sheet {id} has no row "{row}". {suggest(row, known)}')
    targets = {target for row in rows for target in whole_row(template, known[row])}
    _add_targets(plan, id, template, values_of(store, id), targets or {EVERYTHING})


def _add_targets(
    plan: Plan, sheet: str, template: Template, values: dict[str, str], targets: set[str]
) -> None:
    """Whoever is purged is not called either, or purging a refusal could put a number back on the list."""
    plan.orders += (Order(sheet, target) for target in sorted(targets))
    slots = template.spec.slots
    rows = targets & {row_of(slot) for slot in slots.values() if slot.table}
    plan.counts.update({"rows": len(rows)} if rows else {})
    if EVERYTHING in targets:
        plan.counts["whole sheets"] += 1
    elif targets - rows:
        plan.counts["sheets that lose the personal fields above their tables"] += 1
    theirs = rows if any(slot.table for slot in slots.values()) else targets
    for path, value in values.items():
        if value and views.holds_long_numbers(slots[path].question) and is_target(slots[path], theirs):
            plan.not_to_call |= spellings(value, [slots[path].question])


def _numbers(text: str, forms: list[FormRecord], source: str) -> set[str]:
    questions = [q for form in forms for f in fields_of(form) for q in form.questions(f.table, f.column.name)]
    try:
        numbers = spellings(text, [question for question in questions if views.holds_long_numbers(question)])
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    if not (numbers := {number for number in numbers if len(number) >= SHORTEST_NUMBER}):
        raise InputError(f"{source} needs a whole phone number or id. For another field, give FIELD=VALUE.")
    return numbers


def _named_values(pairs: Iterable[str], forms: list[FormRecord]) -> set[tuple[str | None, str, str]]:
    """For each FIELD=VALUE: the table, the column, and the value as the store would have it."""
    named = set()
    for name, _, text in (pair.partition("=") for pair in pairs):
        for form in [form for form in forms if fields_named(form, name)] or forms:
            table, column = field_named(form, name)
            if column.kind not in ("identifier", "phone", "text", "picture") or not text.strip():
                raise InputError(
                    f"--person {name}= does not name a person. Give an id or a name, and its value."
                )
            for question in form.questions(table, column.name):
                with suppress(InputError):  # then the field cannot hold it, and nothing is found
                    named.add((table, column.name, plain_form(question.typed(text))))
    return named


def _plan_people(store: Store, forms: list[FormRecord], options: PurgeOptions, plan: Plan) -> None:
    given = [(text, "--person") for text in options.person if "=" not in text]
    given += [(text, place) for path in options.people for place, text in texts_in(path)]
    numbers = {number for text, source in given for number in _numbers(text, forms, source)}
    named = _named_values((text for text in options.person if "=" in text), forms)

    def names_them(slot: Slot, value: str) -> bool:
        if number_in(slot, value) in numbers:
            return True
        return bool(named) and (slot.table, slot.question.name, plain_form(value)) in named

    before, nearly = len(plan.orders), 0
    for sheet, voided, _ in views.sheets_with_voided(store):
        values = {path: entry.value for path, entry in sheet.entries.items()}
        if targets := targets_in(sheet.template, values, names_them):
            _add_targets(plan, sheet.id, sheet.template, values, targets)
        nearly += _near_misses(
            (entry for path, entry in sheet.entries.items() if path not in voided), numbers
        )
    _plan_batches(store, names_them, plan)
    plan.not_to_keep |= numbers
    plan.not_to_call |= numbers
    plan.counts.update({"numbers that will be neither kept nor called": len(given)} if given else {})
    if len(plan.orders) == before:
        plan.notes.append("No row holds that now. Check what you typed; it may also be purged already.")
    if nearly:
        plan.notes.append(NEARLY.format(nearly))


def _plan_batches(store: Store, names_them: Test, plan: Plan) -> None:
    for template in (with_prefilled(store, fingerprint) for fingerprint in store.fingerprints()):
        for subject, batch in batches(template):
            if targets := targets_in(template, batch.values, names_them):
                plan.orders += (Order(subject, target) for target in sorted(targets))
                plan.counts["pre-printed batches that name them"] += 1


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


def _plan_unread_pictures(store: Store, plan: Plan) -> None:
    """No one can say where on such a page a field is, or whose it is."""
    for id in pictured(store, unread_only=True):
        plan.orders.append(Order(id, PICTURE))
        plan.counts["pictures of pages that could not be read"] += 1


def _plan_pictures(store: Store, form: str | None, plan: Plan) -> None:
    ids = pictured(store, form)
    plan.orders += (Order(id, PICTURE) for id in ids)
    plan.counts["pictures of pages"] = len(ids)
    statuses = Counter(
        entry.status for sheet in views.sheets(store, form) for entry in sheet.entries.values()
    )
    if statuses[REVIEW]:
        plan.notes.append(f"Values whose review will then need the paper: {statuses[REVIEW]:,}.")
    if statuses[IMAGE]:
        plan.notes.append(
            f"Handwritten fields that no one typed, and that go with them: {statuses[IMAGE]:,}."
        )
