"""A line network on LiteRT, which reads a number or a word from a picture of it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from formkit.readings import BLANK
from reader.arrays import Array
from reader.recognition.line_view import HEIGHT, LOOKS, STEP, Writing
from reader.recognition.model import (
    LINE,
    damaged,
    folder_for,
    open_network,
    read_description,
    scripts_in,
    softmax,
)
from reader.recognition.spelling import chances_of, likeliest_strings

SHARPNESS = {"number": 1.2, "word": 1.0}
"""The power of the network's odds, set on held-out lines: its training samples are harder than real cells."""

SURE = 0.99
"""With these odds for one entry of a list, the others need no scoring."""

NONSENSE = 0.1
"""With smaller odds for its best string, a line may be a label or a neighbour's, so another is tried."""

SHORTLIST = 32
"""How many of a list's entries, the nearest in spelling, are scored against the picture."""

KEPT = 6
"""How many of those a reading holds."""

OTHER_SCRIPT = 4.0
"""The log odds by which another script must beat the expected ones, for the number to be flagged."""

PADDING = 4
"""Empty pixels before and after a view, as in training."""


class Spelt(NamedTuple):
    odds: dict[str, float]
    """Of the likeliest strings, and of a list's likeliest entries."""

    other_script: str = ""

    @property
    def sense(self) -> float:
        """The odds of the likeliest string, unless that is nothing."""
        return next((chance * bool(text) for text, chance in self.odds.items()), 0)


class LineModel:
    """Its classes are nothing new, then letters or ten digits for each script, then signs."""

    def __init__(self, folder: Path, kind: str) -> None:
        self.folder, self.look, self.description = folder, LOOKS[kind], read_description(folder)
        self.classes: list[str] = self.description["classes"]
        self.scripts = scripts_in(self.classes)
        self._runner = open_network(folder / f"{LINE}.tflite")
        (source,), (result,) = self._runner.get_input_details(), self._runner.get_output_details()
        if self.description["kind"] != kind or result["shape"][-1] != len(self.classes):
            raise damaged(folder)
        self._input, self._output = source["index"], result["index"]
        self._alphabets: dict[tuple[tuple[str, ...], bool], tuple[list[str], Array, Array]] = {}

    def _alphabet(self, numerals: tuple[str, ...], *, plain: bool) -> tuple[list[str], Array, Array]:
        """The symbols, the classes that count, and which symbol each of those is.

        Plain writing has no spaces or punctuation.
        """
        if (numerals, plain) not in self._alphabets:
            allowed = [at for at, name in enumerate(self.classes) if name[:-2] in ("", *numerals)]
            names = ["" if plain and self.classes[at] in " -'./" else self.classes[at][-1:] for at in allowed]
            symbols = list(dict.fromkeys(names))
            joined = np.equal.outer(names, symbols).astype(np.float32)
            self._alphabets[numerals, plain] = symbols, np.array(allowed), joined
        return self._alphabets[numerals, plain]

    def scores(self, view: Array) -> Array:
        """Frames x classes."""
        padded = np.zeros((1, HEIGHT, view.shape[1] + 2 * PADDING, 1), np.float32)
        padded[0, :, PADDING:-PADDING, 0] = view
        self._runner.resize_tensor_input(self._input, padded.shape)
        self._runner.allocate_tensors()
        self._runner.set_tensor(self._input, padded)
        self._runner.invoke()
        return np.reshape(self._runner.get_tensor(self._output), (padded.shape[2] // STEP, -1))

    def read(self, writing: Writing, numerals: Sequence[str] = (), entries: Sequence[str] = ()) -> Spelt:
        """`entries` are a list's. They hold capitals and digits only, and then so do all the strings."""
        spelt = self._read(writing, numerals, entries)
        if spelt.sense < NONSENSE and (other := writing.other_line()):
            return max(spelt, self._read(other, numerals, entries), key=lambda way: way.sense)
        return spelt

    def _read(self, writing: Writing, numerals: Sequence[str], entries: Sequence[str]) -> Spelt:
        symbols, allowed, joined = self._alphabet(tuple(numerals), plain=bool(entries))
        if (view := writing.view()) is None:
            return Spelt({BLANK: 1.0})
        scores = self.scores(view)
        frames = softmax(SHARPNESS[self.description["kind"]] * scores[:, allowed]) @ joined
        odds = likeliest_strings(frames, symbols)
        first = next(iter(odds))
        if entries and first and not (odds[first] > SURE and first in entries):
            texts = _nearest(first, entries)
            odds |= dict(_ranked(zip(texts, chances_of(texts, frames, symbols).tolist(), strict=True))[:KEPT])
        script = self._other_script(scores, allowed) if self.scripts else ""
        return Spelt({text: float(f"{chance:.4g}") for text, chance in _ranked(odds.items())}, script)

    def _other_script(self, scores: Array, allowed: Array) -> str:
        """A script that the form does not expect, if it explains the digits far better and changes them."""
        by_script = scores[:, 1 : 1 + 10 * len(self.scripts)].reshape(len(scores), -1, 10)
        expected = scores[:, allowed].max(axis=1)
        gains = np.maximum(by_script.max(axis=2) - expected[:, None], 0).sum(axis=0)
        if gains.max() < OTHER_SCRIPT:
            return ""
        own = by_script[:, gains.argmax()]
        better = own.max(axis=1) > expected
        as_expected = (allowed[scores[:, allowed].argmax(axis=1)] - 1) % 10
        return self.scripts[gains.argmax()] if (own.argmax(axis=1) != as_expected)[better].any() else ""


def _nearest(text: str, entries: Sequence[str]) -> list[str]:
    from rapidfuzz import fuzz, process  # on first use, to keep start-up short

    return [entry for entry, *_ in process.extract(text, entries, scorer=fuzz.ratio, limit=SHORTLIST)]


def _ranked(odds: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    return sorted(odds, key=lambda pair: -pair[1])


@lru_cache(maxsize=8)
def _opened(folder: Path, kind: str) -> LineModel:
    return LineModel(folder, kind)


@lru_cache(maxsize=64)
def model_for(kind: str, own: Path | None, numerals: tuple[str, ...] = ()) -> LineModel | None:
    """The user's own if it was taught these numerals, else the shipped one if that was."""
    models = (_opened(folder_for(kind, folder), kind) for folder in (own, None))
    return next((model for model in models if set(numerals) <= set(model.description["reads"])), None)
