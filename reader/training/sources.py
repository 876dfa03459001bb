"""Opens the labelled handwriting that a user names: .npz sets, folders of pictures, results folders."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from formkit.drawing.style import NUMERALS, scripts_of
from formkit.errors import InputError
from reader.arrays import Grey
from reader.outcomes import STORE_NAME
from reader.pages.documents import load_reference
from reader.simulation.handwriting import (
    NO_WRITER,
    TEST,
    TRAIN,
    HandwritingSet,
    dark_on_light,
    load_handwriting,
)
from reader.training.harvest import harvest

PICTURE_SIDE = 48
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".heic", ".pgm"}
DIGIT_FOLDER = re.compile(r"(?:digit[ _-]?)?0?(\d)", re.IGNORECASE)
HELD_OUT_SHARE = 0.2
ENOUGH_WRITERS = 5


class Source(NamedTuple):
    train: HandwritingSet
    test: HandwritingSet
    """Empty unless the source has a test split of its own."""


def _squared(picture: Grey) -> Grey:
    picture = dark_on_light(picture[None])[0]
    scale = PICTURE_SIDE / max(picture.shape)
    rows, columns = (max(1, round(side * scale)) for side in picture.shape)
    square = np.full((PICTURE_SIDE, PICTURE_SIDE), np.percentile(picture, 75), np.uint8)
    top, left = (PICTURE_SIDE - rows) // 2, (PICTURE_SIDE - columns) // 2
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    square[top : top + rows, left : left + columns] = cv2.resize(
        picture, (columns, rows), interpolation=method
    )
    return square


def _digit_shown(path: Path, folders: Sequence[str]) -> int:
    by_folder = {int(named[1]) for name in folders if (named := DIGIT_FOLDER.fullmatch(name))}
    if len(by_folder) > 1:
        raise InputError(
            f"{path} is in the folders of two digits. Give writers' folders other names, such as writer1."
        )
    if by_folder:
        return by_folder.pop()
    if named := re.match(r"(\d)(?!\d)", path.name):
        return int(named[1])
    raise InputError(
        f"Nothing says which digit {path} shows. Put it in a folder named 0 to 9, "
        "or begin its name with the digit, as in 7_anything.png."
    )


def _pictures(folder: Path) -> HandwritingSet:
    images, labels = [], []
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.suffix.lower() not in PICTURE_SUFFIXES or any(part.startswith(".") for part in parts):
            continue
        labels.append(_digit_shown(path, parts[:-1]))
        images.append(_squared(load_reference(path)[0]))
    if not images:
        raise InputError(f"{folder} holds no pictures and no results. Put pictures in folders named 0 to 9.")
    return HandwritingSet(
        folder.resolve().name, np.array(images), np.array(labels), np.full(len(labels), NO_WRITER)
    )


def _in_script(digits: HandwritingSet, numerals: str | None, known: Sequence[str]) -> HandwritingSet:
    (named,) = scripts_of(digits.script)
    if numerals is None and named not in (*NUMERALS, *known):
        raise InputError(f'Which numerals is "{digits.name}" written in? Say so, as in --numerals latin.')
    source = digits.name.removeprefix(f"{digits.script}-") if named == (numerals or named) else digits.name
    return replace(digits, name=f"{numerals or named}-{source}")


def open_sources(paths: Iterable[Path], numerals: str | None, known: Sequence[str] = ()) -> list[Source]:
    """A set's script is `numerals`, or else what its name begins with, if that is ours or `known`."""
    if numerals is not None:
        (numerals,) = scripts_of(numerals.lower())
        if not re.fullmatch(r"[a-z][a-z0-9_]{1,31}", numerals):
            raise InputError(f'"{numerals}" cannot name a script. Use a word of a to z, such as kannada.')
    sources = []
    for path in paths:
        if (path / STORE_NAME).is_file():
            sources += [Source(s, s.subset(np.arange(0))) for s in harvest(path, numerals)]
        elif path.is_dir():
            digits = _in_script(_pictures(path), numerals, known)
            sources.append(Source(digits, digits.subset(np.arange(0))))
        else:
            splits = [_in_script(load_handwriting(path, split), numerals, known) for split in (TRAIN, TEST)]
            if not any(len(split.labels) for split in splits):
                raise InputError(f"{path} holds no digits in split 0 or 1. Give a set that does.")
            sources.append(Source(*splits))
    return sources


def with_held_out(source: Source, seed: int) -> Source:
    """The source with a test split: its own, or else whole writers, or else a share of each digit."""
    if len(source.test.labels):
        return source
    digits, rng = source.train, np.random.default_rng(seed)
    writers = np.unique(digits.writers)
    if len(writers) >= ENOUGH_WRITERS:
        held = np.isin(digits.writers, rng.permutation(writers)[: round(HELD_OUT_SHARE * len(writers))])
    else:
        held = np.zeros(len(digits.labels), bool)
        for digit in range(10):
            rows = rng.permutation(np.flatnonzero(digits.labels == digit))
            held[rows[: round(HELD_OUT_SHARE * len(rows))]] = True
    return Source(digits.subset(~held), digits.subset(held))


def at_most(digits: HandwritingSet, per_digit: int, seed: int) -> HandwritingSet:
    order = np.random.default_rng(seed).permutation(len(digits.labels))
    return digits.subset(np.concatenate([order[digits.labels[order] == d][:per_digit] for d in range(10)]))
