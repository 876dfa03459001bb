"""What the ink map knows of a blank page: where its print lies, and which cells, fields and rows it has."""

import re
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import cv2
import numpy as np

from formkit.drawing.style import all_wordings
from formkit.fields import Question
from formkit.template.cell_kinds import cell_kind
from reader.alignment.blank_page import BlankPage
from reader.arrays import Array, Grey, Ink
from reader.recognition.coverage import bubbles

PRINTED = 22
"""Grey levels by which print is darker than its paper. A pale tint stays below, so ink is seen on it."""

BROADEST_MM = 7
"""What is broader than this both ways is a shadow or a tint, and no pen's work."""

RULE_MM = 3.4
"""The shortest straight print that counts as a rule: the side of the smallest box."""

LONG_RULE = 5
"""Times that length: no run within a word is as long."""

RULE_PLAY_MM, ADOPTED_RULE_PLAY_MM = 0.5, 1.0
"""How far a rule may lie from the blank's. Somebody else's form comes from several printers."""

EDGE_MM = 3
"""So near the paper's edge lie the desk and the scanner's lid."""

LABEL_GAP_MM, LONGEST_LABEL_MM = 4, 70
"""The widest gap between a box and its label or between the label's words, and how far it is followed."""

LEAST_LABEL_MM, CLOSE_MM = 5, 3
"""The shortest label that a strike shows on, and how near to its box a tick beside it stands."""

OVER_PRINT = 45
"""Grey levels by which a pen darkens the pale print that it runs over."""

GUIDED = 0.04
"""The share of a box's inside that a printed guide takes up."""

CONSENT = re.compile(r"consent|\bagrees?\b|सहमति|رضایت", re.IGNORECASE)

Index: TypeAlias = int | np.integer[Any]


class Role(IntEnum):
    MARK = 0
    BOXED = 1
    """One character to a box."""

    OPEN = 2
    """Free writing that is read."""

    PICTURE = 3
    SIGNATURE = 4
    STICKER = 5


def asks_consent(question: Question) -> bool:
    """Whether a box that stands alone records that somebody agrees."""
    names = (question.name.replace("_", " "), *all_wordings(question.label))
    return question.value_type == "boolean" and any(map(CONSENT.search, names))


def block(width: float, height: float | None = None) -> Array:
    """A kernel with odd sides, which moves nothing."""
    return np.ones((int(width if height is None else height) | 1, int(width) | 1), np.uint8)


