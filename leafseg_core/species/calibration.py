"""From evidence to probabilities that hold on trees and cameras other than the ones learnt from."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from leafseg_core.models import load_weights
from leafseg_core.nn import softmax

CALIBRATION_FILE = "species-calibration.npz"

# On a plain background; clearly outlined on any other; and there with a doubted outline.
Setting = Literal["plain", "outdoors", "foliage"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)


class Evidence(NamedTuple):
    """For each species, along the last axis. Leading axes may count leaves."""

    likeness: np.ndarray  # of embeddings
    distance: np.ndarray  # to Cerutti's ellipsoids
    foliage: np.ndarray  # the foliage network's log likelihood ratio
    log_prior: np.ndarray
    other_likeness: np.ndarray  # one number: the best likeness to a plant that is not in the list


@dataclass(frozen=True)
class Calibration:
    """A multinomial logistic model in which "none of them" is one more answer."""

    likeness_weight: float
    distance_weight: float
    foliage_weight: float
    none_score: float  # of a leaf that is like nothing
    other_score: float  # added to that of the best plant that is not in the list

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        """What they lack of 1 is the chance that the leaf is of none of the species."""
        scores = (
            self.likeness_weight * evidence.likeness
            - self.distance_weight * np.log1p(evidence.distance)
            + self.foliage_weight * evidence.foliage
            + evidence.log_prior
        )
        none = np.logaddexp(self.none_score, self.likeness_weight * evidence.other_likeness + self.other_score)
        return softmax(np.concatenate([scores, none], axis=-1))[..., :-1]


@cache
def shipped_calibration(setting: Setting) -> Calibration:
    return Calibration(*load_weights(CALIBRATION_FILE)[setting].tolist())
