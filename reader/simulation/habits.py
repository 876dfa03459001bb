"""What real writers do beside filling in boxes. Each habit changes a sheet, and the truth about it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from formkit.readings import BLANK, MARK
from reader.arrays import Array, Grey, Points
from reader.ink.places import Places, Role, around, window
from reader.simulation import pen
from reader.simulation.mark_shapes import LETTERS, MAKERS, letter, line, turned

STRUCK_OUT = "!"
"""The truth of a value that was taken back. It is right only when it is absent or flagged."""


@dataclass
class Scene:
    """A page about to be filled in. Lengths are millimetres, and a box is left, top, right and bottom."""

    places: Places
    rng: Generator
    symbols: dict[int, str]
    truth: dict[str, str]
    strokes: list[Points] = field(default_factory=list)
    stains: list[Callable[[Grey, float], Grey]] = field(default_factory=list)
    """Each takes the filled-in paper and its pixels to a millimetre."""

    touched: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.boxes: Array = self.places.boxes / self.places.mm
        self.size: Array = np.array(self.places.blank.size) / self.places.mm

    def path(self, cell: int) -> str:
        return self.places.blank.page.cells[cell].field

    def written(self, cell: int) -> bool:
        return self.symbols.get(cell, BLANK) != BLANK

    def means(self, cells: Sequence[int] | Array, value: str | None = None) -> None:
        """Without a value, the fields still mean what they did."""
        for path in {self.path(cell) for cell in cells}:
            self.touched.add(path)
            if value is not None and self.truth[path] != STRUCK_OUT:
                self.truth[path] = value

    def some(self, among: Sequence[Array], most: int = 3) -> list[Array]:
        """A few of the groups of cells that no other habit has touched."""
        free = [cells for cells in among if not {self.path(cell) for cell in cells} & self.touched]
        return [free[at] for at in self.rng.permutation(len(free))[: self.rng.integers(1, most + 1)]]

    def rows(self, *, used: bool = True) -> list[Array]:
        return [row for row in self.places.rows if any(map(self.written, row)) == used]

    def fields(self, role: Role, *types: str) -> list[Array]:
        """Those in use, of some types of value."""
        places, unused = self.places, {cell for row in self.rows(used=False) for cell in row}
        return [
            cells
            for cells in places.fields
            if (places.roles[cells] == role).all() and cells[0] in self.symbols and cells[0] not in unused
            and (not types or places.questions[cells[0]].value_type in types)
        ]  # fmt: skip

    def draw(self, strokes: pen.Strokes, middle: Array, size: Array | float) -> None:
        self.strokes += [(stroke - 0.5) * size + middle for stroke in strokes]

    def middle(self, cell: int, wander: float = 0.25) -> Array:
        return np.asarray(self.boxes[cell].reshape(2, 2).mean(axis=0) + self.rng.normal(0, wander, 2))

    def mark(self, shape: str, cell: int, aside: Array | float = 0) -> None:
        side = min(np.ptp(self.boxes[cell].reshape(2, 2), axis=0).min(), 6)
        self.draw(MAKERS[shape](self.rng), self.middle(cell) + aside, side * self.rng.uniform(0.65, 0.95))

    def line(self, start: object, end: object) -> None:
        length = np.linalg.norm(np.subtract(end, start))  # type: ignore[call-overload]
        self.strokes.append(
            line(self.rng, start, end, min(0.02, 0.6 / length), self.rng.uniform(0, 0.3) / length)
        )

    def strike(self, box: Array) -> None:
        for _ in range(self.rng.choice([1, 1, 2])):
            ys = box[1] + (box[3] - box[1]) * self.rng.uniform(0.42, 0.6, 2)
            self.line(
                (box[0] + self.rng.uniform(-1, 1.5), ys[0]), (box[2] - self.rng.uniform(-1, 1.5), ys[1])
            )

    def number(self, cells: Array, digits: str, start: int) -> None:
        self.symbols |= dict(
            zip(cells.tolist(), [*[BLANK] * start, *digits, *[BLANK] * len(cells)], strict=False)
        )

    def digits(self, count: int) -> str:
        return str(self.rng.integers(2 * 10 ** (count - 1), 10**count))


Habit = Callable[[Scene], None]
HABITS: dict[str, Habit] = {}
HARMLESS = ("long_tails", "unused_rows_struck", "fold", "punch_holes", "margin_note", "show_through")
"""These change no value, and should flag none."""


def habit(function: Habit) -> Habit:
    HABITS[function.__name__] = function
    return function


def _marked(scene: Scene, *types: str) -> Iterator[tuple[Array, int]]:
    for cells in scene.some([c for c in scene.fields(Role.MARK, *types) if any(map(scene.written, c))]):
        yield cells, next(cell for cell in cells.tolist() if scene.written(cell))


def _amounts(scene: Scene, least: int = 3) -> list[Array]:
    return [cells for cells in scene.fields(Role.BOXED, "integer") if len(cells) >= least]


@habit
def sign_for_no(scene: Scene) -> None:
    shape = pen.pick(("dash", "cross", "ring", "letter", "dot"), scene.rng)
    for (cell,) in scene.fields(Role.MARK, "boolean"):
        if scene.written(cell):
            scene.mark("tick", cell)
        elif scene.path(cell) not in scene.touched:
            scene.mark(shape, cell)
        scene.symbols[cell] = BLANK
        scene.means([cell])


@habit
def mark_taken_back(scene: Scene) -> None:
    for cells, cell in _marked(scene, "boolean"):
        scene.symbols[cell] = BLANK
        scene.mark(pen.pick(("struck", "scribble"), scene.rng), cell)
        scene.means(cells, "no")


@habit
def mark_beside(scene: Scene) -> None:
    for cells, cell in _marked(scene, "boolean", "options"):
        if np.ptp(scene.boxes[cell, ::2]) < 6:
            scene.symbols[cell] = BLANK
            scene.mark("tick", cell, np.array([scene.rng.choice([-1, 1]) * scene.rng.uniform(3.5, 4.5), 0]))
            scene.means(cells)


@habit
def wide_ring(scene: Scene) -> None:
    for cells, cell in _marked(scene, "options"):
        scene.symbols[cell] = BLANK
        scene.draw(
            pen.ring(scene.rng, 0.5),
            scene.middle(cell),
            np.ptp(scene.boxes[cell, ::2]) * scene.rng.uniform(1.6, 2),
        )
        scene.means(cells)


@habit
def label_marked(scene: Scene) -> None:
    for cells, cell in _marked(scene, "options"):
        label, box = scene.places.labelled[cell] / scene.places.mm, scene.boxes[cell]
        left, right = (box[2] + 2, label[2]) if label[2] > box[2] else (label[0], box[0] - 2)
        if right > left:
            scene.symbols[cell] = BLANK
            if scene.rng.random() < 0.6:
                middle = np.array([(left + right) / 2, box[1::2].mean()])
                scene.draw(pen.ring(scene.rng, 0.5), middle, np.array([right - left + 3.5, 7]))
            else:
                scene.line((left, box[3]), (right + 1, box[3]))
            scene.means(cells)


@habit
def number_struck(scene: Scene) -> None:
    for cells in scene.some([c for c in scene.fields(Role.BOXED) if sum(map(scene.written, c)) > 1]):
        scene.strike(around(scene.boxes[[cell for cell in cells if scene.written(cell)]]))
        scene.means(cells, STRUCK_OUT)


@habit
def name_struck(scene: Scene) -> None:
    for row in scene.some(scene.rows(), 2):
        for cell in [
            cell for cell in row[scene.places.roles[row] == Role.PICTURE][:1] if scene.written(cell)
        ]:
            scene.strike(scene.boxes[cell] + (2, 0, -2, 0))
            scene.means(row, STRUCK_OUT)


@habit
def row_struck(scene: Scene) -> None:
    for row in scene.some(scene.rows(), 2):
        scene.strike(around(scene.boxes[row]))
        scene.means(row, STRUCK_OUT)


def _cross_out(scene: Scene, box: Array) -> None:
    (left, right), (top, bottom) = (
        box[::2] + scene.rng.uniform(0, 8, 2) * (1, -1),
        box[1::2] + np.array([2, -2]),
    )
    way = scene.rng.random()
    scene.line((left, bottom), (right, top))
    if way < 0.35:
        scene.line((left, top), (right, bottom))
    elif way < 0.55:  # a Z
        scene.line((left, top + 1), (right, top))
        scene.line((left, bottom), (right, bottom - 1))


@habit
def rows_struck(scene: Scene) -> None:
    if len(rows := scene.rows()) > 3:
        start = scene.rng.integers(len(rows) - 2)
        cells = np.concatenate(rows[start : start + scene.rng.integers(2, 4)])
        _cross_out(scene, around(scene.boxes[cells]))
        scene.means(cells, STRUCK_OUT)


@habit
def unused_rows_struck(scene: Scene) -> None:
    if rows := scene.rows(used=False):
        _cross_out(scene, around(scene.boxes[np.concatenate(rows)]))


@habit
def page_struck(scene: Scene) -> None:
    box, rng = around(scene.boxes), scene.rng
    if rng.random() < 0.6:
        _cross_out(scene, box)
    else:
        count, height = int(rng.integers(6, 10)), rng.uniform(14, 22)
        styles = [style for name in "ANPLYH" for style in LETTERS[name]]
        word = [
            s + np.array([(at - count / 2) * 0.85, 0])
            for at in range(count)
            for s in letter(rng, pen.pick(styles, rng))
        ]
        scene.draw(turned(word, rng.uniform(-0.7, 0)), box.reshape(2, 2).mean(axis=0), height)
    scene.means(range(len(scene.boxes)), STRUCK_OUT)


@habit
def slash_and_dash(scene: Scene) -> None:
    for cells in scene.some(_amounts(scene, 4)):
        scene.number(cells, digits := scene.digits(len(cells) - 2), 0)
        _slash(scene, cells[-2])
        scene.draw(MAKERS["dash"](scene.rng), scene.middle(cells[-1]), 4.5)
        scene.means(cells, digits)


def _slash(scene: Scene, cell: int) -> None:
    height = np.ptp(scene.boxes[cell, 1::2]) * scene.rng.uniform(0.72, 0.9)
    half = height / 2 * np.array([scene.rng.uniform(0.5, 0.75), -1])
    scene.line(scene.middle(cell) - half, scene.middle(cell) + half)


@habit
def slash_in_spare_box(scene: Scene) -> None:
    for cells in scene.some(_amounts(scene)):
        scene.number(cells, digits := scene.digits(len(cells) - 1), 1)
        _slash(scene, cells[0])
        scene.means(cells, digits)


@habit
def point_between_boxes(scene: Scene) -> None:
    for cells in scene.some(_amounts(scene)):
        scene.number(cells, digits := scene.digits(3), len(cells) - 3)
        left, _, _, bottom = scene.boxes[cells[-1]]
        at = np.array([left + scene.rng.uniform(-0.9, 0.4), bottom - scene.rng.uniform(1.2, 2.5)])
        scene.draw(pen.ring(scene.rng, 0.25), at, 1)
        if scene.rng.random() < 0.4:  # a comma
            scene.line(at, at + np.array([-0.6, 1.6]))
        scene.means(cells, f"{digits[:2]}.{digits[2]}")


@habit
def digit_outside(scene: Scene) -> None:
    for cells in scene.some(_amounts(scene, 2)):
        digits, size = scene.digits(len(cells) + 1), np.ptp(scene.boxes[cells[0]].reshape(2, 2), axis=0)
        at = scene.middle(cells[0]) - (size[0] * 0.9, 0)
        taken = scene.places.cell_at[window(np.tile(at, 2) * scene.places.mm, 2 * scene.places.mm)]
        if not any(scene.places.roles[cell] <= Role.OPEN for cell in np.unique(taken) if cell >= 0):
            scene.number(cells, digits[1:], 0)
            scene.draw(
                pen.trace(pen.pick(pen.DIGIT_STYLES[int(digits[0])], scene.rng), scene.rng),
                at,
                size[1] * np.array([0.38, 0.62]),
            )
            scene.means(cells, digits)


@habit
def same_as_above(scene: Scene) -> None:
    """Ditto marks, or a line down the column."""
    columns: dict[str, list[Array]] = {}
    for cells in _amounts(scene, 2):
        columns.setdefault(scene.places.questions[cells[0]].name, []).append(cells)
    first, *below = next(iter(columns.values()), [np.arange(0)])[:4]
    if len(below) < 2 or any(scene.path(cells[0]) in scene.touched for cells in (first, *below)):
        return
    by_line, at = scene.rng.random() < 0.4, len(first) // 2
    for cells in below:
        scene.number(cells, "", 0)
        scene.means(cells, scene.truth[scene.path(first[0])])
        if not by_line:
            scene.draw(
                letter(scene.rng, pen.pick(LETTERS['"'], scene.rng)),
                scene.middle(cells[at], 0.8),
                scene.rng.uniform(2.8, 4),
            )
    if by_line:
        scene.line(scene.middle(below[0][at]) - (0, 3), scene.middle(below[-1][at]) + np.array([0, 3]))
    scene.means(first)


def _over(scene: Scene, reach: Array) -> Array:
    """A place among the marks, with the fields around it counted as touched."""
    middle = scene.middle(
        int(scene.rng.choice(np.concatenate(scene.fields(Role.MARK) or scene.places.fields))), 3
    )
    scene.means(
        np.flatnonzero((np.abs(scene.boxes.reshape(-1, 2, 2).mean(axis=1) - middle) < reach + 3).all(axis=1))
    )
    return middle


@habit
def signed_across(scene: Scene) -> None:
    size = scene.rng.uniform((30, 12), (50, 24))
    scene.draw(turned(pen.scrawl(scene.rng, 6), scene.rng.normal(-0.1, 0.15)), _over(scene, size / 2), size)


@habit
def stamped(scene: Scene) -> None:
    radius, is_round, level = (
        scene.rng.uniform(14, 21),
        scene.rng.random() < 0.6,
        int(scene.rng.integers(60, 150)),
    )
    middle = _over(scene, np.full(2, radius))

    def stain(paper: Grey, mm: float) -> Grey:
        stamp, (x, y), reach = (
            np.full_like(paper, 255),
            (middle * mm).astype(int).tolist(),
            round(radius * mm),
        )
        colour, width = (level + 60, level, level), max(1, round(0.4 * mm))
        if is_round:
            cv2.circle(stamp, (x, y), reach, colour, width, cv2.LINE_AA)
        else:
            cv2.rectangle(
                stamp, (x - reach, y - reach * 2 // 3), (x + reach, y + reach * 2 // 3), colour, width
            )
        for row, words in enumerate(("OFFICE", "RECEIVED", "4 MAY")):
            cv2.putText(
                stamp,
                words,
                (x - reach * 3 // 4, y + (2 * row - 1) * reach // 6),
                0,
                reach / 100,
                colour,
                width,
            )
        return cv2.multiply(paper, stamp, scale=1 / 255)

    scene.stains.append(stain)


@habit
def thumbprints(scene: Scene) -> None:
    boxes, rng = scene.fields(Role.SIGNATURE), scene.rng
    prints = [
        (scene.middle(cell, 1), rng.uniform((6, 8), (8, 10))) for (cell,) in boxes if scene.written(cell)
    ]
    level = int(rng.integers(40, 130))
    for (cell,) in boxes:
        if not scene.written(cell) and rng.random() < 0.3:
            scene.draw(MAKERS["dash"](rng)[:1], scene.middle(cell), np.array([rng.uniform(6, 14), 4]))
        scene.symbols[cell] = BLANK
        scene.means([cell])

    def stain(paper: Grey, mm: float) -> Grey:
        ridges = np.full_like(paper, 255)
        for middle, radii in prints:
            for share in np.arange(1, 0, -0.55 / radii[0]):
                axes = (radii * share * mm).astype(int).tolist()
                cv2.ellipse(
                    ridges,
                    (middle * mm).astype(int).tolist(),
                    axes,
                    0,
                    0,
                    360,
                    (level + 70, level, level),
                    max(1, round(0.25 * mm)),
                    cv2.LINE_AA,
                )
        return cv2.multiply(paper, ridges, scale=1 / 255)

    scene.stains.append(stain)


@habit
def long_tails(scene: Scene) -> None:
    for cells in scene.fields(Role.MARK, "boolean", "options"):
        for cell in [cell for cell in cells.tolist() if scene.symbols[cell] == MARK]:
            scene.symbols[cell], corner = BLANK, scene.middle(cell, 0.4) + np.array([-0.4, 1.2])
            scene.line(corner - scene.rng.uniform(1.2, 2, 2), corner)
            scene.line(corner, corner + scene.rng.uniform(3.5, 6.5, 2) * (1, -1))


@habit
def show_through(scene: Scene) -> None:
    share, mirrored = scene.rng.uniform(0.08, 0.17), scene.rng.random() < 0.5

    def stain(paper: Grey, mm: float) -> Grey:
        other = np.roll(paper[:, ::-1] if mirrored else paper, (round(10.5 * mm), round(mm)), (0, 1))
        behind = cv2.convertScaleAbs(
            cv2.GaussianBlur(other, (0, 0), 0.12 * mm), alpha=share, beta=255 * (1 - share)
        )
        return cv2.multiply(paper, behind, scale=1 / 255)

    scene.stains.append(stain)


@habit
def fold(scene: Scene) -> None:
    ys, level = (
        scene.size[1] * scene.rng.uniform(0.3, 0.7) + scene.rng.normal(0, 1, 2),
        int(scene.rng.integers(150, 215)),
    )

    def stain(paper: Grey, mm: float) -> Grey:
        crease, ends = np.full_like(paper, 255), ((0, round(ys[0] * mm)), (paper.shape[1], round(ys[1] * mm)))
        return cv2.min(paper, cv2.line(crease, *ends, (level,) * 3, max(1, round(0.3 * mm)), cv2.LINE_AA))

    scene.stains.append(stain)


@habit
def punch_holes(scene: Scene) -> None:
    def stain(paper: Grey, mm: float) -> Grey:
        for y in scene.size[1] / 2 + np.array([-40, 40]):
            cv2.circle(paper, (round(8 * mm), round(y * mm)), round(2.9 * mm), (30, 30, 30), -1)
        return paper

    scene.stains.append(stain)


@habit
def margin_note(scene: Scene) -> None:
    at = scene.size * (scene.rng.choice([0.3, 0.7]), 1) - (0, 5.5)
    scene.draw(pen.scrawl(scene.rng, 8), at, np.array([scene.rng.uniform(20, 45), 6]))


def invented(rng: Generator, count: int) -> list[Habit]:
    """A new combination of habits, in the order in which they can follow each other."""
    return [list(HABITS.values())[at] for at in sorted(rng.permutation(len(HABITS))[:count])]
