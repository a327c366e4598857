"""From a mask's pieces to sub-pixel rings in the photo."""

from collections.abc import Callable, Iterator

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.components import Components
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.runs import Runs
from leafseg_core.nn import sigmoid
from leafseg_core.outline.frame import Frame
from leafseg_core.outline.refine import UNIT
from leafseg_core.outline.result import Leaf

_LEAST_HOLE = 3.0  # pixels
_SHARES = sigmoid((np.arange(256).astype(np.int8) - 0.5) / UNIT)  # indexed by a log-odds' byte

Shares = Callable[[np.ndarray], np.ndarray]  # from flat indices, how much of each pixel the piece covers


def trace_leaves(pieces: Components, log_odds: np.ndarray, frame: Frame) -> list[Leaf]:
    return [trace_piece(runs, lambda pixels: _SHARES[log_odds.take(pixels)], frame) for runs in each_piece(pieces)]


def each_piece(pieces: Components) -> Iterator[Runs]:
    order, stops = np.argsort(pieces.owner, kind="stable"), np.cumsum(np.bincount(pieces.owner)).tolist()
    return (pieces.runs[order[start:stop]] for start, stop in zip([0, *stops], stops, strict=False))


def trace_piece(runs: Runs, shares: Shares, frame: Frame, enlargement: int = 1) -> Leaf:
    """An edge lies where the two pixels beside it keep their shares. `runs` may be of a coarser level."""
    corner = np.array([runs.start.min(), runs.row[0]])
    (left, top), (height, width) = corner.tolist(), runs.shape
    box = Runs(
        (int(runs.row[-1]) + 1 - top, int(runs.stop.max()) - left), runs.row - top, runs.start - left, runs.stop - left
    )

    def crossing(inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
        x, y = outer[:, 0] + left, outer[:, 1] + top
        in_frame = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        both = shares((y * width + x) * in_frame) + shares((inner[:, 1] + top) * width + inner[:, 0] + left)
        return np.where(in_frame, np.clip(both - 0.5, 0.1, 0.9), 0.5)

    rings = [(polygons.signed_area(ring), ring) for ring in trace(box.paint(), crossing) if len(ring) > 6]
    rings = rings or [(polygons.signed_area(ring), ring) for ring in trace(box.paint())]
    rings.sort(key=lambda pair: -abs(pair[0]))
    rings[1:] = [pair for pair in rings[1:] if pair[0] < -_LEAST_HOLE]
    outline, *holes = (frame.ring_in_photo((ring + corner) * enlargement) for _, ring in rings)
    return Leaf(outline, tuple(holes), sum(area for area, _ in rings) * float(frame.zoom.prod()) * enlargement**2)
