"""The minimum cut of a graph or a grid."""

import numpy as np
from numpy.typing import ArrayLike

from leafseg_core.graphcut.graph import Graph, grid_graph
from leafseg_core.graphcut.maxflow import source_side

_WORTH_A_ROUND = 0.02  # a round of reduction that fixes a smaller share costs more than it saves


def min_cut(gain: ArrayLike, right: ArrayLike, down: ArrayLike) -> np.ndarray:
    """The (H, W) bool array `m` that exactly minimises `-sum(gain[m])` plus the weights between unequal neighbours.

    `right` is (H, W-1): `right[y, x]` is paid where `m[y, x] != m[y, x+1]`. `down` is (H-1, W): `down[y, x]`
    is paid where `m[y, x] != m[y+1, x]`. Weights are finite and not negative. An infinite gain is a hard constraint.

    >>> min_cut([[5, -1, 5]], [[1, 1]], np.zeros((0, 3))).tolist()
    [[True, True, True]]
    """
    gain, right, down = (np.asarray(values, float) for values in (gain, right, down))
    if gain.ndim != 2 or np.isnan(gain).any():
        raise ValueError("gain must be a two-dimensional array without NaN.")
    height, width = gain.shape
    for name, weight, shape in (
        ("right", right, (height, max(width - 1, 0))),
        ("down", down, (max(height - 1, 0), width)),
    ):
        if weight.shape != shape:
            raise ValueError(f"{name} must have the shape {shape} for a gain of {gain.shape}, not {weight.shape}.")
        if not (np.isfinite(weight) & (weight >= 0)).all():
            raise ValueError(f"{name} must be finite and not negative.")
    return cut_grid(gain, right, down)


def cut_grid(gain: np.ndarray, right: np.ndarray, down: np.ndarray, budget: int | None = None) -> np.ndarray:
    """`min_cut` on trusted input, with the `budget` of `cut_graph`."""
    graph, free = grid_graph(gain, right, down)
    chosen = gain > 0
    chosen[free] = cut_graph(graph, budget)
    return chosen


def cut_graph(graph: Graph, budget: int | None = None) -> np.ndarray:
    """Which nodes to choose for the least energy.

    A node whose gain outweighs all its edges has a certain label. Fixing it folds its edges into its
    neighbours' gains, which may settle them in turn; max-flow solves what is left. This is exact.

    With a `budget`, max-flow gets no more nodes than that. Where more are left, the surest follow their
    own gain, so the time is bounded and the result is no longer exact.
    """
    chosen = np.zeros(len(graph.gain), bool)
    nodes = np.arange(len(chosen))
    while len(nodes):
        margin = np.abs(graph.gain) - graph.capacity()
        fixed = margin >= 0
        if np.count_nonzero(fixed) <= _WORTH_A_ROUND * len(nodes):
            if budget is None or len(nodes) <= budget:
                chosen[nodes] = source_side(graph)
                break
            fixed = margin >= np.median(margin)
        chosen[nodes] = graph.gain > 0
        graph, nodes = graph.without(fixed), nodes[~fixed]
    return chosen
