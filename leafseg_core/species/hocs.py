"""Leafsnap's histograms of curvature over scale (Kumar et al., ECCV 2012), the baseline for naming a leaf."""

import numpy as np

from leafseg_core.imaging.components import find_components, label
from leafseg_core.imaging.distance import distance_to
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.resize import resize

COMMON_AREA = 30_000
LONGEST_SIDE = 800  # a needle would be enormous at the common area
STALK_RADIUS = 6
RADII = tuple(range(2, 52, 2))
BINS = 21
MOST_POINTS = 500


def hocs(mask: np.ndarray) -> np.ndarray:
    """A bool mask's 25 x 2 x 21 bins, flat and summing to 1; zeros for an empty mask."""
    leaf = np.pad(without_stalk(_at_common_area(mask)), RADII[-1] + 1) if mask.any() else mask
    rows, columns = np.nonzero(leaf & ~erode(leaf))
    if len(rows) == 0:
        return np.zeros(len(RADII) * 2 * BINS, np.float32)
    step = -(-len(rows) // MOST_POINTS)
    points = (rows * leaf.shape[1] + columns)[::step, None]
    row_sums = leaf.cumsum(axis=1, dtype=np.int32).ravel()

    def disc(radius: int) -> tuple[np.ndarray, int]:
        down = np.arange(-radius, radius + 1)
        across = np.sqrt((radius + 0.5) ** 2 - down**2).astype(np.intp)
        centres = points + down * leaf.shape[1]
        return (row_sums[centres + across] - row_sums[centres - across - 1]).sum(axis=1), (2 * across + 1).sum()

    shares = []
    for radius in RADII:
        (inside, size), (inner_inside, inner_size) = disc(radius), disc(radius - 1)
        shares += [inside / size, (inside - inner_inside) / (size - inner_size)]
    return soft_histograms(np.array(shares), BINS).ravel() / len(shares)


def intersection(query: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Leafsnap's likeness of one `hocs` to each row of `known`: 1 for the same, 0 for nothing in common."""
    return np.minimum(query, known).sum(axis=1)


def soft_histograms(shares: np.ndarray, bins: int) -> np.ndarray:
    """For each row of values in 0..1, a histogram that sums to 1. A value is split between its two nearest bins."""
    position = np.clip(shares, 0, 1) * (bins - 1)
    low = np.minimum(position.astype(np.intp), bins - 2)
    upper = (position - low).ravel()
    index, size = (low + bins * np.arange(len(shares))[:, None]).ravel(), bins * len(shares)
    counts = np.bincount(index, 1 - upper, size) + np.bincount(index + 1, upper, size)
    return (counts.reshape(-1, bins) / shares.shape[1]).astype(np.float32)


def without_stalk(mask: np.ndarray, radius: int = STALK_RADIUS) -> np.ndarray:
    """Drops the longest thin part that hangs from the leaf at one place only, if it is long enough to be a stalk."""
    core = distance_to(~mask, radius + 1) > radius
    thick = mask & (distance_to(core, radius + 2) <= radius + 1)
    if thick.sum() < mask.sum() / 2:
        return mask
    thin, _ = label(mask & ~thick)
    parts = find_components(thin > 0)
    boxes = parts.boxes()
    lengths = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    for index in np.argsort(-lengths)[: (lengths > 2 * radius).sum()]:
        part = thin == index + 1
        if find_components(dilate(part) & thick).count == 1:
            return mask & ~part
    return mask


def _at_common_area(mask: np.ndarray) -> np.ndarray:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
    crop = np.pad(mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 2)
    zoom = min(np.sqrt(COMMON_AREA / crop.sum()), LONGEST_SIDE / max(crop.shape))
    return resize(crop.astype(np.float32), (round(crop.shape[0] * zoom) + 1, round(crop.shape[1] * zoom) + 1)) > 0.5
