"""Trains or adapts the networks of one model folder."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import keras
import numpy as np

from formkit.errors import InputError
from reader.arrays import Array
from reader.recognition.model import Model, digit_classes, scripts_in
from reader.recognition.views import show
from reader.simulation.handwriting import HandwritingSet
from reader.training import fit, papers, weights
from reader.training.fit import Course, History
from reader.training.job import BLANK_DESIGN, OURS, TRIPLET_DESIGN, Job
from reader.training.networks import build_network
from reader.training.sampling import Labelled
from reader.training.user_samples import lesson, reminders

REMINDER_SHARE = 0.12
VALIDATION_SAMPLES = 2048
HEAD_SAMPLES = 6000
"""The least that the triplet model's second stage, its softmax layer, is trained on."""

OLD_WEIGHTS_SHARE = 0.5
"""In a script that it knows, a model ends halfway between its old weights and the new: it then gains
on the new hands and keeps the others (Wortsman et al. call this WiSE-FT)."""


class Teacher:
    """Holds one job's samples, and trains its networks on them."""

    def __init__(
        self, job: Job, base: Model, train: Sequence[HandwritingSet], held: Sequence[HandwritingSet]
    ):
        self.job, self.base = job, base
        self.taught = sorted({s.script for s in train})
        known = scripts_in(base.classes) if job.adapts else []
        self.new_scripts = [script for script in self.taught if script not in known]
        self.classes = digit_classes(known + self.new_scripts)
        with job.stage("Drawing samples"):
            self.training = lesson(train, self.classes, job.samples, job.seed, job)
            self.validation = lesson(held, self.classes, min(VALIDATION_SAMPLES, job.samples), 0, job)
        self.histories: dict[str, History] = {}

    def teach(self) -> None:
        if self.job.design != OURS:
            self._teach_paper_network()
        elif self.job.adapts:
            self._adapt()
        else:
            course, targets = self._course(rate=3e-3), None
            for size in ("careful", "quick"):
                network = build_network("digit", size, len(self.classes))
                self._fit(size, network, course, targets)
                self._save(size, network, course)
                targets = fit.taught_by(network, course, self.training) if size == "careful" else None
            self._describe(course, fit.shares_of(self.training, course))

    def _course(self, rate: float) -> Course:
        return Course(self.classes, "zoomed", self.job.epochs, rate=rate, seed=self.job.seed)

    def _fit(self, size: str, network: keras.Model, course: Course, targets: Array | None = None) -> None:
        title = f"Training the {size if self.job.design == OURS else self.job.design} network"
        with self.job.stage(title) as report:
            history = fit.fit(
                network, course, self.training, self.validation, targets=targets, callbacks=[Steps(report)]
            )
        for name, values in history.items():
            self.histories.setdefault(size, {}).setdefault(name, []).extend(values)

    def _save(self, size: str, network: keras.Model, course: Course) -> None:
        examples = None
        if self.job.design == OURS:
            examples = show(course.view, self.training.pairs[: weights.EXAMPLES])
            fit.calibrate(network, course, self.validation)
            weights.save_weights(network, self.job.out / f"{size}.npz")
        weights.convert_to_litert(network, self.job.out / f"{size}.tflite", examples)

    def _describe(self, course: Course, shares: Array, kind: str = "digit") -> None:
        reads = self.taught if kind == "digit" else []
        weights.describe(self.job.out, kind, self.job.design, course, shares, self.histories, reads)

    def _adapt(self) -> None:
        base, course = self.base, self._course(rate=2e-3 if self.new_scripts else 5e-4)
        if base.description["design"] != OURS:
            raise InputError(f"{base.folder} is one of the papers' networks. Add --anew, or adapt another.")
        places = np.array([self.classes.index(name) for name in base.classes])
        shares = fit.shares_of(self.training, course)
        shares[places] = base.description["shares"]
        targets = self._add_reminders(places)
        for size in base.description["history"]:
            network = self._widened(size, places)
            before = network.get_weights()
            self._fit(size, network, course, targets)
            if not self.new_scripts:
                weights.blend(network, before, OLD_WEIGHTS_SHARE)
            self._save(size, network, course)
        self._describe(course, shares / shares.sum())

    def _add_reminders(self, places: Array) -> Array:
        """Mix them into the training samples, and return the targets of all."""
        count = len(self.training.labels)
        extra, odds = reminders(self.base, max(10, round(REMINDER_SHARE * count)), self.job.seed)
        labels = np.concatenate([self.training.labels, places[extra.labels]])
        targets = fit.one_hot(labels, len(self.classes))
        targets[count:, places] = odds
        order = np.random.default_rng(self.job.seed).permutation(len(labels))
        self.training = Labelled(np.concatenate([self.training.pairs, extra.pairs])[order], labels[order])
        return targets[order]

    def _widened(self, size: str, places: Array) -> keras.Model:
        """One of the base's networks, with room for the new classes."""
        old, network = (build_network("digit", size, len(c)) for c in (self.base.classes, self.classes))
        weights.load_weights(old, self.base.folder / f"{size}.npz")
        *trunk, kernel, bias = old.get_weights()
        # A new class starts out pointing at where the old network puts its pictures.
        pairs, labels = (part[:2000] for part in self.training)
        embedding = getattr(self.base, size)(self.base.show(pairs)).embedding
        towards = (embedding - embedding.mean(axis=0)).T @ fit.one_hot(labels, len(self.classes))
        length = np.linalg.norm(kernel, axis=0).mean()
        head = [towards * length / (np.linalg.norm(towards, axis=0) + 1e-6), np.zeros(len(self.classes))]
        head[0][:, places], head[1][places] = kernel, bias
        network.set_weights([*trunk, *head])
        return network

    def _teach_paper_network(self) -> None:
        design, kind = self.job.design, "digit"
        if design == BLANK_DESIGN:
            blank = self.classes.index("blank")
            self.training, self.validation = (
                Labelled(pairs, (labels != blank).astype(int))
                for pairs, labels in (self.training, self.validation)
            )
            self.classes, kind = ["blank", "written"], "blank"
        rate = papers.RATES.get(design, papers.USUAL_RATE)
        course = replace(self._course(rate), view="plain", weight_decay=0, triplet_weight=0)
        network = papers.build_paper_network(design, len(self.classes))
        if design == TRIPLET_DESIGN:
            embed = replace(
                course, rate=5e-4, softmax_weight=0, triplet_weight=1, margin=papers.TRIPLET_MARGIN
            )
            self._fit("quick", network, embed)
            for layer in network.layers:
                layer.trainable = layer.name == "scores"
            course = replace(course, epochs=math.ceil(HEAD_SAMPLES / len(self.training.labels)), rate=0.05)
        self._fit("quick", network, course)
        self._save("quick", network, course)
        self._describe(course, fit.shares_of(self.training, course), kind)


class Steps(keras.callbacks.Callback):  # type: ignore[misc]
    def __init__(self, report: Callable[[int, int], None]) -> None:
        super().__init__()
        self._report, self._done = report, 0

    def on_train_batch_end(self, batch: int, logs: object = None) -> None:
        self._done += 1
        self._report(self._done, self.params["epochs"] * self.params["steps"])
