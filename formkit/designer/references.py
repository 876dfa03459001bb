"""The picture of someone else's form, with what is found on it."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from formkit.adopt.adopt import turned
from formkit.designer.find_boxes import find_boxes
from formkit.designer.upright import right_turn
from formkit.errors import InputError

Pictures = list[NDArray[np.uint8]]


class Reference:
    def __init__(self, pictures: Pictures) -> None:
        self.pictures = pictures
        self.boxes = cache(lambda index, turn: find_boxes(self.page(index, turn)))
        self.right_turn = cache(lambda index: right_turn(self.page(index, 0)))
        """The turn at which a page's print is upright, or None if it does not tell."""

    @property
    def sizes(self) -> list[list[int]]:
        return [list(picture.shape[::-1]) for picture in self.pictures]

    def page(self, index: int, turn: int) -> NDArray[np.uint8]:
        if not 0 <= index < len(self.pictures) or turn not in (0, 90, 180, 270):
            raise InputError(f"The form's picture has no page {index + 1}. Reload this page.")
        return turned([self.pictures[index]], {"turn": [turn]})[0]


def remembering(load: Callable[[Path], Pictures]) -> Callable[[Path], Reference]:
    """Opens a reference only when it is another than the last, or has changed."""

    @lru_cache(maxsize=1)
    def opened(path: Path, modified: int) -> Reference:
        return Reference(load(path))

    return lambda path: opened(path, path.stat().st_mtime_ns)
