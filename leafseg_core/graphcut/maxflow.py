"""Max-flow after Boykov and Kolmogorov (IEEE PAMI 26(9), 2004), on plain lists, which index faster than arrays.

Two search trees grow from the source and the sink. Where they touch, flow is pushed along the path; the nodes
that this cuts off are adopted back into their tree or set free. The trees are kept between paths.
"""

from collections import deque

import numpy as np

from leafseg_core.graphcut.graph import Graph
from leafseg_core.graphcut.preflow import rough_flow

_SOURCE, _FREE, _SINK = 1, 0, -1
_ROOT, _ORPHAN = -1, -2  # in place of the arc to a parent
_PATIENCE = 3  # orphans for each node, after which it is quicker to start again from a rough flow


def source_side(graph: Graph) -> np.ndarray:
    """The nodes that the source still reaches at maximum flow: the least-energy choice."""
    search = _Search(graph, np.zeros(len(graph.weight)))
    has_long_paths = np.count_nonzero(graph.gain) < len(graph.gain) / 2
    if not search.run(_PATIENCE * len(graph.gain) if has_long_paths else np.inf):
        search = _Search(graph, rough_flow(graph))
        search.run(np.inf)
    return np.array(search.tree) == _SOURCE


class _Search:
    """Arcs 2k and 2k+1 are the two directions of edge k, so `arc ^ 1` is an arc's reverse.

    A node's `parent` is the arc from it to its parent. Flow runs down the source's tree and up the sink's,
    so the arc that carries it is `parent ^ 1` in the first and `parent` in the second.
    """

    def __init__(self, graph: Graph, flow: np.ndarray) -> None:
        count, gain = len(graph.gain), graph.excess(flow)
        tails = np.stack([graph.first, graph.second], axis=1).ravel()
        by_tail = np.argsort(tails, kind="stable").tolist()
        stops = np.cumsum(np.bincount(tails, minlength=count)).tolist()
        self.arcs: list[list[int]] = [by_tail[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]
        self.head: list[int] = np.stack([graph.second, graph.first], axis=1).ravel().tolist()
        self.residual: list[float] = np.stack([graph.weight - flow, graph.weight + flow], axis=1).ravel().tolist()
        self.terminal: list[float] = np.abs(gain).tolist()  # what is left of a root's link to its terminal
        self.tree: list[int] = np.sign(gain).astype(int).tolist()
        self.parent = [_ROOT] * count
        # `depth` is known to be right for the nodes whose `checked` equals the number of paths so far.
        self.depth, self.checked, self.paths = [1] * count, [0] * count, 0
        self.active = deque(np.flatnonzero(gain).tolist())
        self.orphans: deque[int] = deque()

    def run(self, most_orphans: float) -> bool:
        """Whether the flow reached its maximum."""
        while self.active and most_orphans >= 0:
            node = self.active.popleft()
            while self.tree[node] != _FREE and (bridge := self._grow(node)) is not None:
                self._augment(bridge)
                while self.orphans:
                    self._adopt(self.orphans.popleft())
                    most_orphans -= 1
        return not self.active

    def _grow(self, node: int) -> int | None:
        """Claim the node's free neighbours. Returns an arc from the source's tree to the sink's, if it meets one."""
        tree, head, residual = self.tree, self.head, self.residual
        side = tree[node]
        against = side == _SINK
        for arc in self.arcs[node]:
            other = head[arc]
            if tree[other] != side and residual[arc ^ against] > 0:
                if tree[other] != _FREE:
                    return arc ^ against
                tree[other], self.parent[other] = side, arc ^ 1
                self.depth[other], self.checked[other] = self.depth[node] + 1, self.checked[node]
                self.active.append(other)
        return None

    def _augment(self, bridge: int) -> None:
        head, residual, parent, terminal = self.head, self.residual, self.parent, self.terminal
        self.paths += 1
        ends = ((head[bridge ^ 1], 1), (head[bridge], 0))
        flow = residual[bridge]
        for node, against in ends:
            while (arc := parent[node]) != _ROOT:
                if residual[arc ^ against] < flow:
                    flow = residual[arc ^ against]
                node = head[arc]
            if terminal[node] < flow:
                flow = terminal[node]
        residual[bridge] -= flow
        residual[bridge ^ 1] += flow
        for node, against in ends:
            while (arc := parent[node]) != _ROOT:
                residual[arc ^ against ^ 1] += flow
                residual[arc ^ against] -= flow
                if residual[arc ^ against] <= 0:
                    parent[node] = _ORPHAN
                    self.orphans.appendleft(node)
                node = head[arc]
            terminal[node] -= flow
            if terminal[node] <= 0:
                parent[node] = _ORPHAN
                self.orphans.appendleft(node)

    def _adopt(self, orphan: int) -> None:
        """Hang an orphan on the neighbour nearest to its terminal, or set it free and orphan its children."""
        tree, head, residual, parent = self.tree, self.head, self.residual, self.parent
        side = tree[orphan]
        against = side == _SOURCE
        best_arc, best_depth = _ORPHAN, len(tree) + 1
        for arc in self.arcs[orphan]:
            if tree[head[arc]] == side and residual[arc ^ against] > 0:
                depth = self._rooted_depth(head[arc])
                if 0 < depth < best_depth:
                    best_arc, best_depth = arc, depth
        if best_arc != _ORPHAN:
            parent[orphan], self.depth[orphan], self.checked[orphan] = best_arc, best_depth + 1, self.paths
            return
        tree[orphan] = _FREE
        for arc in self.arcs[orphan]:
            other = head[arc]
            if tree[other] == side:
                if residual[arc ^ against] > 0:
                    self.active.append(other)
                if parent[other] == arc ^ 1:
                    parent[other] = _ORPHAN
                    self.orphans.append(other)

    def _rooted_depth(self, start: int) -> int:
        """The steps from a node to its terminal, or 0 if the way leads to an orphan."""
        head, parent, depth, checked, now = self.head, self.parent, self.depth, self.checked, self.paths
        node, steps = start, 0
        while checked[node] != now:
            arc = parent[node]
            if arc == _ORPHAN:
                return 0
            if arc == _ROOT:
                depth[node], checked[node] = 1, now
                break
            node, steps = head[arc], steps + 1
        total = steps = steps + depth[node]
        node = start
        while checked[node] != now:
            depth[node], checked[node] = steps, now
            node, steps = head[parent[node]], steps - 1
        return total
