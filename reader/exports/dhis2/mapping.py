"""The mapping: a table, kept in Excel, that says what DHIS2 calls each indicator, answer and place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from formkit.errors import InputError, suggest
from formkit.spreadsheets import read_sheet
from formkit.typed_text import folded
from reader.exports.dhis2.metadata import LENGTHS, UID, Catalogue, DataSet, Element, Metadata

COLUMNS = ("form", "kind", "name", "value", "dhis2")
FORMAT, METADATA, DATA_SET, CALENDAR = "format", "metadata", "data set", "calendar"
ATTRIBUTE, PLACE, INDICATOR, SPLIT = "attribute", "place", "indicator", "split"
KINDS = (FORMAT, METADATA, DATA_SET, CALENDAR, ATTRIBUTE, PLACE, INDICATOR, SPLIT)
MAPPING_FORMAT = "1"
CALENDARS = ("gregorian", "solar_hijri")
NOT_SENT = "none"
"""In the column dhis2: left out on purpose. An empty cell means that no one has said yet."""


class Entry(NamedTuple):
    form: str
    kind: str
    name: str = ""
    value: str = ""
    dhis2: str = ""
    row: int = 0

    @property
    def key(self) -> tuple[str, ...]:
        return folded(self.form), self.kind, folded(self.name), folded(self.value)


class Target(NamedTuple):
    element: Element
    options: frozenset[str]
    """Those that all of the indicator's figures have, as "boys" has Male."""


@dataclass
class FormMapping:
    """What is left out on purpose is None here, and what no one has mapped is absent."""

    data_set: DataSet
    length: str
    solar: bool | None = None
    attribute: str = ""
    place: str = ""
    """The field that says where. Empty if all sheets are of one place."""

    units: dict[str, str | None] = field(default_factory=dict)
    targets: dict[str, Target | None] = field(default_factory=dict)
    options: dict[str, dict[str, str | None]] = field(default_factory=dict)
    """By a split's name and its answer. Like `units`, with folded keys."""


def read_entries(path: Path) -> list[Entry]:
    entries: dict[tuple[str, ...], Entry] = {}
    table = read_sheet(path, {name: name for name in COLUMNS})
    if lacking := [name for name in COLUMNS if name not in table.columns]:
        raise InputError(
            f"{path} lacks the columns {', '.join(lacking)}. Is it the mapping that formkit drafted?"
        )
    for row in table.rows:
        number, cells = row.number, row.cells
        form, kind, *rest = (cells.get(name, "").strip().removeprefix("'") for name in COLUMNS)
        entry = Entry(form, kind.casefold(), rest[0], rest[1], rest[2], number)
        if entry.kind not in KINDS:
            raise InputError(f'{path}, row {number}: there is no kind "{kind}". {suggest(kind, KINDS)}')
        if entry.kind == FORMAT and entry.value != MAPPING_FORMAT:
            raise InputError(
                f"{path} has format {entry.value}, which this formkit cannot read. Upgrade formkit."
            )
        if (earlier := entries.setdefault(entry.key, entry)).dhis2 != entry.dhis2:
            raise InputError(f"{path}: rows {earlier.row} and {number} map one thing in two ways. Keep one.")
    return list(entries.values())


def metadata_files(path: Path, entries: list[Entry]) -> list[Path]:
    return [path.parent / entry.value for entry in entries if entry.kind == METADATA]


def read_mapping(path: Path) -> dict[str, FormMapping]:
    """By folded form id, for each form whose data set is named."""
    entries = read_entries(path)
    metadata, forms = Metadata(metadata_files(path, entries)), dict[str, FormMapping]()
    faults, named = [], {folded(entry.form) for entry in entries if entry.kind == DATA_SET}
    for entry in sorted(entries, key=lambda entry: entry.kind != DATA_SET):
        try:
            if entry.kind == DATA_SET and entry.dhis2 and not _is_left_out(entry):
                forms[folded(entry.form)] = _form_mapping(
                    metadata.data_sets[_id(metadata.names, entry.dhis2)]
                )
            elif folded(entry.form) in forms:
                _take(forms[folded(entry.form)], entry)
            elif entry.kind not in (FORMAT, METADATA) and folded(entry.form) not in named:
                raise InputError(
                    f'the form "{entry.form}" has no row "{DATA_SET}". {suggest(entry.form, named)}'
                )
        except InputError as error:
            faults.append(f"{path}, row {entry.row}: {error}")
    if faults := faults or list(_gaps(path, forms)):
        raise InputError("\n".join(faults))
    return forms


def _is_left_out(entry: Entry) -> bool:
    return entry.dhis2.casefold() in (NOT_SENT, "-")


def _form_mapping(data_set: DataSet) -> FormMapping:
    if data_set.period_type not in LENGTHS:
        raise InputError(
            f"its periods are {data_set.period_type}. formkit reports {', '.join(LENGTHS)} ones."
        )
    return FormMapping(data_set, LENGTHS[data_set.period_type])


def _gaps(path: Path, forms: dict[str, FormMapping]) -> Iterator[str]:
    if not forms:
        yield f'{path} names no data set. Fill in the column dhis2 of the row "{DATA_SET}".'
    for id, form in forms.items():
        if form.data_set.attributes.things and not form.attribute:
            names = suggest("", form.data_set.attributes.names())
            yield f'{path}: {form.data_set.name} needs a row "{ATTRIBUTE}" for {id}. {names}'


def _take(form: FormMapping, entry: Entry) -> None:
    data_set, text, left_out = form.data_set, entry.dhis2, _is_left_out(entry)
    if entry.kind == PLACE:
        if form.place and folded(form.place) != folded(entry.name):
            raise InputError(f'the places above go by "{form.place}". Use one field for all of a form.')
        form.place = form.place or entry.name
    if not text:
        return
    if entry.kind == CALENDAR:
        if text.casefold() not in CALENDARS:
            raise InputError(f'there is no calendar "{text}". {suggest(text, CALENDARS)}')
        form.solar = text.casefold() == "solar_hijri"
    elif entry.kind == ATTRIBUTE:
        form.attribute = _id(data_set.attributes, text)
    elif entry.kind == PLACE:
        # A data set's own file may lack its organisation units, and then only their ids can be given.
        unlisted = not data_set.units.things and UID.fullmatch(text)
        form.units[folded(entry.value)] = (
            None if left_out else text if unlisted else _id(data_set.units, text)
        )
    elif entry.kind == SPLIT:
        option = None if left_out else _id(data_set.options, text)
        form.options.setdefault(folded(entry.name), {})[folded(entry.value)] = option
    elif entry.kind == INDICATOR:
        form.targets[entry.name] = None if left_out else _target(data_set, text)


def _target(data_set: DataSet, text: str) -> Target:
    """A data element, perhaps with category options after it: `Admissions + Male`."""
    name, *options = [text] if data_set.element_names.ids(text) else text.split(" + ")
    element = data_set.elements[_id(data_set.element_names, name)]
    if (ids := frozenset(_id(data_set.options, option) for option in options)) - element.options:
        raise InputError(f'{name} is not split by {" and ".join(options)}. Leave out what follows the "+".')
    return Target(element, ids)


def _id(catalogue: Catalogue, text: str) -> str:
    if len(ids := catalogue.ids(text)) > 1:
        raise InputError(f'DHIS2 has several called "{text}". Give the id of one: {", ".join(ids)}.')
    if not ids:
        fix = suggest(text, catalogue.names()) if catalogue.things else "Give its id of 11 characters."
        raise InputError(f'the metadata have no "{text}" for this data set. {fix}')
    return ids[0]
