"""Chooses the likeliest value of an open cell, whose reading holds whole strings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from formkit.fields import reasons
from formkit.fields.likeliest import BROKEN_RULE, Verdict, candidates_of
from formkit.readings import DITTO_MARK, NOT_A_DIGIT, STRUCK, Decoded, Reading

Meanings: TypeAlias = Callable[[str], list[Verdict]]
"""From what is written to each value that it may stand for, and what is wrong with that."""

NIL = re.compile(r"[-=]*")
"""Nothing, or a dash for it."""

NOTHING = ("", "")
NO_DATE = 0.005
"""The prior odds of something in a date's or a time's cell that is none, against a neighbour that is one."""

REMOTE = 0.2
"""At least this share of the readings that are too unlikely to be listed is taken to keep the rule."""

UNLISTED = 0.1
"""The prior odds that a word is on no list."""

LETTER_WORTH = 8.0
"""A network weighs all spellings alike, so each letter that agrees with an entry speaks for it so much."""

CLEAR_WORD = 0.7
"""A word that is read this surely is never changed into an entry without a flag."""

MOST_LETTERS = 9
"""Beyond so many, more letters add nothing: long entries often differ in just one."""


def plain(text: str) -> str:
    """As a list's entry is looked for: capitals and digits, without accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", text.upper())
    return "".join(char for char in letters if char.isalnum())


def _verdicts(text: str, meanings: Meanings, stranger: str) -> list[Verdict]:
    if NIL.fullmatch(text):
        return [NOTHING]
    if DITTO_MARK in text and not any(map(str.isalnum, text)):
        return [("", reasons.DITTO)]
    if STRUCK in text or NOT_A_DIGIT in text or DITTO_MARK in text:
        rest = re.sub(f"[{STRUCK}{NOT_A_DIGIT}{DITTO_MARK}]", "", text).strip()
        value = meanings(rest)[0][0] if any(map(str.isalnum, rest)) else ""
        return [(value, reasons.CORRECTED if STRUCK in text else stranger)]
    every = meanings(text)
    sound = list(dict.fromkeys(verdict for verdict in every if not verdict[1]))
    if len(sound) > 1:
        doubt = reasons.TWO_MEANINGS(first=sound[0][0], second=sound[1][0])
        return [(value, doubt) for value, _ in sound]
    return sound or every


def _decoded(reading: Reading, weights: Mapping[Verdict, float], unexamined: float) -> Decoded:
    value, fault = best = max(weights, key=weights.__getitem__)
    confidence = weights[best] / (sum(weights.values()) + max(unexamined, 0) or 1)
    doubt = reading.doubt or fault
    return Decoded(value, confidence, doubt, not value and not fault, candidates=candidates_of(weights))


def _prior(fault: str) -> float:
    """What is struck out, dittoed or ambiguous is no slip of the writer's, and counts in full."""
    if fault in ("", reasons.CORRECTED, reasons.DITTO) or reasons.TWO_MEANINGS.within(fault):
        return 1
    return NO_DATE if fault in (reasons.NOT_A_DATE, reasons.NO_SUCH_DATE, reasons.NOT_A_TIME) else BROKEN_RULE


def likeliest_string(reading: Reading, meanings: Meanings, stranger: str = reasons.NOT_UNDERSTOOD) -> Decoded:
    """`stranger` is the reason for writing that the recogniser could make nothing of."""
    weights: dict[Verdict, float] = defaultdict(float)
    weighed = []
    for text, chance in reading.odds.items():
        verdicts = _verdicts(text, meanings, stranger)
        for rank, verdict in enumerate(verdicts):
            weights[verdict] += chance * _prior(verdict[1]) / (1 + rank)
        if verdicts != [NOTHING]:
            weighed.append((chance, _prior(verdicts[0][1])))
    # A blank keeps every rule, so weighing it against broken values would hide what is hard to read.
    if NOTHING in weights and weighed:
        weights[NOTHING] *= _mean(weighed)
    # Remote readings keep the rule about as often as the runners-up do.
    remote = 1 - sum(reading.odds.values())
    return _decoded(reading, weights, remote * max(_mean(weighed[1:]), REMOTE))


def _mean(weighed: Sequence[tuple[float, float]]) -> float:
    total = sum(weight for weight, _ in weighed)
    return sum(weight * value for weight, value in weighed) / total if total else 1


def likeliest_entry(reading: Reading, entries: Mapping[str, Sequence[str]], name: str) -> Decoded:
    """`entries` has each spelling on the list `name`, by its `plain` form."""
    weights: dict[Verdict, float] = defaultdict(float)
    unlisted = reasons.UNLISTED(list=name)
    for text, chance in reading.odds.items():
        if (spellings := entries.get(key := plain(text))) and not {STRUCK, NOT_A_DIGIT} & set(text):
            worth = max(1.0, LETTER_WORTH ** min(len(key), MOST_LETTERS) / (len(entries) * UNLISTED))
            for spelling in spellings:
                weights[spelling, ""] += chance * worth / UNLISTED
        else:
            (verdict,) = _verdicts(text, lambda word: [(word, unlisted)], reasons.NOT_LATIN)
            weights[verdict] += chance
    decoded = _decoded(reading, weights, 1 - sum(reading.odds.values()))
    # Gita is not Sita, and a word that is struck out is no entry, however well the rest fits.
    if reading.odds[reading.best] > CLEAR_WORD and plain(reading.best) != plain(decoded.value):
        return decoded._replace(doubt=decoded.doubt or reasons.READS_OTHERWISE(text=reading.best))
    return decoded._replace(doubt=decoded.doubt or reasons.CORRECTED) if STRUCK in reading.best else decoded
