"""The classes that field types extend."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from formkit.drawing.shapes import Drawing, Place
from formkit.drawing.style import Label, Style, ascii_digits, scripts_of
from formkit.errors import Problem
from formkit.fields.captions import Asked, Captioned
from formkit.fields.room import Piece as Piece
from formkit.fields.room import Room as Room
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
AMPLE_WIDTH = 400


class KeyEntry(NamedTuple):
    code: str
    label: Label
    within: str = ""
    """The value of the field that narrows the list, such as a district's province."""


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


class Field(Captioned, ABC):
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
        self.number = "" if "number" in self.properties else settings.get("number", "")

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

    def conditional(self, slots: list[Slot]) -> list[Slot]:
        """The slots, as ones that are skipped whenever this field is."""
        if "relevant" not in self.settings:
            return slots
        return [slot._replace(conditions=(*slot.conditions, self.settings["relevant"])) for slot in slots]


class Question(Field, Asked):
    """A field with one value."""

    fits_in_table = True
    fits_in_row = True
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

    def key(self) -> Sequence[KeyEntry]:
        """If it is answered with a written code, what each code means. The layout prints that once."""
        return ()

    def pieces(self, room: Room) -> list[Piece]:
        return [Piece(self.finished(self.asked(room), room).named(self.name))]

    def slots(self) -> list[Slot]:
        return [Slot(self.name, self)]
