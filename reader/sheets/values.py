"""A sheet page's values: what its cells say, overlaid with what was printed on it and what people decided."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from formkit.fields import Decoded, Slot
from formkit.readings import ALTERED, INK, Reading
from formkit.template.model import Template
from reader.ink.reasons import STRUCK_ROW
from reader.sheets.combine_scans import PLAUSIBLE, Combined
from reader.sheets.entries import EMPTY, IMAGE, OK, REVIEW, VERIFIED, Entry, ink_of
from reader.sheets.pen_marks import is_about_ink, struck_out, with_proposal, with_shape_settled
from reader.sheets.people import heeding_people
from reader.store import decisions as topic
from reader.store import reasons as why
from reader.store.database import Store
from reader.store.decisions import Decision, Standing, cell_field, path_of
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
        elif (doubted or decoded.doubt) and not seen:
            above = entries.get(f"{slot.table}[{slot.row - 1}].{slot.question.name}")
            decoded = with_proposal(decoded, readings, slot.question, above.value if above else "")
        entry = machine = _machine_entry(decoded, policy.review_below)
        if 0 < len(seen) < len(positions) and entry.status != REVIEW:
            # A hand that made one box doubtful may have fooled the reader in another, so each must be seen.
            unseen = _machine_entry(slot.question.decode(readings), policy.review_below)
            entry = machine = entry.flagged(why.UNSURE) if unseen.status == REVIEW else entry
        doubled = not given and (
            slot.question.review == "double"
            or bool(policy.doubled and column_of(template, slot) in policy.doubled)
        )
        used = not decoded.blank or entry.status == REVIEW
        if path in touched:
            entry = heeding_people(
                machine, standing, path, ink_of(cells, positions), seen, len(positions), doubled=doubled
            )
            if entry is not machine:
                used = entry.status != VERIFIED or bool(entry.why) or any(slot.question.encode(entry.value))
        if entry.status not in (VERIFIED, EMPTY) and not given:
            if doubled:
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


def _machine_entry(decoded: Decoded, review_below: float) -> Entry:
    confidence = round(decoded.confidence, 4)
    if decoded.doubt or confidence < review_below:
        return Entry(decoded.value, REVIEW, confidence, decoded.doubt or why.UNSURE)
    return Entry(decoded.value, IMAGE if decoded.picture else OK if decoded.value else EMPTY, confidence)
