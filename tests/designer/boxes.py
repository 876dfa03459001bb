"""Scores box finding, for the tests and the benchmark."""

import cv2
import numpy as np


def share_found(wanted, found):
    """A box is found if a proposal and it share half of the area that they cover together."""
    ours = np.array([box[:4] for box in found], float).reshape(1, -1, 4)
    true = np.array(wanted, float).reshape(-1, 1, 4)
    far = np.minimum(ours[..., :2] + ours[..., 2:], true[..., :2] + true[..., 2:])
    shared = (far - np.maximum(ours[..., :2], true[..., :2])).clip(0).prod(axis=2)
    overlap = shared / (ours[..., 2:].prod(axis=2) + true[..., 2:].prod(axis=2) - shared)
    return (overlap.max(axis=1, initial=0) >= 0.5).mean()


def worn(pixels, page, rng):
    """A page as a poor scan shows it (askew, soft, unevenly lit and noisy), and where its boxes then are."""
    pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    height, width = pixels.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 1.2, 1)
    soft = cv2.GaussianBlur(cv2.warpAffine(pixels, turn, (width, height), borderValue=255), (0, 0), 0.7)
    lit = soft * np.linspace(0.65, 0.95, width) + rng.normal(0, 4, pixels.shape)
    boxes = (
        np.array([cell.box for cell in page.cells if cell.kind not in ("image", "code", "word")])
        * width
        / page.size[0]
    )
    boxes[:, :2] = (boxes[:, :2] + boxes[:, 2:] / 2) @ turn[:, :2].T + turn[:, 2] - boxes[:, 2:] / 2
    return lit.clip(0, 255).astype(np.uint8), boxes