def darkness_of(picture: Grey, mm: float) -> Ink:
    """By how much each pixel is darker than the paper around it."""
    rows, columns = picture.shape
    half = cv2.resize(picture[: rows - rows % 2, : columns - columns % 2], (columns // 2, rows // 2))
    paper = cv2.morphologyEx(
        cv2.resize(half, None, fx=0.5, fy=0.5), cv2.MORPH_CLOSE, block(BROADEST_MM * mm / 4)
    )
    # Shadows are grown a little, or each of their edges would leave a line.
    return cv2.subtract(cv2.resize(cv2.erode(paper, block(3)), (columns, rows)), picture)


def ink_in(picture: Grey) -> float:
    """The summed darkness of a small picture."""
    return float(
        picture.size * (np.sort(picture[::2, ::3], None)[-picture.size // 30] - cv2.mean(picture)[0])
    )


def rules_in(darkness: Ink, mm: float) -> tuple[Ink, Ink]:
    """What is left of the darkness in level runs, and in upright ones."""
    level, upright = block(RULE_MM * mm, 1), block(1, RULE_MM * mm)
    return cv2.morphologyEx(darkness, cv2.MORPH_OPEN, level), cv2.morphologyEx(
        darkness, cv2.MORPH_OPEN, upright
    )


def window(box: Array, margin: float = 0) -> tuple[slice, slice]:
    left, top, right, bottom = (
        max(0, round(side)) for side in (box + margin * np.array([-1, -1, 1, 1])).tolist()
    )
    return np.s_[top:bottom, left:right]


def gaps(boxes: Array, box: Array) -> Array:
    """N x 2: how far each of the boxes lies from one, across and down."""
    return np.asarray(np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0))


def around(boxes: Array) -> Array:
    return np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def clusters(boxes: Array, margins: Array | float, mm: float) -> list[Array]:
    """The groups of boxes that touch when each is grown by its margin."""
    if not len(boxes):
        return []
    coarse = np.zeros((boxes[:, [3, 2]].max(axis=0) / mm + 2).astype(int), np.uint8)
    for box, margin in zip(boxes / mm, np.broadcast_to(margins, len(boxes)) / mm, strict=True):
        coarse[window(box, max(margin, 1))] = 1
    x, y = (boxes.reshape(-1, 2, 2).mean(axis=1) / mm).astype(int).T
    groups = cv2.connectedComponents(coarse)[1][y, x]
    return [np.flatnonzero(groups == group) for group in np.unique(groups)]


class Places:
    """Lengths are pixels of the aligned picture. A box is its left, top, right and bottom."""

    def __init__(self, blank: BlankPage) -> None:
        self.blank, cells, slots = blank, blank.page.cells, blank.template.spec.slots
        self.mm: float = blank.scale * blank.template.dpi / 25.4
        self.boxes: Array = blank.cell_corners[:, [0, 2]].reshape(-1, 4) + 0.5
        self.sizes: Array = self.boxes[:, 2:] - self.boxes[:, :2]
        self.questions = [slots[cell.field].question for cell in cells]
        self.roles = np.array([_role(c.kind, q) for c, q in zip(cells, self.questions, strict=True)], int)
        self.fields = [np.array(positions) for positions in blank.page.fields.values()]
        rows: dict[tuple[str, int], list[int]] = {}
        for position, slot in enumerate(slots[cell.field] for cell in cells):
            if slot.table:
                rows.setdefault((slot.table, slot.row), []).append(position)
        self.rows = [np.array(positions) for positions in rows.values()]
        self.row_boxes = np.array([around(self.boxes[row]) for row in self.rows]).reshape(-1, 4)
        self.field_of, self.row_of = np.full((2, len(cells)), -1)
        for numbers, groups in ((self.field_of, self.fields), (self.row_of, self.rows)):
            for number, positions in enumerate(groups):
                numbers[positions] = number

    def fellows(self, cell: Index) -> Array:
        """All cells of its field."""
        return self.fields[int(self.field_of[cell])]

    @cached_property
    def cell_at(self) -> Array:
        """For each pixel, its cell or -1."""
        cells = np.full(self.blank.picture.shape, -1, np.int32)
        for cell in np.argsort(-self.sizes.prod(axis=1)):
            cells[window(self.boxes[cell])] = cell
        return cells

    @cached_property
    def ruled(self) -> Array:
        """For each cell, whether it shares a rule with the one above or below, so that entries may touch."""
        x, last = self.boxes[:, ::2].mean(axis=1).astype(int), len(self.cell_at) - 1
        beyond = np.clip(self.boxes[:, 1::2] + np.array([-0.6, 0.6]) * self.mm, 0, last).astype(int)
        return np.asarray((self.cell_at[beyond, x[:, None]] >= 0).any(axis=1))

    @cached_property
    def mark_near(self) -> Array:
        """For each pixel outside the cells, the mark's box that it lies close beside, or -1."""
        near = np.full(self.cell_at.shape, -1, np.int32)
        for cell in np.flatnonzero(self.roles == Role.MARK):
            near[window(self.boxes[cell], CLOSE_MM * self.mm)] = cell
        return np.where(self.cell_at < 0, near, -1)

    @cached_property
    def _print(self) -> Ink:
        darkness = darkness_of(self.blank.picture, self.mm)
        solid = self.blank.picture < 255 - 4 * PRINTED  # a logo is too broad to count as darkness
        pale = cv2.max(*rules_in(darkness, 1.5 * self.mm)) > PRINTED // 3  # a copier blackens hairlines
        hairlines = cv2.morphologyEx(self.blank.picture, cv2.MORPH_BLACKHAT, block(5)) > PRINTED // 3
        return np.asarray(((darkness > PRINTED) | solid | (pale & hairlines)) * np.uint8(255))

    @cached_property
    def _rules(self) -> tuple[Ink, Ink]:
        thin = cv2.morphologyEx(self._print, cv2.MORPH_TOPHAT, block(1.4 * self.mm))
        outlines = (
            cv2.morphologyEx((self.cell_at + 1).astype(np.uint16), cv2.MORPH_GRADIENT, block(1.5 * self.mm))
            > 0
        )
        # Close letters have short straight runs too, so away from cells only long ones count.
        level, upright = (
            np.where(outlines, short, long)
            for short, long in zip(rules_in(thin, self.mm), rules_in(thin, LONG_RULE * self.mm), strict=True)
        )
        return level, upright

    @cached_property
    def by_rules(self) -> tuple[Ink, Ink]:
        """Where a level rule may lie on a scan, and where an upright one may."""
        play = ADOPTED_RULE_PLAY_MM if self.blank.template.adopted else RULE_PLAY_MM
        level, upright = (cv2.dilate(rules, block(2 * play * self.mm)) for rules in self._rules)
        return level, upright

    @cached_property
    def _lettering(self) -> Ink:
        """All print but rules."""
        return cv2.subtract(self._print, cv2.dilate(cv2.max(*self._rules), block(3)))

    @cached_property
    def visible(self) -> Ink:
        """Where a pen can be told from the print: not on letters, nor on what differs by copy."""
        seen = cv2.bitwise_not(cv2.dilate(self._lettering, block(3)))
        for box in self.blank.corners([box for box, margin in self.blank.varying() if margin >= 0])[
            :, [0, 2]
        ].reshape(-1, 4):
            seen[window(box, self.mm)] = 0
        for box in self.boxes[self.roles == Role.STICKER]:
            seen[window(box, 3 * self.mm)] = 0
        edge = round(EDGE_MM * self.mm)
        return np.pad(seen[edge:-edge, edge:-edge], edge)

    @cached_property
    def off_print(self) -> Ink:
        """How many pixels each lies from any print, up to 255."""
        return np.minimum(cv2.distanceTransform(~self._print, cv2.DIST_C, 3), 255).astype(np.uint8)

    @cached_property
    def bare_paper(self) -> Array:
        """The places of some pixels that lie among and around the cells, clear of print."""
        bare = np.zeros(self.cell_at.shape, bool)
        if not len(self.boxes):
            return np.arange(0)
        area = window(around(self.boxes), 10 * self.mm)
        bare[area] = ((self.off_print > 3) & (self.cell_at < 0) & (self.visible > 0))[area]
        return np.flatnonzero(bare)[::11]

    @cached_property
    def over_bubbles(self) -> Ink | None:
        """The darkness from which ink shows on our own bubbles, whose print would else chop up every line."""
        if self.blank.template.adopted or "mark" not in self.blank.positions or not self.bubbles.any():
            return None
        printed = cv2.dilate(darkness_of(self.blank.picture, self.mm), block(2))
        darkest, levels = cv2.convertScaleAbs(printed, alpha=1, beta=OVER_PRINT), np.full_like(printed, 255)
        for area in (window(box, self.mm) for box in self.boxes[self.bubbles]):
            levels[area] = np.where(self.visible[area], 255, darkest[area])
        return levels

    @cached_property
    def clear_rows(self) -> Ink:
        """In every fourth row, where the paper is well clear of print."""
        return np.asarray((self.off_print[::4] > 2) * np.uint8(255))

    @cached_property
    def names_shapes(self) -> Array:
        """For each cell, whether the spec says what shapes mean in it."""
        return np.array([bool(question.marks) for question in self.questions], bool)

    @cached_property
    def consent(self) -> Array:
        return np.array([asks_consent(question) for question in self.questions], bool)

    @cached_property
    def by_print(self) -> Ink:
        return np.asarray((self.off_print <= 1) * np.uint8(255))

    @cached_property
    def labelled(self) -> Array:
        """Each cell's box, which for a mark takes in the words beside it."""
        boxes, gap = self.boxes.copy(), LABEL_GAP_MM * self.mm
        words: Array = (self._lettering > 0) & (cv2.dilate((self.cell_at >= 0).view(np.uint8), block(7)) == 0)
        for cell in np.flatnonzero(self.roles == Role.MARK):
            rows, columns = window(self.boxes[cell])
            lettered, taken = words[rows].max(axis=0), self.cell_at[rows].max(axis=0) >= 0
            found = []
            for side, start, way in ((2, columns.stop, 1), (0, max(columns.start - 1, 0), -1)):
                free = np.argmax([*taken[start::way][: round(LONGEST_LABEL_MM * self.mm)], True])
                steps = np.flatnonzero(lettered[start::way][:free])
                if len(run := steps[: np.argmax([*(np.diff(steps, prepend=0) > gap), True])]):
                    found.append((run[0], side, start + way * run[-1]))
            if found:
                _, side, end = min(found)
                boxes[cell, side] = end
        return boxes

    @cached_property
    def labels(self) -> list[tuple[int, tuple[slice, slice], float]]:
        """For each mark that has words beside it: their window in the picture, and their ink on the blank."""
        found = []
        for cell in np.flatnonzero(
            np.abs(self.labelled - self.boxes).max(axis=1) > LEAST_LABEL_MM * self.mm
        ).tolist():
            box, own = self.labelled[cell].copy(), self.boxes[cell]
            box[::2] = (own[2] + self.mm, box[2]) if box[2] > own[2] else (box[0], own[0] - self.mm)
            found.append((cell, window(box), ink_in(self.blank.picture[window(box)])))
        return found

    @cached_property
    def guided(self) -> Array:
        """For each cell, whether a pale guide is printed in it, among which small signs are lost."""
        pale = self.blank.picture < 255 - PRINTED // 3
        grain = pale.ravel()[self.bare_paper].mean() if len(self.bare_paper) else 0
        return np.array(
            [
                pale[window(box, -size.min() / 6)].mean() > GUIDED + grain
                for box, size in zip(self.boxes, self.sizes, strict=True)
            ]
        )

    @cached_property
    def bubbles(self) -> Array:
        """For each cell, whether it is a round mark."""
        found = np.zeros(len(self.boxes), bool)
        found[self.blank.positions["mark"]] = bubbles(self.blank)
        return found

    @cached_property
    def mark_samples(self) -> tuple[Array, Array, Array]:
        """For each cell: some pixels of its middle, some of the paper around it, and the print's darkness."""
        grid = np.dstack(np.meshgrid(*[np.linspace(-0.25, 0.25, 6)] * 2)).reshape(-1, 2)
        turns = np.arange(12) * np.pi / 6
        middles, last = self.boxes.reshape(-1, 2, 2).mean(axis=1), np.array(self.blank.size) - 1
        inside, outside = (
            np.clip(middles[:, None] + self.sizes[:, None] * offsets, 0, last).astype(int) @ (1, last[0] + 1)
            for offsets in (grid, 0.85 * np.column_stack([np.cos(turns), np.sin(turns)]))
        )
        printed = cv2.erode(self.blank.picture, block(3)).ravel().astype(np.int16)
        paper = np.sort(self.blank.picture.ravel()[outside], axis=1)[:, -3, None]
        return inside, outside, np.maximum(paper - printed[inside], 0)

    @cached_property
    def words_beside_numbers(self) -> list[tuple[int, int]]:
        """Each cell for words with the box of a number that stands right beside it."""
        pairs = []
        for cell in np.flatnonzero(self.roles == Role.PICTURE).tolist():
            across, _ = gaps(self.boxes, self.boxes[cell]).T
            in_line = (
                np.abs(self.boxes[:, 1::2].mean(axis=1) - self.boxes[cell, 1::2].mean())
                < self.sizes[:, 1] / 2
            )
            near = np.flatnonzero((self.roles == Role.BOXED) & in_line & (across < self.sizes[:, 0] * 0.7))
            pairs += [(cell, number) for number in near.tolist()]
        return pairs

    def signing_areas(self, reach_mm: float) -> list[tuple[slice, slice]]:
        """The windows around the boxes for signatures, with one for all of a table's."""
        signed = np.flatnonzero(self.roles == Role.SIGNATURE)
        names = np.array([self.questions[cell].name for cell in signed])
        return [window(around(self.boxes[signed[names == name]]), reach_mm * self.mm) for name in set(names)]


def _role(kind_name: str, question: Question) -> Role:
    kind = cell_kind(kind_name)
    if not kind.by_hand:
        return Role.STICKER
    if kind.editor != "text":
        return Role.MARK if kind_name == "mark" else Role.BOXED
    if question.value_type == "boolean" and kind.kept_as_picture:
        return Role.SIGNATURE
    return Role.PICTURE if question.value_type in ("picture", "text") else Role.OPEN


@lru_cache(maxsize=64)
def places_of(blank: BlankPage) -> Places:
    return Places(blank)
