"""Sets up .venv with the pinned tools, then runs the linters and the tests. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(tool: str, *arguments: str) -> None:
    print(">", tool, *arguments, flush=True)
    if status := subprocess.call([TOOLS / tool, *arguments], cwd=ROOT):
        sys.exit(status)


os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command that a test starts compiles afresh
if not TOOLS.exists():
    venv.create(TOOLS.parent, with_pip=True)
run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
run(
    "uv",
    "pip",
    "install",
    "--quiet",
    "--python",
    str(TOOLS.parent),
    "-c",
    "constraints.txt",
    "-e",
    ".[test]",
)
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
workers = (os.cpu_count() or 1) + 1  # one is usually waiting for a browser or a server
run("python", "-m", "pytest", "-q", "-n", str(workers), "--dist", "loadfile", *sys.argv[1:])
