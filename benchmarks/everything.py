"""Runs every benchmark behind docs/figures.md, one after the other. It takes over an hour on two cores."""

import argparse
import subprocess
import sys
from pathlib import Path


def commands(work: Path, data: Path, peer: Path | None) -> list[list[object]]:
    scans, stacks = data / "scans", ["--work", work]
    written = [*stacks, "--digits", data / "digits" / "train"]
    return [
        ["real_scans", scans],
        ["captures", "flatbed", "--count", 200, *written],
        ["captures", *written],
        ["captures", "--blank", *stacks],
        ["ruined", "--seed", 2, *stacks],
        ["ruined", "--adopted", "--seed", 2, "--count", 200, *stacks],
        ["duplicates"],
        ["ink"],
        ["ink", "--ordinary"],
        ["new_habits"],
        ["layouts", "--count", 4, "--seed", 1, *written],
        ["handwriting", data, "sets", "pages", *stacks],
        ["free_writing", data, "numbers", "letters", "words"],
        ["speed", *written],
        ["real_speed", scans, *written, *(["--peer", peer] if peer else [])],
        ["scale", "--kill", *stacks],
        *(["scale", "--count", count, *stacks] for count in (3000, 30_000)),
        ["big_folder", *stacks, "--count", 3000, 30_000, 300_000],
        ["building"],
        ["exports", 30_000],
        ["review", *stacks, "--hands", data / "digits" / "field" / "latin-congo.npz"],
        ["office", *stacks],
        ["designer", "boxes", scans],
        ["designer", "tables"],
        ["designer", "upright", scans],
        ["designer", "preview"],
        ["libraries"],
        ["newcomer"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder with 20 GB free")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds digits/ and scans/")
    parser.add_argument("--peer", type=Path, help="the Python of an environment that has marksense")
    parser.add_argument("only", nargs="*", help="the names of the scripts to run; by default all")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for name, *arguments in commands(options.work, options.data, options.peer):
        if not options.only or name in options.only:
            print(f"\n## {name}", *arguments, "\n", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True)


if __name__ == "__main__":
    main()
