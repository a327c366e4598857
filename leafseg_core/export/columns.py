"""What every stage's export is made of: JSON values and described columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Json = dict[str, Any]
Point = tuple[float, float]  # (x, y) in the upright photo's own pixels


@dataclass(frozen=True)
class Column:
    """A column's name, its entry in the data dictionary, and the type of its cells."""

    name: str
    unit: str
    definition: str
    kind: type = float  # or int, bool, str

    @property
    def kind_in_words(self) -> str:
        return {float: "number", int: "whole number", bool: "true or false", str: "text"}[self.kind]


def points_json(points: np.ndarray) -> Any:
    """One `Point`, or lists of them, to a hundredth of a pixel."""
    return points.astype(float).round(2).tolist()


def listed(names: list[str]) -> str:
    """For a message: each name once, between commas."""
    return ", ".join(dict.fromkeys(names))


def rings_of(leaf: Json) -> list[np.ndarray]:
    """A leaf's outline and its holes, from its JSON."""
    return [np.array(ring, float) for ring in (leaf["outline"], *leaf["holes"])]
