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

GUIDE, LEAST_GUIDE, ENOUGH_BOXES = 0.98, 0.05, 12
"""A guide is darker than this share of the paper's light over this share of a box, in so many like boxes."""

DARKER_GUIDE, GUIDE_SWELL = 0.04, 1.4
"""The share of the light by which guides must be darker than the blank's to be paled; and how
uneven they are."""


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


def with_guides_as_printed(crops: Grey, blank: BlankPage, kind: str) -> Grey:
    """Some boxes have a pale guide to write on. Where it came out darker than the blank's, it is paled."""
    printed, framing, crops = printed_crops(blank, kind), framing_of(kind), crops.copy()
    box = np.zeros(crops.shape[1:], np.uint8)
    box[framing.inside, framing.inside_across] = 1
    inner = cv2.erode(box, np.ones((framing.side // 5,) * 2)) > 0
    for family in (each for each in families(blank, kind) if len(each) >= ENOUGH_BOXES):
        meant = np.median(printed[family], axis=0) / printed[family].max()
        if (meant[inner] < GUIDE).mean() < LEAST_GUIDE:
            continue
        paper = np.maximum(crops[family].max(axis=(1, 2), keepdims=True), 1)
        darkness = 1 - crops[family] / paper
        # Few boxes have their ink in any one place, but all have their guide there, to a pixel.
        spread = cv2.dilate(darkness.reshape(-1, framing.width), np.ones((3, 3))).reshape(darkness.shape)
        guide = np.percentile(np.percentile(spread, 15, axis=0)[inner], 95)
        pen = np.percentile(darkness[:, inner].max(axis=1), 90)
        if 1 - meant[inner].min() + DARKER_GUIDE < guide < pen / 2:
            written = np.clip((darkness - GUIDE_SWELL * guide) / (1 - GUIDE_SWELL * guide / pen), 0, 1)
            crops[family] = np.where(inner, paper * meant * (1 - written), crops[family])
    return crops


@lru_cache(maxsize=512)
def families(blank: BlankPage, kind: str) -> list[list[int]]:
    """Among the cells of a kind, the groups that are printed alike."""
    groups = defaultdict(list)
    for index, position in enumerate(blank.positions[kind]):
        groups[blank.page.cells[position].family].append(index)
    return list(groups.values())
