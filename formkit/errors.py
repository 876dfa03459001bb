"""Errors that a user can put right. Each message names the cause and the fix."""

import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MAX_LISTED = 30


class InputError(Exception):
    """The call, the spec or the template is wrong."""


@dataclass(frozen=True)
class Problem:
    path: str
    """Where in the JSON document, such as `$.fields[2].length`."""

    message: str

    def below(self, path: str) -> "Problem":
        return Problem(path + self.path, self.message)

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class SpecError(InputError):
    """Everything that is wrong with one spec or fields file."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        super().__init__("\n".join(map(str, self.problems)))


def cause_of(error: OSError) -> str:
    return f"{error.strerror or error} ({error.filename})" if error.filename else str(error.strerror or error)


def print_without_values(error: Exception) -> None:
    """The message of an exception may quote someone's value, so only its kind and place are shown."""
    print(*traceback.format_tb(error.__traceback__), type(error).__name__, sep="", file=sys.stderr)


def suggest(word: object, known: Iterable[object]) -> str:
    """The fix for a word that is not one of `known`."""
    by_lower = {str(name).lower(): str(name) for name in known}
    if close := get_close_matches(str(word).strip().lower(), by_lower, n=1):
        return f'Did you mean "{by_lower[close[0]]}"?'
    if len(by_lower) > MAX_LISTED:
        return f"Use one such as: {', '.join(list(by_lower.values())[:MAX_LISTED])}."
    return f"Use one of: {', '.join(by_lower.values())}." if by_lower else "Remove it."
