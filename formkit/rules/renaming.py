"""Keeps a spec's rules in step when a field or an option is renamed. The rest of their text stays as it is.

These work on a spec's JSON, which may be a draft with mistakes. A rule that cannot be parsed is left alone.
"""

import ast
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from formkit.errors import InputError
from formkit.files import Json
from formkit.rules.syntax import Parsed, normal, parse, spelt

EXPRESSIONS = ("relevant", "constraint", "required", "check", "where", "sum")
Edits = dict[tuple[int, int], str]


class Name(NamedTuple):
    table: str | None
    own: str


class Place(NamedTuple):
    """Where a rule's text stands, and the table whose row it speaks of."""

    holder: Json
    key: str
    table: str | None


def rename_field(data: Json, before: str, after: str, table: str | None = None) -> None:
    """Changes whatever mentions a field, a table, a calculation, or a column of `table`.

    Call it while the field still has its old name, which is left for the caller to change.
    """
    form = _Form(data)
    changes = {Name(table, normal(before)): after}
    for field, owner in form.fields:
        if (owner, field.get("name")) == (table, before):
            changes |= {Name(table, normal(before + ending)): after + ending for ending in _endings(field)}
            if "list" in field:
                field.setdefault("list_column", before)
        if table and owner is None and field.get("name") == table:
            for key in ("totals", "page_totals"):
                if before in _list(field, key):
                    field[key] = [after if name == before else name for name in field[key]]
                    pages = ["", *(f"_{page}" for page in range(1, 101))]
                    changes |= {Name(None, normal(f"{before}_total{p}")): f"{after}_total{p}" for p in pages}
            if field.get("split_at") == before:
                field["split_at"] = after
            if isinstance(labels := field.get("row_labels"), dict):
                field["row_labels"] = {after if key == before else key: each for key, each in labels.items()}

    def edits(parsed: Parsed, text: str, scope: str | None) -> Edits:
        found: Edits = {}
        for node, name in form.names_in(parsed, parsed.tree, scope):
            start, end = parsed.span(node)
            if isinstance(node, ast.Attribute):
                start = text.index(".", parsed.span(node.value)[1]) + 1
            if name in changes:
                found[start, end] = spelt(changes[name])
        return found

    def plain(name: Any, scope: str | None) -> Any:
        if not isinstance(name, str):
            return name
        owner, _, own = name.partition(".")
        if normal(owner) in form.columns and own:
            column = changes.get(Name(owner, normal(own)), own)
            return f"{changes.get(Name(None, normal(owner)), owner)}.{column}"
        return changes.get(form.meant_by(normal(name), scope), name)

    form.rewrite(edits)
    for holder, key, scope in list(form.plain_names()):
        holder[key] = plain(holder[key], scope)


def rename_option(data: Json, field: str, before: str, after: str, table: str | None = None) -> None:
    """Changes the value wherever a rule compares it with that choice, or with a question of that matrix."""
    form = _Form(data)
    own = [each for each, owner in form.fields if (owner, each.get("name")) == (table, field)]
    endings = [ending for each in own if "questions" in each for ending in _endings(each)] or [""]
    subjects = {Name(table, normal(field + ending)) for ending in endings}

    def edits(parsed: Parsed, _: str, scope: str | None) -> Edits:
        named = {node for node, name in form.names_in(parsed, parsed.tree, scope) if name in subjects}
        found: Edits = {}
        for one, other in _compared(parsed.tree):
            for subject, option in ((one, other), (other, one)):
                if subject in named and isinstance(option, ast.Constant) and str(option.value) == before:
                    bare = isinstance(option.value, int) and after.isascii() and after.isdecimal()
                    found[parsed.span(option)] = after if bare and str(int(after)) == after else repr(after)
        return found

    form.rewrite(edits)
    for child, owner in form.fields:
        if (
            isinstance(parent := child.get("within"), str)
            and form.meant_by(normal(parent), owner) in subjects
        ):
            for option in _list(child, "options"):
                if isinstance(option, dict) and option.get("within") == before:
                    option["within"] = after
    for node, owner in form.nodes():
        if Name(owner, normal(str(node.get("field")))) in subjects:  # the server still wants the old value
            names = node.setdefault("values", {})
            names[after] = names.pop(before, before)


def _compared(tree: ast.expr) -> Iterator[tuple[ast.expr, ast.expr | None]]:
    for node in ast.walk(tree):
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.List(items) | ast.Tuple(items)]):
                yield from ((left, item) for item in items)
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                yield left, right
            case ast.Call(ast.Name("selected"), [choice, option]):
                yield choice, option
            case ast.Call(ast.Name("lookup"), [choice, ast.Dict(keys)]):
                yield from ((choice, key) for key in keys)


