"""Adds a form's sheets up into its indicators' figures, period by period."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from formkit.fields import Slot
from formkit.files import Json
from formkit.rules.indicators import Formula, Indicator, Split, denominator
from formkit.rules.terms import Names
from formkit.spec.model import Spec, Wording
from formkit.template.model import Template
from reader.indicators.knowledge import Absent, Doubtful, Known, is_open, known, open_questions, surely_in_use
from reader.indicators.measures import LOST, PENDING, SETTLED, Measure, Verdict
from reader.sheets.entries import Entry
from reader.sheets.views import FormRecord, Sheet
from reader.store.database import Store
from reader.store.pages import read_at
from reader.store.tasks import LOOSE


class Place(NamedTuple):
    """Which figure."""

    indicator: str
    below: bool
    """Whether it is what a ratio is out of."""

    period: str
    """Empty for what has no date."""

    unit: str
    """Of a sum whose sheets were printed with another unit than the form now has."""

    group: tuple[str, ...]


@dataclass(slots=True)
class Figure:
    settled: int | Decimal = 0
    pending: int | Decimal = 0
    """What review may add: every row that may count, each with its best reading."""

    waiting: int = 0
    """How many rows those are."""

    unreadable: int = 0
    lost: int = 0
    """Both are rows that cannot be judged, and never will be. `Absent` says why."""

    def take(self, verdict: Verdict) -> None:
        """Of a row that is not settled."""
        if verdict.state == PENDING:
            self.pending += verdict.amount
            self.waiting += 1
        elif verdict.state == LOST:
            self.lost += 1
        else:
            self.unreadable += 1

    def __add__(self, other: "Figure") -> "Figure":
        return Figure(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


Figures = defaultdict[Place, Figure]
Tracer = Callable[[Place, Sheet, int, Verdict], None]
"""Is told of each row that was looked at, with its number, which is 0 for a whole sheet."""


def newest_spec(form: FormRecord) -> Spec:
    return max(reversed(form.versions), key=lambda template: template.edited).spec


def is_solar(indicator: Indicator, spec: Spec) -> bool:
    """A date goes by its own calendar, and a `qr` value or the day of reading by that of the form's dates."""
    own = [indicator.date.question] if indicator.date else []
    dates = (q for q in (*own, *(s.question for s in spec.slots.values())) if q.value_type == "date")
    return next((question.settings.get("calendar") == "solar_hijri" for question in dates), False)


class _Part(NamedTuple):
    """A count or sum, or one side of a ratio."""

    indicator: Indicator
    below: bool


class _Version:
    """The measures for the sheets of one template."""

    def __init__(self, template: Template, parts: list[_Part], spec: Spec, solar: bool | None) -> None:
        self.rows: dict[str | None, dict[int, list[Slot]]] = {None: {0: []}}
        for slot in template.spec.slots.values():
            if slot.table:
                self.rows.setdefault(slot.table, {}).setdefault(slot.row, []).append(slot)
        self.paths_in = {
            (t, n): [s.path for s in row] for t, of in self.rows.items() for n, row in of.items()
        }
        # The fields are those of the spec that has the indicators, in the rows that this paper has.
        self.slots = {slot.path: slot for slot in _in_rows(spec, self.rows)}
        names = Names(self.slots.values(), spec.data.get("calculations", ()))
        self.measures: dict[str | None, list[tuple[_Part, Measure]]] = defaultdict(list)
        needed: set[str] = set()
        for part in parts:
            if (rows := self.rows.get(part.indicator.table)) is None:
                continue
            dated = {"date": part.indicator.date.question.name} if part.indicator.date else {}
            indicator = Indicator(part.indicator.settings | dated, spec, names)
            calendar = is_solar(indicator, spec) if solar is None else solar
            measure = Measure(indicator, list(rows), indicator.period, solar=calendar)
            self.measures[indicator.table].append((part, measure))
            needed.update(measure.date_paths.values(), *measure.paths.values())
        by_row = defaultdict(list)
        for slot in map(self.slots.__getitem__, needed):
            by_row[slot.table, slot.row].append(slot.path)
        self._needed = [(self.paths_in.get(row, []), paths) for row, paths in by_row.items()]
        """Each row's paths, and those of them that an indicator rests on."""

        self._lacking = dict.fromkeys(needed, "") | dict.fromkeys(
            needed - template.spec.slots.keys(), Absent.LOST
        )

    def values(self, sheet: Sheet, entries: dict[str, Entry], *, loose: bool) -> dict[str, Known]:
        """A row that is not in use has no entries, and is blank. Any other value without one was purged."""
        values, present = dict[str, Known](self._lacking), entries.keys()
        for of_row, paths in self._needed:
            if not of_row or not present.isdisjoint(of_row):
                for path in paths:
                    values[path] = known(entry) if (entry := entries.get(path)) else Absent.LOST
        if len(sheet.pages) < len(sheet.template.pages):
            values |= dict.fromkeys(sheet.missing, Absent.AWAITED if loose else Absent.UNREADABLE)
        return values


