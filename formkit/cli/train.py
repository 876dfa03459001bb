"""Commands that train the handwriting models, and measure one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from formkit.cli.options import Plugins
from formkit.cli.output import counted, printable, progress_bar
from formkit.errors import InputError

if TYPE_CHECKING:
    from reader.training.sources import LineSource, Source

app = typer.Typer()

Data = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...", help=".npz sets, folders of pictures named by digit, or results folders."
    ),
]
Numerals = Annotated[
    str | None, typer.Option(metavar="NAME", help="The script of the data, if its name does not say.")
]


def _require(command: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise InputError(
            f"`formkit {command}` needs libraries that reading does not (about 1.5 GB). "
            'Install them from formkit\'s folder with: pip install ".[train]"'
        )


@contextmanager
def _stage(title: str) -> Iterator[Callable[[int, int], None]]:
    print(f"{title}...", flush=True)
    with progress_bar(title) as progress:
        yield progress


def _sources(data: list[Path], numerals: str | None, models: list[Path]) -> "list[Source | LineSource]":
    from reader.recognition.digits import digit_reader
    from reader.training.sources import open_sources

    return open_sources(
        data, numerals, [script for model in models for script in digit_reader(model).scripts]
    )


@app.command()
def train(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model.")],
    numerals: Numerals = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The model to adapt. By default the shipped one.")
    ] = None,
    anew: Annotated[bool, typer.Option("--anew", help="Start from nothing. Needs far more data.")] = False,
    network: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="formkit, or a paper's: bihar-direct, bihar-vgg16, bihar-triplet, bihar-blank, "
            "pashto-cnn, pashto-cnn-lstm.",
        ),
    ] = "formkit",
    per_digit: Annotated[
        int | None, typer.Option(min=3, help="Learn from only so many of each digit.")
    ] = None,
    samples: Annotated[int, typer.Option(min=256, max=5_000_000, help="How many pictures to draw.")] = 40_000,
    epochs: Annotated[int, typer.Option(min=1)] = 3,
    as_cut: Annotated[
        bool, typer.Option("--as-cut", help="Learn from the pictures as they are, not drawn into boxes.")
    ] = False,
    save_set: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also keep the digits there, as .npz sets.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 1,
    plugin: Plugins = None,
) -> None:
    """Teach the reader your people's hands, or new numerals."""
    _require("train", "keras", "tensorflow", "skimage")
    from reader.training.job import Job
    from reader.training.train import comparison_lines
    from reader.training.train import train as train_model

    job = Job(
        out, model, anew=anew, design=network, per_digit=per_digit, samples=samples, epochs=epochs,
        as_cut=as_cut, save_sets=save_set, seed=seed, stage=_stage,
    )  # fmt: skip
    comparisons = train_model(_sources(data, numerals, [model] if model else []), job)
    print("", *map(printable, comparison_lines(comparisons)), sep="\n")
    if any(c.old and c.new.wrong > c.old.wrong for c in comparisons):
        print("\nThe old model did better on held-out pictures. Keep using it, or collect more.")
    print(f"\nWrote {out}." + (f' Use it with: formkit read ... --model "{out}"' if job.reads_digits else ""))


@app.command()
def evaluate(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For evaluation.html and evaluation.json.")],
    model: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A model's folder, or `shipped`. Give two to compare them."),
    ] = None,
    numerals: Numerals = None,
    cost_per_form: Annotated[float, typer.Option(min=0, max=1e9, help="Of typing all a form's digits.")] = 75,
    forms_per_day: Annotated[float, typer.Option(min=0.01, help="That one person types.")] = 75,
    plugin: Plugins = None,
) -> None:
    """Measure models on labelled handwriting: a set's test split, or else all of it."""
    _require("evaluate", "matplotlib", "sklearn", "umap")
    from reader.evaluation import report
    from reader.evaluation.figures import Wages

    models = [None if str(m) == "shipped" and not m.exists() else m for m in model or [Path("shipped")]]
    sources = _sources(data, numerals, [m for m in models if m])
    sets = [source.test if len(source.test.labels) else source.train for source in sources]
    with _stage("Reading the pictures"):
        evaluated = report.evaluate(sets, models, out, Wages(cost_per_form, forms_per_day))
    for figures in evaluated:
        shares = [(figures["accuracy"], counted(figures["digits"], "digit"))] if "digits" in figures else []
        shares += [
            (s["accuracy"], f"{counted(s['count'], s['kind'])} in {s['name']}") for s in figures["lines"]
        ]
        for share, things in shares:
            print(printable(f"{figures['model']}: {share:.2%} of {things} right."))
    print(f"Open {out / report.PAGE}.")
