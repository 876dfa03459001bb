"""What the reader saw in a cell, and what a field makes of its cells."""

from collections.abc import Iterable
from typing import NamedTuple

BLANK = ""
"""Any kind of cell with nothing in it."""

VOID = "x"
"""A digit box that was voided with an X or a dash."""

NOT_A_DIGIT = "?"
"""A digit box with a scribble, a letter or a correction in it."""

STRUCK = "#"
"""In the string of an open cell, something that is struck out."""

DITTO_MARK = '"'

MARK = "mark"
"""A mark box that was ticked, crossed or ringed, or filled by someone who fills them all."""

FILL = "fill"
"""A mark box that was blacked out by someone who otherwise ticks: perhaps a cancellation."""

INK = "ink"
"""An image cell with writing in it."""

ALTERED = "altered"
"""An image cell whose pre-printed text has been struck out, added to or wiped."""

UNTYPED = "?"
"""The value of a picture with writing in it that nobody has typed yet."""


class Reading(NamedTuple):
    odds: dict[str, float]
    """Probabilities by symbol, likeliest first. Symbols are "0" to "9", those above, or a code's text."""

    doubt: str = ""
    """A reason why a person must look, whatever the odds: the box was cut off, say."""

    @property
    def best(self) -> str:
        return next(iter(self.odds))

    def chance(self, *symbols: str) -> float:
        return sum(self.odds.get(symbol, 0) for symbol in symbols)

    def doubted(self, reason: str) -> "Reading":
        """An earlier reason stands."""
        return self if self.doubt else self._replace(doubt=reason)


class Decoded(NamedTuple):
    value: str
    confidence: float
    doubt: str = ""
    """A reason, or a plain sentence, why a person must look. Low confidence needs none."""

    blank: bool = False
    picture: bool = False
    """The handwriting is kept as a picture, and `value` is empty until someone types it."""

    candidates: tuple[str, ...] = ()
    """The likeliest values, best first, for a person to choose from."""


def first_doubt(readings: Iterable[Reading]) -> str:
    return next((reading.doubt for reading in readings if reading.doubt), "")
