"""The Bihar paper's row rule: one faint thing in an otherwise empty row is likelier dirt than an entry."""

from functools import lru_cache

from formkit.readings import BLANK, Reading
from reader.alignment.blank_page import BlankPage

EMPTY_ROW_ODDS = 10
"""How much likelier a cell is to be blank when the rest of its row is. A clear digit outweighs it."""

LEAST_CELLS = 5
"""In a shorter row, the other cells say too little."""

MAYBE_BLANK = (0.05, 0.998)
"""What is surely ink is left alone, and so is what is surely not."""


@lru_cache(maxsize=256)
def _rows(blank: BlankPage) -> list[list[int]]:
    rows: dict[str, list[int]] = {}
    for position, cell in enumerate(blank.page.cells):
        row, in_table, _ = cell.field.partition("].")
        if in_table:
            rows.setdefault(row, []).append(position)
    return [row for row in rows.values() if len(row) >= LEAST_CELLS]


def without_lone_specks(readings: list[Reading], blank: BlankPage) -> list[Reading]:
    readings = list(readings)
    for row in _rows(blank):
        chances = [readings[position].odds.get(BLANK, 0) for position in row]
        if sum(chance < 0.5 for chance in chances) > 1:
            continue
        for position, chance in zip(row, chances, strict=True):
            if MAYBE_BLANK[0] < chance < MAYBE_BLANK[1]:
                odds = {**readings[position].odds, BLANK: chance * EMPTY_ROW_ODDS}
                total = sum(odds.values())
                ranked = sorted(odds.items(), key=lambda item: -item[1])
                readings[position] = readings[position]._replace(
                    odds={s: round(p / total, 4) for s, p in ranked}
                )
    return readings
