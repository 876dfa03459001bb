"""The classes that field types extend."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from formkit.drawing.mark_samples import meanings
from formkit.drawing.shapes import Align, Drawing, Picture, Place, Stroke, TextLine, flowed, stacked
from formkit.drawing.style import BOLD, REGULAR, Label, Style, ascii_digits, scripts_of
from formkit.errors import Problem
from formkit.files import Json
from formkit.readings import Decoded, Reading
from formkit.reasons import Reason
from formkit.typed_text import tidy

Review: TypeAlias = Literal["doubtful", "always", "double"]
ValueType: TypeAlias = Literal[
    "text", "identifier", "phone", "integer", "decimal", "date", "time", "boolean", "options", "picture"
]
NOT_LISTED = Reason("not_listed", 'it is not on the list "{list}"')
LIST_MISSING = Reason(
    "list_missing", 'it could not be checked against the list "{list}", which was not given'
)
ROOMY_BOX = 7.8
AMPLE_WIDTH = 400
USUAL_ROW = 9.0
TALLEST_DIGIT = 1.55
"""A digit box's height over its width. In a taller one people write thinner digits than the reader knows."""

NUMBER_GAP, BESIDE_GAP = 1.6, 2.0
LABEL_SHARE = 0.42
"""Of a line, what a long label keeps when its answer stands beside it."""

LEAST_FOR_WRITING = 56.0
"""Millimetres. A shorter box is too short for a name, so it goes below its label."""

LONG_CONDITION = 70
"""Characters. In bold, or squeezed beside the answer, a longer one would drown its question."""

HAIRLINE_GREY = 0.7


class Words(NamedTuple):
    """What is printed about a field."""

    label: Label = ""
    before: Label = ""
    """When it applies."""

    hint: Label = ""
    after: Label = ""
    """Where to go next."""

    key: Label = ""
    """Which key has its codes."""


class KeyEntry(NamedTuple):
    code: str
    label: Label
    within: str = ""
    """The value of the field that narrows the list, such as a district's province."""


@dataclass(frozen=True)
class Room:
    """The space that a field is offered, and the box sizes of the page it is on. In millimetres."""

    width: float
    box_width: float = ROOMY_BOX
    in_table: bool = False
    words: Mapping["Field", Words] = field(default_factory=dict)
    """For fields whose words depend on the rest of the form."""

    keys: Mapping["Field", Callable[[float], list["Piece"]]] = field(default_factory=dict)
    """The keys of codes that follow a field, each for a given width."""

    dense: bool = False
    number_width: float = 0
    """Of the margin in which question numbers stand."""

    page_width: float = 0
    """On a page with several columns, the width across them all."""

    in_row: bool = False
    captioned: bool = True
    """False when the label is printed elsewhere."""

    row_height: float = 0
    """Of a ruled table's row, which boxes fill from rule to rule."""

    tallest_row: float = USUAL_ROW
    """For ruled tables that set no height of their own."""

    may_split: bool = False
    """Whether a table that is too wide may break its rows in two."""

    @property
    def tight(self) -> bool:
        return self.box_width < ROOMY_BOX

    @property
    def digit_box(self) -> tuple[float, float]:
        if 0 < self.row_height <= TALLEST_DIGIT * self.box_width:
            return self.box_width, self.row_height
        return self.box_width, round(self.box_width * (1.22 if self.tight else 1.26), 1)

    @property
    def mark_box(self) -> float:
        return 4.5 if self.dense else 5.0

    @property
    def gap(self) -> float:
        """Between one field and the next."""
        return 1.2 if self.dense else 3.2 if self.tight else 4.5


class Piece(NamedTuple):
    """A band of the page that is never split."""

    drawing: Drawing
    header: Drawing | None = None
    """Printed above the first piece that has it, and again after each page break."""

    joined: bool = False
    """No gap is left above it, as between a table's rows."""

    keep_with_next: bool = False
    new_page: bool = False
    source: str = ""
    """The field's place in the spec, which the layout fills in."""

    unbroken: bool = False
    """What is kept together with it must share one page, as the rows above a page total do."""

    opposite: "Piece | None" = None
    """Stands level with it on the facing page."""

    @property
    def width(self) -> float:
        own = max(self.drawing.width, self.header.width if self.header else 0)
        return max(own, self.opposite.width) if self.opposite else own


class Slot(NamedTuple):
    """Where one value stands in the results."""

    path: str
    question: "Question"
    table: str | None = None
    row: int = 0
    conditions: tuple[str, ...] = ()
    """The `relevant` expressions of the groups and tables that it stands in."""

    @property
    def column(self) -> str:
        """Names it in all rows of its table, as `members.phone` does."""
        return f"{self.table}.{self.question.name}" if self.table else self.path


