"""The stretches of an outline that the network takes for bites, each with the margin that was lost."""

import numpy as np

from leafseg_core.leaflets.reading import BITE, Reading
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.structure import Bite
from leafseg_core.nn import sigmoid

SURE_FROM = 0.75  # the probability that some point of a bite must reach
FEWEST_POINTS = 3


def find_bites(rim: Rim, reading: Reading) -> tuple[Bite, ...]:
    odds = reading.odds[BITE]
    chance = sigmoid((np.roll(odds, 1) + 2 * odds + np.roll(odds, -1)) / 4)
    order = (chance.argmin() + np.arange(POINTS + 1)) % POINTS
    is_bitten = np.concatenate([[False], chance[order[1:-1]] > 0.5, [False]])
    bites = []
    for before, last in np.flatnonzero(np.diff(is_bitten)).reshape(-1, 2):
        run = order[before : last + 2]
        if last - before >= FEWEST_POINTS and chance[run].max() > SURE_FROM:
            margin = np.concatenate([rim.points[run[:1]], reading.margin[run[1:-1]], rim.points[run[-1:]]])
            bites.append(Bite(rim.in_photo(rim.points[run]), rim.in_photo(_smoothed(margin))))
    return tuple(bites)


def _smoothed(line: np.ndarray) -> np.ndarray:
    """Each point's guess has its own noise. The ends stay."""
    for _ in range(len(line) // 4):
        line = np.concatenate([line[:1], (line[:-2] + 2 * line[1:-1] + line[2:]) / 4, line[-1:]])
    return line
