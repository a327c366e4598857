"""A user's corrections to the measurements, as points of the photo. Each leaf takes those that lie on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class TraitEdits:
    junctions: Points = ()  # where the blade meets the stalk; the last on a leaf holds
    gaps: Points = ()  # each lies in an opening that is no damage
    holes: Points = ()  # each lies in an opening that is damage
    margins: tuple[Points, ...] = ()  # lines drawn where an eaten margin once ran

    @staticmethod
    def from_json(edits: Mapping[str, Any] | None) -> "TraitEdits":
        edits = edits or {}
        junctions, gaps, holes = (_points(edits.get(key, ())) for key in ("junctions", "gaps", "holes"))
        return TraitEdits(junctions, gaps, holes, tuple(map(_points, edits.get("margins", ()))))


def _points(pairs: Iterable[Iterable[float]]) -> Points:
    return tuple((float(x), float(y)) for x, y in pairs)
