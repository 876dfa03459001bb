"""The command line. Each module holds the commands of one job, and imports its work only when called."""

import os
import sys
from importlib import import_module

import typer

from formkit.errors import InputError, cause_of

COMMAND_MODULES = (
    "demo", "design", "forms", "read", "review", "export", "simulate", "train",
)  # fmt: skip
WRONG_CALL, SOME_UNREAD = 2, 3


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Design paper forms, print them, and read the scanned stack into a spreadsheet.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # a traceback's local variables could show people's values
    )
    for name in COMMAND_MODULES:
        app.add_typer(import_module(f"formkit.cli.{name}").app)
    return app


def main() -> None:
    # Pages are read in parallel, so threads within one only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        make_app()(prog_name="formkit")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(WRONG_CALL)
    except OSError as error:
        print(f"{cause_of(error)}. Put that right, then run the same command again.", file=sys.stderr)
        sys.exit(WRONG_CALL)
