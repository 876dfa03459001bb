"""Lists of people who must not be called, or not be kept. They hold salted hashes, never the values."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime

from reader.store.database import Store
from reader.store.settings import SALT, secret

DO_NOT_CALL, DO_NOT_KEEP = "call", "keep"


def plain_form(value: str) -> str:
    """What stays the same however a number or a name is written: 0701234567 is 701234567."""
    return value.lstrip("0") or "0" if value.isdecimal() else " ".join(value.casefold().split())


def _digest(salt: bytes, value: str) -> bytes:
    return hashlib.blake2b(value.encode(), key=salt, digest_size=12).digest()


class Blocklist:
    """Each office has its own salt, and merging brings several together. The latest word counts."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, name
        self._words: dict[bytes, dict[bytes, tuple[str, bool]]] = {}
        for salt, digest, active, at in store.rows(
            "SELECT salt, digest, active, at FROM blocklist WHERE list = ?", name
        ):
            self._words.setdefault(salt, {})[digest] = at, bool(active)

    def __bool__(self) -> bool:
        return bool(self._words)

    def __contains__(self, value: object) -> bool:
        plain = plain_form(str(value))
        words = (words.get(_digest(salt, plain), ("", False)) for salt, words in self._words.items())
        return max(words, default=("", False))[1]

    def set(self, values: Iterable[str], *, active: bool = True) -> None:
        salt, at = secret(self._store, SALT), datetime.now(UTC).isoformat(timespec="microseconds")
        for plain in map(plain_form, values):
            salts = [known for known, words in self._words.items() if _digest(known, plain) in words]
            for each in salts or [salt]:
                digest = _digest(each, plain)
                self._words.setdefault(each, {})[digest] = at, active
                self._store.insert(
                    "blocklist", list=self._name, salt=each, digest=digest, active=active, at=at
                )


def merge_blocklists(store: Store, source: Store) -> None:
    statement = """
        INSERT INTO blocklist VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET active = excluded.active, at = excluded.at WHERE excluded.at > at"""
    store.run_each(statement, source.stream("SELECT * FROM blocklist"))
