"""Parses an XLSForm's expressions, and says them again as formkit's rules. Nothing is ever evaluated."""

import ast
import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass

from formkit.xlsform.remarks import UnprintableError

SELF = "."
MAX_LENGTH = 2000
_TOKEN = re.compile(
    r"""\s*(?:(?P<text>"[^"]*"|'[^']*')|\$\{(?P<field>[^}]+)\}|\.\./(?P<sibling>[\w.-]+)(?!/)
    |(?P<number>\d+\.?\d*|\.\d+)|(?P<self>\.(?!\.))|(?P<sign>[<>!]=|[-+*<>=(),]|(?:and|or|div|mod)\b)
    |(?P<function>[A-Za-z][\w:-]*)\s*(?=\()|(?P<other>\S))""",
    re.VERBOSE,
)
_SIGNS = {"=": "==", "div": "/", "mod": "%"}
_SAME = {"selected": "selected", "count_selected": "count", "sum": "sum", "min": "min", "max": "max"}


def parse(xpath: str) -> ast.expr:
    """A tree whose `Name`s are the XLSForm's questions, or `SELF`."""
    names: list[str] = []
    words = []
    for token in _TOKEN.finditer(xpath):
        kind = token.lastgroup or ""
        word = token[kind]
        if kind == "other" or len(xpath) > MAX_LENGTH:
            raise UnprintableError("it looks things up in a way that paper cannot")
        if kind in ("field", "sibling", "self"):
            words.append(f"_{len(names)}")
            names.append(word)
        elif kind == "text":
            words.append(repr(word[1:-1]))
        elif kind == "number":
            words.append(repr(float(word) if "." in word else int(word)))
        else:
            words.append(f"f_{re.sub('[:-]', '_', word)}" if kind == "function" else _SIGNS.get(word, word))
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise UnprintableError("it cannot be understood") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = node.id[2:] if node.id.startswith("f_") else names[int(node.id[1:])]
    return tree


def conjuncts(tree: ast.expr) -> list[ast.expr]:
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        return [part for operand in tree.values for part in conjuncts(operand)]
    return [tree]


def spelt(name: str) -> str:
    """A field's name as a rule has to spell it."""
    plain = name.isidentifier() and not keyword.iskeyword(name) and name not in ("true", "false")
    return name if plain else f"${{{name}}}"


@dataclass
class Rewriter:
    """`resolve` gives the tree for a question's name, or raises `UnprintableError`.

    With `for_value` the tree is that of a `Calculation`, in which a blank does not count as zero.
    """

    resolve: Callable[[str], ast.expr]
    is_checkbox: Callable[[str], bool]
    for_value: bool = False

    def condition(self, node: ast.expr) -> ast.expr:
        return _call("filled", self.value(node)) if isinstance(node, ast.Name) else self.value(node)

    def value(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name):
                return self.resolve(name)
            case ast.BoolOp(joiner, operands):
                return ast.BoolOp(joiner, [self.condition(operand) for operand in operands])
            case ast.Compare(
                ast.Call(ast.Name("string_length" | "count_selected"), [field]), [sign], [ast.Constant(0)]
            ) if isinstance(sign, ast.Gt | ast.NotEq | ast.Eq):
                filled = _call("filled", self.value(field))
                return ast.UnaryOp(ast.Not(), filled) if isinstance(sign, ast.Eq) else filled
            case ast.Compare(ast.Name(name) as field, [sign], [ast.Constant("OK")]) if self.is_checkbox(name):
                return ast.Compare(self.value(field), [sign], [ast.Constant("yes")])
            case ast.Compare(left, [sign], [right]):
                return ast.Compare(self.value(left), [sign], [self.value(right)])
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                return ast.BinOp(self._addend(left), sign, self._addend(right))
            case ast.BinOp(left, sign, right):
                return ast.BinOp(self.value(left), sign, self.value(right))
            case ast.UnaryOp(ast.USub() as sign, operand):
                return ast.UnaryOp(sign, self.value(operand))
            case ast.Call(ast.Name(function), arguments):
                return self._function(function, arguments)
            case ast.Constant():
                return node
        raise UnprintableError("it cannot be understood")

    def _addend(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Call(ast.Name("coalesce"), [field, ast.Constant(0)]) if not self.for_value:
                return self.value(field)  # in a sum, formkit counts a blank as zero anyway
        return self.value(node)

    def _function(self, function: str, arguments: list[ast.expr]) -> ast.expr:
        match function, arguments:
            case "true" | "false", []:
                return ast.Name(function)
            case "not", [operand]:
                return ast.UnaryOp(ast.Not(), self.condition(operand))
            case "number", [operand] if self.for_value:  # so that an id of 007 gives 7
                return ast.BinOp(self.value(operand), ast.Mult(), ast.Constant(1))
            case "coalesce", [ast.Name() as field, otherwise] if self.for_value:
                return ast.IfExp(self.condition(field), self.value(field), self.value(otherwise))
            case "number" | "date" | "string", [operand]:
                return self.value(operand)
            case "selected", [ast.Name(name) as field, _] if self.is_checkbox(name):
                return self.value(field)
            case "if", [test, then, otherwise]:
                return ast.IfExp(self.condition(test), self.value(then), self.value(otherwise))
            case _ if function in _SAME:
                return _call(_SAME[function], *map(self.value, arguments))
        raise UnprintableError(f"paper has nothing like {function.replace('_', '-')}()")


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function), list(arguments), [])
