"""The field type `picture`."""

from collections.abc import Iterator
from typing import ClassVar

from formkit.drawing.pictures import picture_fault, picture_within
from formkit.drawing.shapes import RULE_LINE, Drawing, Rect, stacked
from formkit.errors import Problem
from formkit.fields.base import Field, Piece, Room
from formkit.fields.keys import PICTURE_FILE, millimetres
from formkit.files import Json

USUAL_HEIGHT = 80


class Illustration(Field):
    """A picture, such as a growth curve or a map. Without a file, a frame to sketch in. It is not read."""

    type_name = "picture"
    properties: ClassVar[Json] = {
        "file": PICTURE_FILE,
        "width": millimetres(
            "Width", "At most, in millimetres. By default all that there is room for.", 3, 400
        ),
        "height": millimetres("Height", "At most, in millimetres. By default 80.", 3, 400),
    }
    example: ClassVar[Json] = {"label": "Weight for age", "height": 30}
    needs_name = False
    fits_in_row = True

    def problems(self) -> Iterator[Problem]:
        if "file" in self.settings and (fault := picture_fault(self.style.folder / self.settings["file"])):
            yield Problem(".file", fault)

    def pieces(self, room: Room) -> list[Piece]:
        width = min(self.settings.get("width", room.width), room.width)
        height = self.settings.get("height", USUAL_HEIGHT)
        if "file" in self.settings:
            picture = picture_within(self.style.folder / self.settings["file"], width, height)
        else:
            picture = Drawing(width, height).add(Rect(width, height, RULE_LINE))
        caption = self.caption(room, self.settings.get("label", ""))
        return [Piece(stacked([caption, picture], 1.2, rtl=self.style.rtl))]
