"""Commands for checking what was read."""

from pathlib import Path
from typing import Annotated

import typer

from formkit.cli.options import NoOpen, Plugins, Port, ResultsFolder

app = typer.Typer()


@app.command()
def review(folder: ResultsFolder, port: Port = 0, no_open: NoOpen = False, plugin: Plugins = None) -> None:
    """Check the doubtful values in your browser."""
    from formkit.web.server import serve
    from reader.review.app import review_app

    with review_app(folder, plugins=plugin or ()) as pages:
        serve(pages, "The review", port=port, open_browser=not no_open)
        print("Every decision is saved. Bringing the tables up to date...", flush=True)
    print(f"{folder / 'results.xlsx'} is up to date.")


@app.command()
def report(
    folder: ResultsFolder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default report.html in DIR.")] = None,
    plugin: Plugins = None,
) -> None:
    """Write a report on a results folder, without personal data."""
    from reader.report.report import write_report
    from reader.store.database import Store

    with Store(folder) as store:
        print(f"Wrote {write_report(store, out)}.")
