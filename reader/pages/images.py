"""Decodes picture files: JPEG, PNG, TIFF, WebP, HEIC and their kin."""

import warnings
from collections.abc import Iterator
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from reader.arrays import Grey
from reader.pages.lighting import shrunk
from reader.pages.limits import MAX_PIXELS, UnreadableError
from reader.pages.reasons import NOT_A_PICTURE, PICTURE_TOO_LARGE
from reader.quiet import quietly

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000", "PPM", "AVIF"]
QUICKER_IN_OPENCV = ("PNG", "WEBP")
QUICK_SIDE = 1600
"""The long side, at least, of the first look at a page: about 150 dpi for A4."""

Image.MAX_IMAGE_PIXELS = None  # `ImageFile` applies our own limit, with a message that says what to do
warnings.filterwarnings("ignore", module="PIL")  # odd metadata is no concern of a user


class ImageFile:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._image = self._open()
        # The further frames of other formats are previews, depth maps or animation.
        self.pages: int = getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1

    def _open(self) -> Image.Image:
        self._file.seek(0)
        formats = FORMATS
        if self._file.read(8).endswith(b"ftyp"):
            import pillow_heif

            pillow_heif.register_heif_opener(decode_threads=1)
            formats = ["AVIF", "HEIF"]
        try:
            return Image.open(self._file, formats=formats)
        except UnidentifiedImageError as error:
            raise UnreadableError(NOT_A_PICTURE) from error

    def _frame(self, index: int) -> Image.Image:
        image = self._image if self._image.format == "TIFF" else self._open()
        image.seek(index)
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
        image = ImageOps.exif_transpose(self._frame(index))
        return _grey(image, max(image.size))

    def close(self) -> None:
        self._file.close()


def _grey(image: Image.Image, side: int) -> Grey:
    shrink = max(image.size) // side
    image.draft("L", (max(1, image.width // shrink), max(1, image.height // shrink)))
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        image = Image.fromarray((deep * (255 / max(deep.max(), 1e-6))).astype(np.uint8))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))
