"""Our Keras networks, and the triplet loss that shapes their embedding.

Any Keras backend can train them.
"""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from reader.recognition.framing import MARK
from reader.recognition.views import SIDE

Tensor = Any
EMBEDDING_SIZE = 128
TRIPLET_MARGIN = 0.2

# Convolutions as (filters, kernel, stride); stride 0 stands for a residual pair.
Plan = Sequence[tuple[int, int, int]]
PLANS: dict[tuple[str, str], Plan] = {
    ("digit", "quick"): [(32, 5, 2), (32, 3, 2), (32, 3, 1), (64, 3, 2), (64, 3, 0)],
    ("digit", "careful"): [(48, 5, 2), (48, 3, 0), (96, 3, 2), (96, 3, 0), (160, 3, 2), (160, 3, 0)],
    ("mark", "quick"): [(12, 4, 2), (16, 3, 2), (32, 3, 2), (32, 3, 1), (32, 3, 2)],
    ("mark", "careful"): [(24, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 0), (64, 3, 2), (64, 3, 0)],
}


def _darkness(grey: Tensor) -> Tensor:
    """Even out the light, and stretch faint crops towards full contrast."""
    paper = ops.max(ops.average_pool(grey, 4, 4), axis=(1, 2), keepdims=True)
    dark = 1 - grey / ops.maximum(paper, 16.0)
    return dark / ops.maximum(ops.max(dark, axis=(1, 2), keepdims=True), 0.3)


class FusedNormalization(layers.BatchNormalization):  # type: ignore[misc]
    """Keras's own is a dozen passes over each picture. On a CPU, the fused one trains a third faster."""

    def call(self, x: Tensor, training: bool | None = None, mask: None = None) -> Tensor:
        if not (training and self.trainable and keras.backend.backend() == "tensorflow"):
            return super().call(x, training=training)
        import tensorflow as tf

        y, *moments = tf.compat.v1.nn.fused_batch_norm(
            x, self.gamma.value, self.beta.value, epsilon=self.epsilon
        )
        for average, moment in zip((self.moving_mean, self.moving_variance), moments, strict=True):
            average.assign(average * self.momentum + moment * (1 - self.momentum))
        return y


def _convolve(x: Tensor, filters: int, kernel: int, stride: int) -> Tensor:
    x = layers.Conv2D(filters, kernel, stride, padding="same", use_bias=False)(x)
    return FusedNormalization(momentum=0.95)(x)


def build_network(kind: str, size: str, classes: int) -> keras.Model:
    """A network whose outputs are `scores` (logits) and a unit-length `embedding`."""
    if kind == "mark":
        crops = keras.Input((MARK.side, MARK.side, 2))
        x = _darkness(crops)
    else:
        x = crops = keras.Input((SIDE, SIDE, 3))
    for filters, kernel, stride in PLANS["mark" if kind == "mark" else "digit", size]:
        if stride:
            x = layers.ReLU()(_convolve(x, filters, kernel, stride))
        else:
            inner = layers.ReLU()(_convolve(x, filters, kernel, 1))
            x = layers.ReLU()(x + _convolve(inner, filters, kernel, 1))
    features = layers.Dense(EMBEDDING_SIZE)(layers.Flatten()(x))
    embedding = layers.UnitNormalization(dtype="float32")(features)
    # A unit vector alone would make for a softmax that is slow to become sure.
    scores = layers.Dense(classes, dtype="float32", name="scores")(embedding * 12.0)
    return keras.Model(crops, {"scores": scores, "embedding": embedding})


def _scripts(classes: Sequence[str]) -> list[str]:
    return [name.rpartition(":")[0] for name in classes]


def cross_entropy(classes: Sequence[str], digit_weight: float) -> Callable[[Tensor, Tensor], Tensor]:
    """Telling a digit from the others of its script counts `digit_weight` times telling its script.

    A ring is a zero in several scripts, and no effort spent on telling those apart is repaid.
    """
    groups = [script or name for script, name in zip(_scripts(classes), classes, strict=True)]
    together = np.array([[a == b for b in groups] for a in groups], np.float32)

    def loss(target: Tensor, scores: Tensor) -> Tensor:
        of_class = ops.log_softmax(scores)
        of_group = ops.log(ops.exp(of_class) @ ops.convert_to_tensor(together) + 1e-20)
        return -ops.sum(target * (of_group + digit_weight * (of_class - of_group)), axis=1)

    return loss


def semi_hard_triplet_loss(
    classes: Sequence[str], margin: float = TRIPLET_MARGIN
) -> Callable[[Tensor, Tensor], Tensor]:
    """For each anchor and a positive, push away the nearest negative that is further than the positive.

    Digits of different scripts are never set against each other: many are written alike.
    """
    scripts = _scripts(classes)
    rivals = np.array([[a == b or not a or not b for b in scripts] for a in scripts], np.float32)
    np.fill_diagonal(rivals, 0)

    def loss(labels: Tensor, embedding: Tensor) -> Tensor:
        member = ops.one_hot(ops.cast(labels, "int32"), len(classes))
        same = member @ ops.transpose(member)
        negative = member @ ops.convert_to_tensor(rivals) @ ops.transpose(member) > 0
        distance = 2 - 2 * embedding @ ops.transpose(embedding)
        # The positive is the next of its class in the shuffled batch: all pairs would cost more than
        # the quick network itself.
        later = ops.triu(same, 1)
        positive = later * ops.cast(ops.equal(ops.cumsum(later, axis=1), 1), "float32")
        gap = distance - ops.sum(distance * positive, axis=1, keepdims=True)
        nearest = ops.min(ops.where(ops.logical_and(negative, gap > 0), gap, margin), axis=1)
        return ops.relu(margin - nearest) * ops.sum(positive, axis=1)

    return loss
