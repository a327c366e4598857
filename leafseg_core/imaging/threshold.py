"""Otsu's threshold."""

import numpy as np


def otsu(values: np.ndarray, bins: int = 256) -> float:
    """The level at which `values > level` splits the values with the most variance between the two classes."""
    counts, edges = np.histogram(values, bins)
    centres = (edges[:-1] + edges[1:]) / 2
    below, moment = np.cumsum(counts, dtype=float), np.cumsum(counts * centres)
    between = (moment[-1] * below - moment * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return float(edges[np.argmax(between) + 1]) if between.any() else float(edges[-1])
