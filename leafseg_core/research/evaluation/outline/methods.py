"""Every method that is compared, with the settings of its main parameter."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from leafseg_core.outline import segment
from leafseg_core.outline.paper import Parameters
from leafseg_core.outline.paper.em import DRAWN_LEAF_REGION, colour_bins, leaf_log_odds
from leafseg_core.outline.paper.lighting import even_lighting
from leafseg_core.outline.paper.method import cut
from leafseg_core.research.evaluation.outline import baselines

OURS = "leafseg"


@dataclass(frozen=True)
class Method:
    """`run` gives a bool mask, or an over-segmentation as an image of segment numbers."""

    name: str
    setting: str
    run: Callable[[np.ndarray], np.ndarray]


def list_methods(trained: Parameters) -> list[Method]:
    """The first setting of each method is the one that is timed against image size."""

    def em(rgb: np.ndarray, region: np.ndarray = trained.leaf_region) -> np.ndarray:
        return leaf_log_odds(colour_bins(rgb), region)

    def em_and_cut(rgb: np.ndarray, times: float = 1) -> np.ndarray:
        return cut(em(rgb), rgb, trained.colour_weight * times, trained.sigma)

    return [
        Method("Otsu", "", baselines.otsu),
        *(Method("Graph-based", f"k = {k}", partial(baselines.graph_based, k=k)) for k in (100, 1000, 4000)),
        *(Method("Mean shift", f"h = {h}", partial(baselines.mean_shift, colour_bandwidth=h)) for h in (10, 5, 20)),
        *(Method("GrabCut", f"iterations = {n}", partial(baselines.grabcut, iterations=n)) for n in (5, 1)),
        *(
            Method("Normalised cut", f"cost < {c}", partial(baselines.normalised_cut, threshold=c))
            for c in (0.001, 0.1)
        ),
        Method("EM", "", lambda rgb: em(rgb, DRAWN_LEAF_REGION) > 0),
        Method("EM+TW", "", lambda rgb: em(rgb) > 0),
        *(Method("EM+TW+GC", f"λ = {times} × trained", partial(em_and_cut, times=times)) for times in (1, 10)),
        Method("EM+TW+GC, even light", "", lambda rgb: em_and_cut(even_lighting(rgb))),
        Method(OURS, "", lambda rgb: segment(rgb).mask),
    ]
