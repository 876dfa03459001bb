"""Reads a handwriting set with a model, as if its pictures were the boxes of ten-digit numbers."""

from typing import NamedTuple

import cv2
import numpy as np

from reader.arrays import Array, Grey
from reader.recognition.digits import DigitReader
from reader.recognition.framing import DIGIT
from reader.simulation.handwriting import HandwritingSet, old_box

NUMBER_LENGTH = 10
CHUNK = 200 * NUMBER_LENGTH


class Judged(NamedTuple):
    """One row for each picture."""

    pairs: Grey
    truth: Array
    read: Array
    """The likeliest of the ten digits, even if the model would sooner say that it is none."""

    confidence: Array

    @property
    def wrong(self) -> Array:
        return np.asarray(self.truth != self.read)


def in_boxes(images: Grey) -> Grey:
    """Each picture as the whole of a box. Any lines of its old box stand in for the blank's print."""
    pairs = np.full((len(images), DIGIT.side, DIGIT.side, 2), 255, np.uint8)
    side = DIGIT.inside.stop - DIGIT.inside.start
    method = cv2.INTER_AREA if images.shape[1] > side else cv2.INTER_CUBIC
    for pair, image in zip(pairs, images, strict=True):
        pair[..., 0] = paper = np.sort(image, axis=None)[int(0.75 * image.size)]
        blank = cv2.convertScaleAbs(np.where(old_box(image), image, paper), alpha=255 / max(paper, 1))
        pair[DIGIT.inside, DIGIT.inside] = cv2.resize(
            cv2.merge([image, blank]), (side, side), interpolation=method
        )
    return pairs


def judge_crops(reader: DigitReader, pairs: Grey, truth: Array, script: str) -> Judged:
    order = np.random.default_rng(0).permutation(len(truth))  # sets are often sorted by digit
    pairs, truth, parts = pairs[order], truth[order], []
    for start in range(0, len(pairs), CHUNK):
        chunk = pairs[start : start + CHUNK]
        odds, unexpected = reader.read(chunk, np.arange(len(chunk)) // NUMBER_LENGTH, [[script]] * len(chunk))
        flagged = np.array([bool(name) for name in unexpected])
        parts.append((odds[:, :10].argmax(axis=1), np.where(flagged, 0, odds[:, :10].max(axis=1))))
    return Judged(pairs, truth, *map(np.concatenate, zip(*parts, strict=True)))


def judge(reader: DigitReader, digits: HandwritingSet) -> Judged:
    return judge_crops(reader, in_boxes(digits.images), digits.labels, digits.script)


def joined(parts: list[Judged]) -> Judged:
    return Judged(*map(np.concatenate, zip(*parts, strict=True)))
