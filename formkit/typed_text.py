"""The one normal form in which typed text is stored, and the looser one in which it is compared."""

import re
import unicodedata

JOINERS = "\u200c\u200d"
"""They change the shape of the letters beside them, so Dari, Urdu and Hindi need them inside a word."""

IDLE_JOINERS = re.compile(rf"(?<!\S)[{JOINERS}]+|[{JOINERS}]+(?!\S)|(?<=[{JOINERS}])[{JOINERS}]+")
PRESENTATION_FORMS = re.compile("[\ufb00-\ufdef\ufe70-\ufefc]+")
"""The joined shapes of letters, which text copied from a PDF has in place of the letters."""

UNSEEN = re.compile("[\0-\b\x0e-\x1b\x7f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]")
"""Control codes, soft hyphens, spaces without width, and marks of direction."""

ONLY_SHAPING = re.compile(f"[{JOINERS}\u0640]")
OTHER_DIGITS = re.compile(r"[^\D0-9]")

YEH_WITHIN_A_WORD = re.compile(r"ي(?=[^\W\d])")
"""Both yehs look the same there. At the end of a word they differ, and in Pashto so does the meaning."""


def tidy(text: str) -> str:
    """As it is stored: each letter in one encoding, single spaces, and nothing that cannot be seen."""
    text = PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    lines = (" ".join(line.split()) for line in IDLE_JOINERS.sub("", UNSEEN.sub("", text)).splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))


def folded(text: str) -> str:
    """As it is compared and searched: also without spaces, joiners and capitals, and with ASCII digits."""
    if not text.isascii():
        text = ONLY_SHAPING.sub("", unicodedata.normalize("NFKC", UNSEEN.sub("", text)))
        text = OTHER_DIGITS.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFC", text))
        # Arabic and Persian keyboards give other codes for these letters.
        text = YEH_WITHIN_A_WORD.sub("ی", text.replace("ك", "ک").replace("ى", "ی"))
    return "".join(text.casefold().split())


def same(one: str, other: str) -> bool:
    """Whether two people who typed these read the same thing. A space between digits counts."""
    return one == other or folded(_parted(one)) == folded(_parted(other))


def _parted(text: str) -> str:
    return re.sub(r"(?<=\d)\s+(?=\d)", "|", tidy(text))
