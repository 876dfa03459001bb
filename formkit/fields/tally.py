"""The field type `tally`."""

from collections.abc import Sequence
from math import ceil, prod
from random import Random
from typing import ClassVar

from formkit.drawing.shapes import Drawing, flowed, in_a_row, stacked
from formkit.errors import InputError
from formkit.fields.base import Question, Room
from formkit.fields.keys import MARKS
from formkit.fields.marks import BLACKED_OUT, bubble, is_marked, marks_legend
from formkit.files import Json
from formkit.readings import BLANK, FILL, MARK, Decoded, Reading, first_doubt

GROUP = 5
GAP, GROUP_GAP = 1.0, 3.2
GROUPS_IN_A_TABLE, GROUPS_IN_A_RULED_CELL = 2, 3
SMALLEST, RULED_GAP, RULED_GROUP_GAP = 3.9, 0.8, 2.0


class Tally(Question):
    """Bubbles in fives, one to be marked for each person or dose. The value is how many are marked."""

    type_name = "tally"
    properties: ClassVar[Json] = {
        "max": {"type": "integer", "minimum": 1, "maximum": 300, "description": "How many bubbles."},
        "marks": MARKS,
    }
    required = ("max",)
    example: ClassVar[Json] = {"label": "Doses given", "max": 30}
    value_type = "integer"
    stretches = True

    @property
    def bubbles(self) -> int:
        return int(self.settings["max"])

    def draw(self, room: Room) -> Drawing:
        if room.row_height:
            return self._in_ruled_cell(room)
        rtl, one = self.style.rtl, bubble(room, self.style)
        groups = [
            in_a_row([one] * min(GROUP, self.bubbles - n), GAP, rtl=rtl)
            for n in range(0, self.bubbles, GROUP)
        ]
        least = in_a_row(groups[:GROUPS_IN_A_TABLE], GROUP_GAP, rtl=rtl).width + 0.01 if room.in_table else 0
        return flowed(groups, max(room.width, least), (GROUP_GAP, 1.6), rtl=rtl)

    def _in_ruled_cell(self, room: Room) -> Drawing:
        """On the fewest lines that the cell has room for, and then with the largest bubbles."""
        rtl, fives = self.style.rtl, ceil(self.bubbles / GROUP)
        lines_in_row = max(1, int(room.row_height // (SMALLEST + RULED_GAP)))
        fewest = min(ceil(fives / lines_in_row), GROUPS_IN_A_RULED_CELL)
        width = room.width - 2 * RULED_GAP
        most = int(
            (width + RULED_GROUP_GAP) // (GROUP * (SMALLEST + RULED_GAP) - RULED_GAP + RULED_GROUP_GAP)
        )
        abreast = ceil(fives / ceil(fives / max(fewest, most)))
        in_line = min(self.bubbles, GROUP * abreast)
        gaps = (abreast - 1) * RULED_GROUP_GAP
        pitch = min((width - gaps + abreast * RULED_GAP) / in_line, room.mark_box + 1.6)
        side = max(SMALLEST, min(pitch - RULED_GAP, 5, room.row_height / ceil(fives / abreast) - 1.2))
        one, apart = bubble(room, self.style, side=side), max(RULED_GAP, (pitch - side) * 0.8)
        groups = [
            in_a_row([one] * min(GROUP, self.bubbles - n), apart, rtl=rtl)
            for n in range(0, self.bubbles, GROUP)
        ]
        lines = [
            in_a_row(groups[n : n + abreast], RULED_GROUP_GAP, rtl=rtl) for n in range(0, fives, abreast)
        ]
        block = stacked(lines, RULED_GAP, rtl=rtl)
        return Drawing(block.width + 2 * RULED_GAP, block.height + 2 * RULED_GAP).add(
            block, RULED_GAP, RULED_GAP
        )

    def legend(self) -> str:
        return marks_legend(self.marks)

    def decode(self, readings: Sequence[Reading]) -> Decoded:
        guesses = [is_marked(reading) for reading in readings]
        count = sum(marked for marked, _ in guesses)
        styles = {reading.best for reading in readings}
        doubt = first_doubt(readings) or (BLACKED_OUT if {MARK, FILL} <= styles else "")
        return Decoded(str(count or ""), prod(chance for _, chance in guesses), doubt, blank=not count)

    def encode(self, value: str) -> list[str]:
        return [MARK if index < int(value or 0) else BLANK for index in range(self.bubbles)]

    def parse(self, text: str) -> str:
        if not text.isdecimal() or len(text) > 9 or int(text) > self.bubbles:
            raise InputError(f'"{text}" is not a count of these bubbles. Type 0 to {self.bubbles}.')
        return str(int(text))

    def invent(self, random: Random) -> str:
        return str(random.randint(1, self.bubbles))
