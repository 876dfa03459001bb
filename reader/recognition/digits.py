"""Reads digit boxes, working out for each number which numerals it is written in."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from formkit.errors import InputError
from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Reading
from reader.arrays import Array, Grey
from reader.recognition.cells import Cells
from reader.recognition.model import (
    LINE,
    NOT_DIGITS,
    OTHER_KINDS,
    SHIPPED,
    Model,
    digit_classes,
    folder_for,
    load_model,
    open_network,
    read_description,
    scripts_in,
)
from reader.recognition.odds import readings_of
from reader.recognition.reasons import OTHER_NUMERALS
from reader.recognition.same_hand import in_light_of_the_hand
from reader.recognition.views import VIEWS, show_inked

SYMBOLS = (*"0123456789", BLANK, VOID, NOT_A_DIGIT)
SURE, LATIN_SURE = 0.99, 0.998
"""Below this, the careful network is asked too."""

UNEXPECTED_NUMBER = 1e-3
"""The prior odds that a number is in any one script which the form does not expect."""

STRAY_DIGIT = 1e-4
"""The same for one digit in a number of another script. It counts as not a digit."""

SPOILT = 0.3
"""How much less often real boxes are spoilt than training samples."""

SHARPNESS = 1.15
"""The power of the odds, as training samples are harder than real boxes. It is set on simulated pages.

At 1.25 a seventh fewer numbers in unseen hands are flagged, but nearly twice as many wrong digits pass.
"""

STRAY_LETTER = 0.03
"""How much rarer a Latin letter is among other numerals than among Latin ones."""


class Digits(NamedTuple):
    odds: Array
    """Cells x `SYMBOLS`."""

    unexpected: list[str]
    """For each cell, the script of its number, if the form does not expect it and it changes the value."""


class DigitReader:
    """A model's classes are ten digits for each script, then `NOT_DIGITS`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.scripts = scripts_in(model.classes)
        if (
            not self.scripts
            or model.classes != digit_classes(self.scripts)
            or model.description["view"] not in VIEWS
        ):
            raise InputError(f"{model.folder} is not a model of digits. Give one that reads 0 to 9.")
        model.refuse_damaged()
        self._first_other = 10 * len(self.scripts)
        shares = np.reshape(model.description["shares"][: self._first_other], (-1, 10)).sum(axis=1)
        self._script_shares = shares / shares.sum()
        self._letters = np.array([1 if script == "latin" else STRAY_LETTER for script in self.scripts])

    def reads(self, numerals: Sequence[str]) -> bool:
        return set(numerals) <= set(self.model.description["reads"])

    def refuse_unknown(self, numerals: Sequence[str]) -> None:
        """Check one field's numerals. What a user's model was not taught is left to the shipped one."""
        if not self.reads(numerals) and not digit_reader().reads(numerals):
            raise InputError(
                f"A field is written in {' or '.join(numerals)} numerals, but the digit model reads "
                f"{', '.join(self.model.description['reads'])}. Train a model on all of the field's "
                "numerals with `formkit train`, and give that with --model."
            )

    def read(
        self, pairs: Grey, numbers: Array, numerals: Sequence[Sequence[str]], *, one_sheet: bool = False
    ) -> Digits:
        """`numbers` says which number each crop is in, and `numerals` which scripts it may be in."""
        odds = np.tile(np.eye(len(SYMBOLS))[SYMBOLS.index(BLANK)], (len(pairs), 1))
        unexpected = np.full(len(pairs), "", object)
        inked, views = show_inked(self.model.description["view"], pairs)
        if len(inked):
            known = {names: np.isin(self.scripts, names) for names in set(map(tuple, numerals))}
            expected = np.array([known[tuple(numerals[cell])] for cell in inked])
            odds[inked], scripts, foreign = self._read_ink(views, numbers[inked], expected)
            unexpected[inked[foreign]] = scripts[foreign]
            for script in set(scripts) if one_sheet and self.model.description["view"] == "zoomed" else ():
                own = scripts == script
                odds[inked[own]] = in_light_of_the_hand(odds[inked[own]], views[own], script)
        return Digits(odds, unexpected.tolist())

    def _read_ink(self, views: Array, numbers: Array, expected: Array) -> tuple[Array, Array, Array]:
        """Each cell's odds, its number's script, and whether that is unexpected and changes the value."""
        by_class = self.model.quick(views).odds
        prior = np.where(expected, 1, UNEXPECTED_NUMBER)
        odds, scripts = _given_number(self._by_script(by_class), numbers, prior)
        latin = np.equal(self.scripts, "latin")[scripts.argmax(axis=1)]
        unsure = odds.max(axis=1) < np.where(latin, LATIN_SURE, SURE)
        by_class[unsure] = self.model.second_opinion(views[unsure], by_class[unsure], latin[unsure])
        by_script = self._by_script(by_class)
        odds, scripts = _given_number(by_script, numbers, prior)
        strange = (scripts * ~expected).sum(axis=1) > 0.5
        names = np.array(self.scripts, object)[(scripts * (expected != strange[:, None])).argmax(axis=1)]
        if strange.any():
            as_expected, _ = _given_number(by_script, numbers, expected)
            strange &= np.isin(numbers, numbers[as_expected.argmax(axis=1) != odds.argmax(axis=1)])
        return odds, names, strange

    def _by_script(self, by_class: Array) -> Array:
        """Cells x scripts x `SYMBOLS`: the weight of each symbol, were the number in that script."""
        digits = (
            by_class[:, : self._first_other].reshape(len(by_class), -1, 10) / self._script_shares[:, None]
        )
        rest = dict(zip(NOT_DIGITS, by_class.T[self._first_other :, :, None], strict=True))
        own = digits.sum(axis=2)
        stray = STRAY_DIGIT * (own.sum(axis=1, keepdims=True) - own)
        spoilt = SPOILT * (rest["other"] + rest["letter"] * self._letters) + stray
        others = np.stack(np.broadcast_arrays(rest["blank"], rest["void"], spoilt), axis=2)
        return np.asarray(np.concatenate([digits, others], axis=2) + 1e-12)


