"""The command that sends results to a server."""

import sys
from typing import Annotated

import typer

from formkit.cli.export import (
    Batch,
    DateField,
    MappingFile,
    OneForm,
    Only,
    Period,
    Provisional,
    SpecFile,
    flag,
    option,
    print_report,
)
from formkit.cli.options import Plugins, ResultsFolder
from formkit.cli.output import printable, progress_bar
from formkit.errors import InputError

app = typer.Typer()
NOT_ALL_SENT = 3


@app.command()
def send(
    folder: ResultsFolder,
    to: Annotated[str, option("central|kobo|dhis2", "The kind of server.")],
    url: Annotated[str, option("ADDRESS", "Its address, as your browser shows it.")],
    user: Annotated[
        str | None, option("NAME", "central: your e-mail. dhis2: unless you use a token.")
    ] = None,
    project: Annotated[int | None, option("N", "central: the project's number.")] = None,
    form: OneForm = None,
    odk_id: Annotated[str | None, option("ID", "central, kobo: the form's id there, if it differs.")] = None,
    odk_version: Annotated[str | None, option("TEXT", "central: its version there, if it differs.")] = None,
    submission_url: Annotated[
        str | None, option("ADDRESS", "kobo: where tablets send to, if it asks.")
    ] = None,
    pictures: Annotated[bool, typer.Option(help="central, kobo: attach the handwriting as pictures.")] = True,
    overwrite: Annotated[bool, flag("--overwrite", "central, kobo: replace what was edited there.")] = False,
    mapping: MappingFile = None,
    spec: SpecFile = None,
    provisional: Provisional = False,
    period: Period = None,
    date: DateField = None,
    batch: Batch = None,
    only: Only = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.1, help="To wait for an answer.")] = 120,
    dry_run: Annotated[bool, flag("--dry-run", "Only show what would go. Connect to nothing.")] = False,
    yes: Annotated[bool, flag("--yes", "Do not ask first.")] = False,
    remember: Annotated[bool, flag("--remember", "Ask for the secret, and keep it in the keyring.")] = False,
    plugin: Plugins = None,
) -> None:
    """Send what is new or corrected to ODK Central, KoboToolbox or DHIS2.

    The password or token is taken from FORMKIT_SECRET or from the system's keyring, or else asked for.
    """
    from reader import api

    options = api.SendOptions(
        to.lower(), url, user, project, form, odk_id, odk_version, submission_url, pictures, overwrite,
        mapping, spec, provisional, period, date, batch, only or (), timeout,
    )  # fmt: skip
    with api.Results(folder) as results:
        plan = results.plan_send(options)
        print(printable(f"For {plan.where}:"))
        print_report(plan.counts, plan.notes)
        if plan.empty or dry_run or (sys.stdin.isatty() and not yes and not typer.confirm("Send?")):
            print("There is nothing to send." if plan.empty else "Nothing was sent.")
            return
        secret = (None if remember else api.saved_secret(options)) or _asked("Password" if user else "Token")
        with progress_bar("Sending") as progress:
            report = results.send(options, secret, progress)
    print()
    print_report(report.counts, [*(f"Refused: {what}: {why}" for what, why in report.refused), *report.notes])
    if remember and not report.stopped:
        api.save_secret(options, secret)
    if not report.complete:
        raise typer.Exit(NOT_ALL_SENT)


def _asked(what: str) -> str:
    if not sys.stdin.isatty():
        raise InputError(
            f"The {what.lower()} is needed. Set FORMKIT_SECRET, or send once by hand with --remember."
        )
    return str(typer.prompt(what, hide_input=True))
