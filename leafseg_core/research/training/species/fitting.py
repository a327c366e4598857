"""Everything that is fitted once the network is trained: projections, ellipsoids and calibration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from leafseg_core.models import Weights
from leafseg_core.research.training.species.specimens import Specimen
from leafseg_core.species.calibration import Calibration
from leafseg_core.species.ellipsoids import Norms
from leafseg_core.species.example import Example
from leafseg_core.species.model import Model, Projection, embed_both_ways
from leafseg_core.species.names import Names
from leafseg_core.species.pack import BUILT_IN_TITLE, Pack, learn
from leafseg_core.species.shape import shape_features

AXES = 144
SHRINKAGE = 0.03
TURNED_AWAY = 0.04  # the share of known species' leaves, from other trees, that may be called unknown


def fit_model(weights: Weights, specimens: Sequence[Specimen]) -> tuple[Model, Pack]:
    examples = [specimen.example for specimen in specimens]
    labels = list(dict.fromkeys(specimen.label for specimen in specimens))
    owner = np.array([labels.index(specimen.label) for specimen in specimens])
    embeddings = np.array([embed_both_ways(weights, example.cutout) for example in examples])
    shapes = np.array([shape_features(example.cutout) for example in examples])
    norms = Norms.fit(np.array([example.descriptors for example in examples]), owner)
    model = Model(weights, fit_projection(embeddings, owner), fit_projection(shapes, owner), norms)
    signatures = np.array(list(map(model.sign, embeddings, shapes)))
    # A squashed leaf is still an example of its species, but must not shape what is called usual.
    sound = [row for row, specimen in enumerate(specimens) if not specimen.is_squashed]
    names = [Names(specimens[row].label) for row in sound]
    pack = learn(BUILT_IN_TITLE, names, [examples[row] for row in sound], signatures[sound], norms)
    return model, replace(pack, signatures=signatures, owner=owner)


def fit_projection(features: np.ndarray, owner: np.ndarray) -> Projection:
    """Linear discriminant analysis, with the scatter within species shrunk towards its diagonal."""
    means = np.array([features[owner == species].mean(axis=0, dtype=float) for species in range(owner.max() + 1)])
    residuals = features - means[owner]
    centre, spread = means.mean(axis=0), residuals.std(axis=0) + 0.01 * residuals.std()
    scatter = (residuals / spread).T @ (residuals / spread) / len(residuals)
    variances, directions = np.linalg.eigh((1 - SHRINKAGE) * scatter + SHRINKAGE * np.eye(len(scatter)))
    whiten = directions / np.sqrt(variances)
    between = np.linalg.svd((means - centre) / spread @ whiten, full_matrices=False).Vh[:AXES]
    axes = (between @ whiten.T).astype(np.float16)  # as they are stored
    return Projection(*(array.astype(np.float32) for array in (centre, spread, axes)))


def evidence(model: Model, pack: Pack, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """(example, species): the likeness of signatures, and the sum of the weighted distances to the ellipsoids."""
    likeness = [pack.likeness(model.signature(example.cutout)) for example in examples]
    points = (model.norms.normalise(example.descriptors) for example in examples)
    return np.array(likeness), np.array(
        [pack.ellipsoids.distances(point) @ model.norms.significance for point in points]
    )


def calibrate(likeness: np.ndarray, distance: np.ndarray, truth: np.ndarray) -> Calibration:
    """Three numbers, none of them tied to a species, from the leaves of other trees."""

    def surprise(weights: np.ndarray) -> float:
        given = Calibration(weights[0], weights[1], 0).among_known(likeness, distance)[np.arange(len(truth)), truth]
        return -np.log(given + 1e-3).mean()  # a failed outline must not weigh much

    first, second = minimize(surprise, [15, 1], bounds=[(1, 60), (0, 10)]).x.round(2).tolist()
    best = Calibration(first, second, 0).scores(likeness, distance).max(axis=1)
    return Calibration(first, second, round(float(np.quantile(best, TURNED_AWAY)), 2))
