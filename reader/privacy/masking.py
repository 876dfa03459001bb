"""Hides what may be a phone number in a name, since chat apps and people name files after senders."""

import re

_DAY = r"20[0-9]{2}([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12][0-9]|3[01])"
_TIME = r"[-_ T]?(?:[01][0-9]|2[0-3])([-_.]?)[0-5][0-9]\2[0-5][0-9]"
_GAP = r"(?:[^\w/]|_){0,3}"
NUMBER = re.compile(
    # Our own ids and the dates that scanners write come first, and are kept.
    rf"\bs[0-9a-f]{{15}}\b|(?<=version )[0-9a-f]{{8}}\b|(?<!\d){_DAY}(?:{_TIME})?(?![^\w/]?\d{{2}})"
    rf"|(?P<phone>\d(?:{_GAP}\d){{6,}})"
)
SHOWN = 2


def masked(text: str) -> str:
    """Seven digits or more in a row, in any script and however grouped, keep only their last two."""

    def mask(match: re.Match[str]) -> str:
        if not match["phone"]:
            return match[0]
        return re.sub(r"\d", "•", match[0][:-SHOWN]) + match[0][-SHOWN:]

    return NUMBER.sub(mask, text)
