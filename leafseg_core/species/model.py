"""The trained parameters that turn a cut-out into a signature: leaves of one species have like signatures."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from leafseg_core.models import MODELS, Weights, read_arrays
from leafseg_core.species.cutout import Cutout
from leafseg_core.species.ellipsoids import Norms
from leafseg_core.species.network import embed
from leafseg_core.species.shape import shape_features

NETWORK_FILE, SPACE_FILE = "species-network.npz", "species-space.npz"
SIGNATURE_STEPS = 256  # a unit vector of some hundred entries has none near a half


@dataclass(frozen=True, eq=False)
class Projection:
    """To the directions in which species differ more than their own leaves do."""

    centre: np.ndarray
    spread: np.ndarray
    axes: np.ndarray  # one a row

    def direction(self, features: np.ndarray) -> np.ndarray:
        point = self.axes @ ((features - self.centre) / self.spread)
        return point / np.linalg.norm(point)


@dataclass(frozen=True, eq=False)
class Model:
    weights: Weights
    of_network: Projection
    of_shape: Projection
    norms: Norms

    def signature(self, cutout: Cutout) -> np.ndarray:
        return self.sign(embed_both_ways(self.weights, cutout), shape_features(cutout))

    def sign(self, embedding: np.ndarray, shape: np.ndarray) -> np.ndarray:
        """int8, of length SIGNATURE_STEPS. The network and the shape have equal say."""
        unit = np.concatenate([self.of_network.direction(embedding), self.of_shape.direction(shape)]) * np.sqrt(0.5)
        return np.clip(np.rint(unit * SIGNATURE_STEPS), -127, 127).astype(np.int8)

    @cached_property
    def id(self) -> str:
        """Signatures compare only under one id. Any change to the network or the features changes the axes."""
        return hashlib.sha256(self.of_network.axes.tobytes() + self.of_shape.axes.tobytes()).hexdigest()[:16]


def embed_both_ways(weights: Weights, cutout: Cutout) -> np.ndarray:
    """The pose may mistake the apex for the base, so the network also sees the leaf turned round."""
    planes = cutout.planes
    return embed(weights, np.stack([planes, planes[:, ::-1, ::-1]])).mean(axis=0)


def read_model(folder: Path) -> Model:
    space = read_arrays(folder / SPACE_FILE)
    return Model(
        read_arrays(folder / NETWORK_FILE),
        Projection(**_part(space, "of_network")),
        Projection(**_part(space, "of_shape")),
        Norms(**_part(space, "norms")),
    )


@cache
def shipped_model() -> Model:
    return read_model(MODELS)


def _part(arrays: Mapping[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(prefix)}
