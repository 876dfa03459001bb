"""The whole of `formkit evaluate`: one page and one JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from formkit.errors import InputError
from formkit.files import Json, write_bytes
from reader.evaluation import pictures
from reader.evaluation.figures import THRESHOLDS, Wages, figures_of
from reader.evaluation.read_lines import judge_lines
from reader.evaluation.read_sets import joined, judge
from reader.recognition.digits import digit_reader
from reader.simulation.handwriting import HandwritingSet, LineSet

PAGE, FIGURES = "evaluation.html", "evaluation.json"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.2%}"


def _evaluated(
    folder: Path | None, sets: Sequence[HandwritingSet | LineSet], wages: Wages
) -> tuple[Json, Json]:
    name = folder.resolve().name if folder else "shipped"
    digits = [s for s in sets if isinstance(s, HandwritingSet)]
    figures, shown = _on_digits(folder, name, digits, wages) if digits else ({"model": name}, {})
    judged = [(s, judge_lines(s, folder)) for s in sets if isinstance(s, LineSet)]
    figures["lines"] = [{"name": s.name, "kind": s.kind, **j.figures(THRESHOLDS)} for s, j in judged]
    return figures, shown | {"worst_lines": [pictures.worst_lines(*pair) for pair in judged]}


def _on_digits(
    folder: Path | None, name: str, sets: Sequence[HandwritingSet], wages: Wages
) -> tuple[Json, Json]:
    reader = digit_reader(folder)
    for digits in sets:
        if not reader.reads([digits.script]):
            raise InputError(
                f"The model {name} does not read {digits.script} numerals. Give one that does with --model."
            )
    by_set = [judge(reader, digits) for digits in sets]
    judged, history = joined(by_set), reader.model.description["history"]
    figures = {
        "model": name,
        "design": reader.model.description["design"],
        **figures_of(judged, wages),
        "sets": [
            {"name": digits.name, "digits": len(j.truth), "accuracy": round(1 - float(j.wrong.mean()), 5)}
            for digits, j in zip(sets, by_set, strict=True)
        ],
        "history": history,
    }
    return figures, {
        "curves": pictures.training_curves(history),
        "map": pictures.embedding_map(reader.model, judged),
        "worst": pictures.worst_mistakes(judged),
    }


def evaluate(
    sets: Sequence[HandwritingSet | LineSet], models: Sequence[Path | None], out: Path, wages: Wages
) -> list[Json]:
    """Write the page and its figures into `out`, and return each model's. None is the shipped model."""
    out.mkdir(parents=True, exist_ok=True)
    evaluated = [_evaluated(folder, sets, wages) for folder in models]
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"percent": _percent, "count": "{:,}".format}
    page = templates.get_template("page.html").render(
        models=[figures | shown for figures, shown in evaluated], wages=wages
    )
    figures = [figures for figures, _ in evaluated]
    write_bytes(out / PAGE, page.encode(errors="replace"))
    write_bytes(out / FIGURES, json.dumps({"format": 1, "models": figures}, indent=1).encode())
    return figures
