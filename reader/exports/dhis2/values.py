"""Works out the data values, with the corrections that earlier ones now need."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from formkit.errors import InputError, SpecError, suggest
from formkit.files import Json
from formkit.rules.indicators import Indicator
from formkit.rules.terms import Names
from formkit.spec.model import Spec
from formkit.typed_text import folded
from reader.exports.base import Options
from reader.exports.dataset import Dataset
from reader.exports.dhis2.mapping import NOT_SENT, FormMapping, Target, read_mapping
from reader.exports.dhis2.metadata import DataSet
from reader.exports.indicators import in_span, specs_with_indicators
from reader.indicators.count import Count, Figure, Place
from reader.indicators.lines import Line
from reader.indicators.measures import Verdict
from reader.sheets.views import Sheet
from reader.store.database import Store
from reader.store.exported import EITHER, FILES, Reported, purges_by_sheet, record_reported, reported

AWAITING = "figures held back: review may still change them"
UNMAPPED = "figures held back: some of their rows are not mapped"
INCOMPLETE = "figures held back: some of their rows were purged, or are of another version or unit"
PURGED = "figures left as they were: their sheets were purged since"
DELETED = ""
NO_ZERO = frozenset({"INTEGER_POSITIVE", "INTEGER_NEGATIVE"})
LISTED = 10


class Cell(NamedTuple):
    data_set: str
    period: str
    unit: str
    element: str
    combination: str
    attribute: str

    @property
    def within(self) -> str:
        """Names it within its period and unit."""
        return " ".join(self[3:])

    def as_json(self, value: str) -> Json:
        period = self.period.replace("-", "").replace("W0", "W")
        named = {"dataElement": self.element, "period": period, "orgUnit": self.unit}
        combined = {"categoryOptionCombo": self.combination, "attributeOptionCombo": self.attribute}
        ending = {"value": value} if value != DELETED else {"deleted": True}
        return named | {key: id for key, id in combined.items() if id} | ending


class DataValues:
    """`server` is the one that they are for, or `FILES`."""

    def __init__(self, data: Dataset, options: Options, server: str = FILES) -> None:
        if not options.mapping:
            raise InputError(
                "DHIS2 needs --mapping FILE, which says what it calls your indicators. To draft one, export "
                "with --format dhis2-mapping --metadata METADATA.json --out mapping.xlsx."
            )
        if options.batch or options.date:
            raise InputError(
                "A figure in DHIS2 is of a whole period and place. Limit it with --period or --only."
            )
        self.counts, self.notes = Counter[str](), list[str]()
        self._data, self._options, self._server = data, options, server
        self._forms = read_mapping(options.mapping)
        self.data_sets: dict[str, DataSet] = {}
        self._sides: dict[Cell, tuple[Indicator, list[Figure]]] = {}
        self._held: dict[tuple[str, ...], str] = {}
        """By the first four parts of a cell. Without a unit, it holds what has vanished in any."""

        self._sheets: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._rows: dict[str, int] = {}
        self._unmapped: dict[str, None] = {}
        self._purges = purges_by_sheet(data.store)
        self._empty: dict[tuple[str, str, str], str] = {}
        """What a figure that has vanished becomes, by the data set, data element and attribute in use."""

        specs = specs_with_indicators(data.forms, options.spec)
        for id, spec in specs.items():
            if form := self._forms.get(folded(id)):
                self._add_form(spec, form)
            else:
                self.notes.append(f"{id} has no data set in the mapping, and is left out.")
        if not self.data_sets:
            raise InputError(f"{options.mapping} names none of the forms here. Draft it again.")
        self._before = {id: reported(data.store, id) for id in self.data_sets}
        self.values = dict(sorted(self._values()))
        if names := list(self._unmapped):
            more = f"; and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
            self.notes.append(
                f"Not in the mapping: {'; '.join(names[:LISTED])}{more}. Draft it again to add their rows, "
                f'and fill in what DHIS2 calls each, or "{NOT_SENT}".'
            )

    def _add_form(self, spec: Spec, form: FormMapping) -> None:
        if others := self._data.limits.values.keys() - {form.place}:
            raise InputError(
                f"{', '.join(others)} does not say where in the mapping, so it cannot limit figures."
            )
        self.data_sets[form.data_set.id] = form.data_set
        every = {settings["name"]: settings for settings in spec.data["indicators"]}
        for name in form.targets.keys() - every.keys():
            self.notes.append(
                f'The mapping has "{name}", which is no indicator of {spec.id}. {suggest(name, every)}'
            )
        self._unmapped |= {f"the indicator {name}": None for name in every if name not in form.targets}
        targets = {name: target for name, target in form.targets.items() if target and name in every}
        try:
            indicators = [_as_needed(every[name], spec, form, target) for name, target in targets.items()]
            count = Count(self._data.store, spec, indicators, solar=form.solar)
        except SpecError as error:
            cause = error.problems[0].message
            raise InputError(f"The mapping's places or periods do not fit {spec.id}: {cause}") from error
        for name, (element, _) in targets.items():
            nothing = "out_of" in every[name] or element.value_type in NO_ZERO
            self._empty[form.data_set.id, element.id, form.attribute] = DELETED if nothing else "0"
        sheets: dict[tuple[str, ...], set[str]] = defaultdict(set)

        def tracer(place: Place, sheet: Sheet, row: int, verdict: Verdict) -> None:
            sheets[place.period, place.group[-1] if form.place else ""].add(sheet.id)
            if sheet.id not in self._rows:
                self._rows[sheet.id] = len({path.rpartition("]")[0] for path in sheet.entries} | {""})

        for place, figure in count.figures(self._data.sheets(spec.id), tracer).items():
            if not place.period and (figure.settled or figure.waiting):
                self.counts["figures left out: their date is blank or wrong"] += not place.below
            elif place.period and in_span(place.period, self._data.span):
                self._add_figure(
                    form, count.indicators[place.indicator], targets[place.indicator], place, figure
                )
        for (period, where), ids in sheets.items():
            self._sheets[form.data_set.id, period, form.units.get(folded(where)) or ""] |= ids

    def _add_figure(
        self, form: FormMapping, indicator: Indicator, target: Target, at: Place, figure: Figure
    ) -> None:
        answers = [(split.name, answer) for split, answer in zip(indicator.by, at.group, strict=True)]
        where = answers.pop()[1] if form.place else ""
        unit = form.units.get(folded(where), "")
        options = [form.options.get(folded(name), {}).get(folded(answer), "") for name, answer in answers]
        group = (form.data_set.id, at.period, unit or "", target.element.id)
        if figure.waiting or figure.lost or at.unit:
            self._held.setdefault(group, AWAITING if figure.waiting else INCOMPLETE)
        if unit is None or None in options or at.unit:
            return
        combination = target.element.combinations.get(target.options.union(filter(None, options)))
        if unit and all(options) and combination is not None:
            cell = Cell(*group, combination, form.attribute)
            sides = self._sides.setdefault(cell, (indicator, [Figure(), Figure()]))[1]
            sides[at.below] += figure
        elif figure.settled:
            self._held.setdefault(group, UNMAPPED)
            lacking = [
                f"{name} = {answer}" for (name, answer), id in zip(answers, options, strict=True) if not id
            ]
            if not unit:
                lacking.append(f"the place {where}" if form.place else "the place of all sheets")
            element = form.data_set.element_names.name(target.element.id)
            self._unmapped |= dict.fromkeys(
                lacking or [f"a split of {at.indicator} for each category of {element}"]
            )

    def _values(self) -> Iterator[tuple[Cell, str]]:
        values: dict[Cell, str] = {}
        for cell, (indicator, (figure, below)) in self._sides.items():
            amount = Line(
                indicator, "", "", (), figure, below if "out_of" in indicator.settings else None
            ).settled
            value_type = self.data_sets[cell.data_set].elements[cell.element].value_type
            if amount is not None and (amount or value_type not in NO_ZERO):
                whole = amount == int(amount) or ("out_of" in indicator.settings and "INTEGER" in value_type)
                values[cell] = str(round(amount) if whole else amount)
        purged, vanished = set(), {}
        for (_, *where), before, data_set in self._earlier():
            if any(self._lost_rows(sheet, *then) for sheet, then in before.sheets.items()):
                purged.add((data_set, *where))
            for cell in (Cell(data_set, *where, *name.split(" ")) for name in before.figures):
                if cell not in values and (key := (data_set, cell.element, cell.attribute)) in self._empty:
                    vanished[cell] = self._empty[key]
        for cell, value in (values | vanished).items():
            elsewhere = cell in vanished and self._held.get((*cell[:2], "", cell.element))
            held = PURGED if cell[:3] in purged else self._held.get(cell[:4]) or elsewhere
            if held and (held == UNMAPPED or not self._options.provisional):
                self.counts[held] += 1
            else:
                yield cell, value

    def _lost_rows(self, sheet: str, purges: int, rows: int) -> bool:
        """A row that is purged leaves nothing behind, so it would look like a correction."""
        return self._purges.get(sheet, 0) > purges and self._rows.get(sheet, 0) < rows

    def _earlier(self) -> Iterator[tuple[tuple[str, str, str], Reported, str]]:
        """Within the limits. What went out as a file may be on any server, and a file may go to any."""
        wanted, units = self._data.limits.values, set[str | None]()
        for form in self._forms.values():
            units.update(form.units.get(value) for value in wanted.get(form.place, ()))
        for data_set, every in self._before.items():
            for (server, period, unit), before in every.items():
                related = FILES in (server, self._server) or server == self._server
                if related and in_span(period, self._data.span) and (not wanted or unit in units):
                    yield (server, period, unit), before, data_set

    def changed(self) -> dict[Cell, str]:
        """Those that the server does not have yet."""
        return {cell: value for cell, value in self.values.items() if self.earlier_value(cell) != value}

    def earlier_value(self, cell: Cell) -> str | None:
        before = self._before[cell.data_set].get((self._server, cell.period, cell.unit))
        return before.figures.get(cell.within) if before else None

    def remember(self, store: Store, values: dict[Cell, str], *, accepted: bool = True) -> None:
        """Call it before they are sent, too: if they vanish later, they may have arrived."""
        touched = {}
        for cell, value in values.items():
            key = self._server, cell.period, cell.unit
            touched[cell[:3]] = before = self._before[cell.data_set].setdefault(key, Reported({}, {}))
            before.figures[cell.within] = value if accepted else EITHER
        for (data_set, period, unit), before in touched.items():
            counted = self._sheets[data_set, period, unit]
            before.sheets.clear()
            before.sheets.update((id, [self._purges.get(id, 0), self._rows[id]]) for id in sorted(counted))
            record_reported(store, data_set, self._server, period, unit, before)

    def described(self, cell: Cell) -> str:
        data_set = self.data_sets[cell.data_set]
        options = (
            o
            for of, id in data_set.elements[cell.element].combinations.items()
            for o in of
            if id == cell.combination
        )
        names = [data_set.element_names.name(cell.element), *sorted(map(data_set.options.name, options))]
        return ", ".join([*names, data_set.units.name(cell.unit), cell.period])


def _as_needed(settings: Json, spec: Spec, form: FormMapping, target: Target) -> Json:
    """With the data set's periods, and split only as its data element is, and then by place."""
    given = [settings["by"]] if isinstance(settings.get("by"), str) else settings.get("by", [])
    splits = Indicator(settings, spec, Names.of(spec)).by
    mapped = [set(form.options.get(folded(split.name), {}).values()) - {None} for split in splits]
    fitting = [bool(options & target.element.options) for options in mapped]
    # A split that no one has mapped yet may be the one that it lacks, and then its answers are named.
    lacks = sum(fitting) + len(target.options) < max(map(len, target.element.combinations))
    needed = [each for at, each in enumerate(given) if fitting[at] or (lacks and not mapped[at])]
    return settings | {"period": form.length, "by": [*needed, *[form.place] * bool(form.place)]}
