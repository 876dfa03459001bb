"""Fits a network to drawn samples."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import keras
import numpy as np

from reader.arrays import Array
from reader.recognition.model import softmax
from reader.recognition.views import show
from reader.training.networks import TRIPLET_MARGIN, cross_entropy, semi_hard_triplet_loss
from reader.training.sampling import Labelled

History = dict[str, list[float]]
TEACHER_SHARE = 0.6
"""How much of a pupil's target is its teacher's opinion; the rest is the label."""


@dataclass(frozen=True)
class Course:
    """What a network is to learn, and how fast."""

    classes: Sequence[str]
    view: str
    epochs: int
    batch: int = 128
    rate: float = 3e-3
    weight_decay: float = 0.05
    digit_weight: float = 1
    softmax_weight: float = 1
    triplet_weight: float = 1
    margin: float = TRIPLET_MARGIN
    seed: int = 1


class _Batches(keras.utils.PyDataset):  # type: ignore[misc]
    """Samples are drawn independently, so their order is already random."""

    def __init__(self, course: Course, samples: Labelled, targets: Array | None, *, jitter: bool) -> None:
        super().__init__(workers=max(1, (os.cpu_count() or 1) // 2), max_queue_size=24)
        self._course, self._samples, self._targets, self._jitter = course, samples, targets, jitter
        self._batch = min(course.batch, len(samples.labels))
        self._epoch = 0

    def __len__(self) -> int:
        return len(self._samples.labels) // self._batch

    def __getitem__(self, index: int) -> tuple[Array, dict[str, Array]]:
        course = self._course
        rows = np.arange(self._batch) * len(self) + index
        if self._jitter:  # other company in each epoch, for the triplets' sake
            rows = rows - index + (index + np.arange(self._batch) * self._epoch) % len(self)
        rng = np.random.default_rng((course.seed, self._epoch, index)) if self._jitter else None
        labels = self._samples.labels[rows]
        targets = one_hot(labels, len(course.classes)) if self._targets is None else self._targets[rows]
        return show(course.view, self._samples.pairs[rows], rng), {"scores": targets, "embedding": labels}

    def on_epoch_end(self) -> None:
        self._epoch += 1


def one_hot(labels: Array, classes: int) -> Array:
    return np.eye(classes, dtype=np.float32)[labels]


def shares_of(samples: Labelled, course: Course) -> Array:
    return np.bincount(samples.labels, minlength=len(course.classes)) / len(samples.labels)


def scores_of(network: keras.Model, course: Course, samples: Labelled) -> Array:
    batches = _Batches(course, samples, None, jitter=False)
    scores = network.predict(batches, verbose=0)["scores"]
    whole = scores.reshape(len(batches), -1, scores.shape[1]).swapaxes(0, 1).reshape(scores.shape)
    if len(rest := samples.pairs[len(whole) :]):
        return np.concatenate([whole, network.predict_on_batch(show(course.view, rest))["scores"]])
    return np.asarray(whole)


def taught_by(teacher: keras.Model, course: Course, samples: Labelled) -> Array:
    """Targets that blend each label with the teacher's opinion."""
    opinion = softmax(scores_of(teacher, course, samples))
    return TEACHER_SHARE * opinion + (1 - TEACHER_SHARE) * one_hot(samples.labels, len(course.classes))


def fit(
    network: keras.Model,
    course: Course,
    training: Labelled,
    validation: Labelled,
    *,
    targets: Array | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> History:
    """Train the softmax head and the triplet embedding together."""
    batches = _Batches(course, training, targets, jitter=True)
    steps = course.epochs * len(batches)
    warm_up = steps // 25 + 1
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, max(1, steps - warm_up), warmup_target=course.rate, warmup_steps=warm_up
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=course.weight_decay)
    optimizer.exclude_from_weight_decay(var_names=["bias", "beta", "gamma"])
    network.compile(
        optimizer,
        loss={
            "scores": cross_entropy(course.classes, course.digit_weight),
            "embedding": semi_hard_triplet_loss(course.classes, course.margin),
        },
        loss_weights={"scores": course.softmax_weight, "embedding": course.triplet_weight},
        metrics={"scores": [keras.metrics.CategoricalAccuracy("accuracy")]},
    )
    run = network.fit(
        batches,
        validation_data=_Batches(course, validation, None, jitter=False),
        epochs=course.epochs,
        shuffle=False,
        callbacks=list(callbacks),
        verbose=0,
    )
    return {name: [round(float(v), 5) for v in values] for name, values in run.history.items()}


def calibrate(network: keras.Model, course: Course, validation: Labelled) -> None:
    """Scale the scores so that the odds fit how often the network is right on unseen samples."""
    scores, rows = scores_of(network, course, validation), np.arange(len(validation.labels))

    def surprise(scale: float) -> float:
        return float(-np.log(softmax(scores * scale)[rows, validation.labels] + 1e-9).mean())

    scale = min(np.geomspace(0.5, 1.2, 30).tolist(), key=surprise)
    head = network.get_layer("scores")
    head.set_weights([weights * scale for weights in head.get_weights()])
