"""Sets of real handwriting, and how a character is lifted off its paper and set down again."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import cv2
import numpy as np

from formkit.drawing.style import NUMERALS
from formkit.errors import InputError
from formkit.files import replacing
from reader.arrays import Array, Grey, Ink

TRAIN, TEST = 0, 1
NO_WRITER = -1
OPTIONAL = {"writer": NO_WRITER, "split": TRAIN}
MAX_SET_MB = 2048
DOT_ZERO_SCRIPTS = frozenset({"persian", "urdu", "arabic"})


@dataclass(frozen=True)
class HandwritingSet:
    name: str
    images: Grey
    labels: Array
    writers: Array

    @property
    def script(self) -> str:
        """Sets are named SCRIPT-SOURCE."""
        return self.name.split("-")[0]

    def subset(self, rows: Array) -> "HandwritingSet":
        return HandwritingSet(self.name, self.images[rows], self.labels[rows], self.writers[rows])


@dataclass(frozen=True)
class LineSet:
    """Pictures of any width whose labels are strings: numbers, words or single capitals."""

    name: str
    pictures: list[Grey]
    labels: list[str]

    @property
    def script(self) -> str:
        return next((part for part in self.name.split("-") if part in NUMERALS), "latin")

    @cached_property
    def has_signs(self) -> bool:
        """Some sets label the digits alone, and leave out stops, commas and dashes."""
        return not all(map(str.isdecimal, self.labels))

    @cached_property
    def kind(self) -> str:
        """The kind of cell that it shows."""
        if not any(char.isalpha() for label in self.labels for char in label):
            return "number"
        return "letter" if all(re.fullmatch("[A-Z0-9]", label) for label in self.labels) else "word"

    def subset(self, rows: Sequence[int] | Array) -> "LineSet":
        part = LineSet(self.name, [self.pictures[r] for r in rows], [self.labels[r] for r in rows])
        vars(part).update(kind=self.kind, has_signs=self.has_signs)  # which a few labels may not show
        return part


def _arrays(path: Path) -> dict[str, Array]:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_SET_MB * 2**20:
            raise ValueError(f"it unpacks to over {MAX_SET_MB} MB")
    with np.load(path) as data:
        images, labels = data["images"], data["labels"].ravel()
        usual = OPTIONAL | {"widths": images.shape[2] if images.ndim > 2 else 0}
        arrays = {name: data.get(name, np.full(labels.shape, value)) for name, value in usual.items()}
    if images.ndim == 4 and images.shape[3] == 1:  # as Keras has them
        images = images[..., 0]
    if images.dtype != np.uint8 or images.ndim != 3 or min(images.shape[1:]) < 8:
        raise ValueError("its images are not N x height x width bytes, of 8 pixels or more each way")
    if any(a.shape != images.shape[:1] or a.dtype.kind not in "iu" for a in arrays.values()):
        raise ValueError("writer, split and widths must each hold one whole number for each image")
    if labels.shape != images.shape[:1] or labels.dtype.kind not in "iuU":
        raise ValueError("its labels must be one whole number, or one string, for each image")
    if labels.dtype.kind != "U" and not np.isin(labels, range(10)).all():
        raise ValueError("it has labels other than 0 to 9")
    if (arrays["widths"] < 8).any():
        raise ValueError("it has widths of under 8 pixels")
    return {**arrays, "labels": labels, "images": dark_on_light(images)}


def dark_on_light(images: Grey) -> Grey:
    """Sets such as MNIST come as light ink on black."""
    return ~images if len(images) and np.median(images[:1000]) < 40 else images


def load_set(path: Path, split: int) -> HandwritingSet | LineSet:
    """Digits if its labels are numbers, and lines if they are strings."""
    try:
        data = _arrays(path)
    except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a handwriting set: {getattr(error, 'strerror', None) or error}. "
            "Give an .npz file with the arrays images and labels, and if known writer and split."
        ) from error
    if data["labels"].dtype.kind == "U":
        pictures = [
            image[:, :width].copy() for image, width in zip(data["images"], data["widths"], strict=True)
        ]
        return LineSet(path.stem, pictures, data["labels"].tolist()).subset(
            np.flatnonzero(data["split"] == split)
        )
    whole = HandwritingSet(path.stem, data["images"], data["labels"].astype(int), data["writer"])
    return whole.subset(data["split"] == split)


def load_handwriting(path: Path, split: int) -> HandwritingSet:
    if isinstance(digits := load_set(path, split), LineSet):
        raise InputError(f"{path} is labelled with strings. Give a set of digits, labelled 0 to 9.")
    return digits


def load_lines(path: Path, split: int) -> LineSet:
    if isinstance(lines := load_set(path, split), HandwritingSet):
        raise InputError(f"{path} holds single digits. Give a set that is labelled with strings.")
    return lines


def save_handwriting(path: Path, digits: HandwritingSet) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, images=digits.images, labels=digits.labels, writer=digits.writers)


def coverage(image: Grey, *, clean: bool) -> Ink:
    """All that is dark in the picture, at full contrast; `clean` takes the paper's grain away."""
    ranked = np.sort(image, axis=None)
    darkest, paper, lightest = (float(ranked[int(share * image.size)]) for share in (0.003, 0.75, 0.9))
    contrast = max(paper - darkest, 8)
    floor = min(0.12 + 2 * (lightest - paper) / contrast, 0.4) if clean else 0
    covered = ((paper - image.astype(np.float32)) / contrast - floor) / (1 - floor)
    return np.asarray(np.clip(covered, 0, 1) * 255, np.uint8)


