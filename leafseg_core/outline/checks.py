"""Two things that hold in any photo, which put the survey's network right where its training did not reach."""

import numpy as np

from leafseg_core.imaging.components import label
from leafseg_core.imaging.morphology import dilate, erode

_MOSTLY, _COMMON = 0.85, 0.02  # a leaf's colour: this share of its pixels are leaf, and this much of the photo besides
_EDGE = 0.11  # the least change across three pixels, in some channel, that makes an edge


def has_leaf_colour(log_odds: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """A colour that is common in this photo, and nearly always leaf, is always leaf.

    The network goes much by shape, and may take a straight-edged piece of leaf for a ruler.
    """
    bins = ((pixels >> 3 & 0x1F) | (pixels >> 6 & 0x3E0) | (pixels >> 9 & 0x7C00)).astype(np.intp)
    counts = np.bincount(bins.ravel())
    leaf = np.bincount(bins[log_odds > 0], minlength=len(counts))
    return (leaf > _MOSTLY * counts + _COMMON * bins.size)[bins]


def is_edgeless(log_odds: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """A patch that mostly fades into the background with no edge is no leaf: it is tinted or shaded paper."""
    is_smooth = np.ones(log_odds.shape, bool)
    for channel in colours:
        brightest = dilate(channel)
        is_smooth &= brightest - erode(channel) < _EDGE * brightest + 1
    inside = is_smooth & (log_odds > 0)
    fades = inside & dilate(is_smooth & ~inside)
    if not fades.any():
        return fades
    patches, count = label(inside)
    fading, rim = (np.bincount(patches[where], minlength=count + 1) for where in (fades, inside & ~erode(inside)))
    return dilate((fading > 0.5 * rim)[patches], 4) & erode(dilate(is_smooth)) & (log_odds < 6)
