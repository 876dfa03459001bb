"""Writes a model folder: each network's weights, their conversion for LiteRT, and the description."""

import json
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import keras
import numpy as np

from reader.arrays import Array
from reader.quiet import quietly
from reader.recognition.model import DESCRIPTION, MODEL_FORMAT, damaged, scripts_in
from reader.training.fit import Course, History

EXAMPLES = 512
EMBEDDING_GAIN = 32
"""The embedding shares one range of bytes with the scores, so it is brought to their size."""


def describe(
    folder: Path,
    kind: str,
    design: str,
    course: Course,
    shares: Array,
    history: dict[str, History],
    reads: Sequence[str] = (),
) -> None:
    description = {
        "format": MODEL_FORMAT,
        "kind": kind,
        "design": design,
        "view": course.view,
        "reads": reads or scripts_in(course.classes),
        "classes": course.classes,
        "shares": shares.round(6).tolist(),
        "history": history,
    }
    (folder / DESCRIPTION).write_text(json.dumps(description) + "\n", encoding="utf-8")


def save_weights(network: keras.Model, path: Path) -> None:
    # Half precision halves the wheel; the running variances of batch normalisation need the range.
    halved = [w.astype(np.float16) if w.ndim > 1 else w for w in network.get_weights()]
    np.savez_compressed(path, *halved)


def load_weights(network: keras.Model, path: Path) -> None:
    try:
        with np.load(path) as saved:
            network.set_weights([saved[name].astype(np.float32) for name in saved.files])
    except (OSError, EOFError, ValueError, BadZipFile) as error:
        raise damaged(path) from error


def blend(network: keras.Model, earlier: Sequence[Array], share: float) -> None:
    """Move a network part of the way back to the weights that it was trained from, so it forgets less."""
    pairs = zip(earlier, network.get_weights(), strict=True)
    network.set_weights([new + share * (old - new) for old, new in pairs])


def convert_to_litert(network: keras.Model, path: Path, examples: Array | None = None) -> None:
    """Given `examples` of its input, the network computes in bytes, which is about three times as fast."""
    import tensorflow as tf

    # Plain values in place of variables, which the converter cannot fold into the convolutions.
    constants = [(variable, tf.constant(variable.numpy())) for variable in network.variables]

    def forward(crops: object) -> object:
        with keras.StatelessScope(constants):
            outputs = network(crops, training=False)
        if not isinstance(outputs, dict):
            return outputs
        return tf.concat([outputs["scores"], outputs["embedding"] * EMBEDDING_GAIN], axis=1)

    traced = tf.function(forward).get_concrete_function(tf.TensorSpec((1, *network.input_shape[1:])))
    with quietly():
        converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if examples is None:
            converter.target_spec.supported_types = [tf.float16]
        else:
            converter.representative_dataset = lambda: ([example[None]] for example in examples)
        path.write_bytes(converter.convert())
