"""Who may use `formkit serve`. Only a hash of each secret is kept, so a copy of the folder lets no one in."""

import hashlib
import secrets
import time
from typing import NamedTuple

from reader.store.database import Store

INVITATION, SESSION = "invitation", "session"


class Pass(NamedTuple):
    kind: str
    name: str
    role: str
    expires: float


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(store: Store, kind: str, name: str, role: str, seconds: float) -> str:
    """Returns its secret. A person has one role, so their other passes take this one's."""
    secret = secrets.token_urlsafe(24)
    store.run("DELETE FROM passes WHERE expires <= ?", time.time())
    store.run("UPDATE passes SET role = ? WHERE name = ?", role, name)
    store.insert("passes", digest=_digest(secret), **Pass(kind, name, role, time.time() + seconds)._asdict())
    return secret


def _valid(store: Store, clauses: str = "", *values: object) -> list[Pass]:
    query = f"SELECT kind, name, role, expires FROM passes WHERE expires > ? {clauses}"
    return list(map(Pass._make, store.rows(query, time.time(), *values)))


def find_pass(store: Store, kind: str, secret: str) -> Pass | None:
    return next(iter(_valid(store, "AND digest = ? AND kind = ?", _digest(secret), kind)), None)


def valid_passes(store: Store) -> list[Pass]:
    return _valid(store, "ORDER BY name, expires")


def withdraw(store: Store, name: str, kind: str | None = None) -> None:
    """The person's passes of one kind, or all."""
    store.run("DELETE FROM passes WHERE name = ? AND kind = coalesce(?, kind)", name, kind)
