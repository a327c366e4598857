"""The trained parts of the paper's method: the pixel weighting, λ and σ."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from leafseg_core.outline.paper import Parameters
from leafseg_core.outline.paper.em import colour_bins, histogram, leaf_log_odds, learn_leaf_region
from leafseg_core.outline.paper.lighting import even_lighting
from leafseg_core.outline.paper.method import MODEL, cut, post_process, segment_by_paper
from leafseg_core.research.datasets.masks import find_pairs, read_pair
from leafseg_core.research.training.job import Job

SETS = ("outlines",)
_GRID = list(product((0.1, 0.3, 1.0, 3.0), (3.0, 10.0, 30.0)))
_MOST_SEARCHED = 24  # photos; two numbers need no more


def build(job: Job) -> None:
    """Learns from half 0 of the photos with masks, and is scored on some of half 1."""
    learnt, held_out = (find_pairs(job.data / "outlines", half) for half in (0, 1))
    parameters = learn_parameters([read_pair(*pair, 700) for pair in learnt])
    trials = (read_pair(*pair, 700) for pair in held_out[::3])
    accuracy = np.mean([np.mean(segment_by_paper(rgb, parameters) == mask) for rgb, mask in trials])
    arrays = {name: np.array(value) for name, value in vars(parameters).items()}
    job.save(MODEL, arrays, SETS, {"pixel accuracy": float(accuracy)})


def learn_parameters(pairs: Sequence[tuple[np.ndarray, np.ndarray]]) -> Parameters:
    """From (photo, mask) pairs. λ and σ are the grid's pair with the best mean pixel accuracy."""
    evens = [(even_lighting(rgb), mask) for rgb, mask in pairs]
    counts = np.zeros((2, histogram(np.zeros(0, int)).size))
    for even, mask in evens:
        bins = colour_bins(even)
        counts += histogram(bins[mask]), histogram(bins[~mask])
    region = learn_leaf_region(*counts)
    accuracy = np.zeros(len(_GRID))
    for even, mask in evens[:: -(-len(evens) // _MOST_SEARCHED)]:
        log_odds = leaf_log_odds(colour_bins(even), region)
        accuracy += [np.mean(post_process(cut(log_odds, even, *setting)) == mask) for setting in _GRID]
    return Parameters(region, *_GRID[accuracy.argmax()])
