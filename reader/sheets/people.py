"""What becomes of one value once people have decided it, typed it blind, or checked it."""

from collections.abc import Mapping

from formkit.readings import UNTYPED
from formkit.reasons import Reason
from formkit.typed_text import same
from reader.sheets.entries import EMPTY, IMAGE, OK, REVIEW, VERIFIED, Entry
from reader.store import reasons as why
from reader.store.decisions import (
    OVERRULES,
    REOPEN,
    SPOT,
    TYPED,
    UNREADABLE,
    VALUE,
    Decision,
    Standing,
    came_first,
    sample_of,
)

TYPED_OTHERWISE = Reason("typed_otherwise", "a typist read it differently")


def reopened(standing: Standing, path: str) -> set[str | None]:
    return {decision.value for decision in standing.get((REOPEN, path), ())}


def typings(standing: Standing, path: str, ink: str) -> list[Decision]:
    """Each person's blind entry, unless it was reopened or the ink has changed since."""
    distrusted = reopened(standing, path)
    valid = (d for d in standing.get((TYPED, path), ()) if d.ink == ink and d.id not in distrusted)
    return list({decision.operator: decision for decision in valid}.values())


def last_word(standing: Standing, path: str) -> list[Decision]:
    """The decisions on a value that double entry does not outrank: a third look, or a knowing correction."""
    decided = standing.get((VALUE, path), [])
    knowing = decided and decided[-1].note == OVERRULES
    return decided if knowing or came_first(standing, (TYPED, path), (VALUE, path)) else []


def heeding_people(
    machine: Entry,
    standing: Standing,
    path: str,
    ink: str,
    seen: Mapping[int, list[Decision]],
    cells: int,
    *,
    doubled: bool,
) -> Entry:
    """`machine` itself if no decision bears on it. `seen` has the decisions on single cells, by index."""
    entry, basis = machine, [decision for decisions in seen.values() for decision in decisions]
    final, typed = last_word(standing, path), typings(standing, path, ink)
    if len(typed) > 1 and not final:
        entry, basis = _agreed(machine, typed), typed
    else:
        if decided := standing.get((VALUE, path)):
            entry, basis = _agreed(machine, decided), decided
            if decided[-1].ink != ink and (entry.value != machine.value or machine.status == IMAGE):
                entry = Entry(entry.value, REVIEW, 0, why.INK_CHANGED)
        elif len(seen) == cells and machine.status != REVIEW:
            entry = Entry(machine.value, VERIFIED, 1)
        blank = not (entry.value or machine.value or entry.why or typed) and entry.status != IMAGE
        if doubled and not final and not blank:
            return entry._replace(status=REVIEW, why=why.AWAITS_DOUBLE_ENTRY)
        if typed and not final and not same(typed[0].value or "", entry.value):
            if entry.status == IMAGE:  # double entry was given up, and one typist is all that it needs
                entry, basis = _agreed(machine, typed), typed
            elif entry.status in (OK, EMPTY, VERIFIED):
                return Entry(entry.value, REVIEW, 0, TYPED_OTHERWISE)
    ids = {decision.id for decision in basis}
    if ids & reopened(standing, path):
        return entry._replace(confidence=0).flagged(why.REOPENED)
    for spot in standing.get((SPOT, path), ()):
        checked = sample_of(spot).decision
        about_it = spot.old == entry.value and (checked in ids if checked else entry is machine)
        if about_it and not same(spot.value or "", spot.old):
            return Entry(entry.value, REVIEW, 0, why.DISPUTED)
    return entry


def _agreed(machine: Entry, decisions: list[Decision]) -> Entry:
    last, values = decisions[-1], {decision.value for decision in decisions}
    value, unreadable = last.value or "", last.note == UNREADABLE
    if not all(same(d.value or "", value) and (d.note == UNREADABLE) == unreadable for d in decisions):
        return Entry(machine.value if machine.value in values else value, REVIEW, 0, why.DISAGREE)
    if value == UNTYPED:  # "there is writing here", which stays a picture
        return Entry("", IMAGE, 1)
    return Entry(value, VERIFIED, 0 if unreadable else 1, "" if last.note == OVERRULES else last.note)
