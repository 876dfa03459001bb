"""What stands among a number's digits and is none: points, slashes, ditto marks, and crowded digits."""

import cv2
import numpy as np

from formkit.readings import BLANK, NOT_A_DIGIT, VOID
from reader.arrays import Array
from reader.ink import reasons
from reader.ink.findings import Findings
from reader.ink.places import Role, around, block, gaps, window
from reader.ink.points import BOLD, COMMA_MM, heed_points
from reader.ink.strokes import STRAIGHT_MM, Strokes

USUAL_HEIGHT = 0.6
"""Of its box: the height of a digit, where the page has too few to tell."""

SMALL, SHORT = 0.42, 0.72
"""Of the usual height. No Latin digit is below the first, and ditto marks stay below the second."""

OVERLONG = 1.15
"""Times its box's height: a straight stroke this long is a line down the column, and no 1."""

SLASH_DEGREES, BEYOND_THE_HAND = 24, 15
"""A straight stroke that leans this far, and this much farther than the writer's digits, may be a slash."""


HIGH, TALL, CORNER_MM, IN_A_CORNER = 0.08, 1.15, 2.8, 0.3
"""A correction lies this near to its box's top, makes the entry so many times as tall as is usual, and puts
into a corner of this size this share of a usual digit's ink."""

HEAVY, ENOUGH_DIGITS = 1.6, 8
"""Times the usual weight of a digit's strokes, on a page with so many digits."""

DITTO_MM, SURE_DIGIT = 2, 0.99
"""The least extent of ditto marks, and the odds from which a small sign is a digit and not these."""

APART_MM = 2.5
"""Writing that lies this far from the rest of a name is not part of it."""


class Hand:
    """The measures of each cell's entry, and of the writer's usual digit."""

    def __init__(self, found: Findings, strokes: Strokes) -> None:
        places = found.places
        self.symbols = [reading.best for reading in found.readings]
        self.is_digit = np.array([s.isdecimal() for s in self.symbols]) & (places.roles == Role.BOXED)
        self.is_letter = np.array([s.isupper() for s in self.symbols]) & (places.roles == Role.BOXED)
        self.heights = strokes.entries[:, 3] - strokes.entries[:, 1]
        own, count = (
            np.flatnonzero(np.append(places.roles == Role.BOXED, False)[strokes.holder]),
            np.maximum(strokes.held, 1),
        )
        x, y, cells = strokes.x[own].astype(float), strokes.y[own].astype(float), strokes.holder[own]
        mx, my, xx, xy, yy = (
            np.bincount(cells, term, len(count)) / count for term in (x, y, x * x, x * y, y * y)
        )
        across, both, down = xx - mx * mx, xy - mx * my, np.maximum(yy - my * my, 1e-6)
        self.slants = np.degrees(np.arctan(-both / down))
        self.straight = (across - both**2 / down) * np.cos(np.radians(self.slants)) ** 2 < (
            STRAIGHT_MM * places.mm
        ) ** 2
        # Ones may be slashes or dittos, and zeros may be dots.
        telling = (self.is_digit | self.is_letter) & (strokes.held > 0) & ~np.isin(self.symbols, ["0", "1"])
        shares = (self.heights / places.sizes[:, 1])[telling]
        self.usual = places.sizes[:, 1] * (np.median(shares) if len(shares) >= 3 else USUAL_HEIGHT)
        inner = np.zeros(len(count), bool)
        inner[1:-1] = self.is_digit[:-2] & self.is_digit[2:] & (places.field_of[:-2] == places.field_of[2:])
        ones = self.slants[inner & self.straight & (strokes.held > 0) & (np.array(self.symbols) == "1")]
        self.slant_of_ones = float(ones.max(initial=0))
        """Between other digits, a stroke is surely a 1."""

        self.slant = float(np.median(self.slants[telling])) if len(shares) else 0


