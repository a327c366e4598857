"""What a species is called, and how its leaves are built."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np

from leafseg_core.leaflets.structure import Arrangement
from leafseg_core.models import MODELS

NAMES_FILE = "species-names.csv"
COUNTED: tuple[Arrangement, ...] = ("trifoliate", "pinnate", "palmate")
WHOLE_LEAVES = 0.3  # so many compound photos make a compound species: the rest may show loose leaflets


@dataclass(frozen=True)
class Names:
    label: str
    scientific: str | None = None
    common: str | None = None

    @property
    def name(self) -> str:
        return self.scientific or self.label

    @property
    def genus(self) -> str | None:
        """Never guessed from the label: "Red oak" and "Red maple" look just like names in one genus."""
        return next((word for word in (self.scientific or "").split() if word not in "x×"), None)


@dataclass(frozen=True)
class Build:
    arrangement: Arrangement
    leaflets: tuple[int, int] | None = None  # the usual fewest and most

    @staticmethod
    def usual(arrangements: Sequence[Arrangement], counts: Sequence[int | None]) -> "Build":
        compound = [arrangement for arrangement in arrangements if arrangement in COUNTED]
        if len(compound) < WHOLE_LEAVES * len(arrangements):
            return Build(Counter(other for other in arrangements if other not in COUNTED).most_common(1)[0][0])
        arrangement = Counter(compound).most_common(1)[0][0]
        known = [count for count in counts if count and count > 1]
        if not known:
            return Build(arrangement)
        fewest, most = np.percentile(known, [10, 90], method="nearest").tolist()
        return Build(arrangement, (int(fewest), int(most)))


@cache
def built_in_species() -> dict[str, tuple[Names, Build]]:
    """By label. The builds are botany's, since many training photos show one leaflet for the leaf."""
    return {
        row["label"]: (
            Names(row["label"], row["name"], row["common_name"]),
            Build(
                cast(Arrangement, row["arrangement"]),
                (int(row["fewest_leaflets"]), int(row["most_leaflets"])) if row["most_leaflets"] else None,
            ),
        )
        for row in csv.DictReader((MODELS / NAMES_FILE).read_text("utf-8").splitlines())
    }


def names_of(label: str, scientific: str | None = None, common: str | None = None) -> Names:
    """A taught tree's names. A built-in species is known by its label or scientific name, and fills in the rest."""
    label, scientific, common = (
        unicodedata.normalize("NFC", name or "").strip() for name in (label, scientific, common)
    )
    if not label:
        raise ValueError("A tree's name cannot be blank.")
    known = _by_spelling().get(_spelling(scientific or label))
    if known:
        return Names(label, known.scientific, common or known.common)
    if scientific and not common and _spelling(label) != _spelling(scientific):
        common = label
    return Names(label, scientific or None, common or None)


def _spelling(name: str) -> str:
    return " ".join(word for word in name.casefold().replace("_", " ").split() if word not in "x×")


@cache
def _by_spelling() -> dict[str, Names]:
    return {_spelling(name): names for names, _ in built_in_species().values() for name in (names.label, names.name)}
