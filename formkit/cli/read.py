"""Commands that turn paper into values."""

import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from formkit.cli import SOME_UNREAD
from formkit.cli.options import FormsOut, Plugins
from formkit.cli.output import counted, print_summary, progress_bar

app = typer.Typer()
ResultsOut = Annotated[Path, typer.Option(metavar="DIR", help="The results folder, new or to add to.")]


@app.command()
def adopt(
    reference: Annotated[
        Path, typer.Argument(help="A picture or PDF of someone else's form, best unfilled.")
    ],
    fields: Annotated[
        Path, typer.Option(metavar="FILE", help="The JSON file that says where its boxes are.")
    ],
    out: FormsOut,
    plugin: Plugins = None,
) -> None:
    """Make a template for a form that formkit did not print."""
    from formkit.adopt.adopt import adopt as adopt_form
    from formkit.checker import MAX_SPEC_MB
    from formkit.files import parse_json, read_bytes
    from reader.pages.documents import load_reference

    description = parse_json(read_bytes(fields, MAX_SPEC_MB), fields)
    form = adopt_form(load_reference(reference), description, out, reference.stem, fields.parent)
    print(f"Wrote {form.pdf}, with {counted(len(form.template.spec.slots), 'field')}.")
    print(f'Next: formkit read SCANS --form "{form.pdf}" --out RESULTS')


class SeveralForms(typer.core.TyperCommand):
    """Lets `--form` take all the paths that follow it, as a shell's `*.pdf` gives them."""

    def parse_args(self, ctx, args):  # type: ignore[no-untyped-def]
        spread: list[str] = []
        for index, word in enumerate(args):
            follows_a_form = spread[-2:-1] == ["--form"] and not word.startswith("-")
            scans_were_given = not args[args[0] == "--watch" and len(args) > 1].startswith("-")
            spread += ["--form", word] if index and follows_a_form and scans_were_given else [word]
        return super().parse_args(ctx, spread)


@app.command(cls=SeveralForms)
def read(
    scans: Annotated[
        list[Path], typer.Argument(metavar="SCAN_OR_FOLDER...", help="Pictures, PDFs, ZIPs or folders.")
    ],
    form: Annotated[
        list[Path],
        typer.Option(metavar="PATH...", help="The PDF that was printed, its template, or their folder."),
    ],
    out: ResultsOut,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=60, help="How many cores to use. By default all.")
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="PATH", help="A digit model of your own.")] = None,
    review_below: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Flag values less sure than this. The folder remembers it."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep running, and read each file that arrives in the folders.")
    ] = False,
    plugin: Plugins = None,
) -> None:
    """Read a stack of scans into a results folder."""
    from reader import api

    if watch:
        print("Watching for scans. Keep this window open. Press Ctrl+C here to stop.", flush=True)
        with suppress(KeyboardInterrupt):
            for news in api.watch(scans, form, out, jobs=jobs, model=model, review_below=review_below):
                print(f"\n{datetime.now():%H:%M}")
                print(news) if isinstance(news, Exception) else print_summary(news, out)
                sys.stdout.flush()
        return
    try:
        with progress_bar("Reading") as progress:
            summary = api.read(
                scans, form, out, jobs=jobs, model=model, review_below=review_below, progress=progress
            )
    except KeyboardInterrupt:
        typer.echo("Stopped. Nothing is lost: the same command carries on.", err=True)
        raise
    print_summary(summary, out)
    if summary.unread:
        raise typer.Exit(SOME_UNREAD)


@app.command()
def merge(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Results folders.")],
    out: ResultsOut,
    plugin: Plugins = None,
) -> None:
    """Join the results of several offices, with their corrections."""
    from reader import api

    print_summary(api.merge(folders, out), out)
