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
    LineSet,
    dark_on_light,
    load_set,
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


class LineSource(NamedTuple):
    train: LineSet
    test: LineSet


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
    named = re.match(r"(\d)(?!\d)", path.name)
    if by_folder:
        # A folder further up may as well be a writer's number. A bare 7.png only counts the pictures.
        labelled = named and not path.stem.isdecimal() and int(named[1]) not in by_folder
        if named and labelled and not DIGIT_FOLDER.fullmatch(folders[-1]):
            raise InputError(
                f"{path} may show a {min(by_folder)}, by its folder, or a {named[1]}, by its name. Put it "
                "straight into its digit's folder, or give writers' folders other names, such as writer1."
            )
        return by_folder.pop()
    if named:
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


def open_sources(
    paths: Iterable[Path], numerals: str | None, known: Sequence[str] = ()
) -> list[Source | LineSource]:
    """A set's script is `numerals`, or else what its name begins with, if that is ours or `known`."""
    if numerals is not None:
        (numerals,) = scripts_of(numerals.lower())
        if not re.fullmatch(r"[a-z][a-z0-9_]{1,31}", numerals):
            raise InputError(f'"{numerals}" cannot name a script. Use a word of a to z, such as kannada.')
    sources: list[Source | LineSource] = []
    for path in paths:
        if (path / STORE_NAME).is_file():
            nothing = np.arange(0)
            sources += [
                LineSource(s, s.subset(nothing)) if isinstance(s, LineSet) else Source(s, s.subset(nothing))
                for s in harvest(path, numerals)
            ]
        elif path.is_dir():
            digits = _in_script(_pictures(path), numerals, known)
            sources.append(Source(digits, digits.subset(np.arange(0))))
        else:
            train, test = (load_set(path, split) for split in (TRAIN, TEST))
            if not len(train.labels) + len(test.labels):
                raise InputError(f"{path} holds no pictures in split 0 or 1. Give a set that does.")
            if isinstance(train, LineSet) and isinstance(test, LineSet):
                sources.append(LineSource(*(_named_for(lines, numerals) for lines in (train, test))))
            elif isinstance(train, HandwritingSet) and isinstance(test, HandwritingSet):
                sources.append(Source(*(_in_script(digits, numerals, known) for digits in (train, test))))
    return sources


def _named_for(lines: LineSet, numerals: str | None) -> LineSet:
    if lines.kind != "number" or numerals in (None, lines.script):
        return lines
    if numerals not in NUMERALS:
        raise InputError(f"{numerals} numerals can be taught in boxes only. Leave out {lines.name}.")
    return replace(lines, name=f"{numerals}-{lines.name}")


def lines_with_held_out(source: LineSource, seed: int) -> LineSource:
    if source.test.labels:
        return source
    rows = np.random.default_rng(seed).permutation(len(source.train.labels))
    held = round(HELD_OUT_SHARE * len(rows))
    return LineSource(source.train.subset(rows[held:]), source.train.subset(rows[:held]))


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
