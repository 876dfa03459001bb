"""From a line network's odds for each frame to the strings that they spell (CTC decoding).

Symbol 0 stands for nothing new. A symbol that fills several frames in a row is written once.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

import numpy as np

from reader.arrays import Array

BEAM = 12
NEGLIGIBLE = 5e-4
"""A symbol with smaller odds in a frame is not followed up."""


def _without_pauses(frames: Array) -> Array:
    """A run of frames with nothing in them says no more than one."""
    idle = frames[:, 0] > 1 - NEGLIGIBLE
    return np.asarray(frames[~(idle & np.r_[True, idle[:-1]])]) if not idle.all() else frames[:1]


def likeliest_strings(frames: Array, symbols: Sequence[str]) -> dict[str, float]:
    """The likeliest first."""
    frames = _without_pauses(frames)
    options: list[list[tuple[str, float]]] = [[] for _ in frames]
    at, which = np.nonzero(frames > NEGLIGIBLE)
    for frame, symbol, chance in zip(at.tolist(), which.tolist(), frames[at, which].tolist(), strict=True):
        options[frame].append((symbols[symbol], chance))
    # Each way is what is spelt so far, and the symbol of the last frame.
    ways = {("", ""): 1.0}
    for choices in options:
        longer: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), so_far in ways.items():
            for new, chance in choices:
                longer[text if new == last else text + new, new] += so_far * chance
        if len(longer) > 2 * BEAM:
            longer = {way: longer[way] for way in nlargest(2 * BEAM, longer, key=longer.__getitem__)}
        ways = longer
    strings: dict[str, float] = defaultdict(float)
    for (text, _), chance in ways.items():
        strings[text] += chance
    likeliest = nlargest(BEAM, strings, key=strings.__getitem__)
    return {text: strings[text] for text in likeliest if strings[text] > NEGLIGIBLE * strings[likeliest[0]]}


def chances_of(texts: Sequence[str], frames: Array, symbols: Sequence[str]) -> Array:
    """The odds of each of these strings, however unlikely. They hold only known symbols."""
    number = {symbol: at for at, symbol in enumerate(symbols)}
    # A state for each character, and one for the pause before and after each.
    states = np.zeros((2 * max(map(len, texts)) + 1, len(texts)), int)
    for column, text in enumerate(texts):
        states[1 : 2 * len(text) : 2, column] = [number[character] for character in text]
    may_skip = states[2:] != states[:-2]
    reached = np.zeros(states.shape)
    reached[0] = 1
    for frame in _without_pauses(frames).astype(np.float64):
        moved = reached.copy()
        moved[1:] += reached[:-1]
        moved[2:] += reached[:-2] * may_skip
        reached = moved * frame[states]
    ends, columns = np.array([2 * len(text) for text in texts]), np.arange(len(texts))
    return np.asarray(reached[ends, columns] + reached[ends - 1, columns])
