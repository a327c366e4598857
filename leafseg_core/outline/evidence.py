"""Photo to mask, by the paper's method."""

from dataclasses import dataclass

import numpy as np

from ..imaging.resize import fit, resize
from .paper.em import DRAWN_LEAF_REGION, colour_bins, leaf_log_odds
from .paper.lighting import even_lighting
from .paper.method import cut


@dataclass(frozen=True, eq=False)
class Evidence:
    mask: np.ndarray


def weigh(rgb: np.ndarray) -> Evidence:
    even = even_lighting(resize(rgb, fit(rgb.shape, 1200)) if max(rgb.shape) > 1200 else rgb)
    return Evidence(cut(leaf_log_odds(colour_bins(even), DRAWN_LEAF_REGION), even, 1, 10))
