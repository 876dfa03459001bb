"""Handwriting sets in our own pen strokes, so that the tests need no outside data."""

import numpy as np

from reader.simulation import pen
from reader.simulation.handwriting import HandwritingSet

# One everyday shape of each digit, in the notation of `pen`.
DEVANAGARI = [
    "50 13 16 49 86 83 50", "63 41 22 34 53 63|63 65 69", "11 40 72 54 25|25 47 89",
    "11 40 62 33|33 64 56 26|26 48 79", "10 34 67 59 37 54 80", "20 13 34 73|70 75 89",
    "70 30 12 34 54|54 25 17 48 76|76 87 99", "11 16 49 87 83 61 42 44 65 84",
    "70 33 16 29 58 87", "52 40 21 23 43 52|43 66 78 59",
]  # fmt: skip
INVENTED = [
    "00 40 90|90 95 99|99 49 09|09 04 00", "09 24 40|40 74 99|99 49 09", "00 04 09|00 44 99|99 95 90",
    "00 40 90|40 45 49", "04 44 94|40 44 49", "00 05 09|09 49 99|99 95 90", "00 40 90|04 44 94|09 49 99",
    "00 25 49|49 75 90", "09 04 00|00 40 90|04 34 64", "00 05 09|90 95 99|04 44 94",
]  # fmt: skip
"""The numerals of no one: a script that no shipped model can know."""


def written(name, count, styles=None, seed=0):
    """`count` pictures of each digit."""
    rng = np.random.default_rng(seed)
    labels = np.tile(np.arange(10), count)
    images = np.zeros((len(labels), 48, 48), np.uint8)
    for image, digit in zip(images, labels, strict=True):
        style = styles[digit] if styles else pen.pick(pen.DIGIT_STYLES[digit], rng)
        pen.draw(image, pen.trace(style, rng, 0.02), (13, 8, 22, 32), 2)
    return HandwritingSet(name, ~images, labels, np.full(len(labels), -1))
