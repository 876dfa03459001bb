"""An answer that is written as a number from a printed key. Plug-ins can use it as `choice` does."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from math import prod

from formkit.drawing.shapes import Drawing, flowed
from formkit.drawing.style import Style
from formkit.fields.base import Room
from formkit.fields.digits import Digits
from formkit.readings import Decoded, Reading
from formkit.reasons import Reason

UNKNOWN_CODE = Reason("unknown_code", "{code} is not a code on the key")
CODE_TWICE = Reason("code_twice", "a code is written twice")
LONGEST_OWN_CODE = 4
"""A value of so many digits, or fewer, serves as its own code."""

APART = 3.0


class _Code(Digits):
    """The boxes of one code. Knowing the key, it reads a doubtful digit as one that is on it."""

    def __init__(self, codes: Sequence[str], style: Style) -> None:
        super().__init__({"length": max(map(len, codes)), "sensitive": False}, style)
        self.numbers = {int(code) for code in codes}

    def check(self, value: str) -> str:
        return "" if value.isdecimal() and int(value) in self.numbers else UNKNOWN_CODE(code=value)


def codes_for(values: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """Each value's code. Sheets in the field are read by this rule, so it must never change.

    The codes that it makes up are all of one length, so that one which has lost a digit is no code.
    """
    codes, taken = dict(given), {int(code) for code in given.values()}
    for value in values:
        is_code = value.isascii() and value.isdecimal() and len(value) <= LONGEST_OWN_CODE
        if is_code and value not in codes and int(value) not in taken:
            codes[value] = value
            taken.add(int(value))
    digits = next(n for n in count(1) if len(values) < 9 * 10 ** (n - 1) + (n == 1))
    free = (
        str(number) for number in count(1 if digits == 1 else 10 ** (digits - 1) + 1) if number not in taken
    )
    return {value: codes.get(value) or next(free) for value in values}


class WrittenCodes:
    """Room for `answers` codes. `codes` gives each value its digits, in the order of the key."""

    def __init__(self, codes: Mapping[str, str], style: Style, answers: int = 1) -> None:
        self.codes, self.answers = codes, answers
        self._values = {int(code): value for value, code in codes.items()}
        self._one = _Code(list(codes.values()), style)

    def value_of(self, code: str) -> str | None:
        return self._values.get(int(code)) if code.isdecimal() and len(code) < 20 else None

    def legend(self) -> str:
        """A code that comes to mean something else makes another version of the form."""
        return sha256(repr(sorted(self._values.items())).encode()).hexdigest()

    def draw(self, room: Room) -> Drawing:
        width = float("inf") if room.in_table else room.width
        return flowed([self._one.draw(room)] * self.answers, width, (APART, 1.5), rtl=self._one.style.rtl)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        each = len(readings) // self.answers
        read = [self._one.decode(readings[at : at + each]) for at in range(0, len(readings), each)]
        values = [value for one in read if (value := self.value_of(one.value))]
        doubt = next((one.doubt for one in read if one.doubt), "")
        rivals = map(self.value_of, read[0].candidates if self.answers == 1 else ())
        return Decoded(
            " ".join(value for value in self.codes if value in values),
            prod(one.confidence for one in read),
            doubt or (CODE_TWICE if len(set(values)) < len(values) else ""),
            blank=all(one.blank for one in read),
            candidates=tuple(filter(None, rivals)),
        )

    def encode(self, value: str) -> list[str]:
        codes = [*(self.codes.get(one, "") for one in value.split()), *[""] * self.answers]
        return [symbol for code in codes[: self.answers] for symbol in self._one.encode(code)]
