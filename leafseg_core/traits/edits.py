"""A user's corrections to the measurements, as points of the photo. Each belongs to one leaf."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from leafseg_core.leaflets.ownership import is_meant_for
from leafseg_core.outline import Leaf

REACH = 0.15  # of the square root of the leaf's area: a tap may miss a thin stalk by this much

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

    def on(self, leaf: Leaf, leaves: Sequence[Leaf]) -> "TraitEdits":
        """The edits that are meant for `leaf`, and not for another of the photo's `leaves`."""

        def is_own(*points: Point) -> bool:
            return is_meant_for(leaf, leaves, points, REACH)

        return TraitEdits(
            tuple(filter(is_own, self.junctions)),
            tuple(opening for opening in self.openings if is_own(opening[0])),
            tuple(line for line in self.margins if is_own(*line)),
        )


def _points(pairs: Iterable[Iterable[float]]) -> Points:
    return tuple((float(x), float(y)) for x, y in pairs)
