"""The networks of the Bihar and Pashto papers, for comparison with ours.

Neither text gives its layers' widths, so those are our choice. Each sees the box alone, at 32 x 32.
"""

from collections.abc import Callable

import keras
from keras import layers

from reader.recognition.views import SIDE
from reader.training.networks import EMBEDDING_SIZE, Tensor

TRIPLET_MARGIN = 0.1
USUAL_RATE = 1e-3
RATES = {"bihar-vgg16": 1.5e-4}
"""From random weights, so deep a network learns nothing at the usual rate."""


def _five_convolutions(x: Tensor, *, normalised: bool) -> Tensor:
    for filters in (32, 64, 128, 128, 256):
        x = layers.Conv2D(filters, 3, padding="same", activation="relu", kernel_initializer="he_normal")(x)
        x = layers.MaxPooling2D()(x)
        if normalised:
            x = layers.BatchNormalization(momentum=0.9)(x)
    return layers.Flatten()(x)


def _dense(x: Tensor) -> Tensor:
    return layers.Dropout(0.5)(layers.Dense(EMBEDDING_SIZE, activation="relu")(x))


def _direct(x: Tensor) -> Tensor:
    return _dense(_five_convolutions(x, normalised=True))


def _vgg16(x: Tensor) -> Tensor:
    """From random weights, where the paper had ImageNet's. It then needs batch normalisation to learn."""
    for filters, depth in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3)):
        for _ in range(depth):
            x = layers.Conv2D(filters, 3, padding="same", use_bias=False)(x)
            x = layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x))
        x = layers.MaxPooling2D()(x)
    return _dense(layers.Flatten()(x))


def _triplet(x: Tensor) -> Tensor:
    """Without the paper's dropout, under which the embedding collapses in a short training."""
    features = _five_convolutions(x, normalised=False)
    return layers.UnitNormalization()(layers.Dense(EMBEDDING_SIZE)(features))


def _blank(x: Tensor) -> Tensor:
    for filters in (6, 16):
        x = layers.MaxPooling2D()(layers.Conv2D(filters, 5, activation="relu")(x))
    return layers.Dense(84, activation="relu")(layers.Dense(120, activation="relu")(layers.Flatten()(x)))


def _pashto_convolutions(x: Tensor) -> Tensor:
    for filters in (32, 64):
        x = layers.MaxPooling2D()(layers.Conv2D(filters, 3, activation="relu")(x))
    return x


def _pashto_cnn(x: Tensor) -> Tensor:
    return layers.Dense(EMBEDDING_SIZE, activation="relu")(layers.Flatten()(_pashto_convolutions(x)))


def _pashto_cnn_lstm(x: Tensor) -> Tensor:
    """The rows of the feature map are the time steps."""
    maps = _pashto_convolutions(x)
    return layers.LSTM(EMBEDDING_SIZE, unroll=True)(layers.Reshape((maps.shape[1], -1))(maps))


TRUNKS: dict[str, Callable[[Tensor], Tensor]] = {
    "bihar-direct": _direct,
    "bihar-vgg16": _vgg16,
    "bihar-triplet": _triplet,
    "bihar-blank": _blank,
    "pashto-cnn": _pashto_cnn,
    "pashto-cnn-lstm": _pashto_cnn_lstm,
}


def build_paper_network(design: str, classes: int) -> keras.Model:
    crops = keras.Input((SIDE, SIDE, 1))
    embedding = TRUNKS[design](crops)
    return keras.Model(
        crops, {"scores": layers.Dense(classes, name="scores")(embedding), "embedding": embedding}
    )
