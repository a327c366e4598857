"""The compound leaf model of section 3.1: pairs of circles along a curved axis, fitted by annealing.

It counts far worse than the network does, so it runs only for the replay and for `leafseg evaluate`.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from leafseg_core.imaging.photo import Photo
from leafseg_core.leaflets.axis import Midribs, nearest, unit
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.compound_model import bow
from leafseg_core.leaflets.structure import Frame, Structure
from leafseg_core.outline import Leaf

CYCLES = 4
STEPS = 10
FRAME_EVERY = 4
MOST_PAIRS = 28
GROUPED_WITHIN = 1.7  # radii: two pairs this close lie on the same leaflets
ROUND = np.exp(2j * np.pi * np.arange(16) / 16)
DISC = np.append(0.4 * ROUND[::4], 0.8 * ROUND[::2])


@dataclass(frozen=True, eq=False)
class Circles:
    foot: complex  # B
    top: complex  # T, the centre of the top leaflet
    curvature: float  # k
    positions: np.ndarray
    distance: float
    radius: float

    def axis(self, positions: np.ndarray) -> np.ndarray:
        return self.foot + (self.top - self.foot) * (positions + 4j * self.curvature * positions * (1 - positions))

    def headings(self) -> np.ndarray:
        return unit((self.top - self.foot) * (1 + 4j * self.curvature * (1 - 2 * self.positions)))

    def centres(self) -> np.ndarray:
        """The left circles, the right circles, and last the top one."""
        joints, aside = self.axis(self.positions), 1j * self.distance * self.headings()
        return np.concatenate([joints - aside, joints + aside, [self.top]])

    def rings(self) -> np.ndarray:
        return self.centres()[:, None] + self.radius * ROUND


def anneal_circles(photo: Photo, leaf: Leaf, structure: Structure) -> list[Frame]:
    """Moments of the annealing, from the structure's own axis. The last has a ring for each leaflet that it counts."""
    if len(structure.leaflets) < 2:
        return []
    canvas = Canvas.of(photo, leaf)
    line = canvas.from_photo(structure.axis)
    seeds = Midribs(*canvas.from_photo(np.array([(leaflet.base, leaflet.apex) for leaflet in structure.leaflets])).T)
    start = _starting_pose(canvas, line[:-1], seeds, int(nearest(seeds.apexes, line[-1])))
    states = [start, *_anneal(canvas, start)]
    return [
        Frame("circles", canvas.in_photo(state.axis(np.linspace(0, 1, 9))), tuple(canvas.in_photo(state.rings())))
        for state in (*states[:-1:FRAME_EVERY], states[-1])
    ]


def _starting_pose(canvas: Canvas, line: np.ndarray, seeds: Midribs, top: int) -> Circles:
    """Too many pairs, of about the leaflets' size, on an axis that bends as the line from the foot does."""
    middles = seeds.bases + 0.5 * seeds.vectors
    foot = line[0]
    chord = middles[top] - foot if abs(middles[top] - foot) > 1 else 1
    joints, leaflets = (line - foot) / chord, (np.delete(middles, top) - foot) / chord
    curvature = bow(joints)
    aside = np.abs(leaflets.imag - 4 * curvature * leaflets.real * (1 - leaflets.real)).mean() * abs(chord)
    radius = max(0.6 * np.count_nonzero(canvas.mask) / float(np.abs(seeds.vectors).sum()), 2.0)
    lowest = float(np.clip(leaflets.real.min() - radius / abs(chord), 0, 0.8))
    highest = float(np.clip(leaflets.real.max() + radius / abs(chord), lowest + 0.1, 1))
    pairs = int(np.clip((highest - lowest) * abs(chord) / radius + 2, 2, MOST_PAIRS))
    return Circles(
        foot, foot + chord, curvature, np.linspace(lowest, highest, pairs), max(float(aside), radius), radius
    )


def _anneal(canvas: Canvas, circles: Circles) -> Iterator[Circles]:
    """The model after each step. The temperature falls through each cycle, and each cycle ends by pruning."""
    chance = random.Random(0)
    for cycle in range(CYCLES):
        for step in range(STEPS):
            temperature = (1 - cycle / CYCLES) * max(1 - 1.5 * step / STEPS, 0) ** 2
            jolts = np.array([chance.uniform(-1, 1) for _ in circles.positions]) * 0.35 * temperature
            circles = _descend(canvas, circles, jolts)
            yield circles
        circles = _prune(canvas, circles)
    yield circles


def _descend(canvas: Canvas, circles: Circles, jolts: np.ndarray) -> Circles:
    """A step down equation 1. It sums over the union, so only arcs that no other circle covers feel a force."""
    centres, rings, radius = circles.centres(), circles.rings(), circles.radius
    gaps = rings.astype(np.complex64)[..., None] - centres.astype(np.complex64)
    cost = canvas.cost_at(rings)
    pressure = -cost * ((gaps.real**2 + gaps.imag**2).min(2) > 0.98 * radius**2)
    # The cost inside each circle draws it to the middle of a leaflet, where it can group with others.
    forces = ((0.25 * pressure - 0.75 * cost) * ROUND).mean(1) * radius
    left, right = forces[:-1].reshape(2, -1) * circles.headings().conj()
    length = abs(circles.top - circles.foot)
    arch = 4 * circles.positions * (1 - circles.positions)
    positions = circles.positions + (0.5 * (left + right).real + jolts * radius) / length
    radius = float(np.clip(radius * (1 + 0.03 * (pressure.mean() - 0.4)), 2, 0.5 * length + 2))
    return Circles(
        circles.foot,
        circles.top + 0.2 * forces[-1],
        circles.curvature + 0.3 * float((arch * (left + right).imag).mean()) / length,
        np.sort(np.clip(positions, 0, 1)),
        max(circles.distance + 0.15 * float((right - left).imag.mean()), radius),
        radius,
    )


def _prune(canvas: Canvas, circles: Circles) -> Circles:
    """Of pairs that have grouped, keep the best; drop those that lie on no leaflets, or on the top one."""
    discs = circles.centres()[:-1, None] + circles.radius * DISC
    costs = canvas.cost_at(discs).mean(1).reshape(2, -1).mean(0)
    along = circles.positions * abs(circles.top - circles.foot) / circles.radius
    on_top = np.abs(circles.centres()[:-1] - circles.top).reshape(2, -1).max(0) < GROUPED_WITHIN * circles.radius
    costs[on_top] += 2
    kept: list[int] = []
    for pair in np.argsort(costs, kind="stable").tolist():
        if not kept or (costs[pair] < 0.1 and np.abs(along[kept] - along[pair]).min() > GROUPED_WITHIN):
            kept.append(pair)
    return replace(circles, positions=np.sort(circles.positions[kept]))
