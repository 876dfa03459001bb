"""Finds a server's password or token in the environment or in the system's keyring."""

import os
from contextlib import suppress

import keyring
from keyring.errors import KeyringError

from formkit.errors import InputError
from reader.sending.base import SendOptions
from reader.sending.run import address_of

VARIABLE = "FORMKIT_SECRET"


def _entry(options: SendOptions) -> tuple[str, str]:
    return f"formkit {address_of(options)}", options.user or "token"


def saved_secret(options: SendOptions) -> str | None:
    if secret := os.environ.get(VARIABLE):
        return secret
    with suppress(KeyringError):  # a server or a bare Linux has no keyring
        return keyring.get_password(*_entry(options))
    return None


def save_secret(options: SendOptions, secret: str) -> None:
    try:
        keyring.set_password(*_entry(options), secret)
    except KeyringError:
        raise InputError(f"This computer has no keyring to remember it in. Set {VARIABLE} instead.") from None
