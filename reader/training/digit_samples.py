"""Labelled digit crops, drawn into boxes as the reader will see them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from reader.arrays import Grey, Ink
from reader.recognition.framing import DIGIT
from reader.recognition.model import digit_classes
from reader.simulation import pen
from reader.simulation.handwriting import DOT_ZERO_SCRIPTS, HandwritingSet, lift, set_down
from reader.training.glyphs import Glyphs, penned, repenned, typed
from reader.training.scene import (
    CANVAS,
    MIDDLE,
    Scene,
    log_uniform,
    no_ink,
    put_text,
    rule_across,
    smooth_noise,
)
from reader.training.styles import LETTERS, STRIKES, TYPED_LETTERS

OTHER_SHARES = {"blank": 0.05, "void": 0.02, "other": 0.06, "letter": 0.045}
"""Classes beside the digits, with their shares of the samples."""

SCRIPT_WEIGHTS = {"latin": 7, "urdu": 0.6, "arabic": 0.5}
"""Latin has the most sources and the most users; Urdu and Arabic share most shapes with Persian."""

UNTOUCHED_SHARE = 0.14
SPARE_GLYPHS = 60


class DigitSamples:
    framing = DIGIT

    def __init__(self, sets: Sequence[HandwritingSet], letters: Sequence[Grey] = ()) -> None:
        """`letters` are pictures of Latin letters, to add to those of our own pen."""
        self._letters = letters
        scripts = sorted({s.script for s in sets})
        self._glyphs = [Glyphs([s for s in sets if s.script == name]) for name in scripts]
        weights = np.array([SCRIPT_WEIGHTS.get(script, 1) for script in scripts])
        self._script_shares = weights / weights.sum()
        self.classes = digit_classes(scripts)
        # Only a neighbour's edge is ever seen, so a few glyphs serve for all of them.
        rng = np.random.default_rng(0)
        self._spares = {g.script: [g.draw(n % 10, rng) for n in range(SPARE_GLYPHS)] for g in self._glyphs}

    def draw(self, rng: Generator) -> tuple[Grey, int]:
        glyphs = self._glyphs[rng.choice(len(self._glyphs), p=self._script_shares)]
        spares = self._spares[glyphs.script]
        scene, bare = a_box(spares, rng)
        kind = str(
            rng.choice([*OTHER_SHARES, "digit"], p=[*OTHER_SHARES.values(), 1 - sum(OTHER_SHARES.values())])
        )
        digit = int(rng.integers(10))
        if kind == "digit" and bare and rng.random() < 0.6:
            size = scene.box * rng.uniform(0.75, 1.1) * rng.lognormal(0, 0.08, 2)
            x, y = MIDDLE + rng.normal(0, 2, 2)
            set_down(scene.ink, glyphs.untouched(digit, rng), (x, y), (size[0], size[1]))
        elif kind == "digit":
            _write(scene, scene.ink, glyphs, digit)
        elif kind == "void":
            _void(scene)
        elif kind == "other":
            _spoil(scene, glyphs)
        elif kind == "letter":
            _letter(scene, self._letters)
        if rng.random() < (0.25 if kind == "blank" else 0.05):
            place(scene, scene.ghost, *spares[rng.integers(len(spares))])
            scene.ghost = scene.ghost[:, ::-1].copy()
        label = f"{glyphs.script}:{digit}" if kind == "digit" else kind
        return scene.capture(slip=0.06), self.classes.index(label)


def a_box(neighbours: Sequence[tuple[Ink, float]], rng: Generator) -> tuple[Scene, bool]:
    """An empty box among its neighbours, or else a bare frame; and whether it is that."""
    scene = Scene(rng, DIGIT, aspect=float(np.clip(rng.lognormal(-0.12, 0.2), 0.55, 1.8)))
    scene.gentle = rng.random() < 0.65
    # Every class is also seen in a bare frame, so that the frame gives nothing away.
    if rng.random() < UNTOUCHED_SHARE:
        _rule_unseen_lines(scene)
        return scene, True
    gaps = [rng.choice([1, 1, rng.uniform(1.05, 1.4)]), rng.choice([1, rng.uniform(1.05, 1.7)])]
    pitch = [scene.box * float(gap) for gap in gaps]
    print_boxes(scene, pitch)
    for column, row, chance in ((-1, 0, 0.55), (1, 0, 0.55), (0, -1, 0.15), (0, 1, 0.15)):
        if rng.random() < chance:
            spare = pen.pick(neighbours, rng)
            place(scene, scene.ink, *spare, (column * pitch[0], row * pitch[1]))
    return scene, False


def print_boxes(scene: Scene, pitch: list[float]) -> None:
    rng = scene.rng
    shape = str(rng.choice(["box", "comb", "line", "none"], p=[0.78, 0.05, 0.05, 0.12]))
    width = round(log_uniform(rng, 0.8, 3.2 if scene.gentle else 4.5))
    loose = rng.random() < 0.35  # boxes drawn by a person miss the outline a little
    centre = MIDDLE + rng.normal(0, 2.0 if loose else 0.3, 2)
    size = scene.box + rng.normal(0, 3, 2) * loose - rng.uniform(0, width)
    rows = (-1, 0, 1) if rng.random() < 0.5 else (0,)
    for column in range(-(rng.random() < 0.85), 1 + (rng.random() < 0.85)):
        for row in rows:
            step = np.array(pitch) / scene.box * size * (column, row)
            scene.outline(tuple((centre + step).tolist()), size, width, shape)
    if rng.random() < 0.07:
        dashes = (np.add.outer(*[np.arange(CANVAS)] * 2) // rng.integers(3, 7)) % 2
        scene.lines[dashes == 1] = 0
    if rng.random() < 0.04:
        put_text(scene.tint, str(rng.choice(list("DMYH08"))), (MIDDLE, MIDDLE), 45, rng)
        scene.tint //= 6
    if rng.random() < 0.03:  # print that the blank does not show, as with a poor reference
        scene.ink = np.maximum(scene.ink, scene.lines)
        scene.lines[:] = 0
    scene.add_surroundings()


def _rule_unseen_lines(scene: Scene) -> None:
    """Ruled paper and edges of a box, of which the blank knows nothing."""
    rng, lines = scene.rng, no_ink()
    for upright in (False, True):
        for side in (-1, 1):
            if rng.random() < 0.17:
                at = MIDDLE + side * scene.box * rng.uniform(0.38 if upright else 0.28, 0.52)
                rule_across(lines, at, int(rng.integers(1, 4)), upright=upright, lean=rng.normal(0, 2))
    if rng.random() < 0.5:
        inside = slice(2 * DIGIT.inside.start, 2 * DIGIT.inside.stop)
        lines = np.pad(lines[inside, inside], inside.start)
    scene.ink = (lines * rng.uniform(0.2, 1)).astype(np.uint8)


def _write(scene: Scene, ink: Ink, glyphs: Glyphs, digit: int) -> tuple[float, float, float, float]:
    rng = scene.rng
    glyph, shape = glyphs.draw(digit, rng)
    dot = digit == 0 and glyphs.script in DOT_ZERO_SCRIPTS
    if dot and rng.random() < 0.5:
        glyph = cv2.dilate(np.pad(glyph, 8), np.ones((17, 17), np.uint8))
    if shape > 0.45 and rng.random() < 0.06:  # some writers fill the box both ways
        shape = scene.aspect
    return place(scene, ink, glyph, shape, dot=dot and rng.random() < 0.9)


def place(
    scene: Scene,
    ink: Ink,
    glyph: Ink,
    shape: float,
    offset: tuple[float, float] = (0, 0),
    *,
    dot: bool = False,
) -> tuple[float, float, float, float]:
    """Set a glyph down somewhere in its box, and return the x, y, width and height it took."""
    rng = scene.rng
    extent = rng.uniform(0.11, 0.3) if dot else rng.triangular(0.36 if scene.gentle else 0.28, 0.68, 1.08)
    height = extent / max(1, shape)
    width = min(height * shape * rng.lognormal(0, 0.13) / scene.aspect, rng.uniform(0.85, 1.15))
    if extent < 0.5 and (dot or glyph.mean() < 50):  # a pen is no finer for writing small
        glyph = cv2.dilate(np.pad(glyph, 1), np.ones((int(rng.integers(2, 4)),) * 2, np.uint8))
    size = np.array([width, height]) * scene.box
    room = np.maximum(scene.box - size, 0) * 0.17 + (1.6 if scene.gentle else 2.6)
    x, y = MIDDLE + np.array(offset) + np.clip(rng.normal(0, 1, 2), -2.2, 2.2) * room
    slant, angle = rng.normal(0.02, 0.12), rng.normal(0, 0.06)
    set_down(ink, glyph, (x, y), (size[0], size[1]), slant=slant, angle=angle)
    return x - size[0] / 2, y - size[1] / 2, size[0], size[1]


def _void(scene: Scene) -> None:
    rng = scene.rng
    dash = rng.random() < 0.3
    size = scene.box * rng.uniform(0.35, 1) * rng.uniform(0.75, 1.1, 2)
    style = pen.DASH if dash else pen.pick(pen.MARK_STYLES["cross"], rng)
    corner = MIDDLE - size / 2 + rng.normal(0, 4, 2)
    pen.draw(scene.ink, pen.trace(style, rng, 0.06), (*corner, *size), log_uniform(rng, 1, 5))


def _letter(scene: Scene, letters: Sequence[Grey]) -> None:
    rng = scene.rng
    if len(letters) and rng.random() < 0.75:
        glyph = repenned(lift(pen.pick(letters, rng)), rng)
    elif rng.random() < 0.6:
        glyph = penned(pen.pick(LETTERS, rng), rng)
    else:
        glyph = repenned(typed(pen.pick(TYPED_LETTERS, rng), rng), rng, keep_pen=0)
    place(scene, scene.ink, glyph, glyph.shape[1] / glyph.shape[0])


def _spoil(scene: Scene, glyphs: Glyphs) -> None:
    """Write what no one should read as a digit."""
    rng, ink = scene.rng, scene.ink
    way = rng.choice(
        ["scratched", "crossed", "overwritten", "fraction", "pair", "blot"],
        p=[0.25, 0.31, 0.14, 0.18, 0.08, 0.04],
    )
    first, second = rng.choice(np.arange(glyphs.script in DOT_ZERO_SCRIPTS, 10), 2, replace=False)
    width = log_uniform(rng, 1.5, 4.5)
    if way == "fraction":
        glyph = np.zeros((CANVAS, CANVAS), np.uint8)
        flat = rng.random() < 0.4
        spots = ((48, 20), (48, 76)) if flat else ((22, 26), (72, 70))
        for digit, corner in zip(rng.choice([1, 1, 1, 2, 3, 4], 2), spots, strict=True):
            part, shape = glyphs.draw(int(digit), rng)
            set_down(glyph, part, corner, (min(38 * shape, 40), 38))
        pen.draw(glyph, pen.trace(pen.DASH if flat else "09 45 90", rng), (22, 8, 52, 80), 2)
        if rng.random() < 0.5:
            whole, shape = glyphs.draw(int(first), rng)
            before = np.zeros((CANVAS, 50), np.uint8)
            set_down(before, whole, (25, 48), (min(66 * shape, 46), 66))
            glyph = np.hstack([before, glyph])
        place(scene, ink, glyph, glyph.shape[1] / CANVAS * rng.uniform(0.7, 1))
    elif way == "pair":
        for digit, side in ((first, -1), (second, 1)):
            glyph, shape = glyphs.draw(int(digit), rng)
            height = scene.box * rng.uniform(0.4, 0.7)
            spot = (MIDDLE + side * scene.box * 0.22, MIDDLE + rng.normal(0, 4))
            set_down(ink, glyph, spot, (min(height * shape, scene.box * 0.38), height))
    elif way == "blot":
        away = np.hypot(*(np.mgrid[:CANVAS, :CANVAS] - MIDDLE))
        ink[away + 4 * smooth_noise(rng, 6) < rng.uniform(18, 45)] = 255
    else:
        x, y, wide, high = _write(scene, ink, glyphs, int(first))
        grown = max(wide, 0.7 * high) * rng.uniform(1, 1.4)
        over = (x + (wide - grown) / 2, y, grown, high)
        if way == "overwritten":
            glyph, shape = glyphs.draw(int(second), rng)
            spot = (x + wide / 2 + rng.normal(0, 3), y + high / 2 + rng.normal(0, 3))
            set_down(ink, glyph, spot, (min(high * shape / scene.aspect, scene.box), high))
        elif way == "scratched":
            pen.draw(ink, pen.shading(rng, int(rng.integers(5, 16))), over, width)
        elif rng.random() < 0.3:  # the whole row is struck through
            for _ in range(rng.integers(1, 3)):
                level = y + high * rng.uniform(0.3, 0.7)
                pen.draw(ink, pen.trace(pen.DASH, rng), (-10, level - 14, CANVAS + 20, 30), width + 1)
        else:
            style = pen.pick([*pen.MARK_STYLES["cross"], *STRIKES], rng)
            pen.draw(ink, pen.trace(style, rng, 0.06), over, width)
