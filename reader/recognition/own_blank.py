"""Takes the look of an empty box from the page itself, where the form's blank is not quite its print.

An adopted form's reference may be a poor picture, or of an edition without letters in its bubbles.
"""

import numpy as np

from reader.arrays import Grey
from reader.recognition.cells import Cells
from reader.recognition.crops import families
from reader.recognition.framing import MARK
from reader.recognition.model import Network

LEAST_FAMILY = 6
ENOUGH_FOR_A_MEDIAN = 7
MANY_FAMILIES, MANY_BOXES, A_TRACE = 3, 40, 0.05
"""What has these odds of being a mark in so many options, with so many boxes in all, is print."""

MAYBE_FILLED = 0.1
"""With higher odds of being a fill, a family's emptiest boxes are no blank."""


def with_own_blank(cells: Cells, network: Network) -> Grey:
    """`cells.pairs`, with the inside of each blank box replaced by that of its emptiest fellows."""
    members = [family for family in families(cells.alignment.blank, "mark") if len(family) >= LEAST_FAMILY]
    pairs = cells.pairs.copy()
    if not members:
        return pairs
    gain = 255 / np.maximum(cells.crops.reshape(len(pairs), -1).max(axis=1), 1)
    lightness = (cells.crops[:, MARK.inside, MARK.inside].mean(axis=(1, 2)) * gain).tolist()
    looks = np.empty((len(members), *pairs.shape[1:]), np.uint8)
    for look, family in zip(looks, members, strict=True):
        emptier = sorted(family, key=lambda index: -lightness[index])[: max(3, len(family) // 3)]
        chosen = emptier[:: -(-len(emptier) // ENOUGH_FOR_A_MEDIAN)]
        look[:] = np.sort(pairs[chosen], axis=0)[len(chosen) // 2]
        look[..., 0] = np.sort(cells.crops[chosen] * gain[chosen, None, None], axis=0)[len(chosen) // 2]
    empty, marked, filled = network(looks).odds.T
    # What stands in every box of every option is print. In just some, it may be a very even hand.
    everywhere = (
        len(members) >= MANY_FAMILIES and sum(map(len, members)) >= MANY_BOXES and marked.min() > A_TRACE
    )
    for family, look, usable in zip(
        members, looks, (filled < MAYBE_FILLED) & ((empty > 0.5) | everywhere), strict=True
    ):
        if usable:
            pairs[family, MARK.inside, MARK.inside, 1] = look[MARK.inside, MARK.inside, 0]
    return pairs