class Field(ABC):
    """Anything that can stand in a spec's `fields`. The docstring describes the type to spec authors."""

    type_name: ClassVar[str]
    properties: ClassVar[Json] = {}
    """JSON Schemas of the keys that this type takes beside the common ones."""

    required: ClassVar[tuple[str, ...]] = ()
    example: ClassVar[Json] = {}
    """Typical settings, beside `type` and `name`: what the conformance test and the docs start from."""

    needs_name: ClassVar[bool] = True
    fits_in_table: ClassVar[bool] = False
    fits_in_row: ClassVar[bool] = False
    spans_page: ClassVar[bool] = False
    """Whether it runs across all the columns of a page."""

    def __init__(self, settings: Json, style: Style) -> None:
        self.settings = settings
        self.style = style
        self.name: str = settings.get("name", "")
        spaced = self.name.replace("_", " ")
        self.label: Label = settings.get("label", spaced[:1].upper() + spaced[1:])
        self.number: str = settings.get("number", "")
        """Printed before the label. A numbered form fills it in."""

    def problems(self) -> Iterator[Problem]:
        """Mistakes that a schema cannot see, with paths below this field's, such as `.options[2]`."""
        return iter(())

    def children(self) -> dict[str, "Field"]:
        """The fields that the spec lists inside this one, by path, such as `.columns[2]`."""
        return {}

    @abstractmethod
    def pieces(self, room: Room) -> list[Piece]:
        """The field on paper, from top to bottom."""

    def slots(self) -> list[Slot]:
        """The values that the field yields."""
        return []

    def words(self, room: Room) -> Words:
        own = Words(self.label, self.settings.get("skip_note", ""), self.settings.get("hint", ""))
        return room.words.get(self, own)

    def hint(self, room: Room, align: Literal["start", "centre"] = "start") -> Drawing:
        """The small print under the label: when to skip the field, its `hint`, and its own marks."""
        words, size = self.words(room), 6.5 if room.in_table else 7 if room.dense else 7.8
        text = partial(self.style.text, width=room.width, size=size, align=align, inline=True)
        is_short = len(self.style.first_wording(words.before)) <= LONG_CONDITION
        lines = [
            text(words.before, weight=BOLD if room.dense and is_short and not room.in_table else REGULAR)
        ]
        lines += [text(words.hint), text(words.key), text(words.after if room.in_table else "")]
        if own_marks := meanings(self.settings.get("marks", {}), self.style, size):
            lines.append(flowed(own_marks, room.width, (3, 0.6), rtl=self.style.rtl))
        return stacked(lines, 0, rtl=self.style.rtl, align=align)

    def caption(self, room: Room, label: Label | None = None, weight: int = BOLD) -> Drawing:
        """The number, the label and the hint."""
        if not room.captioned:
            return Drawing(0, 0)
        style, inside = self.style, self.past_number(room)
        label = self.words(room).label if label is None else label
        title = style.text(label, inside.width, size=style.label_size, weight=weight, inline=True)
        return self.numbered(stacked([title, self.hint(inside)], 0.2, rtl=style.rtl), room)

    @property
    def shown_number(self) -> str:
        return self.style.numeral(self.number) if self.number.isdecimal() else self.number

    @property
    def column_label(self) -> Label:
        """The label after any number, which a table's heading has no margin for."""
        if not self.number:
            return self.label
        if isinstance(self.label, str):
            return f"{self.shown_number} {self.label}"
        first = self.style.first_wording(self.label)
        return {
            code: f"{self.shown_number} {text}" if text == first else text
            for code, text in self.label.items()
        }

    def _printed_number(self) -> Drawing:
        number = self.shown_number
        return self.style.text(number, size=self.style.label_size - (len(number) > 4), weight=BOLD)

    def number_width(self) -> float:
        return self._printed_number().width + NUMBER_GAP if self.number else 0

    def past_number(self, room: Room) -> Room:
        """What is left beside the margin for question numbers."""
        return replace(room, width=room.width - max(room.number_width, self.number_width()), number_width=0)

    def numbered(self, words: Drawing, room: Room) -> Drawing:
        if not (indent := room.width - self.past_number(room).width):
            return words
        number = self._printed_number()
        whole = Drawing(indent + words.width, max(words.height, number.height), self.style.rtl)
        baselines = [
            next((y for s, _, y in d.shapes() if isinstance(s, TextLine)), 0) for d in (words, number)
        ]
        return whole.add(number, 0, max(0, baselines[0] - baselines[1])).add(words, indent)

    def conditional(self, slots: list[Slot]) -> list[Slot]:
        """The slots, as ones that are skipped whenever this field is."""
        if "relevant" not in self.settings:
            return slots
        return [slot._replace(conditions=(*slot.conditions, self.settings["relevant"])) for slot in slots]


