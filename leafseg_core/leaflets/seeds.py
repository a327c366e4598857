"""Decides which leaflets to fit: those read off the outline, less and plus those at given points."""

import numpy as np

from leafseg_core.leaflets.axis import Midribs, nearest, unit
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.pose import Pose

SHORTEST = 4  # canvas pixels


def without(seeds: Midribs, taps: np.ndarray) -> Midribs:
    """The seeds less the one under each tap."""
    kept = np.ones(len(seeds), bool)
    if len(seeds):
        local = seeds.local(taps)
        away = np.abs(local - np.clip(local.real, 0.25, 0.9))
        kept[away.argmin(0)[away.min(0) < 0.35]] = False
    return seeds[kept]


def with_points(canvas: Canvas, pose: Pose, seeds: Midribs, points: np.ndarray) -> Midribs:
    """The seeds, and one more through each point."""
    rachis = pose.rachis(seeds)
    for point in points:
        seeds = _with_point(canvas, seeds, point, rachis)
    return pose.in_order(seeds) if len(points) else seeds


def _with_point(canvas: Canvas, seeds: Midribs, tap: complex, rachis: np.ndarray) -> Midribs:
    """The new leaflet starts at the joint from which it best fits the leaf, and is most like its neighbour."""
    joints = rachis[np.abs(rachis - tap) > SHORTEST]
    if not len(joints):
        return seeds
    directions, reach = unit(tap - joints), np.abs(tap - joints)
    steps = np.arange(0, 130, 1.0)
    leaves_at = np.argmax(canvas.cost_at(tap + directions[:, None] * steps) > 0, axis=1)
    lengths = reach + steps[leaves_at]
    along = np.linspace(0.1, 0.9, 9)
    body = np.concatenate([along + 0.4j * side * along * (1 - along) for side in (-1, 0, 1)])
    misfit = canvas.cost_at(joints[:, None] + (directions * lengths)[:, None] * body).mean(1)
    if len(seeds):
        neighbour = seeds.vectors[nearest(seeds.bases + 0.6 * seeds.vectors, np.array(tap))]
        lengths = np.minimum(lengths, np.maximum(reach, 1.3 * abs(neighbour)))
        misfit = misfit + 0.3 * np.abs(directions * lengths / neighbour - 1)
    best = (misfit - 0.002 * lengths).argmin()
    apex = joints[best] + directions[best] * lengths[best]
    return Midribs(np.append(seeds.bases, joints[best]), np.append(seeds.apexes, apex))