def old_box(image: Grey) -> Array:
    """Where the picture shows its old box or a neighbour: parts that keep to its rim."""
    ink = coverage(image, clean=True)
    count, parts, stats, _ = cv2.connectedComponentsWithStats((ink > 30).astype(np.uint8))
    left, _, width, height, _ = stats.T
    rows, columns = ink.shape

    def central(rim: float) -> Array:
        middle = parts[round(rim * rows) : round((1 - rim) * rows), columns // 4 : -(columns // 4)]
        return np.bincount(middle.ravel(), minlength=count) > 0

    at_side = (left + width < 0.2 * columns) | (left > 0.8 * columns)
    cut_off = at_side & ((left == 0) | (left + width == columns))
    upright = height > np.where(at_side, 0.4, 0.7) * rows
    level = (width > 0.5 * columns) & (height < 0.08 * rows)
    stray = ((cut_off | upright) & ~central(0.25)) | (level & ~central(0.12))
    stray &= central(0.25)[1:].any()
    stray[0] = False
    return np.asarray(cv2.dilate(stray[parts].astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)


def lift(image: Grey) -> Ink:
    """The digit's ink at full contrast, cropped to its extent, without bits of its old box."""
    if (stray := old_box(image)).any():
        image = np.where(stray, np.percentile(image, 75), image)
    ink = coverage(image, clean=True)
    count, parts, stats, _ = cv2.connectedComponentsWithStats((ink > 30).astype(np.uint8))
    if count < 2:
        return ink
    mass = np.bincount(parts.ravel(), ink.ravel()) * (np.arange(count) > 0)
    main = mass.argmax()
    away = cv2.distanceTransform((parts != main).astype(np.uint8), cv2.DIST_L2, 3)
    near = np.bincount(parts[away < 0.3 * stats[main, 2:4].max()], minlength=count) > 0
    mask = (mass >= np.where(near, 0.02, 0.2) * mass[main])[parts].astype(np.uint8)
    mask = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    x, y, w, h = cv2.boundingRect(mask)
    return (ink * mask)[y : y + h, x : x + w]


def set_down(
    ink: Ink,
    glyph: Ink,
    centre: tuple[float, float],
    size: tuple[float, float],
    *,
    slant: float = 0,
    angle: float = 0,
) -> None:
    """Add `glyph` to `ink` at the given width and height, sheared and turned about its centre."""
    if size[1] < 0.7 * glyph.shape[0]:
        shrunk = (max(2, round(size[0])), max(2, round(size[1])))
        glyph = cv2.resize(glyph, shrunk, interpolation=cv2.INTER_AREA)
    extent = np.array(glyph.shape[::-1])
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn @ np.array([[1, -slant], [0, 1]]) @ np.diag(np.array(size) / extent)
    reach = int(max(size)) + 2
    left, top = (max(0, int(value) - reach) for value in centre)
    window = ink[top : max(0, int(centre[1]) + reach), left : max(0, int(centre[0]) + reach)]
    if window.size:
        shift = np.array(centre) - (left, top) - linear @ (extent - 1) / 2
        placed = cv2.warpAffine(glyph, np.column_stack([linear, shift]), window.shape[::-1])
        np.maximum(window, placed, out=window)
