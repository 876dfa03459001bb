"""Twenty habits that are kept out of the simulator, to see how the ink map meets what it was not built on.

python -m benchmarks.new_habits [--pages N] [--mistakes]
"""

import itertools

import cv2
import numpy as np

from benchmarks.ink import parser, report, simulated
from reader.ink.places import Role, around
from reader.simulation import pen
from reader.simulation.habits import STRUCK_OUT
from reader.simulation.mark_shapes import LETTERS, MAKERS, letter, turned

SIGNS = (
    LETTERS
    | {
        "I": ["50 55 59"],
        "R": ["20 25 29|20 60 82 54 25|44 67 89"],
        "s": ["73 42 24 56 78 49 28"],
        "k": ["20 25 29|73 45 26|36 58 79"],
        "V": ["10 35 59|59 75 90"],
        "O": pen.DIGIT_STYLES[0],
        "D": ["20 25 29|20 61 84 68 29"],
        "o": ["53 25 28 59 87 74 43"],
        "+": ["51 55 59|15 55 95"],
        "/": ["80 55 29"],
    }
    | {str(digit): styles for digit, styles in pen.DIGIT_STYLES.items()}
)
NEW = {}


def new(function):
    NEW[function.__name__] = [function]
    return function


def write(scene, text, middle, height, angle=0):
    strokes = [
        stroke + np.array([(at - (len(text) - 1) / 2) * 0.8, 0])
        for at, sign in enumerate(text)
        for stroke in letter(scene.rng, pen.pick(SIGNS[sign], scene.rng))
    ]
    scene.draw(turned(strokes, angle), middle, height)


def arrow(scene, start, end):
    scene.line(start, end)
    back = (start - end) / np.linalg.norm(start - end) * 2
    for side in (-0.6, 0.6):
        scene.line(end, end + back + side * back[::-1] * (1, -1))


def amounts(scene):
    return scene.some(scene.fields(Role.BOXED, "integer"))


def boxes(scene, count=1):
    """A run of checkboxes down one column."""
    column = [c[0] for c in scene.fields(Role.MARK, "boolean") if scene.path(c[0]).endswith("paid")]
    start = scene.rng.integers(len(column) - count + 1)
    for cell in column[start : start + count]:
        scene.symbols[cell] = ""
    return column[start : start + count]


def row(scene):
    (cells,) = scene.some(scene.rows(), 1)
    return cells, around(scene.boxes[cells])


def painted(scene, paint):
    """`paint` draws in pixels on a white layer, which then lies over the page."""

    def stain(paper, mm):
        layer = np.full_like(paper, 255)
        paint(layer, lambda *point: (np.array(point) * mm).astype(int).tolist(), mm)
        return cv2.multiply(paper, layer, scale=1 / 255)

    scene.stains.append(stain)


@new
def row_struck_in_dashes(scene):
    cells, (left, top, right, bottom) = row(scene)
    for x in np.arange(left, right - 6, scene.rng.uniform(9, 12)):
        scene.line((x, (top + bottom) / 2), (x + 6, (top + bottom) / 2 + scene.rng.normal(0, 0.3)))
    scene.means(cells, STRUCK_OUT)


@new
def row_struck_in_pale_pencil(scene):
    cells, (left, top, right, bottom) = row(scene)
    painted(
        scene,
        lambda layer, at, mm: cv2.line(
            layer, at(left, top + 4), at(right, bottom - 4), (165,) * 3, round(0.4 * mm)
        ),
    )
    scene.means(cells, STRUCK_OUT)


@new
def row_coiled_over(scene):
    cells, (left, top, right, bottom) = row(scene)
    turn = np.linspace(0, 2 * np.pi * scene.rng.integers(14, 24), 500)
    along = np.linspace(left + 3, right - 3, 500) + 4 * np.sin(turn)
    scene.strokes.append(np.column_stack([along, (top + bottom) / 2 + 3 * np.cos(turn)]))
    scene.means(cells, STRUCK_OUT)


@new
def void_across_one_row(scene):
    cells, box = row(scene)
    write(scene, "VOID", box.reshape(2, 2).mean(axis=0) + np.array([scene.rng.uniform(0, 25), 0]), 11, -0.12)
    scene.means(cells, STRUCK_OUT)


@new
def row_highlighted(scene):
    cells, (left, top, right, bottom) = row(scene)
    y = (top + bottom) / 2
    painted(
        scene,
        lambda layer, at, mm: cv2.line(layer, at(left, y), at(right, y + 1), (200, 150, 255), round(4 * mm)),
    )
    scene.means(cells)


@new
def tick_moved_by_an_arrow(scene):
    wrong, right = boxes(scene, 2)
    scene.mark("tick", wrong)
    arrow(scene, scene.middle(wrong) + np.array([3.5, 1]), scene.middle(right) + np.array([3, -1]))
    scene.means([wrong], "no")
    scene.means([right], "yes")


