"""Times `formkit read`, output included, beside a plain grey decode (F) in the same run."""

import json
import shutil
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from benchmarks import rosters, timing
from benchmarks.paper_baseline import PaperBaseline
from formkit.checker import load_spec, parse_spec
from formkit.printing.build import build
from reader.simulation.handwriting import TEST, load_handwriting
from reader.simulation.stack import simulate

FEW = 21


def scans_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("sheet*"))


def headline(options, form, scans: list[Path], floor: float) -> None:
    one, two = (timing.read(scans, form.pdf, jobs) for jobs in (1, 2))
    starts = [timing.read(scans[:jobs], form.pdf, jobs, repeats=3) for jobs in (1, 2)]
    baseline = PaperBaseline(form)
    baseline(scans[0])
    paper, count = timing.cpu_each(baseline, scans[1:6], repeats=1), len(scans)
    for name, cost in {
        "formkit read": one.cpu / count,
        "formkit read, start-up aside": (one.cpu - starts[0].cpu) / (count - 1),
        "The paper's method": paper,
    }.items():
        print(f"{name}: {cost * 1e3:.1f} ms, {cost / floor:.2f} F, 1/{paper / cost:.0f} of the paper's")
    steady = (one.wall - starts[0].wall) / (count - 1) * (count - 2) / (two.wall - starts[1].wall)
    print(f"Two cores against one: {one.wall / two.wall:.2f} times; start-up aside, {steady:.2f}")
    print(f"One page from a cold start: {starts[0].wall:.2f} s")
    print(f"formkit --help: {min(timing.formkit('--help').wall for _ in range(3)):.2f} s")


def as_pdf(scan: Path, path: Path) -> None:
    canvas = Canvas(str(path), size := [side * 72 / 300 for side in Image.open(scan).size])
    canvas.drawImage(ImageReader(BytesIO(scan.read_bytes())), 0, 0, *size)
    canvas.save()


def plain_decode(file: Path) -> None:
    if file.suffix == ".heic":
        pillow_heif.options.DECODE_THREADS = 1
        np.asarray(pillow_heif.open_heif(file))
    else:
        timing.grey_decode(file)


def variety(options, form, scans: list[Path], floor: float) -> None:
    print("\n| Input | Its decode, ms | formkit read, ms | In F | Beyond it, in F |\n|---|---|---|---|---|")

    def measure(
        name: str, files: list[Path], pdf: Path = form.pdf, originals: list[Path] | None = None
    ) -> None:
        cost, decode = (
            timing.per_page(files, pdf),
            timing.cpu_each(plain_decode, originals or files, repeats=1),
        )
        in_f = f"{cost / floor:.1f} | {(cost - decode) / floor:.1f}"
        print(f"| {name} | {decode * 1e3:.0f} | {cost * 1e3:.0f} | {in_f} |")

    with tempfile.TemporaryDirectory(dir=options.work) as name:
        work = Path(name)

        def simulated(of, **how) -> list[Path]:
            shutil.rmtree(work / "scans", ignore_errors=True)
            return scans_in(simulate(of, work / "scans", count=FEW, seed=options.seed + 1, **how).parent)

        writers = {
            "pdf": as_pdf,
            "png": lambda scan, path: Image.open(scan).convert("L").save(path, compress_level=1),
            "webp": lambda scan, path: Image.open(scan).save(path, method=0),
            "heic": lambda scan, path: pillow_heif.from_pillow(Image.open(scan)).save(
                path, quality=40, enc_params={"preset": "ultrafast"}
            ),
        }
        for ending, write in writers.items():
            originals = scans[: FEW if ending == "pdf" else 7]
            for scan in originals:
                write(scan, work / f"{scan.stem}.{ending}")
            measure(
                ending.upper(),
                sorted(work.glob(f"*.{ending}")),
                originals=originals if ending == "pdf" else None,
            )
        for capture in ("feeder", "photocopy", "phone", "chat"):
            measure(capture, simulated(form, capture=capture))
        for dpi in (150, 600):
            measure(f"{dpi} dpi", simulated(form, dpi=dpi))
        for path in sorted(rosters.ROSTER.parent.glob("*.json")):
            if path.stem in ("answer-sheet", "savings-ledger", "household-survey"):
                other = build(load_spec(path), work / "forms", copies=FEW)
                measure(path.stem, simulated(other), other.pdf)
        for name in ("devanagari-dhcd", "persian-hoda") if options.digits else ():
            spec = json.loads(rosters.ROSTER.read_bytes()) | {"id": name, "numerals": name.split("-")[0]}
            other, hand = (
                build(parse_spec(spec), work / "forms"),
                load_handwriting(options.digits / f"{name}.npz", TEST),
            )
            measure(f"{spec['numerals']} numerals", simulated(other, handwriting=[hand]), other.pdf)
        shutil.copy(form.pdf, work / "forms")
        measure("rosters among six forms", scans[:FEW], work / "forms")


def main() -> None:
    parser = rosters.parser(__doc__, count=200)
    parser.add_argument("parts", nargs="*", default=["headline", "variety"])
    options = parser.parse_args()
    form, scans = rosters.roster(options), scans_in(rosters.stack(options, "flatbed"))
    floor = timing.cpu_each(timing.grey_decode, scans)
    size = np.mean([scan.stat().st_size for scan in scans])
    print(f"F: {floor * 1e3:.1f} ms, for JPEGs of {size / 1e6:.2f} MB")
    for part in options.parts:
        {"headline": headline, "variety": variety}[part](options, form, scans, floor)


if __name__ == "__main__":
    main()
