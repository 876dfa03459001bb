"""Reads a set of numbers, words or capitals with a model, as if each picture were a cell."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from formkit.errors import InputError
from formkit.fields.letters import CAPITALS, narrowed
from formkit.files import Json
from reader.arrays import Array
from reader.evaluation.read_sets import in_boxes
from reader.recognition import letters
from reader.recognition.line_model import model_for
from reader.recognition.line_view import Writing, darkness
from reader.recognition.odds import readings_of
from reader.simulation.handwriting import LineSet

BOX = 48


class JudgedLines(NamedTuple):
    truth: list[str]
    read: list[str]
    confidence: Array

    @property
    def wrong(self) -> Array:
        return np.not_equal(self.truth, self.read)

    def figures(self, thresholds: list[float]) -> Json:
        edits = sum(map(Levenshtein.distance, self.truth, self.read))
        return {
            "count": len(self.truth),
            "accuracy": round(1 - float(self.wrong.mean()), 5),
            "characters_wrong": round(edits / max(1, sum(map(len, self.truth))), 5),
            "review": [
                {
                    "threshold": threshold,
                    "reviewed": round(float(np.mean(self.confidence < threshold)), 5),
                    "wrong_unflagged": round(float(np.mean(self.wrong & (self.confidence >= threshold))), 5),
                }
                for threshold in thresholds
            ],
        }


def comparable(text: str, lines: LineSet) -> str:
    """Case does not count, nor whether a point is a comma, nor the signs in a set that labels none."""
    if lines.kind != "number":
        return " ".join(text.upper().split())
    if not lines.has_signs:
        return "".join(filter(str.isdecimal, text))
    return text.replace(",", ".").removesuffix("/-").removesuffix("/=").rstrip(".")


def _odds(lines: LineSet, model: Path | None) -> list[dict[str, float]]:
    if lines.kind == "letter":
        boxes = np.array(
            [cv2.resize(picture, (BOX, BOX), interpolation=cv2.INTER_CUBIC) for picture in lines.pictures]
        )
        readings = readings_of(letters.letter_odds(in_boxes(boxes), model), letters.SYMBOLS)
        return [narrowed(reading, CAPITALS + "".join({*lines.labels})).odds for reading in readings]
    numerals = (lines.script,) if lines.kind == "number" else ()
    if (reader := model_for(lines.kind, model, numerals)) is None:
        raise InputError(
            f"Numbers in {lines.script} numerals are read in boxes only. Leave out {lines.name}."
        )
    return [reader.read(Writing(darkness(p), reader.look), numerals).odds for p in lines.pictures]


def judge_lines(lines: LineSet, model: Path | None = None) -> JudgedLines:
    """No field's rule or list helps here."""
    best = []
    for odds in _odds(lines, model):
        joined: dict[str, float] = defaultdict(float)
        for text, chance in odds.items():
            joined[comparable(text, lines)] += chance
        best.append(max(joined.items(), key=lambda item: item[1]))
    truth = [comparable(label, lines) for label in lines.labels]
    return JudgedLines(truth, [text for text, _ in best], np.array([chance for _, chance in best]))
