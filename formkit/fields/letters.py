"""The field type `letters`."""

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import ClassVar

from formkit.errors import InputError, Problem
from formkit.fields import reasons
from formkit.fields.digits import GROUPS, LENGTH, Digits
from formkit.fields.likeliest import EMPTY
from formkit.fields.patterns import DIGITS, DigitPattern
from formkit.files import Json
from formkit.readings import BLANK, Decoded, Reading

CAPITALS = string.ascii_uppercase
LOOK_ALIKES = {"O": "0", "I": "1", "Z": "2", "S": "5", "G": "6", "B": "8"}
LOOK_ALIKES |= {digit: letter for letter, digit in LOOK_ALIKES.items()}

OUT_OF_PLACE = 0.02
"""The prior odds of a character that its box may not hold, unless it looks like one that it may."""


class Letters(Digits):
    """An id, a code or a name in Latin capitals, one to a box."""

    type_name = "letters"
    properties: ClassVar[Json] = {
        "length": LENGTH,
        "min_length": {"type": "integer", "minimum": 1, "description": "Fewer are flagged. By default 1."},
        "groups": GROUPS,
        "alphabet": {
            "type": "string",
            "pattern": "^[A-Za-z0-9 ]+$",
            "fix": 'List each character, such as "ABCDEF0123456789". They can be A to Z, 0 to 9 and a space.',
            "description": "What a box may hold, where a space stands for an empty box between words. "
            "By default A to Z and a space; with a `pattern` or a `list`, also digits.",
        },
        "pattern": {
            "type": "string",
            "maxLength": 300,
            "description": "A regular expression for the whole value, such as `[A-Z]{2}[0-9]{4}`.",
        },
    }
    example: ClassVar[Json] = {"label": "Household id", "length": 6, "pattern": "[A-Z]{2}[0-9]{4}"}
    box_kind = "letter"
    sensitive = True

    @property
    def numerals(self) -> tuple[str, ...]:
        return ("latin",)

    @cached_property
    def alphabet(self) -> str:
        mixed = "pattern" in self.settings or "list" in self.settings
        usual = CAPITALS + DIGITS * mixed + EMPTY * ("pattern" not in self.settings)
        return "".join(dict.fromkeys(self.settings.get("alphabet", usual).upper()))

    @cached_property
    def min_length(self) -> int:
        return int(self.settings.get("min_length", 1))

    @cached_property
    def _pattern(self) -> DigitPattern | None:
        pattern = self.settings.get("pattern")
        return DigitPattern(pattern, self.min_length, self.length, self.alphabet) if pattern else None

    def problems(self) -> Iterator[Problem]:
        if self.alphabet.isspace():
            yield Problem(".alphabet", "holds no letter or digit. List those that people may write.")
        else:
            yield from super().problems()

    def join(self, written: list[str]) -> str:
        return EMPTY.join("".join(written).split())

    def misplaced(self, written: list[str]) -> str:
        return ""

    def encode(self, value: str) -> list[str]:
        return [BLANK if char == EMPTY else char for char in value.ljust(self.length)[: self.length]]

    def parse(self, text: str) -> str:
        bare = "".join(c for c in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(c))
        value = (EMPTY if EMPTY in self.alphabet else "").join(re.sub(r"[-/.']", EMPTY, bare).split())
        if not value or set(value) - {*CAPITALS, *DIGITS, EMPTY}:
            raise InputError(
                f'"{text}" is not made of Latin letters and digits. Type A to Z and 0 to 9 only.'
            )
        if len(value) > self.length:
            raise InputError(f'"{text}" has {len(value)} characters. Type at most {self.length}.')
        return value

    def check(self, value: str) -> str:
        if strange := [char for char in value if char not in self.alphabet]:
            return reasons.OFF_ALPHABET(character=strange[0])
        if len(value) < self.min_length:
            return reasons.TOO_FEW_LETTERS(count=len(value), needed=self.min_length)
        return super().check(value)

    @cached_property
    def _listed_places(self) -> dict[int, list[str]]:
        """By length, what the entries of its list hold in each place."""
        by_length: dict[int, list[str]] = {}
        for entry in self.known or ():
            by_length.setdefault(len(entry), []).append(entry)
        return {
            n: ["".join(set(place)) for place in zip(*rows, strict=True)] for n, rows in by_length.items()
        }

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        inked = [at for at, reading in enumerate(readings) if reading.best != BLANK] or [0]
        first, count = inked[0], inked[-1] - inked[0] + 1
        places = self._listed_places.get(count) or (self._pattern and self._pattern.places(count))
        allowed = dict(enumerate(places or (), first))
        decoded = super().decode(
            [narrowed(r, allowed.get(at, self.alphabet)) for at, r in enumerate(readings)]
        )
        return (
            decoded._replace(doubt=reasons.SPOILT_LETTER) if decoded.doubt == reasons.SPOILT_BOX else decoded
        )

    def _candidate(self, random: Random) -> str:
        if self._pattern:
            return self._pattern.invent(random).strip()
        count = random.choice([self.length, random.randint(self.min_length, self.length)])
        return "".join(random.choices(self.alphabet.replace(EMPTY, ""), k=count))


def narrowed(reading: Reading, allowed: str) -> Reading:
    """The odds, given what the box may hold. A ring is an O among letters, and a zero among digits."""
    odds: dict[str, float] = {}
    for symbol, chance in reading.odds.items():
        fits = symbol in allowed or symbol not in CAPITALS + DIGITS
        twin = LOOK_ALIKES.get(symbol, "?")
        meant, weight = (symbol, 1.0) if fits else (twin, 1.0) if twin in allowed else (symbol, OUT_OF_PLACE)
        odds[meant] = odds.get(meant, 0) + chance * weight
    total = sum(odds.values()) + max(0, 1 - sum(reading.odds.values()))
    return reading._replace(odds={s: odds[s] / total for s in sorted(odds, key=lambda s: -odds[s])})