def _given_number(by_script: Array, numbers: Array, prior: Array) -> tuple[Array, Array]:
    """Each cell's odds, and its number's odds of each script, given all of the number's cells."""
    evidence = by_script.sum(axis=2)
    total = np.zeros((numbers.max() + 1, evidence.shape[1]))
    np.add.at(total, numbers, np.log(evidence))
    belief = total[numbers] + np.log(prior + 1e-300)
    scripts = np.exp(belief - belief.max(axis=1, keepdims=True))
    scripts /= scripts.sum(axis=1, keepdims=True)
    odds = np.einsum("ns,nsd->nd", scripts / evidence, by_script) ** SHARPNESS
    return odds / odds.sum(axis=1, keepdims=True), scripts


@lru_cache(maxsize=8)
def digit_reader(folder: Path | None = None) -> DigitReader:
    """A user's other models are opened too, so that a bad file stops a run and does not fail each page."""
    for kind in OTHER_KINDS if folder else ():
        if not (own := folder_for(kind, folder)).is_relative_to(SHIPPED):
            open_network(own / f"{next(iter(read_description(own)['history']), LINE)}.tflite")
    return DigitReader(load_model(folder_for("digit", folder)))


def read_digits(cells: Cells) -> list[Reading]:
    fields: dict[str, int] = {}
    numbers = np.array([fields.setdefault(cell.field, len(fields)) for cell in cells.cells])
    numerals = [cell.numerals or ("latin",) for cell in cells.cells]
    own = digit_reader(cells.model)
    taught = {names: own.reads(names) for names in set(map(tuple, numerals))}
    odds, doubts = np.empty((len(numbers), len(SYMBOLS))), [""] * len(numbers)
    for is_taught in set(taught.values()):
        chosen = [at for at, names in enumerate(numerals) if taught[tuple(names)] == is_taught]
        reader = own if is_taught else digit_reader()
        pairs = cells.pairs if len(taught) == 1 else cells.pairs[chosen]
        odds[chosen], unexpected = reader.read(
            pairs, numbers[chosen], [numerals[at] for at in chosen], one_sheet=True
        )
        for at, script in zip(chosen, unexpected, strict=True):
            if script:
                doubts[at] = OTHER_NUMERALS(script=script)
    return readings_of(odds, SYMBOLS, doubts)
