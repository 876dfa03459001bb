"""Opens the picture that a form prints beside its title."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from formkit.errors import InputError
from formkit.files import read_bytes

MAX_MB = 20
ENOUGH_PIXELS = (800, 320)
"""600 dpi at the size that it is printed."""


def load_logo(path: str) -> Image.Image:
    """Upright, on white, and no finer than a printer can show."""
    try:
        opened = Image.open(
            BytesIO(read_bytes(Path(path), MAX_MB)), formats=["PNG", "JPEG", "GIF", "BMP", "WEBP"]
        )
        opened.thumbnail(ENOUGH_PIXELS)
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{path} is not a picture that formkit can print. Save it as PNG or JPEG."
        ) from error
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
