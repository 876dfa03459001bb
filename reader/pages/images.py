"""Decodes picture files: JPEG, PNG, TIFF, WebP, HEIC and their kin."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from reader.arrays import Grey
from reader.pages.lighting import shrunk
from reader.pages.limits import MAX_PIXELS, UnreadableError
from reader.pages.reasons import NOT_A_PICTURE, PICTURE_TOO_LARGE
from reader.quiet import quietly

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000", "PPM", "AVIF"]
WITH_PAGES = ("TIFF", "HEIF", "GIF")
"""The further frames of other formats are previews, depth maps or animation."""

SUBFILE_TYPE, PHOTOMETRIC, WHITE_IS_ZERO = 254, 262, 0
UNKNOWN_HEIGHT = re.compile(rb"\xff[\xc0-\xc2]\x00[\x0b\x11]\x08(\xff\xff|\x00\x00)(..)", re.DOTALL)
NUMBER_OF_LINES = re.compile(rb"\xff\xdc\x00\x04(..)", re.DOTALL)
HEADER_BYTES = 4096
LONGEST_PAPER = 1.7
"""Times its width: a little more than Legal."""

QUICKER_IN_OPENCV = ("PNG", "WEBP")
QUICK_SIDE = 1600
"""The long side, at least, of the first look at a page: about 150 dpi for A4."""

Image.MAX_IMAGE_PIXELS = None  # `ImageFile` applies our own limit, with a message that says what to do
warnings.filterwarnings("ignore", module="PIL")  # odd metadata is no concern of a user


class ImageFile:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = _with_true_height(file)
        self._image = image = self._open()
        frames = range(getattr(image, "n_frames", 1) if image.format in WITH_PAGES else 1)
        self._frames = [frame for frame in frames if not _is_thumbnail(image, frame)] or [0]
        self.pages = len(self._frames)

    def _open(self) -> Image.Image:
        self._file.seek(0)
        formats = FORMATS
        if self._file.read(8).endswith(b"ftyp"):
            import pi_heif

            pi_heif.register_heif_opener(decode_threads=1)
            formats = ["AVIF", "HEIF"]
        try:
            return Image.open(self._file, formats=formats)
        except UnidentifiedImageError as error:
            raise UnreadableError(NOT_A_PICTURE) from error

    def _frame(self, index: int) -> Image.Image:
        image = self._image if self._image.format in WITH_PAGES else self._open()
        image.seek(self._frames[index])
        if image.width * image.height > MAX_PIXELS:
            raise UnreadableError(
                PICTURE_TOO_LARGE(width=image.width, height=image.height, most=MAX_PIXELS // 10**6)
            )
        return image

    def views(self, index: int) -> Iterator[Grey]:
        """The page at a size that is quick to read and then, if the file has it, in more detail."""
        image = self._frame(index)
        full = max(image.size)
        quick, grey = max(1, full // QUICK_SIDE), None
        for side in (full // shrink for shrink in (quick, quick // 2) if shrink):
            if grey is None or max(grey.shape) < side:  # only a JPEG can be decoded small
                grey = self._decoded(image if grey is None else self._frame(index), side)
            yield shrunk(grey, 1 / (max(grey.shape) // side))

    def _decoded(self, image: Image.Image, side: int) -> Grey:
        if (
            image.format not in QUICKER_IN_OPENCV
            or image.mode not in ("L", "RGB")
            or image.has_transparency_data
        ):
            return _grey(image, side)
        self._file.seek(0)
        with quietly():
            grey = cv2.imdecode(np.frombuffer(self._file.read(), np.uint8), cv2.IMREAD_GRAYSCALE)
        if grey is None:
            raise OSError("its pixels cannot be decoded")
        return grey

    def upright(self, index: int) -> Grey:
        """The page at full size, turned as a viewer shows it."""
        ImageOps.exif_transpose(image := self._frame(index), in_place=True)
        return _grey(image, max(image.size))

    def close(self) -> None:
        self._file.close()


def _with_true_height(file: IO[bytes]) -> IO[bytes]:
    """A feeder does not know a page's length when it writes the JPEG's header, and may give it at the end."""
    file.seek(0)
    if not (start := file.read(HEADER_BYTES)).startswith(b"\xff\xd8") or not (
        header := UNKNOWN_HEIGHT.search(start)
    ):
        return file
    with file:
        data = start + file.read()
    height = min(round(int.from_bytes(header[2]) * LONGEST_PAPER), 2**15).to_bytes(2)
    if lines := NUMBER_OF_LINES.search(data, header.end()):
        height, data = lines[1], data[: lines.start()] + data[lines.end() :]
    return BytesIO(data[: header.start(1)] + height + data[header.end(1) :])


def _is_thumbnail(image: Image.Image, frame: int) -> bool:
    if not isinstance(image, TiffImageFile):
        return False
    image.seek(frame)
    return bool(image.tag_v2.get(SUBFILE_TYPE, 0) & 1)


def _grey(image: Image.Image, side: int) -> Grey:
    shrink = max(image.size) // side
    image.draft("L", (max(1, image.width // shrink), max(1, image.height // shrink)))
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        if isinstance(image, TiffImageFile) and image.tag_v2.get(PHOTOMETRIC) == WHITE_IS_ZERO:
            deep = deep.max() - deep  # Pillow turns only 8 bits and fewer the right way round
        image = Image.fromarray((deep * (255 / max(deep.max(), 1e-6))).astype(np.uint8))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))
