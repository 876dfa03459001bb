"""Builds dist/formkit-windows.zip, which runs on a Windows laptop with no Python, internet or administrator.

Run `python windows/build.py` on any system that has micromamba and uv. docs/install.md says more.
"""

import compileall
import io
import json
import py_compile
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
ARCHIVE = ROOT / "dist" / "formkit-windows.zip"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""The download gets this script's own Python version, so that the script can compile its byte code."""

UNUSED_PACKAGES = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "vc", "wheel"}
UNUSED_FILES = (
    "DLLs/_test*", "DLLs/_tkinter.pyd", "Lib/ensurepip", "Lib/idlelib", "Lib/lib2to3", "Lib/test",
    "Lib/tkinter", "Lib/turtledemo", "Lib/site-packages/bin", "Lib/site-packages/numpy/**/tests",
    "Lib/site-packages/*/tests", "Lib/site-packages/cv2/data/*.xml",
    "Lib/site-packages/cv2/opencv_videoio_ffmpeg*.dll", "**/__pycache__",
)  # fmt: skip
NOT_TO_HAND_ON = ("*x265*", "*x264*")
"""Video encoders under the GPL, which some wheels for HEIC photos hold."""

LONGEST_PATH = 160
"""Characters, inside the ZIP. Windows allows 260, which leaves 100 for the folder to unzip into."""

LAUNCHERS = {"formkit.exe": "command.py", "Start formkit.exe": "start.py"}


class Part(NamedTuple):
    """Someone's software in the download."""

    name: str
    version: str
    licence: str
    texts: list[Path]


def run(tool: str, *arguments: object) -> None:
    found = shutil.which(tool) or shutil.which(tool, path=Path(sys.executable).parent)
    if not found:
        sys.exit(f"The Windows download is built with {tool}. Install it, and put it on the path.")
    if subprocess.call([found, *map(str, arguments)], cwd=ROOT):
        sys.exit(f"{tool} failed. Its own message above says why.")


def add_python(python: Path, scratch: Path) -> list[Part]:
    """conda-forge's Python, because it brings the whole Visual C++ runtime and python.org's does not."""
    conda = scratch / "conda"
    run("micromamba", "create", "--quiet", "--yes", "--prefix", conda, "--platform", "win-64",
        "--override-channels", "--channel", "conda-forge", f"python={PYTHON}")  # fmt: skip
    shutil.copytree(conda / "Lib", python / "Lib", ignore=shutil.ignore_patterns("site-packages"))
    shutil.copytree(conda / "DLLs", python / "DLLs")
    # Windows looks for a library beside the program. There it needs no change to the laptop's PATH.
    for file in (*conda.glob("*.dll"), *conda.glob("Library/bin/*.dll"), conda / "python.exe"):
        if not file.name.startswith(("tcl", "tk")):
            shutil.copy(file, python)
    packages = (json.loads(path.read_bytes()) for path in conda.glob("conda-meta/*.json"))
    return [
        Part(
            p["name"],
            p["version"],
            p["license"],
            _files_in(Path(p["extracted_package_dir"], "info/licenses")),
        )
        for p in packages
        if p["name"] not in UNUSED_PACKAGES
    ]


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def install(target: Path, *wanted: object) -> list[Part]:
    run("uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", target,
        "--link-mode", "copy", "--python-platform", "x86_64-pc-windows-msvc", "--only-binary", ":all:",
        *wanted)  # fmt: skip
    return [_part_of(distribution) for distribution in distributions(path=[str(target)])]


def _part_of(distribution: Distribution) -> Part:
    about = distribution.metadata
    classified = [
        c.rpartition(" :: ")[2] for c in about.get_all("Classifier", []) if c.startswith("License ::")
    ]
    stated = about.get("License-Expression") or ", ".join(classified) or about.get("License", "")
    texts = [
        Path(str(file.locate()))
        for file in distribution.files or ()
        if re.search("(?i)licen[cs]e|copying|notice", str(file))
        and file.suffix not in (".py", ".pyc", ".pyi")
    ]
    return Part(about["Name"], distribution.version, stated.partition("\n")[0][:60], texts)


def add_libraries(packages: Path, scratch: Path) -> list[Part]:
    """formkit, and the versions of its libraries that the tests ran with."""
    run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch)
    parts = install(packages, "--constraints", ROOT / "constraints.txt", *scratch.glob("formkit-*.whl"))
    for note in packages.glob("*.dist-info/direct_url.json"):  # it names a folder of this computer
        note.unlink()
    return parts


def add_launchers(folder: Path, scratch: Path) -> list[Part]:
    """A launcher is distlib's small program, a line that names the Python to run, and a zipped script.

    pip makes its commands the same way. A batch file would mangle names with & or %, and nag on Ctrl+C.
    """
    parts = install(scratch / "tools", "distlib>=0.4,<0.5")
    program = (scratch / "tools/distlib/t64.exe").read_bytes()
    for name, script in LAUNCHERS.items():
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.write(HERE / script, "__main__.py")
        # -I keeps out the settings and packages of any other Python on the laptop.
        (folder / name).write_bytes(
            program + b"#!<launcher_dir>\\python\\python.exe -I\n" + zipped.getvalue()
        )
    return parts


def write_licences(folder: Path, parts: list[Part]) -> None:
    lines = [(HERE / "licences.txt").read_text(encoding="utf-8")]
    for part in sorted(parts, key=lambda part: part.name.lower()):
        if not (part.licence or part.texts):
            sys.exit(f"{part.name} states no licence, so it cannot be handed on.")
        lines.append(f"{part.name:<32}{part.version:<18}{part.licence or 'See its folder'}")
        for number, text in enumerate(part.texts, 1):
            (folder / "licences" / part.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(text, folder / "licences" / part.name / f"{number}-{text.name}")
    (folder / "LICENCES.txt").write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")


def slim(python: Path) -> None:
    for path in [path for pattern in UNUSED_FILES for path in python.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def compile_all(python: Path) -> None:
    """Unzipping changes the files' times, so the byte code must not rest on them."""
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(python / "Lib", quiet=2, stripdir=python, invalidation_mode=mode)


def faults_of(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder.parent).as_posix()
        if len(name) > LONGEST_PATH:
            yield f"{name} is too long a path for Windows."
        if any(path.match(pattern) for pattern in NOT_TO_HAND_ON):
            yield f"{name} is under the GPL. Use a library without it."
    if not (folder / "python/msvcp140.dll").is_file():
        yield "This Python came without msvcp140.dll, which reading needs."


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = scratch / "formkit"
        python = folder / "python"
        parts = add_python(python, scratch)
        parts += add_libraries(python / "Lib/site-packages", scratch)
        parts += add_launchers(folder, scratch)
        write_licences(folder, parts)
        (folder / "README.txt").write_text((HERE / "readme.txt").read_text("utf-8"), "utf-8", newline="\r\n")
        shutil.copytree(
            ROOT / "docs", folder / "manual", ignore=shutil.ignore_patterns("*.py", "__pycache__")
        )
        slim(python)
        compile_all(python)
        if faults := list(faults_of(folder)):
            sys.exit("\n".join(faults))
        ARCHIVE.parent.mkdir(exist_ok=True)
        shutil.move(shutil.make_archive(str(scratch / "whole"), "zip", scratch, folder.name), ARCHIVE)
    print(f"Wrote {ARCHIVE}, {ARCHIVE.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