class Question(Field):
    """A field with one value."""

    fits_in_table = True
    fits_in_row = True
    stretches: ClassVar[bool] = False
    """Whether, in a table, the column takes the width that the others leave."""

    given_at_printing: ClassVar[bool] = False
    """Whether the value comes from the print run and travels in the page's QR code."""

    value_type: ValueType = "text"
    """What typed exports make of the value."""

    sensitive: bool = False
    """Whether the value is personal. The class gives the default, which a spec may overrule."""

    fixed: str = ""
    """Its value on every sheet, if that is part of the print, as a table's row label is."""

    def __init__(self, settings: Json, style: Style) -> None:
        super().__init__(settings, style)
        self.sensitive = settings.get("sensitive", self.sensitive)
        self.review: Review = settings.get("review", "doubtful")
        self.unique: bool = settings.get("unique", False)
        self.known: frozenset[str] | None = None
        """The values on its master list, which the spec fills in. Empty if the list was withheld."""

    @abstractmethod
    def draw(self, room: Room) -> Drawing:
        """The boxes, without the label, with the cells in writing order."""

    @abstractmethod
    def decode(self, readings: Sequence[Reading]) -> Decoded:
        """The value of the cells, given in the order of `draw`."""

    @abstractmethod
    def encode(self, value: str) -> list[str]:
        """The symbol that each cell holds when `value` is filled in."""

    @abstractmethod
    def invent(self, random: Random) -> str:
        """A value that passes `check`."""

    def parse(self, text: str) -> str:
        """The value for typed text, which is not empty and whose digits are ASCII. May raise `InputError`."""
        return text

    def check(self, value: str) -> str:
        """Why a value, which is not empty, breaks the type's own rule; or "" if it does not."""
        return ""

    def expected(self) -> Collection[str]:
        """What its open cell is likely to hold, for the recogniser to look for."""
        return ()

    def legend(self) -> str:
        """Settings that change what the boxes mean without moving them. Part of the form's fingerprint."""
        return ""

    def heading(self, room: Room) -> Drawing | None:
        """What a table prints once, straight above this column's boxes."""
        return None

    def sample(self, random: Random) -> str:
        """A valid value, for the simulator."""
        return random.choice(sorted(self.known)) if self.known else self.invent(random)

    def typed(self, text: str) -> str:
        """The value for what a person typed. Raises `InputError` if it cannot be one of this field's."""
        text = tidy(text)
        if self.value_type not in ("text", "picture"):
            # Direction marks come along unseen when a number is copied from right-to-left text.
            text = "".join(char for char in ascii_digits(text) if unicodedata.category(char) != "Cf")
        return self.parse(text) if (text := text.strip()) else ""

    def fault(self, value: str) -> str:
        """Why the value breaks the field's own rule or is not on its master list, or else ""."""
        if not value:
            return ""
        if reason := self.check(value):
            return reason
        if self.known is not None and value not in self.known:
            return (NOT_LISTED if self.known else LIST_MISSING)(list=self.settings["list"])
        return ""

    @property
    def numerals(self) -> tuple[str, ...]:
        own = self.settings.get("numerals")
        return scripts_of(own) if own else self.style.numerals

    @property
    def marks(self) -> dict[str, str]:
        """What the spec says that shapes in its boxes mean, such as `{"cross": "no"}`."""
        return {**dict(self.style.marks), **self.settings.get("marks", {})}

    def places(self) -> list[Place]:
        """Its cells, in writing order."""
        return [shape for shape, _, _ in self.draw(Room(AMPLE_WIDTH)).shapes() if isinstance(shape, Place)]

    def labelled(self, room: Room) -> Drawing:
        return stacked([self.caption(room), self.draw(room)], 1.2, rtl=self.style.rtl)

    def answer(self, room: Room) -> Drawing:
        """The boxes with their unit and captions, but without the label."""
        return self.labelled(replace(room, captioned=False))

    def beside(self, answer: Drawing, room: Room) -> Drawing:
        """The label, and the answer at the end of its line. A long hint runs on below them both."""
        line, words = self._beside(answer, room), self.words(room)
        if room.in_row or not (words.hint or words.before) or line.height <= answer.height:
            return line
        inside, rtl = self.past_number(room), self.style.rtl
        is_long = len(self.style.first_wording(words.before)) > LONG_CONDITION
        moved = Words(hint=words.hint, before=words.before if is_long else "")
        kept = words._replace(hint="", before="" if is_long else words.before)
        small, indent = self.hint(replace(inside, words={self: moved})), room.width - inside.width
        below = Drawing(indent + small.width, small.height, rtl).add(small, indent)
        short = self._beside(answer, replace(room, words={self: kept}))
        return min(line, stacked([short, below], 0.5, rtl=rtl), key=lambda each: each.height)

    def _beside(self, answer: Drawing, room: Room) -> Drawing:
        """In a row, the answer follows the label at once."""
        beside = replace(room, width=room.width - answer.width - BESIDE_GAP)
        words = self.caption(beside, weight=REGULAR if room.dense and not room.in_row else BOLD)
        needed = words.width + BESIDE_GAP + answer.width
        width = needed if room.in_row else max(needed, room.width)
        line = Drawing(width, max(words.height, answer.height), self.style.rtl)
        first_box = next((y + s.height / 2 for s, _, y in answer.shapes() if isinstance(s, Place)), 0)
        line.add(words, 0, max(0, min(first_box - words.height / 2, line.height - words.height)))
        return line.add_within(answer, 0, 0, width, line.height, "end")

    def _above(self, room: Room) -> Drawing:
        if not (room.dense or room.number_width or self.number):
            return self.labelled(room)
        inside, rtl = self.past_number(room), self.style.rtl
        answer = self.answer(inside)
        indent = max(0, min(room.width - inside.width, room.width - answer.width))
        words = self.caption(room, weight=REGULAR if room.dense and not room.in_row else BOLD)
        below = Drawing(indent + answer.width, answer.height, rtl).add(answer, indent)
        return stacked([words, below], 0.8 if room.dense else 1.2, rtl=rtl)

    def asked(self, room: Room) -> Drawing:
        """The label above the answer or, where that is wanted and is lower, beside it."""
        above, place = self._above(room), self.settings.get("label_at")
        if place == "above" or not (place or room.dense) or self.settings.get("lines", 1) > 1:
            return above
        inside = self.past_number(room).width
        label_width = self.caption(room).width - (room.width - inside)
        for_label = min(label_width + 0.1, LABEL_SHARE * inside)
        if self.stretches and not room.in_row:  # boxes of one length look tidier
            for_label = max(for_label, min(LABEL_SHARE * inside, inside - LEAST_FOR_WRITING - BESIDE_GAP))
        offered = inside - for_label - BESIDE_GAP
        if (
            self.stretches
            and not (place or room.in_row)
            and offered < self.settings.get("width", LEAST_FOR_WRITING) - 0.01
        ):
            return above
        answer = self.answer(replace(room, width=offered, number_width=0))
        line = self.beside(answer, room)
        # A list of options that is squeezed beside its label is harder to read, so it must save more.
        saving = (
            above.height
            - line.height
            - 0.3 * max(0, answer.height - 2 * room.mark_box) * (not self.stretches)
        )
        return line if line.width <= room.width + 0.01 and (place or saving > 0) else above

    def finished(self, asked: Drawing, room: Room) -> Drawing:
        """With where to go next and, on a dense form, a rule below."""
        rtl = self.style.rtl
        align: Align = "end" if room.dense and not room.in_row else "start"
        go_to = self.style.text(
            self.words(room).after, room.width, size=7.5, weight=BOLD, align=align, inline=True
        )
        if room.dense and not room.in_row:
            whole = Drawing(max(room.width, asked.width), asked.height + room.gap, rtl).add(asked)
            if go_to.height:
                top = _lowest_at_end(asked, room.width - go_to.width - 2 * BESIDE_GAP) + 0.5
                whole.add_within(go_to, 0, top, room.width, go_to.height, "end")
                whole.height = max(whole.height, top + go_to.height + room.gap / 2)
            return whole.add(Stroke(((0, 0), (room.width, 0)), grey=HAIRLINE_GREY), 0, whole.height)
        if not go_to.height:
            return asked
        indent = max(0, min(room.number_width, room.width - go_to.width))
        return stacked(
            [asked, Drawing(indent + go_to.width, go_to.height, rtl).add(go_to, indent)], 1, rtl=rtl
        )

    def key(self) -> Sequence[KeyEntry]:
        """If it is answered with a written code, what each code means. The layout prints that once."""
        return ()

    def pieces(self, room: Room) -> list[Piece]:
        return [Piece(self.finished(self.asked(room), room).named(self.name))]

    def slots(self) -> list[Slot]:
        return [Slot(self.name, self)]


def _lowest_at_end(drawing: Drawing, beyond: float) -> float:
    """How far down the drawing reaches, counting only its boxes and the words beyond a point of the line."""
    lowest = 0.0
    for shape, x, y in drawing.shapes():
        if isinstance(shape, Place | Picture):
            lowest = max(lowest, y + shape.height)
        elif isinstance(shape, TextLine):
            end = drawing.width - x if drawing.rtl else x + shape.width * shape.size
            lowest = max(lowest, (y + 0.3 * shape.size) * (end > beyond))
    return lowest
