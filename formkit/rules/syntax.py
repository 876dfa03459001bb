"""Parses a rule's text with Python's parser. The tree is data: it is never compiled or run."""

import ast
import keyword
import re
import unicodedata
import warnings
from functools import lru_cache
from typing import NamedTuple

from formkit.errors import InputError

MAX_DEPTH = 150
"""Parts within parts, calculations included. Python's stack holds no more."""

_TOKENS = re.compile(r"""("[^"]*"|'[^']*')|\$\{([^}]*)\}|(?<![<>=!])(=)(?!=)|(\s+)|([^\s"'$=]+|.)""")


class Parsed(NamedTuple):
    tree: ast.expr
    braced: dict[str, str]
    """The names that were written as ${name}, by the identifiers that stand for them in the tree."""

    depth: int
    pieces: list[tuple[str, str]]
    """Each stretch of the text, and what Python's parser was given for it."""

    def name(self, node: ast.AST) -> str | None:
        """The field or `table.column` that a node names."""
        if isinstance(node, ast.Name):
            return self.braced.get(node.id, node.id)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return f"{self.name(node.value)}.{self.braced.get(node.attr, node.attr)}"
        return None

    def span(self, node: ast.expr) -> tuple[int, int]:
        """Where a node stands in the text."""
        return self._place(node.col_offset, start=True), self._place(node.end_col_offset or 0, start=False)

    def _place(self, offset: int, *, start: bool) -> int:
        """The parser counts bytes."""
        place = 0
        for written, given in self.pieces:
            if offset < (size := len(encoded := given.encode())) or (offset == size and not start):
                return place + (
                    len(encoded[:offset].decode()) if written == given else len(written) * (offset > 0)
                )
            place, offset = place + len(written), offset - size
        return place


def normal(name: str) -> str:
    """A name as Python's parser spells it."""
    return unicodedata.normalize("NFKC", name)


def spelt(name: str) -> str:
    """A field's name as a rule has to spell it."""
    plain = name.isidentifier() and not keyword.iskeyword(name) and name not in ("true", "false")
    return name if plain else f"${{{name}}}"


@lru_cache(maxsize=2048)
def parse(text: str) -> Parsed:
    """The tree is shared, so leave it as it is."""
    braced: dict[str, str] = {}
    pieces = []
    for token in _TOKENS.finditer(text):
        _, name, equals, space, _ = token.groups()
        if name is not None:
            braced[given := f"__braced{len(braced)}"] = normal(name.strip())
        else:
            given = "==" if equals else " " * bool(token.start()) if space else token[0]
        pieces.append((token[0], given))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(given for _, given in pieces), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(
            f"it cannot be understood ({getattr(error, 'msg', 'it nests too deeply')}). Write it like "
            "age >= 15 and sex == 'female', and a name with a hyphen as ${first-visit}."
        ) from error
    return Parsed(tree, braced, depth_of(tree), pieces)


def depth_of(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    refuse_depth(depth)
    return depth


def refuse_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"it has parts within parts over {MAX_DEPTH} deep. Split it into several rules.")


def conjuncts(tree: ast.expr) -> list[ast.expr]:
    """The conditions that are joined by `and`."""
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        return [part for operand in tree.values for part in conjuncts(operand)]
    return [tree]