def _list(holder: Json, key: str) -> list[Any]:
    return found if isinstance(found := holder.get(key), list) else []


def _records(holder: Json, key: str) -> list[Json]:
    return [each for each in _list(holder, key) if isinstance(each, dict)]


def _endings(field: Json) -> list[str]:
    """What follows its name in the names of the further values that a field yields."""
    count = field.get("questions")
    numbers = range(1, min(count, 500) + 1) if isinstance(count, int) else ()
    parts = [*numbers, *(question.get("name") for question in _records(field, "questions"))]
    return [f"_{part}" for part in parts] + ["_other"] * bool(field.get("other"))


def _fields(holder: Json, table: str | None) -> Iterator[tuple[Json, str | None]]:
    for key, scope in (("fields", table), ("columns", str(holder.get("name")))):
        for field in _records(holder, key):
            yield field, scope
            yield from _fields(field, scope)


class _Form:
    def __init__(self, data: Json) -> None:
        self._data, self.fields = data, list(_fields(data, None))
        self._calculations = [(each, each.get("table")) for each in _records(data, "calculations")]
        self.columns: dict[str, set[str]] = {}
        for field, table in (*self.fields, *self._calculations):
            if isinstance(table, str):
                names = (normal(f"{field.get('name')}{ending}") for ending in ("", *_endings(field)))
                self.columns.setdefault(normal(table), set()).update(names)

    def meant_by(self, name: str, scope: str | None) -> Name:
        return Name(scope if name in self.columns.get(normal(str(scope)), ()) else None, name)

    def names_in(self, parsed: Parsed, node: ast.AST, scope: str | None) -> Iterator[tuple[ast.expr, Name]]:
        """Never a function's name."""
        match node:
            case ast.Name(word):
                if word not in ("true", "false"):
                    yield node, self.meant_by(str(parsed.name(node)), scope)
            case ast.Attribute(ast.Name() as table, column):
                yield table, Name(None, owner := str(parsed.name(table)))
                yield node, Name(owner, parsed.braced.get(column, column))
            case ast.Call(ast.Name("count_if" | "sum_if"), [rows, condition]):
                yield from self.names_in(parsed, rows, None)
                yield from self.names_in(parsed, condition, parsed.name(getattr(rows, "value", rows)))
            case _:
                for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
                    yield from self.names_in(parsed, child, scope)

    def nodes(self) -> Iterator[tuple[Json, str | None]]:
        """Those of an imported XLSForm's instance."""
        kept = self._data.get("xlsform")
        level: list[tuple[Json, str | None]]
        level = [(node, None) for node in _records(kept, "instance")] if isinstance(kept, dict) else []
        for node, table in level:
            yield node, node.get("table", table)
            level += [(child, node.get("table", table)) for child in _records(node, "children")]

    def _indicators(self) -> list[tuple[Json, str | None]]:
        return [(each, each.get("table")) for each in _records(self._data, "indicators")]

    def _expressions(self) -> Iterator[Place]:
        rules = [(rule, None) for rule in _records(self._data, "rules")]
        for holder, table in (*self.fields, *rules, *self._indicators()):
            yield from (Place(holder, key, table) for key in EXPRESSIONS)
        yield from (Place(holder, "value", table) for holder, table in self._calculations)
        yield from (Place(node, "calculation", table) for node, table in self.nodes())
        for indicator, table in self._indicators():
            yield from (Place(split, "field", table) for split in _records(indicator, "by"))

    def rewrite(self, edits: Callable[[Parsed, str, str | None], Edits]) -> None:
        for holder, key, table in self._expressions():
            if not isinstance(text := holder.get(key), str):
                continue
            try:
                found = edits(parse(text), text, table)
            except InputError:
                continue
            for (start, end), words in sorted(found.items(), reverse=True):
                text = text[:start] + words + text[end:]
            holder[key] = text

    def plain_names(self) -> Iterator[tuple[Any, Any, str | None]]:
        """Each place that holds a name as it is: a record or a list, the key or index, and the table."""
        for holder, table in (*self.fields, *self._indicators(), *self._calculations, *self.nodes()):
            for key in ("total_of", "within", "date", "by", "field", "time_field"):
                if isinstance(holder.get(key), str):
                    yield holder, key, table
            if "table" in holder:
                yield holder, "table", None
            if isinstance(pairs := holder.get("list_match"), dict):
                yield from ((pairs, column, table) for column in pairs)
            yield from ((holder["by"], index, table) for index in range(len(_list(holder, "by"))))
