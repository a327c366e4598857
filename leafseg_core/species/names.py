"""What a species is called, and how its leaves are built."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import cast

import numpy as np

from leafseg_core.leaflets.structure import Arrangement
from leafseg_core.models import MODELS
from leafseg_core.species.edits import LANGUAGES, REGIONS, Language

NAMES_FILE, GENERA_FILE = "species-names.csv", "species-genera.csv"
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

    @cached_property
    def genus(self) -> str | None:
        """Never guessed from the label: "Red oak" and "Red maple" look just like names in one genus."""
        return next((word for word in (self.scientific or "").split() if word not in "x×"), None)


@dataclass(frozen=True)
class Build:
    arrangement: Arrangement
    leaflets: tuple[int, int] | None = None  # the usual fewest and most

    @staticmethod
    def usual(arrangements: Sequence[Arrangement], counts: Sequence[int | None]) -> Build:
        compound = [arrangement for arrangement in arrangements if arrangement in COUNTED]
        if len(compound) < WHOLE_LEAVES * len(arrangements):
            return Build(Counter(other for other in arrangements if other not in COUNTED).most_common(1)[0][0])
        arrangement = Counter(compound).most_common(1)[0][0]
        known = [count for count in counts if count and count > 1]
        if not known:
            return Build(arrangement)
        fewest, most = np.percentile(known, [10, 90], method="nearest").tolist()
        return Build(arrangement, (int(fewest), int(most)))


@dataclass(frozen=True)
class Species:
    """A row of the table of built-in species."""

    names: Names  # in English
    common_names: Mapping[str, str]  # by language
    build: Build  # botany's, since many training photos show one leaflet for the leaf
    margin: str  # "entire", "toothed", "lobed", "lobed and toothed", or empty where it varies
    presence: Mapping[str, str]  # by region: "common", "rare", or empty


@cache
def built_in_species() -> dict[str, Species]:
    """By label."""
    return {
        row["label"]: Species(
            Names(row["label"], row["name"], row["en"]),
            {language: row[language] for language in LANGUAGES},
            Build(
                cast(Arrangement, row["arrangement"]),
                (int(row["fewest_leaflets"]), int(row["most_leaflets"])) if row["most_leaflets"] else None,
            ),
            row["margin"],
            {region: row[region] for region in REGIONS},
        )
        for row in read_rows(NAMES_FILE)
    }


def read_rows(file_name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((MODELS / file_name).read_text("utf-8").splitlines()))


def genus_name(genus: str, language: Language) -> str | None:
    """Such as "oak" for Quercus."""
    return next((row[language] for row in read_rows(GENERA_FILE) if row["genus"] == genus), None)


def names_of(label: str, scientific: str | None = None, common: str | None = None) -> Names:
    """A taught tree's names. The user's own word for it is its everyday name; only a label that is a scientific name
    borrows the everyday name of a built-in species."""
    label, scientific, common = (
        unicodedata.normalize("NFC", name or "").strip() for name in (label, scientific, common)
    )
    if not label:
        raise ValueError("A tree's name cannot be blank.")
    known = find_built_in(scientific or label)
    is_latin = _spelling(label) == _spelling(scientific) or (known is not None and known is find_built_in(label))
    scientific = known.names.name if known else scientific
    return Names(label, scientific or None, common or (label if scientific and not is_latin else None))


def in_language(names: Names, language: Language, is_built_in: bool) -> Names:
    """With the built-in everyday name in that language, unless a user has given another."""
    known = find_built_in(names.scientific or "")
    if known and (is_built_in or not names.common):
        return replace(names, common=known.common_names[language])
    return names


def find_built_in(name: str) -> Species | None:
    """By its label or its scientific name, however they are spelt."""
    return _by_spelling().get(_spelling(name))


def _spelling(name: str) -> str:
    return " ".join(word for word in name.casefold().replace("_", " ").split() if word not in "x×")


@cache
def _by_spelling() -> dict[str, Species]:
    return {
        _spelling(name): each for each in built_in_species().values() for name in (each.names.label, each.names.name)
    }
