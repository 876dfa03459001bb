"""The format `indicators`: each figure of the monthly report, with what is settled and what is not."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from formkit.checker import load_spec
from formkit.errors import InputError, SpecError, suggest
from formkit.rules.indicators import indicator_problems
from formkit.spec.model import Spec
from reader.exports.base import Exported, Exporter
from reader.exports.bundle import one_file
from reader.exports.dataset import Dataset
from reader.indicators.count import Count, Place, newest_spec
from reader.indicators.lines import Line, lines_of
from reader.indicators.measures import Verdict
from reader.indicators.periods import LENGTHS, Span, span_of
from reader.sheets.views import Column, FormRecord, Sheet
from reader.tables.csv import write_csv
from reader.tables.rows import Row, Table
from reader.tables.xlsx.workbook import split_notes, write_workbook

NAMING = ("form", "period", "indicator")
AMOUNTS = ("settled", "pending", "rows_pending", "rows_unknown", "numerator", "denominator")
OF_A_ROW = ("part", "sheet", "file", "page", "row", "state", "amount")
Counted = tuple[str, Line]
"""After its form's id."""


def specs_with_indicators(forms: list[FormRecord], path: Path | None) -> dict[str, Spec]:
    """By form id. A spec file takes the place of the one that its sheets were read with."""
    specs = {form.id: newest_spec(form) for form in forms}
    if path:
        if (given := load_spec(path)).id not in specs:
            raise InputError(
                f'{path} is the form "{given.id}", which has no sheet here. {suggest(given.id, specs)}'
            )
        specs[given.id] = given
    if not (specs := {id: spec for id, spec in specs.items() if spec.data.get("indicators")}):
        raise InputError(
            'No form here has indicators. Add "indicators" to the spec, such as [{"name": "sheets"}], '
            "and give that file with --spec."
        )
    return specs


def in_span(period: str, span: Span | None) -> bool:
    """A figure is never cut in two, so one whose period reaches into the span is taken whole."""
    return span is None or bool((own := span_of(period)) and own.overlaps(span))


class Indicators(Exporter):
    name = "indicators"
    takes = frozenset({"form", "spec", "every", "trace"})
    dates_rows_itself = True

    def write(self, data: Dataset, out: Path) -> Exported:
        exported, counts = Exported(), self._counts(data)
        one_file(out, "indicators.csv")
        every = [
            (id, line)
            for id, count in counts.items()
            for line in lines_of(count.indicators, count.figures(data.sheets(id)))
        ]
        lines = [(id, line) for id, line in every if in_span(line.period, data.span)]
        used = (split.name for count in counts.values() for i in count.indicators.values() for split in i.by)
        splits = list(dict.fromkeys(used))
        own = {*NAMING, *AMOUNTS, *OF_A_ROW, "unit", "label"}
        heads = [Column(f"by_{name}" if name in own else name) for name in splits]
        heads += [Column("unit")] * any(line.unit for _, line in every)
        layout = _Layout(splits, heads, counts)
        tables = [layout.figures(lines), *([layout.trace(data)] if self.options.trace else [])]
        if out.suffix.lower() == ".xlsx":
            exported.notes += split_notes(write_workbook([layout.summary(lines), *tables], out))
        else:
            for table, path in zip(tables, (out, out.with_stem(f"{out.stem}-sheets")), strict=False):
                write_csv(table, path)
                exported.notes += [f"{path} has the rows behind each figure."] * (path != out)
        exported.counts["figures"] = len(lines)
        more = {
            "figures that review may still change": sum(bool(line.waiting) for _, line in lines),
            "figures with rows that cannot be judged": sum(bool(line.unknown) for _, line in lines),
            "figures with no period: their date is blank or wrong": sum(not line.period for _, line in every),
        }
        exported.counts.update({what: count for what, count in more.items() if count})
        exported.notes += _dating_notes(counts)
        return exported

    def _counts(self, data: Dataset) -> dict[str, Count]:
        if (every := self.options.every) and every not in LENGTHS:
            raise InputError(f'--every cannot be "{every}". {suggest(every, LENGTHS)}')
        given = {key: value for key, value in (("period", every), ("date", self.options.date)) if value}
        counts = {}
        for id, spec in specs_with_indicators(data.forms, self.options.spec).items():
            indicators = [settings | given for settings in spec.data["indicators"]]
            if problems := list(
                indicator_problems(Spec(spec.data | {"indicators": indicators}, spec.folder))
            ):
                raise SpecError(problems)
            counts[id] = Count(data.store, spec, indicators)
        return counts


