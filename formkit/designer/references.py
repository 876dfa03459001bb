"""The picture of someone else's form, with the boxes found on it."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from formkit.designer.find_boxes import find_boxes
from formkit.designer.outlines import Outline

Pictures = list[NDArray[np.uint8]]


class Reference:
    def __init__(self, pictures: Pictures) -> None:
        self.pictures = pictures
        self._boxes: dict[int, list[Outline]] = {}

    @property
    def sizes(self) -> list[list[int]]:
        return [list(picture.shape[::-1]) for picture in self.pictures]

    def boxes(self, index: int) -> list[Outline]:
        if index not in self._boxes:
            self._boxes[index] = find_boxes(self.pictures[index])
        return self._boxes[index]


def remembering(load: Callable[[Path], Pictures]) -> Callable[[Path], Reference]:
    """Opens a reference only when it is another than the last, or has changed."""

    @lru_cache(maxsize=1)
    def opened(path: Path, modified: int) -> Reference:
        return Reference(load(path))

    return lambda path: opened(path, path.stat().st_mtime_ns)
