"""Puts figures in order, and joins the two sides of each ratio."""

from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from formkit.rules.indicators import Indicator, Split
from reader.indicators.count import Figure, Figures
from reader.sheets.typed_values import as_number

PER_CENT = 100
RATIO_STEP = Decimal("0.01")


class Line(NamedTuple):
    indicator: Indicator
    period: str
    unit: str
    group: tuple[str, ...]
    figure: Figure
    below: Figure | None
    """What a ratio is out of."""

    @property
    def settled(self) -> int | Decimal | None:
        """None for a ratio that is out of nothing."""
        if self.below is None:
            return self.figure.settled
        if not self.below.settled:
            return None
        ratio = (
            Decimal(self.figure.settled) * self.indicator.settings.get("per", PER_CENT) / self.below.settled
        )
        return Decimal(f"{ratio.quantize(RATIO_STEP, ROUND_HALF_UP).normalize():f}")

    @property
    def pending(self) -> int | Decimal:
        """A ratio has no part that could be added, so it gives the rows that may move it."""
        return self.figure.pending if self.below is None else self.waiting

    @property
    def rank(self) -> list[tuple[int, float, str]]:
        """Of its group."""
        return list(map(_rank, self.indicator.by, self.group))

    @property
    def waiting(self) -> int:
        return max(self.figure.waiting, self.below.waiting if self.below else 0)

    @property
    def lost(self) -> int:
        return max(self.figure.lost, self.below.lost if self.below else 0)

    @property
    def unknown(self) -> int:
        return max(side.lost + side.unreadable for side in (self.figure, self.below) if side)


def _rank(split: Split, answer: str) -> tuple[int, float, str]:
    """Options and bands keep their own order, and numbers theirs."""
    order = split.bands or list(split.listed)
    place = order.index(answer) if answer in order else len(order) + answer.startswith("(")
    return place, as_number(answer) or 0, answer


def lines_of(indicators: dict[str, Indicator], figures: Figures) -> list[Line]:
    """By period, with what has no date last, and then as the spec lists them."""
    position = {name: index for index, name in enumerate(indicators)}
    lines = []
    for place in {place._replace(below=False) for place in figures}:
        indicator = indicators[place.indicator]
        below = figures.get(place._replace(below=True), Figure()) if "out_of" in indicator.settings else None
        lines.append(Line(indicator, *place[2:], figures.get(place, Figure()), below))
    return sorted(lines, key=lambda n: (not n.period, n.period, position[n.indicator.name], n.unit, n.rank))
