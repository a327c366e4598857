"""Exact two-label minimum cuts: graph reduction, then Boykov-Kolmogorov max-flow."""

from .cut import cut_graph, cut_grid, min_cut
from .graph import Graph

__all__ = ["Graph", "cut_graph", "cut_grid", "min_cut"]
