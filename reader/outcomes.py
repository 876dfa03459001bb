"""What reading one page gives. It travels from the workers to the store."""

import zlib
from typing import Literal, NamedTuple

import numpy as np

from formkit.readings import Reading
from formkit.template.model import Page
from formkit.template.page_code import PageCode
from reader.arrays import Array

STORE_NAME = "results.sqlite"
"""A folder that holds this file is a results folder, and so holds no scans."""

THUMBNAIL_SIDE, THUMBNAIL_LEVELS = 12, 15
"""Of the small picture of each cell's ink: its pixels each way, and the level of its darkest."""

INK_DPI = 50
"""Of the map of a page's handwriting: a dot is about as wide as a pen's stroke."""


class Scan(NamedTuple):
    """One picture of one page of a form, read."""

    fingerprint: str
    number: int
    code: PageCode | None
    readings: list[Reading]
    """In the order of the page's cells."""

    hand: bytes
    """The ink's thumbnails, compressed."""

    picture: bytes
    """The aligned page, as a JPEG."""

    ink: bytes = b""
    """Where the page has handwriting: `pack_ink` of a mask. Empty for a scan stored in format 1."""


class Unread(NamedTuple):
    status: Literal["blank", "foreign", "failed"]
    reason: str = ""
    form: str = ""
    picture: bytes | None = None
    """The page as it came, for a person to look at."""


def ink_shape(page: Page, dpi: float) -> tuple[int, int]:
    """The rows and columns of a page's map of handwriting. `dpi` is its template's."""
    return round(page.size[1] * INK_DPI / dpi), round(page.size[0] * INK_DPI / dpi)


def pack_ink(mask: Array) -> bytes:
    return zlib.compress(np.packbits(mask).tobytes(), 1)


def unpack_ink(ink: bytes, shape: tuple[int, int]) -> Array:
    bits = np.unpackbits(np.frombuffer(zlib.decompress(ink), np.uint8), count=shape[0] * shape[1])
    return bits.reshape(shape).view(bool)
