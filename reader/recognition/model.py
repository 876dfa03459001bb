"""A model folder on LiteRT: a quick network for every cell, and a careful one for the doubtful."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from formkit.errors import InputError
from formkit.files import Json, parse_json, read_bytes
from reader.arrays import Array, Grey
from reader.quiet import quietly
from reader.recognition.framing import DIGIT
from reader.recognition.views import UNCHANGED, VIEWS, show

SHIPPED = Path(__file__).parent.parent / "models"
MODEL_FORMAT = 1
DESCRIPTION = "model.json"
LINE = "line"
"""Both the view and the only network of a model for open cells."""

CAREFUL_SAY = 0.75
"""The careful network's weight in a second opinion; the rest is the quick one's."""

OTHER_KINDS = ("number", "word", "letter")
NOT_DIGITS = ("blank", "void", "other", "letter")
"""A digit model's last classes. Latin letters stand apart, as many are digits of other scripts."""


def digit_classes(scripts: Sequence[str]) -> list[str]:
    return [f"{script}:{digit}" for script in scripts for digit in range(10)] + [*NOT_DIGITS]


def scripts_in(classes: Sequence[str]) -> list[str]:
    return [name.removesuffix(":0") for name in classes if name.endswith(":0")]


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Copy the model's folder again.")


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Outputs(NamedTuple):
    odds: Array
    embedding: Array


def open_network(path: Path) -> Any:
    """LiteRT's interpreter, which has no types."""
    from ai_edge_litert.interpreter import Interpreter

    try:
        with quietly():
            runner = Interpreter(model_content=read_bytes(path, 500), num_threads=1)
            runner.allocate_tensors()
    except (RuntimeError, ValueError) as error:
        raise damaged(path) from error
    return runner


class Network:
    def __init__(self, path: Path, classes: int) -> None:
        self._classes, self._runner = classes, open_network(path)
        (source,), (result,) = self._runner.get_input_details(), self._runner.get_output_details()
        self._input, self._output = self._runner.tensor(source["index"]), self._runner.tensor(result["index"])
        self._width = int(result["shape"][-1])
        if self._width < classes:
            raise damaged(path)

    def __call__(self, crops: Array) -> Outputs:
        # One crop at a time stays in the cache, and is as fast as a batch.
        raw = np.empty((len(crops), self._width), np.float32)
        for index, crop in enumerate(crops):
            self._input()[0] = crop
            self._runner.invoke()
            raw[index] = self._output()[0]
        scores, embedding = raw[:, : self._classes].astype(np.float64), raw[:, self._classes :]
        return Outputs(softmax(scores), embedding / (np.linalg.norm(embedding, axis=1, keepdims=True) + 1e-9))


def read_description(folder: Path) -> Json:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(f"{folder} is not a model. Give the folder that `formkit train` wrote.")
    description: Json = parse_json(read_bytes(path, 10), path)
    try:
        if description["format"] > MODEL_FORMAT:
            raise InputError(
                f"The model {folder} has format {description['format']}, and this formkit reads up "
                f"to format {MODEL_FORMAT}. Upgrade formkit."
            )
        sound = (
            description.keys() >= {"kind", "design"}
            and description["view"] in (*VIEWS, UNCHANGED, LINE)
            and np.array(description["shares"], float).shape == (len(description["classes"]),)
            and set(description["reads"]) <= set(scripts_in(description["classes"]))
            and description["history"].keys() <= {"quick", "careful", LINE}
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        sound = False
    if not sound:
        raise damaged(path)
    return description


def folder_for(kind: str, own: Path | None) -> Path:
    """The model for a kind of cell. A user's folder holds digits itself, and other kinds in folders."""
    if own is not None:
        found = {name: own / name for name in OTHER_KINDS if (own / name).is_dir()}
        if not found or (own / DESCRIPTION).exists():
            found["digit"] = own
        if kind in found:
            return found[kind]
    return SHIPPED / kind


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.description = read_description(folder)
        self.classes: list[str] = self.description["classes"]

    def show(self, pairs: Grey) -> Array:
        """Crops as this model's networks take them."""
        return show(self.description["view"], pairs)

    def refuse_damaged(self) -> None:
        """Open a user's networks now, so that a bad file stops a run and does not fail each page."""
        if not self.folder.is_relative_to(SHIPPED):
            for size in dict.fromkeys(["quick", *self.description["history"]]):
                try:
                    getattr(self, size)(self.show(np.full((1, DIGIT.side, DIGIT.side, 2), 255, np.uint8)))
                except ValueError as error:
                    raise damaged(self.folder / f"{size}.tflite") from error

    @cached_property
    def quick(self) -> Network:
        return Network(self.folder / "quick.tflite", len(self.classes))

    @cached_property
    def careful(self) -> Network:
        return Network(self.folder / "careful.tflite", len(self.classes))

    def second_opinion(self, crops: Array, first: Array, bold: Array | bool = False) -> Array:
        """The odds of both networks together, for crops that the quick one gave `first`.

        Where it is `bold`, the quick network's doubt does not linger if the careful one has none.
        """
        if "careful" not in self.description["history"] or not len(crops):
            return first
        second = self.careful(crops).odds
        product = second**CAREFUL_SAY * first ** (1 - CAREFUL_SAY)
        mean = CAREFUL_SAY * second + (1 - CAREFUL_SAY) * first
        return np.where(np.reshape(bold, (-1, 1)), product / product.sum(axis=1, keepdims=True), mean)


@lru_cache(maxsize=8)
def load_model(folder: Path) -> Model:
    return Model(folder)
