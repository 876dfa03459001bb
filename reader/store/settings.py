"""What a results folder remembers, each with its type and its rule for merging."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from reader.store.database import Store

Value = TypeVar("Value")


@dataclass(frozen=True)
class Setting(Generic[Value]):
    name: str
    default: Value
    merged: Callable[[Value, Value], Value] | None
    """From this folder's value and another's. None if it says something about one folder alone."""

    changes_statuses: bool = False

    def get(self, store: Store) -> Value:
        text = store.one("SELECT value FROM settings WHERE name = ?", self.name)
        value: Value = self.default if text is None else json.loads(str(text))
        return value

    def set(self, store: Store, value: Value) -> bool:
        """Returns whether that is a change."""
        if changed := value != self.get(store):
            store.insert("settings", name=self.name, value=json.dumps(value))
        return changed

    def of(self, subject: str) -> Self:
        """For a setting that each file or list has."""
        return replace(self, name=f"{self.name} {subject}")


def _first(ours: str, theirs: str) -> str:
    return ours or theirs


def _both(ours: list[str], theirs: list[str]) -> list[str]:
    return list(dict.fromkeys([*ours, *theirs]))


REVIEW_BELOW = Setting[float]("review_below", 0.97, max, changes_statuses=True)
"""A value with less confidence is flagged."""

DOUBLE_ENTRY = Setting[list[str]]("double_entry", [], _both, changes_statuses=True)
"""The columns that are typed twice, beside those for which a form asks it."""

MODEL = Setting[str]("model", "", _first)
"""The folder of the user's own model, for pages that a person places by hand."""

SALT = Setting[str]("salt", "", _first)
SHARING_KEY = Setting[str]("sharing key", "", _first)

UTC_OFFSET = Setting[str]("utc offset", "", _first)
"""Paper gives no time zone. The first export's is kept, so that the same sheet gives the same XML."""

REVISION = Setting[int]("revision", 0, None)
"""Grows with each change that the folder's files show."""

PUBLISHED = Setting[list[Any]]("published", ["", None], None)
"""Of each file: its stamp when it was last written, and the revision that it shows."""

REFRESH_UP_TO = Setting[int]("refresh_up_to", 0, None)
"""The number of the last sheet page that has yet to follow a change of `DOUBLE_ENTRY`."""

ADDED_FIELDS = Setting[list[list[str]]]("fields added to", [], None)
"""Of each adopted form: for each earlier version whose sheets it took over, the fields that that lacked."""

PURGED_FROM = Setting[int]("purged from", 0, None)
"""Of each call list: how many of its numbers were purged since it was exported."""

ENFORCED_AT = Setting[int | None]("enforced at", None, None)
ENFORCED_UP_TO = Setting[list[Any]]("enforced up to", [0, 0, 0, None], None)
NAMES_MASKED_UP_TO = Setting[int]("file names masked up to", 0, None)
UNCOMPACTED = Setting[bool]("uncompacted", False, None)
"""These four say how far the purges have been carried out."""

SETTINGS: list[Setting[Any]] = [each for each in list(globals().values()) if isinstance(each, Setting)]


def secret(store: Store, setting: Setting[str]) -> bytes:
    """Random bytes, made at the first call and the same from then on."""
    if not setting.get(store):
        store.run(
            "INSERT OR IGNORE INTO settings VALUES (?, ?)", setting.name, json.dumps(secrets.token_hex(32))
        )
    return bytes.fromhex(setting.get(store))


def merge_settings(store: Store, source: Store) -> bool:
    """The stricter wins, but a new folder has no view of its own. Returns whether statuses may change."""
    new, changed = not store.fingerprints(), False
    for setting in SETTINGS:
        if setting.merged:
            theirs = setting.get(source)
            value = theirs if new else setting.merged(setting.get(store), theirs)
            changed |= setting.set(store, value) and setting.changes_statuses
    return changed


def total_purged_from_lists(store: Store) -> int:
    return int(store.one("SELECT total(value) FROM settings WHERE name LIKE ?", PURGED_FROM.of("%").name))
