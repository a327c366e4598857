"""Strokes as hard constraints in the cut, which is made again only around those that contradict it."""

from collections.abc import Iterator

import numpy as np

from leafseg_core.imaging.components import label
from leafseg_core.outline.evidence import Evidence, settle
from leafseg_core.outline.refine import MARKED
from leafseg_core.outline.spreading import around, spread
from leafseg_core.outline.strokes import LEAF


def apply_marks(
    evidence: Evidence, marks: np.ndarray | None, hints: list[list[float]]
) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds and the mask under `marks`, which have the finest level's shape.

    `hints` are (x, y) points that spread as leaf if they can, but do not bind.
    """
    log_odds, mask = evidence.log_odds.copy(), evidence.mask.copy()
    marks = np.zeros(mask.shape, np.int8) if marks is None else marks
    marked, hinted = np.flatnonzero(marks != 0), np.array([int(y) * mask.shape[1] + int(x) for x, y in hints], np.intp)
    says_leaf = marks.take(marked) == LEAF
    wrong = says_leaf != mask.take(marked)
    known, windows = dict(evidence.spreads), []
    evidence.spreads.clear()
    for is_leaf, pixels in (
        (False, marked[wrong & ~says_leaf]),
        (True, np.concatenate([marked[wrong & says_leaf], hinted])),
    ):
        for seeds in _strokes(evidence, pixels):
            key = seeds.tobytes()
            found = evidence.spreads[key] = known[key] if key in known else spread(evidence, seeds, is_leaf)
            windows.append(found.window if found else around(*np.divmod(seeds, mask.shape[1]), 4))
            if found:
                part = log_odds[found.window]
                part[:] = np.maximum(part, found.log_odds) if is_leaf else np.minimum(part, -found.log_odds)
    log_odds.put(marked, np.where(says_leaf, MARKED, -MARKED))
    for window in windows:
        mask[window] = settle(log_odds[window].copy(), evidence.levels[-1][window].copy())
    mask.put(marked, says_leaf)
    return log_odds, mask


def _strokes(evidence: Evidence, pixels: np.ndarray) -> Iterator[np.ndarray]:
    """Flat indices into the finest level, in groups that lie together."""
    if len(pixels):
        row, column = (place >> (len(evidence.levels) - 1) for place in np.divmod(pixels, evidence.mask.shape[1]))
        touched = np.zeros(evidence.levels[0].shape, bool)
        touched[row, column] = True
        labels, count = label(touched)
        stroke = labels[row, column]
        yield from (pixels[stroke == number + 1] for number in range(count))
