"""Strokes as hard constraints, each spreading to the wrongly labelled region that it lies in."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..graphcut import cut_grid
from ..imaging.components import find_components, label
from ..imaging.morphology import dilate, erode
from .edges import grid_weights
from .evidence import Evidence, settle
from .pyramid import green, planes
from .refine import MARKED, SURE, doubled, quantise
from .strokes import LEAF, NOT_LEAF

_REACH = 0.35  # of the photo's long side
_SWATCHES = 6
_WIDEST_TOLERANCE = 1.6  # in square roots of levels: about 35 levels on paper, and 20 on a dark leaf
_CUT_BUDGET = 300

Window = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Spread:
    """Log-odds for a window of the finest level, above 0 where a stroke's label holds."""

    window: Window
    log_odds: np.ndarray


@dataclass(frozen=True, eq=False)
class Swatches:
    """A stroke's colours, each with how far another colour may be from it and still belong."""

    colours: np.ndarray
    tolerances: np.ndarray

    def log_odds(self, pixels: np.ndarray) -> np.ndarray:
        colours = np.sqrt(planes(pixels.reshape(-1)))
        offsets = colours[:, None] - self.colours[:, :, None]
        nearest = (np.einsum("csn,csn->sn", offsets, offsets) / self.tolerances[:, None] ** 2).min(axis=0)
        return 4 * (1 - np.minimum(nearest, 2)).reshape(pixels.shape)


def apply_marks(evidence: Evidence, marks: np.ndarray, hints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds and the mask under `marks`, which have the finest level's shape.

    `hints` are flat indices of pixels that spread as leaf, but do not bind.
    """
    log_odds, mask = evidence.log_odds.copy(), evidence.mask.copy()
    marked = np.flatnonzero(marks != 0)
    labels = marks.take(marked)
    wrong = (labels == LEAF) != mask.take(marked)
    known, windows = dict(evidence.spreads), []
    evidence.spreads.clear()
    for sign, extra in ((NOT_LEAF, hints[:0]), (LEAF, hints)):
        for seeds in _strokes(evidence, np.concatenate([marked[wrong & (labels == sign)], extra])):
            key = seeds.tobytes()
            spread = evidence.spreads[key] = known.get(key) or _spread(evidence, seeds, sign)
            part = log_odds[spread.window]
            part[:] = np.maximum(part, spread.log_odds) if sign == LEAF else np.minimum(part, -spread.log_odds)
            windows.append(spread.window)
    log_odds.put(marked, labels * MARKED)
    for window in windows:
        mask[window] = settle(np.ascontiguousarray(log_odds[window]), np.ascontiguousarray(evidence.levels[-1][window]))
    mask.put(marked, labels == LEAF)
    return log_odds, mask


def _strokes(evidence: Evidence, pixels: np.ndarray) -> Iterator[np.ndarray]:
    """Flat indices into the finest level, in groups that lie together."""
    if len(pixels):
        row, column = _at_level(evidence, pixels, 0)
        touched = np.zeros(evidence.levels[0].shape, bool)
        touched[row, column] = True
        labels, count = label(touched)
        stroke = labels[row, column]
        yield from (pixels[stroke == number + 1] for number in range(count))


def _at_level(evidence: Evidence, pixels: np.ndarray, level: int) -> tuple[np.ndarray, np.ndarray]:
    row, column = np.divmod(pixels, evidence.mask.shape[1])
    halvings = len(evidence.levels) - 1 - level
    return row >> halvings, column >> halvings


def _spread(evidence: Evidence, seeds: np.ndarray, sign: int) -> Spread:
    """Cut out the stroke's region at the coarsest level, then double it, judging only its rim afresh."""
    levels, swatches = evidence.levels, _swatches(evidence, seeds, sign)
    row, column = _at_level(evidence, seeds, 0)
    near = _around(row, column, int(_REACH * max(levels[0].shape)))
    disputed = sign * evidence.survey.log_odds[near] < 2
    gain = np.where(disputed, swatches.log_odds(levels[0][near]), -1)
    seeded = row - near[0].start, column - near[1].start
    gain[seeded] = np.inf
    parts, _ = label(cut_grid(gain, *grid_weights(green(levels[0][near]), 4), _CUT_BUDGET))
    region = parts == parts[seeded[0][0], seeded[1][0]]
    inner = _around(*np.nonzero(region), 2)
    top, left = near[0].start + inner[0].start, near[1].start + inner[1].start
    region = region[inner]
    # Pixels are sure, in doubt, or left alone: 1, 0, -1.
    state = erode(region).view(np.int8) + dilate(region).view(np.int8) - np.int8(1)
    for pixels in levels[1:]:
        top, left = 2 * top, 2 * left
        window = np.s_[top : top + 2 * state.shape[0], left : left + 2 * state.shape[1]]
        state = doubled(state, pixels[window].shape)
    log_odds, in_doubt = state * np.int8(SURE), state == 0
    odds = swatches.log_odds(levels[-1][window][in_doubt])
    # The blend of leaf and background at the old edge must go over too, or it would stay as a hairline.
    log_odds[in_doubt] = np.where(odds > -2, quantise(odds), -SURE)
    agrees = sign * evidence.log_odds[window] > 0
    seam = dilate(log_odds > 0, len(levels) - 2) & (dilate(agrees, len(levels) - 2))
    log_odds[seam & erode(dilate(agrees | (log_odds > 0), 2), 2)] = SURE
    return Spread(window, log_odds)


def _swatches(evidence: Evidence, seeds: np.ndarray, sign: int) -> Swatches:
    """A colour's tolerance stops well short of the usual colour of the other side, so that a slip does not flood."""
    sample = np.sqrt(planes(evidence.levels[-1].take(seeds[:: len(seeds) // 200 + 1])))
    by_brightness = sample[:, np.argsort(sample.sum(axis=0), kind="stable")]
    colours = by_brightness[:, ((np.arange(_SWATCHES) + 0.5) * sample.shape[1] / _SWATCHES).astype(int)]
    others = evidence.levels[0][sign * evidence.survey.log_odds < 0]
    if not len(others):
        return Swatches(colours, np.full(_SWATCHES, _WIDEST_TOLERANCE, np.float32))
    others = np.sqrt(planes(others[:: len(others) // 200 + 1]))
    apart = np.sort(np.sqrt(((colours[:, :, None] - others[:, None]) ** 2).sum(axis=0)), axis=1)
    return Swatches(colours, np.clip(0.6 * apart[:, apart.shape[1] * 2 // 5], 0.01, _WIDEST_TOLERANCE))


def _around(rows: np.ndarray, columns: np.ndarray, margin: int) -> Window:
    vertical, horizontal = (slice(max(0, int(at.min()) - margin), int(at.max()) + margin + 1) for at in (rows, columns))
    return vertical, horizontal