def _dating_notes(counts: dict[str, Count]) -> Iterator[str]:
    for id, count in counts.items():
        dates = (
            each.date.question.name if each.date else "the day of reading"
            for each in count.indicators.values()
        )
        yield f"The periods of {id} go by {' and by '.join(dict.fromkeys(dates))}."


class _Layout:
    """The tables share their columns: one for each split, and the unit if there are several."""

    def __init__(self, splits: list[str], heads: list[Column], counts: dict[str, Count]) -> None:
        self._splits, self._heads, self._counts = splits, heads, counts

    def _answers(self, id: str, name: str, group: tuple[str, ...], unit: str) -> list[str]:
        by = {
            split.name: answer
            for split, answer in zip(self._counts[id].indicators[name].by, group, strict=True)
        }
        return [*(by.get(split, "") for split in self._splits), unit][: len(self._heads)]

    def figures(self, lines: list[Counted]) -> Table:
        columns = [*map(Column, NAMING), *self._heads, *(Column(name, "decimal") for name in AMOUNTS)]
        signed = range(len(columns) - len(AMOUNTS), len(columns))

        def rows() -> Iterator[Row]:
            for id, line in lines:
                sides = (line.figure.settled, line.below.settled) if line.below else (None, None)
                amounts = (line.settled, line.pending, line.waiting, line.unknown, *sides)
                answers = self._answers(id, line.indicator.name, line.group, line.unit)
                cells = [id, line.period, line.indicator.name, *answers, *map(_text, amounts)]
                yield Row(cells, signed[:2] if line.waiting else (), signed)

        return Table("indicators", columns, rows)

    def summary(self, lines: list[Counted]) -> Table:
        """Settled figures with a column for each period, coloured where review may change them."""
        periods = list(dict.fromkeys(sorted((line.period for _, line in lines), key=lambda p: (not p, p))))
        lead = [*map(Column, ("form", "indicator", "label")), *self._heads]
        grid: dict[tuple[str, ...], dict[str, Line]] = {}
        order = {
            key: n for n, key in enumerate((id, i) for id, c in self._counts.items() for i in c.indicators)
        }
        for id, line in sorted(
            lines, key=lambda each: (order[each[0], each[1].indicator.name], each[1].rank)
        ):
            name, label = line.indicator.name, line.indicator.label
            words = label if isinstance(label, str) else " / ".join(label.values())
            grid.setdefault((id, name, words, *self._answers(id, name, line.group, line.unit)), {})[
                line.period
            ] = line

        def rows() -> Iterator[Row]:
            for start, found in grid.items():
                cells = [found.get(period) for period in periods]
                doubtful = [at for at, line in enumerate(cells, len(lead)) if line and line.waiting]
                yield Row([*start, *(_text(line and line.settled) for line in cells)], doubtful)

        return Table(
            "summary", [*lead, *(Column(period or "no date", "decimal") for period in periods)], rows
        )

    def trace(self, data: Dataset) -> Table:
        """Each row or sheet that counts, may count or cannot be judged, with the scan that shows it."""
        kinds = {"page": Column("page", "integer"), "amount": Column("amount", "decimal")}
        columns = [*map(Column, NAMING), *self._heads, *(kinds.get(name, Column(name)) for name in OF_A_ROW)]

        def rows_of(id: str, sheet: Sheet) -> list[Row]:
            count, rows = self._counts[id], list[Row]()

            def tracer(place: Place, sheet: Sheet, row: int, verdict: Verdict) -> None:
                if not verdict.counts or not in_span(place.period, data.span):
                    return
                table = count.table_of(place)
                start = f"{table}[{row}]." if table else ""
                page = next(
                    (p for p in sheet.pages if any(k.startswith(start) for k in p.entries)), sheet.pages[0]
                )
                ratio = "out_of" in count.indicators[place.indicator].settings
                part = "denominator" if place.below else "numerator" * ratio
                answers = self._answers(id, place.indicator, place.group, place.unit)
                source = [part, sheet.id, page.file, str(page.page), start[:-1]]
                cells = [
                    id,
                    place.period,
                    place.indicator,
                    *answers,
                    *source,
                    verdict.state,
                    str(verdict.amount),
                ]
                rows.append(Row(cells, signed=(len(cells) - 1,)))

            count.figures([sheet], tracer)
            return rows

        def rows() -> Iterator[Row]:
            return chain.from_iterable(rows_of(id, sheet) for id in self._counts for sheet in data.sheets(id))

        return Table("sheets", columns, rows)


def _text(amount: object) -> str:
    return "" if amount is None else str(amount)
