"""Installs a fresh wheel, with no network, into a new environment outside the checkout, and times the demo.

Also checks that every default dependency has wheels for Windows and macOS.
"""

import sys
import tempfile
import venv
from pathlib import Path

from benchmarks import timing

ROOT = Path(__file__).parent.parent
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        timing.run(sys.executable, "-m", "pip", "wheel", ROOT, "--wheel-dir", work / "wheels")
        (wheel,) = (work / "wheels").glob("formkit-*.whl")
        total = sum(file.stat().st_size for file in (work / "wheels").iterdir())
        print(f"The wheel is {wheel.stat().st_size / 1e6:.1f} MB; with dependencies, {total / 1e6:.0f} MB")
        venv.create(work / "new", with_pip=True)
        tools = work / "new" / ("Scripts" if sys.platform == "win32" else "bin")
        timing.run(tools / "pip", "install", "--no-index", "--find-links", work / "wheels", "formkit")
        print(f"formkit demo, first run: {timing.run(tools / 'formkit', 'demo', work / 'demo').wall:.1f} s")
        for platform in PLATFORMS:
            resolve = [
                "pip",
                "compile",
                ROOT / "pyproject.toml",
                "--only-binary",
                ":all:",
                "--python-platform",
                platform,
            ]
            try:
                timing.run(sys.executable, "-m", "uv", *resolve)
                print(f"{platform}: every dependency has a wheel")
            except SystemExit as refusal:
                print(f"{platform}: {refusal}")


if __name__ == "__main__":
    main()
