"""Lists of known values, such as workers' ids. They are copied into the spec, and so into the template."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from formkit.errors import InputError, suggest
from formkit.fields import Question
from formkit.files import Json

Entry: TypeAlias = str | dict[str, str]


def own_column(question: Question) -> str:
    return str(question.settings.get("list_column", question.name))


def columns_used(question: Question) -> list[str]:
    return [own_column(question), *question.settings.get("list_match", ())]


def read_list(path: Path, columns: Iterable[str]) -> list[Entry]:
    from formkit.spreadsheets import read_sheet

    wanted = list(dict.fromkeys(columns))
    sheet = read_sheet(path, {column: column for column in wanted})
    for column in wanted:
        if column not in sheet.columns:
            found = [*sheet.columns, *sheet.ignored]
            raise InputError(f'{path} has no column "{column}". {suggest(column, found)}')
    return [row.cells for row in sheet.rows]


def column_of(lists: Json, name: str, column: str, question: Question) -> list[str]:
    """A list's column, as values of the question."""
    if name not in lists:
        raise InputError(
            f'there is no list "{name}" under "lists". {suggest(name, lists) if lists else "Add it."}'
        )
    values = []
    for entry in lists[name]:
        if isinstance(entry, dict) and column not in entry:
            raise InputError(f'an entry of the list "{name}" has no "{column}". {suggest(column, entry)}')
        try:
            values.append(question.typed(entry if isinstance(entry, str) else entry[column]))
        except InputError as error:
            raise InputError(f'in the column "{column}" of the list "{name}": {error}') from error
    return values


def known_values(lists: Json, question: Question) -> frozenset[str]:
    name = question.settings["list"]
    known = frozenset(filter(None, column_of(lists, name, own_column(question), question)))
    if not known:
        raise InputError(f'the list "{name}" is empty. Add its entries.')
    return known
