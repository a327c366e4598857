"""Taps, which move a whole thing between the leaves and what is set aside."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging.polygons import miss
from leafseg_core.outline.result import Leaf

# (x, y) turns a leaf into no leaf or the reverse. (x, y, 1) makes it a leaf and (x, y, 0) none, whichever it was.
Taps = Sequence[Sequence[float]]
_REACH = 0.02  # of the photo's long side


def tapped(things: Sequence[Leaf], tap: Sequence[float], long_side: int) -> Leaf | None:
    """The thing under a finger; of two, the smaller."""
    point, reach = np.array(tap[:2], float), _REACH * long_side
    near = [
        thing for thing in things if (thing.box[:2] < point + reach).all() and (point - reach < thing.box[2:]).all()
    ]
    best = min(near, key=lambda thing: (miss(thing.outline, point), thing.area_px), default=None)
    return best if best and miss(best.outline, point) < reach else None


def sorted_by_taps(
    leaves: Sequence[Leaf], set_aside: Sequence[Leaf], taps: Taps, long_side: int
) -> tuple[list[Leaf], list[Leaf]]:
    is_leaf = dict.fromkeys(leaves, True) | dict.fromkeys(set_aside, False)
    for tap in taps:
        if thing := tapped(list(is_leaf), tap, long_side):
            is_leaf[thing] = bool(tap[2]) if len(tap) > 2 else not is_leaf[thing]
    return [thing for thing in is_leaf if is_leaf[thing]], [thing for thing in is_leaf if not is_leaf[thing]]
