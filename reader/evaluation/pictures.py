"""The charts and pictures of the evaluation page, each as a data URL."""

import warnings
from base64 import b64encode
from collections.abc import Sequence
from importlib import import_module
from io import BytesIO

import cv2
import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from formkit.files import Json
from reader.arrays import Array, Grey
from reader.evaluation.read_lines import JudgedLines
from reader.evaluation.read_sets import Judged
from reader.recognition.model import Model
from reader.simulation.handwriting import LineSet

MAPPED_DIGITS = 2000
LEAST_MAPPED = 20
WORST_SHOWN = 36


def _url(png: bytes) -> str:
    return "data:image/png;base64," + b64encode(png).decode()


def _drawn(figure: Figure) -> str:
    figure.savefig(file := BytesIO(), format="png", dpi=150)
    return _url(file.getvalue())


def _worst(pictures: Sequence[Grey] | Grey, judged: Judged | JudgedLines) -> list[Json]:
    """The wrong readings that the model was surest of."""
    wrong = np.flatnonzero(judged.wrong)
    return [
        {
            "picture": _url(cv2.imencode(".png", pictures[at])[1].tobytes()),
            "truth": str(judged.truth[at]),
            "read": str(judged.read[at]),
            "confidence": float(judged.confidence[at]),
        }
        for at in wrong[np.argsort(-judged.confidence[wrong])[:WORST_SHOWN]]
    ]


def worst_mistakes(judged: Judged) -> list[Json]:
    return _worst(judged.pairs[..., 0], judged)


def worst_lines(lines: LineSet, judged: JudgedLines) -> list[Json]:
    return _worst(lines.pictures, judged)


def training_curves(history: Json) -> str:
    figure = Figure(figsize=(6, 2.8), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2), ("loss", "scores_accuracy"), strict=True):
        for colour, (network, curves) in enumerate(history.items()):
            for prefix, line, name in (("", "-", "training"), ("val_", "--", "held out")):
                values = curves.get(prefix + measure, [])
                label = f"{network}, {name}"
                axes.plot(range(1, len(values) + 1), values, f"C{colour}.{line}", label=label)
        axes.set(xlabel="epoch", title=measure.removeprefix("scores_").capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(fontsize=7, frameon=False)
    return _drawn(figure)


def _flattened(embedding: Array) -> Array:
    with warnings.catch_warnings(action="ignore"):  # about its optional parts, and threads
        umap = import_module("umap")  # takes seconds, so only once there is something to map
        return np.asarray(umap.UMAP(min_dist=0.3, init="pca", random_state=0).fit_transform(embedding))


def embedding_map(model: Model, judged: Judged) -> str | None:
    """A UMAP plot of how the model groups the digits, unless there are too few."""
    if len(judged.truth) < LEAST_MAPPED:
        return None
    rows = np.random.default_rng(0).permutation(len(judged.truth))[:MAPPED_DIGITS]
    network = model.careful if "careful" in model.description["history"] else model.quick
    points, truth = _flattened(network(model.show(judged.pairs[rows])).embedding), judged.truth[rows]
    figure = Figure(figsize=(5, 4.4), layout="constrained")
    axes = figure.subplots()
    (across, down), wrong = points.T, judged.wrong[rows]
    axes.scatter(across, down, s=7, c=colormaps["tab10"](truth), linewidths=0)
    axes.scatter(across[wrong], down[wrong], s=30, facecolors="none", edgecolors="black", linewidths=0.7)
    halo = [patheffects.withStroke(linewidth=3, foreground="white")]
    for digit in np.unique(truth):
        x, y = np.median(points[truth == digit], axis=0)
        axes.text(x, y, str(digit), size=15, weight="bold", ha="center", va="center", path_effects=halo)
    axes.set_axis_off()
    return _drawn(figure)
