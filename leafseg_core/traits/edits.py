"""A user's corrections to the measurements, as points of the photo. Each leaf takes those that lie on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

Point = tuple[float, float]
Points = tuple[Point, ...]


class OpeningEdit(NamedTuple):
    at: Point  # in or on the opening
    is_gap: bool


@dataclass(frozen=True)
class TraitEdits:
    junctions: Points = ()  # where the blade meets the stalk; the last on a leaf holds
    openings: tuple[OpeningEdit, ...] = ()
    margins: tuple[Points, ...] = ()  # lines drawn where an eaten margin once ran

    @staticmethod
    def from_json(edits: Mapping[str, Any] | None) -> "TraitEdits":
        edits = edits or {}
        openings = tuple(
            OpeningEdit(_points([each["at"]])[0], bool(each["is_gap"])) for each in edits.get("openings", ())
        )
        return TraitEdits(_points(edits.get("junctions", ())), openings, tuple(map(_points, edits.get("margins", ()))))


def _points(pairs: Iterable[Iterable[float]]) -> Points:
    return tuple((float(x), float(y)) for x, y in pairs)
