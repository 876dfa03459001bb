"""The two things that say which page of which form a sheet is: its QR code and its alignment marks."""

import hashlib
import json
from typing import NamedTuple

PREFIX = "FK1"
MAX_BYTES = 152
"""What a 49-module QR code holds. Finer modules do not survive a photocopier."""

MARK_DICTIONARY = "DICT_5X5_1000"
MARK_IDS = 1000


class PageCode(NamedTuple):
    form: str
    fingerprint: str
    page: int
    run: str
    copy: int
    values: tuple[str, ...]
    """Of the `qr` fields, in the spec's order."""

    def __str__(self) -> str:
        values = json.dumps(self.values, ensure_ascii=False, separators=(",", ":"))
        return f"{PREFIX}|{self.form}|{self.fingerprint}|{self.page}|{self.run}|{self.copy}|{values}"


def parse_page_code(text: str) -> PageCode | None:
    """The code, or None if the text is someone else's."""
    try:
        prefix, form, fingerprint, page, run, copy, values = text.split("|", 6)
        code = PageCode(form, fingerprint, int(page), run, int(copy), tuple(map(str, json.loads(values))))
    except (ValueError, TypeError):
        return None
    return code if prefix == PREFIX else None


def mark_ids(fingerprint: str, page: int, count: int) -> list[int]:
    """Distinct ids that depend on the layout, so the marks name the page when the code is ruined."""
    stream = hashlib.shake_256(f"{fingerprint}/{page}".encode()).digest(128)
    ids = (int.from_bytes(stream[i : i + 2]) % MARK_IDS for i in range(0, len(stream), 2))
    return list(dict.fromkeys(ids))[:count]
