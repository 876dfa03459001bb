"""The line network, and how it is fitted with a CTC loss."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from reader.recognition.line_view import HEIGHT
from reader.recognition.model import LINE, read_description
from reader.training import weights
from reader.training.fit import Course
from reader.training.lines import Batch
from reader.training.networks import FusedNormalization, Tensor

WIDTH = 160
UNLABELLED_ODDS = 0.3
"""A sign that a label leaves out costs a little, or the network would see signs everywhere."""

WRONG_LABEL = 12.0
"""Beyond this loss a line counts less and less, as its label is likely to be wrong."""

NEVER = -1e4
REPORTS = 40


def _convolve(x: Tensor, filters: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1)) -> Tensor:
    padding = "valid" if kernel[1] == 1 else "same"
    x = layers.Conv2D(filters, kernel, stride, padding=padding, use_bias=False)(x)
    return FusedNormalization(momentum=0.98)(x)


def build_line_network(classes: int, width: int | None = None) -> keras.Model:
    """Scores for each class at every fourth pixel. Class 0 stands for nothing new."""
    view = keras.Input((HEIGHT, width, 1))
    x = layers.ReLU()(_convolve(view, 24, (5, 5), (2, 2)))
    x = layers.ReLU()(_convolve(x, 56, (3, 3), (2, 2)))
    x = layers.ReLU()(x + _convolve(x, 56, (3, 3)))
    x = layers.ReLU()(_convolve(x, 80, (3, 3), (2, 1)))
    x = layers.ReLU()(x + _convolve(x, 80, (3, 3)))
    x = layers.ReLU()(_convolve(x, WIDTH, (HEIGHT // 8, 1)))
    for kernel in (3, 3, 5):
        x = layers.ReLU()(x + _convolve(x, WIDTH, (1, kernel)))
    return keras.Model(view, layers.Conv2D(classes, 1, name="scores")(layers.Dropout(0.1)(x)))


def resume(network: keras.Model, folder: Path) -> None:
    """Take over a saved model's weights. With other classes, the last layer stays new."""
    saved = build_line_network(len(read_description(folder)["classes"]))
    weights.load_weights(saved, folder / f"{LINE}.npz")
    pairs = zip(saved.get_weights(), network.get_weights(), strict=True)
    network.set_weights([old if old.shape == new.shape else new for old, new in pairs])


def save_line_model(
    network: keras.Model,
    folder: Path,
    kind: str,
    classes: Sequence[str],
    losses: list[float],
    reads: Sequence[str] = (),
) -> None:
    weights.save_weights(network, folder / f"{LINE}.npz")
    # The converter needs some width. The reader sets its own for each cell.
    fixed = build_line_network(len(classes), width=64)
    fixed.set_weights(network.get_weights())
    weights.convert_to_litert(fixed, folder / f"{LINE}.tflite")
    even = np.full(len(classes), 1 / len(classes))
    weights.describe(folder, kind, "formkit", Course(classes, LINE, 1), even, {LINE: {"loss": losses}}, reads)


def _loss(scores: Tensor, labels: Tensor, allowed: Tensor, unlabelled: Tensor) -> Tensor:
    odds = tf.nn.log_softmax(tf.where(allowed[:, None], scores, NEVER))
    passed_over = tf.where(unlabelled[:, None], odds + tf.math.log(UNLABELLED_ODDS), NEVER)
    nothing = tf.reduce_logsumexp(tf.concat([odds[..., :1], passed_over], 2), 2, keepdims=True)
    # TensorFlow's fast kernel wants the class for nothing last, and scales the odds to a sum of one.
    odds = tf.concat([tf.where(unlabelled[:, None], NEVER, odds)[..., 1:], nothing], 2)
    odds = tf.maximum(odds, -40.0)
    empty = labels[:, 0] == 0  # which the kernel refuses
    stand_ins = tf.concat([tf.maximum(labels[:, :1], 1), labels[:, 1:]], 1)
    sparse = tf.sparse.map_values(tf.subtract, tf.sparse.from_dense(stand_ins), 1)
    frames = tf.fill(tf.shape(odds)[:1], tf.shape(odds)[1])
    losses = tf.compat.v1.nn.ctc_loss(
        sparse, odds, frames, time_major=False, ignore_longer_outputs_than_inputs=True
    )
    losses -= tf.reduce_sum(tf.reduce_logsumexp(odds, 2), 1)
    losses = tf.where(empty, -tf.reduce_sum(nothing, (1, 2)), tf.minimum(losses, 1e3))
    return tf.reduce_sum(WRONG_LABEL * tf.math.log1p(losses / WRONG_LABEL)) / 32


def fit_lines(
    network: keras.Model,
    batches: Iterator[Batch],
    steps: int,
    rate: float,
    report: Callable[[int, float], None],
) -> None:
    """`report` is given the steps done and the mean loss since it was last called."""
    warm_up = min(300, steps // 10) + 1
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, max(1, steps - warm_up), alpha=0.01, warmup_target=rate, warmup_steps=warm_up
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=0.05, beta_2=0.99, global_clipnorm=10.0)
    optimizer.exclude_from_weight_decay(var_names=["bias", "beta", "gamma"])
    optimizer.build(network.trainable_variables)

    def step(views: Tensor, *labelled: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            loss = _loss(network(views, training=True)[:, 0], *labelled)
        optimizer.apply(tape.gradient(loss, network.trainable_variables), network.trainable_variables)
        return loss

    tables = [tf.TensorSpec((None, None), kind) for kind in (tf.int32, tf.bool, tf.bool)]
    traced = tf.function(step, input_signature=[tf.TensorSpec((None, HEIGHT, None, 1)), *tables])
    losses = []
    for done in range(1, steps + 1):
        losses.append(float(traced(*next(batches))))
        if done % (steps // REPORTS + 1) == 0 or done == steps:
            report(done, sum(losses) / len(losses))
            losses.clear()
