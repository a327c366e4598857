"""Decides which one leaf of a photo a tap or a line was meant for."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging.polygons import miss
from leafseg_core.outline import Leaf

PROBES = 9  # the points of a line that are weighed


def is_meant_for(leaf: Leaf, leaves: Sequence[Leaf], mark: Sequence[Sequence[float]], reach: float) -> bool:
    """Whether the points of `mark` come within `reach` of `leaf`, and lie nearer to it than to any other of `leaves`.

    `reach` is a share of the square root of the leaf's area. A leaf that lies within another's outline beats that one.
    """
    points = np.reshape(mark, (-1, 2))
    if not len(points):
        return False
    points = points[np.linspace(0, len(points) - 1, min(PROBES, len(points))).astype(int)]
    slack = reach * leaf.area_px**0.5
    if _outside_box(leaf, points).min() > slack or (misses := _misses(leaf, points)).min() > slack:
        return False
    rivals = (other for other in leaves if other is not leaf and _outside_box(other, points).mean() <= misses.mean())
    return all((misses.mean(), leaf.area_px) <= (_misses(other, points).mean(), other.area_px) for other in rivals)


def _misses(leaf: Leaf, points: np.ndarray) -> np.ndarray:
    return np.array([miss(leaf.outline, point) for point in points])


def _outside_box(leaf: Leaf, points: np.ndarray) -> np.ndarray:
    """A quick lower bound on `_misses`."""
    return np.maximum(leaf.outline.min(0) - points, points - leaf.outline.max(0)).max(1)
