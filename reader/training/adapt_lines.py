"""Adapts the models for open cells and for capitals to a user's handwriting."""

import string
from collections import defaultdict
from collections.abc import Sequence

import cv2
import keras
import numpy as np
from numpy.random import Generator

from reader.arrays import Grey
from reader.recognition.line_view import LOOKS
from reader.recognition.model import folder_for, read_description
from reader.recognition.views import show
from reader.simulation import pen
from reader.simulation.free_hand import CAPITALS
from reader.simulation.handwriting import LineSet
from reader.training import fit, weights
from reader.training.glyphs import penned
from reader.training.job import Job
from reader.training.letter_samples import LetterSamples
from reader.training.line_fitting import build_line_network, fit_lines, resume, save_line_model
from reader.training.lines import batches, mixture
from reader.training.networks import build_network
from reader.training.sampling import draw_samples
from reader.training.trainer import OLD_WEIGHTS_SHARE, VALIDATION_SAMPLES, Steps
from reader.training.user_samples import SAMPLES_OF_A_PICTURE

RATE = 5e-4
LINES_OF_A_STEP = 32
"""About so many fill a batch."""

OWN_PEN = 5
"""Pictures in our own pen for each capital and digit, so that those which a user lacks are not forgotten."""


def _samples(sets: Sequence[LineSet], job: Job) -> int:
    return min(job.samples, SAMPLES_OF_A_PICTURE * sum(len(lines.labels) for lines in sets))


def _keep_statistics(network: keras.Model) -> None:
    """A few hands would shift the normalisation that all others need."""
    for layer in network.layers:
        layer.trainable = not isinstance(layer, keras.layers.BatchNormalization)


def _adapt_line_model(sets: Sequence[LineSet], job: Job) -> None:
    kind, rng = sets[0].kind, np.random.default_rng(job.seed)
    base = folder_for(kind, job.base)
    classes = read_description(base)["classes"]
    network, losses = build_line_network(len(classes)), []
    resume(network, base)
    before = network.get_weights()
    _keep_statistics(network)
    total = sum(len(lines.labels) for lines in sets)
    draw = mixture([(lines, len(lines.labels) / total) for lines in sets])
    steps = job.epochs * _samples(sets, job) // LINES_OF_A_STEP
    with job.stage(f"Training the network for {kind}s") as report:

        def watch(done: int, loss: float) -> None:
            losses.append(round(loss, 4))
            report(done, steps)

        fit_lines(network, batches(draw, classes, LOOKS[kind], rng), steps, RATE, watch)
    weights.blend(network, before, OLD_WEIGHTS_SHARE)
    reads = sorted({lines.script for lines in sets}) if kind == "number" else []
    save_line_model(network, job.out, kind, classes, losses, reads)


def _in_our_pen(character: str, rng: Generator) -> Grey:
    style = CAPITALS.get(character) or pen.pick(pen.DIGIT_STYLES[int(character)], rng)
    return cv2.bitwise_not(np.pad(penned(style, rng), 16))


def _adapt_letters(sets: Sequence[LineSet], job: Job) -> None:
    rng, pictures = np.random.default_rng(job.seed), defaultdict(list)
    for lines in sets:
        for picture, character in zip(lines.pictures, lines.labels, strict=True):
            pictures[character].append(picture)
    for character in string.ascii_uppercase + string.digits:
        pictures[character] += [_in_our_pen(character, rng) for _ in range(OWN_PEN)]
    source = LetterSamples(pictures)
    with job.stage("Drawing samples"):
        training = draw_samples(source, _samples(sets, job), job.seed)
        validation = draw_samples(source, min(VALIDATION_SAMPLES, job.samples), 0)
    course = fit.Course(source.classes, "zoomed", job.epochs, rate=RATE, seed=job.seed)
    network = build_network("digit", "careful", len(source.classes))
    weights.load_weights(network, folder_for("letter", job.base) / "careful.npz")
    before = network.get_weights()
    with job.stage("Training the network for capitals") as report:
        history = fit.fit(network, course, training, validation, callbacks=[Steps(report)])
    weights.blend(network, before, OLD_WEIGHTS_SHARE)
    weights.save_weights(network, job.out / "careful.npz")
    examples = show(course.view, training.pairs[: weights.EXAMPLES])
    weights.convert_to_litert(network, job.out / "careful.tflite", examples)
    weights.describe(
        job.out, "letter", job.design, course, fit.shares_of(training, course), {"careful": history}
    )


def adapt(sets: Sequence[LineSet], job: Job) -> None:
    """Write a model for the sets' kind of cell into the new folder `job.out`."""
    job.out.mkdir()
    (_adapt_letters if sets[0].kind == "letter" else _adapt_line_model)(sets, job)
