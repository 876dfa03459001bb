"""Simulated stacks of the example roster, made once and shared by the benchmarks."""

import argparse
from pathlib import Path

import numpy as np

from formkit.checker import load_spec
from formkit.printing.build import build
from reader.simulation.handwriting import TEST, load_handwriting
from reader.simulation.stack import simulate

ROSTER = Path(__file__).parent.parent / "examples" / "shg-roster.json"
HANDS = ("latin-mnist", "latin-swiss", "latin-kensanata")


def parser(description: str, count: int) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--work", type=Path, required=True, help="where the stacks are kept")
    options.add_argument("--digits", type=Path, help="the folder of handwriting sets; else our own strokes")
    options.add_argument("--count", type=int, default=count)
    options.add_argument("--seed", type=int, default=0)
    return options


def roster(options: argparse.Namespace):
    return build(
        load_spec(ROSTER), options.work / "form", values=[{"block": "Gaya"}], copies=200, run="bench"
    )


def stack(options: argparse.Namespace, capture: str, *, blank: bool = False) -> Path:
    """A folder of scans, with truth.csv. Beside it lie the true corners of each scan's cells."""
    form = roster(options)
    name = [
        form.template.fingerprint,
        capture,
        options.count,
        options.seed,
        "blank" if blank else bool(options.digits),
    ]
    folder = options.work / "-".join(map(str, name))
    if not (folder / "truth.csv").exists():
        x, y, width, height = np.array([cell.box for cell in form.template.pages[0].cells], float).T
        corners = (
            np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)]).transpose(2, 0, 1)
            - 0.5
        )
        located = {}

        def watch(path: Path, shot) -> None:
            located[path.name] = (shot.locate(corners) + 0.5) / max(shot.pixels.shape)

        sets = [load_handwriting(options.digits / f"{name}.npz", TEST) for name in HANDS if options.digits]
        how = {"count": options.count, "capture": capture, "seed": options.seed, "blank": blank}
        simulate(form, folder, handwriting=sets, watch=watch, **how)
        np.savez(folder.with_suffix(".npz"), **located)
    return folder
