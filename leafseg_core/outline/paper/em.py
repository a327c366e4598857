"""Section 3.1: two Gaussians in saturation and value, fitted by EM to a weighted histogram."""

import numpy as np

from leafseg_core.imaging.colour import saturation_value
from leafseg_core.imaging.filters import blur

BINS = 64
CENTRES = (np.stack(np.divmod(np.arange(BINS * BINS), BINS), axis=1) + 0.5) / BINS  # saturation, value
_FIRST_MEANS = np.array([[0.55, 0.35], [0.05, 0.9]])  # leaf, paper
_KERNEL_BINS = 1.5

# The untrained weighting: a region of saturated or dark colours, set by eye.
DRAWN_LEAF_REGION = CENTRES[:, 0] - CENTRES[:, 1] > -0.3


def colour_bins(rgb: np.ndarray) -> np.ndarray:
    """Each pixel's cell in the flat saturation-value histogram."""
    return bins_of(*saturation_value(rgb))


def bins_of(saturation: np.ndarray, value: np.ndarray) -> np.ndarray:
    row, column = ((part * (BINS - 1e-3)).astype(np.intp) for part in (saturation, value))
    return row * BINS + column


def histogram(bins: np.ndarray) -> np.ndarray:
    return np.bincount(bins.ravel(), minlength=BINS * BINS).astype(float)


def learn_leaf_region(leaf_counts: np.ndarray, background_counts: np.ndarray) -> np.ndarray:
    """The cells where the kernel density estimate of leaf pixels exceeds that of the background."""
    leaf, background = (
        blur((counts / counts.sum()).reshape(BINS, BINS), _KERNEL_BINS).ravel()
        for counts in (leaf_counts, background_counts)
    )
    return np.where(leaf + background > 0, leaf > background, DRAWN_LEAF_REGION)


def leaf_log_odds(bins: np.ndarray, leaf_region: np.ndarray) -> np.ndarray:
    """Each pixel's log-odds of being leaf under equation 1: equal priors and one shared covariance."""
    return _log_odds(CENTRES, *fit(histogram(bins), leaf_region)).astype(np.float32)[bins]


def fit(counts: np.ndarray, leaf_region: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The means of leaf and background, and their covariance.

    Pixels in `leaf_region` and pixels outside it get the same total weight, so that a needle counts as
    much as its paper.
    """
    used = np.flatnonzero(counts)
    colours, inside = CENTRES[used], leaf_region[used]
    weight = counts[used] / np.bincount(inside, counts[used], 2)[inside.astype(np.intp)]
    weight /= weight.sum()
    moments = (colours.T * weight) @ colours + np.eye(2) / (12 * BINS**2)  # with the spread within a cell
    means, covariance = _FIRST_MEANS, 0.02 * np.eye(2)
    for _ in range(40):
        is_leaf = 0.5 + 0.5 * np.tanh(_log_odds(colours, means, covariance) / 2)
        shares = np.stack([is_leaf, 1 - is_leaf]) * weight + 1e-12
        totals = shares.sum(axis=1)
        previous, means = means, shares @ colours / totals[:, None]
        covariance = moments - (means.T * totals) @ means
        if np.abs(means - previous).max() < 1e-3:
            break
    return means, covariance


def _log_odds(colours: np.ndarray, means: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """With a shared covariance the quadratic terms cancel, and what is left is linear."""
    return (colours - means.mean(axis=0)) @ np.linalg.solve(covariance, means[0] - means[1])
