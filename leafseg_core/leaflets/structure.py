"""What the stage finds and what a user may change. Points are (x, y) in the photo's own pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from leafseg_core.leaflets.ownership import is_meant_for
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.outline import Leaf

Arrangement = Literal["simple", "trifoliate", "pinnate", "palmate", "bipinnate", "needles"]
ARRANGEMENTS: tuple[Arrangement, ...] = ("simple", "trifoliate", "pinnate", "palmate", "bipinnate", "needles")
Venation = Literal["pinnate", "palmate"]

CLEAR_BELOW = 0.1
TAP_REACH = 0.03  # a finger's slip, as a share of the square root of the leaf's area


@dataclass(frozen=True, eq=False)
class Leaflet:
    contour: np.ndarray  # (N, 2) ring without the stalk; on the leaf's outline wherever the margin is free
    base: np.ndarray
    apex: np.ndarray
    overlap: float = 0.0  # the share of the contour that borders other leaflets, and so is a guess

    @property
    def is_clear(self) -> bool:
        """Whether the contour is good enough to describe the base, apex and margin from."""
        return self.overlap < CLEAR_BELOW


@dataclass(frozen=True, eq=False)
class Bite:
    """Two (N, 2) lines that share their ends."""

    edge: np.ndarray  # along the outline as it is
    margin: np.ndarray  # where it probably ran


@dataclass(frozen=True)
class CompoundModel:
    """The paper's axis and pairs of circles. Lengths are shares of the distance from B to T."""

    pairs: int
    curvature: float  # k: how far the middle of the axis bows out; its sign only tells the side
    distance: float  # d: from a circle's centre to the axis
    radius: float  # r
    positions: tuple[float, ...]  # of the pairs, rising from 0 at B to 1 at T


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of the fit, for the replay, which ends with the leaflets' contours."""

    stage: Literal["circles", "polygons"]
    axis: np.ndarray
    rings: tuple[np.ndarray, ...]


@dataclass(frozen=True, eq=False)
class Structure:
    """A simple leaf has one leaflet, its blade. Needles and bipinnate leaves have none, and no count."""

    arrangement: Arrangement
    count: int | None  # None where there is no count to believe; `leaflets` may still hold a best guess
    axis: np.ndarray  # (N, 2) from the foot of the stalk, through the leaflets' joints, to the tip of the leaf
    leaflets: tuple[Leaflet, ...]  # clockwise round the leaf, from the stalk
    shape: Shape | None  # None without leaflets
    model: CompoundModel | None = None  # only with a count of 2 * pairs + 1
    frames: tuple[Frame, ...] = ()  # of the polygons' fit
    doubt: str | None = None  # why there is no count, in words for the user
    is_close_call: bool = False  # whether another count or arrangement was nearly as likely
    bites: tuple[Bite, ...] = ()
    venation: Venation | None = None  # this and the next two are for a simple leaf
    is_lobed: bool | None = None
    has_sure_ends: bool = False  # whether base and apex could be told, which they cannot on a strip cut from a leaf
    tissue: Tissue | None = field(default=None, repr=False)  # of a simple leaf, so that it is read only once


@dataclass(frozen=True)
class LeafletTaps:
    """A user's corrections, as points of the photo. Each belongs to the one leaf that it lies on."""

    added: tuple[tuple[float, float], ...] = ()  # each lies on a leaflet, which is added unless it was found
    removed: tuple[tuple[float, float], ...] = ()  # each lies on a leaflet that is none
    confirmed: tuple[tuple[float, float], ...] = ()  # each lies on a leaf whose doubtful count the user has checked
    arrangements: tuple[tuple[tuple[float, float], Arrangement], ...] = ()  # the user's word for the leaf at a point


@dataclass(frozen=True)
class LeafletEdits(LeafletTaps):
    # For each arrangement that the user has left, the taps that gave it. They change nothing until it is chosen again.
    set_aside: dict[str, LeafletTaps] = field(default_factory=dict)

    @staticmethod
    def from_json(edits: Mapping[str, Any] | None) -> LeafletEdits:
        """From an object with the fields' names as keys, any of which may be absent."""
        edits = edits or {}
        added, removed, confirmed = (
            tuple((float(x), float(y)) for x, y in edits.get(key, ())) for key in ("added", "removed", "confirmed")
        )
        arrangements = tuple(((float(x), float(y)), name) for (x, y), name in edits.get("arrangements", ()))
        for _, name in arrangements:
            if name not in ARRANGEMENTS:
                raise ValueError(f"{name!r} is no arrangement: use one of {', '.join(ARRANGEMENTS)}.")
        set_aside = {name: LeafletEdits.from_json(each) for name, each in edits.get("set_aside", {}).items()}
        return LeafletEdits(added, removed, confirmed, arrangements, {**set_aside})

    def on(self, leaf: Leaf, leaves: Sequence[Leaf]) -> LeafletEdits:
        """The edits that are meant for `leaf`, and not for another of the photo's `leaves`."""

        def is_own(point: tuple[float, float]) -> bool:
            return is_meant_for(leaf, leaves, [point], TAP_REACH)

        added, removed, confirmed = (tuple(filter(is_own, taps)) for taps in (self.added, self.removed, self.confirmed))
        return LeafletEdits(added, removed, confirmed, tuple(told for told in self.arrangements if is_own(told[0])))
