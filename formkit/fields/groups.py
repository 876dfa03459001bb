"""The field types `group` and `row`, which arrange other fields."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from formkit.drawing.shapes import Drawing, Place, stacked
from formkit.errors import InputError, Problem, SpecError
from formkit.fields.base import AMPLE_WIDTH, Field, Piece, Question, Room, Slot
from formkit.fields.nesting import SLACK, across_page, fields_under, pieces_of, width_of
from formkit.fields.prose import heading_of
from formkit.files import Json

GUTTER = 6.0
NARROWEST = 25.0


class Container(Field):
    needs_name = False
    required = ("fields",)

    @cached_property
    def _children(self) -> dict[str, Field]:
        return fields_under(self.settings, "fields", self.style)

    def children(self) -> dict[str, Field]:
        return self._children

    def slots(self) -> list[Slot]:
        return self.conditional([slot for child in self._children.values() for slot in child.slots()])


class Group(Container):
    """A section: fields under one heading, which `relevant` can skip all at once."""

    type_name = "group"
    properties: ClassVar[Json] = {
        "fields": {
            "type": "array",
            "minItems": 1,
            "maxItems": 3000,
            "items": {"$ref": "#/$defs/field"},
            "description": "From top to bottom.",
        },
    }
    example: ClassVar[Json] = {
        "label": "Pregnancy",
        "fields": [{"type": "number", "name": "months", "label": "Months pregnant", "max": 9}],
    }

    def pieces(self, room: Room) -> list[Piece]:
        titled = "label" in self.settings or self.hint(room).height
        pieces = pieces_of(self._children, room)
        above = across_page(room) if width_of(pieces[:1]) > room.width + SLACK else room
        return [heading_of(self, self.settings.get("label", ""), above), *pieces] if titled else pieces


class Row(Container):
    """Fields side by side, with their boxes level."""

    type_name = "row"
    properties: ClassVar[Json] = {
        "fields": {
            "type": "array",
            "minItems": 1,
            "maxItems": 12,
            "items": {"$ref": "#/$defs/beside"},
            "description": "In reading order.",
        },
        "widths": {
            "type": "array",
            "items": {"type": "number", "minimum": 0.1, "maximum": 1000},
            "description": "Each field's share of the width, such as `[2, 1]`. By default even.",
        },
    }
    example: ClassVar[Json] = {
        "fields": [{"type": "text", "name": "village"}, {"type": "number", "name": "households", "max": 999}],
        "widths": [2, 1],
    }

    def problems(self) -> Iterator[Problem]:
        if len(self.settings.get("widths", self._children)) != len(self._children):
            yield Problem(".widths", f"needs one number for each field. List {len(self._children)}.")

    def _shares(self, room: Room) -> list[float]:
        """Even, or on a dense form what each field needs to stand on one line."""
        if not room.dense:
            return [1] * len(self._children)
        ample = replace(room, width=AMPLE_WIDTH)
        children = list(self._children.values())
        stretching = [child for child in children if isinstance(child, Question) and child.stretches]
        needs = {c: min(room.width, width_of(c.pieces(ample)) + 1) for c in children if c not in stretching}
        rest = (room.width - GUTTER * (len(children) - 1) - sum(needs.values())) / max(1, len(stretching))
        return [needs.get(child, max(rest, 2 * NARROWEST)) for child in children]

    def _widths(self, room: Room) -> list[float]:
        """The shares asked for, except that a field which needs more takes it from the others."""
        needs = [_narrowest(child, room) for child in self._children.values()]
        shares = self.settings.get("widths") or self._shares(room)
        free, sharing = room.width - GUTTER * (len(needs) - 1), set(range(len(needs)))
        while cramped := {
            i for i in sharing if needs[i] > free * shares[i] / sum(shares[j] for j in sharing)
        }:
            free -= sum(needs[i] for i in cramped)
            sharing -= cramped
        total = sum(shares[i] for i in sharing)
        return [free * shares[i] / total if i in sharing else need for i, need in enumerate(needs)]

    def pieces(self, room: Room) -> list[Piece]:
        room = replace(room, in_row=True, page_width=0, number_width=0)
        rtl, widths = self.style.rtl, self._widths(room)
        columns, problems = [], []
        for (path, child), width in zip(self._children.items(), widths, strict=True):
            try:
                pieces = pieces_of({path: child}, replace(room, width=width))
            except SpecError as error:
                problems += error.problems
            else:
                columns.append(stacked([piece.drawing for piece in pieces], 0, rtl=rtl))
        if problems:
            raise SpecError(problems)
        levels = [_middle_of_first_box(column, room) for column in columns]
        lowest = max(level or 0 for level in levels)
        band, x = Drawing(sum(widths) + GUTTER * (len(widths) - 1), 0, rtl), 0.0
        for column, width, level in zip(columns, widths, levels, strict=True):
            top = lowest - level if level else 0
            band.add(column, x, top)
            band.height = max(band.height, top + column.height)
            x += width + GUTTER
        if room.dense:  # a row has no rule below it, so its boxes need a little more air
            band.height = max(band.height, room.digit_box[1] + room.gap)
        return [Piece(stacked([self.caption(room, self.settings.get("label", "")), band], 1.6, rtl=rtl))]


def _narrowest(field: Field, room: Room) -> float:
    try:
        return max(NARROWEST, width_of(field.pieces(replace(room, width=NARROWEST))))
    except InputError:  # reported, with its place, when the field is laid out in earnest
        return NARROWEST


def _middle_of_first_box(drawing: Drawing, room: Room) -> float | None:
    """For a tall box, the middle of its first line."""
    line = room.digit_box[1]
    boxes = (y + min(shape.height, line) / 2 for shape, _, y in drawing.shapes() if isinstance(shape, Place))
    return next(boxes, None)
