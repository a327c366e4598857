"""Join the pieces of one leaf where its stalk was too faint to follow, and keep separate leaves apart."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.components import Components
from leafseg_core.outline.pyramid import pixel_size, planes, under
from leafseg_core.outline.refine import MARKED, UNIT

# Gaps, as shares of the photo's long side.
_WIDEST_ALONG_LINE = 0.2
_WIDEST_ALONG_TRAIL = 0.06
_WIDEST_BY_THIN_ENDS = (0.0, 0.014, 0.035)  # with no, one or two thin ends
_SCRAP = 0.04  # a piece's area over the square of its extent

_ACROSS = np.array([-7, -3, -2, -1, 0, 1, 2, 3, 7])  # the first and last lie on the paper beside a stalk
_MOST_PIECES, _MOST_NEIGHBOURS, _MOST_POINTS = 400, 6, 100  # these bound the time on a busy photo


@dataclass(frozen=True, eq=False)
class Gap:
    pieces: list[int]  # the smaller first
    ends: np.ndarray  # two (column, row)
    length: float


def join_pieces(
    pieces: Components, mask: np.ndarray, log_odds: np.ndarray, pixels: np.ndarray, always: bool
) -> np.ndarray | None:
    """The mask with thin bridges between pieces that belong together, or None if none do.

    With `always`, every piece belongs to the one leaf. No bridge crosses a "not leaf" stroke.
    """
    areas, extents = pieces.areas(), pieces.extents()
    reach = extents + sum(mask.shape) if always else np.minimum(2 * extents, _WIDEST_ALONG_LINE * max(mask.shape))
    group, joined = list(range(pieces.count)), None
    for gap in sorted(_gaps(pieces, areas, reach), key=lambda gap: gap.length):
        first, second = (group[piece] for piece in gap.pieces)
        if first == second:
            continue
        column, row = np.rint(np.linspace(gap.ends[0], gap.ends[1], int(gap.length) + 2)).astype(np.intp).T
        trail, extent = log_odds[row, column], extents[gap.pieces[0]]
        if trail.min() > -MARKED and (
            always or _is_break(gap, mask, trail, areas[[first, second]], extent) or _follows_line(gap, mask, pixels)
        ):
            joined = mask.copy() if joined is None else joined
            joined[row, column] = True
            areas[first] += areas[second]
            group = [first if number == second else number for number in group]
    return joined


def _is_break(gap: Gap, mask: np.ndarray, trail: np.ndarray, areas: np.ndarray, extent: float) -> bool:
    """Whether a gap looks like a break in something thin, and not like the space between two leaves."""
    side = max(mask.shape)
    if gap.length > min(_WIDEST_ALONG_TRAIL * side, extent / 1.2):
        return False
    small_is_thin, large_is_thin = (_is_thin(mask, end) for end in gap.ends.tolist())
    if not large_is_thin and extent < side / 12:  # beside a broad edge, that is a scrap of shadow
        return False
    thin_ends = small_is_thin + large_is_thin
    if np.mean(trail > -3 * UNIT) > 0.8:  # the model saw something faint all the way
        return thin_ends > 0 or areas.min() < 0.3 * areas.max()
    # Across bare paper only a scrap of stalk is joined: a whole blade there is the next leaf on the sheet.
    is_scrap = areas.min() < _SCRAP * extent**2
    return gap.length < _WIDEST_BY_THIN_ENDS[thin_ends] * side * (1 if is_scrap else 0.25)


def _is_thin(mask: np.ndarray, end: list[int]) -> bool:
    (column, row), reach = end, round(max(mask.shape) / 80)
    around = mask[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
    return bool(np.count_nonzero(around) < 0.3 * around.size)


def _follows_line(gap: Gap, mask: np.ndarray, pixels: np.ndarray) -> bool:
    """Whether the photo shows a thin line, darker in some channel, from end to end of the gap."""
    if not _is_thin(mask, gap.ends[0].tolist()):  # two broad edges: that would be a ruled line between two leaves
        return False
    along = gap.ends[1] - gap.ends[0]
    across = along[::-1] * (1, -1) / gap.length * pixel_size(pixels)
    points = gap.ends[0] + 0.5 + np.linspace(0.15, 0.85, 12)[:, None] * along + _ACROSS[:, None, None] * across
    colours = planes(under(pixels, points)) + 10
    darker = np.minimum(colours[:, 0], colours[:, -1]) / colours[:, 1:-1].min(axis=1)
    return bool(np.mean(darker.max(axis=0) > 1.12) > 0.8)


def _gaps(pieces: Components, areas: np.ndarray, reach: np.ndarray) -> list[Gap]:
    """The shortest lines from each piece to the nearest larger ones within its `reach`."""
    largest = np.argsort(-areas, kind="stable")[:_MOST_PIECES]
    largest = largest[areas[largest] >= 4]
    low, high = np.split(pieces.boxes()[largest], 2, axis=1)
    apart = np.maximum(low[:, None] - high, low - high[:, None]).max(axis=2)
    rims = [_rim(pieces, piece) for piece in largest] if len(largest) > 1 else []
    gaps = []
    for small in range(1, len(largest)):
        limit = reach[largest[small]]
        for large in np.argsort(apart[small, :small], kind="stable")[:_MOST_NEIGHBOURS].tolist():
            if apart[small, large] >= limit:
                break
            near = [_within(rims[a], low[b] - limit, high[b] + limit) for a, b in ((small, large), (large, small))]
            if near[0].size and near[1].size:
                ends = _nearest(*near)
                if (length := float(np.hypot(*(ends[1] - ends[0])))) < limit:
                    gaps.append(Gap(largest[[small, large]].tolist(), ends, length))
    return gaps


def _rim(pieces: Components, piece: int) -> np.ndarray:
    """(2, N) columns and rows: the ends of the piece's runs, and points along its first and last."""
    own = pieces.runs[pieces.owner == piece]
    columns = [own.start, own.stop - 1, (own.start[[0, -1]] + own.stop[[0, -1]]) // 2]
    return np.stack([np.concatenate(columns), np.concatenate([own.row, own.row, own.row[[0, -1]]])])


def _within(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    x, y = points
    return points[:, (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])]


def _nearest(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A closest pair of (2, N) points: that of two samples, then improved on each side in turn."""
    some, others = (points[:, :: points.shape[1] // _MOST_POINTS + 1] for points in (first, second))
    squares = (some[0, :, None] - others[0]) ** 2 + (some[1, :, None] - others[1]) ** 2
    ends = [some[:, squares.min(axis=1).argmin()]] * 2
    for side, points in ((1, second), (0, first), (1, second)):
        x, y = ends[1 - side]
        ends[side] = points[:, ((points[0] - x) ** 2 + (points[1] - y) ** 2).argmin()]
    return np.array(ends)
