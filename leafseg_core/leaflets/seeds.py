"""Decides which leaflets to fit: those read off the outline, less and plus those at given points."""

import numpy as np

from leafseg_core.leaflets.axis import Midribs, nearest, unit
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.joint import Polygons, first_polygons
from leafseg_core.leaflets.pose import Pose

SHORTEST = 4  # canvas pixels
SURE_ABOVE = 0.9
SAME_WITHIN = 0.15  # half widths beyond a leaflet's polygon, which only roughly fits its margin
_ALONG = np.linspace(0.1, 0.9, 9)
_BODY = np.concatenate([_ALONG + 1j * side * 4 * _ALONG * (1 - _ALONG) for side in (-1, 0, 1)])  # widest at ±1j


def weigh(canvas: Canvas, candidates: Midribs, beliefs: np.ndarray) -> np.ndarray:
    """The beliefs, revised: a doubtful tip gains if its leaflet explains tissue that surer ones leave bare."""
    is_leaflet = beliefs > SURE_ABOVE
    if not is_leaflet.any():
        return beliefs
    polygons = Polygons(candidates, first_polygons(canvas, candidates[beliefs > 0.5]).stations)
    bodies = polygons.placed(_BODY.real + 0.6j * polygons.stations[0] * _BODY.imag)
    is_under = polygons.beyond(candidates.local(bodies)) < 0
    is_tissue = canvas.cost_at(bodies) < 0
    revised = beliefs.copy()
    for tip in np.argsort(-beliefs, kind="stable")[np.count_nonzero(is_leaflet) :]:
        bare = (is_tissue[tip] & ~is_under[is_leaflet, tip].any(0)).mean()
        odds = beliefs[tip] / (1 - beliefs[tip]) * np.exp(5 * (bare - 0.5))
        revised[tip], is_leaflet[tip] = odds / (1 + odds), odds > 1
    return revised


def without(canvas: Canvas, seeds: Midribs, taps: np.ndarray) -> Midribs:
    """The seeds less the one under each tap."""
    kept = np.ones(len(seeds), bool)
    if len(seeds):
        beyond = first_polygons(canvas, seeds).beyond(seeds.local(taps))
        kept[beyond.argmin(0)[beyond.min(0) < 0]] = False
    return seeds[kept]


def with_points(canvas: Canvas, pose: Pose, seeds: Midribs, points: np.ndarray) -> Midribs:
    """The seeds, and one more through each point that is not on one of them already."""
    rachis = pose.rachis(seeds)
    for point in points:
        more = _with_point(canvas, seeds, point, rachis)
        seeds = seeds if _repeats_a_seed(canvas, more, point) else more
    return pose.in_order(seeds) if len(points) else seeds


def _repeats_a_seed(canvas: Canvas, seeds: Midribs, tap: complex) -> bool:
    """Whether the last seed, which runs through `tap`, is an earlier one's leaflet over again."""
    if len(seeds) < 2:
        return False
    polygons = first_polygons(canvas, seeds)
    midrib = seeds.bases[-1] + seeds.vectors[-1] * np.linspace(0.5, 0.9, 5)
    beyond = polygons.beyond(seeds.local(np.append(midrib, tap)))[:-1] / polygons.stations[0]
    return bool((np.minimum(beyond[:, :-1].mean(1), beyond[:, -1]) < SAME_WITHIN).any())


def _with_point(canvas: Canvas, seeds: Midribs, tap: complex, rachis: np.ndarray) -> Midribs:
    """The new leaflet starts at the joint from which it best fits the leaf, and is most like its neighbour."""
    joints = rachis[np.abs(rachis - tap) > SHORTEST]
    if not len(joints):
        return seeds
    directions, reach = unit(tap - joints), np.abs(tap - joints)
    steps = np.arange(0, 130, 1.0)
    leaves_at = np.argmax(canvas.cost_at(tap + directions[:, None] * steps) > 0, axis=1)
    lengths = reach + steps[leaves_at]
    body = _BODY.real + 0.1j * _BODY.imag
    misfit = canvas.cost_at(joints[:, None] + (directions * lengths)[:, None] * body).mean(1)
    if len(seeds):
        neighbour = seeds.vectors[nearest(seeds.bases + 0.6 * seeds.vectors, np.array(tap))]
        lengths = np.minimum(lengths, np.maximum(reach, 1.3 * abs(neighbour)))
        misfit = misfit + 0.3 * np.abs(directions * lengths / neighbour - 1)
    best = (misfit - 0.002 * lengths).argmin()
    apex = joints[best] + directions[best] * lengths[best]
    return Midribs(np.append(seeds.bases, joints[best]), np.append(seeds.apexes, apex))
