"""Parses an XLSForm's expressions into the trees that Python's parser makes. Nothing is ever evaluated."""

import ast
import re
from functools import lru_cache

from formkit.errors import InputError
from formkit.rules.syntax import depth_of
from formkit.xlsform.remarks import UnprintableError

SELF = "."
MAX_LENGTH = 20_000
_STEP = r"(?:\.\.|\.(?!\d)|@?[^\W\d][\w.-]*(?::[\w.-]+)?)"
_START = rf"""(?:\$\{{[^}}]+\}}|instance\(\s*["'][^"']*["']\s*\)|current\(\s*\)|{_STEP})"""
_OPERATOR = re.compile(r"\s*(and|or|div|mod)(?![^\W\d])")
_TOKEN = re.compile(
    rf"""\s*(?:(?P<text>"[^"]*"|'[^']*')|(?P<number>\d+\.?\d*|\.\d+)|(?P<sign>[<>!]=|[-+*<>=(),\[\]])
    |(?P<function>(?!instance\(|current\()[A-Za-z][\w:-]*)\s*(?=\()|(?P<path>/?{_START}(?:/{_STEP})*))""",
    re.VERBOSE,
)
_SIGNS = {"=": "==", "div": "/", "mod": "%"}


@lru_cache(maxsize=2048)
def parse(xpath: str) -> ast.expr:
    """A `Name` is a path, such as `${age}`, `../age` or `SELF`. `a[b]/c` is read as Python's `a[b].c`."""
    if len(xpath := xpath.strip()) > MAX_LENGTH:
        raise UnprintableError("it is too long")
    names, words, at, after_value = list[str](), [""], 0, False
    while at < len(xpath):
        if after_value and (token := _OPERATOR.match(xpath, at)):
            kind, word = "sign", token[1]
        elif token := _TOKEN.match(xpath, at):
            kind = str(token.lastgroup)
            word = token[kind]
        else:
            raise UnprintableError("it cannot be understood")
        at, after_value = token.end(), kind in ("text", "number", "path") or word in (")", "]")
        if kind in ("path", "function"):
            words.append(f"{'.' * (words[-1] == ']')}_{len(names)}")
            names.append(word)
        elif kind == "sign":
            words.append(_SIGNS.get(word, word))
        else:
            words.append(
                repr(word[1:-1] if kind == "text" else float(word[:30]) if "." in word else int(word[:30]))
            )
    try:
        tree = ast.parse(" ".join(words).strip(), mode="eval").body
        depth_of(tree)
    except (SyntaxError, RecursionError, MemoryError, InputError) as error:
        raise UnprintableError("it cannot be understood") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names[int(node.id[1:])]
        elif isinstance(node, ast.Attribute):
            node.attr = names[int(node.attr[1:])].removeprefix("/")
    return tree
