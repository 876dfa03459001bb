"""A form's indicators over time."""

import json
from collections import Counter
from dataclasses import astuple, dataclass
from decimal import Decimal
from functools import partial
from hashlib import sha256
from typing import Any

from formkit.files import Json
from formkit.rules.indicators import Indicator, Split
from formkit.rules.terms import Names
from formkit.spec.model import Spec
from reader.indicators.count import Count, Figure, Figures, Place, newest_spec
from reader.indicators.lines import PER_CENT, Line, lines_of
from reader.indicators.periods import periods_up_to
from reader.sheets import views
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.store.triggers import SHEETS
from reader.tables.cache import Cache

MOST_PERIODS, MOST_GROUPS = 12, 24
IN_ALL = " in all"
"""After an indicator's name, which has no space. Its groups cannot be added up: a row may be in several."""


@dataclass
class Chart:
    label: list[str]
    per: int
    """0 unless it is a ratio."""

    periods: list[str]
    total: list[Line | None]
    groups: list[tuple[list[str], list[Line | None]]]
    left_out: Counter[str]

    def added(self, line: Line) -> int | Decimal:
        return 0 if self.per else max(line.pending, 0)

    @property
    def top(self) -> int | Decimal:
        return max((max(line.settled or 0, 0) + self.added(line) for line in self.total if line), default=0)


def gather_charts(store: Store, form: views.FormRecord, blocks: Blocks, cache: Cache) -> list[Chart]:
    if not (given := (spec := newest_spec(form)).data.get("indicators")):
        return []
    personal = {column.name for columns in form.tables.values() for column in columns if column.personal}
    names, wanted = Names.of(spec), list[Json]()
    for settings in given:
        wanted.append(settings | {"name": settings["name"] + IN_ALL, "by": []})
        splits = Indicator(settings, spec, names).by
        wanted += [settings] * bool(splits and all(_is_shown(split, personal) for split in splits))
    count, figures = Count(store, spec, wanted), Figures(Figure)
    topic = f"indicators {form.id} {sha256(json.dumps(spec.data).encode()).hexdigest()[:16]}"
    for tally in cache.tallies(topic, blocks[SHEETS], partial(_tally, store, form.id, count)):
        for (*place, group), (settled, pending, *rows) in tally:
            figures[Place._make([*place, tuple(group)])] += Figure(Decimal(settled), Decimal(pending), *rows)
    lines: dict[str, list[Line]] = {name: [] for name in count.indicators}
    for line in lines_of(count.indicators, figures):
        lines[line.indicator.name].append(line)
    charts = (_chart(spec, each, lines[each["name"] + IN_ALL], lines.get(each["name"], [])) for each in given)
    return list(filter(None, charts))


def _is_shown(split: Split, personal: set[str]) -> bool:
    """Bands hide a personal number, such as a date of birth. Other answers are shown as they are."""
    questions = [reference.question for reference in split.references]
    return bool(split.edges) or all(
        q.fixed or (q.name not in personal and q.value_type not in ("identifier", "phone")) for q in questions
    )


def _tally(store: Store, form: str, count: Count, places: range) -> list[Any]:
    figures = count.figures(views.sheets(store, form, places)).items()
    return [(place, (str(each.settled), str(each.pending), *astuple(each)[2:])) for place, each in figures]


def _chart(spec: Spec, settings: Json, totals: list[Line], split: list[Line]) -> Chart | None:
    if not (dated := {line.period: line for line in totals if line.period and not line.unit}):
        return None
    indicator = totals[0].indicator
    periods = _periods_shown(dated, indicator.period)
    groups: dict[tuple[str, ...], dict[str, Line]] = {}
    for line in sorted(split, key=lambda line: line.rank):
        if line.period in periods and not line.unit:
            groups.setdefault(line.group, {})[line.period] = line
    left_out = Counter(
        {
            "Figures that are not shown, of other periods, of no date or of another unit": sum(
                line.period not in periods or bool(line.unit) for line in totals
            ),
            "Rows that cannot be judged": sum(line.unknown for line in totals),
            "Groups that are not shown": max(len(groups) - MOST_GROUPS, 0),
        }
    )
    return Chart(
        spec.style.wordings(settings.get("label", "")) or [settings["name"]],
        settings.get("per", PER_CENT) if "out_of" in settings else 0,
        periods,
        [dated.get(period) for period in periods],
        [
            (list(map(partial(_label, spec), split[0].indicator.by, group)), [of.get(p) for p in periods])
            for group, of in list(groups.items())[:MOST_GROUPS]
        ],
        left_out,
    )


def _periods_shown(dated: dict[str, Line], length: str) -> list[str]:
    """The latest stretch without a long gap, so that one date that is years ahead does not hide the rest."""
    stretches = (periods_up_to(last, length, MOST_PERIODS) for last in sorted(dated, reverse=True))
    enough = (periods for periods in stretches if sum(period in dated for period in periods) > 1)
    periods = next(enough, None) or [max(dated)]
    return periods[min(index for index, period in enumerate(periods) if period in dated) :]


def _label(spec: Spec, split: Split, answer: str) -> str:
    question = split.field.question if split.field else None
    if label := split.listed.get(answer):
        return " / ".join(spec.style.wordings(label))
    return answer if question and question.value_type in ("text", "picture") else f"{split.name} {answer}"
