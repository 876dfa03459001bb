"""The parts of a page that go to the browser with a value, so that the rest of the page need not."""

import base64
from collections.abc import Iterable, Sequence
from functools import cached_property
from io import BytesIO

from PIL import Image

from formkit.files import Json
from formkit.template.model import Box
from reader.store.database import Store
from reader.store.housekeeping import signatures_picture
from reader.store.pages import picture

QUALITY = 85
COVER = 225


def shown_picture(store: Store, id: str) -> bytes | None:
    """Once the pictures are purged, a page may still have its signatures."""
    return picture(store, id) or signatures_picture(store, id)


def around(boxes: Iterable[Box], across: float, down: float, size: tuple[int, int]) -> Box:
    """The smallest box that holds the others with a margin, as far as it lies on the page."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    left, top = max(0, round(min(lefts) - across)), max(0, round(min(tops) - down))
    right, bottom = min(size[0], round(max(rights) + across)), min(size[1], round(max(bottoms) + down))
    return left, top, right - left, bottom - top


class PagePicture:
    """Boxes are in the template's pixels, in which the page has `size`."""

    def __init__(self, store: Store, id: str, size: tuple[int, int], *, signature: bool = False) -> None:
        self.jpeg, self.size = (shown_picture if signature else picture)(store, id), size

    @cached_property
    def _decoded(self) -> Image.Image:
        return Image.open(BytesIO(self.jpeg or b"")).convert("L")

    def cut(self, region: Box, covered: Sequence[Box]) -> bytes:
        page = self._decoded.copy() if covered else self._decoded
        for box in covered:
            page.paste(COVER, self._corners(box))
        page.crop(self._corners(region)).save(file := BytesIO(), "JPEG", quality=QUALITY)
        return file.getvalue()

    def _corners(self, box: Box) -> tuple[int, int, int, int]:
        scale, (x, y, width, height) = self._decoded.width / self.size[0], box
        left, top = round(x * scale), round(y * scale)
        return left, top, max(round((x + width) * scale), left + 1), max(round((y + height) * scale), top + 1)


class Crop:
    """It is cut only as the answer is sent, when the store is free for the next person."""

    def __init__(self, page: PagePicture, region: Box, covered: Sequence[Box] = ()) -> None:
        self.page, self.region, self.covered = page, region, covered

    def to_json(self) -> Json:
        jpeg = self.page.jpeg and base64.b64encode(self.page.cut(self.region, self.covered)).decode()
        return {"region": self.region, "jpeg": jpeg}
