"""Species cards: how to tell a built-in species from its look-alikes, and where it grows."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.species.names import Species, built_in_species, read_rows
from leafseg_core.species.pack import built_in_pack

CARDS_FILE = "species-cards.csv"
LOOK_ALIKES = 3


@dataclass(frozen=True)
class Card:
    on_twig: str  # "opposite", "alternate", or empty for conifers
    leaf: str
    other_signs: str  # bud, bark or fruit
    home: str


def read_cards() -> dict[str, Card]:
    """By label."""
    return {row.pop("label"): Card(**row) for row in read_rows(CARDS_FILE)}


def look_alikes(species: Species) -> list[Species]:
    """The species whose leaves the model finds most like this one's, most alike first."""
    pack = built_in_pack()
    labels = [profile.names.label for profile in pack.profiles]
    embeddings, owner = pack.exemplars.embeddings, pack.exemplars.owner
    cosines = np.einsum("nk,k->n", embeddings, embeddings[owner == labels.index(species.names.label)].mean(axis=0))
    likeness = (np.bincount(owner, cosines) / np.bincount(owner))[: len(labels)]
    nearest = (built_in_species()[labels[index]] for index in np.argsort(-likeness).tolist())
    return [other for other in nearest if other is not species][:LOOK_ALIKES]
