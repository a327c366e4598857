"""A simple leaf: its blade, base and apex, and one polygon."""

import numpy as np

from leafseg_core.imaging.polygons import clockwise, nearest
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.shape import measure_shape, to_frame
from leafseg_core.leaflets.stalk import Stalk
from leafseg_core.leaflets.structure import Leaflet, Structure


def simple_leaf(outline: np.ndarray, rim: Rim, stalk: Stalk) -> Structure:
    first, last = stalk.ends
    margin = np.roll(rim.points, -first)[: (last - first) % POINTS + 1]
    ring = clockwise(outline)
    rough_apex = margin[_apex(margin, stalk.path[-1], rim.step)]
    start, stop, tip = (nearest(ring, point) for point in rim.in_photo(np.array([margin[0], margin[-1], rough_apex])))
    path = rim.in_photo(stalk.path)
    base, apex = path[-1], ring[tip]
    if stalk.width and (stop - start) % len(ring) > 2:
        ring = np.roll(ring, -start, 0)[: (stop - start) % len(ring) + 1]
    shape = measure_shape(to_frame(rim.in_photo(margin), base, apex))
    return Structure("simple", 1, np.vstack([path, apex]), (Leaflet(ring, base, apex),), shape)


def _apex(margin: np.ndarray, base: complex, step: float) -> int:
    """Where the midrib ends: on the line that halves the blade, or at a point that stands out close to it."""
    rays = margin - base
    swept = (rays[:-1].conj() * rays[1:]).imag
    towards_centre = (swept * (rays[:-1] + rays[1:])).sum()
    local = rays * np.conj(towards_centre)
    apex = int((local.real - 0.75 * np.abs(local.imag)).argmax())
    # A drawn-out tip may bend aside.
    reach = np.abs(rays)
    tip = int(reach.argmax())
    spread = abs(margin[max(tip - 8, 0)] - margin[min(tip + 8, len(margin) - 1)])
    detour = abs(tip - apex) * step
    is_same_tip = detour < 0.25 * reach[tip] and reach[tip] - reach[apex] > 0.4 * detour
    return tip if is_same_tip and spread < 8 * step else apex
