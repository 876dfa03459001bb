"""Cuts cells out of a scan and out of its blank, framed as the networks expect them."""

from collections import defaultdict
from functools import cache, lru_cache

import cv2
import numpy as np

from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import project, scaling
from reader.arrays import Array, Grey
from reader.pages.lighting import shrunk
from reader.recognition.framing import FRAMINGS, MAX_SAMPLING_STEP, Framing


def box_sizes(corners: Array) -> Array:
    """N x 2: the width and height of each four-cornered box."""
    return np.asarray(np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], axis=2))


@cache
def _corner_weights(side: int, context: float) -> Array:
    """4 x pixels: each pixel of a crop as a blend of the box's corners."""
    along = 0.5 + ((np.arange(side) + 0.5) / side - 0.5) * context
    x, y = (axis.ravel() for axis in np.meshgrid(along, along))
    return np.array([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], np.float32)


def cut(grey: Grey, corners: Array, framing: Framing) -> Grey:
    """N x side x side, with one `remap`."""
    steps = np.median(box_sizes(corners), axis=0) * framing.context / framing.side
    if (halvings := int(np.log2(max(1, steps.min() / MAX_SAMPLING_STEP)))) > 0:
        grey, corners = shrunk(grey, 0.5**halvings), project(corners, scaling(0.5**halvings))
    finer = 1 + int(steps.max() / 2**halvings > MAX_SAMPLING_STEP)
    side = framing.side * finer
    x, y = (corners[..., axis].astype(np.float32) @ _corner_weights(side, framing.context) for axis in (0, 1))
    crops = cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, side)
    return shrunk(crops, 1 / finer).reshape(-1, framing.side, framing.side)


@lru_cache(maxsize=512)
def printed_crops(blank: BlankPage, kind: str) -> Grey:
    """The blank's crop of each cell of a kind."""
    stretch = np.array(blank.fine.shape[::-1]) / blank.size
    return cut(blank.fine, (blank.cell_corners[blank.positions[kind]] + 0.5) * stretch - 0.5, FRAMINGS[kind])


@lru_cache(maxsize=512)
def families(blank: BlankPage, kind: str) -> list[list[int]]:
    """Among the cells of a kind, the groups that are printed alike."""
    groups = defaultdict(list)
    for index, position in enumerate(blank.positions[kind]):
        groups[blank.page.cells[position].family].append(index)
    return list(groups.values())
