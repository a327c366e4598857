"""Finds what the first look missed. The photo's own colours nominate regions, and the judge settles each.

EM (Soares and Jacobs, section 3.1) is fitted to the photo once its background has been divided out. Wherever it
disagrees with the map so far lies a nominee: a small leaf, a stalk, a hole; or a shadow, gloss or a coin.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.outline.coarse import CELL, Context
from leafseg_core.outline.paper import em
from leafseg_core.outline.pyramid import planes, whole_cells
from leafseg_core.outline.refine import SURE, neighbours
from leafseg_core.outline.windows import Windows

UNLIKE_ABOVE, _LIKE_BELOW, EDGE = 0.33, 0.36, 0.5  # see `contrast`
LEAST_AREA = 2.5e-5  # of the photo, for a nominee outside the leaves: 1.5 mm² of an A4 page
LEAST_HOLE = 5e-6  # the same inside them: a hole of 0.6 mm
_LEAST_PIXELS = 4
_PIXELS_PER_NOMINEE = 700  # bounds the time on a picture of noise; the largest nominees come first
_BLACK_LEVEL = 20
_VIVID = 0.6  # the saturation that counts as a contrast of 1
_EM_SAMPLES = 10_000
_FAR_COLOURS = em.CENTRES[:, 0] - em.CENTRES[:, 1] > -0.65  # of the histogram's cells, those well away from white
_TYPICAL_LEAF = int(0.55 * em.BINS) * em.BINS + int(0.35 * em.BINS)  # a cell that stands in if the photo has no other


@dataclass(frozen=True, eq=False)
class Nominees:
    regions: Components
    is_inside: np.ndarray  # of each: whether the map takes it for leaf
    contrast: np.ndarray
    are_all: bool  # False if the smallest were left out

    @cached_property
    def mean_contrasts(self) -> np.ndarray:
        return self.regions.mean_at(self.contrast)

    def only(self, keep: np.ndarray) -> Nominees:
        return replace(self, regions=self.regions.only(keep), is_inside=self.is_inside[keep])


def contrast(pixels: np.ndarray, level: int, context: Context) -> np.ndarray:
    """Where each pixel lies between EM's two Gaussians: 0 at the background's mean, and 1 at the other's.

    A vivid colour stands out whatever they are: beside dark leaves, the line between them is blind to a yellow one.
    """
    side, (height, width) = CELL << level, pixels.shape
    colours = planes(whole_cells(pixels, side))
    colours += _BLACK_LEVEL
    gains = (1 / (context.background_colour + _BLACK_LEVEL)).repeat(side, axis=2)
    colours.reshape(3, -1, side, colours.shape[2])[:] *= gains[:, :, None]
    red, green, blue = colours[:, :height, :width]
    value, whiteness = np.maximum(red, green), np.minimum(red, green)
    np.maximum(value, blue, out=value)
    np.minimum(whiteness, blue, out=whiteness)
    inverse = np.reciprocal(value)
    whiteness *= inverse  # 1 - saturation
    np.minimum(value, inverse, out=value)  # on a dark ground a leaf is the brighter

    step = int(np.sqrt(pixels.size / _EM_SAMPLES)) + 1
    counts = em.histogram(em.bins_of(1 - whiteness[::step, ::step], value[::step, ::step]))
    counts[_TYPICAL_LEAF] += 1
    (other, background), covariance = em.fit(counts, _FAR_COLOURS)
    slope = np.linalg.solve(covariance, other - background)
    slope /= slope @ (other - background)
    per_saturation, per_value = slope.astype(np.float32)
    value *= per_value
    value -= whiteness * per_saturation
    value += np.float32(per_saturation - slope @ background)
    whiteness -= 1
    whiteness *= -1 / _VIVID
    return np.maximum(value, whiteness, out=value)


def nominate(pixels: np.ndarray, level: int, context: Context, mask: np.ndarray) -> Nominees:
    """The map's own edge is left to the refinement, so no nominee lies within a pixel of it."""
    unlike, near_leaves = contrast(pixels, level, context), dilate(mask)
    regions = find_components(((unlike > UNLIKE_ABOVE) & ~near_leaves) | ((unlike < _LIKE_BELOW) & erode(mask)))
    areas = regions.areas()
    is_inside = regions.total(mask[regions.runs.row, regions.runs.start]) > 0
    is_kept = areas >= np.maximum(np.where(is_inside, LEAST_HOLE, LEAST_AREA) * mask.size, _LEAST_PIXELS)
    most = mask.size // _PIXELS_PER_NOMINEE
    are_all = bool(np.count_nonzero(is_kept & ~is_inside) <= most)
    is_kept[np.argsort(-areas * is_kept, kind="stable")[most:]] = False
    return Nominees(regions.only(is_kept), is_inside[is_kept], unlike, are_all)


def overturn(log_odds: np.ndarray, nominees: Nominees, windows: Windows, maps: np.ndarray) -> np.ndarray:
    """Change the map in place where the judge's `maps` side with the colours. Returns each region's share changed."""
    regions, is_inside = nominees.regions, nominees.is_inside
    against = np.where(is_inside[:, None, None], -maps, maps)
    is_contested = regions.total(windows.read_runs(against) > 0) > 0  # spares a look at every pixel
    owner, rows, columns = regions.pixels(is_contested)
    is_changed = windows.read(against, owner, rows, columns) > 0
    for to_leaf in (False, True):
        chosen = is_changed & (is_inside[owner] != to_leaf)
        # With their neighbours of like colour, which closes the gap that was left along the map's edge.
        near = neighbours(log_odds.shape, rows[chosen], columns[chosen]).ravel()
        values = nominees.contrast.take(near)
        log_odds.put(near[values > UNLIKE_ABOVE if to_leaf else values < EDGE], SURE - 1 if to_leaf else 1 - SURE)
    return np.bincount(owner, is_changed, regions.count) / regions.areas()
