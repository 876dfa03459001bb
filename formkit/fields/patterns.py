"""Regular expressions for ids, unrolled so that none can be slow and values can be made up from them."""

import re
import warnings
from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any, TypeAlias

from formkit.errors import InputError

Mask: TypeAlias = tuple[str, ...]
"""The characters that each place of a value may hold."""

DIGITS = "0123456789"
MAX_MASKS = 500
MAX_STEPS = 10_000
TOO_INTRICATE = "it has too many alternatives. Simplify it, or use a master list."


class DigitPattern:
    """The values of `shortest` to `longest` characters of an alphabet that a pattern matches in full."""

    def __init__(self, pattern: str, shortest: int, longest: int, alphabet: str = DIGITS) -> None:
        self._longest, self._steps, self._alphabet = longest, 0, alphabet
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = _parser.parse(pattern)
        except (re.error, OverflowError) as error:
            raise InputError(f'it is no regular expression ({error}). Write one like "07[0-9]+".') from error
        self._masks = sorted(mask for mask in self._sequence(parsed) if len(mask) >= shortest)
        if not self._masks:
            count = longest if shortest == longest else f"{shortest} to {longest}"
            if alphabet != DIGITS:
                raise InputError(
                    f"it matches no value of {count} boxes. It has to match the whole value, in capitals "
                    'and digits alone: for dashes, use "groups".'
                )
            raise InputError(f"it matches no number of {count} digits. It has to match the whole number.")
        flat = "|".join("".join(f"[{digits}]" for digits in mask) for mask in self._masks)
        self.matches = re.compile(flat).fullmatch

    def invent(self, random: Random) -> str:
        return "".join(map(random.choice, random.choice(self._masks)))

    def places(self, length: int) -> list[str]:
        """What each place may hold in a value of this length; nothing if there is no such value."""
        masks = [mask for mask in self._masks if len(mask) == length]
        return ["".join(place) for place in zip(*masks, strict=True)]

    def _followed(self, starts: set[Mask], ends: set[Mask]) -> set[Mask]:
        self._steps += len(starts) * len(ends)
        if self._steps > MAX_STEPS:
            raise InputError(TOO_INTRICATE)
        masks = {start + end for start in starts for end in ends if len(start) + len(end) <= self._longest}
        if len(masks) > MAX_MASKS:
            raise InputError(TOO_INTRICATE)
        return masks

    def _sequence(self, items: Any) -> set[Mask]:
        masks: set[Mask] = {()}
        for operator, argument in items:
            masks = self._followed(masks, self._item(str(operator), argument))
        return masks

    def _item(self, operator: str, argument: Any) -> set[Mask]:
        match operator:
            case "AT":
                return {()}
            case "SUBPATTERN":
                return self._sequence(argument[-1])
            case "BRANCH":
                return set().union(*map(self._sequence, argument[1]))
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, body = argument
                once, masks = self._sequence(body), set[Mask]()
                repeated: set[Mask] = {()}
                enough = self._longest + 1  # more repeats than boxes add nothing new
                for count in range(min(most, enough) + 1):
                    masks |= repeated if count >= min(least, enough) else set()
                    repeated = self._followed(repeated, once)
                return masks
        digits = "".join(digit for digit in self._alphabet if _allows(operator, argument, ord(digit)))
        return {(digits,)} if digits else set()


def _allows(operator: str, argument: Any, code: int) -> bool:
    match operator:
        case "ANY":
            return True
        case "LITERAL" | "NOT_LITERAL":
            return bool(argument == code) == (operator == "LITERAL")
        case "RANGE":
            return bool(argument[0] <= code <= argument[1])
        case "CATEGORY":
            test = {"DIGIT": str.isdigit, "WORD": str.isalnum, "SPACE": str.isspace}[
                str(argument).split("_")[-1]
            ]
            return test(chr(code)) != ("NOT" in str(argument))
        case "IN":
            members = [(str(kind), member) for kind, member in argument if str(kind) != "NEGATE"]
            return any(_allows(*member, code) for member in members) == (len(members) == len(argument))
    raise InputError(r"it looks ahead or refers back. Use only digits, \d, [ ], ( | ), ?, *, + and { }.")
