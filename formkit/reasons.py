"""Why a person must look at something: a code with details, which is worded only where it is shown.

    CUT_OFF = Reason("cut_off", "it is cut off")
    TOO_FEW = Reason("too_few", "it has {count} digits")

    Decoded(value, 0.9, TOO_FEW(count=7))       # stored as @too_few {"count": 7}

A code is part of the results format, so it never changes. A wording can be changed or translated at
any time. A plug-in may give a plain sentence instead, which is shown as it is.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any, Self

WORDINGS: dict[str, str] = {}
"""By code, for the reasons of every module that has been imported."""


class Reason(str):
    """As a string, it is its own code."""

    def __new__(cls, code: str, wording: str) -> Self:
        if WORDINGS.setdefault(f"@{code}", wording) != wording:
            raise ValueError(f'Two reasons have the code "{code}".')
        return super().__new__(cls, f"@{code}")

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)

    def __call__(self, **details: object) -> str:
        """With a value for each {name} in the wording. That of {cause} is another reason."""
        return f"{self} {json.dumps(details, ensure_ascii=False)}"

    def within(self, reasons: str) -> bool:
        """Whether it is among the reasons, with whatever details."""
        return any(reason.partition(" ")[0] == self for reason in reasons.split("\n"))

    def taken_from(self, reasons: str) -> str:
        """The other reasons."""
        return joined(reason for reason in reasons.split("\n") if not self.within(reason))


def details_of(reasons: str) -> dict[str, Any]:
    """Of all the reasons together. An earlier one's stand."""
    found: dict[str, Any] = {}
    for code, _, packed in (reason.partition(" ") for reason in reasons.split("\n")):
        if packed and code in WORDINGS:
            found = json.loads(packed) | found
    return found


def joined(reasons: Iterable[str]) -> str:
    return "\n".join(filter(None, reasons))


def worded(reasons: str, translate: Callable[[str], str] = str) -> str:
    """`translate` is given each English wording, and may be gettext's."""
    return reasons and "; ".join(_worded(reason, translate) for reason in reasons.split("\n"))


def _worded(reason: str, translate: Callable[[str], str]) -> str:
    code, _, packed = reason.partition(" ")
    if code not in WORDINGS:
        return reason
    details: dict[str, Any] = json.loads(packed or "{}")
    if "cause" in details:
        details["cause"] = worded(details["cause"], translate)
    return translate(WORDINGS[code]).format_map(details)
