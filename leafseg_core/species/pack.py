"""A set of species that leaves can be named from: the built-in trees, or ones that a user taught."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from leafseg_core.models import MODELS, read_arrays
from leafseg_core.species.ellipsoids import Ellipsoids, Norms
from leafseg_core.species.example import Example
from leafseg_core.species.model import SIGNATURE_STEPS
from leafseg_core.species.names import COUNTED, Build, Names, built_in_species
from leafseg_core.species.typical import typical_outline

BUILT_IN_FILE = "species-built-in.npz"
BUILT_IN_TITLE = "Trees of the north-eastern United States"
NEIGHBOURHOOD = 0.03  # examples this much less like the leaf than the best count 1/e as much


@dataclass(frozen=True, eq=False)
class Profile:
    names: Names
    build: Build
    outline: np.ndarray  # typical, upright in the unit square


@dataclass(frozen=True, eq=False)
class Pack:
    title: str
    profiles: tuple[Profile, ...]
    ellipsoids: Ellipsoids
    signatures: np.ndarray  # of every example
    owner: np.ndarray  # each example's species

    def likeness(self, signature: np.ndarray) -> np.ndarray:
        """For each species, a soft maximum of the cosines to its examples. Having more of them earns nothing."""
        cosines = np.einsum("nk,k->n", self._unit_signatures, signature * np.float32(1 / SIGNATURE_STEPS))
        totals = np.bincount(self.owner, np.exp(cosines.astype(float) / NEIGHBOURHOOD))
        return NEIGHBOURHOOD * np.log(totals / np.bincount(self.owner))

    @cached_property
    def _unit_signatures(self) -> np.ndarray:
        return self.signatures * np.float32(1 / SIGNATURE_STEPS)


def learn(
    title: str, names: Sequence[Names], examples: Sequence[Example], signatures: np.ndarray, norms: Norms
) -> Pack:
    """`names` and `signatures` have an entry for each example."""
    index = {species: number for number, species in enumerate(dict.fromkeys(names))}
    owner = np.array([index[species] for species in names])
    profiles = []
    for species, number in index.items():
        rows = np.flatnonzero(owner == number)
        own = signatures[rows].astype(np.float32)
        profiles.append(_profile(species, [examples[row] for row in rows[np.argsort(-own @ own.mean(axis=0))]]))
    points = norms.normalise(np.array([example.descriptors for example in examples]))
    return Pack(title, tuple(profiles), Ellipsoids.fit(points, owner), signatures, owner)


def _profile(names: Names, examples: Sequence[Example]) -> Profile:
    build = Build.usual([each.arrangement for each in examples], [each.leaflet_count for each in examples])
    whole = [each for each in examples if (each.arrangement in COUNTED) == (build.arrangement in COUNTED)]
    return Profile(names, build, typical_outline([each.upright for each in whole]))


@cache
def built_in_pack() -> Pack:
    arrays = read_arrays(MODELS / BUILT_IN_FILE)
    profiles = tuple(
        Profile(*built_in_species()[label], outline)
        for label, outline in zip(arrays["labels"].tolist(), arrays["outlines"], strict=True)
    )
    ellipsoids = Ellipsoids(arrays["means"], arrays["deviations"])
    return Pack(BUILT_IN_TITLE, profiles, ellipsoids, arrays["signatures"], arrays["owner"].astype(np.intp))
