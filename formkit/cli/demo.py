"""The whole of formkit in one command."""

from pathlib import Path
from typing import Annotated

import typer

from formkit.cli.output import print_summary, progress_bar
from formkit.cli.simulate import print_score
from formkit.errors import InputError

app = typer.Typer()
SHEETS = {"flatbed": 4, "phone": 2}
MARKER = "demo.txt"


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("formkit-demo")) -> None:
    """Print a form, fill it in, scan it and read it, all without paper."""
    from formkit.checker import load_spec
    from formkit.printing.build import build
    from formkit.spec.examples import start_from
    from reader import api
    from reader.simulation import scores
    from reader.simulation.stack import simulate

    if folder.is_dir() and any(folder.iterdir()) and not (folder / MARKER).is_file():
        raise InputError(f"{folder} holds other files. Name a new folder: formkit demo DIR")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("Made by `formkit demo`. Every name and number here is invented.\n")
    spec = folder / "shg-roster.json"
    if not spec.exists():
        start_from(spec.stem, spec)

    truth: dict[tuple[str, int], dict[str, str]] = {}
    for seed, (capture, count) in enumerate(SHEETS.items()):
        form = build(
            load_spec(spec), folder / "form", values=[{"block": "Bodh Gaya"}], copies=count, run=capture
        )
        scans = folder / "scans" / capture
        if not (scans / "truth.csv").exists():
            with progress_bar("Filling in") as progress:
                simulate(form, scans, count=count, capture=capture, dpi=200, seed=seed, progress=progress)
        for (name, page), values in scores.load_truth(scans / "truth.csv").items():
            truth[f"{capture}/{name}", page] = values
    print(f"1. {spec} describes a form, and {form.pdf} is what you would print.")
    print(f"2. {folder / 'scans'} holds simulated scans and photos of it, filled in.")
    print("3. Reading them:\n")
    with progress_bar("Reading") as progress:
        print_summary(
            api.read(folder / "scans", form, folder / "results", progress=progress), folder / "results"
        )
    print("\nAgainst what was written (by a simulated pen, so this is no measure of accuracy):")
    with api.Results(folder / "results") as results:
        print_score(scores.score(results.store, truth))