def _in_rows(spec: Spec, rows: Mapping[str | None, Iterable[int]]) -> Iterator[Slot]:
    for slot in spec.slots.values():
        if not slot.table:
            yield slot
        elif slot.row == 1:
            for row in rows.get(slot.table, [1]):
                yield slot._replace(path=f"{slot.table}[{row}].{slot.question.name}", row=row)


class Count:
    """`indicators` are entries of the key of that name in `spec`. `solar` overrules the form's calendar."""

    def __init__(
        self, store: Store, spec: Spec, indicators: list[Json], *, solar: bool | None = None
    ) -> None:
        self._store, self._spec, self._solar = store, spec, solar
        prepared = partial(Indicator, spec=spec, names=Names.of(spec))
        self.indicators = {settings["name"]: prepared(settings) for settings in indicators}
        self._parts = [_Part(indicator, False) for indicator in self.indicators.values()]
        ratios = (settings for settings in indicators if "out_of" in settings)
        self._parts += [_Part(prepared(denominator(each, spec.data["indicators"])), True) for each in ratios]
        self._versions: dict[str, _Version] = {}
        self._units: dict[int, tuple[Mapping[str, Wording], dict[str, str]]] = {}

    def figures(self, sheets: Iterable[Sheet], tracer: Tracer | None = None) -> Figures:
        figures = defaultdict[tuple[Any, ...], Figure](Figure)
        for sheet in sheets:
            self._add(sheet, figures, tracer)
        return Figures(Figure, {Place(*place): figure for place, figure in figures.items()})

    def table_of(self, place: Place) -> str | None:
        """The one whose rows a figure counts."""
        own = (p.indicator for p in self._parts if (p.indicator.name, p.below) == place[:2])
        return next(own).table

    def _other_units(self, sheet: Sheet) -> dict[str, str]:
        """By column. The sheets of one print run share their wording, which is kept so that its id stays."""
        if id(sheet.wording) not in self._units:
            now = self._spec.wording
            other = {c: w.unit or "none" for c, w in sheet.wording.items() if w.unit != now.get(c, w).unit}
            self._units[id(sheet.wording)] = sheet.wording, other
        return self._units[id(sheet.wording)][1]

    def _add(self, sheet: Sheet, figures: dict[tuple[Any, ...], Figure], tracer: Tracer | None) -> None:
        if (version := self._versions.get(fingerprint := sheet.template.fingerprint)) is None:
            version = _Version(sheet.template, self._parts, self._spec, self._solar)
            self._versions[fingerprint] = version
        entries, questions, units = (
            sheet.entries,
            open_questions(self._store, sheet),
            self._other_units(sheet),
        )
        known_here = version.values(sheet, entries, loose=LOOSE in questions)
        day_read = ""
        for table, measures in version.measures.items():
            rows = _rows_in_use(version, table, entries, questions)
            for part, measure in measures:
                values, unit = _in_units(known_here, measure, version, units) if units else (known_here, "")
                if not measure.date_paths:
                    day_read = day_read or read_at(self._store, sheet.id)[:10]
                name, verdicts, by_row = part.indicator.name, measure.verdicts, measure.by_row
                for row, sure in rows:
                    day = values[measure.date_paths[row]] if measure.date_paths else day_read
                    if not isinstance(day, str):
                        sure, day = sure and not is_open(day), day.best if isinstance(day, Doubtful) else ""
                    key = measure.values_in[row](values), sure, by_row and row
                    verdict = verdicts.get(key) or measure.judge(key, values, row, sure=sure)
                    period = measure.period(day)
                    for group in verdict.groups:
                        figure = figures[place := (name, part.below, period, unit, group)]
                        if verdict.state == SETTLED:
                            figure.settled += verdict.amount
                        else:
                            figure.take(verdict)
                        if tracer:
                            tracer(Place(*place), sheet, row, verdict)


def _rows_in_use(
    version: _Version, table: str | None, entries: dict[str, Entry], questions: set[str]
) -> list[tuple[int, bool]]:
    """Each with whether it surely counts."""
    if not table:
        return [(0, questions.isdisjoint(("", LOOSE)))]
    rows, present = [], entries.keys()
    for row, slots in version.rows[table].items():
        if not present.isdisjoint(version.paths_in[table, row]):
            asked = bool(questions) and not questions.isdisjoint(("", f"{table}[{row}]"))
            rows.append((row, not asked and surely_in_use(slots, entries)))
    return rows


def _in_units(
    values: dict[str, Known], measure: Measure, version: _Version, units: dict[str, str]
) -> tuple[dict[str, Known], str]:
    """A sum in another unit is a figure of its own. No condition or band applies to such a value."""
    indicator = measure.indicator

    def affected(formulas: Iterable[Formula | Split | None]) -> dict[str, str]:
        paths = (path for f in formulas if f is not None for r in f.references for path in r.paths.values())
        return {path: units[column] for path in paths if (column := version.slots[path].column) in units}

    judged = dict.fromkeys(affected([indicator.where, *indicator.by]), Absent.LOST)
    return values | judged, ", ".join(dict.fromkeys(affected([indicator.sum]).values()))
