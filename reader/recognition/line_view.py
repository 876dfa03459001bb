"""What a line network is shown of an open cell: its writing alone, at one height, pitch and contrast."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from reader.arrays import Array, Grey

HEIGHT = 32
STEP = 4
"""Pixels of a view for each frame that the network gives."""

MAX_WIDTH = 512
FAINTEST = 0.06
"""A cell whose darkest stroke takes less than this share of the paper's light is empty."""

BLOT = 0.6
"""What is darker than this share of the lightest paper is ink, however wide."""

MARGIN = 6
"""Pixels of a view that are kept on each side of ink. Longer gaps are closed up."""


class Look(NamedTuple):
    """How one kind of writing is shown."""

    pitch: float
    """Pixels of a view from one upright stroke to the next, which evens out wide and cramped hands."""

    narrowest: float
    """How far the writing may be squeezed to reach that."""

    one_line: bool
    """Whether to pick one line of ink among several, or to show the middle of it all."""


LOOKS = {"number": Look(9.5, 0.8, one_line=False), "word": Look(8, 0.6, one_line=True)}


@lru_cache(maxsize=256)
def bar(rows: float, columns: float) -> Array:
    return np.ones((int(rows) | 1, int(columns) | 1), np.uint8)


def darkness(grey: Grey) -> Grey:
    """The share of the paper's light that each pixel lacks, whatever the shadows and tints."""
    smooth = cv2.blur(grey, (3, 3))
    side = len(grey) / 4
    light = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, bar(side, side))
    light = np.maximum(light, np.uint8(max(16, BLOT * int(smooth.max()))))
    return cv2.divide(cv2.subtract(light, grey), light, scale=255)


def without_rules(dark: Grey) -> tuple[Grey, Grey]:
    """The ink less level rules, and that less upright rules too. Rules may lean a little."""

    def rules(ink: Grey, across: Array, along: Array) -> Grey:
        return cv2.morphologyEx(cv2.dilate(ink, across), cv2.MORPH_OPEN, along)

    smooth = cv2.GaussianBlur(dark, (3, 3), 0)
    level = cv2.subtract(smooth, rules(smooth, bar(3, 1), bar(1, 0.9 * len(dark))))
    return level, cv2.subtract(level, rules(smooth, bar(1, 3), bar(0.8 * len(dark), 1)))


def _band(solid: Array, least: float) -> tuple[float, float]:
    """The middle and half the height of the rows that hold the cell's own writing."""
    rows = len(solid)
    profile, at = (
        cv2.reduce(solid, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F).ravel() ** 0.8 + 0.01,
        np.arange(rows, dtype=np.float32),
    )
    middle, reach = rows / 2, 0.42 * rows
    for _ in range(3):
        weights = profile * np.exp(-np.square(np.square((at - middle) / reach)))
        weights /= weights.sum()
        middle = float(weights @ at)
        spread = float(weights @ (at - middle) ** 2) ** 0.5
        reach = min(max(2.3 * spread + 1, least * rows), 0.55 * rows)
    return middle, reach


def own_line(solid: Array, rank: int = 0) -> Array:
    """Of several lines of ink, such as a name between printed labels, the likeliest to be the answer.

    With a `rank` of 1, the next likeliest.
    """
    profile = solid.sum(axis=1)
    edges = np.flatnonzero(np.diff(profile > 0.06 * profile.max(), prepend=False, append=False))
    rows, lines = len(solid), edges.reshape(-1, 2).tolist()

    def weight(line: list[int]) -> float:
        top, bottom = line
        inked = np.flatnonzero(solid[top:bottom].any(axis=0))
        off_centre = abs(top + bottom - rows) / rows
        whole = 0.3 if top == 0 or bottom == rows else 1
        return float((bottom - top) ** 1.7 * (inked[-1] - inked[0] + 1) * (1.2 - off_centre) * whole)

    top, bottom = sorted(lines, key=weight, reverse=True)[min(rank, len(lines) - 1)]
    if bottom - top < rows / 7:
        return solid
    kept = np.zeros_like(solid)
    kept[top:bottom] = solid[top:bottom]
    return kept


def _stretch(solid: Array, middle: float, reach: float, look: Look) -> float:
    """How much wider than in proportion to show the writing."""
    core = solid[max(0, round(middle - 0.4 * reach)) : round(middle + 0.4 * reach) + 1]
    strokes = np.count_nonzero(core[:, 1:] > core[:, :-1]) / len(core)
    written = np.count_nonzero(cv2.dilate(core.max(axis=0, keepdims=True), bar(1, reach / 3)))
    pitch = (written * HEIGHT / (2 * reach) + look.pitch) / (strokes + 1)
    return float(np.clip((look.pitch / pitch) ** 0.8, look.narrowest, 1.9))


class Writing:
    """Where the writing lies in a cell's `darkness`, and how large and strong it is."""

    def __init__(self, dark: Grey, look: Look, rank: int = 0) -> None:
        self._dark, self._look = dark, look
        self._level, strokes = without_rules(dark)
        self._peak = float(strokes[len(dark) // 8 : len(dark) - len(dark) // 8].max())
        self.is_empty = self._peak < FAINTEST * 255
        if not self.is_empty:
            solid = (strokes > int(0.35 * self._peak)).view(np.uint8)
            self.middle, self.reach = (
                _band(own_line(solid, rank), 0.15) if look.one_line else _band(solid, 0.2)
            )
            self._stretch = _stretch(solid, self.middle, self.reach, look)

    def other_line(self) -> "Writing | None":
        if self.is_empty or not self._look.one_line:
            return None
        other = Writing(self._dark, self._look, rank=1)
        return other if abs(other.middle - self.middle) > self.reach / 2 else None

    def view(self, taller: float = 1, wider: float = 1, lower: float = 0, darker: float = 1) -> Array | None:
        """HEIGHT x some whole frames, or None if there is nothing to see. The window can be varied."""
        if self.is_empty:
            return None
        reach = self.reach * taller
        top, rows = round(self.middle + lower * self.reach - reach), max(4, round(2 * reach))
        size = (max(STEP, round(self._dark.shape[1] * self._stretch * wider * HEIGHT / rows)), HEIGHT)

        def window(plane: Grey) -> Grey:
            padded = cv2.copyMakeBorder(plane, rows, rows, 0, 0, cv2.BORDER_CONSTANT)
            how = cv2.INTER_AREA if rows > 1.4 * HEIGHT else cv2.INTER_LINEAR
            return cv2.resize(padded[top + rows : top + 2 * rows], size, interpolation=how)

        inked = (window(self._level)[2:-2].max(axis=0, keepdims=True) > int(0.22 * self._peak)).view(np.uint8)
        kept = window(self._dark)[:, cv2.dilate(inked, bar(1, 2 * MARGIN))[0] > 0]
        if not kept.size:
            return None
        if kept.shape[1] > MAX_WIDTH:
            kept = cv2.resize(kept, (MAX_WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        view = np.zeros((HEIGHT, -(-kept.shape[1] // STEP) * STEP), np.float32)
        gain = darker * max(self._peak / 255, 0.1) ** -0.85 / 255
        view[:, : kept.shape[1]] = np.minimum(kept * np.float32(gain), 1.5)
        return view
