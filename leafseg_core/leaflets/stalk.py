"""A stalk on a rim: as the network marks it, or followed up both its sides until the leaf widens."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.polygons import evenly
from leafseg_core.leaflets.rim import POINTS, Rim

REACH = POINTS * 2 // 5
FEWEST_POINTS = 4  # of the rim, on a stalk
WIDENING = 1.7  # a stalk ends where it is this many times its usual width
STEEPEST = 0.4  # what widens faster than this along its middle third is a blade's pointed end


@dataclass(frozen=True, eq=False)
class Stalk:
    path: np.ndarray  # its middle line in the rim's units, from the foot; the foot alone if there is no stalk
    width: float
    ends: tuple[int, int]  # the rim points where the rest of the leaf starts and stops

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.path)).sum())


def marked_stalk(rim: Rim, foot: int, odds: np.ndarray) -> Stalk:
    """The stretch round the foot that is most probably stalk, by the log-odds of each rim point."""
    steps = np.arange(REACH)
    ahead, behind = (int(np.cumsum(odds[(foot + way * steps) % POINTS]).argmax()) + 1 for way in (1, -1))
    if ahead + behind < FEWEST_POINTS:
        return Stalk(rim.points[[foot]], 0.0, (foot, (foot - 1) % POINTS))
    first, last = (foot + ahead) % POINTS, (foot - behind) % POINTS
    count = (ahead + behind) // 6 + 2
    one_side, other_side = (
        evenly(rim.points[(foot + way * np.arange(reach + 1)) % POINTS], count)
        for way, reach in ((1, ahead), (-1, behind))
    )
    return Stalk((one_side + other_side) / 2, float(np.median(np.abs(one_side - other_side)[1:])), (first, last))


def follow_stalk(rim: Rim, foot: int) -> Stalk:
    """Each side leads in turn, so that a mirrored leaf has the mirrored stalk."""
    return max((_follow(rim, foot, way) for way in (1, -1)), key=lambda stalk: stalk.length)


def _follow(rim: Rim, foot: int, way: int) -> Stalk:
    steps = np.arange(1, REACH)
    one_side, other_side = rim.points[(foot + way * steps) % POINTS], rim.points[(foot - way * steps) % POINTS]
    # A bent or knobbly stalk is longer on one side, so each point looks for its opposite nearby.
    places = np.clip(steps[:, None] - 1 + np.linspace(-1, 1, 25) * (3 + 0.2 * steps[:, None]), 0, REACH - 2)
    choices = np.maximum(places.round().astype(np.intp), steps[:, None] // 2)
    opposite = choices[steps - 1, np.abs(one_side[:, None] - other_side[choices]).argmin(1)]
    widths = np.abs(one_side - other_side[opposite])

    in_blade = int(np.argmax(widths > min(0.3 * widths.max(), 0.25)))
    if in_blade >= 3:
        width = float(np.sort(widths[1:in_blade])[(in_blade - 1) * 2 // 5])
        end = int(np.flatnonzero(widths[:in_blade] <= WIDENING * width)[-1])
        low, high = end // 3, end * 2 // 3
        spreads = widths[high] - widths[low] > STEEPEST * (high - low) * rim.step
        is_wedge = spreads or widths[end // 4 : low + 2].mean() < 0.4 * widths[end]
        if not is_wedge and end * rim.step > 1.5 * width:
            middle = (one_side + other_side[opposite])[: end + 1] / 2
            path = np.append(rim.points[foot], middle[end % 3 :: 3][1:] if end > 3 else middle[-1])
            ahead, behind = (end + 1, int(opposite[end]) + 1)[::way]
            return Stalk(path, width, ((foot + ahead) % POINTS, (foot - behind) % POINTS))
    return Stalk(rim.points[[foot]], 0.0, (foot, (foot - 1) % POINTS))
