"""The whole of `formkit train`: from labelled handwriting to a model folder, compared with the old."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reader.evaluation.read_sets import judge
from reader.quiet import quietly
from reader.recognition.digits import DigitReader, digit_reader
from reader.recognition.model import Model
from reader.simulation.handwriting import HandwritingSet, save_handwriting
from reader.store.settings import REVIEW_BELOW
from reader.training.job import Job
from reader.training.sources import Source, at_most, with_held_out
from reader.training.user_samples import refuse_too_few


class Result(NamedTuple):
    """Shares of the held-out digits."""

    wrong: float
    flagged: float
    wrong_unflagged: float


class Comparison(NamedTuple):
    name: str
    trained_on: int
    held_out: int
    old: Result | None
    """None if the old model does not read the script."""

    new: Result


def _result(reader: DigitReader, held: HandwritingSet) -> Result:
    judged = judge(reader, held)
    flagged = judged.confidence < REVIEW_BELOW.default
    return Result(*(float(np.mean(x)) for x in (judged.wrong, flagged, judged.wrong & ~flagged)))


def _compare(source: Source, old: DigitReader, new: DigitReader) -> Comparison:
    train, held = source
    before = next((_result(r, held) for r in (old, digit_reader()) if r.reads([held.script])), None)
    return Comparison(held.name, len(train.labels), len(held.labels), before, _result(new, held))


def comparison_lines(comparisons: Sequence[Comparison]) -> list[str]:
    """A table that reads well both as plain text and as Markdown."""
    heads = ["Set", "Trained on", "Held out", "Model", "Wrong", "Flagged", "Wrong, unflagged"]
    rows = [
        [c.name, f"{c.trained_on:,}", f"{c.held_out:,}", age, *(f"{share:.2%}" for share in result)]
        for c in comparisons
        for age, result in (("old", c.old), ("new", c.new))
        if result
    ]
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    table = [heads, ["-" * width for width in widths], *rows] if rows else []
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table]


def _card(job: Job, sources: Sequence[Source], comparisons: Sequence[Comparison]) -> str:
    origin = f"Adapted from {job.base.name if job.base else 'the shipped digit model'}, whose terms apply"
    return "\n".join([
        f"# {job.out.name}",
        "",
        f"A {job.design} model, written by `formkit train`. {origin if job.adapts else 'Trained anew'}.",
        f"Data: {', '.join(source.train.name for source in sources)}. Add its credit and terms before you",
        f"share the model. Settings: `--samples {job.samples} --epochs {job.epochs} --seed {job.seed}`.",
        "",
        *comparison_lines(comparisons),
        "",
    ])  # fmt: skip


def _for_calibrating(taught: list[HandwritingSet], held: list[HandwritingSet]) -> list[HandwritingSet]:
    """A set that is too small to hold out every digit is calibrated on what it was taught."""
    return [h if len(np.unique(h.labels)) == 10 else t for t, h in zip(taught, held, strict=True)]


def train(sources: Sequence[Source], job: Job) -> list[Comparison]:
    """Write the model folder `job.out`, and compare it with the old model on digits that it never saw."""
    old = digit_reader(job.base)
    if job.save_sets:
        job.save_sets.mkdir(parents=True, exist_ok=True)
        for number, source in enumerate(sources, 1):
            save_handwriting(job.save_sets / f"{source.train.name}-{number}.npz", source.train)
    sources = [with_held_out(source, job.seed) for source in sources]
    if job.per_digit:
        sources = [Source(at_most(train, job.per_digit, job.seed), test) for train, test in sources]
    taught, held = [source.train for source in sources], [source.test for source in sources]
    refuse_too_few(taught)
    with quietly():
        import keras

        from reader.training.trainer import Teacher

    keras.utils.set_random_seed(job.seed)
    job.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:  # so that an interrupted run leaves no half model
        Teacher(replace(job, out=Path(scratch)), old.model, taught, _for_calibrating(taught, held)).teach()
        shutil.copytree(scratch, job.out, dirs_exist_ok=True)
    comparisons = []
    if job.reads_digits:
        new = DigitReader(Model(job.out))
        comparisons = [_compare(source, old, new) for source in sources if len(source.test.labels)]
    (job.out / "README.md").write_text(_card(job, sources, comparisons), encoding="utf-8")
    return comparisons
