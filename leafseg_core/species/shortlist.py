"""What naming a leaf gives."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from leafseg_core.species.names import Names

Verdict = Literal["species", "genus", "unsure", "unknown"]


@dataclass(frozen=True)
class Reason:
    """Something that a person can check on the leaf, and whether it speaks for the species."""

    text: str
    agrees: bool


@dataclass(frozen=True, eq=False)
class Candidate:
    names: Names
    probability: float
    reasons: tuple[Reason, ...]
    typical_outline: np.ndarray  # (N, 2), upright in the unit square


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The likeliest species, best first. The verdict says how much of it to believe."""

    candidates: tuple[Candidate, ...]
    verdict: Verdict
    genus: str | None  # set when the verdict is "genus"
    outline: np.ndarray  # the leaf's own, posed like the typical outlines

    @property
    def confident(self) -> bool:
        return self.verdict == "species"
