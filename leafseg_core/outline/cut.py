"""The graph cut of Soares and Jacobs's equations 2 to 8, on the networks' log-odds."""

import numpy as np

from leafseg_core.graphcut import Graph, cut_graph
from leafseg_core.outline.edges import edge_weight
from leafseg_core.outline.pyramid import green
from leafseg_core.outline.refine import UNIT, unsettled

_SMOOTHNESS = 0.35  # 1/λ of equation 2
_RIDGE_GAIN = 2.4  # a needle finer than a pixel covers less than half of each, and must still hold together
_SIGMA = 6.0
_CUT_BUDGET = 400


def cut(log_odds: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """The mask of least energy. Only pixels whose four edges could outweigh their log-odds enter the graph."""
    height, width = log_odds.shape
    mask = log_odds > 0
    nodes, values = unsettled(log_odds)
    nodes = nodes[(values <= int(4 * _SMOOTHNESS * UNIT)) & (values >= -int(max(4 * _SMOOTHNESS, _RIDGE_GAIN) * UNIT))]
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
