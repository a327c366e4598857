"""A near-maximal flow, found on whole arrays, from which the search for paths has little left to do."""

import numpy as np

from leafseg_core.graphcut.graph import Graph

_ROUNDS_PER_SIDE = 8  # of a square with as many nodes; a round carries flow one edge further
_BALANCE = 30  # of the flows' steps against the labels'


def rough_flow(graph: Graph) -> np.ndarray:
    """For each edge, a flow from `first` to `second` within its weight. It need not be conserved at the nodes.

    These are the dual variables of the cut's convex relaxation, after some rounds of Chambolle and Pock's method.
    """
    first, second, weight, count = graph.first, graph.second, graph.weight, len(graph.gain)
    flow_step = _BALANCE * weight / 2
    label_step = 1 / (_BALANCE * graph.capacity() + 1e-30)
    flow, labels = np.zeros(len(weight)), np.full(count, 0.5)
    for _ in range(int(_ROUNDS_PER_SIDE * np.sqrt(count))):
        moved = np.clip(labels + label_step * graph.excess(flow), 0, 1)
        ahead, labels = 2 * moved - labels, moved
        flow = np.clip(flow + flow_step * (ahead.take(first) - ahead.take(second)), -weight, weight)
    return flow