def heed_signs(found: Findings, strokes: Strokes, settled: Array) -> None:
    """`settled` are the cells that something larger runs across."""
    places = found.places
    boxed = (places.roles == Role.BOXED) & ~settled & ~places.guided
    if not boxed.any():
        return
    hand, filled = Hand(found, strokes), found.filled()
    for cell in np.flatnonzero(
        boxed & ~filled & (hand.heights > SMALL * hand.usual) & (strokes.entry_mm > COMMA_MM)
    ):
        if (strokes.owned_share[strokes.owner == cell] > 0.7).any():
            found.flag([cell], reasons.SIGN, strokes.entries[cell])
    for cell in np.flatnonzero(
        boxed
        & hand.straight
        & (hand.heights > OVERLONG * places.sizes[:, 1])
        & (np.abs(hand.slants) < SLASH_DEGREES)
    ):
        found.flag([cell], reasons.DITTO if places.row_of[cell] > 0 else reasons.SIGN, strokes.entries[cell])
    _heed_crowding(found, strokes, hand, boxed)
    _heed_additions(found, strokes, hand, boxed)
    _heed_overwriting(found, strokes, boxed & hand.is_digit & (strokes.entry_mm > COMMA_MM))
    numbers = []
    for field in np.unique(places.field_of[boxed & (filled | (strokes.held > 0))]):
        cells = places.fields[field][places.roles[places.fields[field]] == Role.BOXED]
        if places.blank.page.cells[cells[0]].field in found.printed or settled[cells].any():
            continue
        if not _heed_ditto(found, strokes, hand, cells) and hand.is_digit[cells].any():
            _heed_slashes(found, strokes, hand, cells)
            _heed_specks(found, strokes, hand, cells)
            numbers.append(cells[hand.is_digit[cells] & found.filled(cells)])
    heed_points(found, strokes, numbers)
    _heed_overflow(found, strokes, hand)


def _heed_crowding(found: Findings, strokes: Strokes, hand: Hand, boxed: Array) -> None:
    """Two tall strokes side by side in one box are two digits."""
    owner, mm = strokes.owner, found.places.mm
    tall = np.flatnonzero(
        (owner >= 0) & boxed[owner] & hand.is_digit[owner] & (strokes.sizes[:, 1] > SHORT * hand.usual[owner])
    )
    for cell in np.flatnonzero(np.bincount(owner[tall], minlength=1) > 1):
        boxes = strokes.boxes[tall[owner[tall] == cell]]
        middles, widths = (boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 2] - boxes[:, 0]
        # A pale 0 or 4 falls into two thin halves, but two digits stand clear of each other.
        if (
            np.ptp(middles) > 1.8 * mm
            and boxes[:, 0].max() >= boxes[:, 2].min()
            and (hand.symbols[cell] not in "04" or widths.max() > 0.55 * hand.usual[cell])
        ):
            found.flag([cell], reasons.CROWDED, around(boxes))


def _heed_additions(found: Findings, strokes: Strokes, hand: Hand, boxed: Array) -> None:
    """A small digit in a top corner of a box may correct the large one."""
    places, digits = found.places, boxed & hand.is_digit & (strokes.held > 0)
    high = strokes.entries[:, 1] - places.boxes[:, 1] < HIGH * places.sizes[:, 1]
    side = round(CORNER_MM * places.mm)
    for cell in np.flatnonzero(digits & high & (hand.heights > TALL * hand.usual) & ~places.ruled):
        top = strokes.mask[window(places.boxes[cell])][:side]
        if max(map(np.count_nonzero, (top[:, :side], top[:, -side:]))) > IN_A_CORNER * np.median(
            strokes.held[digits]
        ):
            found.flag([cell], reasons.CROWDED, places.boxes[cell])


