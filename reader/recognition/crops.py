"""Cuts cells out of a scan and out of its blank, framed as the networks expect them."""

from collections import defaultdict
from functools import cache, lru_cache

import cv2
import numpy as np

from formkit.errors import InputError
from formkit.template.cell_kinds import Framing, cell_kind
from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import project, scaling
from reader.arrays import Array, Grey
from reader.pages.lighting import shrunk
from reader.recognition.framing import MAX_SAMPLING_STEP


def box_sizes(corners: Array) -> Array:
    """N x 2: the width and height of each four-cornered box."""
    return np.asarray(np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], axis=2))


@cache
def _corner_weights(width: int, height: int, framing: Framing) -> Array:
    """4 x pixels: each pixel of a crop as a blend of the box's corners."""
    across, down = (
        0.5 + ((np.arange(count) + 0.5) / count - 0.5) * context
        for count, context in ((width, framing.context_across), (height, framing.context))
    )
    x, y = (axis.ravel() for axis in np.meshgrid(across, down))
    return np.array([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], np.float32)


def cut(grey: Grey, corners: Array, framing: Framing) -> Grey:
    """N x side x width, with one `remap`."""
    extent = np.median(box_sizes(corners), axis=0) * (framing.context_across, framing.context)
    steps = extent / (framing.width, framing.side)
    if (halvings := int(np.log2(max(1, steps.min() / MAX_SAMPLING_STEP)))) > 0:
        grey, corners = shrunk(grey, 0.5**halvings), project(corners, scaling(0.5**halvings))
    finer = 1 + int(steps.max() / 2**halvings > MAX_SAMPLING_STEP)
    width = framing.width * finer
    weights = _corner_weights(width, framing.side * finer, framing)
    x, y = ((corners[..., axis].astype(np.float32) @ weights) for axis in (0, 1))
    # `remap` takes fewer than 32,767 rows and columns, which one large crop would exceed as a row.
    rows = 1 if weights.shape[1] < 2**15 - 1 else framing.side
    x, y = (axis.reshape(len(corners) * rows, -1) for axis in (x, y))
    crops = cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, width)
    return shrunk(crops, 1 / finer).reshape(-1, framing.side, framing.width)


def framing_of(kind: str) -> Framing:
    if (framing := cell_kind(kind).framing) is None:
        raise InputError(f'Cells of the kind "{kind}" have no crops. Give their CellKind a framing.')
    return framing


@lru_cache(maxsize=512)
def printed_crops(blank: BlankPage, kind: str) -> Grey:
    """The blank's crop of each cell of a kind."""
    stretch = np.array(blank.fine.shape[::-1]) / blank.size
    return cut(
        blank.fine, (blank.cell_corners[blank.positions[kind]] + 0.5) * stretch - 0.5, framing_of(kind)
    )


@lru_cache(maxsize=512)
def families(blank: BlankPage, kind: str) -> list[list[int]]:
    """Among the cells of a kind, the groups that are printed alike."""
    groups = defaultdict(list)
    for index, position in enumerate(blank.positions[kind]):
        groups[blank.page.cells[position].family].append(index)
    return list(groups.values())
