"""Compares the maps of handwriting of two pictures of a page, dot by dot."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Cell, Template
from reader.arrays import Array
from reader.outcomes import INK_DPI, ink_shape, unpack_ink

LEAST_STROKE = 8
"""Dots: a stroke of about 4 mm. Less is within what two pictures of one paper differ by."""

TIMES_THE_USUAL = 4
"""A sharper picture shows more ink in every cell, so a change must stand out from that by this factor."""

LEAST_WRITING = 40
"""Dots: about two letters. Less free writing says nothing about whose paper it is."""


def _map(template: Template, page: int, ink: bytes) -> Array:
    return unpack_ink(ink, ink_shape(template.pages[page - 1], template.dpi))


def _widened(ink: Array) -> Array:
    """By a dot each way, which is how true an alignment is."""
    for axis in (0, 1):
        ink = ink | np.roll(ink, 1, axis) | np.roll(ink, -1, axis)
    return ink


def _windows(template: Template, cells: Iterable[Cell]) -> list[tuple[slice, slice]]:
    boxes = np.array([cell.box for cell in cells]).reshape(-1, 4) * INK_DPI / template.dpi
    ends = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]).round().astype(int).tolist()
    return [np.s_[top:bottom, left:right] for left, top, right, bottom in ends]


def cells_with_new_ink(template: Template, page: int, earlier: Sequence[bytes], later: bytes) -> set[int]:
    """The positions of the cells in which the later picture has a stroke that all earlier ones lack."""
    if not (later and all(earlier)):
        return set()
    before = reduce(np.logical_or, (_map(template, page, ink) for ink in earlier))
    added = _map(template, page, later) & ~_widened(_widened(before))
    windows = _windows(template, template.pages[page - 1].cells)
    gained, had = (np.array([ink[window].sum() for window in windows]) for ink in (added, before))
    usual = np.median(gained[had > 0]) if had.any() else 0
    return set(np.flatnonzero(gained >= max(LEAST_STROKE, TIMES_THE_USUAL * usual)).tolist())


def shared_writing(template: Template, page: int, one: bytes, other: bytes) -> float | None:
    """Of the ink outside digit and tick boxes, such as names and notes, the share that lies in both.

    It is that of the picture which has less, since a register grows. None if there is too little to tell.
    """
    if not (one and other):
        return None
    first, second = _map(template, page, one), _map(template, page, other)
    boxes = np.zeros_like(first)
    for window in _windows(template, (c for c in template.pages[page - 1].cells if cell_kind(c.kind).keys)):
        boxes[window] = True
    free = ~reduce(lambda mask, _: _widened(mask), range(3), boxes)  # fills and ticks spill over
    less, more = sorted((first & free, second & free), key=np.count_nonzero)
    return float(_widened(more)[less].mean()) if less.sum() >= LEAST_WRITING else None
