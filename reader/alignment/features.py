"""Finds a form on a scan by its print alone, turned any way: ORB for speed, SIFT for the hard ones."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from reader.alignment.blank_page import BlankPage
from reader.alignment.warp import project, scaling
from reader.arrays import Array, Grey, Points
from reader.pages.lighting import evened, shrunk

MIN_MATCHES = 8
"""Twice what a homography needs, so that a wrong one shows."""

CLEARLY_BEST = 0.8
"""A match counts if it is this much nearer than the next: Lowe's ratio. Boxes all look alike."""

TOLERANCE = 0.005
"""Of the picture's length: how far a match may lie off the homography, as bent paper puts it."""


class Method(NamedTuple):
    sift: bool
    side: int
    """The long side at which the scan is searched."""

    keypoints: int


SIFT = Method(sift=True, side=1000, keypoints=2500)
ORB_IN_DETAIL = Method(sift=False, side=1200, keypoints=2000)
METHODS = (Method(False, 900, 1200), ORB_IN_DETAIL, SIFT, Method(True, 1700, 4000))


class Features(NamedTuple):
    method: Method
    points: Points
    descriptors: Array | None


def find_features(grey: Grey, method: Method) -> Features:
    scale = min(1, method.side / max(grey.shape))
    small = evened(shrunk(grey, scale))
    if method.sift:
        detector: cv2.Feature2D = cv2.SIFT.create(method.keypoints, contrastThreshold=0.03)
    else:
        detector = cv2.ORB.create(method.keypoints, scaleFactor=1.25, nlevels=4, edgeThreshold=19)
    keypoints, descriptors = detector.detectAndCompute(small, None)
    points = np.array([keypoint.pt for keypoint in keypoints]).reshape(-1, 2)
    return Features(method, project(points, scaling(1 / scale)), descriptors)


@lru_cache(maxsize=256)
def _printed_features(blank: BlankPage, method: Method) -> Features:
    """Of ORB's, the half that are least like any other on the page: the rest cost time and seldom match."""
    features = find_features(blank.picture, method)
    if method.sift or features.descriptors is None or len(features.points) < method.keypoints // 2:
        return features
    bits = np.unpackbits(features.descriptors, axis=1).astype(np.float32) - 0.5
    elsewhere = np.abs(features.points[:, None] - features.points).max(axis=2) > 8
    kept = np.argsort((bits @ bits.T * elsewhere).max(axis=1))[: method.keypoints // 2]
    return Features(method, features.points[kept], features.descriptors[kept])


def homography_from_features(blank: BlankPage, scanned: Features) -> Array | None:
    printed = _printed_features(blank, scanned.method)
    if printed.descriptors is None or scanned.descriptors is None or len(scanned.points) < MIN_MATCHES:
        return None
    matcher = cv2.BFMatcher(cv2.NORM_L2 if scanned.method.sift else cv2.NORM_HAMMING)
    pairs = matcher.knnMatch(printed.descriptors, scanned.descriptors, k=2)
    clear = sorted(
        (a.distance / b.distance, a.queryIdx, a.trainIdx)
        for a, b in pairs
        if a.distance < CLEARLY_BEST * b.distance
    )
    matches = {there: here for _, here, there in reversed(clear)}
    if len(matches) < MIN_MATCHES:
        return None
    tolerance = TOLERANCE * np.ptp(scanned.points, axis=0).max()
    source, target = printed.points[list(matches.values())], scanned.points[list(matches)]
    homography, inliers = cv2.findHomography(source, target, cv2.USAC_MAGSAC, tolerance, maxIters=4000)
    return homography if homography is not None and inliers.sum() >= MIN_MATCHES else None
