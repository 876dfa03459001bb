"""The command line. Each module holds the commands of one job, and imports its work only when called."""

import glob
import os
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from formkit.errors import InputError, cause_of

COMMAND_MODULES = (
    "demo", "design", "forms", "read", "review", "export", "send", "purge", "simulate", "train",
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


def expanded(arguments: Iterable[str]) -> list[str]:
    """Windows leaves `*.jpg` and `~` to the program. No name there holds * or ?, but many hold [, $ or %."""
    found = []
    for argument in arguments:
        name = os.path.expanduser(argument) if argument[:2] in ("~", "~/", "~\\") else argument
        pattern = not name.startswith("-") and ("*" in name or "?" in name)
        found += sorted(glob.glob(name.replace("[", "[[]"), recursive=True) if pattern else ()) or [name]
    return found


def _cure_for(error: ImportError) -> str:
    if "DLL load failed" in str(error):
        cure = (
            "Windows lacks Microsoft's Visual C++ runtime. Install it (vc_redist.x64.exe, from Microsoft), "
            "or unzip formkit's Windows download afresh, which brings its own"
        )
    else:
        cure = "Install formkit again, as docs/install.md says"
    return (
        f"formkit is not installed whole: {error}\n{cure}. Then run the same command again. "
        "Nothing is wrong with your files."
    )


def main() -> None:
    # Pages are read in parallel, so threads within one only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # Into a file or a pipe, Windows would write its own code page, which has no Hindi or Pashto.
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    arguments = expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    try:
        make_app()(arguments, prog_name="formkit")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(WRONG_CALL)
    except ImportError as error:
        print(_cure_for(error), file=sys.stderr)
        sys.exit(WRONG_CALL)
    except OSError as error:
        print(f"{cause_of(error)}. Put that right, then run the same command again.", file=sys.stderr)
        sys.exit(WRONG_CALL)