def _heed_overwriting(found: Findings, strokes: Strokes, digits: Array) -> None:
    """Who turns one digit into another goes over it heavily."""
    if len(cells := np.flatnonzero(digits)) < ENOUGH_DIGITS:
        return
    own = np.flatnonzero(np.append(digits, False)[strokes.holder])
    weight = cv2.blur(strokes.darkness, block(1.1 * found.places.mm).shape)[strokes.y[own], strokes.x[own]]
    ranked, counts = np.sort(strokes.holder[own] * 256 + weight) % 256, strokes.held[cells]
    heaviest = ranked[np.cumsum(counts) - 1 - counts // 8]
    for cell in cells[heaviest > HEAVY * np.percentile(heaviest, 60)]:
        found.flag([cell], reasons.GONE_OVER, strokes.entries[cell])


def _heed_ditto(found: Findings, strokes: Strokes, hand: Hand, cells: Array) -> bool:
    places, inked = found.places, cells[strokes.held[cells] > 0]
    if places.row_of[cells[0]] < 1 or not 1 <= len(inked) <= 2:
        return False
    if any(hand.symbols[cell] != "I" for cell in inked[hand.is_letter[inked]]):
        return False
    own, reading = np.flatnonzero(np.isin(strokes.owner, inked)), found.readings[inked[0]]
    unlike_a_digit = reading.best != VOID and (
        reading.doubt or reading.chance(reading.best) < SURE_DIGIT or not hand.is_digit[inked[0]]
    )
    if (
        len(inked) == 1
        and unlike_a_digit
        and hand.heights[inked[0]] < SHORT * hand.usual[inked[0]]
        and strokes.entry_mm[inked[0]] > DITTO_MM
        and reading.best != BLANK
    ):
        found.flag(inked, reasons.DITTO, strokes.entries[inked[0]])
        return True
    if len(own) != 2 or (strokes.sizes[own, 0] > strokes.sizes[own, 1]).any():
        return False
    boxes, usual = strokes.boxes[own], hand.usual[cells[0]]
    apart = abs(np.diff(boxes[:, 0] + boxes[:, 2])[0]) / 2 / places.sizes[cells[0], 0]
    side_by_side = gaps(boxes[:1], boxes[1])[0, 1] == 0 and apart > 0.08
    ones = len(inked) == 2 and all(hand.symbols[cell] == "1" for cell in inked)
    short = strokes.sizes[own, 1].max() < SHORT * usual and (
        ones or len(inked) == 1 or not hand.is_digit[inked].all()
    )
    if side_by_side and (short or (ones and apart < 0.5)):
        found.flag(inked, reasons.DITTO, around(boxes))
        return True
    return False


def _heed_slashes(found: Findings, strokes: Strokes, hand: Hand, cells: Array) -> None:
    """As in 19/- or 19/=, or through a spare box."""
    written = [cell for cell in cells.tolist() if hand.symbols[cell] != BLANK]
    closed = (
        len(written) > 2
        and hand.symbols[written[-1]] in (VOID, NOT_A_DIGIT)
        and hand.heights[written[-1]] < SHORT * hand.usual[written[-1]]
    )
    if (
        closed
        and hand.is_digit[written[-3]]
        and (hand.symbols[slash := written[-2]] == "1" or hand.straight[slash])
    ):
        sure = hand.slants[slash] > max(SLASH_DEGREES * 0.8, hand.slant + BEYOND_THE_HAND / 2)
        if sure or hand.slants[slash] > SLASH_DEGREES / 3 or hand.heights[slash] > hand.usual[slash]:
            for cell in written[-2:]:
                found.read_as(cell, BLANK)
        if not sure:
            found.flag([slash], reasons.SIGN, around(strokes.entries[written[-2:]]))
        return
    digits = cells[hand.is_digit[cells]]
    for cell in {int(digits[0]), int(digits[-1])} if len(cells) > 1 else ():
        slant, tall = hand.slants[cell], hand.heights[cell] / hand.usual[cell]
        leans = (
            abs(slant) > SLASH_DEGREES
            and abs(slant - hand.slant) > BEYOND_THE_HAND
            and not 0 < slant < hand.slant_of_ones + BEYOND_THE_HAND / 3
            and tall > 0.9
        )
        towers = slant - hand.slant > BEYOND_THE_HAND / 2 and tall > 1.3
        slash = hand.symbols[cell] == "1" and strokes.held[cell] and hand.straight[cell] and (leans or towers)
        if slash and (value := found.value_without(cell)) is not None:
            found.flag([cell], reasons.SIGN, strokes.entries[cell], value=value)


def _heed_specks(found: Findings, strokes: Strokes, hand: Hand, cells: Array) -> None:
    """A point in a box of its own must not pass for a digit. Persian and Arabic zeros are points."""
    if found.places.blank.page.cells[cells[0]].numerals in ((), ("latin",)):
        small = (hand.heights[cells] < SMALL * hand.usual[cells]) & (strokes.entry_mm[cells] < COMMA_MM)
        for cell in cells[small & hand.is_digit[cells] & (strokes.held[cells] > 0)]:
            if found.darkest_in(cell) > BOLD * found.pen:
                found.flag([cell], reasons.SIGN, strokes.entries[cell])


def _heed_overflow(found: Findings, strokes: Strokes, hand: Hand) -> None:
    """A digit for which the boxes had no room may stand at the near end of the name beside them."""
    places, mm, (stroke, part, _, _) = found.places, found.places.mm, strokes.parts
    for cell, number in places.words_beside_numbers:
        own = stroke[part == cell] if found.filled(places.fellows(number)).any() else ()
        if not len(own):
            continue
        apart = gaps(strokes.boxes[own], places.boxes[number])[:, 0]
        near = (apart < 0.6 * places.sizes[number, 0]) & (strokes.sizes[own, 0] < places.sizes[number, 0])
        # Where the number leaves its first box empty, only a stroke that leaves the row can bear on it.
        near &= hand.is_digit[number] | (strokes.owned_share[own] < 0.7)
        if near.any():
            box = around(strokes.boxes[own[near]])
            sized = box[3] - box[1] > SMALL * hand.usual[number] or box[2] - box[0] > COMMA_MM * mm
            if sized and gaps(strokes.boxes[own[~near]], box)[:, 0].min(initial=99 * mm) > APART_MM * mm:
                found.flag([number], reasons.OUTSIDE_BOXES, box, **found.with_digit(number, box))
