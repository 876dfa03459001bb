"""Trains the style network, by which a sheet's sure digits inform its doubtful ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
from keras import layers, ops

from reader.arrays import Array
from reader.recognition.same_hand import LIKENESS_SCALE, shapes_of
from reader.recognition.views import STRIP_CROPS, show
from reader.simulation.handwriting import HandwritingSet
from reader.training.hand_samples import HandSamples
from reader.training.networks import Tensor
from reader.training.sampling import draw_samples

HIDDEN, STYLE_SIZE = 384, 32
DIGITS_A_BATCH, WRITERS_A_DIGIT = 12, 32
PEOPLE = 96
"""The examples of each digit that stand for people in general."""

LEAST_OF_A_WRITER = 30
SAMPLES_A_STEP = 16


def _drawn(source: HandSamples, count: int, seed: int) -> tuple[Array, Array]:
    """Shapes, and the picture that each shows."""
    pairs, pictures = draw_samples(source, count, seed)
    strips = np.array_split(pairs, -(-len(pairs) // STRIP_CROPS))
    return np.concatenate([shapes_of(show("zoomed", strip)) for strip in strips]), pictures


def _batches(source: HandSamples, shapes: Array, pictures: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    """Digits x writers x 2: two writings of a digit by each of several people."""
    rng = np.random.default_rng(seed)
    rows: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, picture in enumerate(pictures):
        rows[source.classes[picture]][source.writers[picture]].append(row)
    digits = [[own for own in hands.values() if len({*pictures[own]}) > 1] for hands in rows.values()]
    sizes = np.array([len(writers) for writers in digits])

    def two_pictures(own: list[int]) -> list[int]:
        while True:
            first, second = (own[at] for at in rng.integers(len(own), size=2))
            if pictures[first] != pictures[second]:
                return [first, second]

    while True:
        chosen = [
            two_pictures(digits[digit][writer])
            for digit in rng.choice(len(digits), DIGITS_A_BATCH, p=sizes / sizes.sum())
            for writer in rng.choice(sizes[digit], WRITERS_A_DIGIT, replace=sizes[digit] < WRITERS_A_DIGIT)
        ]
        yield shapes[np.ravel(chosen)], np.zeros(2 * len(chosen), np.float32)


def _finding_the_partner(_: Tensor, styles: Tensor) -> Tensor:
    """Each writing has to pick its writer's other one out from those of the other people."""
    pairs = ops.reshape(styles, (DIGITS_A_BATCH, WRITERS_A_DIGIT, 2, STYLE_SIZE))
    scores = LIKENESS_SCALE * ops.einsum("das,dbs->dab", pairs[:, :, 0], pairs[:, :, 1])
    return ops.mean(ops.logsumexp(scores, axis=2) - ops.diagonal(scores, axis1=1, axis2=2))


def train_hands(sets: Sequence[HandwritingSet], out: Path, samples: int, seed: int) -> None:
    """The network learns from the sets that name their writers. All sets give examples."""
    named = [s for s in sets if 1 < len(set(s.writers)) <= len(s.labels) / LEAST_OF_A_WRITER]
    source = HandSamples(named)
    shapes, pictures = _drawn(source, samples, seed)
    steps = samples // SAMPLES_A_STEP
    keras.utils.set_random_seed(seed)
    hidden = layers.Dense(HIDDEN, "relu"), layers.Dropout(0.1)
    network = keras.Sequential([*hidden, layers.Dense(STYLE_SIZE), layers.UnitNormalization()])
    schedule = keras.optimizers.schedules.CosineDecay(3e-3, steps)
    network.compile(keras.optimizers.AdamW(schedule, weight_decay=0.05), _finding_the_partner)
    network.fit(_batches(source, shapes, pictures, seed), steps_per_epoch=steps, shuffle=False, verbose=2)
    saved = dict(zip(("kernel1", "bias1", "kernel2", "bias2"), network.get_weights(), strict=True))
    rng = np.random.default_rng(seed)
    for script in sorted({s.script for s in sets}):
        # A large set does not get to drown the others.
        own = [s.subset(rng.permutation(len(s.labels))[: int(20 * len(s.labels) ** 0.5)]) for s in sets]
        source = HandSamples([s for s in own if s.script == script])
        shapes, pictures = _drawn(source, 20 * PEOPLE, seed)
        styles, classes = network.predict_on_batch(shapes), np.array(source.classes)[pictures]
        saved[script] = np.array([styles[classes == f"{script}:{digit}"][:PEOPLE] for digit in range(10)])
    np.savez_compressed(out, **{name: array.astype(np.float16) for name, array in saved.items()})
