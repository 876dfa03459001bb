"""A sheet page's values: what its cells say, overlaid with what was printed on it and what people decided."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from formkit.fields import Decoded, Slot
from formkit.readings import ALTERED, INK, UNTYPED, Reading
from formkit.template.model import Template
from reader.ink.reasons import STRUCK_ROW
from reader.sheets.combine_scans import PLAUSIBLE, Combined
from reader.sheets.entries import EMPTY, IMAGE, OK, REVIEW, VERIFIED, Entry, ink_of
from reader.sheets.pen_marks import is_about_ink, struck_out, with_proposal, with_shape_settled
from reader.store import decisions as topic
from reader.store import reasons as why
from reader.store.database import Store
from reader.store.decisions import UNREADABLE, Decision, Standing, cell_field, path_of, sample_of
from reader.store.settings import DOUBLE_ENTRY, REVIEW_BELOW

FULL_FOR_EACH_SHORT = 2
"""Ids that fill their boxes, for each that does not, from which the short ones are taken for slips."""


class Policy(NamedTuple):
    """What a results folder asks people to look at, beside what its forms ask."""

    review_below: float
    doubled: list[str]
    """The columns that are typed twice."""


def policy_of(store: Store) -> Policy:
    return Policy(REVIEW_BELOW.get(store), DOUBLE_ENTRY.get(store))


def column_of(template: Template, slot: Slot) -> str:
    """Names a field in all rows of its table, and in all versions of its form."""
    return f"{template.spec.table_name(slot.table)}.{slot.question.name}"


def row_of(slot: Slot) -> str:
    return f"{slot.table}[{slot.row}]" if slot.table else ""


def entries_of(
    template: Template,
    page: int,
    cells: Combined,
    printed: Mapping[str, str | None],
    standing: Standing,
    policy: Policy,
    shapes: Mapping[str, str],
) -> dict[str, Entry]:
    """By path, without the table rows that are empty or void.

    `printed` has each pre-printed field, with None if the copy is unknown. `shapes` says, with yes or no,
    what people have settled that each shape of mark means.
    """
    entries: dict[str, Entry] = {}
    slots, in_use = template.spec.slots, {""}
    touched = {path_of(field) for _, field in standing}
    for path, positions in template.pages[page - 1].fields.items():
        slot = slots[path]
        readings = [cells.readings[position] for position in positions]
        if readings[0].doubt == why.PURGED:
            continue
        struck = ""
        if doubted := any(reading.doubt for reading in readings):
            struck, readings = struck_out(readings, standing, row_of(slot))
            readings = [with_shape_settled(reading, shapes) for reading in readings]
        seen = cells_seen(standing, path, cells, positions) if path in touched else {}
        decoded = slot.question.decode(with_cells_seen(readings, seen) if seen else readings)
        if (given := printed.get(path, "")) is None:
            decoded = decoded._replace(doubt=why.COPY_UNKNOWN)
        elif given:
            decoded = Decoded(
                given, 1, why.OVERWRITTEN if _contradict(readings, slot.question.encode(given)) else ""
            )
        elif doubted and not seen:
            above = entries.get(f"{slot.table}[{slot.row - 1}].{slot.question.name}")
            decoded = with_proposal(decoded, readings, slot.question, above.value if above else "")
        entry = machine = _machine_entry(decoded, policy.review_below)
        used = not decoded.blank or entry.status == REVIEW
        if path in touched:
            entry = _heeding_people(machine, standing, path, ink_of(cells, positions), seen, len(positions))
            if entry is not machine:
                used = entry.status != VERIFIED or bool(entry.why) or any(slot.question.encode(entry.value))
        if entry.status not in (VERIFIED, EMPTY) and not given:
            if slot.question.review == "double" or (
                policy.doubled and column_of(template, slot) in policy.doubled
            ):
                if entry.why not in (why.DISAGREE, why.DISPUTED) and (topic.VALUE, path) not in standing:
                    entry = entry._replace(status=REVIEW, why=why.AWAITS_DOUBLE_ENTRY)
            elif slot.question.review == "always" and (topic.VALUE, path) not in standing:
                entry = entry.flagged(why.ALWAYS)
        if struck and not (
            entry.status == VERIFIED and _saw_this_ink(standing, path, ink_of(cells, positions))
        ):
            entry, used = entry._replace(status=REVIEW, why=struck), used or struck == STRUCK_ROW
        entries[path] = entry
        if used and (topic.VOID, row := row_of(slot)) not in standing:
            in_use.add(row)
    entries = {path: entry for path, entry in entries.items() if row_of(slots[path]) in in_use}
    return entries | {
        p: entries[p].flagged(why.SHORTER) for p in _short_ids(template, entries) if not printed.get(p)
    }


def _saw_this_ink(standing: Standing, path: str, ink: str) -> bool:
    return any(d.ink == ink for kind in (topic.VALUE, topic.TYPED) for d in standing.get((kind, path), ()))


def _short_ids(template: Template, entries: Mapping[str, Entry]) -> Iterator[str]:
    """An id may be shorter than its boxes, but not where nearly all others in its column fill them."""
    columns: dict[str, list[str]] = {}
    for path, entry in entries.items():
        if (
            entry.value
            and (slot := template.spec.slots[path]).table
            and slot.question.value_type == "identifier"
        ):
            columns.setdefault(slot.column, []).append(path)
    for paths in columns.values():
        boxes = template.spec.slots[paths[0]].question.settings.get("length", 0)
        short = [path for path in paths if len(entries[path].value) < boxes]
        if len(paths) - len(short) >= max(2, FULL_FOR_EACH_SHORT * len(short)):
            yield from (path for path in short if entries[path].status == OK)


def _contradict(readings: Sequence[Reading], printed: Sequence[str]) -> bool:
    """Whether a box seems to hold something else than was printed in it."""
    return any(
        reading.best == ALTERED
        or reading.doubt in (why.CHANGED, why.VANISHED)
        or is_about_ink(reading.doubt)
        or (INK not in (symbol, reading.best) and reading.chance(symbol) < PLAUSIBLE and not reading.doubt)
        for reading, symbol in zip(readings, printed, strict=True)
    )


def cells_seen(
    standing: Standing, path: str, cells: Combined, positions: Sequence[int]
) -> dict[int, list[Decision]]:
    """By index in the field, the decisions on single cells whose ink has not changed since."""
    found = {
        index: [
            d for d in standing.get((topic.CELL, cell_field(path, index)), ()) if d.ink == ink_of(cells, [at])
        ]
        for index, at in enumerate(positions)
    }
    return {index: decisions for index, decisions in found.items() if decisions}


def with_cells_seen(readings: Sequence[Reading], seen: Mapping[int, list[Decision]]) -> list[Reading]:
    result = list(readings)
    for index, decisions in seen.items():
        clash = why.BOX_DISPUTED if len({d.value for d in decisions}) > 1 else ""
        result[index] = Reading({decisions[-1].value or "": 1.0}, readings[index].doubt or clash)
    return result


def reopened(standing: Standing, path: str) -> set[str | None]:
    return {decision.value for decision in standing.get((topic.REOPEN, path), ())}


def typings(standing: Standing, path: str, ink: str) -> list[Decision]:
    """Each person's blind entry, unless it was reopened or the ink has changed since."""
    distrusted = reopened(standing, path)
    valid = (d for d in standing.get((topic.TYPED, path), ()) if d.ink == ink and d.id not in distrusted)
    return list({decision.operator: decision for decision in valid}.values())


