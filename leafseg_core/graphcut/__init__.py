"""Exact two-label minimum cuts: graph reduction, then Boykov-Kolmogorov max-flow."""

from leafseg_core.graphcut.cut import cut_graph, cut_grid, min_cut
from leafseg_core.graphcut.graph import Graph

__all__ = ["Graph", "cut_graph", "cut_grid", "min_cut"]
