"""What DHIS2's metadata files say: data sets, their data elements, categories and organisation units."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from formkit.errors import InputError
from formkit.files import Json, parse_json, read_bytes
from formkit.typed_text import folded

MAX_MB = 200
UID = re.compile("[A-Za-z][A-Za-z0-9]{10}")
LENGTHS = {"Weekly": "week", "Monthly": "month", "Quarterly": "quarter", "Yearly": "year"}
NAME_KEYS = ("name", "displayName", "shortName", "formName", "code")
KINDS = ("dataSets", "dataElements", "categoryOptions", "categoryOptionCombos", "organisationUnits")


class Catalogue:
    """Things of one kind, found by id or by any of their names."""

    def __init__(self, things: Iterable[Json]) -> None:
        self.things = {thing["id"]: thing for thing in things}
        self._named: dict[str, set[str]] = defaultdict(set)
        for id, thing in self.things.items():
            for name in filter(None, map(thing.get, NAME_KEYS)):
                self._named[folded(name)].add(id)

    def ids(self, text: str) -> list[str]:
        return [text] if text in self.things else sorted(self._named.get(folded(text), ()))

    def name(self, id: str) -> str:
        thing = self.things.get(id, {})
        return str(thing.get("name") or thing.get("displayName") or id)

    def plain_name(self, id: str) -> str:
        """One that stands for it alone."""
        return name if self.ids(name := self.name(id)) == [id] else id

    def names(self) -> list[str]:
        return [self.name(id) for id in self.things]


class Element(NamedTuple):
    id: str
    value_type: str
    combinations: dict[frozenset[str], str]
    """Each category option combination's id, by its options. With no categories, "" by no options."""

    @property
    def options(self) -> frozenset[str]:
        return frozenset[str]().union(*self.combinations)


class DataSet:
    def __init__(self, about: Json, every: dict[str, Catalogue]) -> None:
        self.id: str = about["id"]
        self.name = every["dataSets"].name(self.id)
        self.period_type: str = about.get("periodType", "Monthly")
        self._combinations = every["categoryOptionCombos"].things.values()
        self._defaults = set(every["categoryOptions"].ids("default"))
        self.elements: dict[str, Element] = {}
        for member in about.get("dataSetElements", ()):
            element = every["dataElements"].things.get(id := member["dataElement"]["id"], {})
            combinations = {_options(each): each["id"] for each in self._of(member) or self._of(element)}
            self.elements[id] = Element(
                id, element.get("valueType", "NUMBER"), combinations or {frozenset(): ""}
            )
        self.element_names = _those(every["dataElements"], self.elements)
        self.options = _those(
            every["categoryOptions"], (o for e in self.elements.values() for o in e.options)
        )
        self.attributes = Catalogue(self._of(about))
        """If it has any, each value is reported under one of them, such as a partner or a project."""

        assigned = [unit["id"] for unit in about.get("organisationUnits", ())]
        units = every["organisationUnits"]
        self.units = _those(units, assigned) if assigned else units

    def _of(self, thing: Json) -> list[Json]:
        """The combinations of its categories. DHIS2 fills the one called "default" in by itself."""
        wanted = thing.get("categoryCombo", {}).get("id")
        own = (each for each in self._combinations if each.get("categoryCombo", {}).get("id") == wanted)
        return [each for each in own if each.get("name") != "default" and _options(each) - self._defaults]


def _options(combination: Json) -> frozenset[str]:
    return frozenset(option["id"] for option in combination.get("categoryOptions", ()))


def _those(catalogue: Catalogue, ids: Iterable[str]) -> Catalogue:
    return Catalogue(catalogue.things.get(id, {"id": id}) for id in sorted(set(ids)))


class Metadata:
    def __init__(self, paths: Iterable[Path]) -> None:
        found: dict[str, dict[str, Json]] = {kind: {} for kind in KINDS}
        try:
            for path in paths:
                document = parse_json(read_bytes(path, MAX_MB), path)
                for kind in KINDS:
                    for thing in document.get(kind, ()):
                        found[kind].setdefault(thing["id"], {}).update(thing)
            every = {kind: Catalogue(things.values()) for kind, things in found.items()}
            self.names = every["dataSets"]
            self.data_sets = {id: DataSet(about, every) for id, about in self.names.things.items()}
        except (AttributeError, KeyError, TypeError):
            self.data_sets = {}
        if not any(data_set.elements for data_set in self.data_sets.values()):
            raise InputError(
                "The metadata hold no data set with data elements. In the Import/Export app of DHIS2, choose "
                '"Metadata dependency export", your data set and uncompressed JSON, and give that file.'
            )
