"""Reads boxes that hold a capital or a Latin digit. The field knows which of them may stand where."""

import string
from pathlib import Path

import numpy as np

from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Reading
from reader.arrays import Array, Grey
from reader.recognition.cells import Cells
from reader.recognition.model import folder_for, load_model
from reader.recognition.odds import readings_of
from reader.recognition.views import show_inked

CHARACTERS = string.ascii_uppercase + string.digits
LETTER_CLASSES = [*CHARACTERS, "blank", "void", "other"]
SYMBOLS = (*CHARACTERS, BLANK, VOID, NOT_A_DIGIT)

SPOILT = 0.3
"""Real boxes are spoilt this much less often than training samples."""

SHARPNESS = 1.3
"""The power of the network's odds: its training samples are harder than real boxes."""


def letter_odds(pairs: Grey, own: Path | None = None) -> Array:
    """Boxes x `SYMBOLS`."""
    model = load_model(folder_for("letter", own))
    odds = np.tile(np.eye(len(SYMBOLS))[SYMBOLS.index(BLANK)], (len(pairs), 1))
    inked, views = show_inked(model.description["view"], pairs)
    if len(inked):
        weights = (model.careful(views).odds * np.r_[np.ones(len(SYMBOLS) - 1), SPOILT]) ** SHARPNESS
        odds[inked] = weights / weights.sum(axis=1, keepdims=True)
    return odds


def read_letters(cells: Cells) -> list[Reading]:
    return readings_of(letter_odds(cells.pairs, cells.model), SYMBOLS)
