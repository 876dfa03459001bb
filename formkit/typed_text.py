"""The one normal form in which typed text is stored, and the looser one in which it is compared."""

import re
import unicodedata

JOINERS = "\u200c\u200d"
"""They change the shape of the letters beside them, so Dari, Urdu and Hindi need them inside a word."""

IDLE_JOINERS = re.compile(rf"(?<!\S)[{JOINERS}]+|[{JOINERS}]+(?!\S)|(?<=[{JOINERS}])[{JOINERS}]+")
PRESENTATION_FORMS = re.compile("[\ufb00-\ufdef\ufe70-\ufefc]+")
"""The joined shapes of letters, which text copied from a PDF has in place of the letters."""

SAME_LETTER = str.maketrans({"ك": "ک", "ى": "ی", "\u0640": None} | dict.fromkeys(JOINERS))
"""Arabic and Persian keyboards give other codes for these letters. U+0640 only stretches a word."""

YEH_WITHIN_A_WORD = re.compile(r"ي(?=[^\W\d])")
"""Both yehs look the same there. At the end of a word they differ, and in Pashto so does the meaning."""


def tidy(text: str) -> str:
    """As it is stored: each letter in one encoding, single spaces, and nothing that cannot be seen."""
    text = PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    seen = "".join(
        c for c in text if c in JOINERS or c.isspace() or unicodedata.category(c) not in ("Cf", "Cc")
    )
    lines = (" ".join(line.split()) for line in IDLE_JOINERS.sub("", seen).splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))


def folded(text: str) -> str:
    """As it is compared and searched: also without spaces, joiners and capitals, and with ASCII digits."""
    if not text.isascii():
        text = YEH_WITHIN_A_WORD.sub("ی", unicodedata.normalize("NFKC", tidy(text)).translate(SAME_LETTER))
        text = unicodedata.normalize("NFC", "".join(str(unicodedata.decimal(char, char)) for char in text))
    return "".join(text.casefold().split())


def same(one: str, other: str) -> bool:
    """Whether two people who typed these read the same thing. A space between digits counts."""
    return one == other or folded(_parted(one)) == folded(_parted(other))


def _parted(text: str) -> str:
    return re.sub(r"(?<=\d)\s+(?=\d)", "|", tidy(text))
