"""Real digits in boxes, with their writers' shape and slant, but not their pens."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from reader.arrays import Grey
from reader.recognition.framing import DIGIT
from reader.simulation.handwriting import DOT_ZERO_SCRIPTS, HandwritingSet, lift, set_down
from reader.training.digit_samples import print_boxes
from reader.training.glyphs import cropped, enlarged, in_another_pen
from reader.training.scene import MIDDLE, Scene


class HandSamples:
    """A sample's label is the number of its picture, counted through all the sets."""

    framing = DIGIT

    def __init__(self, sets: Sequence[HandwritingSet]) -> None:
        self._pictures = [(s, row) for s in sets for row in range(len(s.labels))]
        self.classes = [f"{s.script}:{s.labels[row]}" for s, row in self._pictures]
        self.writers = [f"{s.name} {s.writers[row]}" for s, row in self._pictures]

    def draw(self, rng: Generator) -> tuple[Grey, int]:
        number = int(rng.integers(len(self._pictures)))
        source, row = self._pictures[number]
        scene = Scene(rng, DIGIT, aspect=float(rng.lognormal(-0.15, 0.08)), gentle=True)
        print_boxes(scene, [scene.box, scene.box * 1.2])
        large = enlarged(lift(source.images[row]))
        glyph = cropped(in_another_pen(large, rng) if rng.random() < 0.5 else large)
        dot = source.labels[row] == 0 and source.script in DOT_ZERO_SCRIPTS
        extent = scene.box * rng.uniform(0.5, 0.85) * (0.3 if dot else 1)
        height, width = np.array(glyph.shape) * extent / max(glyph.shape)
        x, y = MIDDLE + rng.normal(0, 0.05 * scene.box, 2)
        size = min(width / scene.aspect, 0.95 * scene.box), height
        set_down(scene.ink, glyph, (x, y), size, angle=rng.normal(0, 0.04))
        return scene.capture(slip=0.03), number
