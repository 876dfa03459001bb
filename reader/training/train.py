"""The whole of `formkit train`: from labelled handwriting to a model folder, compared with the old."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from formkit.errors import InputError
from reader.evaluation.read_lines import JudgedLines, judge_lines
from reader.evaluation.read_sets import Judged, judge
from reader.quiet import quietly
from reader.recognition.digits import DigitReader, digit_reader
from reader.recognition.model import DESCRIPTION, OTHER_KINDS, SHIPPED, Model, folder_for, read_description
from reader.simulation.handwriting import HandwritingSet, LineSet, save_handwriting
from reader.store.settings import REVIEW_BELOW
from reader.training.job import Job
from reader.training.sources import LineSource, Source, at_most, lines_with_held_out, with_held_out
from reader.training.user_samples import refuse_too_few

LEAST_LINES = 20
"""Fewer numbers, words or capitals than this teach nothing."""


class Result(NamedTuple):
    """Shares of the held-out pictures."""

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


def _result(judged: Judged | JudgedLines) -> Result:
    flagged = judged.confidence < REVIEW_BELOW.default
    return Result(*(float(np.mean(x)) for x in (judged.wrong, flagged, judged.wrong & ~flagged)))


def _compare(source: Source, old: DigitReader, new: DigitReader) -> Comparison:
    train, held = source
    before = next((_result(judge(r, held)) for r in (old, digit_reader()) if r.reads([held.script])), None)
    return Comparison(held.name, len(train.labels), len(held.labels), before, _result(judge(new, held)))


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


def _card(job: Job, sources: Sequence[Source | LineSource], comparisons: Sequence[Comparison]) -> str:
    origin = f"Adapted from {job.base.name if job.base else 'the shipped models'}, whose terms apply"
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


def _learnable(lines: LineSet, job: Job) -> LineSet:
    """Without the labels that hold something which the model has no class for."""
    symbols = {name[-1:] for name in read_description(folder_for(lines.kind, job.base))["classes"]}
    return lines.subset([at for at, label in enumerate(lines.labels) if {*label.upper()} <= symbols])


def _enough_lines(sources: Sequence[LineSource], job: Job) -> dict[str, list[LineSource]]:
    """By kind of cell."""
    if sources and not job.adapts:
        raise InputError("Only digits can be trained anew or in another network. Leave out that option.")
    by_kind: dict[str, list[LineSource]] = {}
    for train, test in sources:
        if (train := _learnable(train, job)).labels:
            by_kind.setdefault(train.kind, []).append(lines_with_held_out(LineSource(train, test), job.seed))
    return {k: of for k, of in by_kind.items() if sum(len(s.train.labels) for s in of) >= LEAST_LINES}


def _enough_digits(sources: Sequence[Source], job: Job, *, needed: bool) -> list[Source]:
    if job.save_sets:
        job.save_sets.mkdir(parents=True, exist_ok=True)
        for number, source in enumerate(sources, 1):
            save_handwriting(job.save_sets / f"{source.train.name}-{number}.npz", source.train)
    sources = [with_held_out(source, job.seed) for source in sources]
    if job.per_digit:
        sources = [Source(at_most(train, job.per_digit, job.seed), test) for train, test in sources]
    try:
        refuse_too_few([source.train for source in sources])
    except InputError:
        if needed:
            raise
        return []
    return sources


def _keep_the_rest(base: Path | None, out: Path) -> None:
    """What the old folder had learnt, and is not taught again, goes into the new one."""
    for kind in ("digit", *OTHER_KINDS):
        old, new = folder_for(kind, base), out if kind == "digit" else out / kind
        if not old.is_relative_to(SHIPPED) and not (new / DESCRIPTION).exists():
            shutil.copytree(old, new, ignore=shutil.ignore_patterns(*OTHER_KINDS), dirs_exist_ok=True)


def train(sources: Sequence[Source | LineSource], job: Job) -> list[Comparison]:
    """Write the model folder `job.out`, and compare it with the old model on pictures that it never saw."""
    old = digit_reader(job.base)
    lines = _enough_lines([s for s in sources if isinstance(s, LineSource)], job)
    digits = _enough_digits([s for s in sources if isinstance(s, Source)], job, needed=not lines)
    if not digits and not lines:
        raise InputError(
            f"Besides those held out for testing, there are fewer than {LEAST_LINES} numbers, words or "
            "capitals to learn from. Collect more: 300 is a good start."
        )
    with quietly():
        import keras

        from reader.training.adapt_lines import adapt
        from reader.training.trainer import Teacher

    keras.utils.set_random_seed(job.seed)
    job.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:  # so that an interrupted run leaves no half model
        if digits:
            taught, held = [source.train for source in digits], [source.test for source in digits]
            Teacher(
                replace(job, out=Path(scratch)), old.model, taught, _for_calibrating(taught, held)
            ).teach()
        for kind, of_a_kind in lines.items():
            adapt([source.train for source in of_a_kind], replace(job, out=Path(scratch, kind)))
        if job.adapts:
            _keep_the_rest(job.base, Path(scratch))
        shutil.copytree(scratch, job.out, dirs_exist_ok=True)
    comparisons = []
    if digits and job.reads_digits:
        new = DigitReader(Model(job.out))
        comparisons = [_compare(source, old, new) for source in digits if len(source.test.labels)]
    used = [source for of_a_kind in lines.values() for source in of_a_kind]
    for learnt, unseen in (source for source in used if source.test.labels):
        before, after = (_result(judge_lines(unseen, model)) for model in (job.base, job.out))
        comparisons.append(Comparison(unseen.name, len(learnt.labels), len(unseen.labels), before, after))
    (job.out / "README.md").write_text(_card(job, [*digits, *used], comparisons), encoding="utf-8")
    return comparisons
