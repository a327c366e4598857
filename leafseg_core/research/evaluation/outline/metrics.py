"""Sections 4.2, 4.4 and 4.5: from segments to a mask, how well a mask agrees with the truth, and the sign test."""

import numpy as np
from scipy import ndimage, sparse, spatial, stats

from leafseg_core.imaging.colour import saturation_value
from leafseg_core.species.hocs import hocs, intersection

METRICS = {
    "accuracy": "Pixel accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "pixel_f": "Pixel F",
    "boundary_f": "Boundary F, Berkeley",
    "boundary_f_2px": "Boundary F, 2 px",
    "hocs": "HoCS similarity",
}
_BERKELEY_TOLERANCE = 0.0075  # of the diagonal


class Truth:
    """A true mask, with what every comparison needs of it."""

    def __init__(self, mask: np.ndarray) -> None:
        self.mask, self._boundary = mask, _boundary(mask)
        self._hocs = hocs(mask) if mask.any() else None

    def score(self, found: np.ndarray) -> dict[str, float]:
        hits, boundary = int((found & self.mask).sum()), _boundary(found)
        sizes = int(found.sum()), int(self.mask.sum())
        return {
            "accuracy": float(np.mean(found == self.mask)),
            "precision": hits / max(sizes[0], 1),
            "recall": hits / max(sizes[1], 1),
            "pixel_f": 2 * hits / max(sum(sizes), 1),
            "boundary_f": _matched_f(boundary, self._boundary, _BERKELEY_TOLERANCE * np.hypot(*found.shape)),
            "boundary_f_2px": _matched_f(boundary, self._boundary, 2),
            "hocs": self._likeness(found),
        }

    def _likeness(self, found: np.ndarray) -> float:
        if self._hocs is None or not found.any():
            return 0.0
        return float(intersection(hocs(found), self._hocs[None])[0] / intersection(self._hocs, self._hocs[None])[0])


def _boundary(mask: np.ndarray) -> spatial.KDTree:
    return spatial.KDTree(np.argwhere(mask & ~ndimage.binary_erosion(mask)))


def _matched_f(found: spatial.KDTree, true: spatial.KDTree, tolerance: float) -> float:
    """The F-measure when each boundary pixel may pair with one other at most, within the tolerance."""
    pairs = true.sparse_distance_matrix(found, tolerance, output_type="ndarray")
    if not len(pairs):
        return 0.0
    # As a flow from a source through true and found pixels to a sink: SciPy's own matching stalls on long chains.
    source, sink = true.n + found.n, true.n + found.n + 1
    tails = np.concatenate([np.full(true.n, source), pairs["i"], true.n + np.arange(found.n)])
    heads = np.concatenate([np.arange(true.n), true.n + pairs["j"], np.full(found.n, sink)])
    links = sparse.coo_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
    return 2 * int(sparse.csgraph.maximum_flow(links.tocsr(), source, sink).flow_value) / (found.n + true.n)


def best_assignment(segments: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Each segment takes the label that most of it has in truth: an upper bound."""
    return (np.bincount(segments.ravel(), np.where(true, 1, -1).ravel()) > 0)[segments]


def saturation_assignment(segments: np.ndarray, rgb: np.ndarray) -> np.ndarray:
    """Leaf is every segment whose median saturation is above the midpoint of the least and greatest median."""
    numbers, inverse = np.unique(segments, return_inverse=True)
    medians = ndimage.median(saturation_value(rgb)[0], segments, numbers)
    return (medians > (medians.min() + medians.max()) / 2)[inverse]


def sign_test(first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided p value of paired scores. Ties are left out."""
    wins, losses = int((first > second).sum()), int((first < second).sum())
    return float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