@new
def one_tick_for_a_bracket_of_rows(scene):
    cells = boxes(scene, 3)
    top, bottom = scene.middle(cells[0]) + np.array([3, -2]), scene.middle(cells[-1]) + np.array([3, 2])
    scene.draw(
        pen.trace("00 41 44 95|95 46 48 09", scene.rng),
        (top + bottom) / 2 + (1, 0),
        np.array([3, bottom[1] - top[1]]),
    )
    scene.mark("tick", cells[1], np.array([7.5, 0]))
    scene.means(cells, "yes")


@new
def one_large_tick_over_two_boxes(scene):
    cells = boxes(scene, 2)
    corner = scene.middle(cells[1]) + np.array([-1, 1])
    scene.line(corner - (3, 4), corner)
    scene.line(corner, scene.middle(cells[0]) + np.array([2.5, -3]))
    scene.means(cells, "yes")


@new
def tick_turned_into_a_cross(scene):
    (cell,) = boxes(scene)
    corner = scene.middle(cell) + np.array([-0.8, 1.5])
    for start, end in (((-1.2, -1.5), (0, 0)), ((0, 0), (3.2, -4)), ((0, -3.6), (3.2, -0.4))):
        scene.line(corner + start, corner + end)
    scene.means([cell], "no")


@new
def no_written_beside_a_tick(scene):
    (cell,) = boxes(scene)
    scene.mark("tick", cell)
    write(scene, "No", scene.middle(cell) + np.array([5.6, 1]), 3)
    scene.means([cell], "no")


@new
def blot_on_a_box(scene):
    (cell,) = boxes(scene)
    middle, radii = scene.middle(cell, 1), scene.rng.uniform(1.2, 3.5, 2)
    painted(
        scene,
        lambda layer, at, mm: cv2.ellipse(layer, at(*middle), at(*radii), 30, 0, 360, (130, 50, 30), -1),
    )
    scene.means([cell], "no")


@new
def signature_spills_into_the_next_row(scene):
    column = [cells[0] for cells in scene.fields(Role.SIGNATURE)]
    own, below = column[(at := scene.rng.integers(len(column) - 1)) : at + 2]
    scene.symbols |= {own: "", below: ""}
    scene.draw(pen.scrawl(scene.rng, 4), scene.middle(own), np.array([22, 10]))
    scene.draw(
        pen.trace("20 25 39 78 64 03", scene.rng), scene.middle(own) + np.array([0, 6]), np.array([16, 13])
    )
    scene.means([own], "yes")
    scene.means([below], "no")


@new
def nil_across_the_boxes(scene):
    for cells in amounts(scene):
        scene.number(cells, "", 0)
        write(scene, "NIL", (scene.middle(cells[1]) + scene.middle(cells[2])) / 2, scene.rng.uniform(5, 8))
        scene.means(cells, "")


@new
def rupees_in_the_spare_box(scene):
    for cells in amounts(scene):
        scene.number(cells, digits := scene.digits(3), 1)
        write(scene, "Rs", scene.middle(cells[0]), 4.2)
        scene.means(cells, digits)


@new
def k_for_thousand(scene):
    for cells in amounts(scene):
        scene.number(cells, digit := scene.digits(1), 2)
        write(scene, "k", scene.middle(cells[3]), 6)
        scene.means(cells, digit + "000")


@new
def a_half_after_the_number(scene):
    for cells in amounts(scene):
        scene.number(cells, digits := scene.digits(2), 1)
        for sign, step in zip("1/2", (-1, 0, 1), strict=True):
            write(scene, sign, scene.middle(cells[3], 0.1) + step * 1.8, 2.8 if step else 6)
        scene.means(cells, digits + ".5")


@new
def tally_strokes_for_a_number(scene):
    for cells in amounts(scene):
        scene.number(cells, "", 0)
        count = int(scene.rng.integers(2, 5))
        for step in range(count):
            write(scene, "I", scene.middle(cells[2]) + np.array([step * scene.rng.uniform(2, 2.6), 0]), 6)
        scene.means(cells, str(count))


@new
def each_digit_crossed_out(scene):
    for cells in amounts(scene):
        for cell in filter(scene.written, cells):
            scene.draw(MAKERS[pen.pick(("cross", "slash"), scene.rng)](scene.rng), scene.middle(cell), 7)
        scene.means(cells, STRUCK_OUT)


@new
def small_correction_in_a_corner(scene):
    for cells in amounts(scene):
        scene.number(cells, digits := scene.digits(4), 0)
        right = str((int(digits[2]) + 3) % 10)
        write(scene, right, scene.boxes[cells[2], [2, 1]] + (-1.4, 1.2), 3)
        scene.means(cells, digits[:2] + right + digits[3])


@new
def two_numbers_swapped_by_arrows(scene):
    pairs = list(itertools.pairwise(scene.fields(Role.BOXED, "integer")))
    first, second = pairs[scene.rng.integers(len(pairs))]
    ends = [scene.middle(cells[0]) - (6, 0) for cells in (first, second)]
    arrow(scene, ends[0], ends[1])
    arrow(scene, ends[1], ends[0])
    values = [scene.truth[scene.path(cells[0])] for cells in (first, second)]
    scene.means(first, values[1])
    scene.means(second, values[0])


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    report(simulated(NEW, options), mistakes=options.mistakes)
