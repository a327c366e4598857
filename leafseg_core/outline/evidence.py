"""What the photo alone says about each pixel, before any correction."""

from dataclasses import dataclass, field

import numpy as np

from leafseg_core.graphcut import Graph, cut_graph
from leafseg_core.models import load_weights
from leafseg_core.outline.edges import edge_weight
from leafseg_core.outline.pyramid import build_pyramid, green
from leafseg_core.outline.refine import UNIT, Step, quantise, unsettled
from leafseg_core.outline.survey import Survey, survey

SURVEY_FILE, REFINE_FILE = "outline-survey.npz", "outline-refine.npz"
_SMOOTHNESS = 0.35  # 1/λ of equation 2
_RIDGE_GAIN = 1.5  # a needle finer than a pixel covers less than half of each, and must still hold together
_SIGMA = 6.0
_CUT_BUDGET = 400


@dataclass(frozen=True, eq=False)
class Evidence:
    levels: list[np.ndarray]  # see `pyramid`
    survey: Survey
    log_odds: np.ndarray  # at the finest level; see `refine`
    mask: np.ndarray
    spreads: dict = field(default_factory=dict)  # what `corrections` last worked out for each stroke


def weigh(rgb: np.ndarray) -> Evidence:
    levels = build_pyramid(rgb)
    first_look = survey(levels, load_weights(SURVEY_FILE))
    log_odds = quantise(first_look.log_odds)
    for number in range(len(levels) - 1):
        log_odds = Step(number, levels, first_look, log_odds).refined(load_weights(REFINE_FILE))
    return Evidence(levels, first_look, log_odds, settle(log_odds, levels[-1]))


def settle(log_odds: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """The graph cut of equations 2 to 8, on just those pixels whose four edges could outweigh their log-odds."""
    height, width = log_odds.shape
    mask = log_odds > 0
    nodes, values = unsettled(log_odds)
    nodes = nodes[np.abs(values) <= int(4 * _SMOOTHNESS * UNIT)]
    if not len(nodes):
        return mask
    row, column = np.divmod(nodes, width)
    in_frame = np.stack([column < width - 1, row < height - 1, column > 0, row > 0])
    beside = nodes + in_frame * np.array([[1], [width], [-1], [-width]])
    weight = edge_weight(green(pixels.take(beside)) - green(pixels.take(nodes)), _SIGMA) * in_frame * _SMOOTHNESS
    number = np.minimum(np.searchsorted(nodes, beside), len(nodes) - 1)
    is_node = nodes[number] == beside
    pull = np.where(mask.take(beside), weight, -weight) * ~is_node
    side, first = np.nonzero(is_node[:2] & (weight[:2] > 1e-3))
    own = log_odds.take(nodes)
    is_below = log_odds.take(beside) < own - UNIT // 2
    is_ridge = (is_below[0] & is_below[2]) | (is_below[1] & is_below[3])
    gain = (own - 0.5) / UNIT + pull.sum(axis=0) + _RIDGE_GAIN * is_ridge
    mask.put(nodes, cut_graph(Graph(gain, first, number[side, first], weight[side, first]), _CUT_BUDGET))
    return mask
