"""One sheet is usually one hand, so its sure digits show how its doubtful ones were meant.

A doubtful shape is likelier a 7 if it is more like this sheet's 7s than like people's 7s in general.
"""

from functools import cache

import numpy as np

from reader.arrays import Array
from reader.recognition.model import SHIPPED
from reader.recognition.views import SIDE

HANDS = "hands.npz"
EXEMPLARY = 0.99
LIKENESS_SCALE = 10
"""Log odds of one hand for each unit of likeness, as the style network is trained."""

OTHER_HANDS = 0.5
"""How many of the sheet's own examples the hands of people in general are worth."""

ONE_HAND = (0.3, 0.8)
"""The mean log odds that the sure digits give each other: on a sheet of many hands, and of one."""

NETWORK_SAY, HAND_SAY = 0.85, 1.2
"""The powers of the network's odds and of the hand's, on a sheet of one hand."""

_PIXELS = np.arange(SIDE, dtype=np.float32)
_BLUR = np.exp(-0.5 * (np.subtract.outer(_PIXELS[::2] + 0.5, _PIXELS) / 1.5) ** 2)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))


def shapes_of(views: Array) -> Array:
    """Blurred ink. The digit networks' embedding would not do: it is trained to forget the hand."""
    ink = np.clip(views[..., 0] - 1.5 * views[..., 1], 0, 1)
    return 8 * _unit((_BLUR @ ink @ _BLUR.T).reshape(len(views), -1))


@cache
def _hands() -> dict[str, Array]:
    """The style network's two layers, and for each script 10 x N styles of people in general."""
    with np.load(SHIPPED / "digit" / HANDS) as saved:
        return {name: saved[name].astype(np.float32) for name in saved.files}


def styles_of(views: Array) -> Array:
    """Unit vectors, which lie close for two writings of one digit by one person."""
    hands = _hands()
    hidden = np.maximum(shapes_of(views) @ hands["kernel1"] + hands["bias1"], 0)
    return _unit(hidden @ hands["kernel2"] + hands["bias2"])


def _evidence(styles: Array, alike: Array, is_example: Array, people: Array) -> Array:
    """Cells x digits: how much likelier a cell's style is in this sheet's hand than in anyone's."""
    usual = np.exp(LIKENESS_SCALE * people @ styles.T).mean(axis=1).T
    return np.asarray(
        (alike @ is_example / usual + OTHER_HANDS) / (is_example.sum(axis=0) - is_example + OTHER_HANDS)
    )


def _no_surer_than_its_like(shifted: Array, digits: Array, alike: Array) -> Array:
    """A writer's odd 2 is misread each time, and the surest of those must not vouch for the others.

    So a digit keeps at least the doubt that the network had, on average, about those which resemble it.
    """
    rows, best, total = np.arange(len(digits)), shifted.argmax(axis=1), digits.sum(axis=1)
    weights = alike * (best[:, None] == best)
    before = total - digits[rows, best]
    least = np.minimum(before, weights @ before / (weights.sum(axis=1) + 1e-9))
    after = total - shifted[rows, best]
    back = np.clip((least - after) / np.maximum(before - after, 1e-9), 0, 1)
    return np.asarray(shifted + back[:, None] * (digits - shifted))


def in_light_of_the_hand(odds: Array, views: Array, script: str) -> Array:
    """Shift each cell's odds among the ten digits of a script. Even a sure digit may prove doubtful."""
    digits = odds[:, :10]
    is_example = digits > EXEMPLARY
    if not is_example.any() or script not in _hands():
        return odds
    styles = styles_of(views)
    alike = np.exp(LIKENESS_SCALE * styles @ styles.T) * (1 - np.eye(len(styles), dtype=np.float32))
    evidence = _evidence(styles, alike, is_example.astype(np.float32), _hands()[script])
    trust = np.interp(np.log(evidence[is_example]).mean(), ONE_HAND, (0, 1))
    shifted = digits ** (1 - trust * (1 - NETWORK_SAY)) * evidence ** (trust * HAND_SAY)
    shifted *= (digits.sum(axis=1) / shifted.sum(axis=1))[:, None]
    return np.hstack([_no_surer_than_its_like(shifted, digits, alike), odds[:, 10:]])
