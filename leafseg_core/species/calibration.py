"""From evidence to probabilities that hold on trees other than the ones learnt from."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from leafseg_core.models import MODELS
from leafseg_core.nn import sigmoid, softmax

CALIBRATION_FILE = "species-calibration.json"


@dataclass(frozen=True)
class Calibration:
    likeness_weight: float
    distance_weight: float
    least_score: float  # where "one of these species" and "none of them" are equally likely

    def scores(self, likeness: np.ndarray, distance: np.ndarray) -> np.ndarray:
        """For each species, along the last axis, from the likeness of signatures and the distance to the ellipsoids."""
        return self.likeness_weight * likeness - self.distance_weight * np.log1p(distance)

    def probabilities(self, likeness: np.ndarray, distance: np.ndarray) -> np.ndarray:
        """What they lack of 1 is the chance that the leaf is of none of the species."""
        best = self.scores(likeness, distance).max(axis=-1, keepdims=True)
        return self.among_known(likeness, distance) * sigmoid(best - self.least_score)

    def among_known(self, likeness: np.ndarray, distance: np.ndarray) -> np.ndarray:
        return softmax(self.scores(likeness, distance))


@cache
def shipped_calibration() -> Calibration:
    return Calibration(**json.loads((MODELS / CALIBRATION_FILE).read_bytes()))
