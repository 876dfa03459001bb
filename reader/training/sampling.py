"""Draws training samples on all cores. The result depends on the seed alone."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from numpy.random import Generator

from formkit.template.cell_kinds import Framing
from reader.arrays import Array, Grey

CHUNK = 256


class Labelled(NamedTuple):
    pairs: Grey
    labels: Array


class Samples(Protocol):
    framing: Framing
    classes: list[str]

    def draw(self, rng: Generator) -> tuple[Grey, int]: ...


_source: Samples


def _start_worker(source: Samples) -> None:
    global _source
    _source = source
    cv2.setNumThreads(1)


def _draw_chunk(seed: tuple[int, int]) -> tuple[Grey, Array]:
    rng = np.random.default_rng(seed)
    crops, labels = zip(*(_source.draw(rng) for _ in range(CHUNK)), strict=True)
    return np.stack(crops), np.array(labels)


def draw_samples(source: Samples, count: int, seed: int) -> Labelled:
    """At least `count` crops and their class numbers."""
    chunks = -(-count // CHUNK)
    side = source.framing.side
    crops = np.empty((chunks, CHUNK, side, side, 2), np.uint8)
    labels = np.empty((chunks, CHUNK), np.int32)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(None, spawn, _start_worker, (source,)) as pool:
        drawn = pool.map(_draw_chunk, [(seed, chunk) for chunk in range(chunks)])
        for chunk, result in enumerate(drawn):
            crops[chunk], labels[chunk] = result
    return Labelled(crops.reshape(-1, side, side, 2), labels.ravel())