def _machine_entry(decoded: Decoded, review_below: float) -> Entry:
    confidence = round(decoded.confidence, 4)
    if decoded.doubt or confidence < review_below:
        return Entry(decoded.value, REVIEW, confidence, decoded.doubt or why.UNSURE)
    return Entry(decoded.value, IMAGE if decoded.picture else OK if decoded.value else EMPTY, confidence)


def _heeding_people(
    machine: Entry, standing: Standing, path: str, ink: str, seen: Mapping[int, list[Decision]], cells: int
) -> Entry:
    entry, basis = machine, [decision for decisions in seen.values() for decision in decisions]
    if decided := standing.get((topic.VALUE, path)):
        entry, basis = _agreed(machine, decided), decided
        if decided[-1].ink != ink and (entry.value != machine.value or machine.status == IMAGE):
            entry = Entry(entry.value, REVIEW, 0, why.INK_CHANGED)
    elif len(typed := typings(standing, path, ink)) > 1:
        entry, basis = _agreed(machine, typed), typed
    elif (topic.TYPED, path) in standing:
        return machine._replace(status=REVIEW, why=why.AWAITS_DOUBLE_ENTRY)
    elif len(seen) == cells and machine.status != REVIEW:
        entry = Entry(machine.value, VERIFIED, 1)
    ids = {decision.id for decision in basis}
    if ids & reopened(standing, path):
        return entry._replace(confidence=0).flagged(why.REOPENED)
    for spot in standing.get((topic.SPOT, path), ()):
        checked = sample_of(spot).decision
        if spot.old == entry.value != spot.value and (checked in ids if checked else entry is machine):
            return Entry(entry.value, REVIEW, 0, why.DISPUTED)
    return entry


def _agreed(machine: Entry, decisions: list[Decision]) -> Entry:
    last, values = decisions[-1], {decision.value for decision in decisions}
    if len({(decision.value, decision.note == UNREADABLE) for decision in decisions}) > 1:
        return Entry(machine.value if machine.value in values else last.value or "", REVIEW, 0, why.DISAGREE)
    if last.value == UNTYPED:  # "there is writing here", which stays a picture
        return Entry("", IMAGE, 1)
    return Entry(last.value or "", VERIFIED, 0 if last.note == UNREADABLE else 1, last.note)
