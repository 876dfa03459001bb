"""Commands that try a form out without paper."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from formkit.cli.options import Plugins, ResultsFolder
from formkit.cli.output import counted, printable, progress_bar

if TYPE_CHECKING:
    from reader.simulation.scores import Score

app = typer.Typer()


@app.command()
def simulate(
    form: Annotated[Path, typer.Argument(metavar="FORM", help="The form's PDF or template.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the scans and truth.csv.")],
    count: Annotated[int, typer.Option(min=1, help="How many sheets.")] = 10,
    capture: Annotated[
        str, typer.Option(help="flatbed, feeder, photocopy, phone, chat or clean.")
    ] = "flatbed",
    handwriting: Annotated[
        list[Path] | None, typer.Option(metavar="NPZ", help="Write with this set's test split. Repeatable.")
    ] = None,
    dpi: Annotated[int, typer.Option(min=100, max=600)] = 300,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    blank: Annotated[bool, typer.Option("--blank", help="Leave the sheets unfilled.")] = False,
    habits: Annotated[
        int, typer.Option(min=0, help="How many habits each writer has, such as striking a row out.")
    ] = 0,
    plugin: Plugins = None,
) -> None:
    """Fill a form in, scan it, and write down the truth."""
    from formkit.template.files import load_form
    from reader import api

    with progress_bar("Simulating") as progress:
        truth = api.simulate(
            load_form(form), out, count=count, capture=capture, handwriting=handwriting or (),
            dpi=dpi, seed=seed, blank=blank, habits=habits, progress=progress,
        )  # fmt: skip
    print(f"Wrote {counted(count, 'sheet')} to {out}, and what they say to {truth}.")


@app.command()
def score(
    results: ResultsFolder,
    truth: Annotated[
        Path, typer.Option(metavar="CSV", help="With the columns file, field, value and maybe page.")
    ],
    mistakes: Annotated[bool, typer.Option("--mistakes", help="List each wrong value.")] = False,
    plugin: Plugins = None,
) -> None:
    """Compare results with the truth."""
    from reader.simulation import scores
    from reader.store.database import Store

    with Store(results, read_only=True) as store:
        result = scores.score(store, scores.load_truth(truth))
    print_score(result)
    for file, page, field, true, entry in result.mistakes if mistakes else ():
        print(printable(f'{file}, page {page}, {field}: "{entry.value}" ({entry.status}) should be "{true}"'))


def print_score(result: "Score") -> None:
    print(
        f"{counted(result.pages, 'page')}, {len(result.lost)} lost; {result.invented} values from empty rows."
    )
    print(f"{'':16}{'count':>8}{'right':>10}{'flagged':>10}{'wrong and unflagged':>22}")
    tallies = {"all fields": result.fields, **result.by_type, "single digits": result.digits}
    for name, tally in tallies.items():
        if total := tally.total:
            shares = f"{1 - tally.wrong / total:10.2%}{tally.flagged / total:10.2%}"
            print(f"{name:16}{total:8,}{shares}{tally.wrong_unflagged:22,}")
