"""Walks the instance of the XLSForm that a spec came from, or that was written for it."""

from collections.abc import Iterator

from formkit.files import Json
from formkit.spec.model import Spec


def nodes_in(nodes: list[Json], table: str | None = None) -> Iterator[tuple[str | None, Json]]:
    """Each node that holds a value, after the table whose rows fill it."""
    for node in nodes:
        if "children" in node:
            yield from nodes_in(node["children"], node.get("table", table))
        else:
            yield node.get("table", table), node


def tables_of(repeat: Json) -> set[str]:
    """A repeat that was too wide for the page stands in several tables, whose rows belong together."""
    return {repeat["table"], *(table for table, _ in nodes_in([repeat]) if table)}


def tables_with(spec: Spec, table: str) -> set[str]:
    nodes = list(spec.data.get("xlsform", {}).get("instance", ()))
    for node in nodes:
        if "children" in node and "table" in node and table in (tables := tables_of(node)):
            return tables
        nodes += node.get("children", ())
    return {table}
