"""The three classifiers, each as probabilities that were calibrated without the leaves that they are scored on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.polygons import fill
from leafseg_core.research.training.species.fitting import calibrate, evidence
from leafseg_core.research.training.species.specimens import Specimen
from leafseg_core.species.hocs import hocs, intersection
from leafseg_core.species.model import shipped_model
from leafseg_core.species.pack import built_in_pack

DEFAULT, CERUTTI, LEAFSNAP = CLASSIFIERS = ("leafseg", "Cerutti", "Leafsnap")

Evidence = tuple[np.ndarray, np.ndarray]  # likeness and distance, each (leaf, species)


def labels() -> list[str]:
    return [profile.names.label for profile in built_in_pack().profiles]


def truth_of(specimens: Sequence[Specimen]) -> np.ndarray:
    return np.array([labels().index(specimen.label) for specimen in specimens], int)


def default_evidence(specimens: Sequence[Specimen]) -> Evidence:
    return evidence(shipped_model(), built_in_pack(), [specimen.example for specimen in specimens])


@dataclass(frozen=True, eq=False)
class Leafsnap:
    """Species are ranked by their nearest neighbour to the leaf."""

    histograms: np.ndarray
    owner: np.ndarray

    @staticmethod
    def fit(specimens: Sequence[Specimen]) -> "Leafsnap":
        return Leafsnap(np.array([_histograms(specimen) for specimen in specimens]), truth_of(specimens))

    def likeness(self, specimen: Specimen) -> np.ndarray:
        best = np.zeros(len(labels()))
        np.maximum.at(best, self.owner, intersection(_histograms(specimen), self.histograms))
        return 10 * best  # about the range of the default's likeness, which `calibrate` expects


def all_evidence(specimens: Sequence[Specimen], leafsnap: Leafsnap) -> dict[str, Evidence]:
    likeness, distance = default_evidence(specimens)
    nearest, nothing = np.array([leafsnap.likeness(specimen) for specimen in specimens]), np.zeros_like(likeness)
    return {DEFAULT: (likeness, distance), CERUTTI: (nothing, distance), LEAFSNAP: (nearest, nothing)}


def calibrated(name: str, scored: Evidence, other: Evidence, other_truth: np.ndarray) -> np.ndarray:
    """Probabilities for `scored`, by a calibration on `other`. Only the default can answer "none of them"."""
    calibration = calibrate(*other, other_truth)
    return (calibration.probabilities if name == DEFAULT else calibration.among_known)(*scored)


def cross_validated(name: str, scored: Evidence, other: Evidence, truth: np.ndarray) -> np.ndarray:
    """The same where both are of the same leaves: each species is calibrated on all the rest."""
    probabilities = np.zeros_like(scored[0])
    for species in np.unique(truth):
        own, rest = truth == species, truth != species
        probabilities[own] = calibrated(
            name, (scored[0][own], scored[1][own]), (other[0][rest], other[1][rest]), truth[rest]
        )
    return probabilities


def _histograms(specimen: Specimen) -> np.ndarray:
    outline = 2 * specimen.roomy.cutout.outline
    outline -= outline.min(axis=0)
    width, height = outline.max(axis=0).astype(int) + 1
    return hocs(fill([outline], (height, width)))
