"""Which of a mask's pieces are leaves, and their sub-pixel rings."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.components import Components
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.morphology import dilate
from leafseg_core.imaging.runs import Runs
from leafseg_core.nn import sigmoid
from leafseg_core.outline.evidence import Evidence
from leafseg_core.outline.pyramid import planes
from leafseg_core.outline.refine import MARKED, UNIT, unsettled
from leafseg_core.outline.result import Leaf
from leafseg_core.outline.survey import Survey

_LEAST_SHARE = 0.02  # of the largest leaf's area
_LEAST_EXTENT = 0.02  # of the photo's long side
_LONG = 0.15  # a lesser piece of this extent may be a needle, which the survey may doubt
_SURE, _LIKELY = 0.7, 0.55  # see `_belief`
_LEAST_HOLE = 3.0  # pixels
_DEEPEST_SHADOW = 0.3  # of the paper's brightness
_TAP_REACH = 0.02  # of the photo's long side
_SHARES = sigmoid((np.arange(256).astype(np.int8) - 0.5) / UNIT)  # indexed by a log-odds' byte


def choose_leaves(pieces: Components, log_odds: np.ndarray, survey: Survey) -> np.ndarray:
    """For each piece, whether it is a leaf.

    Crumbs are not, nor is what lies along the frame or amid clutter, unless a stroke says so.
    """
    runs, areas = pieces.runs, pieces.areas()
    contact = pieces.frame_contact() / np.sqrt(areas)
    extents = pieces.extents() / max(runs.shape)
    is_leaf = (extents > _LEAST_EXTENT) & (contact < 2.5)
    if pieces.count > 1:
        clutter = dilate(survey.classes[0])
        is_leaf &= pieces.mean_at(clutter, 0) + pieces.mean_at(clutter, 1) < 0.8
        if areas[is_leaf & (contact < 0.4)].max(initial=0) > 0.05 * areas[is_leaf].max(initial=0):
            is_leaf &= contact < 0.4
        # Beside a leaf that the survey is sure of, what it doubts is print or dirt.
        belief = _belief(pieces, survey)
        if areas[is_leaf & (belief > _SURE)].max(initial=0) > 0.2 * areas[is_leaf].max(initial=0):
            is_leaf &= belief > _LIKELY
        share = areas / areas[is_leaf].max(initial=1)
        is_leaf &= (share > 0.4) | ((share > _LEAST_SHARE) & ((belief > _SURE) | (extents > _LONG)))
    pixels, values = unsettled(log_odds)
    run = np.searchsorted(runs.row * runs.shape[1] + runs.start, pixels[values == MARKED], "right") - 1
    is_leaf[pieces.owner[run]] = True
    return is_leaf


def _belief(pieces: Components, survey: Survey) -> np.ndarray:
    """How much of each piece the survey took for leaf. A thin piece fills only a part of the survey's pixels."""
    runs, coarse = pieces.runs, survey.log_odds
    pixel = pieces.pixels_at(coarse.shape, 0.5)
    filled = np.bincount(pixel, runs.stop - runs.start, coarse.size) * (coarse.size / runs.shape[0] / runs.shape[1])
    share = np.minimum(filled, 1).reshape(coarse.shape)
    return pieces.mean_at(sigmoid(coarse), 0.5) / pieces.mean_at(share, 0.5)


def piece_at(pieces: Components, point: Sequence[float]) -> int | None:
    """The piece under a finger at (x, y)."""
    runs, (x, y) = pieces.runs, point
    distances = np.hypot(np.maximum(np.maximum(runs.start - x, x - runs.stop), 0), runs.row + 0.5 - y)
    if distances.min(initial=np.inf) > _TAP_REACH * max(runs.shape):
        return None
    return int(pieces.owner[distances.argmin()])


def draw_leaf(runs: Runs, evidence: Evidence, log_odds: np.ndarray, zoom: np.ndarray) -> Leaf:
    """One piece's rings, times `zoom`. An edge lies where the two pixels beside it keep their shares of leaf."""
    corner = np.array([runs.start.min(), runs.row[0]])
    left, top = corner.tolist()
    box = Runs(
        (int(runs.row[-1]) + 1 - top, int(runs.stop.max()) - left), runs.row - top, runs.start - left, runs.stop - left
    )
    height, width = log_odds.shape

    def crossing(inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
        x, y = outer[:, 0] + left, outer[:, 1] + top
        in_frame = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        shares = _SHARES[log_odds.take(y * width + x, mode="clip")]
        shares += _SHARES[log_odds.take((inner[:, 1] + top) * width + inner[:, 0] + left)]
        return np.where(in_frame, np.clip(shares - 0.5, 0.1, 0.9), 0.5)

    rings = [(polygons.signed_area(ring), ring) for ring in trace(box.paint(), crossing) if len(ring) > 6]
    rings = rings or [(polygons.signed_area(ring), ring) for ring in trace(box.paint())]
    rings.sort(key=lambda pair: -abs(pair[0]))
    rings[1:] = [
        pair for pair in rings[1:] if pair[0] < -_LEAST_HOLE and not _is_stain(pair[1] + corner, evidence, log_odds)
    ]
    outline, *holes = ((ring + corner) * zoom for _, ring in rings)
    return Leaf(outline, tuple(holes), sum(area for area, _ in rings) * float(zoom.prod()))


def _is_stain(hole: np.ndarray, evidence: Evidence, log_odds: np.ndarray) -> bool:
    """On light paper, a "hole" darker than the leaf and than any shadow is ink or rot, unless a stroke made it."""
    survey, runs = evidence.survey, polygons.scan([hole], log_odds.shape)
    middle = (runs.start + runs.stop) // 2
    cell = tuple((hole[0, ::-1] * survey.classes.shape[1:] / log_odds.shape).astype(int).tolist())
    leaf, paper = (colour[:, cell[0], cell[1]].sum() for colour in (survey.leaf_colour, survey.paper_colour))
    brightness = planes(evidence.levels[-1][runs.row, middle]).sum(axis=0)
    if paper < leaf or np.mean(brightness < min(leaf, _DEEPEST_SHADOW * paper)) < 0.75:
        return False
    box = np.s_[runs.row[0] : runs.row[-1] + 1, runs.start.min() : runs.stop.max()]
    return bool(log_odds[box].min() > -MARKED)
