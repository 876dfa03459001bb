"""Chooses the likeliest value of a row of digit boxes, given what the field allows."""

from collections.abc import Callable, Mapping, Sequence
from heapq import nlargest
from math import inf, prod
from typing import TypeAlias

from formkit.fields import reasons
from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Decoded, Reading, first_doubt

EMPTY = " "
Verdict: TypeAlias = tuple[str, str]
"""A value, and what is wrong with it."""

Judge: TypeAlias = Callable[[str], Verdict]
"""It is given one character for each box, a space for an empty one."""

BROKEN_RULE = 0.05
"""The prior odds of a value that breaks the rule against a neighbour that keeps it. Writers do slip."""

CLEAR = 0.8
"""A box that is read this surely is never changed to make a value fit."""

SURE = 0.99
"""From this confidence on, no other reading is weighed."""

RIVALS, NEGLIGIBLE = 8, 0.003
"""How many readings are weighed, and the odds against the best below which one is not."""

CANDIDATES = 5


def candidates_of(weights: Mapping[Verdict, float]) -> tuple[str, ...]:
    ranked = sorted(weights, key=lambda verdict: -weights[verdict])
    return tuple(dict.fromkeys(value for value, _ in ranked if value))[:CANDIDATES]


def likeliest(readings: Sequence[Reading], judge: Judge) -> Decoded:
    boxes = [_chances(reading) for reading in readings]
    as_written = "".join([box[0][1] for box in boxes])
    confidence = prod([box[0][0] for box in boxes])
    (value, fault), candidates = judge(as_written), tuple[str, ...]()
    # A blank keeps every rule, so weighing it against broken values would hide a lone faint digit.
    if 0 < confidence < SURE and value:
        (value, fault), confidence, candidates = _weigh(boxes, (value, fault), judge)
    doubt = first_doubt(readings)
    if not doubt and NOT_A_DIGIT in [next(iter(reading.odds)) for reading in readings]:
        doubt = reasons.SPOILT_BOX
    return Decoded(value, min(confidence, 1), doubt or fault, blank=not value, candidates=candidates)


def _chances(reading: Reading) -> list[tuple[float, str]]:
    """What the box may hold, likeliest first. An empty and a voided box are the same."""
    odds = reading.odds
    if odds[best := reading.best] > 1 - NEGLIGIBLE and best != NOT_A_DIGIT:
        return [(odds[best], EMPTY if best in (BLANK, VOID) else best)]
    chances = [(chance, symbol) for symbol, chance in odds.items() if symbol.isdigit() or symbol.isupper()]
    chances.append((odds.get(BLANK, 0) + odds.get(VOID, 0), EMPTY))
    chances.sort(reverse=True)
    return chances


def _rivals(boxes: list[list[tuple[float, str]]]) -> list[tuple[float, str]]:
    """The likeliest ways to read all the boxes."""
    ways = [(1.0, "")]
    for box in boxes:
        least = max(ways)[0] * box[0][0] * NEGLIGIBLE
        ways = [(p * q, start + char) for p, start in ways for q, char in box if p * q >= least]
        if len(ways) > RIVALS:
            ways = nlargest(RIVALS, ways)
    return ways


def _weigh(
    boxes: list[list[tuple[float, str]]], as_written: Verdict, judge: Judge
) -> tuple[Verdict, float, tuple[str, ...]]:
    weights: dict[Verdict, float] = {}
    eligible = [as_written]
    # What is not looked at, a scribble or a remote reading, counts in full against the winner.
    unexamined = 1.0
    for chance, written in _rivals(boxes):
        verdict = value, fault = judge(written)
        weights[verdict] = weights.get(verdict, 0) + chance * (BROKEN_RULE if fault else 1)
        unexamined -= chance
        if value and all(box[0][1] == c or box[0][0] < CLEAR for box, c in zip(boxes, written, strict=True)):
            eligible.append(verdict)
    best = max(eligible, key=lambda verdict: weights.get(verdict, 0))
    confidence = weights.get(best, 0) / (sum(weights.values()) + max(unexamined, 0))
    return best, confidence, candidates_of(weights | {best: inf})
