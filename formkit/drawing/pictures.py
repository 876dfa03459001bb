"""Opens the pictures that a form prints: a logo, a chart, a pictogram."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from formkit.drawing.shapes import Drawing, Picture
from formkit.errors import InputError
from formkit.files import read_bytes

MAX_MB = 20
PIXELS_PER_MM = 16
"""400 dpi, which is as fine as an office printer shows a picture."""


def load_picture(path: str, width: float, height: float) -> Image.Image:
    """Upright, on white, and no finer than a printer can show in so many millimetres."""
    try:
        opened = Image.open(
            BytesIO(read_bytes(Path(path), MAX_MB)), formats=["PNG", "JPEG", "GIF", "BMP", "WEBP"]
        )
        opened.thumbnail((round(PIXELS_PER_MM * max(width, height, 50)),) * 2)
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{path} is not a picture that formkit can print. Save it as PNG or JPEG."
        ) from error
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def picture_fault(path: Path) -> str:
    """Why a file cannot be printed, or else ""."""
    try:
        load_picture(str(path), 1, 1)
    except InputError as error:
        return str(error)
    return ""


def picture_within(path: Path, width: float, height: float) -> Drawing:
    """As large as fits, in its own proportions."""
    pixels = load_picture(str(path), 1, 1).size
    scale = min(width / pixels[0], height / pixels[1])
    width, height = (scale * side for side in pixels)
    return Drawing(width, height).add(Picture(str(path), width, height))
