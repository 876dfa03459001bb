"""Commands for checking what was read."""

import time
from pathlib import Path
from typing import Annotated

import typer

from formkit.cli.options import NoOpen, Plugins, Port, ResultsFolder
from formkit.errors import InputError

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
def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A results folder, or a designer's folder or form.")
    ],
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="By default all of this computer's.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Phones remember it, so keep to one.")] = 8443,
    form: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Forms to read photos with, as for `read`. Repeatable."),
    ] = None,
    photos: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where photos are kept. By default DIR-photos.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own, as PEM. By default one is made.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")] = None,
    no_open: NoOpen = False,
    plugin: Plugins = None,
) -> None:
    """Let several clerks review, and phones send photos, over the office's own network."""
    from formkit.template.files import find_forms
    from formkit.web.server import until_stopped
    from reader.office.serving import serving

    find_forms(form or ())  # a wrong path is named now, and not to the first sender
    results, printed = _results_and_forms(folder)
    with serving(
        results, forms=[*printed, *(form or ())], plugins=plugin or (), host=host, port=port,
        certificate=certificate, key=key, photos=photos,
    ) as office:  # fmt: skip
        print(f"Those whom you invite reach this computer at {', '.join(office.urls)}")
        print(f"Its certificate has the SHA-256 fingerprint {office.fingerprint}")
        until_stopped(
            _idle, "Your own page, where you invite them,", office.host_url, open_browser=not no_open
        )
        print("Every decision is saved. Bringing the tables up to date...", flush=True)
    print(f"{results / 'results.xlsx'} is up to date.")


def _idle() -> None:
    while True:
        time.sleep(1)  # unlike a lock, this hears Ctrl+C on Windows


def _results_and_forms(path: Path) -> tuple[Path, list[Path]]:
    """A designer keeps each form's results beside what it has printed of it."""
    from formkit.designer.projects import Project
    from reader.outcomes import STORE_NAME

    nearby = [path] if path.is_file() else [*path.glob("*.json"), *path.resolve().parent.glob("*.json")]
    nearby += path.resolve().parent.parent.glob("*.json") if path.name == "results" else []
    printed = [project for project in map(Project, nearby) if project.printed.is_dir()]
    named = [
        p for p in printed if path.resolve() in (p.path.resolve(), p.files.resolve(), p.results.resolve())
    ]
    inside = [] if (path / STORE_NAME).exists() else [p for p in printed if p.path.parent == path]
    if len(projects := named or inside) > 1:
        names = ", ".join(sorted(str(project.path) for project in projects))
        raise InputError(f"{path} has several forms, each with its own results. Give one of: {names}.")
    if not projects and path.is_file():
        raise InputError(
            f"{path} is no form that the designer has printed. Print it first, or give a results folder."
        )
    return (projects[0].results, [projects[0].printed]) if projects else (path, [])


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
