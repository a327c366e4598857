"""Join the pieces of one leaf where its stalk was too faint to follow, and keep separate leaves apart."""

from dataclasses import dataclass

import numpy as np

from ..imaging.components import Components
from .refine import MARKED, UNIT

_MOST_PIECES = 120
_MOST_POINTS = 250
_WIDEST_GAP = 0.06  # this and the gaps below are shares of the photo's long side


@dataclass(frozen=True, eq=False)
class Gap:
    pieces: tuple[int, int]
    ends: np.ndarray  # two (column, row)
    length: float


def join_pieces(pieces: Components, mask: np.ndarray, log_odds: np.ndarray, always: bool) -> np.ndarray | None:
    """The mask with thin bridges between pieces that belong together, or None if none do.

    With `always`, every piece belongs to the one leaf.
    """
    side = max(mask.shape)
    areas, boxes = pieces.areas(), pieces.boxes()
    extents = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    group, joined = list(range(pieces.count)), None
    for gap in sorted(_gaps(pieces, boxes, side * (2 if always else _WIDEST_GAP)), key=lambda gap: gap.length):
        first, second = (group[piece] for piece in gap.pieces)
        if first == second:
            continue
        column, row = np.rint(np.linspace(gap.ends[0], gap.ends[1], int(gap.length) + 2)).astype(np.intp).T
        trail = log_odds[row, column]
        if trail.min() == -MARKED:
            continue
        pair = list(gap.pieces)
        if always or _belong_together(gap, mask, trail, areas[pair], extents[pair].min()):
            joined = mask.copy() if joined is None else joined
            joined[row, column] = True
            group = [first if number == second else number for number in group]
    return joined


def _belong_together(gap: Gap, mask: np.ndarray, trail: np.ndarray, areas: np.ndarray, least_extent: float) -> bool:
    side = max(mask.shape)
    width = gap.length / side
    if least_extent < 1.2 * gap.length:  # a crumb beside the leaf
        return False
    thin_ends = sum(_is_thin(mask, end, round(side / 80)) for end in gap.ends.tolist())
    if np.mean(trail > -3 * UNIT) > 0.8:  # something faint lies along the way
        return thin_ends > 0 or areas.min() < 0.3 * areas.max()
    return width < (0.0, 0.012, 0.03)[thin_ends]


def _is_thin(mask: np.ndarray, end: list[int], reach: int) -> bool:
    column, row = end
    around = mask[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
    return bool(np.count_nonzero(around) < 0.25 * around.size)


def _gaps(pieces: Components, boxes: np.ndarray, widest: float) -> list[Gap]:
    """The shortest line between each two pieces that come within `widest` of each other."""
    runs, areas = pieces.runs, pieces.areas()
    largest = np.argsort(-areas, kind="stable")[:_MOST_PIECES]
    largest = largest[areas[largest] >= 4]
    low, high = boxes[largest, :2], boxes[largest, 2:]
    apart = np.maximum(low[:, None] - high, low - high[:, None]).max(axis=2)
    reach = np.minimum(widest, np.hypot(*(high - low).T) if widest < max(runs.shape) else widest) * np.ones(
        len(largest)
    )
    pairs = np.argwhere(np.triu(apart < reach, 1)).tolist()
    rims = {}
    for number in {number for pair in pairs for number in pair}:
        own = runs[pieces.owner == largest[number]]
        rims[number] = np.stack([np.concatenate([own.start, own.stop - 1]), np.tile(own.row, 2)])
    gaps = []
    for first, second in pairs:
        near = [
            _within(rims[a], low[b] - reach[second], high[b] + reach[second])
            for a, b in ((first, second), (second, first))
        ]
        if near[0].size and near[1].size:
            squares = (near[0][0, :, None] - near[1][0]) ** 2 + (near[0][1, :, None] - near[1][1]) ** 2
            one, other = divmod(int(squares.argmin()), squares.shape[1])
            if squares[one, other] < reach[second] ** 2:
                ends = np.array([near[0][:, one], near[1][:, other]])
                gaps.append(Gap((int(largest[first]), int(largest[second])), ends, float(squares[one, other]) ** 0.5))
    return gaps


def _within(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    x, y = points
    inside = points[:, (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])]
    return inside[:, :: inside.shape[1] // _MOST_POINTS + 1]
