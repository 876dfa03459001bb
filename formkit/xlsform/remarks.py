"""What an import has to tell its user."""

from textwrap import shorten
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal[
    "choice",
    "left off",
    "not checked",
    "hard",
    "assumed",
    "changed",
    "left empty",
    "worked out",
    "other branch",
]
HEADINGS: dict[Kind, str] = {
    "left off": "Not on the paper form",
    "not checked": "Rules that paper does not check",
    "hard": "Skips that are hard to follow by hand",
    "assumed": "Sizes and meanings that were assumed",
    "changed": "Different on paper",
    "left empty": "Empty in the ODK export, since only a device knows them",
    "worked out": "Calculations that the ODK export fills in",
    "other branch": "Left to the other branches",
    "choice": "You can choose",
}
IN_SUMMARY: dict[Kind, int] = {"left off": 6, "not checked": 3, "hard": 2, "assumed": 3, "choice": 6}
"""How many lines of each kind are shown. The other kinds are only counted."""

LINE = 200


class Remark(NamedTuple):
    kind: Kind
    sheet: str
    row: int
    name: str
    message: str

    def __str__(self) -> str:
        if self.kind == "choice":
            return self.message
        return f"{self.sheet}, row {self.row}{f' ({self.name})' if self.name else ''}: {self.message}"


class UnprintableError(Exception):
    """Says why a question, or a rule, cannot go on paper."""

    def __init__(self, why: str = "", kind: Kind = "left off") -> None:
        super().__init__(why)
        self.kind = kind


def by_heading(remarks: list[Remark]) -> dict[str, list[str]]:
    sections = {heading: [str(r) for r in remarks if r.kind == kind] for kind, heading in HEADINGS.items()}
    return {heading: lines for heading, lines in sections.items() if lines}


def as_text(remarks: list[Remark]) -> str:
    sections = by_heading(remarks).items()
    return "".join("\n  ".join([f"{heading}:", *lines]) + "\n\n" for heading, lines in sections)


def summary(remarks: list[Remark]) -> list[str]:
    """Lines that fit on one screen."""
    lines = []
    for kind, heading in HEADINGS.items():
        if own := [shorten(str(remark), LINE, placeholder="…") for remark in remarks if remark.kind == kind]:
            shown = own[: IN_SUMMARY.get(kind, 0)]
            more = [f"and {len(own) - len(shown)} more"] * (0 < len(shown) < len(own))
            lines += [
                f"{heading}:" if shown else f"{heading}: {len(own)}",
                *(f"  {each}" for each in shown + more),
            ]
    return lines
