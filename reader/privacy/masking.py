"""Finds phone numbers in names and notes, since chat apps and people name files after senders."""

import re
from collections.abc import Container

SHORTEST_NUMBER, LONGEST_NUMBER = 7, 16
"""Digits, of a phone number or an id that names one person."""

SHOWN = 2
"""Digits at the end of a number that the report leaves, so that staff can tell two senders apart."""

PURGED = "(purged)"
_ESCAPE = "(?i:%(?:2[0BD]|C2|A0))"
_UNSEEN = "[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
_GAP = rf"(?:{_UNSEEN}*+(?:{_ESCAPE}|[^\w/]|_)){{0,5}}{_UNSEEN}*+"
"""Any dash, space or bracket, also as a browser escapes it, and the unseen marks that chat apps add."""

_NUMBER = rf"\d(?:{_GAP}\d){{{SHORTEST_NUMBER - 1},}}"
_DAY = r"20[0-9]{2}([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12][0-9]|3[01])"
_TIME = r"[-_ T]?(?:[01][0-9]|2[0-3])([-_.]?)[0-5][0-9]\2[0-5][0-9]"
NUMBER = re.compile(_NUMBER)
NUMBER_OR_STAMP = re.compile(
    # Our own ids and the dates that scanners write come first, and are kept.
    rf"\bs[0-9a-f]{{15}}\b|(?<=version )[0-9a-f]{{8}}\b|(?<!\d){_DAY}(?:{_TIME})?(?![^\w/]?\d{{2}})"
    rf"|(?P<number>{_NUMBER})"
)


def masked(text: str) -> str:
    """Each long number, in any script and however grouped, keeps only its last digits."""

    def mask(match: re.Match[str]) -> str:
        if not match["number"]:
            return match[0]
        return re.sub(r"\d", "•", match[0][:-SHOWN]) + match[0][-SHOWN:]

    return NUMBER_OR_STAMP.sub(mask, text)


def without(numbers: Container[str], text: str) -> str:
    """The text without these numbers, however they are grouped and whatever digits stand around them."""

    def replacement(match: re.Match[str]) -> str:
        digits = "".join(str(int(digit)) for digit in re.findall(r"\d", re.sub(_ESCAPE, "", match[0])))
        lengths = range(SHORTEST_NUMBER, LONGEST_NUMBER + 1)
        stretches = (digits[at : at + n] for n in lengths for at in range(len(digits) - n + 1))
        return PURGED if any(stretch in numbers for stretch in stretches) else match[0]

    return NUMBER.sub(replacement, text)
